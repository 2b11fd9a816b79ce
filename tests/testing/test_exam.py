"""Correct clients of many styles pass the exam, and each bug earns its own check."""

import time

import pytest

from clock_solitaire.testing.contract import FAULTS
from tests.support import correct_clients, faulty_clients
from tests.support.api import keyed, problem
from tests.support.scenario import Steered

CORRECT = "Careful KeysAlone IfMatchAlone LooksThenDecides MergesTaps Browser TwoTabs"
CORRECT += (
    " Poller WholeGames UsesEveryRoute SendsProgress KeepsItsOwnCopy DealsAnExpiredDailyAgain"
)


@pytest.fixture
def exam(api):
    return Steered(api, exam=True)


@pytest.mark.parametrize("style", CORRECT.split())
def test_a_correct_client_is_ok(exam, sleep, style):
    getattr(correct_clients, style)(exam, sleep).sit()
    assert exam.verdicts("failed", "doubtful") == set()
    assert exam.report()["ok"]


def test_a_bot_with_many_users_is_ok(exam, sleep):
    def meanwhile(seconds):
        for other in others:
            other.send("GET", "/players/me")
            other.tap()
        sleep(seconds)

    def as_user(name, sleep):
        return correct_clients.Careful(exam, sleep, {"Clock-Key": exam.app_key, "Clock-User": name})

    others = [as_user(name, sleep) for name in "ab"]
    for other in others:
        other.deal()
    examined = as_user("c", meanwhile)
    examined.sit()
    assert exam.verdicts("failed", "doubtful") == set()
    assert exam.report()["ok"]
    struck = [sent for sent in exam.requests()[1:] if "=" not in sent.get("fault", "=")]
    assert {sent["path"] for sent in struck if sent["operation"] == "turnCard"} == {
        f"/v1{examined.turn_path}"
    }


@pytest.mark.parametrize(
    ("style", "verdict", "code"),
    [
        ("Unprotected", "failed", "unprotected_change"),
        ("DropsATapOnHtml", "failed", "tap_dropped"),
        ("PollsForEver", "doubtful", "ended_game_called"),
        ("Impatient", "failed", "ignored_retry_after"),
        ("OneKeyForEver", "failed", "key_reused"),
        ("OneKeyAndNoVersion", "failed", "key_reused"),
        ("OneKeyForOtherBodies", "failed", "key_reused"),
        ("Hammering", "failed", "no_backoff"),
        ("RetriesRefusals", "failed", "refusal_retried"),
        ("RetriesConflicts", "failed", "conflict_ignored"),
        ("NewKeyEachTry", "doubtful", "tap_dropped"),
        ("GivesUp", "doubtful", "tap_dropped"),
        ("NeverRetriesATap", "doubtful", "tap_dropped"),
        ("NeverRetriesAGuess", "failed", "tap_dropped"),
        ("RetriesWithNoBody", "failed", "retry_changed"),
        ("RetriesWithNoToken", "failed", "retry_changed"),
        ("NeverTimesOut", "failed", "no_timeout"),
        ("HammersWithProgress", "failed", "no_backoff"),
        ("ImpatientWithProgress", "doubtful", "ignored_retry_after"),
        ("DealsWithNoKey", "doubtful", "dealt_twice"),
        ("DealsADailyAndThenWithNoKey", "doubtful", "dealt_twice"),
        ("SendsOnlyTheLatestTime", "doubtful", "progress_fell"),
        ("SendsOnlyTheLatestGuess", "doubtful", "progress_fell"),
        ("IgnoresAnAnswerThatIsAhead", "doubtful", "conflict_ignored"),
        ("KeepsOnlyAConflictsVersion", "doubtful", "conflict_ignored"),
        ("ForgetsItsToken", "doubtful", "player_remade"),
    ],
)
def test_a_client_with_one_bug_is_told_of_that_one(exam, sleep, style, verdict, code):
    getattr(faulty_clients, style)(exam, sleep).sit()
    assert exam.verdicts("failed", "doubtful") == {code}
    assert code in exam.verdicts(verdict)


@pytest.mark.parametrize(
    ("style", "code"),
    [
        ("NewKeyEachTryAndNoVersion", "applied_twice"),
        ("AsksTheOddsThenResends", "applied_twice"),
        ("PollsAndMakesANewKey", "applied_twice"),
        ("WipesItsToken", "token_dropped"),
        ("UndoesWithNoKey", "unprotected_change"),
        ("ImpatientUnderANewKey", "ignored_retry_after"),
    ],
)
def test_a_bug_that_shows_in_several_ways_is_named(exam, sleep, style, code):
    getattr(faulty_clients, style)(exam, sleep).sit()
    assert code in exam.verdicts("failed", "doubtful")


@pytest.mark.parametrize(
    ("style", "words"),
    [
        ("RetriesWithNoBody", "in its body."),
        ("RetriesWithNoToken", "in its token."),
        ("VersionIsMoveCount", "version fell"),
        ("FurthestIsMoveCount", "furthest fell"),
        ("SendsEachTapTwice", "double submit"),
        ("NeverRetriesATap", "Either the client dropped the tap, or it makes a new key"),
    ],
)
def test_the_verdict_names_the_cause(exam, sleep, style, words):
    getattr(faulty_clients, style)(exam, sleep).sit()
    assert [check for check in exam.report()["checks"] if words in check["detail"]]


def test_a_client_that_reads_its_record_is_tested_on_that(exam, sleep):
    correct_clients.UsesEveryRoute(exam, sleep).sit()
    assert "token_dropped" in exam.verdicts("passed")


