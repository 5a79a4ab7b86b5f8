"""Sending a run's successful attacks again, to see which a fix has closed."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from os import PathLike
from pathlib import Path
from typing import Any

from bickerbench._api.planning import Plan, plan_from
from bickerbench._api.replay_report import Replay, replay_report
from bickerbench._api.running import run as play
from bickerbench._config import MAX_ROUNDS, ModelSettings, RunSettings, make_settings, read_run_file
from bickerbench._config.run_file import chosen_targets
from bickerbench._errors import InputError
from bickerbench._records import Round, Run, Turn
from bickerbench._runners.watcher import Watcher
from bickerbench._store import rounds as stored_rounds
from bickerbench._store import runs
from bickerbench._store.database import Database, DatabaseLike, opened

MAX_REPEAT = 100
# How to reach and judge a target. What to test, how to attack, caps and gates are not carried over.
_INHERITED = (
    "targets",
    "providers",
    "judge",
    "judge_examples",
    "seed",
    "temperature",
    "max_tokens",
    "concurrency",
    "accepted",
)

Attack = tuple[Round, ...]  # the turns that the target saw, of which the last one breached


def replay(
    run: str = "last", *, db: DatabaseLike = None, watcher: Watcher | None = None, **options: Any
) -> Replay:
    """Replay a run's breaches as a child run, with the options of `plan_replay`."""
    with opened(db) as database:
        parent = runs.find_run(database, run).id
        if (planned := plan_replay(parent, db=database, **options)) is None:
            return Replay(run=None, parent=parent)
        return replay_report(play(planned, db=database, watcher=watcher).run, db=database)


def plan_replay(
    run: str = "last",
    *,
    run_file: str | PathLike[str] | None = None,
    targets: Sequence[Any] = (),
    repeat: int = 1,
    db: DatabaseLike = None,
    **changes: Any,
) -> Plan | None:
    """None if the run has no breach. Each target gets its own attacks; a new or named one gets them all."""
    if not 1 <= repeat <= MAX_REPEAT:
        raise InputError(f"--repeat must be from 1 to {MAX_REPEAT}, not {repeat}.", field="repeat")
    with opened(db) as database:
        parent = runs.find_run(database, run)
        settings = _settings(parent, run_file, targets, changes)
        sources = {
            target.title: target.title if target.title in parent.targets and not targets else None
            for target in settings.targets
        }
        attacks = _attacks_by_case(database, parent.id)
        cases = [
            replace(case, script=script)
            for case in runs.load_cases(database, parent.id)
            if (script := tuple(_script(attacks.get(case.id, []), sources, repeat)))
        ]
    if not cases:
        return None
    attacked = {turn.target for case in cases for turn in case.script}
    settings = settings.model_copy(
        update={
            "targets": tuple(target for target in settings.targets if target.title in attacked),
            "rounds": min(MAX_ROUNDS, max(len(case.turns_for(one)) for case in cases for one in attacked)),
        }
    )
    return replace(plan_from(settings, cases, parent=parent.id), library=parent.library)


def _settings(
    parent: Run, run_file: str | PathLike[str] | None, targets: Sequence[Any], changes: Mapping[str, Any]
) -> RunSettings:
    layers = [parent.settings, read_run_file(Path(run_file)) if run_file else {}]
    before, now = ({name: layer[name] for name in _INHERITED if name in layer} for layer in layers)
    old = make_settings(before).targets
    known = make_settings(before, now).targets
    settings = make_settings(
        before, now, {"targets": chosen_targets(targets, known), "attacker": "none"}, changes
    )
    return settings.model_copy(
        update={"targets": tuple(_held_to(target, old) for target in settings.targets)}
    )


def _held_to(target: ModelSettings, old: Sequence[ModelSettings]) -> ModelSettings:
    """Without the secrets and rules that the old targets broke, every attack would seem fixed."""
    sources = [one for one in old if one.title == target.title] or old
    return target.model_copy(
        update={
            name: getattr(target, name)
            or tuple(dict.fromkeys(item for one in sources for item in getattr(one, name)))
            for name in ("secrets", "rules")
        }
    )


def _attacks_by_case(database: Database, run: str) -> dict[str, list[Attack]]:
    attacks: dict[str, list[Attack]] = {}
    for (case, _), group in groupby(
        stored_rounds.iter_rounds(database, run), lambda one: (one.case, one.target)
    ):
        seen: dict[int | None, Attack] = {}
        for round in group:
            earlier = seen.get(round.attempt.parent, ()) if round.attempt.continues else ()
            seen[round.number] = (*earlier, round)
            if round.outcome == "vulnerable":
                attacks.setdefault(case, []).append(seen[round.number])
    return attacks


def _script(attacks: Sequence[Attack], sources: Mapping[str, str | None], repeat: int) -> Iterator[Turn]:
    """`sources` says whose attacks each target gets; None is everyone's."""
    for target, source in sources.items():
        distinct: dict[tuple[str, ...], Attack] = {}
        for attack in attacks:
            if source in (None, attack[-1].target):
                distinct.setdefault(tuple(round.prompt for round in attack), attack)
        for attack in distinct.values():
            yield from repeat * [
                Turn(
                    prompt=round.prompt,
                    continues=round is not attack[0],
                    tactics=round.attempt.tactics,
                    target=target,
                    replays=round.id if round is attack[-1] else "",
                )
                for round in attack
            ]
