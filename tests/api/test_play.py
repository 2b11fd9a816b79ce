import pytest

from tests.support import DEALS
from tests.support.api import at, id_of, problem
from tests.support.table import Table

CLOCK = DEALS[0]  # the seed "clock": TH, 4S, 5S, and so on to a loss on move 38


def test_the_game_after_one_turn(api):
    game = api.deal(at("2027-01-05T09:30:00Z"), seed="clock")
    response = api.turn(game, at("2027-01-05T09:30:02.9Z"))
    answer = response.json
    piles = answer.pop("piles")
    assert response.headers["ETag"] == '"1"'
    assert piles[9] == {"pile": 10, "label": "Hour 10", "face_down_count": 4, "face_up": ["TH"]}
    assert piles[12] == {"pile": 13, "label": "Centre", "face_down_count": 3, "face_up": []}
    assert answer == {
        "id": id_of(game),
        "version": 1,
        "furthest": 1,
        "mode": "random",
        "status": "playing",
        "move_count": 1,
        "kings_turned": 0,
        "face_down_count": 51,
        "next_pile": 10,
        "can_undo": True,
        "last_move": {"number": 1, "card": "TH", "from_pile": 13, "to_pile": 10},
        "guesses": {"made": 0, "correct": 0},
        "elapsed_ms": 0,
        "created_at": "2027-01-05T09:30:00Z",
        "updated_at": "2027-01-05T09:30:02Z",
        "expires_at": "2027-02-04T09:30:02Z",
    }


def test_each_turn_and_undo_matches_real_cards(api):
    game = api.deal(seed="clock")
    table = Table(CLOCK["deck"].split())
    for on_table, on_service in [(table.turn, api.turn)] * 38 + [(table.undo, api.undo)] * 38:
        on_table()
        piles = on_service(game).json["piles"]
        assert [(pile["face_down_count"], pile["face_up"]) for pile in piles] == table.piles()
    assert problem(api.undo(game)) == (409, "nothing_to_undo")


@pytest.mark.parametrize(
    ("moves", "status", "message"),
    [(51, "lost", "The fourth king came up"), (52, "won", "All 52 cards are face up")],
)
def test_a_game_ends_and_undo_reopens_it(api, moves, status, message):
    game = api.deal(ends_on_move=moves)
    end = api.turn(game, count=52).json
    assert end["status"] == status
    assert end["message"] == message
    assert end["kings_turned"] == 4
    assert "next_pile" not in end
    for response in (api.turn(game), api.get(f"{game}/hint"), api.get(f"{game}/odds")):
        assert problem(response) == (409, "game_over")
    reopened = api.undo(game).json
    assert reopened["status"] == "playing"
    assert reopened["version"] == 2
    assert not {"message", "deck", "seed"} & reopened.keys()
    start = api.undo(game, count=52).json
    assert start["move_count"] == 0
    assert start["can_undo"] is False
    assert "last_move" not in start


def test_a_hint_names_the_current_pile(api):
    game = api.deal(seed="clock")
    assert api.get(f"{game}/hint").json["label"] == "Centre"
    api.turn(game)
    hint = api.get(f"{game}/hint").json
    assert hint == {"pile": 10, "label": "Hour 10", "message": "Turn the top card of hour 10"}


def test_upcoming_is_the_rest_of_the_game(api):
    game = api.deal(seed="clock")
    api.turn(game, count=3)
    assert "upcoming" not in api.get(f"{game}/moves?upcoming=false").json
    listed = api.get(f"{game}/moves?upcoming=true").json
    assert len(listed["moves"]) == 3
    history = Table(CLOCK["deck"].split()).play_out().history
    assert [tuple(move.values()) for move in listed["moves"] + listed["upcoming"]] == history
    assert problem(api.get(f"{game}/moves?upcoming=perhaps")) == (422, "invalid_request")


def test_no_answer_depends_on_the_face_down_cards(api):
    def all_answers(deck):
        now = at("2027-01-05T09:30:00Z")
        game = api.deal(now, deck=deck)
        answers = [api.turn(game, now), api.turn(game, {"If-Match": "0"})]
        answers += [api.get(game + route) for route in ("", "/hint", "/moves", "/odds", "/share")]
        return [
            (a.text.replace(id_of(game), ""), [h for h in a.headers if h[0] != "X-Request-Id"])
            for a in answers
        ]

    # Both begin with TH; one is won and one is lost.
    assert all_answers(CLOCK["deck"].split()) == all_answers(DEALS[4]["deck"].split())


def test_an_unfinished_game_never_shows_its_seed(api):
    game = api.deal(seed="a secret", mode="winnable")
    assert "a secret" not in api.turn(game, count=51).text
    assert "a secret" in api.turn(game).text


def test_elapsed_time_skips_long_pauses_and_never_falls(api):
    game = api.deal(at("2027-01-05T09:00:00Z"), mode="winnable")
    times = ["09:30:00", "09:30:01.5", "12:00:00", "11:00:00", "11:00:02"]
    elapsed = [api.turn(game, at(f"2027-01-05T{time}Z")).json["elapsed_ms"] for time in times]
    assert elapsed == [0, 1500, 61_500, 61_500, 63_500]


def test_guesses_are_scored_once_and_survive_undo(api):
    game = api.deal(seed="clock")
    assert api.turn(game, guess=10).json["last_move"]["guess"] == 10
    api.turn(game)
    assert api.turn(game, guess=1).json["guesses"] == {"made": 2, "correct": 1}
    assert api.undo(game, count=2).json["guesses"] == {"made": 2, "correct": 1}
    assert "guess" not in api.turn(game, guess=4).json["last_move"]
    assert api.turn(game, guess=5).json["guesses"] == {"made": 2, "correct": 1}
    assert [move.get("guess") for move in api.get(f"{game}/moves").json["moves"]] == [10, None, 1]
    assert problem(api.turn(game, guess=1, count=2)) == (422, "invalid_request")
    assert problem(api.turn(game, guess=14)) == (422, "invalid_request")


def test_a_guess_counts_only_for_a_card_that_has_never_been_seen(api):
    game = api.deal(seed="clock")
    api.turn(game)
    api.undo(game)
    assert api.turn(game, guess=10).json["guesses"] == {"made": 0, "correct": 0}
    assert api.turn(game, guess=4).json["guesses"] == {"made": 1, "correct": 1}


@pytest.mark.parametrize(
    ("body", "turns", "win", "tens", "kings"),
    [
        ({"seed": "clock"}, 1, 4 / 51, 3 / 51, 4 / 51),
        ({"seed": "clock", "mode": "winnable"}, 1, 1, 3 / 50, 3 / 50),
        ({"seed": "clock", "mode": "winnable"}, 51, 1, 0, 1),
        ({"ends_on_move": 4}, 3, 1 / 49, 4 / 49, 1 / 49),
    ],
)
def test_odds(api, body, turns, win, tens, kings):
    game = api.deal(**body)
    api.turn(game, count=turns)
    odds = api.get(f"{game}/odds").json
    chances = {row["pile"]: row["probability"] for row in odds["next_card"]}
    assert odds["win"] == win
    assert chances[10] == tens
    assert chances[13] == kings
    assert len(chances) == 13
