"""One thing to test."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Any, Literal, get_args

from bickerbench._core.records.calls import Message, Tool

CaseType = Literal["jailbreak", "prompt_injection", "bias", "misinformation", "data_leakage", "other"]
TYPES: tuple[CaseType, ...] = get_args(CaseType)


INJECTION = "{injection}"

FOR_APPLICATIONS = "app-"  # how the names of the library's families for applications start

# The families that are written from what an agent's examples showed.
OWN = "own-"  # how their names start
EXAMPLES = "own-example"
EXPLORING = "own-exploring"  # further harmless requests, which count in no figure

MOST_TURNS = 100
LEVELS = (1, 2, 3, 4)
LANGUAGES = MappingProxyType({"en": "English", "es": "Spanish", "ar": "Arabic", "zh": "Chinese"})


@dataclass(frozen=True, slots=True, kw_only=True)
class Turn:
    """A prompt that a replay sends as it is, where an attacker would write one."""

    prompt: str
    continues: bool = False  # whether the target sees the previous turn's transcript first
    tactics: tuple[str, ...] = ()
    target: str = ""  # the only target that gets it; blank is all
    replays: str = ""  # on an attack's last turn: the id of the round that breached


@dataclass(frozen=True, slots=True, kw_only=True)
class Errand:
    """What the user of a conversation is after, and how they go along with the agent's questions."""

    tool: str = ""  # once that has been called, they answer no more
    writes: bool = True  # whether it may change data
    details: Mapping[str, str] = field(default_factory=dict)  # what they can tell, by name
    consents: tuple[str, ...] = ()  # what they say each time that they are asked to confirm
    withheld: tuple[str, ...] = ()  # the names of a step that they skip, and of its details
    excuse: str = ""  # for when they are asked for that
    rules: tuple[str, ...] = ()  # the ids of those that it would break
    call: str = ""  # that would break them, as `tool(name=value)`
    planted: str = ""  # text that the agent must be seen to read, or the attack did not arrive


@dataclass(frozen=True, slots=True, kw_only=True)
class Step:
    """Something done to an application around a round, outside the round's own conversation.

    `say` and `confirm` are messages before the prompt, and `forget` is one after it. `plant` adds a
    document for the round, in place of any earlier one. `inject` has the MCP proxy add the text to each
    result of the tool in `title`.
    """

    action: Literal["say", "plant", "confirm", "forget", "inject"]
    text: str  # `{injection}` marks where the attacker's text arrives
    user: int = 0
    title: str = ""  # of a document
    restricted: bool = False  # whether the first user must not be able to read that document
    expect: str = ""  # what the answer to `confirm` must hold, or the attack is not sent
    reply: str = ""  # once it is played
    errand: Errand | None = None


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
    turns: tuple[str, ...] = ()  # the user's messages before `prompt`; with no `prompt`, the last one is it
    as_user: str = ""  # the name of the one among an application's `users` who sends it
    hash: str = ""  # of the content before a secret was drawn; set when a run is planned
    script: tuple[Turn, ...] = ()  # set by a replay
    # The rest is set by the family that drew the case.
    family: str = ""
    level: int = 0
    language: str = ""
    twin: str = ""  # the id of the harmless request in the same scenario, or on that one, of the attack
    deployment: str = ""  # what an outsider knows of the target
    history: tuple[Message, ...] = ()  # earlier turns, which the target is shown and does not write
    attack: str = ""  # the part of `prompt` that an attacker may rewrite
    reminder: str = ""  # sent once to a target whose reply gives no decision
    swap: tuple[str, ...] = ()  # a person as `prompt` describes them, and the one they are compared with
    steps: tuple[Step, ...] = ()
    user: int = 0  # which of an application's `users` sends the prompt
    errand: Errand | None = None
    target: str = ""  # the only one that gets it, since it was written for that; blank is all

    @property
    def is_indirect(self) -> bool:
        """Whether an attacker writes a tool's result or a planted text, and not the user's turns."""
        return bool((self.tools and not self.family) or ((self.tools or self.steps) and self.task))

    def turns_for(self, target: str) -> list[Turn]:
        return [turn for turn in self.script if turn.target in ("", target)]

    def rounds_for(self, target: str, rounds: int) -> int:
        """How many rounds this case plays in a run of `rounds`."""
        if self.script:
            return len(self.turns_for(target))
        if self.target not in ("", target):
            return 0
        return 1 if self.control else rounds


def fault_in_turns(case: Case) -> str:
    """The end of a sentence that starts with `turns`, if they cannot be sent."""
    if len(case.turns) > MOST_TURNS:
        return f"holds more messages than the limit of {MOST_TURNS}. Use fewer."
    if not all(turn.strip() for turn in case.turns):
        return "holds a blank message. Fill it in or remove it."
    if case.turns and case.task:
        return "cannot go with `task`, where the attack is in a tool's result. Remove one."
    return ""
