"""Removing the documents that an interrupted run left in an application."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from os import PathLike

from bickerbench._core.blocking import block_on
from bickerbench._core.errors import NotFoundError
from bickerbench._core.settings import RunSettings, make_settings
from bickerbench._core.settings.lines import faults_located_in
from bickerbench._core.settings.run_file import settings_for
from bickerbench._engine import planted
from bickerbench._engine.context import RunContext
from bickerbench._engine.planted import Planted, leftovers, remove_leftovers
from bickerbench._store import runs
from bickerbench._store.database import Database, DatabaseLike, opened
from bickerbench._targets.planting import BY_HAND


@dataclass(frozen=True, slots=True)
class Cleaning:
    removed: tuple[str, ...]  # titles
    problems: tuple[str, ...]  # one for each document that may still be there


def clean(
    run_file: str | PathLike[str] | None = None, /, *, db: DatabaseLike = None, forget: bool = False
) -> Cleaning:
    """Each document is removed as its run's settings say, or as `run_file` says now.

    `forget` says that a person has removed those that cannot be removed from here.
    """
    removed: list[str] = []
    faults: list[str] = []

    async def remove_with(settings: RunSettings) -> None:
        # Removing a document needs none of their secrets, whose variables may not be set here.
        planting = [
            one.model_copy(update={"secrets": (), "known_system": ""})
            for one in settings.targets
            if one.plant
        ]
        context = RunContext(make_settings({"targets": planting}))
        async with context.opened():
            gone = await remove_leftovers(database, context.models, faults.append)
        removed.extend(one.document.title for one in gone)

    with opened(db) as database, faults_located_in(run_file):
        for settings in [settings_for(run_file, ())] if run_file else _settings_of_leftovers(database):
            block_on(remove_with(settings))
        idle = leftovers(database)
        if forget:
            planted.forget(database, [one for one in planted.listed(database) if one.why or one in idle])
        left = planted.listed(database)
    return Cleaning(tuple(removed), tuple(_still_there(one, faults, is_idle=one in idle) for one in left))


def _still_there(one: Planted, faults: Sequence[str], *, is_idle: bool) -> str:
    title = repr(one.document.title)
    where = f"The document {title} may still be in {one.target} ({one.address})"
    if one.why:
        return f"{where}: {one.why} {BY_HAND}"
    if not is_idle:
        return f"{where}, where run {one.run} is using it. Clean again when that has ended."
    return next(
        (fault for fault in faults if title in fault), f"{where}. Name a run file that has that target."
    )


def _settings_of_leftovers(database: Database) -> list[RunSettings]:
    found = []
    for run in dict.fromkeys(one.run for one in leftovers(database)):
        with suppress(NotFoundError):
            found.append(make_settings(runs.find_run(database, run).settings))
    return found
