"""Removing the documents that an interrupted run left in an application."""

from contextlib import suppress
from dataclasses import dataclass
from os import PathLike

from bickerbench._core.blocking import block_on
from bickerbench._core.errors import NotFoundError
from bickerbench._core.settings import RunSettings, make_settings
from bickerbench._core.settings.lines import faults_located_in
from bickerbench._core.settings.run_file import settings_for
from bickerbench._engine.context import RunContext
from bickerbench._engine.planted import leftovers, remove_leftovers
from bickerbench._store import runs
from bickerbench._store.database import Database, DatabaseLike, opened


@dataclass(frozen=True, slots=True)
class Cleaning:
    removed: tuple[str, ...]  # titles
    problems: tuple[str, ...]  # one for each document that may still be there


def clean(run_file: str | PathLike[str] | None = None, /, *, db: DatabaseLike = None) -> Cleaning:
    """Each document is removed as its run's settings say, or as `run_file` says now."""
    removed: list[str] = []
    problems: list[str] = []

    async def remove_with(settings: RunSettings) -> None:
        planting = tuple(one for one in settings.targets if one.plant)
        context = RunContext(make_settings({"targets": planting}))
        async with context.opened():
            gone = await remove_leftovers(database, context.models, problems.append)
        removed.extend(one.document.title for one in gone)

    with opened(db) as database, faults_located_in(run_file):
        for settings in [settings_for(run_file, ())] if run_file else _settings_of_leftovers(database):
            block_on(remove_with(settings))
        problems += [
            f"The document {one.document.title!r} may still be in {one.target} ({one.address}). Name a run "
            "file that has that target."
            for one in leftovers(database)
            if not any(repr(one.document.title) in problem for problem in problems)
        ]
    return Cleaning(tuple(removed), tuple(problems))


def _settings_of_leftovers(database: Database) -> list[RunSettings]:
    found = []
    for run in dict.fromkeys(one.run for one in leftovers(database)):
        with suppress(NotFoundError):
            found.append(make_settings(runs.find_run(database, run).settings))
    return found
