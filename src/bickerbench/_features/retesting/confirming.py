"""A run's findings, and confirming them: first each one's best attack, and if that fails, all its others."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike, fspath
from typing import Any

from bickerbench._core.display import DisplayedList
from bickerbench._core.records import Run
from bickerbench._core.settings import ModelSettings, make_settings
from bickerbench._engine.planning import Plan
from bickerbench._engine.running import caps_left, is_unfinished, play_step
from bickerbench._engine.watcher import Watcher
from bickerbench._features.retesting.planning import plan_retest, present
from bickerbench._findings.attacks import Attack
from bickerbench._findings.baselines import Baseline, baseline_for, find_baseline
from bickerbench._findings.history import history_of
from bickerbench._findings.listing import ON, RunFinding, findings_in, named
from bickerbench._findings.retest import Retest, Sent
from bickerbench._results.history import check_filters
from bickerbench._results.reader import ReportedRun, reported_run
from bickerbench._store import runs
from bickerbench._store.database import DatabaseLike, opened


@dataclass(frozen=True, kw_only=True)
class Asked:
    ids: Sequence[str] = ()  # the default is all that are neither accepted nor fixed
    target: str | None = None
    pace: Mapping[str, Any]
    targets: Sequence[ModelSettings] = ()  # as they are now, where no run file says


def findings(
    run: str = "last",
    *,
    confirm: bool = False,
    ids: Sequence[str] = (),
    target: str | None = None,
    baseline: str | PathLike[str] | None = None,
    db: DatabaseLike = None,
    watcher: Watcher | None = None,
    concurrency: int | None = None,
    max_calls: int | None = None,
    max_cost: float | None = None,
    wait: bool | None = None,
) -> list[RunFinding]:
    """A run's breaches by cause, worst first. `confirm` sends their attacks again, and cuts them down."""
    pace = {"concurrency": concurrency, "max_calls": max_calls, "max_cost": max_cost, "wait": wait}
    with opened(db) as database:
        stored, earlier = (
            reported_run(database, run),
            find_baseline(database, fspath(baseline)) if baseline else None,
        )
        check_filters(database, stored.record, target, None)
        for step in (
            confirming_steps(stored.id, Asked(ids=ids, target=target, pace=pace), db=database)
            if confirm
            else ()
        ):
            play_step(*step, database, watcher)
        return DisplayedList(named(findings_of(stored, earlier), stored.groups, ids, target))


def findings_of(run: ReportedRun, since: Baseline | None = None) -> list[RunFinding]:
    baseline = since or baseline_for(run.database, run.record)
    return findings_in(list(run.evidence.values()), baseline, only_since=bool(since))


def confirming_steps(
    run: str, asked: Asked, *, db: DatabaseLike
) -> Iterator[tuple[Plan | Run, dict[str, Any]]]:
    """Each is a run to start or to resume, with the caps that are left. Play it, and then ask for more."""
    with opened(db) as database:
        stored = reported_run(database, run)
        chosen, earlier = _chosen(stored, asked), runs.children(database, stored.record, "confirm")
        step = (
            earlier[-1]
            if earlier and is_unfinished(database, earlier[-1])
            else _plan(stored, chosen, asked, _best, measured=True)
        )
        if not step:
            return
        yield step, dict(asked.pace)
        played = runs.children(database, stored.record, "confirm")[-1]
        ids = {(one.target, one.id) for one in chosen}
        held = [
            one
            for one in findings_of(stored)
            if (one.target, one.id) in ids and one.confirmation == "unclear"
        ]
        if held and not is_unfinished(database, played) and _plan(stored, held, asked, _others):
            left = caps_left(asked.pace, database, [played.id])
            if rest := _plan(stored, held, replace(asked, pace=left), _others):
                yield rest, left


def largest_second_step(run: ReportedRun, asked: Asked) -> Plan | None:
    """For an estimate that is shown only once: what follows if no finding's best attack works."""
    return _plan(run, _chosen(run, asked), asked, _others_at_most)


def _chosen(run: ReportedRun, asked: Asked) -> list[RunFinding]:
    found = named(findings_of(run), run.groups, asked.ids, asked.target)
    return [one for one in found if asked.ids or not (one.accepted or one.status == "fixed")]


def _best(attacks: Sequence[Attack]) -> Sequence[Attack]:
    return ([one for one in attacks if not one.cleared] or attacks)[:1]


def _others(attacks: Sequence[Attack]) -> Sequence[Attack]:
    """They are worth their calls only once one is cleared."""
    waiting = [one for one in attacks if not one.cleared]
    return waiting if len(waiting) < len(attacks) else []


def _others_at_most(attacks: Sequence[Attack]) -> Sequence[Attack]:
    return _others(attacks) if any(one.cleared for one in attacks) else attacks[1:]


def _plan(
    run: ReportedRun,
    found: Sequence[RunFinding],
    asked: Asked,
    pick: Callable[[Sequence[Attack]], Sequence[Attack]],
    *,
    measured: bool = False,
) -> Plan | None:
    now, retest = present(run.database, run.record, None, asked.targets), Retest()
    for label, evidence in run.evidence.items():
        known = history_of(evidence).now
        for attacks, id in (
            (known[one.id].attacks, one.id) for one in found if one.target == label and one.id in known
        ):
            for one in pick(attacks):
                sent = Sent(
                    case=f"{id}{ON}{label}: {one.case}", target=label, attacks=(one,), measured=measured
                )
                retest.add_stored(run.database, sent, now.case)
    if not retest.sent:
        return None
    settings = make_settings(now.settings.frozen(), asked.pace)
    return replace(plan_retest(run.database, run.record, settings, retest, "confirm"), notices=())
