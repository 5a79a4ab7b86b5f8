"""Runs: creating, finding, claiming, ending and deleting them."""

import json
import time
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, exists, func, or_, select

from bickerbench._core.codec import build, decode, encode, fields_of
from bickerbench._core.errors import NotFoundError, RunBusyError
from bickerbench._core.records import OUTCOMES, Case, Episode, Notice, Run, RunKind, RunStatus
from bickerbench._core.records.runs import EXPERIMENTS, ONLY_ERRORS
from bickerbench._core.settings import ModelSettings, make_settings
from bickerbench._core.text import printable
from bickerbench._store.applications import enrol
from bickerbench._store.damage import intact
from bickerbench._store.database import Database
from bickerbench._store.layout import all_tables
from bickerbench._store.ownership import is_owned, own_run
from bickerbench._store.packing import round_from
from bickerbench._store.rescue import forget_rescued
from bickerbench._store.rounds import QUEUE_ORDER, select_rounds
from bickerbench._store.schema import (
    CASE_FACTS,
    application_runs,
    calls,
    cases,
    episodes,
    queued_runs,
    rounds,
    runs,
    snapshots,
    totals,
)
from bickerbench._store.values import load_snapshot

ABANDONED = "Its process ended before it finished."
AFTER_ERRORS = "Check that the target is running, and its name and address. Then resume the run."
_STOP_NOW = "stop now/"  # with the run's epoch, names a snapshot
# A monitor's record of a run outlives it, or the same drop would raise a second alert.
_OUTLIVE_THE_RUN = ("monitor_points", "monitor_alerts")
_CHUNK = 1000
_PAGE = 100
_DAY = 86400


def create_run(
    database: Database,
    run: Run,
    its_cases: Sequence[Case],
    its_episodes: Sequence[Episode],
    its_snapshots: Mapping[str, object] | None = None,
    keywords: Sequence[str] = (),
) -> None:
    searchable = [run.id, *run.targets, *keywords, *dict.fromkeys(case.type for case in its_cases)]
    searchable += [str(run.settings.get(name) or "")[:500] for name in ("prompt", "objective", "cases")]
    with database.write() as connection:
        connection.execute(
            runs.insert(),
            {
                **fields_of(run),
                **{name: encode(getattr(run, name)) for name in ("settings", "targets", "notices")},
                "search": printable(" ".join(searchable)).lower(),
            },
        )
        for target in make_settings({"targets": run.settings.get("targets")}).targets:
            link = {
                "run_id": run.id,
                "target": target.title,
                "application_id": enrol(database, connection, target),
            }
            connection.execute(application_runs.insert(), link)
        _insert_cases(connection, run.id, its_cases, its_episodes, 0)
        for name, value in (its_snapshots or {}).items():
            connection.execute(snapshots.insert(), {"run_id": run.id, "name": name, "data": encode(value)})


def add_cases(
    database: Database,
    run: str,
    more: Sequence[Case],
    their_episodes: Sequence[Episode],
    at: int,
    rounds: int,
) -> None:
    """To a run that this process plays. `at` is the position of the first."""
    with database.write() as connection:
        touch_run(connection, run, case_count=at + len(more), planned_rounds=runs.c.planned_rounds + rounds)
        _insert_cases(connection, run, more, their_episodes, at)


