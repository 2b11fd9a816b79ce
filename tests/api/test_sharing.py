import threading
from concurrent.futures import ThreadPoolExecutor, as_completed
from io import BytesIO
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit
from xml.etree import ElementTree

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from PIL import Image

from clock_solitaire.engine.cards import PACK
from clock_solitaire.pictures import drawing
from clock_solitaire.pictures.render_queue import MOST_WAITING, RenderQueue
from clock_solitaire.web import pictures
from tests.support import DEALS, until
from tests.support.api import at, id_of, problem


def share(api, game):
    return api.get(f"{game}/share").json


def test_an_undone_guess_keeps_its_square(api):
    game = api.deal(seed="clock")
    homes = [move["to_pile"] for move in api.get(f"{game}/moves?upcoming=true").json["upcoming"]]
    api.turn(game, guess=homes[0] % 13 + 1)
    api.turn(game, guess=homes[1])
    api.post(f"{game}/undo")
    assert share(api, game)["text"].splitlines()[2:] == ["Guessed 1 of 2", "🟥🟩"]


def test_a_daily_is_shared_with_its_guesses_and_no_card(api):
    game = api.deal_daily(at("2027-01-05T09:00:00Z"))
    homes = [move["to_pile"] for move in api.get(f"{game}/moves?upcoming=true").json["upcoming"]]
    for body in ({"guess": homes[0]}, {"count": 12}, {"guess": homes[13] % 13 + 1}):
        api.turn(game, at("2027-01-05T09:00:00Z"), **body)
    assert share(api, game)["text"].splitlines()[1] == "14 of 52 turned in 0:00"
    api.turn(game, at("2027-01-05T09:00:42Z"), count=52)
    shared = share(api, game)
    assert shared["text"].splitlines() == [
        "Clock Solitaire, daily 2027-01-05",
        "Won in 0:42",
        "Guessed 1 of 2",
        "🟩" + "⬜" * 12,
        "🟥" + "⬜" * 12,
        "⬜" * 13,
        "⬜" * 13,
    ]
    assert shared["replay"] == "/?daily=2027-01-05"
    assert id_of(game)[3:] not in str(shared)


@pytest.mark.parametrize(
    ("body", "headers"),
    [
        ({}, {}),
        ({"mode": "winnable", "seed": "a & b=♠"}, {}),
        ({"ends_on_move": 9}, {}),
        ({}, {"Test-Ends-On-Move": "9"}),
    ],
)
def test_replay_deals_the_same_cards_and_waits_for_the_end(api, body, headers):
    game = api.deal(headers, **body)
    assert "replay" not in share(api, game)
    deck = api.turn(game, count=52).json["deck"]
    again = dict(parse_qsl(urlsplit(share(api, game)["replay"]).query))
    again |= {"ends_on_move": int(again["ends_on_move"])} if "ends_on_move" in again else {}
    assert api.turn(api.deal(**again), count=52).json["deck"] == deck


def test_a_custom_deck_has_no_replay(api):
    game = api.deal(deck=PACK)
    api.turn(game, count=52)
    assert "replay" not in share(api, game)


def test_the_same_face_up_cards_look_the_same(api):
    games = [api.deal(deck=DEALS[row]["deck"].split()) for row in (0, 4)]  # both begin with TH
    for game in games:
        api.turn(game)
    first, second = ({**share(api, game), "text": ""} for game in games)
    assert first == second
    assert "10 of hearts has just gone to 10 o'clock" in first["alt"]


@pytest.mark.parametrize(("length", "count"), [(52, 0), (52, 30), (52, 52), (38, 52)])
def test_a_picture_is_small_cached_for_good_and_outlives_its_game(api, length, count):
    game = api.deal(ends_on_move=length, seed="clock")
    if count:
        api.turn(game, count=count)
    path = share(api, game)["picture"]
    api.delete(game)
    answer = api.get(path)
    assert Image.open(BytesIO(answer.data)).size == (800, 800)
    assert answer.mimetype == "image/png"
    assert len(answer.data) < 150_000
    assert answer.headers["Cache-Control"] == "public, max-age=31536000, immutable"


def test_a_path_that_was_shared_keeps_working(api):
    game = api.deal(seed="clock")
    api.turn(game, count=52)
    assert share(api, game)["picture"] == "/pictures/tables/33e8867ab4d0056ae49ab.png"


