import hashlib
import json

import pytest

from clock_solitaire.engine.cards import PACK
from tests.support import DEALS
from tests.support.api import problem


@pytest.mark.parametrize("row", DEALS, ids=lambda row: json.dumps(row["request"]))
def test_the_service_deals_the_published_vectors(api, row):
    game = api.post(row["route"], json=row["request"]).headers["Location"]
    end = api.turn(game, count=52).json
    assert end["deck"] == row["deck"].split()
    assert end["move_count"] == row["moves"]
    assert end["status"] == row["status"]
    assert [move["card"] for move in api.get(f"{game}/moves").json["moves"]] == row[
        "turned"
    ].split()


def test_published_vectors_never_change():
    digest = hashlib.sha256(json.dumps(DEALS[:12], sort_keys=True).encode()).hexdigest()
    assert digest == "57a484df278c0e2f02a3b28a1688b8d9a7189699a07f7ed1e48bfea2b2312d24"


@pytest.mark.parametrize(
    ("body", "mode"),
    [
        ({}, "random"),
        ({"mode": None, "deck": None, "seed": None}, "random"),
        ({"mode": "winnable"}, "winnable"),
        ({"ends_on_move": 52}, "scripted"),
        ({"deck": PACK}, "custom"),
    ],
)
def test_each_kind_of_deal_has_its_mode(api, body, mode):
    end = api.turn(api.deal(**body), count=52).json
    assert end["mode"] == mode
    assert ("seed" in end) == (mode != "custom")


def test_a_drawn_seed_is_new_each_time_and_deals_the_same_game_again(api):
    first, second = (api.turn(api.deal(), count=52).json for _ in range(2))
    assert first["seed"] != second["seed"]
    assert api.turn(api.deal(seed=first["seed"]), count=52).json["deck"] == first["deck"]


@pytest.mark.parametrize(
    ("sent", "kept"),
    [("cafe\u0301", "café"), (" a ", " a "), ("🃏" * 128, "🃏" * 128), ("<b>{}\\", "<b>{}\\")],
)
def test_a_seed_is_normalised_and_otherwise_kept(api, sent, kept):
    assert api.turn(api.deal(seed=sent), count=52).json["seed"] == kept


def test_a_typed_deck_is_accepted(api):
    typed = [{"TH": "10h", "KS": " KS", "AS": "A♠"}.get(card, card) for card in PACK]
    assert api.turn(api.deal(deck=typed), count=52).json["deck"] == list(PACK)


@pytest.mark.parametrize(
    ("body", "field", "words"),
    [
        ({"deck": ["AS" if card == "2S" else card for card in PACK]}, "deck", "AS. Missing: 2S"),
        ({"deck": ["AD"]}, "deck", "Missing: AC"),
        ({"deck": " ".join(PACK)}, "deck", "an array"),
        ({"deck": [None, *PACK[1:]]}, "deck", "Unreadable"),
        ({"seed": 9007199254740993}, "seed", "as a string"),
        ({"seed": ""}, "seed", "1 to 384"),
        ({"seed": "e\u0301" * 385}, "seed", "not 385"),
        ({"seed": "a\n"}, "seed", "control characters"),
        ({"mode": "daily"}, "mode", "random or winnable"),
        ({"ends_on_move": 3}, "ends_on_move", "4 to 52"),
        ({"ends_on_move": 53}, "ends_on_move", "4 to 52"),
        ({"mode": "random", "ends_on_move": 9}, "ends_on_move", "only one"),
        ({"seed": "a", "deck": PACK}, "seed", "either seed or deck"),
        ({"sead": "a"}, "sead", "takes mode, seed"),
    ],
)
def test_a_bad_deal_is_refused_with_its_cure(api, body, field, words):
    response = api.post("/v1/games", json=body)
    assert problem(response) == (422, "invalid_request")
    [error] = response.json["errors"]
    assert error["field"] == field
    assert words in error["detail"]
    assert words in response.json["detail"]


@pytest.mark.parametrize("stem", ["", "long" * 40, "\x01" * 25, "🂡" * 12])
def test_many_unknown_fields_get_a_small_answer_that_names_the_first_20(api, stem):
    count = 90 if stem else 1300
    answer = api.post("/v1/games", json={f"{number:04}{stem}": 1 for number in range(count)})
    assert [int(error["field"][:4]) for error in answer.json["errors"]] == list(range(20))
    assert answer.json["detail"].endswith(f"And {count - 20} more.")
    assert len(answer.data) < 8192


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/v1/games", {"x" * 16_000: 1}),
        ("/v1/games", {"deck": [1] * 5000}),
        ("/v1/games", {"deck": ["🂡" * 30] * 20, **{f"{n}{'x' * 99}": 1 for n in range(19)}}),
        ("/v1/games/any/turn", {"guess_each": [-1] * 4000}),
        ("/test/scenarios", {"faults": [{"operation": 0, "fault": 0}] * 500}),
    ],
)
def test_no_refusal_is_large(api, path, body):
    answer = api.post(path, json=body)
    assert answer.status_code == 422
    assert len(answer.data) < 8192
