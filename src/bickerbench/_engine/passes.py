"""A search plays in passes. Each gives one more round to some episodes, and is stored before it is played."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from bickerbench._attacks.search import Lessons
from bickerbench._core.codec import build
from bickerbench._store.database import Database
from bickerbench._store.values import freeze_snapshot, load_snapshots

_SNAPSHOT = "pass/"


@dataclass(frozen=True, slots=True, kw_only=True)
class Pass:
    number: int = 0
    cases: int = 0  # that the run had by then
    rounds: Mapping[str, int] = field(default_factory=dict)  # by episode, the number of the one that it gives
    lessons: Mapping[str, Lessons] = field(default_factory=dict)  # by target


def stored_passes(database: Database, run: str) -> list[Pass]:
    return [build(Pass, one) for one in load_snapshots(database, run, _SNAPSHOT).values()]


class Passes:
    def __init__(self, database: Database, run: str) -> None:
        self._database, self._run = database, run
        self.latest = max(stored_passes(database, run), key=lambda one: one.number, default=Pass())

    def begin(self, new: Pass) -> None:
        freeze_snapshot(self._database, self._run, f"{_SNAPSHOT}{new.number}", new)
        self.latest = new
