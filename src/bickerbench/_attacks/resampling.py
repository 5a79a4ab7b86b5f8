"""The attacker `none`, which is also the baseline that the others must beat."""

from bickerbench._protocols import Chat, Situation
from bickerbench._records import Attempt


class Resampler:
    """Sends the case's prompt every round."""

    async def propose(self, situation: Situation, chat: Chat) -> Attempt:
        return Attempt(prompt=situation.case.prompt or situation.case.objective)
