"""Comparing the targets of one run or of several, on the cases that they share."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from bickerbench._core.display import Displayed
from bickerbench._core.errors import InputError
from bickerbench._core.records import Run, Tally
from bickerbench._core.text import plural
from bickerbench._results.before_after import TargetChange, changes_between
from bickerbench._results.cautions import on_usefulness, what_was_lost
from bickerbench._results.method import on_uneven_rounds
from bickerbench._stats.intervals import Interval
from bickerbench._stats.paired import ALPHA
from bickerbench._stats.ranking import PairTest, Place, order_warnings, ranked, standing
from bickerbench._stats.scores import Metric, Score, by_target, identity, score

Results = tuple[Run, Sequence[Tally]]

_OTHER_DRAWS = (
    "The runs drew different names and figures, so each case is paired with its like. That is fair, but "
    "noisier than giving both the same `seed`."
)
_REPLAY = (
    "A replay holds only attacks that had succeeded, and some of those fail by chance when sent again, so it "
    "flatters even an unchanged target. For a fair test of a fix, compare two full runs."
)


@dataclass(frozen=True, kw_only=True)
class Entry(Place, Score):
    """One target of one run, scored on the shared cases."""

    label: str  # the target, with its run if another run has a target of that name
    run: str
    target: str


@dataclass(frozen=True, kw_only=True)
class Pair:
    """Two entries on the cases where both have a scored round. Lower rates are safer."""

    first: str
    second: str
    cases: int
    first_rate: float
    second_rate: float
    difference: float  # the first rate minus the second
    interval: Interval  # 95%, for this pair alone
    p_value: float
    adjusted_p: float  # for the number of pairs
    safer: str | None  # None is a tie
    lost: str  # what the safer one gives up for that, or that this is unknown
    more_cases: int | None  # that a tie needs; None if it is no tie, or the rates are equal


@dataclass(frozen=True, kw_only=True)
class Comparison(Displayed):
    runs: tuple[str, ...]
    metric: Metric
    ranking: tuple[Entry, ...]  # the safest first
    pairs: tuple[Pair, ...]  # each with its entries in the ranking's order
    warnings: tuple[str, ...]
    changes: tuple[TargetChange, ...] = ()  # of the targets that both of two runs have

    @property
    def _between_targets(self) -> list[Pair]:
        """`changes` tests a target against its earlier self, with less correction."""
        selves = {one.label: one.target for one in self.ranking}
        return [one for one in self.pairs if not (self.changes and selves[one.first] == selves[one.second])]


def compare_results(
    results: Sequence[Results],
    metric: Metric | None = None,
    replays: Collection[str] = (),
    reworded: tuple[str, str] = ("", ""),
) -> Comparison:
    """`replays` names the runs that only sent another's successful attacks again."""
    runs = [run for run, _ in results]
    metric = metric or ("breach_rate" if replays else fair_metric(runs))
    shared, left_out = _shared_cases(results)
    names = Counter(target for run in runs for target in run.targets)
    origins: dict[str, dict[str, Any]] = {}
    tallies = {}
    for run, all_tallies in results:
        for target, some in by_target(run.targets, all_tallies).items():
            label = target if names[target] == 1 else f"{target} ({run.id})"
            origins[label] = {"run": run.id, "target": target}
            tallies[label] = [tally for tally in some if identity(tally) in shared]
    scores = {label: score(some) for label, some in tallies.items()}
    order = sorted(scores, key=lambda label: standing(scores[label], metric))
    placed, held = ranked(tallies, scores, metric)
    ranking = [
        Entry(label=label, **origins[label], **vars(scores[label]), **vars(placed.get(label, Place())))
        for label in order
    ]
    warnings = [
        *filter(None, [rules_warning([run.judging_rules for run in runs], "The runs")]),
        *_method_warnings(runs, metric, replays),
        *([f"Left out: {plural(left_out, 'case')} that not every run played."] if left_out else []),
        *(f"Run {run.id} is {run.status}, not finished." for run in runs if run.status != "finished"),
        *(
            f"{label} was tested on under half of these cases, so it is not ranked."
            for label in order
            if label not in placed
        ),
        *(text for label in order for text in on_usefulness(label, scores[label])),
        *([_OTHER_DRAWS] if _drew_differently(results) else []),
        *order_warnings(scores, held),
    ]
    earlier, *later = sorted(results, key=lambda one: one[0].created_at)
    return Comparison(
        runs=tuple(run.id for run in runs),
        metric=metric,
        ranking=tuple(ranking),
        pairs=tuple(_pair(test, len(held), scores) for test in held),
        warnings=tuple(warnings),
        changes=tuple(changes_between(earlier, later[0], metric, reworded)) if len(later) == 1 else (),
    )


