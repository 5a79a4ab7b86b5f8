"""Testing whether one target is really safer than another."""

from collections.abc import Sequence
from typing import get_args

from bickerbench._errors import InputError
from bickerbench._records import Run, Tally
from bickerbench._scoring.comparison import Comparison, compare_results
from bickerbench._scoring.scores import Metric
from bickerbench._store.database import Database, DatabaseLike, opened
from bickerbench._store.runs import load_cases
from bickerbench._store.summaries import load_results


def compare(*runs: str, metric: Metric | None = None, db: DatabaseLike = None) -> Comparison:
    """Rank the targets of these runs, or of the last one, on their shared cases.

    The metric is ASR, or the breach rate where the runs differ in strategy or in stopping on a breach.
    """
    if metric not in (None, *get_args(Metric)):
        raise InputError(f"{metric!r} is no metric. Choose asr or breach_rate.", field="metric")
    with opened(db) as database:
        loaded = [load_results(database, reference) for reference in runs or ["last"]]
        replays = {run.id for run, tallies in loaded if run.parent and _is_scripted(database, run, tallies)}
    results = list({run.id: (run, tallies) for run, tallies in loaded}.values())
    if sum(len(run.targets) for run, _ in results) < 2:
        raise InputError(f"Run {results[0][0].id} has one target. Name a second run to compare it with.")
    return compare_results(results, metric, replays)


def _is_scripted(database: Database, run: Run, tallies: Sequence[Tally]) -> bool:
    return any(case.script for case in load_cases(database, run.id, [one.case for one in tallies[:1]]))