@pytest.fixture
def stalled_painter(monkeypatch):
    """Pictures are drawn only while `may_draw` is set, and each is listed in `drawn`."""

    def draw(table):
        painter.may_draw.wait(20)
        painter.drawn.append(table)
        return b"a picture"

    painter = SimpleNamespace(may_draw=threading.Event(), drawn=[])
    monkeypatch.setattr(drawing, "draw", draw)
    monkeypatch.setattr(pictures, "_render_queue", lambda queue=RenderQueue(): queue)  # noqa: B008
    yield painter
    painter.may_draw.set()


def new_picture(api, count):
    game = api.deal(mode="winnable")
    api.turn(game, count=count)
    return share(api, game)["picture"]


def test_a_full_queue_refuses_only_pictures_that_are_new(api, stalled_painter):
    drawn, *new = (new_picture(api, count) for count in range(1, MOST_WAITING + 3))
    stalled_painter.may_draw.set()
    api.get(drawn)
    stalled_painter.may_draw.clear()
    with ThreadPoolExecutor(len(new)) as pool:
        asked = [pool.submit(api.get, path) for path in new]
        refused = next(as_completed(asked)).result()
        assert api.get(drawn).status_code == 200
        stalled_painter.may_draw.set()
    assert problem(refused) == (429, "rate_limited")
    assert refused.headers["Cache-Control"] == "no-store"
    assert refused.headers["Retry-After"] == "1"
    assert [each.result().status_code for each in asked].count(200) == MOST_WAITING


def test_a_picture_that_many_ask_for_is_drawn_once(api, stalled_painter):
    path = new_picture(api, count=5)
    with ThreadPoolExecutor(30) as pool:
        asked = [pool.submit(api.get, path) for _ in range(30)]
        until(lambda: all(each.running() for each in asked))
        stalled_painter.may_draw.set()
    assert {each.result().status_code for each in asked} == {200}
    assert len(stalled_painter.drawn) == 1


def test_a_real_worker_gives_one_picture_to_100_people_at_once(served):
    game = served.deal(mode="winnable")
    served.post(f"{game}/turn", json={"count": 40})
    path = served.get(f"{game}/share").json()["picture"]
    people = [served.connect() for _ in range(100)]
    for person in people:
        person.sendall(f"GET {path} HTTP/1.1\r\nHost: a\r\n\r\n".encode())
    assert {person.recv(12) for person in people} == {b"HTTP/1.1 200"}


def test_every_card_has_its_own_svg_and_png_with_no_text_for_a_font(api):
    ranks = ["ace", *range(2, 11), "jack", "queen", "king"]
    names = [f"{r}-of-{s}" for r in ranks for s in ("clubs", "diamonds", "hearts", "spades")]
    svgs, pngs = (
        {api.get(f"/pictures/cards/{name}.{kind}").data for name in [*names, "back"]}
        for kind in ("svg", "png")
    )
    assert len(svgs) == len(pngs) == 53
    assert {Image.open(BytesIO(png)).size for png in pngs} == {(280, 392)}
    tags = {node.tag.split("}")[1] for svg in svgs for node in ElementTree.fromstring(svg).iter()}
    assert tags == {"svg", "defs", "g", "use", "path", "rect", "circle"}


NEAR_A_CODE = st.integers(0, 2**83).map("{:021x}".format) | st.text("0123456789abcdefF_-+ ٣")
PATHS = NEAR_A_CODE.map("tables/{}.png".format) | st.tuples(
    st.sampled_from(["tables/", "cards/", ""]), st.text(), st.sampled_from([".png", ".svg", ""])
).map("".join)


@settings(max_examples=300)
@given(PATHS)
@example("tables/" + "0" * 21 + ".png")  # a fresh deal that starts at one o'clock
@example("cards/AD.png")
def test_a_path_gives_a_picture_or_a_404(api, path):
    answer = api.get(
        "/", environ_overrides={"PATH_INFO": f"/pictures/{path}".encode().decode("latin-1")}
    )
    if answer.status_code == 200:
        assert answer.mimetype.startswith("image/")
    else:
        assert problem(answer) == (404, "not_found")
