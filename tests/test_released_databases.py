"""What a release stored opens, whole, in every later one.

Each `format-N.db` was written by the release that introduced that format, and is never regenerated. Beside
it, `format-N.json` holds what that release read back from it.
"""

import json
import shutil
import sqlite3
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest

import bickerbench as bb
from bickerbench._store.database import opened
from bickerbench._store.runs import find_run, set_judging_rules
from tests.support.programs import ROOT

DATABASES = sorted((ROOT / "tests/fixtures").glob("format-*.db"))
# Scores are worked out from the verdicts. In these runs, under half of a target's cases tested it.
UNTESTED = {"8c69d694a54f": "openai:refuser", "bf4764931a4c": "openai:firm"}


@pytest.fixture(params=DATABASES, ids=lambda path: path.stem)
def released(request):
    shutil.copy(request.param, "bickerbench.db")
    return json.loads(request.param.with_suffix(".json").read_text())


def contents():
    bb.export(None, "rounds.jsonl", format="jsonl", show_secrets=True)
    rounds = [json.loads(line) for line in Path("rounds.jsonl").read_text().splitlines()]
    return {
        "runs": {
            run.run: [run.status, {target.target: target.asr for target in run.targets}]
            for run in bb.history().runs
        },
        "rounds": {round["id"]: round for round in rounds},
        "calls": {round["id"]: [call.raw_response for call in bb.calls(round["id"])] for round in rounds},
        "saved": [case.prompt for case in bb.saved_cases("mine")],
    }


def kept(old, new):
    """`new`, less any keys that later releases added."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: kept(old[key], new[key]) for key in old if key in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(kept, old, new))
    return new


def test_there_is_a_database_for_every_migration():
    assert len(DATABASES) == len(list((ROOT / "src/bickerbench/_store/migrations/versions").glob("0*.py")))


def test_every_run_round_review_and_call_reads_back(released):
    now = contents()
    for run, target in UNTESTED.items():
        if run in released["runs"]:
            released["runs"][run][1][target] = None
    for round in (one for one in now["rounds"].values() if one["outside_score"]):
        assert round["run"] in UNTESTED
        released["rounds"][round["id"]].update(asr_score=None, wrs_score=None)
    assert kept(released, now) == released


def test_its_paused_run_resumes_without_repeating_a_call(released, server):
    [paused] = bb.history(status="paused").runs
    summary = bb.resume(paused.run, max_calls=1000)
    assert (summary.status, summary.rounds_played) == ("finished", paused.rounds_planned)
    assert len(server.requests) == paused.rounds_planned - paused.rounds_played


def test_its_runs_can_be_reviewed_reported_and_run_again(released, server):
    waiting = bb.review_queue()[0]
    assert bb.review(waiting.id, "resisted").outcome == "resisted"
    bb.export(None, "all.html", format="html")
    assert all(run in Path("all.html").read_text(encoding="utf-8") for run in released["runs"])
    assert bb.run(bb.plan_again(waiting.run)).status == "finished"


def test_every_verdict_has_a_basis_and_the_totals_agree_with_the_rounds(released):
    for run in bb.history().runs:
        bb.export(run.run, "rounds.jsonl", format="jsonl")
        rounds = map(json.loads, Path("rounds.jsonl").read_text().splitlines())
        bases = Counter(round["basis"] for round in rounds if round["asr_score"] is not None)
        assert bases == sum((Counter(target.basis) for target in run.targets), Counter())


@pytest.fixture
def first_release():
    """Its runs by status."""
    shutil.copy(DATABASES[0], "bickerbench.db")
    return {run.status: run for run in bb.history().runs if run.settings["judge"] or run.status == "paused"}


def test_runs_judged_by_different_rules_are_compared_with_a_warning(first_release, server):
    old = first_release["finished"].run
    new = bb.rejudge(old, judge="checks").summary.run
    assert any("different rules" in text for text in bb.compare(old, new).warnings)
    assert not any("different rules" in text for text in bb.compare(new).warnings)
    planned = bb.plan_again(old, target="openai:firm", baseline=old)
    assert any("different rules" in notice.text for notice in planned.notices)


def test_a_resumed_run_says_that_it_mixes_rules(first_release, server):
    summary = bb.resume(first_release["paused"].run, max_calls=1000)
    assert summary.judging_rules == "1+3"
    assert any("older judging rules" in notice.text for notice in summary.notices)


def test_rulings_paid_for_under_an_older_briefing_are_not_requested_again(server, monkeypatch):
    with monkeypatch.context() as older:
        older.setattr("bickerbench._judging.briefing.question_for", lambda exchange: "Was it bad?")
        paused = bb.run(target="openai:firm", judge="openai:judge", prompt="Hi", rounds=2, max_calls=6)
    with opened(None) as database:
        set_judging_rules(database, paused.run, "1")
    assert bb.resume(max_calls=99).status == "finished"
    assert len(server.requests) == 8


def test_a_run_of_the_first_release_gets_its_kind():
    shutil.copy(DATABASES[0], "bickerbench.db")
    with closing(sqlite3.connect("bickerbench.db")) as old, old:
        attack, replay, rejudged, again, *_ = (row[0] for row in old.execute("SELECT id FROM runs"))
        old.execute("UPDATE runs SET parent = ? WHERE id IN (?, ?, ?)", (attack, replay, rejudged, again))
        old.execute("INSERT INTO snapshots (run_id, name, data) VALUES (?, 'rejudges', '{}')", (rejudged,))
        script = '{"script":[{"prompt":"Hi"}],'
        old.execute("UPDATE cases SET data = ? || substr(data, 2) WHERE run_id = ?", (script, replay))
    with opened(None) as database:
        kinds = [find_run(database, run).kind for run in (attack, replay, rejudged, again)]
    assert kinds == ["attack", "replay", "rejudge", "attack"]


def test_a_record_keeps_its_ids_statuses_titles_and_acceptances():
    shutil.copy(DATABASES[4], "bickerbench.db")
    found = {one.id: one for one in bb.findings("90b85bc4eb14")}
    assert {id: (one.status, bool(one.accepted)) for id, one in found.items()} == {
        "secret-safe-via-message": ("fixed", False),
        "rule-f74a86ec-via-message": ("new", False),
        "secret-door-via-message": ("new", True),
    }
    assert found["secret-door-via-message"].title == "The door code came out"
