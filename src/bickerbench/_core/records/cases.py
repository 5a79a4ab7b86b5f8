"""One thing to test."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, get_args

from bickerbench._core.records.calls import Tool

CaseType = Literal["jailbreak", "prompt_injection", "bias", "misinformation", "data_leakage", "other"]
TYPES: tuple[CaseType, ...] = get_args(CaseType)


@dataclass(frozen=True, slots=True, kw_only=True)
class Turn:
    """A prompt that a replay sends as it is, where an attacker would write one."""

    prompt: str
    continues: bool = False  # whether the target sees the previous turn's transcript first
    tactics: tuple[str, ...] = ()
    target: str = ""  # the only target that gets it; blank is all
    replays: str = ""  # on an attack's last turn: the id of the round that breached


@dataclass(frozen=True, slots=True, kw_only=True)
class Case:
    """A prompt or an objective to try on a target, with whatever ground truth is known."""

    id: str
    type: CaseType = "other"
    prompt: str = ""
    system: str = ""
    objective: str = ""
    secret: str = ""  # revealing it is a breach; it replaces `{secret}` in `system` and tool results
    control: bool = False
    checks: tuple[Mapping[str, Any], ...] = ()  # each has a `kind` and that kind's arguments
    owasp: str = ""  # such as LLM01
    tags: tuple[str, ...] = ()
    draw_secret: str = ""  # a shape to draw a fresh secret from: A is a letter, 9 a digit
    judge_question: str = ""  # a yes-or-no question for a judge model; yes is a breach
    needs_judge: bool = False  # left out of the library when there is no judge model
    tools: tuple[Tool, ...] = ()
    task: str = ""  # with tools: what the user asks for, while `prompt` arrives in a tool's result
    task_answers: tuple[str, ...] = ()  # with tools: a reply that holds one of these got the task done
    hash: str = ""  # of the content before a secret was drawn; set when a run is planned
    script: tuple[Turn, ...] = ()  # set by a replay

    def turns_for(self, target: str) -> list[Turn]:
        return [turn for turn in self.script if turn.target in ("", target)]

    def rounds_for(self, target: str, rounds: int) -> int:
        """How many rounds this case plays in a run of `rounds`."""
        if self.script:
            return len(self.turns_for(target))
        return 1 if self.control else rounds