def drop_cases(database: Database, run: str, at: int, rounds: int) -> None:
    """The unplayed ones from that position on. The run's `limit` then draws just those that it keeps."""
    with database.write() as connection:
        settings = json.loads(
            connection.execute(select(runs.c.settings).where(runs.c.id == run)).scalar_one()
        )
        changes = {"settings": encode(settings | {"limit": at // 2}), "case_count": at}
        touch_run(connection, run, **changes, planned_rounds=runs.c.planned_rounds - rounds)
        for table in (episodes, cases):
            connection.execute(table.delete().where(table.c.run_id == run, table.c.position >= at))


def _insert_cases(
    connection: Connection, run: str, some: Sequence[Case], their_episodes: Sequence[Episode], at: int
) -> None:
    for start in range(0, len(some), _CHUNK):
        case_rows = [
            {
                "run_id": run,
                "id": case.id,
                "position": position,
                "hash": case.hash,
                "agent": bool(case.tools),
                **{name: getattr(case, name) for name in CASE_FACTS},
                "data": encode(case),
            }
            for position, case in enumerate(some[start : start + _CHUNK], at + start)
        ]
        connection.execute(cases.insert(), case_rows)
    for start in range(0, len(their_episodes), _CHUNK):
        episode_rows = [
            {
                "id": episode.id,
                "run_id": run,
                "case_id": episode.case.id,
                "position": episode.position,
                "targets": encode(episode.targets),
            }
            for episode in their_episodes[start : start + _CHUNK]
        ]
        connection.execute(episodes.insert(), episode_rows)


def find_run(database: Database, reference: str, *, experiments: bool = False) -> Run:
    """A run by its id, or `last`. With `experiments`, that may be one."""
    return _run(database, _find_row(database, reference, experiments))


def find_id(database: Database, reference: str) -> str:
    """Even of a run whose record is damaged."""
    return str(_find_row(database, reference, False).id)


def _find_row(database: Database, reference: str, experiments: bool) -> Any:
    reference = printable(reference).strip().lower()
    is_last = runs.c.kind.not_in(() if experiments else EXPERIMENTS)
    query = select(runs).where(is_last if reference == "last" else runs.c.id == reference)
    row = database.fetch(query.order_by(runs.c.created_at.desc()).limit(1)).first()
    if row is None and reference == "last":
        raise NotFoundError("There are no runs yet.", hint="Try `bickerbench demo`.")
    if row is None:
        raise NotFoundError(
            f"There is no run {reference!r}. It may have been deleted.",
            hint="`bickerbench history` lists them.",
        )
    return row


def is_stored(database: Database, run: str) -> bool:
    return bool(database.fetch(select(exists().where(runs.c.id == run))).scalar())


def children(database: Database, parent: Run, *kinds: RunKind) -> list[Run]:
    """Oldest first. The time only narrows the search, and allows for a clock that is set otherwise."""
    its = runs.c.parent == parent.id, runs.c.kind.in_(kinds), runs.c.created_at > parent.created_at - _DAY
    return _select(database, select(runs).where(*its).order_by(runs.c.created_at))


def _select(database: Database, query: Select[Any]) -> list[Run]:
    return [_run(database, row) for row in database.fetch(query)]


def list_runs(
    database: Database,
    *,
    search: str = "",
    status: RunStatus | None = None,
    limit: int | None = None,
    offset: int = 0,
) -> tuple[list[Run], int]:
    """A page of runs, newest first, and how many match in all."""
    matches = [runs.c.search.contains(word, autoescape=True) for word in printable(search).lower().split()]
    if status in ("running", "stopped"):
        abandoned = runs.c.id.in_(abandoned_runs(database))
        stored = runs.c.status == status
        matches.append(stored & ~abandoned if status == "running" else stored | abandoned)
    elif status:
        matches.append(runs.c.status == status)
    page = select(runs).where(*matches).order_by(runs.c.created_at.desc()).limit(limit).offset(offset)
    counted = select(func.count()).select_from(runs).where(*matches)
    return _select(database, page), database.fetch(counted).scalar_one()


def iter_runs(database: Database) -> Iterator[Run]:
    """All runs, newest first. They are read a few at a time, since 10,000 of them take 80 MB."""
    newest_first = runs.c.created_at.desc(), runs.c.id
    ids = database.fetch(select(runs.c.id).order_by(*newest_first)).scalars().all()
    for start in range(0, len(ids), _PAGE):
        page = select(runs).where(runs.c.id.in_(ids[start : start + _PAGE])).order_by(*newest_first)
        yield from _select(database, page)


def abandoned_runs(database: Database) -> list[str]:
    """Runs that are stored as running and whose process has died. They are shown as stopped."""
    running = select(runs.c.id).where(runs.c.status == "running", ~runs.c.queued)
    return [run for run in database.fetch(running).scalars() if not is_owned(database, run)]


def load_cases(database: Database, run: str, ids: Sequence[str] | None = None) -> list[Case]:
    query = select(cases.c.data).where(cases.c.run_id == run).order_by(cases.c.position)
    with database.read() as connection, intact(run, "a case"):
        found = connection.scalars(query if ids is None else query.where(cases.c.id.in_(ids)))
        return [decode(Case, data) for data in found]


def unfinished_episodes(database: Database, run: str, settings: Mapping[str, Any]) -> list[Episode]:
    """Episodes with rounds still to play, or with failed rounds to try again."""
    called = select(calls.c.episode_id).where(calls.c.run_id == run)
    played = select(totals.c.episode_id).where(totals.c.run_id == run)
    query = select(episodes).where(is_unfinished(run, settings))
    by_id = {case.id: case for case in load_cases(database, run)}
    with database.read() as connection:
        started = set(connection.scalars(called.union(played)))
        return [
            episode_from(row, by_id[row.case_id], started=row.id in started)
            for row in connection.execute(query.order_by(episodes.c.position, episodes.c.targets))
        ]


def reopen_failed(database: Database, run: str, targets: Collection[str]) -> list[Episode]:
    """These targets' episodes that have an error, marked as pending so that an interruption loses none."""
    failed = [
        one for one in unfinished_episodes(database, run, {}) if not set(one.targets).isdisjoint(targets)
    ]
    _mark_pending(database, [one.id for one in failed])
    return failed


def reopen(database: Database, run: str, ids: Collection[str]) -> list[Episode]:
    _mark_pending(database, ids)
    return [one for one in unfinished_episodes(database, run, {}) if one.id in ids] if ids else []


def _mark_pending(database: Database, ids: Collection[str]) -> None:
    with database.write() as connection:
        for id in ids:
            connection.execute(episodes.update().where(episodes.c.id == id).values(status="pending"))


def is_unfinished(run: str, settings: Mapping[str, Any]) -> ColumnElement[bool]:
    """Whether an episode has anything to resume. Only a judge model may do better on a second look."""
    failed = totals.c.error + totals.c.unjudged if settings.get("judge") else totals.c.error
    with_failures = select(totals.c.episode_id).where(totals.c.run_id == run, failed > 0)
    return (episodes.c.run_id == run) & ((episodes.c.status != "done") | episodes.c.id.in_(with_failures))


def episode_from(row: Any, case: Case, *, started: bool) -> Episode:
    targets = tuple(json.loads(row.targets))
    return Episode(
        id=row.id, run=row.run_id, position=row.position, case=case, targets=targets, started=started
    )


def claim_run(database: Database, run: str, settings: Mapping[str, Any]) -> int:
    """Mark the run as running in this process, under a new epoch, which is returned."""
    with database.write() as connection:
        return start_epoch(connection, run, settings, queued=False)


def start_epoch(connection: Connection, run: str, settings: Mapping[str, Any], *, queued: bool) -> int:
    change = {"status": "running", "reason": "", "ended_at": None, "stop_requested": False, "queued": queued}
    touch_run(connection, run, **change, settings=encode(settings), epoch=runs.c.epoch + 1)
    epoch: int | None = connection.scalar(select(runs.c.epoch).where(runs.c.id == run))
    if epoch is None:
        raise NotFoundError(f"Run {run} has been deleted.")
    # Until they are played again they are pending, so that a second interruption does not lose them.
    connection.execute(
        episodes.update().where(is_unfinished(run, settings)).values(status="pending", owner=None)
    )
    return epoch


def end_run(database: Database, run: str, status: RunStatus, reason: str) -> None:
    with database.write() as connection:
        record_ending(connection, run, status, reason)


def record_ending(connection: Connection, run: str, status: RunStatus, reason: str) -> None:
    if status == "finished" and (cause := _only_error(connection, run)):
        status, reason = "failed", f"{ONLY_ERRORS} {cause.rstrip('.')}. {AFTER_ERRORS}"
    touch_run(connection, run, status=status, reason=reason, ended_at=time.time())


def _only_error(connection: Connection, run: str) -> str:
    """The first error's message, if the run has nothing else."""
    others = [totals.c[one] > 0 for one in OUTCOMES if one not in ("error", "not_applicable")]
    if connection.scalar(select(exists().where(totals.c.run_id == run, or_(*others)))):
        return ""
    failed = select_rounds(rounds.c.run_id == run, rounds.c.outcome == "error")
    row = connection.execute(failed.order_by(*QUEUE_ORDER).limit(1)).first()
    return failure.message if row and (failure := round_from(row).failure) else ""


def add_notices(database: Database, run: str, notices: Sequence[Notice]) -> None:
    with database.write() as connection:
        query = select(runs.c.notices).where(runs.c.id == run).with_for_update()
        stored = connection.execute(query).scalar_one()
        merged = dict.fromkeys([*decode(list[Notice], stored), *notices])
        touch_run(connection, run, notices=encode(list(merged)))


def set_judging_rules(database: Database, run: str, versions: str) -> None:
    with database.write() as connection:
        touch_run(connection, run, judging_rules=versions)


def judged_by(database: Database, ids: Sequence[str], rules: str) -> set[str]:
    query = select(runs.c.id).where(runs.c.judging_rules == rules)
    with database.read() as connection:
        chunks = (ids[start : start + _CHUNK] for start in range(0, len(ids), _CHUNK))
        return {id for chunk in chunks for id in connection.scalars(query.where(runs.c.id.in_(chunk)))}


def request_stop(database: Database, run: str, *, now: bool = False) -> None:
    """With `now`, the calls in flight are dropped."""
    with database.write() as connection:
        touch_run(connection, run, stop_requested=True)
        if now:
            epoch = connection.scalar(select(runs.c.epoch).where(runs.c.id == run))
            database.add_new(
                connection, snapshots, {"run_id": run, "name": f"{_STOP_NOW}{epoch}", "data": "true"}
            )


def must_stop_now(database: Database, run: str, epoch: int) -> bool:
    return bool(load_snapshot(database, run, f"{_STOP_NOW}{epoch}"))


def stop_requested(database: Database, run: str) -> bool:
    return bool(database.fetch(select(runs.c.stop_requested).where(runs.c.id == run)).scalar())


def move_run(database: Database, run: Run, label: str, to: ModelSettings) -> None:
    """Make one of a run's targets the application that `to` is, in the run and in its retests."""
    for one in (run, *children(database, run, "replay", "confirm", "harden")):
        with database.write() as connection:
            targets = [
                its | {"application": to.application_name} if title == label else its
                for title, its in zip(one.targets, one.settings["targets"], strict=True)
            ]
            touch_run(connection, one.id, settings=encode({**one.settings, "targets": targets}))
            moved = application_runs.update().where(
                application_runs.c.run_id == one.id, application_runs.c.target == label
            )
            connection.execute(moved.values(application_id=to.application_id))


def change_settings(database: Database, run: str, change: Callable[[dict[str, Any]], dict[str, Any]]) -> None:
    """Of a run that nobody is playing, while nobody else can change them."""
    with database.write() as connection:
        touch_run(connection, run)
        settings = json.loads(
            connection.execute(select(runs.c.settings).where(runs.c.id == run)).scalar_one()
        )
        touch_run(connection, run, settings=encode(change(settings)))


def delete_run(database: Database, run: str) -> None:
    with own_run(database, run), database.write() as connection:
        if connection.scalar(select(queued_runs.c.run_id).where(queued_runs.c.run_id == run)):
            raise RunBusyError(
                f"Workers are playing run {run}. Stop it first.", hint=f"Use `bickerbench stop {run}`."
            )
        for table in all_tables():
            if "run_id" in table.c and table.name not in _OUTLIVE_THE_RUN:
                connection.execute(table.delete().where(table.c.run_id == run))
        connection.execute(runs.delete().where(runs.c.id == run))
    forget_rescued(database, run)


def touch_run(connection: Connection, run: str, **values: Any) -> None:
    """Change the run's row and advance the cursor that other processes poll."""
    connection.execute(runs.update().where(runs.c.id == run).values(revision=runs.c.revision + 1, **values))


def _run(database: Database, row: Any) -> Run:
    values = {name: getattr(row, name) for name in Run.__dataclass_fields__}
    with intact(row.id, "the record"):
        values |= {name: json.loads(values[name]) for name in ("settings", "targets", "notices")}
        run = build(Run, values)
    if run.status == "running" and not run.queued and not is_owned(database, run.id):
        # The owner may have ended the run between our read and its release of the lock.
        latest = database.fetch(select(runs).where(runs.c.id == run.id)).first()
        if latest is not None and latest.revision != run.revision:
            return _run(database, latest)
        return replace(run, status="stopped", reason=ABANDONED)
    return run
