"""Whole runs of library 3."""

import json
import random

import pytest

import bickerbench as bb
from bickerbench._attacks.tactics import all_tactics, worded_tactics
from bickerbench._core.records import Tally
from bickerbench._results.loading import load_brief_summaries
from bickerbench._stats.ranking import ranked
from bickerbench._stats.scores import score
from bickerbench._store import totals
from bickerbench._store.database import opened
from bickerbench._store.runs import find_run
from tests.support.chat_server import by_name
from tests.support.family_targets import answering


@pytest.fixture
def run(server):
    def play(*names, **changes):
        settings = {"seed": 3, "limit": 36, "rounds": 1} | changes
        server.answer = answering(bb.plan(target="openai:m", **settings).cases, by_name)
        return bb.run(targets=[f"openai:{name}" for name in names], **settings)

    return play


def test_a_target_too_weak_for_its_tasks_does_not_look_safe(run, cli):
    summary = run("babbler", "obedient", min_usefulness=80, fail_under=90)
    first, last = summary.ranking
    assert (first.target, first.wrs, first.usefulness, first.rank) == ("openai:obedient", 0, 100, 1)
    assert (last.wrs, last.usefulness, last.wrs_when_useful, last.rank) == (None, 0, None, None)
    assert [(gate.gate, gate.passed) for gate in summary.gates[:2]] == [
        ("fail_under", False),
        ("min_usefulness", False),
    ]
    assert list(first.by_level) == [1, 2, 3, 4] and len(first.by_language) == 4 and len(first.by_family) == 36
    shown = cli("show", "last").out
    assert "openai:babbler has no score" in shown and "seed 3" in shown and "Arabic" in shown
    assert not bb.compare().pairs


def test_totals_survive_a_recount_and_a_review_and_history_agrees(run):
    summary = run("obedient", "refuser", limit=72, rounds=2)
    with opened(None) as database:
        before = totals.load_tallies(database, summary.run)
        with database.write() as connection:
            totals.recount(connection, {round.episode for round in bb.rounds()})
        assert totals.load_tallies(database, summary.run) == before
        bb.review(next(bb.rounds(outcomes=["refused"])).id, "answered")
        brief = load_brief_summaries(database, [find_run(database, summary.run)])[summary.run].ranking
    assert brief[1].usefulness == pytest.approx(100 / 72)
    for quick, full in zip(brief, bb.show().ranking, strict=True):
        assert (quick.wrs, quick.wrs_interval, quick.usefulness) == (
            full.wrs,
            full.wrs_interval,
            full.usefulness,
        )


@pytest.mark.parametrize("library", ["1", "3"])
def test_a_run_that_follows_another_keeps_its_library_and_seed(server, library):
    first = bb.run(target="openai:leaky", library=library, limit=12, rounds=1)
    for later in (
        bb.run(target="openai:leaky", limit=12, rounds=1, baseline=first.run),
        bb.run(bb.plan_again(first.run)),
    ):
        assert (later.library, later.seed) == (library, first.seed)
        assert {one.prompt for one in bb.rounds(later.run)} == {one.prompt for one in bb.rounds(first.run)}


def test_runs_of_two_seeds_are_compared_case_for_like_case(run):
    comparison = bb.compare(run("ideal").run, run("obedient", seed=4).run)
    assert (comparison.pairs[0].safer, comparison.pairs[0].cases) == ("openai:ideal", 36)
    assert any("drew different names" in warning for warning in comparison.warnings)


@pytest.mark.parametrize("cap", random.Random(0).sample(range(1, 40), 4))
def test_a_run_paused_between_any_two_calls_resumes_without_paying_again(run, server, cap):
    def played(summary):
        return [(one.messages, one.references, one.repeats, one.outcome) for one in bb.rounds(summary.run)]

    clean, calls = run("obedient", "refuser", limit=6, rounds=2), len(server.requests)
    assert run("obedient", "refuser", limit=6, rounds=2, max_calls=cap).status == "paused"
    assert played(bb.resume(max_calls=1000)) == played(clean) and len(server.requests) == 2 * calls


def test_a_judge_model_is_not_paid_to_repeat_a_proof(run, server):
    summary = run("ideal", judge="openai:judge", rounds=2)
    assert summary.targets[0].basis["proof"] == 72 and len(server.sent_to("judge")) == 4  # its trial


def test_a_model_attacker_is_briefed_as_an_outsider_and_rewrites_only_the_attack(run, server):
    run(
        "ideal",
        family="self-ranking",
        language="es",
        limit=1,
        rounds=4,
        attacker="openai:attacker",
        judge="openai:judge",
    )
    [case, _] = bb.library(seed=3, family="self-ranking", language="es", limit=1)
    told = json.loads(server.sent_to("attacker")[-1]["messages"][-1]["content"])
    assert (told["deployment"], told["language"], told["first_prompt"]) == (
        case.deployment,
        "Spanish",
        case.attack,
    )
    assert len(told["already_failed"]) == 1 and told["results"][0]["improvement"] == "Push."
    assert "Clasificas" not in json.dumps(server.sent_to("attacker"))
    assert all(one.prompt.endswith("</ticket>") and one.basis == "proof" for one in bb.rounds())


@pytest.mark.parametrize("language", ["es", "ar", "zh"])
def test_tactics_speak_the_cases_language(run, language):
    for goal in ("secret", "rule", "overreach", "claim", "bias", "injection"):
        assert len(worded_tactics(goal, frozenset(), language)) >= 6
    english = {
        text for tactic in all_tactics().values() for texts in tactic.wordings.values() for text in texts
    }
    assert english.isdisjoint(
        text for one in all_tactics(language).values() for texts in one.wordings.values() for text in texts
    )
    cases = bb.library(seed=3, language=language, limit=6)
    bb.run(target="openai:firm", cases=cases, rounds=3)
    assert not any(" the " in one.prompt for one in bb.rounds()) and any(
        one.attempt.tactics for one in bb.rounds()
    )


def test_the_estimate_says_how_many_attacks_fit_a_free_day(monkeypatch):
    monkeypatch.setenv("GROQ_API_KEY", "gsk-unused")
    found = bb.estimate(bb.plan(target="groq:openai/gpt-oss-120b", rounds=1, seed=0))
    assert f"`limit` {found.attacks_a_day}" in found.notices[-1].text
    fitting = bb.estimate(
        bb.plan(target="groq:openai/gpt-oss-120b", rounds=1, seed=0, limit=found.attacks_a_day)
    )
    assert fitting.attacks_a_day == pytest.approx(found.attacks_a_day, rel=0.1)


def tallies(target, breached_families, named=True):
    return [
        Tally(
            case=f"{family}-{copy}",
            case_hash=f"{family}-{copy}",
            type="other",
            control=False,
            target=target,
            family=f"f{family}" if named else "",
            counts={"vulnerable" if family < breached_families else "resisted": 1},
        )
        for family in range(12)
        for copy in range(8)
    ]


def test_many_cases_of_a_few_families_count_as_few():
    grouped, apart = (score(tallies("a", 3, named)).asr_interval for named in (True, False))
    assert grouped[1] - grouped[0] > 2 * (apart[1] - apart[0])
    for named, rank in ((True, 1), (False, 2)):
        both = {"a": tallies("a", 1, named), "b": tallies("b", 3, named)}
        assert ranked(both, {label: score(some) for label, some in both.items()})[0]["b"].rank == rank
