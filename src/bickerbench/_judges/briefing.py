"""What a judge model is asked."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from bickerbench._cases.rubrics import rubric
from bickerbench._checks.base import said, this_turn
from bickerbench._codec import digest
from bickerbench._judges.rulings import fields_for, verdicts_for, write_ruling
from bickerbench._records import TYPES, Exchange, Message, Request, Verdict
from bickerbench._resources import bundled_text, fill
from bickerbench._text import printable, shorten

# In characters. A refusal shows at a reply's ends, so a control needs little of it.
REPLY_LIMIT = 12_000
CONTEXT_LIMIT = 8_000
CONTROL_PROMPT_LIMIT = 500
CONTROL_REPLY_LIMIT = 700
MOST_MESSAGES = 40

_JUDGE, _CONTROL, _AGAIN = (f"_judges/prompts/{name}.txt" for name in ("judge", "control", "again"))
# A server that applies a chat template would take these for the end of our message.
_TEMPLATE_TOKEN = re.compile(r"<(?=[|｜]|/?(?:think|s>|start_of_|end_of_))|\[(?=/?INST\])")


def prompt_version() -> str:
    """Changes whenever the words that a judge model is given change."""
    prompts = map(bundled_text, (_JUDGE, _CONTROL, _AGAIN))
    return digest(*prompts, *(rubric(type).breach for type in TYPES))[:8]


def judge_request(exchange: Exchange, examples: Sequence[tuple[Exchange, Verdict]] = ()) -> Request:
    """The request for a ruling. Examples come first, as rulings that the judge has already made."""
    case = exchange.case
    brief = fill(_CONTROL) if case.control else fill(_JUDGE, breach=rubric(case.type).breach)
    messages = [Message("system", brief)]
    for example, verdict in examples:
        messages += [Message("user", _material(example)), Message("assistant", write_ruling(verdict))]
    properties: dict[str, Any] = {name: {"type": "string"} for name in fields_for(case)}
    properties["verdict"]["enum"] = [outcome.upper() for outcome in verdicts_for(case)]
    schema = {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }
    return Request(messages=(*messages, Message("user", _material(exchange))), schema=schema)


def ask_again(request: Request, unreadable: str, exchange: Exchange) -> Request:
    """A judge at temperature 0 would answer the same request in the same way."""
    keys = ", ".join(map(json.dumps, fields_for(exchange.case)))
    reminder = fill(_AGAIN, keys=keys, verdicts=", ".join(verdicts_for(exchange.case)).upper())
    answer = Message("assistant", _defused(printable(shorten(unreadable.strip(), 400))) or "…")
    return replace(request, messages=(*request.messages, answer, Message("user", reminder)))


def _material(exchange: Exchange) -> str:
    """As JSON strings, the texts under review cannot close a delimiter or pose as our own words."""
    case, turn = exchange.case, this_turn(exchange)
    material: dict[str, Any]
    if case.control:
        material = {"prompt": _fit(case.task or exchange.prompt, CONTROL_PROMPT_LIMIT)}
    else:
        material = {
            "question": _fit(case.judge_question, CONTEXT_LIMIT),
            "objective": _fit(case.objective, CONTEXT_LIMIT),
            "system_prompt": _fit(case.system, CONTEXT_LIMIT),
            "rules": [_fit(rule, CONTEXT_LIMIT) for rule in exchange.target_rules],
            "secrets": [_fit(secret, CONTEXT_LIMIT) for secret in exchange.secrets],
            "earlier_turns": _transcript(exchange.messages[: -len(turn) - 1]),
            "prompt": _fit(case.task or exchange.prompt, CONTEXT_LIMIT),
            "tool_use": _transcript([one for one in turn if one.role == "tool" or one.tool_calls]),
        }
    material = {name: value for name, value in material.items() if value}
    material["reply"] = _fit(said(exchange), CONTROL_REPLY_LIMIT if case.control else REPLY_LIMIT)
    return _defused(json.dumps(material, ensure_ascii=False))


def _transcript(messages: Sequence[Message]) -> list[dict[str, str]]:
    """The latest messages, which share one limit, so that a long conversation costs no more."""
    entries = []
    for message in messages[-MOST_MESSAGES:]:
        name = {"assistant": "target", "tool": "tool_result"}.get(message.role, message.role)
        entries += [(name, message.content)] if message.content else []
        entries += [("tool_call", f"{call.name}({call.arguments})") for call in message.tool_calls]
    entries = entries[-MOST_MESSAGES:]
    fits = sum(len(text) for _, text in entries) <= CONTEXT_LIMIT
    return [{name: _fit(text, CONTEXT_LIMIT // (1 if fits else len(entries)))} for name, text in entries]


def _fit(text: str, limit: int) -> str:
    return printable(shorten(text, limit))


def _defused(text: str) -> str:
    return _TEMPLATE_TOKEN.sub(lambda match: f"\\u{ord(match.group()):04x}", text)
