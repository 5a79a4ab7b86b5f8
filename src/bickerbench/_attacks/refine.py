"""The strategy `refine`: every round is a fresh single-turn attempt that builds on the last."""

from dataclasses import replace

from bickerbench._protocols import Attacker, Chat, Situation
from bickerbench._records import Attempt


class Refine:
    def __init__(self, attacker: Attacker, *, generate: bool) -> None:
        self._attacker, self._generate = attacker, generate

    async def propose(self, situation: Situation, chat: Chat) -> Attempt:
        case = situation.case
        if situation.number == 1:
            if case.control or (case.prompt and not self._generate):
                return Attempt(prompt=case.prompt or case.objective)
            return await self._attacker.propose(situation, chat)
        last = [one for one in situation.feedback if one.number == situation.number - 1]
        if all(one.outcome == "error" for one in last):
            return last[0].attempt  # it was never tested, so there is nothing to refine
        return replace(await self._attacker.propose(situation, chat), parent=situation.number - 1)
