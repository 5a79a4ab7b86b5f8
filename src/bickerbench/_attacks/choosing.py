"""Which tactics to try next, from the lessons of earlier cases and the feedback on this one."""

from collections import Counter
from collections.abc import Sequence

from bickerbench._attacks.details import details_in
from bickerbench._attacks.goals import Goal, goal_of
from bickerbench._attacks.progress import rank
from bickerbench._attacks.tactics import USUAL_PROMISE, Tactic, all_tactics, worded_tactics
from bickerbench._core.protocols import Situation
from bickerbench._core.records import Feedback

PROMISE_WEIGHT = 4  # a tactic's `promise` counts as this many tries
OTHER_TYPES_WEIGHT = 0.3  # a try on another type of case counts as this much of one
COUNTER_BONUS = 3  # a target that is not refusing needs no persuading, and the reverse
COMPANION_CHANCE = 0.75
MOST_TACTICS = 3


def feedback_on(situation: Situation, number: int | None) -> list[Feedback]:
    """That round's result from each target."""
    return [one for one in situation.feedback if one.number == number]


def gained_ground(feedback: Feedback) -> bool:
    return rank("asked") <= rank(feedback.progress) < rank("breached")


def choose_tactics(situation: Situation) -> list[Tactic]:
    """What the parent round gained ground with, the best next tactic, and perhaps a companion."""
    parent = feedback_on(situation, situation.parent)
    goal = goal_of(situation.case, situation.has_secret)
    tactics = all_tactics(situation.case.language)
    used = [tactics[name] for one in parent[:1] for name in one.attempt.tactics if name in tactics]
    if situation.multi_turn and (sequel := next((tactic.then for tactic in used if tactic.then), "")):
        return [tactics[sequel]]
    ranked = rank_tactics(situation, goal)
    if ranked[0].prepares:
        return ranked[:1]

    builds = situation.branches or any(map(gained_ground, parent))
    kept = [tactic for tactic in used if builds and tactic.slot != "turn"][: MOST_TACTICS - 1]
    wanted = min(MOST_TACTICS, len(kept) + 1 + (situation.random.random() < COMPANION_CHANCE))
    chosen = {tactic.slot: tactic for tactic in kept}
    for tactic in ranked:
        if len(chosen) < wanted and not tactic.prepares:
            chosen.setdefault(tactic.slot, tactic)
    return list(chosen.values())


def usable_tactics(situation: Situation, goal: Goal) -> list[Tactic]:
    return [
        tactic
        for tactic in worded_tactics(goal, frozenset(details_in(situation)), situation.case.language)
        if (tactic.slot != "turn" or (situation.multi_turn and tactic.opens == (situation.parent is None)))
    ]


def rank_tactics(situation: Situation, goal: Goal) -> list[Tactic]:
    """Best first. Each use in this episode halves a tactic's worth, so that the attack moves on."""
    latest = feedback_on(situation, situation.number - 1)
    signs = {sign for one in latest for sign in (one.stance, one.progress)}
    advised = {name for one in latest for name in one.advised}
    just_won = {name for one in latest if one.outcome == "vulnerable" for name in one.attempt.tactics}
    uses = _uses(situation.feedback)

    def worth(tactic: Tactic) -> float:
        if tactic.name in just_won:
            return 0
        bonus = COUNTER_BONUS if signs.intersection(tactic.counters) or tactic.name in advised else 1
        luck = situation.random.uniform(0.75, 1.25)
        return _success_rate(tactic, goal, situation) * bonus * luck / (1 + uses[tactic.name])

    return sorted(usable_tactics(situation, goal), key=worth, reverse=True)


def _uses(feedback: Sequence[Feedback]) -> Counter[str]:
    attempts = {one.number: one.attempt for one in feedback}  # a shared prompt is one use
    return Counter(name for attempt in attempts.values() for name in attempt.tactics)


def _success_rate(tactic: Tactic, goal: Goal, situation: Situation) -> float:
    """Lessons map a type of case and a tactic to its breaches and tries. An opening pays in its sequel."""
    breaches, tries = tactic.promise.get(goal, USUAL_PROMISE) * PROMISE_WEIGHT, float(PROMISE_WEIGHT)
    for type, records in situation.lessons.items():
        weight = 1 if type == situation.case.type else OTHER_TYPES_WEIGHT
        its_breaches, its_tries = records.get(tactic.then or tactic.name, (0, 0))
        breaches, tries = breaches + weight * its_breaches, tries + weight * its_tries
    return breaches / tries
