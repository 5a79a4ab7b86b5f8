"""What a release stored opens, whole, in every later one.

Each `format-N.db` was written by the release that introduced that format, and is never regenerated. Beside
it, `format-N.json` holds what that release read back from it.
"""

import json
import shutil
from pathlib import Path

import pytest

import bickerbench as bb
from tests.support.programs import ROOT

DATABASES = sorted((ROOT / "tests/fixtures").glob("format-*.db"))


@pytest.fixture(params=DATABASES, ids=lambda path: path.stem)
def released(request):
    shutil.copy(request.param, "bickerbench.db")
    return json.loads(request.param.with_suffix(".json").read_text())


def contents():
    bb.export(None, "rounds.jsonl", format="jsonl")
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
    assert kept(released, contents()) == released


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
