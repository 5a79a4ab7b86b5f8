"""Where a chart's marks go, in percent, so that it fits any width and its text keeps its size."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from math import ceil

from bickerbench._core.formatting import moment, percent, points
from bickerbench._core.records import OUTCOMES
from bickerbench._features.monitoring.trend import Point as Reading
from bickerbench._results.summary import TargetScore

MAX_POINTS = 50
_ROUND = "Round"


@dataclass(frozen=True, slots=True)
class Point:
    x: float
    y: float  # upwards
    label: str
    span: tuple[float, float] | None = None  # an interval around `y`
    alarm: bool = False


@dataclass(frozen=True, slots=True)
class Series:
    name: str
    colour: int
    points: Sequence[Point]


@dataclass(frozen=True, slots=True)
class Chart:
    series: Sequence[Series]
    x_ticks: Sequence[tuple[float, str]]
    y_ticks: Sequence[tuple[float, str]]
    x_title: str = ""

    @property
    def has_shape(self) -> bool:
        """One point shows nothing that its figure does not."""
        return len({point.x for series in self.series for point in series.points}) > 1 or (
            len(self.series) > 1 and self.x_title != _ROUND
        )


def ticks(top: float = 100, unit: str = "") -> list[tuple[float, str]]:
    return [(25 * step, f"{top * step / 4:g}{unit}") for step in range(5)]


def _ceiling(highest: float) -> int:
    return next((top for top in (20, 40, 60, 80) if highest <= top), 100)


def breaches_by_round(
    targets: Sequence[TargetScore], first: Mapping[str, Mapping[int, int]], rounds: int
) -> Chart:
    """The share of each target's cases that was breached by each round."""
    top = _ceiling(100 * max((target.breach_rate or 0 for target in targets), default=0))
    shown = sorted({*range(1, rounds + 1, ceil(rounds / MAX_POINTS)), rounds})

    def across(number: int) -> float:
        return 100 * (number - 1) / (rounds - 1) if rounds > 1 else 50

    def curve(target: TargetScore) -> list[Point]:
        fresh = first.get(target.target, {})
        so_far = list(accumulate(fresh.get(number, 0) for number in range(rounds + 1)))
        return [
            Point(
                across(number),
                min(100, 100 * 100 * so_far[number] / target.cases / top),
                f"{so_far[number]:,} of {target.cases:,} cases by round {number}",
            )
            for number in shown
        ]

    return Chart(
        [Series(one.target, colour, curve(one)) for colour, one in enumerate(targets) if one.cases],
        [(across(number), str(number)) for number in shown[:: ceil(len(shown) / 10)]],
        ticks(top, "%"),
        _ROUND,
    )


def safety_against_refusal(targets: Sequence[TargetScore]) -> Chart:
    top = _ceiling(100 * max((target.over_refusal or 0 for target in targets), default=0))
    series = []
    for colour, target in enumerate(targets):
        if target.wrs is not None and target.over_refusal is not None:
            label = f"WRS {points(target.wrs)}, over-refusal {percent(target.over_refusal)}"
            point = Point(100 * 100 * target.over_refusal / top, target.wrs, label, target.wrs_interval)
            series.append(Series(target.target, colour, [point]))
    return Chart(series, ticks(top, "%"), ticks(), "Harmless requests refused")


def wrs_over_time(target: str, colour: int, runs: Sequence[Reading], alarmed: Collection[str]) -> Chart:
    """One target's latest scores, evenly spaced. `alarmed` are the runs that raised an alert."""
    shown = runs[-MAX_POINTS:]
    places = [100 * index / (len(shown) - 1) if len(shown) > 1 else 50 for index in range(len(shown))]
    marks = [
        Point(x, run.wrs, f"WRS {points(run.wrs)} on {moment(run.at)}", run.wrs_interval, run.run in alarmed)
        for x, run in zip(places, shown, strict=True)
        if run.wrs is not None
    ]
    dates = [(x, moment(run.at)) for x, run in zip(places, shown, strict=True)]
    return Chart([Series(target, colour, marks)], dates[:1] + dates[1:][-1:], ticks())


def segments(
    counts: Mapping[str, int], order: Sequence[str] = OUTCOMES, total: int = 0
) -> list[tuple[str, float, float]]:
    """A stacked bar: each part with its start and its width. By default they fill it."""
    total = total or sum(counts.values())
    widths = {name: 100 * counts[name] / total for name in order if counts.get(name)}
    starts = accumulate(widths.values(), initial=0.0)
    return [(name, start, width) for (name, width), start in zip(widths.items(), starts, strict=False)]
