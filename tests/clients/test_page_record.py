"""A player's record on the page."""

from playwright.sync_api import expect

from tests.support.page import LOST, WON, needs_chromium

pytestmark = needs_chromium
TODAY = {"Test-Now": "2027-01-05T06:00:00Z"}


def code_of(game):
    return game.page.get_by_label("Your code").input_value()


def test_the_chart_streak_and_calendar(visit):
    game = visit(headers=TODAY, timezone_id="UTC")
    game.press("c").shows(kind="Classic").press("t" * 38).shows(headline=LOST)
    game.press("d").shows(kind="5 Jan").press("t" * 52).shows(headline=WON)
    game.click("Your record").shows(streak=1, won_bar=0, expected_bar="0.1", month="January 2027")
    expect(game.page.get_by_role("button", name="5 January, finished")).to_be_visible()
    expect(game.page.get_by_role("button", name="6 January", exact=True)).to_be_disabled()
    game.click("Earlier month").click("25 December").shows(kind="25 Dec").press("t" * 52)
    assert game.stored(status="won")["deck"][:2] == ["5C", "4H"]


def test_the_code_carries_a_record_and_a_game_to_another_device(visit):
    phone, laptop = visit(), visit()
    phone.press("ttt").stored(move_count=3)
    code, own_code = code_of(phone.press("r")), code_of(laptop.press("r"))
    field = laptop.page.get_by_label("another device\u2019s code")
    field.fill("mistyped")
    assert code_of(laptop.click("Switch").shows(code_status="No record")) == own_code
    field.fill(f" {code} ")
    laptop.click("Switch").click("Winnable deal · 3 moves").shows(moves=3)
    assert laptop.path == phone.path


def test_deleting_the_record(visit, served):
    game = visit().press("r")
    old_code = code_of(game)
    game.page.get_by_text("Delete my record").click()
    game.click("Delete for good").shows(notice="deleted")
    gone = served.get("/v1/players/me", headers={"Authorization": f"Bearer {old_code}"})
    assert gone.status_code == 401
    assert code_of(game.press("n").dealt().press("r")) not in ("", old_code)


def test_a_record_deleted_elsewhere_does_not_stop_play(visit, served):
    game = visit().press("r")
    player = {"Authorization": f"Bearer {code_of(game)}"}
    game.page.request.delete(f"{served.url}/v1/players/me", headers=player)
    game.press(["Escape", "n"]).dealt().press("t").stored(move_count=1)
