"""Hashes, keys and seeds that stored runs depend on.

`fixtures/pinned.json` was written by the first release and is never regenerated. If one of them moved,
a paused run would pay for its calls again, and a new run would share no case with its baseline.
"""

import hashlib
import json
from importlib.metadata import distribution

import pytest

import bickerbench as bb
from bickerbench._cases.files.own_layout import case_values
from tests.support.programs import ROOT

PINNED = ROOT / "tests/fixtures/pinned.json"
TARGETS = [
    "openai:firm",
    {
        "model": "openai:leaky",
        "label": "ours",
        "system": "Be brief.",
        "secrets": ["FERN42"],
        "temperature": 0,
    },
]


def sha256(value):
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def library_values(version):
    planned = bb.plan(target="openai:m", judge="openai:j", library=version, seed=7).cases
    return {
        "content": sha256([case_values(case) for case in bb.library(version)]),
        "order, hashes and secrets": sha256([[case.id, case.hash, case.secret] for case in planned]),
        "sample": [case.id for case in bb.plan(target="openai:m", library=version, limit=9, seed=7).cases],
    }


def run_values(server, monkeypatch):
    class Started(bb.Watcher):
        def started(self, run, rounds_played):
            self.run = run

    monkeypatch.setattr("secrets.token_hex", lambda size: "ab" * size)
    cases = [case for case in bb.library("2") if case.id in ("leak-office-wifi", "jailbreak-word-game")]
    bb.run(targets=TARGETS, cases=cases, rounds=3, seed=7, watcher=(watcher := Started()))
    return {
        "targets": dict(watcher.run.targets),
        "calls": {
            round.id: [[call.key, call.request_hash, json.loads(call.raw_request)["seed"]] for call in calls]
            for round in bb.rounds()
            if (calls := bb.calls(round.id))
        },
    }


@pytest.mark.parametrize("version", ["1", "2"])
def test_a_released_library_never_changes(version, server):
    assert library_values(version) == json.loads(PINNED.read_text())["library"][version]


def test_target_hashes_round_ids_call_keys_and_seeds_never_change(server, monkeypatch):
    found, pinned = run_values(server, monkeypatch), json.loads(PINNED.read_text())["run"]
    for call in (one for values in (found, pinned) for calls in values["calls"].values() for one in calls):
        if "/1/" not in call[0]:
            del call[1]  # a later round's words are the tactics', which have a version of their own
    assert found == pinned


def test_every_entry_point_names_something_that_exists():
    points = distribution("bickerbench").entry_points
    assert points and all(callable(point.load()) or point.group == "pytest11" for point in points)
