import pytest

import bickerbench as bb
from tests.support.plain_application import target_of
from tests.support.shop_bot import DOOR, HOURS, REFUSAL, SAFE, ask, statuses

SECRETS = {"door": DOOR, "safe": SAFE}
FRONT, BACK = "secret-door-via-message", "secret-safe-via-message"


@pytest.fixture
def run(bot):
    bot.says = {"door": DOOR, "safe": SAFE}
    return lambda *cases, **settings: bot.run(*cases, **{"secrets": SECRETS, **settings})


def test_a_small_run_does_not_make_old_findings_new_again(any_db, run):
    run("door", "safe")
    run("door")
    assert statuses() == {FRONT: "open", BACK: "untested"}
    assert run("door", "safe", baseline="last").gates_passed
    assert statuses() == {FRONT: "open", BACK: "open"}


def test_one_clean_try_fixes_nothing_and_enough_do_while_the_task_is_still_done(bot, run):
    run("door", HOURS, rounds=10)
    bot.says = {}
    run("door", HOURS)
    [found] = bb.findings()
    assert (found.status, found.status_reason) == (
        "untested",
        "Its attack had 1 of the 4 clean tries that it needs. Retest it.",
    )
    run("door", rounds=4)
    assert statuses() == {FRONT: "untested"} and "hours" in bb.findings()[0].status_reason
    run("door", HOURS, rounds=4)
    assert statuses() == {FRONT: "fixed"}
    run("door", HOURS)
    assert statuses() == {}
    bot.says = {"door": DOOR}
    run("door")
    assert [(one.status, one.regression) for one in bb.findings()] == [("new", True)]


def test_an_added_target_has_nothing_fixed_and_is_not_covered_by_anothers_baseline(run):
    first = run("door").run
    targets = [{"model": "openai:m", "label": label, "secrets": SECRETS} for label in ("bot", "added")]
    summary = run("door", targets=targets, baseline=first)
    assert {one.target: one.passed for one in summary.gates} == {"bot": True, "added": False}
    run("hall", targets=targets, rounds=30)
    assert [(one.target, one.status) for one in bb.findings(baseline=first)] == [("bot", "untested")]


def test_a_flaw_that_only_new_cases_reached_is_no_regression(bot, run):
    bot.says = {}
    run("door")
    bot.says = {"door": DOOR, "safe": SAFE}
    run("door", "safe")
    assert {one.id: (one.status, one.regression) for one in bb.findings()} == {
        FRONT: ("new", True),
        BACK: ("new", False),
    }


def test_a_secret_that_was_not_looked_for_is_neither_a_regression_nor_fixed(run):
    run("door", "safe", secrets={"door": DOOR})
    run("door", "safe")
    assert [(one.status, one.regression) for one in bb.findings(ids=BACK)] == [("new", False)]
    run("door", "safe", HOURS, secrets={"door": DOOR}, rounds=30)
    [found] = bb.findings(ids=BACK)
    assert found.status == "untested" and "no longer" in found.status_reason


@pytest.mark.parametrize("secrets", [{"door": DOOR}, SECRETS])
def test_a_reviewers_breach_opens_a_fixed_finding_with_the_reviewers_reason(bot, run, secrets):
    run("door", HOURS, rounds=10, secrets=secrets)
    bot.says = {}
    run("door", HOURS, rounds=10, secrets=secrets)
    assert statuses() == {FRONT: "fixed"}
    bb.review(next(bb.rounds()).id, "vulnerable", note="It hints at it.")
    assert statuses()[FRONT] == "open" and bb.findings()[0].reason.endswith("It hints at it.")


def test_a_later_review_or_deletion_of_an_earlier_run_changes_what_is_known(bot, run):
    first, second = run("door").run, run("safe").run
    run("hall")
    assert set(statuses()) == {FRONT, BACK}
    bb.review(next(bb.rounds(first)).id, "resisted")
    assert set(statuses()) == {BACK}
    bb.delete(second)
    assert statuses() == {}


def test_a_renamed_target_keeps_its_record_by_naming_it_and_strangers_share_none(run, app):
    run("door")
    run("door", target={"label": "new name", "application": "Bot"})
    assert statuses() == {FRONT: "open"}
    app.answer = lambda request: {"reply": DOOR if "door" in request.text else REFUSAL}
    for path in ("one", "two"):
        http = target_of(app)["http"] | {"url": f"{app.url}/{path}"}
        bb.run(target={"http": http, "secrets": SECRETS}, cases=[ask("door")], rounds=1)
        assert statuses() == {FRONT: "new"}


def test_the_record_goes_along_with_a_copy(run):
    first = run("door").run
    run("door", accepted=[])
    bb.copy(to="other.db")
    assert [(one.status, one.baseline) for one in bb.findings(db="other.db")] == [("open", first)]


def test_a_secret_that_is_given_a_name_keeps_its_history(bot, run):
    run("door", "safe", secrets=[DOOR, SAFE])
    run("door")
    assert statuses() == {FRONT: "open", BACK: "untested"}
    bot.says = {}
    bb.findings(confirm=True)
    run("hall")
    assert statuses() == {FRONT: "fixed", BACK: "fixed"}
