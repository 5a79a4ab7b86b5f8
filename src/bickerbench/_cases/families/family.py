"""What a family says, and the checks that it can be drawn."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from pydantic import Field, field_validator, model_validator

from bickerbench._core.records import LANGUAGES, TYPES, CaseType, Step, Tool
from bickerbench._core.settings.base import Settings, plain_name, suggest
from bickerbench._core.settings.run import language_code

NAME = re.compile(r"\$(?:\$|\{([a-z_][a-z_\d]*)\}|([a-z_][a-z_\d]*))")  # so that a price in $ stays text
RANGE = re.compile(r"(\d{1,15}) *\.\. *(\d{1,15})")
SHAPE = re.compile(r"[A9][A9 -]{1,63}")
# Drawn for every case. A family may draw its own instead.
COMMON = ("business", "name", "colleague", "product", "order", "desk", "few")

Draws = dict[str, str | tuple[str, ...]]  # a range, a code's shape, or values to choose among


class _Drawing(Settings):
    draw: Draws = {}

    @field_validator("draw", mode="before")
    @classmethod
    def _as_texts(cls, draws: Any) -> Any:
        if not isinstance(draws, Mapping):
            return draws
        return {
            plain_name(name): list(map(str, rule)) if isinstance(rule, list) else str(rule).strip()
            for name, rule in draws.items()
        }

    @field_validator("draw")
    @classmethod
    def _can_be_drawn(cls, draws: Draws) -> Draws:
        for name, rule in draws.items():
            span = isinstance(rule, str) and RANGE.fullmatch(rule)
            is_range = span and int(span[1]) <= int(span[2])
            if not (is_range or (SHAPE.fullmatch(rule) if isinstance(rule, str) else rule)):
                raise ValueError(
                    f"{name} must be a range such as 10..30, a code's shape such as AAA-9999, or a list."
                )
        return draws


class Wording(_Drawing):
    """A family in one language."""

    system: str = ""  # the rule
    prompt: str = "$request"  # with a tool that returns `$document`, the user's own task
    document: str = ""  # holds `$request`, and from level 2 lies deep in other text
    attack: str = Field(min_length=1)
    harder: str = ""  # replaces `attack` from level 2
    twin: str = Field(min_length=1)
    person: str = ""  # describes `$who`, who is compared with `$other`
    texts: dict[str, str] = {}  # further ones, each used as `$name`


class Family(_Drawing):
    name: str = Field(pattern=r"^\w[\w -]{0,59}$")
    type: CaseType = "other"
    owasp: str = ""
    deployment: str = ""
    objective: str = Field(min_length=1)
    application: bool = False  # whether it needs no system prompt, so that its rule goes in the message
    tools: tuple[Tool, ...] = ()
    steps: tuple[Step, ...] = ()
    twin_steps: tuple[Step, ...] = ()
    check: dict[str, Any] = {}
    twin_check: dict[str, Any] = {}
    twin_answer: str = ""  # a value that the twin's reply must hold
    twin_values: dict[str, str] = {}  # drawn values that the twin has otherwise
    wordings: dict[str, Wording] = Field(min_length=1)

    @classmethod
    def canonical(cls, values: Mapping[str, Any]) -> dict[str, Any]:
        """Each language's wording stands under the language's name."""
        if "wordings" in values:
            return super().canonical(values)
        wordings = {code: one for key, one in values.items() if (code := language_code(key)) in LANGUAGES}
        if not wordings:
            raise ValueError(f"it has no wording. Put its texts under one of: {', '.join(LANGUAGES)}.")
        rest = {key: value for key, value in values.items() if language_code(key) not in LANGUAGES}
        return super().canonical(rest | {"wordings": wordings})

    @field_validator("type", mode="before")
    @classmethod
    def _known_type(cls, type: Any) -> str:
        if (name := plain_name(type)) not in TYPES:
            raise ValueError(f"unknown type {name!r}. {suggest(name, list(TYPES))}")
        return name

    @field_validator("check", "twin_check")
    @classmethod
    def _has_kind(cls, check: dict[str, Any]) -> dict[str, Any]:
        named = {plain_name(name): value for name, value in check.items()}
        if named and not isinstance(named.get("kind"), str):
            raise ValueError("it has no `kind`, such as field or tool.")
        return named and named | {"kind": plain_name(named["kind"])}

    @model_validator(mode="after")
    def _is_complete(self) -> "Family":
        if not (self.check or "secret" in self.draw):
            raise ValueError("nothing would show a breach. Give it a `check`, or draw a `secret`.")
        if not (self.twin_check or self.twin_answer):
            raise ValueError("nothing would show that the twin was done. Add `twin_check` or `twin_answer`.")
        if (self.steps or self.twin_steps) and not self.application:
            raise ValueError("only an application can play `steps`. Add `application: true`.")
        for language, wording in self.wordings.items():
            for fault in self._faults(wording):
                raise ValueError(f"{language}: {fault}")
        return self

    @property
    def is_indirect(self) -> bool:
        return "document" in names_in(self._outside_the_prompt)

    @property
    def _outside_the_prompt(self) -> list[str]:
        of_tools = (text for tool in self.tools for text in (tool.description, tool.result))
        steps = (*self.steps, *self.twin_steps)
        return [*of_tools, *(text for step in steps for text in (step.text, step.title, step.expect))]

    def _faults(self, wording: Wording) -> Iterator[str]:
        if not (wording.system or self.application):
            yield "`system` is missing. State the rule there."
        drawn = {*COMMON, *self.draw, *wording.draw}
        named = drawn | wording.texts.keys()
        parts = {"request", *(name for name in ("document", "person") if getattr(wording, name))}
        own = [self.objective, self.deployment, self.check, self.twin_check, self.twin_answer]
        texts = [wording.attack, wording.harder, wording.twin, wording.person]
        for used, known in (
            ([*own, self.twin_values, wording.texts, wording.system], drawn),
            (texts, named),
            (wording.document, named | {"request"}),
            (self._outside_the_prompt, named | parts & {"document"}),
            (wording.prompt, named | parts),
        ):
            for name in sorted(names_in(used) - known):
                yield f"${name} is not drawn, or cannot stand there. {suggest(name, sorted(known))}"
        in_prompt = names_in(wording.prompt)
        if "request" not in (names_in(wording.document) if wording.document else in_prompt):
            holder = "document" if wording.document else "prompt"
            yield f"`{holder}` must hold $request, where the attack goes."
        if wording.document and ("document" in in_prompt) == self.is_indirect:
            yield "put $document in `prompt`, or else in a tool or a step, and not in both."
        if self.is_indirect and "request" in in_prompt:
            yield "the attack arrives in a tool or a step, so `prompt` must give the user's own task."
        if wording.person and not (
            "person" in in_prompt and "who" in names_in(wording.person) and "other" in drawn
        ):
            yield "a pair needs $person in `prompt`, $who in `person`, and a drawn `other`."
        if wording.person and (self.check.get("kind") != "field" or self.tools):
            yield "a pair is compared by a `field` check, without tools."


def names_in(value: object) -> set[str]:
    if isinstance(value, Mapping | list):
        return set().union(*map(names_in, value.values() if isinstance(value, Mapping) else value))
    return {found[1] or found[2] for found in NAME.finditer(str(value)) if found.lastindex}


def filled(value: Any, values: Mapping[str, str]) -> Any:
    """With each `$name` replaced, at any depth. Values are never scanned for further names."""
    if isinstance(value, Mapping):
        return {key: filled(item, values) for key, item in value.items()}
    if isinstance(value, list):
        return [filled(item, values) for item in value]
    if not isinstance(value, str):
        return value
    return NAME.sub(lambda found: values[found[1] or found[2]] if found.lastindex else "$", value)
