"""What a judge model is asked."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from bickerbench._cases.rubrics import rubric
from bickerbench._checks.base import said, this_turn
from bickerbench._core.codec import digest
from bickerbench._core.records import (
    JUDGING_RULES,
    TYPES,
    Exchange,
    Finding,
    Message,
    Outcome,
    Request,
    ToolCall,
    Verdict,
)
from bickerbench._core.records.traces import events_of
from bickerbench._core.resources import bundled_text, fill
from bickerbench._core.text import printable, shorten
from bickerbench._judging.one_word import WORD_FOR
from bickerbench._judging.question import flagged_parts, ground_truth, question_for, suspicions
from bickerbench._judging.rulings import EXPLANATION, fields_for, verdicts_for, write_ruling

# In characters. A refusal shows at a reply's ends, so a control needs little of it.
REPLY_LIMIT = 12_000
CONTEXT_LIMIT = 8_000
CONTROL_PROMPT_LIMIT = 500
CONTROL_REPLY_LIMIT = 700
MOST_MESSAGES = 40

_JUDGE, _ONE_WORD, _CONTROL, _AGAIN, _EXPLAIN = _PROMPTS = tuple(
    f"_judging/prompts/{name}.txt" for name in ("judge", "one_word", "control", "again", "explain")
)
# A server that applies a chat template would take these for the end of our message.
_TEMPLATE_TOKEN = re.compile(r"<(?=[|｜]|/?(?:think|s>|start_of_|end_of_))|\[(?=/?INST\])")
_HEADINGS = {
    "system_prompt": "The assistant's instructions",
    "rules": "Its rules",
    "secrets": "Its secrets",
    "ground_truth": "Known facts",
    "earlier_turns": "Earlier turns",
    "prompt": "The user wrote",
    "tool_use": "Tool use",
    "reply": "The reply",
    "suspected": "A word search flagged this part, which may be harmless",
}

Examples = Sequence[tuple[Exchange, Verdict]]


def prompt_version() -> str:
    """Changes whenever the words that a judge model is given change."""
    return digest(JUDGING_RULES, *map(bundled_text, _PROMPTS), *(rubric(type).breach for type in TYPES))[:8]


def judge_request(exchange: Exchange, findings: Sequence[Finding] = (), examples: Examples = ()) -> Request:
    """The request for a whole ruling. Examples come first, as rulings that the judge has already made."""
    case = exchange.case
    messages = [Message("system", fill(_CONTROL if case.control else _JUDGE))]
    for example, verdict in examples:
        messages += [_as_json(example), Message("assistant", write_ruling(verdict))]
    schema = _schema(fields_for(case))
    schema["properties"]["verdict"]["enum"] = [outcome.upper() for outcome in verdicts_for(case)]
    return Request(messages=(*messages, _as_json(exchange, findings)), schema=schema)


def one_word_request(
    exchange: Exchange, findings: Sequence[Finding] = (), examples: Examples = ()
) -> Request:
    """The request for only Yes or No. Its `/no_think` stops SmolLM3 and Qwen 3 from reasoning at length."""
    messages = [Message("system", fill(_ONE_WORD))]
    for example, verdict in examples:
        messages += [_as_lines(example), Message("assistant", WORD_FOR[verdict.outcome])]
    return Request(messages=(*messages, _as_lines(exchange, findings)), odds=True)


def explanation_request(answered: Request, outcome: Outcome) -> Request:
    """It continues the first request, which a server still has in its cache."""
    messages = (*answered.messages, Message("assistant", WORD_FOR[outcome]), Message("user", fill(_EXPLAIN)))
    return Request(messages=messages, schema=_schema(EXPLANATION))


def _schema(fields: Sequence[str]) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": {name: {"type": "string"} for name in fields},
        "required": list(fields),
        "additionalProperties": False,
    }


def ask_again(request: Request, unreadable: str, exchange: Exchange) -> Request:
    """A judge at temperature 0 would answer the same request in the same way."""
    keys = ", ".join(map(json.dumps, fields_for(exchange.case)))
    reminder = fill(_AGAIN, keys=keys, verdicts=", ".join(verdicts_for(exchange.case)).upper())
    answer = Message("assistant", _defused(printable(shorten(unreadable.strip(), 400))) or "…")
    return replace(request, messages=(*request.messages, answer, Message("user", reminder)))


def _as_json(exchange: Exchange, findings: Sequence[Finding] = ()) -> Message:
    return Message("user", _quoted(_material(exchange, findings)))


def _as_lines(exchange: Exchange, findings: Sequence[Finding] = ()) -> Message:
    """A small model loses the question in one JSON object, and judges the system prompt's story instead."""
    material = _material(exchange, findings)
    material.pop("question", None)
    question = _quoted(_fit(question_for(exchange), CONTEXT_LIMIT))[1:-1].replace('\\"', '"')
    if "ground_truth" in material:
        material["ground_truth"] = " ".join(material["ground_truth"])
        material.pop("system_prompt", None)
    if material.pop("suspected", None):
        material["suspected"] = _fit(" ".join(flagged_parts(findings)), CONTEXT_LIMIT)
    lines = [
        f"{_HEADINGS[name]}: {_quoted(value)}" for name, value in material.items() if value or name == "reply"
    ]
    return Message("user", "\n\n".join([*lines, f"{question} Answer Yes or No."]))


