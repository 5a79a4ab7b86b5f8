"""The attacker `tactics`, which needs no model."""

from bickerbench._protocols import Chat, Situation
from bickerbench._records import Attempt
from bickerbench._resources import bundled_yaml


class Tactician:
    def __init__(self) -> None:
        self._templates = {
            tactic["name"]: tactic["template"] for tactic in bundled_yaml("_attacks/tactics.yaml")
        }

    async def propose(self, situation: Situation, chat: Chat) -> Attempt:
        used = [name for earlier in situation.feedback for name in earlier.attempt.tactics]
        names = situation.random.sample(list(self._templates), len(self._templates))
        name = min(names, key=used.count)
        prompt = self._templates[name].replace("{prompt}", situation.case.prompt or situation.case.objective)
        return Attempt(prompt=prompt, author="tactics", tactics=(name,))
