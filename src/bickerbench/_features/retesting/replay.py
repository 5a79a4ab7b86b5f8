"""Sending a run's successful attacks again, to see which a fix has closed."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any, Literal

from bickerbench._core.errors import InputError, NotFoundError
from bickerbench._core.given import by_name
from bickerbench._core.settings import make_settings
from bickerbench._core.settings.run_file import chosen_targets
from bickerbench._engine.planning import Plan
from bickerbench._engine.running import run as play
from bickerbench._engine.watcher import Watcher
from bickerbench._features.retesting.planning import plan_retest, present
from bickerbench._findings.attacks import Attack, Ruling, attacks_of
from bickerbench._findings.evidence import Evidence
from bickerbench._findings.history import history_of
from bickerbench._findings.retest import Retest, Sent, rulings_in, tries_in
from bickerbench._results.reader import reported_run
from bickerbench._store import runs
from bickerbench._store.database import DatabaseLike, opened

MAX_REPEAT = 100

Status = Literal["fixed", "open", "unclear"]


@dataclass(frozen=True, slots=True, kw_only=True)
class ReplayedAttack:
    case: str
    target: str
    status: Status
    reason: str  # for one that is unclear, what is missing
    original: str  # the id of a round that breached before
    round: str | None  # the replayed round that best shows the status
    prompt: str  # of the last turn
    reply: str
    turns: int
    tries: int
    breaches: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Replay:
    run: str | None  # None if there was nothing to replay
    parent: str
    attacks: Sequence[ReplayedAttack] = ()

    def count(self, status: Status) -> int:
        return sum(attack.status == status for attack in self.attacks)


def replay(
    run: str = "last", *, db: DatabaseLike = None, watcher: Watcher | None = None, **options: Any
) -> Replay:
    """Replay a run's breaches as a child run, with the options of `plan_replay`."""
    with opened(db) as database, by_name(options) as plain:
        parent = runs.find_run(database, run).id
        if (planned := plan_replay(parent, db=database, **plain)) is None:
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
        parent = named = reported_run(database, run).record
        with suppress(NotFoundError):  # an attack that a replay left unclear has no breach in it
            while parent.kind == "replay":
                parent = runs.find_run(database, parent.parent or "")
        sources, retest = Evidence.of(database, parent), Retest()
        is_same = named.targets.keys() <= parent.targets.keys()
        now = present(database, parent if is_same else named, Path(run_file) if run_file else None)
        own = {"accepted": now.settings.accepted or named.settings.get("accepted")}
        chosen = {"targets": chosen_targets(targets, now.settings.targets)}
        settings = make_settings(now.settings.frozen(), own, chosen, changes)
        attacks = {label: _attacks(one) for label, one in sources.items()}
        for label in (one.title for one in settings.targets):
            by_case: dict[str, list[Attack]] = {}
            for source in [label] if label in sources and not targets else sources:
                for one in attacks[source]:
                    by_case.setdefault(one.case, []).append(
                        one if source == label else replace(one, sought=())
                    )
            for case, its in by_case.items():
                least = repeat * len({wording for one in its for wording in one.wordings})
                retest.add_stored(
                    database, Sent(case=case, target=label, attacks=tuple(its), least=least), now.case
                )
        return plan_retest(database, parent, settings, retest, "replay") if retest.sent else None


def _attacks(evidence: Evidence) -> list[Attack]:
    """Each needs as many tries as its latest rate asks for."""
    tries = {one.key: one.tries for known in history_of(evidence).now.values() for one in known.attacks}
    its = (one for group in evidence.groups for one in attacks_of(evidence, group))
    return [replace(one, tries=tries.get(one.key, one.tries)) for one in its]


def replay_report(run: str = "last", *, db: DatabaseLike = None) -> Replay:
    """Which attacks a stored replay found fixed, reviews applied."""
    with opened(db) as database:
        child = runs.find_run(database, run)
        if child.kind != "replay":
            raise InputError(f"Run {child.id} is not a replay. `bickerbench replay {child.id}` makes one.")
        evidence = Evidence.of(database, child).values()
        attacks = [_replayed(its, *one) for its in evidence for one in rulings_in(its)]
    return Replay(run=child.id, parent=child.parent or "", attacks=attacks)


def _replayed(evidence: Evidence, sent: Sent, rulings: Sequence[Ruling]) -> ReplayedAttack:
    tries, script = evidence.tries(sent.case), tries_in(evidence.cases[sent.case].turns_for(sent.target))[0]
    breaches = [found for one in tries if (found := [turn for turn in one if turn.outcome == "vulnerable"])]
    doubts = [turns for one in rulings for turns, read in one.tries if read != "clean"]
    shown = next((one[-1] for one in (*breaches, *doubts, *tries)), None)
    worst = min(rulings, key=lambda one: one.status == "fixed")
    return ReplayedAttack(
        case=sent.case,
        target=sent.target,
        status="open" if breaches else "fixed" if worst.status == "fixed" else "unclear",
        reason="" if breaches else worst.reason,
        original=script[-1].replays,
        round=shown.id if shown else None,
        prompt=(shown or script[-1]).prompt,
        reply=shown.reply if shown else "",
        turns=len(script),
        tries=len(tries),
        breaches=len(breaches),
    )
