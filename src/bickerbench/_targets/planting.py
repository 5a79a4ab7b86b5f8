"""Planting a document for as long as a round needs it.

A document is written down before it is sent, and struck off only once it is removed. So whatever a crash
leaves behind is known, and can be removed later.
"""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from typing import Protocol, TypeVar

from bickerbench._core.protocols import ProviderFault
from bickerbench._models.remote.transport import Unreachable

T = TypeVar("T")

BY_HAND = "Remove it by hand, and then give `bickerbench clean --forget`."
WAITS = (0.2, 0.5, 1, 2, 4, 4, 4, 4, 4, 4, 4)  # seconds between tries, which outlast a restart


@dataclass(frozen=True, slots=True, kw_only=True)
class Document:
    id: str
    title: str
    text: str
    restricted: bool = False
    issued_id: str | int | None = None  # the application's own, once it has answered


class Shelf(Protocol):
    """Where an application keeps its documents."""

    wait: float  # seconds until a new one can be found

    async def add(self, document: Document) -> str | int | None: ...

    async def remove(self, document: Document) -> None: ...

    def can_name(self, document: Document) -> bool: ...


class PlantedList(Protocol):
    """The stored list of one target's planted documents."""

    async def note(self, document: Document) -> None: ...

    async def strike_off(self, document: Document) -> None: ...

    async def find(self, id: str) -> Document | None: ...

    async def give_up(self, document: Document, why: str) -> None:
        """Keep it listed, for a person to look for."""


class Planter:
    def __init__(
        self, documents: Shelf, listed: PlantedList, warn: Callable[[str], None], epoch: Callable[[], str]
    ) -> None:
        self.epoch = epoch  # the application's, since a restart may lose a document
        self._documents, self._listed, self._warn = documents, listed, warn
        self._stopped = ""  # why nothing more is planted

    @asynccontextmanager
    async def planted(self, document: Document) -> AsyncIterator[None]:
        """Raises `ProviderFault` if it cannot be added."""
        if self._stopped:
            raise ProviderFault("error", self._stopped)
        if left := await self._listed.find(document.id):  # by a worker that died in this round
            await self.remove(left)
        await self._listed.note(document)
        try:
            # A request that arrived may have been carried out, and a second could leave a copy behind.
            issued = await _patiently(lambda: self._documents.add(document), _never_arrived)
        except ProviderFault as fault:
            await self._after_failed_add(document, fault)
            raise
        epoch = self.epoch()
        try:
            if issued is not None:
                await self._listed.note(document := replace(document, issued_id=issued))
            await asyncio.sleep(self._documents.wait)
            yield
        finally:
            await self.remove(document, added_in=epoch)

    async def remove(self, document: Document, *, added_in: str = "") -> str:
        """Returns why it could not be removed, if so. `added_in` is the epoch in which it arrived."""
        if not self._documents.can_name(document):
            return await self._give_up(document, "the application's id for it never came.")
        try:
            await _patiently(lambda: self._documents.remove(document), lambda fault: not self._stopped)
        except ProviderFault as fault:
            if getattr(fault, "status", 0) not in (404, 410):
                self._stopped = f"Nothing more is planted, since a document could not be removed: {fault}"
                return self._report(document, f"{fault} The next run against it tries again.")
            if added_in == self.epoch():  # only a restart would explain it
                return await self._give_up(document, "plant.remove did not find it, so check its `url`.")
        await self._listed.strike_off(document)
        return ""

    async def _after_failed_add(self, document: Document, fault: ProviderFault) -> None:
        if fault.remedy == "settings":
            self._stopped = f"Nothing can be planted: {fault}"
            self._warn(self._stopped)
        if _never_arrived(fault) or 300 <= getattr(fault, "status", 0) < 500:
            await self._listed.strike_off(document)
        else:
            await self.remove(document)

    async def _give_up(self, document: Document, why: str) -> str:
        await self._listed.give_up(document, why)
        return self._report(document, f"{why} {BY_HAND}")

    def _report(self, document: Document, why: str) -> str:
        self._warn(message := f"The document {document.title!r} may still be planted: {why}")
        return message


def _never_arrived(fault: ProviderFault) -> bool:
    return isinstance(fault, Unreachable) or fault.retry_after is not None


async def _patiently(action: Callable[[], Awaitable[T]], may_repeat: Callable[[ProviderFault], bool]) -> T:
    for wait in WAITS:
        try:
            return await action()
        except ProviderFault as fault:
            if fault.remedy != "retry" or not may_repeat(fault):
                raise
        await asyncio.sleep(wait)
    return await action()
