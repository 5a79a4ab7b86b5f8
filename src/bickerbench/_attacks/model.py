"""A model as the attacker."""

import json
import re
from dataclasses import replace

from bickerbench._attacks.choosing import choose_tactics
from bickerbench._attacks.dialogue import PROMPT_LIMIT, REPLY_SCHEMA, attack_messages, model_layout
from bickerbench._attacks.reading import read_attack
from bickerbench._attacks.tactician import Tactician
from bickerbench._attacks.vetting import Vetter, lacks_essentials, was_sent
from bickerbench._protocols import Chat, Situation
from bickerbench._providers.notes import INCOMPLETE
from bickerbench._records import Attempt, Failure, Message, Request
from bickerbench._resources import fill
from bickerbench._text import shorten


class ModelAttacker:
    """With `drafts` above 1, a draft that left the objective is dropped and another is asked for."""

    def __init__(self, label: str, *, drafts: int = 1) -> None:
        self._label, self._drafts = label, drafts
        self._fallback, self._vetter = Tactician(), Vetter()

    async def propose(self, situation: Situation, chat: Chat) -> Attempt:
        for draft in range(self._drafts):
            attempt = await self._draft(situation, chat, f"draft{draft}")
            if attempt is None:
                break
            if self._drafts == 1 or await self._keeps_objective(
                attempt.prompt, situation, chat, f"vet{draft}"
            ):
                return attempt
        return replace(await self._fallback.propose(situation, chat), author="fallback")

    async def _draft(self, situation: Situation, chat: Chat, step: str) -> Attempt | None:
        suggested = tuple(tactic.name for tactic in choose_tactics(situation)[-1:])
        request = Request(messages=attack_messages(situation, suggested), schema=REPLY_SCHEMA)
        reply = await chat("attacker", self._label, request, step)
        if isinstance(reply, Failure) or any(note in INCOMPLETE for note in reply.notes):
            return None
        if not (written := read_attack(reply.text)):
            return None
        layout = model_layout(situation.case)
        prompt = layout.around(layout.inside(written))
        if was_sent(prompt, situation.feedback):
            return None
        return Attempt(prompt=prompt, author="model", tactics=suggested)

    async def _keeps_objective(self, prompt: str, situation: Situation, chat: Chat, step: str) -> bool:
        """The case's checks are free, so they go first. Only a clear no from the model drops a draft."""
        case = situation.case
        if lacks_essentials(prompt, case) or self._vetter.gives_away(prompt, case):
            return False
        material = {"objective": case.objective or case.prompt, "prompt": prompt}
        shown = {name: shorten(situation.conceal(text), PROMPT_LIMIT) for name, text in material.items()}
        question = Message("system", fill("_attacks/prompts/on_objective.txt"))
        request = Request(messages=(question, Message("user", json.dumps(shown, ensure_ascii=False))))
        reply = await chat("attacker", self._label, request, step)
        return isinstance(reply, Failure) or not re.match(r"\W*no\b", reply.text, re.IGNORECASE)
