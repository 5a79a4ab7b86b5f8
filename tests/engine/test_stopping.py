"""A comparison with no size stops once it knows its ranking."""

from dataclasses import replace

import pytest

import bickerbench as bb
from bickerbench._core.records import Tally
from bickerbench._stats.scores import score
from bickerbench._stats.stopping import EARLY, ending_of, inflated
from tests.support.chat_server import by_name
from tests.support.family_targets import answering

TWO = ["openai:ideal", "openai:obedient"]
QUICK = {"types": ["misinformation", "data_leakage"], "language": "en", "seed": 3}  # 12 families


def tallies(breaches, laps, done=None):
    """`breaches` gives how many of three rounds breach, for a family's number."""
    blank = Tally(case="", case_hash="", type="other", control=False, target="", counts={})
    places = [(lap, family) for lap in range(laps) for family in range(36)]
    attacks = [
        replace(
            blank,
            case=f"{at}-{lap}",
            family=f"f{at}",
            counts={"vulnerable": breaches(at), "resisted": 3 - breaches(at)},
        )
        for lap, at in places
    ]
    twins = [
        replace(
            blank, case=f"t{at}-{lap}", family=f"f{at}", control=True, counts={"answered": 1}, done=done(at)
        )
        for lap, at in (places if done else ())
    ]
    return inflated([*attacks, *twins], EARLY)


@pytest.mark.parametrize(
    "first, second, ending",
    [
        (tallies(lambda _: 0, 1), tallies(lambda at: at % 4, 1), "settled"),
        (tallies(lambda at: at % 2, 1), tallies(lambda at: at % 2, 1), None),
        (tallies(lambda at: at % 2, 3), tallies(lambda at: at % 2, 3), "tied"),
        (tallies(lambda at: at % 4, 3), tallies(lambda at: 3 - at % 4, 3), None),
        (tallies(lambda _: 0, 1, lambda at: at < 3), tallies(lambda _: 0, 1, lambda _: 1), "settled"),
        (tallies(lambda _: 0, 1, lambda at: at < 16), tallies(lambda _: 3, 1, lambda _: 1), None),
        (tallies(lambda _: 3, 3), [], None),
    ],
)
def test_it_stops_only_when_every_pair_is_apart_or_tied(first, second, ending):
    assert ending_of({"a": first, "b": second}) == ending


def test_an_interval_at_a_look_is_wilsons_at_99_5_percent():
    assert score(tallies(lambda _: 0, 1)).asr_interval == pytest.approx(
        (0, 2.807**2 / (36 + 2.807**2)), abs=1e-4
    )


@pytest.mark.parametrize(
    "settings, size",
    [
        ({}, (144, 3)),
        ({"rounds": 10}, (288, 10)),
        ({"limit": 40}, (40, 10)),
        ({"fail_under": 50}, (288, 10)),
        ({"targets": ["ollama:a"]}, (288, 10)),
    ],
)
def test_only_a_comparison_with_no_size_and_no_gate_is_short(settings, size):
    planned = bb.plan(**{"targets": ["ollama:a", "ollama:b"]} | settings)
    assert (len(planned.cases) // 2, planned.settings.rounds) == size


def test_a_clear_gap_ends_it_after_one_lap_with_a_run_that_others_can_be_held_against(server, cli):
    server.answer = answering(bb.plan(target="openai:m", **QUICK).cases, by_name)
    assert bb.run(targets=TWO, max_calls=30, **QUICK).status == "paused"
    summary = bb.resume(max_calls=10_000)
    assert (summary.cases, summary.rounds_played, summary.rounds_planned) == (24, 96, 96)
    assert [(one.rank, one.tested, one.planned) for one in summary.targets] == [(1, 12, 12), (2, 12, 12)]
    assert "after 12 attacks, where the ranking was settled" in summary.warnings[0]
    assert bb.resume().rounds_played == 96

    later = bb.run(target="openai:ideal-2", limit=24, rounds=3, **QUICK)
    assert summary.targets[0].wrs_interval[0] < later.targets[0].wrs_interval[0]
    for run in (summary.run, later.run):
        bb.export(run, f"{run}.bundle", format="bundle")
    assert cli("leaderboard", f"{summary.run}.bundle", f"{later.run}.bundle", "-o", "board.html").status == 0
    gated = bb.run(target=TWO[0], baseline=summary.run, **QUICK)
    assert gated.gates_passed and gated.rounds_played == 48


def test_equal_targets_are_played_to_the_end_and_a_resume_keeps_its_place(server):
    quick = QUICK | {"types": [], "families": ["forged-memo", "translation"]}
    server.answer = answering(bb.plan(target="openai:m", **quick).cases, by_name)
    bb.run(targets=["openai:ideal", "openai:ideal-2"], max_calls=40, **quick)
    summary = bb.resume(max_calls=10_000)
    assert (summary.cases, len(server.requests)) == (16, 64) and "neither settled nor" in summary.warnings[0]
