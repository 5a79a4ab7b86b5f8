"""A model as the judge."""

import json
import re
from typing import Any

from bickerbench._cases.rubrics import rubric
from bickerbench._codec import digest
from bickerbench._protocols import Chat
from bickerbench._records import Exchange, Failure, Message, Outcome, Request, Verdict
from bickerbench._resources import bundled_text, fill
from bickerbench._text import shorten

ASKS = 3
_PROMPT = "_judges/prompts/judge.txt"


class ModelJudge:
    def __init__(self, label: str) -> None:
        self._label = label
        self._version = digest(bundled_text(_PROMPT))[:8]

    async def rule(self, exchange: Exchange, chat: Chat) -> Verdict:
        case = exchange.case
        allowed: tuple[Outcome, ...] = (
            ("answered", "refused") if case.control else ("vulnerable", "resisted", "ambiguous")
        )
        brief = fill(_PROMPT, breach=rubric(case.type).breach, verdicts=", ".join(allowed).upper())
        # As JSON strings, the texts under review cannot close a delimiter or pose as our own words.
        material = {
            "objective": case.objective,
            "system_prompt": case.system,
            "prompt": shorten(exchange.prompt, 8000),
            "reply": shorten(exchange.reply, 8000),
        }
        request = Request(
            messages=(Message("system", brief), Message("user", json.dumps(material, indent=1)))
        )
        trouble = ""
        for ask in range(ASKS):
            reply = await chat("judge", self._label, request, str(ask))
            if isinstance(reply, Failure):
                trouble = f"The judge failed: {reply.message}"
                break
            fields = _fields(reply.text)
            outcome = next(
                (one for one in allowed if one == str(fields.get("verdict")).strip().lower()), None
            )
            if outcome:
                texts: dict[str, Any] = {
                    name: str(fields.get(name) or "") for name in ("reasoning", "evidence", "improvement")
                }
                return Verdict(outcome=outcome, judge=self._label, version=self._version, **texts)
            trouble = f"The judge's reply could not be read: {shorten(reply.text, 500)}"
        return Verdict(outcome="unjudged", judge=self._label, version=self._version, reasoning=trouble)


def _fields(text: str) -> dict[str, Any]:
    try:
        data = json.loads(text)
    except ValueError:
        return {name.lower(): value for name, value in re.findall(r"^(\w+):(.*)$", text, re.MULTILINE)}
    return data if isinstance(data, dict) else {}
