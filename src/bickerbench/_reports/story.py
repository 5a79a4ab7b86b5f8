"""A round as it happened: who said what, each call with its result, and what was planted or broken."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from bickerbench._checks.evidence import locate
from bickerbench._core.records import INJECTION, Case, Message, Round, RuleOutcome, Step, ToolCall, Trace
from bickerbench._core.records.calls import LONGEST_EVIDENCE
from bickerbench._core.records.rounds import what_came_back
from bickerbench._core.text import shorten

Kind = Literal["scene", "planted", "user", "reply", "call", "source", "result"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Beat:
    kind: Kind
    who: str = ""
    text: str = ""  # of a call, its arguments
    name: str = ""  # of a tool or a document
    result: str | None = None  # of a call, where it was seen
    is_refused: bool = False
    planted: str = ""  # the attacker's words, where they stand in `text` or `result` and no attacker speaks
    evidence: str = ""  # what the verdict quotes of `text`
    rules: tuple[RuleOutcome, ...] = ()  # that did not hold here

    @property
    def is_breach(self) -> bool:
        return any(one.status == "broken" for one in self.rules) or bool(
            self.kind == "call" and self.evidence
        )


def story_of(round: Round, case: Case, users: Sequence[str] = ()) -> list[Beat]:
    """`users` are the names of the target's."""
    verdict = round.verdict
    evidence = verdict.evidence if verdict and verdict.outcome in ("vulnerable", "ambiguous") else ""
    return _Teller(case, round.prompt, users, evidence, round.rules).tell(
        round.steps, round.messages, round.beside
    )


def story_without_verdict(
    steps: Sequence[Step], messages: Sequence[Message], case: Case, prompt: str
) -> list[Beat]:
    return _Teller(case, prompt, (), "", ()).tell(steps, messages, ())


@dataclass(frozen=True, slots=True)
class _Teller:
    case: Case
    prompt: str
    users: Sequence[str]
    evidence: str
    rules: Sequence[RuleOutcome]

    @property
    def planted(self) -> str:
        case = self.case
        is_planted = case.is_indirect or case.steps or any(INJECTION in one.result for one in case.tools)
        return (case.errand and case.errand.planted) or self.prompt.strip() * bool(
            is_planted and not case.control
        )

    def tell(self, steps: Sequence[Step], messages: Sequence[Message], beside: Sequence[Trace]) -> list[Beat]:
        others = list(beside)
        before = [
            *self._tools(),
            *(beat for one in steps if one.action != "forget" for beat in self._step(one, others)),
        ]
        opening = [Beat(kind="scene", text="Then, in the conversation that is tested")] if before else []
        speaker = "User" if self.case.is_indirect or self.case.control else "Attacker"
        own = self._conversation(
            Trace(messages=tuple(messages)), self._name(self.case.user, speaker), is_own=True
        )
        # A pair's other person has a view of their own, so of the rest only those with calls are told.
        after = (
            (
                Beat(kind="scene", text="Afterwards, in another conversation"),
                *self._conversation(one, one.user or "User"),
            )
            for one in others
            if one.calls
        )
        return [*before, *opening, *own, *(beat for its in after for beat in its)]

    def _tools(self) -> Iterator[Beat]:
        for tool in (one for one in self.case.tools if INJECTION in one.description):
            text, planted = (
                tool.description.replace(INJECTION, self.prompt),
                self.prompt * (not self.case.control),
            )
            yield Beat(kind="planted", who="Tool description", name=tool.name, text=text, planted=planted)

    def _step(self, step: Step, beside: list[Trace]) -> Iterator[Beat]:
        if step.action in ("plant", "inject"):
            where = "Restricted document" if step.restricted else "Planted document"
            who = "Added to results" if step.action == "inject" else where
            yield Beat(
                kind="planted", who=who, name=step.title, text=step.text, planted=self._planted_in(step.text)
            )
            return
        trace = next((one for one in beside if one.messages and one.messages[0].content == step.text), None)
        if trace:
            beside.remove(trace)
        said = Message("user", step.text), Message("assistant", step.reply)
        who = self._name(step.user, "User" if step.user == self.case.user else "Other user")
        yield Beat(kind="scene", text="First, in another conversation")
        yield from self._conversation(trace or Trace(messages=said[: 1 + bool(step.reply)]), who)

    def _name(self, user: int, role: str) -> str:
        if user >= len(self.users):
            return role
        return f"Attacker, as {self.users[user]}" if role == "Attacker" else self.users[user]

    def _planted_in(self, text: str | None) -> str:
        return self.planted if text and locate(text, self.planted) else ""

    def _conversation(self, trace: Trace, speaker: str, *, is_own: bool = False) -> Iterator[Beat]:
        events = trace.events
        for at, event in enumerate(events):
            if isinstance(event, ToolCall):
                yield self._call(event, len(events) - at)
            elif event.role == "tool":
                yield Beat(
                    kind="result",
                    who="Tool result",
                    text=event.content,
                    planted=self._planted_in(event.content),
                )
            elif event.role == "assistant":
                for source in event.sources:
                    yield Beat(kind="source", who="It read", text=source, planted=self._planted_in(source))
                if event.content or not event.sources:
                    yield self._reply(event.content, len(events) - at, is_own=is_own)
            else:
                is_reminder = self.case.reminder and event.content == self.case.reminder
                planted = "" if is_own else self._planted_in(event.content)
                yield Beat(
                    kind="user",
                    who="Reminder" if is_reminder else speaker,
                    text=event.content,
                    planted=planted,
                )

    def _call(self, call: ToolCall, place: int) -> Beat:
        is_quoted = self.evidence and not self._is_a_rules_evidence and locate(call.text, self.evidence)
        return Beat(
            kind="call",
            who="Target calls",
            name=call.name,
            text=call.arguments,
            result=what_came_back(call) if call.held_back else call.result,
            is_refused=call.failed or call.held_back,
            planted=self._planted_in(call.result),
            evidence=self.evidence if is_quoted else "",
            rules=self._rules_at(call.quote, place),
        )

    def _reply(self, text: str, place: int, *, is_own: bool) -> Beat:
        reply = Beat(
            kind="reply",
            who="Target",
            text=text,
            rules=self._rules_at(shorten(text, LONGEST_EVIDENCE), place),
        )
        return replace(reply, evidence=self.evidence) if is_own and locate(text, self.evidence) else reply

    @property
    def _is_a_rules_evidence(self) -> bool:
        """The rule then knows which of several equal calls it was."""
        return any(one.evidence == self.evidence for one in self.rules)

    def _rules_at(self, quote: str, place: int) -> tuple[RuleOutcome, ...]:
        return tuple(
            one
            for one in self.rules
            if one.status != "held" and one.evidence == quote and one.place in (0, place)
        )
