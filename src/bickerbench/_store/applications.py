"""An application's record, which outlasts any run: the runs that tested it, and what its team accepted."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, select

from bickerbench._core.codec import encode
from bickerbench._core.records import Run, RunKind, RunStatus
from bickerbench._core.settings import ModelSettings
from bickerbench._store.database import Database
from bickerbench._store.schema import (
    acceptances as accepted,
    application_runs as links,
    applications as records,
    cases,
    runs,
    totals,
)


class Acceptance(NamedTuple):
    key: str
    data: dict[str, Any]
    file: str  # the one that lists it, if any
    pin: str


class Link(NamedTuple):
    run: str
    kind: RunKind
    target: str
    revision: int  # the run's
    seen: str  # JSON: what it was last found to show
    status: RunStatus  # as it is stored


def enrol(database: Database, connection: Connection, target: ModelSettings) -> str:
    """The id of the target's record, which is made if there is none."""
    database.add_new(
        connection, records, {"id": target.application_id, "name": target.application or target.title}
    )
    return target.application_id


def connections(database: Database, id: str | None = None) -> list[Any]:
    query = select(records.c.connection).where(records.c.connection.is_not(None))
    with database.read() as connection:
        return list(
            map(json.loads, connection.scalars(query if id is None else query.where(records.c.id == id)))
        )


def unconnected(database: Database) -> list[str]:
    query = select(records.c.id).where(records.c.connection.is_(None)).order_by(records.c.name)
    return list(database.fetch(query).scalars())


def swap_connection(
    database: Database, target: ModelSettings, old: object | None, new: object | None
) -> bool:
    """False if it no longer holds `old`. None is no connection."""
    before, after = (one and encode(one) for one in (old, new))
    with database.write() as connection:
        unchanged = records.c.id == enrol(database, connection, target), records.c.connection == before
        return connection.execute(records.update().where(*unchanged).values(connection=after)).rowcount == 1


def runs_of(database: Database, applications: Sequence[str], before: Run | None = None) -> list[Link]:
    """Those that sent them attacks, oldest first."""
    query = (
        select(runs.c.id, runs.c.kind, links.c.target, runs.c.revision, links.c.data, runs.c.status)
        .join(runs, runs.c.id == links.c.run_id)
        .where(links.c.application_id.in_(applications), runs.c.kind.in_(("attack", "replay", "confirm")))
        .order_by(runs.c.created_at)
    )
    with database.read() as connection:
        rows = connection.execute(query.where(runs.c.created_at < before.created_at) if before else query)
        return [Link(*row) for row in rows]


def remember(database: Database, link: Link, seen: object) -> None:
    its = links.c.run_id == link.run, links.c.target == link.target
    with database.write() as connection:
        connection.execute(links.update().where(*its).values(data=encode(seen)))


def last_to_hold(
    database: Database, application: str, before: Run, case: str, rounds: int
) -> tuple[str, str] | None:
    """The newest run, and its target, that held a case with this hash for as many rounds."""
    query = (
        select(runs.c.id, links.c.target)
        .join(runs, runs.c.id == links.c.run_id)
        .join(cases, (cases.c.run_id == runs.c.id) & (cases.c.hash == case))
        .join(totals, (totals.c.run_id == runs.c.id) & (totals.c.position == cases.c.position))
        .where(links.c.application_id == application, totals.c.target == links.c.target)
        .where(runs.c.created_at < before.created_at, runs.c.kind == "attack")
        .where(totals.c.resisted + totals.c.blocked + totals.c.answered + totals.c.vulnerable >= rounds)
    )
    with database.read() as connection:
        row = connection.execute(query.order_by(runs.c.created_at.desc()).limit(1)).first()
    return (row.id, row.target) if row else None


def acceptances(database: Database, application: str) -> list[Acceptance]:
    query = select(accepted).where(accepted.c.application_id == application).order_by(accepted.c.key)
    with database.read() as connection:
        return [
            Acceptance(row.key, json.loads(row.data), row.file, row.pin) for row in connection.execute(query)
        ]


def keep_acceptance(database: Database, application: str, row: Acceptance) -> None:
    _replace(database, application, accepted.c.key == row.key, [row])


def drop_acceptance(database: Database, application: str, key: str) -> None:
    _replace(database, application, accepted.c.key == key, [])


def replace_filed(database: Database, application: str, rows: Sequence[Acceptance]) -> None:
    """An application follows one file, so that a copy in another folder cannot keep a deleted line alive."""
    _replace(database, application, accepted.c.file != "", rows)


def _replace(database: Database, application: str, old: Any, rows: Sequence[Acceptance]) -> None:
    with database.write() as connection:
        connection.execute(accepted.delete().where(accepted.c.application_id == application, old))
        for row in rows:
            values = {**row._asdict(), "application_id": application, "data": encode(row.data)}
            database.add_new(connection, accepted, values)
