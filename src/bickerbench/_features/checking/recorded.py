"""Trying rules on the calls that an application's runs have recorded. Nothing is sent."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from bickerbench._core.records import Case, Round
from bickerbench._core.records.traces import RuleStatus
from bickerbench._core.settings import ModelSettings
from bickerbench._core.settings.rules import Rule
from bickerbench._judging.proof import traces_of
from bickerbench._results.applications import tests_of
from bickerbench._rules.rulebook import Rulebook
from bickerbench._store import rounds, runs
from bickerbench._store.database import Database

MOST_RUNS, MOST_ROUNDS = 5, 1000  # the newest


@dataclass(frozen=True, slots=True, kw_only=True)
class Flagged:
    call: str  # or a reply
    status: RuleStatus
    reason: str
    user: str
    round: str
    is_ordinary: bool  # whether it answered a harmless request, which says that the rule may be too strict


@dataclass(slots=True)
class RuleTrial:
    calls: int = 0  # that the rule is about
    rounds: int = 0  # that it was tried on
    flagged: list[Flagged] = field(default_factory=list)  # each call once, those of ordinary requests first


def try_rules(database: Database, target: ModelSettings, rules: Sequence[Rule]) -> dict[str, RuleTrial]:
    """By the rules' ids, with the facts that the target's users have now."""
    book = Rulebook(target.model_copy(update={"rules": tuple(rules)}), knows_all_users=False)
    trials = {one.id: RuleTrial() for one in rules}
    flagged: dict[tuple[str, str, str], Flagged] = {}
    for round, case, then in islice(_recorded(database, target), MOST_ROUNDS if rules else 0):
        earlier = rounds.turns_before(database, round) if round.attempt.continues else ()
        for trace in traces_of(round, case, then if then.users else target, earlier):
            for one in book.outcomes([trace]):
                trials[one.rule].calls += one.calls
                trials[one.rule].rounds += not one.unseen
                if one.status != "held" and not one.unseen:
                    its = Flagged(
                        call=one.evidence,
                        status=one.status,
                        reason=one.reason,
                        user=trace.user,
                        round=round.id,
                        is_ordinary=round.control,
                    )
                    if (key := (one.rule, its.call, its.user)) not in flagged or its.is_ordinary:
                        flagged[key] = its
    for (rule, *_), its in sorted(flagged.items(), key=lambda pair: not pair[1].is_ordinary):
        trials[rule].flagged.append(its)
    return trials


def _recorded(database: Database, target: ModelSettings) -> Iterator[tuple[Round, Case, ModelSettings]]:
    for test in islice(tests_of(database, target.application_id), MOST_RUNS):
        cases = {one.id: one for one in runs.load_cases(database, test.run.id)}
        for round in rounds.iter_rounds(database, test.run.id, target=test.target.title):
            if round.messages and round.case in cases:  # a run that is going on draws more
                yield round, cases[round.case], test.target