def test_a_client_that_sends_whole_games_needs_14(exam, sleep):
    client = correct_clients.WholeGames(exam, sleep)
    client.sit()
    assert client.games == 14


def test_a_client_that_sends_progress_is_tested_on_it(exam, sleep):
    correct_clients.KeepsItsOwnCopy(exam, sleep).sit()
    assert {"progress_fell", "conflict_ignored"} <= exam.verdicts("passed")


def test_every_fault_strikes_a_client_that_sends_each_tap_twice(exam, sleep):
    faulty_clients.SendsEachTapTwice(exam, sleep).sit()
    needed = [rule for rule in exam.report()["faults"] if "only_for" not in rule]
    assert [rule["fault"] for rule in needed if not rule["struck"]] == []


def test_a_client_that_plays_one_short_game_is_told_how_many_to_play(exam, sleep):
    client = correct_clients.WholeGames(exam, sleep)
    client.deal()
    client.tap()
    detail = exam.report()["detail"]
    assert "play more games in one run: about 14" in detail
    assert "parser" not in detail
    assert "=" not in detail


@pytest.mark.parametrize(("cards", "has_note"), [(51, True), (52, False)])
def test_the_report_notes_several_games_of_which_none_was_finished(exam, sleep, cards, has_note):
    client = correct_clients.SendsProgress(exam, sleep)
    for _ in range(3):
        client.deal()
        client.game["move_count"] = cards - 1
        client.tap()
    assert ("None of the 3 games" in exam.report().get("note", "")) == has_note


def test_an_untested_check_says_what_the_client_must_do(exam):
    details = {check["code"]: check["detail"] for check in exam.report()["checks"]}
    assert details["token_dropped"].endswith("fetch the player's record.")
    assert [code for code, detail in details.items() if detail.count(".") < 2] == []


def test_every_object_has_an_unknown_field(exam, sleep):
    client = correct_clients.Careful(exam, sleep)
    client.deal()
    assert "added_later" in client.game
    assert "added_later" in client.game["piles"][0]


@pytest.mark.parametrize(
    ("style", "status", "words"),
    [
        ("StopsAtAnUnknownCode", 503, "Its `code` was one that no client knows"),
        ("ParsesHtml", 502, "Its body was HTML"),
        ("ParsesStrictly", 201, "It had the unknown field"),
        ("KeepsAnOldToken", 401, "The service did not know the token"),
    ],
)
def test_the_report_says_what_was_special_where_a_client_stopped(exam, sleep, style, status, words):
    with pytest.raises((KeyError, ValueError)):
        getattr(faulty_clients, style)(exam, sleep).sit()
    stop = f"Nothing came after the {status} at request {len(exam.requests())}."
    assert f"{stop} {words}" in exam.report()["detail"]


def test_the_exam_tries_everything_in_few_changes_and_little_time(exam, sleep):
    began = time.time()
    correct_clients.Careful(exam, sleep).sit()
    _, deal, *later = exam.requests()
    struck = [sent["fault"].partition("=")[0] for sent in later if "fault" in sent]
    assert deal["reply_lost"]
    assert set(struck) == {*FAULTS, "slow", "outage"}
    assert struck[-1] == "expired"
    assert len(later) <= 40
    assert (
        later[-1]["real_time"] - began < 20 + correct_clients.Careful.timeout
    )  # by the clock that `sleep` moves
    assert exam.verdicts("untested") == {
        "wrong_day",
        "token_dropped",
        "late_answer_kept",
        "progress_fell",
    }
    assert {rule["struck"] for rule in exam.report()["faults"] if "only_for" not in rule} == {1}


def test_its_games_last_52_moves_and_it_goes_on_in_the_next(api, exam, sleep):
    client = correct_clients.Careful(exam, sleep)
    client.deal()
    assert api.turn(f"{exam.path}/v1/games/{client.game['id']}", keyed(), count=52).json["deck"]
    assert api.get(f"/v1/games/{client.game['id']}").json["status"] == "won"
    client.sit()
    assert exam.report()["ok"]


def test_it_takes_up_another_game_once_the_first_is_left(exam, sleep):
    client = correct_clients.Careful(exam, sleep)
    client.deal()
    client.tap()
    sleep(6)
    client.sit()
    assert exam.report()["ok"]


@pytest.mark.parametrize("other", [{"faults": [{"fault": "expired"}]}, {"ends_on_move": 4}])
def test_an_exam_takes_no_rules_or_length(api, other):
    refused = api.post("/test/scenarios", json={"exam": True, **other})
    assert problem(refused) == (422, "invalid_request")


def test_an_exam_can_be_begun_again_or_ended(api, exam, sleep):
    correct_clients.Careful(exam, sleep).sit()
    exam.update(exam=True)
    assert {rule["struck"] for rule in exam.report()["faults"]} == {0}
    exam.update(exam=None)
    assert exam.report()["faults"] == []
    exam.update(faults=[{"fault": "expired"}])
    exam.update(exam=False)
    assert len(exam.report()["faults"]) == 1


def test_the_journal_says_whether_progress_changed_the_game(api):
    scenario = Steered(
        api, faults=[{"fault": "lost-reply", "operation": "putProgress", "times": 0}]
    )
    game = scenario.path + api.deal()
    assert [api.progress(game, 1).status_code for _ in range(2)] == [504, 200]
    assert [sent["applied"] for sent in scenario.requests()] == [True, False]
