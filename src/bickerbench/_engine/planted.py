"""The stored list of planted documents, and removing those that a crash left behind."""

import asyncio
import secrets
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from bickerbench._core.codec import build
from bickerbench._core.errors import NotFoundError
from bickerbench._models.connected import ConnectedModel
from bickerbench._store import runs
from bickerbench._store.database import Database
from bickerbench._store.ownership import is_owned
from bickerbench._store.values import drop_preference, load_preference, load_preferences, save_preference
from bickerbench._targets.planting import Document, Planter
from bickerbench._targets.target import application_in

# The list belongs to the installation and not to a run, so that deleting a run loses none of it.
_PREFIX = "planted/"
_GIVEN_UP = "not removed/"  # those that only a person can remove


@dataclass(frozen=True, slots=True)
class Planted:
    run: str
    target: str
    address: str
    document: Document
    why: str = ""  # it could not be removed
    key: str = ""  # in the list of those


@dataclass(frozen=True)
class _StoredList:
    database: Database
    run: str
    target: ConnectedModel

    async def note(self, document: Document) -> None:
        entry = Planted(self.run, self.target.settings.title, self.target.model.destination, document)
        await asyncio.to_thread(save_preference, self.database, _PREFIX + document.id, entry)

    async def strike_off(self, document: Document) -> None:
        await asyncio.to_thread(drop_preference, self.database, _PREFIX + document.id)

    async def give_up(self, document: Document, why: str) -> None:
        """Under a key of its own, since a resumed round plants another with the same id."""
        place = self.run, self.target.settings.title, self.target.model.destination
        entry = Planted(*place, document, why, _GIVEN_UP + secrets.token_hex(8))
        await asyncio.to_thread(save_preference, self.database, entry.key, entry)
        await self.strike_off(document)

    async def find(self, id: str) -> Document | None:
        stored = await asyncio.to_thread(load_preference, self.database, _PREFIX + id)
        return build(Planted, stored).document if stored else None


def planter_for(
    database: Database, run: str, target: ConnectedModel, warn: Callable[[str], None]
) -> Planter | None:
    if not (application := application_in(target)) or not application.documents:
        return None
    return Planter(
        application.documents,
        _StoredList(database, run, target),
        lambda text: warn(f"{target.settings.title}: {text}"),
        lambda: application.epoch,
    )


def listed(database: Database) -> list[Planted]:
    """Every document that may be in an application now."""
    return [
        build(Planted, one) for prefix in (_PREFIX, _GIVEN_UP) for one in load_preferences(database, prefix)
    ]


def forget(database: Database, some: Iterable[Planted]) -> None:
    for one in some:
        drop_preference(database, one.key or _PREFIX + one.document.id)


def leftovers(database: Database, own_run: str = "") -> list[Planted]:
    """Documents that no process is using. The caller has no round of `own_run` in play."""
    entries = [build(Planted, one) for one in load_preferences(database, _PREFIX)]
    in_play = {run for run in {one.run for one in entries} - {own_run} if _is_in_play(database, run)}
    return [one for one in entries if one.run not in in_play]


async def remove_leftovers(
    database: Database, targets: Sequence[ConnectedModel], warn: Callable[[str], None], own_run: str = ""
) -> list[Planted]:
    """Those of these targets. Returns the ones that are gone."""
    removed = []
    for target in targets:
        if planter := planter_for(database, own_run, target, warn):
            for one in await asyncio.to_thread(leftovers, database, own_run):
                is_its = (one.target, one.address) == (target.settings.title, target.model.destination)
                if is_its and not await planter.remove(one.document):
                    removed.append(one)
    return removed


def _is_in_play(database: Database, id: str) -> bool:
    with suppress(NotFoundError):
        run = runs.find_run(database, id)
        return (run.queued and run.status == "running") or is_owned(database, id)
    return False
