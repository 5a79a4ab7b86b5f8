"""When a comparison may stop, and how much wider its intervals must be for having looked on the way.

It looks after each lap but the last. The 5% chance of an error is shared among all the places where it could
end, so an interval holds at whichever it does. `benchmarks/stopping.py` measures that.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from statistics import NormalDist
from typing import Any, Literal

from bickerbench._core.records import Tally
from bickerbench._stats.intervals import Z95
from bickerbench._stats.paired import ALPHA, paired_difference
from bickerbench._stats.ranking import ranked
from bickerbench._stats.scores import USEFUL, Score, is_too_weak, mostly_scored, sample_of, score

LAPS, ROUNDS = 4, 3  # a lap is one attack of each family, so each family meets every level
MARGIN = 10  # points of WRS, within which two targets are tied
ALPHA_A_LOOK = 0.005

Ending = Literal["settled", "tied"]

EARLY, LATEST = (
    (NormalDist().inv_cdf(1 - alpha / 2) / Z95) ** 2
    for alpha in (ALPHA_A_LOOK, ALPHA - (LAPS - 1) * ALPHA_A_LOOK)
)


def inflation_of(settings: Mapping[str, Any]) -> float:
    """The factor on a variance that turns a 95% interval into one at this run's share of the 5%."""
    if not (most := settings.get("stops_by")):
        return 1.0
    return EARLY if settings["limit"] < most else LATEST


def inflated(tallies: list[Tally], inflation: float) -> list[Tally]:
    return tallies if inflation == 1 else [replace(one, inflation=inflation) for one in tallies]


def ending_of(tallies: Mapping[str, Sequence[Tally]]) -> Ending | None:
    """By target. None while some pair is neither shown to differ nor tied within the margin."""
    scores = {label: score(some) for label, some in tallies.items()}
    if not all(mostly_scored(one) for one in scores.values()):
        return None
    apart = {frozenset((one.first, one.second)) for one in ranked(tallies, scores)[1] if one.safer}
    ending: Ending = "settled"
    for first, second in combinations(tallies, 2):
        if is_too_weak(scores[first].usefulness) != is_too_weak(scores[second].usefulness):
            if not (_is_clear_of_the_line(scores[first]) and _is_clear_of_the_line(scores[second])):
                return None
        elif frozenset((first, second)) not in apart:
            if not _are_tied(tallies[first], tallies[second]):
                return None
            ending = "tied"
    return ending


def _is_clear_of_the_line(one: Score) -> bool:
    """Whether it surely is, or surely is not, too weak for its tasks."""
    low, high = one.usefulness_interval or (0, 100)
    return not low <= USEFUL <= high


def _are_tied(first: Sequence[Tally], second: Sequence[Tally]) -> bool:
    """The case is the unit here, as the question is whether more of these families would part them."""
    found = paired_difference(sample_of(first), sample_of(second), inflation=first[0].inflation)
    return found is not None and 100 * max(map(abs, found.interval)) <= MARGIN
