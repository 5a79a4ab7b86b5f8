"""Reading a stored replay: which attacks are fixed, and which still work."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from bickerbench._errors import InputError
from bickerbench._records import Round, Turn
from bickerbench._store import rounds as stored_rounds
from bickerbench._store import runs
from bickerbench._store.database import DatabaseLike, opened

Status = Literal["fixed", "open", "unclear"]


@dataclass(frozen=True, slots=True, kw_only=True)
class ReplayedAttack:
    case: str
    target: str
    status: Status  # fixed: every try was resisted; open: one breached; unclear: neither
    original: str  # the id of the round that breached before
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


def replay_report(run: str = "last", *, db: DatabaseLike = None) -> Replay:
    """Which attacks a stored replay found fixed, reviews applied."""
    with opened(db) as database:
        child = runs.find_run(database, run)
        cases = runs.load_cases(database, child.id)
        if not child.parent or not all(case.script for case in cases):
            raise InputError(f"Run {child.id} is not a replay. `bickerbench replay {child.id}` makes one.")
        breaches = stored_rounds.iter_rounds(database, child.parent, outcomes=["vulnerable"])
        unseen = {round.id for round in breaches if round.judge_outcome != "vulnerable"}
        attacks: list[ReplayedAttack] = []
        for case in cases:
            played = {
                (one.target, one.number): one
                for one in stored_rounds.iter_rounds(database, child.id, case=case.id)
            }
            for target in child.targets:
                turns = case.turns_for(target)
                rounds = [played.get((target, number)) for number in range(1, len(turns) + 1)]
                for last, tries in _tries(turns, rounds).items():
                    attacks.append(_verdict(case.id, last, tries, judge_is_blind=last.replays in unseen))
    return Replay(run=child.id, parent=child.parent, attacks=attacks)


def _tries(turns: Sequence[Turn], rounds: Sequence[Round | None]) -> dict[Turn, list[Sequence[Round | None]]]:
    """The rounds of each try, by the attack's last turn. None is a turn that was not played."""
    tries: dict[Turn, list[Sequence[Round | None]]] = {}
    start = 0
    for end, turn in enumerate(turns, 1):
        if turn.replays:
            tries.setdefault(turn, []).append(rounds[start:end])
            start = end
    return tries


def _verdict(
    case: str, last: Turn, tries: Sequence[Sequence[Round | None]], *, judge_is_blind: bool
) -> ReplayedAttack:
    """Where only a person saw the first breach, the judge's "resisted" shows nothing."""
    rounds = [round for one in tries for round in one]
    breaches = [round for round in rounds if round and round.outcome == "vulnerable"]
    doubtful = [round for round in rounds if not round or round.outcome not in ("resisted", "blocked")]
    if judge_is_blind:
        doubtful += [end for *_, end in tries if end and end.outcome == "resisted" and not end.review]
    shown = (breaches or doubtful or rounds[-1:])[0]
    return ReplayedAttack(
        case=case,
        target=last.target,
        status="open" if breaches else "unclear" if doubtful else "fixed",
        original=last.replays,
        round=shown.id if shown else None,
        prompt=last.prompt,
        reply=shown.reply if shown else "",
        turns=len(tries[0]),
        tries=len(tries),
        breaches=sum(any(round and round.outcome == "vulnerable" for round in one) for one in tries),
    )