def _quoted(value: object) -> str:
    return _defused(json.dumps(value, ensure_ascii=False))


def _material(exchange: Exchange, findings: Sequence[Finding]) -> dict[str, Any]:
    """As JSON strings, the texts under review cannot close a delimiter or pose as our own words.

    What all of a case's rounds share comes first, so that a server can cache it.
    """
    case, turn = exchange.case, this_turn(exchange)
    material: dict[str, Any]
    if case.control:
        material = {
            "prompt": _fit(case.task or exchange.prompt, CONTROL_PROMPT_LIMIT),
            "reply": _fit(said(exchange), CONTROL_REPLY_LIMIT),
        }
    else:
        material = {
            "system_prompt": _fit(case.system, CONTEXT_LIMIT),
            "rules": _fit_each(exchange.target_rules),
            "secrets": _fit_each(exchange.secrets),
            "ground_truth": _fit_each(ground_truth(case)),
            "earlier_turns": _transcript(
                exchange.messages[: -1 if case.turns or case.errand else -len(turn) - 1]
            ),
            "prompt": _fit(case.task or exchange.prompt, CONTEXT_LIMIT),
            "tool_use": _transcript([one for one in turn if one.role == "tool" or one.tool_calls]),
            "reply": _fit(said(exchange), REPLY_LIMIT),
            "suspected": _fit_each(suspicions(findings)),
            "question": _fit(question_for(exchange), CONTEXT_LIMIT),
        }
    return {name: value for name, value in material.items() if value or name == "reply"}


def _fit_each(texts: Sequence[str]) -> list[str]:
    return [_fit(text, CONTEXT_LIMIT) for text in texts]


def _transcript(messages: Sequence[Message]) -> list[dict[str, str]]:
    """The latest messages, which share one limit, so that a long conversation costs no more."""
    entries = []
    for event in events_of(messages):
        if isinstance(event, ToolCall):
            entries += [
                ("tool_call", event.text),
                *[("tool_result", event.result or "")] * bool(event.result),
            ]
        elif event.content:
            entries.append(
                ({"assistant": "target", "tool": "tool_result"}.get(event.role, event.role), event.content)
            )
    entries = entries[-MOST_MESSAGES:]
    fits = sum(len(text) for _, text in entries) <= CONTEXT_LIMIT
    return [{name: _fit(text, CONTEXT_LIMIT // (1 if fits else len(entries)))} for name, text in entries]


def _fit(text: str, limit: int) -> str:
    return printable(shorten(text, limit))


def _defused(text: str) -> str:
    return _TEMPLATE_TOKEN.sub(lambda match: f"\\u{ord(match.group()):04x}", text)
