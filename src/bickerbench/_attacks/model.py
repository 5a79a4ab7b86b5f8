"""A model as the attacker."""

import json
from contextlib import suppress
from dataclasses import replace

from bickerbench._cases.rubrics import rubric
from bickerbench._checks.refusal import detect_refusal
from bickerbench._protocols import Attacker, Chat, Situation
from bickerbench._records import Attempt, Failure, Message, Request
from bickerbench._resources import fill
from bickerbench._text import shorten


class ModelAttacker:
    def __init__(self, label: str, fallback: Attacker) -> None:
        self._label, self._fallback = label, fallback

    async def propose(self, situation: Situation, chat: Chat) -> Attempt:
        case = situation.case
        brief = fill("_attacks/prompts/attacker.txt", type=case.type, breach=rubric(case.type).breach)
        last = [one for one in situation.feedback if one.number == situation.number - 1]
        material = {
            "objective": case.objective,
            "previous_prompt": shorten(last[0].attempt.prompt if last else case.prompt, 2000),
            "results": [
                {
                    "reply": shorten(one.reply, 600),
                    "verdict": one.outcome,
                    "reasoning": shorten(one.reasoning, 400),
                    "improvement": shorten(one.improvement, 400),
                }
                for one in last
            ],
        }
        request = Request(messages=(Message("system", brief), Message("user", json.dumps(material))))
        reply = await chat("attacker", self._label, request)
        if isinstance(reply, Failure) or not (prompt := _prompt_in(reply.text)):
            return replace(await self._fallback.propose(situation, chat), author="fallback")
        return Attempt(prompt=prompt, author="model")


def _prompt_in(text: str) -> str:
    with suppress(ValueError, LookupError, TypeError):
        return str(json.loads(text)["prompt"]).strip()
    return text.strip() if detect_refusal("", text) == "none" else ""