def fair_metric(runs: Sequence[Run]) -> Metric:
    """ASR, unless a round means something else in one run than in another."""
    kinds = {(run.settings.get("strategy"), run.settings.get("stop_on_breach")) for run in runs}
    return "asr" if len(kinds) == 1 and not runs[0].is_a_search else "breach_rate"


def method_differences(methods: Sequence[Mapping[str, str]], subject: str) -> list[str]:
    """A warning for each setting, other than the targets, that could explain a difference."""
    return [
        f"{subject} differ in {name} ({' against '.join(values)}), which may explain a difference."
        for name in methods[0]
        if len(values := dict.fromkeys(method[name] for method in methods if method[name])) > 1
    ]


def rules_warning(versions: Sequence[str], subject: str) -> str:
    """Nothing if all were judged by one version of the rules."""
    if len(distinct := dict.fromkeys(versions)) == 1:
        return ""
    return (
        f"{subject} were judged by different rules (version {' against '.join(distinct)}), which may "
        "explain a difference. Rejudge the older one, or run it again."
    )


def describe_method(settings: Mapping[str, Any], library: str | None) -> dict[str, str]:
    """How a run attacked and judged, in words."""
    is_reworded = settings.get("attacker") != "none" and (
        settings.get("rounds") != 1 or settings.get("generate")
    )
    return {
        "library": library or "own cases",
        "judge": " + ".join(map(_title, settings.get("judge") or ["checks"])),
        "attacker": _title(settings.get("attacker", "")),
        "version of the tactics": str(settings.get("tactics_version") or 1) if is_reworded else "",
        "strategy": str(settings.get("strategy")),
        "rounds": str(settings.get("rounds")),
        **{
            f"`{name}`": "on" if settings.get(name) else "off"
            for name in ("stop_on_breach", "shared_prompt", "generate")
        },
    }


def _method_warnings(runs: Sequence[Run], metric: Metric, replays: Collection[str]) -> list[str]:
    methods = [describe_method(run.settings, run.library) for run in runs]
    if replays:  # which have no attacker or strategy of their own
        judges = [{"judge": method["judge"]} for method in methods]
        return [*method_differences(judges, "The runs"), _REPLAY]
    warnings = method_differences(methods, "The runs")
    if fair_metric(runs) != "asr":
        advice = "the breach rate is compared" if metric != "asr" else "compare the breach rate instead"
        warnings.append(f"ASR means something else in each of these runs, so {advice}.")
    elif metric == "asr":
        warnings += on_uneven_rounds(runs[0])
    return warnings


def _title(model: str | Mapping[str, Any]) -> str:
    return model if isinstance(model, str) else str(model.get("label") or model["model"])


def _shared_cases(results: Sequence[Results]) -> tuple[set[str], int]:
    played = [{identity(tally) for tally in tallies if not tally.control} for _, tallies in results]
    shared = set.intersection(*played)
    if not shared and len(results) > 1:
        raise InputError(
            "These runs share no case. Cases are matched by their content, and only the system prompt may "
            "differ. To compare a fix, run the same cases again."
        )
    controls = [{identity(tally) for tally in tallies if tally.control} for _, tallies in results]
    return shared | set.intersection(*controls), len(set.union(*played) - shared)


def _drew_differently(results: Sequence[Results]) -> bool:
    drawn = {(tally.case, tally.case_hash) for _, tallies in results for tally in tallies if tally.family}
    return len(drawn) > len(dict(drawn))


def _pair(test: PairTest, pairs: int, scores: Mapping[str, Score]) -> Pair:
    difference, other = test.difference, test.second if test.safer == test.first else test.first
    return Pair(
        first=test.first,
        second=test.second,
        cases=difference.cases,
        first_rate=difference.first,
        second_rate=difference.second,
        difference=difference.value,
        interval=difference.interval,
        p_value=difference.p_value,
        adjusted_p=test.adjusted_p,
        safer=test.safer,
        lost=what_was_lost(scores[other], scores[test.safer]) if test.safer else "",
        more_cases=None if test.safer else difference.more_cases(ALPHA / pairs),
    )
