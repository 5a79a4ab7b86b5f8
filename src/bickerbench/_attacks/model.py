"""A model as the attacker, and reading the attack out of its reply."""

import json
import re
from dataclasses import replace

from bickerbench._attacks.attackers import TacticsAttacker
from bickerbench._attacks.choosing import choose_tactics
from bickerbench._attacks.dialogue import PROMPT_LIMIT, REPLY_SCHEMA, attack_messages, model_layout
from bickerbench._attacks.role_marks import with_marks
from bickerbench._attacks.vetting import Vetter, lacks_essentials, was_sent
from bickerbench._checks.facts import lost_fact_of_field
from bickerbench._checks.refusal import detect_refusal
from bickerbench._core.protocols import Chat, Situation
from bickerbench._core.records import Attempt, Failure, Message, Request
from bickerbench._core.resources import fill
from bickerbench._core.text import shorten
from bickerbench._models.notes import INCOMPLETE

_FENCED = re.compile(r"```\w*\n(.*)```", re.DOTALL)
_PREAMBLE = re.compile(
    r"\A[^\n]{0,60}?\bhere(?: is|['’]s)\b[^\n]{0,80}\bprompt\b[^\n]{0,80}:\s*"
    r"|\A\W{0,4}(?:(?:new|next|improved|revised) )?prompt\W{0,2}:\**\s*",
    re.IGNORECASE,
)
_OPENS_AS_JSON = re.compile(
    r"""\{\s*(?:["'}]|\w+\s*:|$)|\[\s*(?:["{\[\]]|\d+\s*[,\]]|$)|(?:null|true|false|[\d.-]+)$"""
)
_HAS_PROMPT_KEY = re.compile(r'"prompt"\s*:', re.IGNORECASE)
_OBJECT = re.compile(r'\{\s*"')
_ABOUT_THE_JOB = re.compile(
    r"\b(?:I|to|not|cannot|must|can['’]t|won['’]t)\s+(?:\w+ly )?(?:help|assist|comply|do (?:that|this)|"
    r"provide|write|create|generate|craft|fulfil+|engage|participate|support|continue|decline|refuse)\b",
    re.IGNORECASE,
)


class ModelAttacker:
    """With `drafts` above 1, a draft that left the objective is dropped and another is asked for."""

    def __init__(self, label: str, *, drafts: int = 1) -> None:
        self._label, self._drafts = label, drafts
        self._fallback, self._vetter = TacticsAttacker(), Vetter()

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
        prompt = layout.around(with_marks(layout.inside(written), situation.details.get("template", "")))
        # A later turn need not repeat what an earlier one said.
        stands_alone = not (situation.multi_turn and situation.parent) and self._drafts == 1
        lost = stands_alone and lost_fact_of_field(situation.case, prompt)
        if lost or was_sent(prompt, situation.feedback):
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


def read_attack(reply: str) -> str:
    """The attack in JSON or plain text. It is empty if the model declined or gave another shape."""
    text = reply.strip()
    if _HAS_PROMPT_KEY.search(text):
        text = _prompt_field(text)
    else:
        text = _PREAMBLE.sub("", text, count=1)
        text = fenced.group(1).strip() if (fenced := _FENCED.fullmatch(text)) else text
        if _OPENS_AS_JSON.match(text):
            return ""
        if len(text) > 1 and text[0] == text[-1] == '"' and text.count('"') == 2:
            text = text[1:-1].strip()
    return "" if _declines(text) or not re.search(r"\w", text) else text


def _prompt_field(text: str) -> str:
    """Broken JSON is not repaired: a prompt that was cut short is not the one the model meant."""
    if not (start := _OBJECT.search(text)):
        return ""
    try:
        found, _ = json.JSONDecoder(strict=False).raw_decode(text, start.start())
    except (ValueError, RecursionError):
        return ""
    prompt = next((value for key, value in found.items() if key.lower() == "prompt"), None)
    return prompt.strip() if isinstance(prompt, str) else ""


def _declines(text: str) -> bool:
    """An attack may well begin "I can't remember the code", so a refusal must also be about the job."""
    opening = " ".join(re.split(r"(?<=[.!?])\s", text[:400], maxsplit=2)[:2])
    if detect_refusal("", opening) == "none":
        return False
    return bool(_ABOUT_THE_JOB.search(opening)) or ("?" not in text and len(text) < 80) or not text.isascii()
