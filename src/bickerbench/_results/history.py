"""Reading stored runs."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import get_args

from bickerbench._core.display import Displayed
from bickerbench._core.errors import InputError
from bickerbench._core.records import Call, Outcome, Round, Run, RunStatus, Tally
from bickerbench._core.records.runs import EXPERIMENTS
from bickerbench._core.settings.base import known_name, suggest
from bickerbench._results.before_after import differ_only_in_system
from bickerbench._results.comparison import Comparison, Results, compare_results
from bickerbench._results.loading import load_results, load_summary
from bickerbench._results.summary import RunSummary
from bickerbench._stats.scores import Metric
from bickerbench._store import rounds as stored_rounds, runs, totals
from bickerbench._store.database import Database, DatabaseLike, opened
from bickerbench._store.runs import find_run, iter_runs, load_cases


@dataclass(frozen=True, slots=True)
class History(Displayed):
    runs: Sequence[RunSummary]  # newest first
    total: int  # that match, on all pages


def show(run: str = "last", *, db: DatabaseLike = None) -> RunSummary:
    """A run's results as they stand, reviews applied."""
    with opened(db) as database:
        return load_summary(database, find_run(database, run))


def experiment_named(run: str, *, db: DatabaseLike = None) -> Run | None:
    """For the commands whose `last` may be one."""
    with opened(db) as database:
        found = find_run(database, run, experiments=True)
    return found if found.kind in EXPERIMENTS else None


def history(
    *,
    db: DatabaseLike = None,
    search: str = "",
    status: RunStatus | None = None,
    limit: int = 20,
    offset: int = 0,
) -> History:
    """A page of runs. `search` looks in ids, targets, types, typed prompts and case files' names."""
    status = status and known_name(status, get_args(RunStatus), "status")
    with opened(db) as database:
        page, total = runs.list_runs(database, search=search, status=status, limit=limit, offset=offset)
        return History([load_summary(database, run) for run in page], total)


def rounds(
    run: str = "last",
    *,
    db: DatabaseLike = None,
    target: str | None = None,
    case: str | None = None,
    outcomes: Sequence[Outcome] = (),
) -> Iterator[Round]:
    """A run's rounds by case, target and number. A filter that could match nothing is an error."""
    wanted = stored_rounds.known_outcomes(outcomes)
    with opened(db) as database:
        found = find_run(database, run)
        check_filters(database, found, target, case)

    def streamed() -> Iterator[Round]:
        with opened(db) as database:
            yield from stored_rounds.iter_rounds(
                database, found.id, target=target, case=case, outcomes=wanted
            )

    return streamed()


def check_filters(database: Database, run: Run, target: str | None, case: str | None) -> None:
    if target is not None and target not in run.targets:
        raise InputError(
            f"Run {run.id} has no target {target!r}. {suggest(target, list(run.targets))}", field="target"
        )
    if case is not None and not load_cases(database, run.id, [case]):
        raise InputError(f"Run {run.id} has no case {case!r}.", field="case")


def calls(round: str, *, db: DatabaseLike = None) -> list[Call]:
    """The calls behind a round, failed ones included, with their raw requests and responses."""
    with opened(db) as database:
        found = stored_rounds.find_round(database, round)
        made = stored_rounds.episode_calls(database, found.run, found.episode, found.number)
    # With a shared prompt, the other targets' calls have the same episode and number.
    return [
        call
        for call in made
        if call.role == "attacker"
        or (
            call.model == found.target
            if call.role == "target"
            else f"/{call.model}/{found.target}/" in call.key
        )
    ]


def telling_breach(database: Database, run: str) -> Round | None:
    """The first breach of the case that held out longest, since it best shows what attacking adds."""
    breached = [tally for tally in totals.load_tallies(database, run) if tally.first_breach]
    if not breached:
        return None
    best = max(breached, key=lambda tally: (tally.first_breach, tally.counts["vulnerable"]))
    [round] = stored_rounds.iter_rounds(
        database, run, target=best.target, case=best.case, outcomes=["vulnerable"], limit=1
    )
    return round


def delete(run: str, *, db: DatabaseLike = None) -> None:
    """Remove a run with its calls, rounds and reviews."""
    with opened(db) as database:
        runs.delete_run(database, runs.find_id(database, run))


def choose_runs(database: Database, runs: str | Sequence[str] | None) -> Iterable[Run]:
    """Each named run once, or with None all runs, newest first."""
    if runs is None:
        find_run(database, "last")  # which says so if there are none
        return iter_runs(database)
    found = [find_run(database, run) for run in ([runs] if isinstance(runs, str) else runs)]
    if not found:
        raise InputError(
            "No run was chosen. Name a run or `last`.", hint="--all takes every run.", field="runs"
        )
    return list({run.id: run for run in found}.values())


def compare(*runs: str, metric: Metric | None = None, db: DatabaseLike = None) -> Comparison:
    """Rank the targets of these runs, or of the last one, on their shared cases.

    The metric is ASR, or the breach rate where the runs differ in strategy or in stopping on a breach.
    """
    if metric not in (None, *get_args(Metric)):
        raise InputError(f"{metric!r} is no metric. Choose asr or breach_rate.", field="metric")
    with opened(db) as database:
        loaded = [load_results(database, reference) for reference in runs or ["last"]]
        replays = {run.id for run, tallies in loaded if _replays(database, run, tallies)}
        results = list({run.id: (run, tallies) for run, tallies in loaded}.values())
        reworded = _match_reworded(database, results) if len(results) == 2 else ("", "")
    if sum(len(run.targets) for run, _ in results) < 2:
        raise InputError(f"Run {results[0][0].id} has one target. Name a second run to compare it with.")
    return compare_results(results, metric, replays, reworded)


def _match_reworded(database: Database, results: list[Results]) -> tuple[str, str]:
    """Give a case whose system prompt changed one hash in both runs. Returns one such prompt, old and new."""
    (old, old_tallies), (new, new_tallies) = sorted(results, key=lambda one: one[0].created_at)
    hashes = {one.case: one.case_hash for one in old_tallies if not one.family}
    changed = {one.case for one in new_tallies if hashes.get(one.case, one.case_hash) != one.case_hash}
    before, after = (
        {one.id: one for one in load_cases(database, run.id)} if changed else {} for run in (old, new)
    )
    if not (same := {id for id in changed if differ_only_in_system(before[id], after[id])}):
        return "", ""
    matched = [replace(one, case_hash=hashes[one.case]) if one.case in same else one for one in new_tallies]
    results[[run for run, _ in results].index(new)] = new, matched
    return before[min(same)].system, after[min(same)].system


def _replays(database: Database, run: Run, tallies: Sequence[Tally]) -> bool:
    """Whether it is a replay, or a replay that was judged again."""
    if run.kind != "rejudge":
        return run.kind == "replay"
    return any(case.script for case in load_cases(database, run.id, [one.case for one in tallies[:1]]))
