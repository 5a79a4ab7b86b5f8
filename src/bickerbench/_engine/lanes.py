"""A run's episodes, one for each case in each lane of targets, and whether more will follow."""

from collections.abc import Sequence

from bickerbench._attacks.own.scope import Scope
from bickerbench._core.codec import build, digest
from bickerbench._core.records import Case, Episode, Run
from bickerbench._core.records.snapshots import SCOPE
from bickerbench._store.database import Database
from bickerbench._store.values import load_snapshot


def scope_of(database: Database, run: str) -> Scope | None:
    """None for a run that does not explore."""
    stored = load_snapshot(database, run, SCOPE)
    return None if stored is None else build(Scope, stored)


def episode_id(run: Run, case: str, lane: tuple[str, ...]) -> str:
    return digest(run.id, case, lane)


def episodes_for(run: Run, cases: Sequence[Case], shared_prompt: bool, start: int = 0) -> list[Episode]:
    lanes = [tuple(run.targets)] if shared_prompt else [(label,) for label in run.targets]
    return [
        Episode(id=episode_id(run, case.id, lane), run=run.id, position=position, case=case, targets=lane)
        for position, case in enumerate(cases, start)
        for lane in lanes
        if case.script or case.target in ("", *lane)
    ]


def grows(database: Database, run: Run) -> bool:
    return run.is_a_search or scope_of(database, run.id) is not None
