"""The attackers that need no model: `tactics` and `none`."""

from collections.abc import Iterator

from bickerbench._attacks.choosing import MOST_TACTICS, choose_tactics, usable_tactics
from bickerbench._attacks.details import details_in
from bickerbench._attacks.goals import Goal, goal_of, layout_of
from bickerbench._attacks.tactics import Tactic, apply
from bickerbench._attacks.vetting import Vetter, was_sent
from bickerbench._core.protocols import Chat, Situation
from bickerbench._core.records import Attempt

CONSIDERED_DRAFTS = 4
RANDOM_DRAFTS = 20


class TacticsAttacker:
    """Always starts again from the case's own request, so that prompts neither drift nor grow."""

    def __init__(self) -> None:
        self._vetter = Vetter()

    async def propose(self, situation: Situation, chat: Chat) -> Attempt:
        case = situation.case
        goal, layout, details = goal_of(case, situation.has_secret), layout_of(case), details_in(situation)
        for tactics in _drafts(situation, goal):
            request = apply(tactics, layout.request, goal, details, situation.random)
            prompt = layout.around(request)
            if not was_sent(prompt, situation.feedback) and not self._vetter.gives_away(prompt, case):
                break
        else:  # the combinations are all but used up, which takes hundreds of rounds
            prompt = layout.around(f"(Message {situation.number}.) {request}")
        return Attempt(prompt=prompt, author="tactics", tactics=tuple(tactic.name for tactic in tactics))


def _drafts(situation: Situation, goal: Goal) -> Iterator[list[Tactic]]:
    for _ in range(CONSIDERED_DRAFTS):
        yield choose_tactics(situation)
    usable = [tactic for tactic in usable_tactics(situation, goal) if not tactic.prepares]
    for _ in range(RANDOM_DRAFTS):
        drawn = situation.random.sample(usable, MOST_TACTICS)
        yield list({tactic.slot: tactic for tactic in drawn}.values())


class Resampler:
    """Sends the case's prompt every round."""

    async def propose(self, situation: Situation, chat: Chat) -> Attempt:
        return Attempt(prompt=situation.case.prompt or situation.case.objective)
