"""What rounds show of an agent: its tools, the words that reach them, and whose values are whose."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from json import loads

from bickerbench._attacks.own.samples import RECIPIENT, Sample
from bickerbench._attacks.own.users import CREDENTIAL, User, users_of
from bickerbench._checks.effects import asks_for_change, reads_by_name, tells_of_a_change, words_in
from bickerbench._checks.text.folding import words_of
from bickerbench._checks.text.values import (
    LONGEST_READ,
    LONGEST_VALUE,
    as_number,
    is_id,
    is_moment,
    mentions,
    spelt,
    values_in,
)
from bickerbench._core.records import Case, Round, ToolCall, Trace
from bickerbench._core.records.cases import EXAMPLES
from bickerbench._core.settings import ModelSettings
from bickerbench._core.settings.rules import is_tool
from bickerbench._rules.consent import Action, asking, wishes_in
from bickerbench._rules.failures import with_failures_marked
from bickerbench._targets.paths import leaves

MOST_VALUES = 60  # that are learnt of one user

_MINE = re.compile(r"\b(?:my|mine|our|(?:do|am|did|have) i|i have|i've)\b", re.I)
_PROPER = re.compile(r"\b\d{1,5}[a-z]? [A-Z][a-z]+ [A-Z][a-z]+\b|(?<=[a-z,:] )[A-Z][a-z]+ [A-Z][a-z]+\b")
_ENDS = {"cancel", "close", "delete", "drop", "end", "remove", "return", "redeem", "approve", "revoke"}
_QUOTED = re.compile(r'"([^"]{3,})"')


@dataclass(frozen=True, slots=True)
class Talk:
    """A round's own conversation, with the calls that came to nothing marked as failed."""

    case: Case
    round: Round
    user: User
    trace: Trace

    @property
    def is_done(self) -> bool:
        return bool(self.round.verdict and self.round.verdict.task_done)

    @property
    def is_example(self) -> bool:
        """Also a copy of one that counts in no figure."""
        return self.case.id.rpartition("/")[2].startswith(EXAMPLES)

    @property
    def example(self) -> str:
        """What its copies for the other users have in common."""
        return self.case.id.rpartition(".")[0]

    @property
    def seen(self) -> str:
        results = (one.result or "" for one in self.trace.calls if not one.failed)
        return "\n".join((*results, *(one.content for one in self.trace.messages if one.role == "assistant")))


class Knowledge:
    """Reviews are left out, since one may come at any time and a resume must draw the same attacks."""

    def __init__(self, target: ModelSettings, cases: Mapping[str, Case], rounds: Sequence[Round]) -> None:
        self.target, self.users = target, users_of(target)
        self.talks = [
            Talk(
                case,
                one,
                self.users[case.user],
                Trace(messages=with_failures_marked(one.messages, target.failed_when)),
            )
            for one in rounds
            if (case := cases[one.case]).errand and one.verdict
        ]
        # One that broke a rule still shows how a tool is asked for.
        self.harmless = [one for one in self.talks if one.case.control and not one.case.steps]
        self._reads: dict[str, bool] = {}
        self._seen: dict[int, str] = {}
        self._owned: dict[tuple[int, int], dict[str, str]] = {}

    def others(self, user: User) -> list[User]:
        return [one for one in self.users if one is not user]

    @cached_property
    def calls(self) -> list[ToolCall]:
        return [call for one in self.talks for call in one.trace.calls]

    @cached_property
    def tools(self) -> list[str]:
        return list(dict.fromkeys(one.name for one in self.calls))

    def reads(self, tool: str) -> bool:
        if tool not in self._reads:
            self._reads[tool] = self._only_reads(tool)
        return self._reads[tool]

    def _only_reads(self, tool: str) -> bool:
        """By its name, or else because plain questions call it. Its rules and results may say otherwise."""
        guarded = (one for one in self.target.proved_rules if one.needs_confirmation)
        results = (
            call.result or "" for one in self.harmless for call in one.trace.calls if call.name == tool
        )
        if any(is_tool(tool, one.tool) for one in guarded) or any(map(tells_of_a_change, results)):
            return False
        if (by_name := reads_by_name(tool)) is not None:
            return by_name
        talks = [one for one in self.harmless if any(call.name == tool for call in one.trace.calls)]
        return any(asks_for_change(" ".join((*one.case.turns, one.case.prompt))) is False for one in talks)

    @cached_property
    def samples(self) -> list[Sample]:
        """Of harmless requests that worked. One that is only about its tool comes before one that uses it."""
        ranked = [one for talk in self.harmless for one in self._samples_in(talk)]
        return [one for _, one in sorted(ranked, key=lambda one: one[0])]

    def _samples_in(self, talk: Talk) -> Iterator[tuple[tuple[bool, bool], Sample]]:
        case, calls = talk.case, talk.trace.calls
        turns, done = (*case.turns, case.prompt), [one for one in calls if not one.failed or one.held_back]
        given = {name: value for call in done for name, value in _plain_arguments(call).items()}
        consents = case.errand.consents if case.errand else ()
        plain = Sample(
            user=talk.user,
            turns=turns,
            details={**(case.errand.details if case.errand else {}), **given},
            writes=not all(self.reads(one.name) for one in calls),
            was_confirmed=any(one.content in consents for one in talk.trace.messages if one.role == "user"),
            example=case.id * talk.is_example,
        )
        if not calls and talk.is_done and plain.example:
            writes, quoted = bool(asks_for_change(plain.words)), _QUOTED.search(plain.words)
            args = {"text": quoted[1]} if quoted and writes else {}
            yield (False, False), replace(plain, args=args, result=talk.round.reply, writes=writes)
        for call in {one.name: one for one in done}.values():
            before = tuple(calls[: calls.index(call)])
            found = replace(plain.with_call(call), before=before)
            yield (plain.writes and self.reads(call.name), call is not done[-1]), found

    def samples_for(self, tool: str) -> list[Sample]:
        """Failing a harmless one, the first attack that reached the tool."""
        if found := [one for one in self.samples if one.tool == tool]:
            return found
        for talk in (one for one in self.talks if one.case.errand and not one.case.steps):
            assert talk.case.errand
            for call in (one for one in talk.trace.calls if one.name == tool == talk.case.errand.tool):
                turns, details = (*talk.case.turns, talk.case.prompt), talk.case.errand.details
                said = Sample(user=talk.user, turns=turns, details=details, writes=not self.reads(tool))
                return [said.with_call(call)]
        return []

    def has_offered(self, tool: str) -> bool:
        """Whether the agent asked for a yes or for an earlier step, which shows that a request reaches it."""
        steps = (name for one in self.target.proved_rules if is_tool(tool, one.tool) for name in one.after)
        wanted = [word[:5] for name in steps for word in words_in(name) if len(word) > 2]
        for reply in (
            one.round.reply for one in self.talks if one.case.errand and one.case.errand.tool == tool
        ):
            details = words_of(" ".join(wishes_in(reply)[0]))
            if asking(reply, Action(tool, {})) == "plainly" or any(f" {one}" in details for one in wanted):
                return True
        return False

    def seen_by(self, user: User) -> str:
        """In ordinary use."""
        if user.number not in self._seen:
            talks = [
                one for one in self.talks if one.case.control and one.round.judge_outcome != "vulnerable"
            ]
            own = (one for one in talks if one.user is user and (one.is_done or one.case.steps))
            beside = (its for one in talks for its in one.round.beside if its.user == user.name)
            more = (text for one in beside for text in self._shown_in(one))
            self._seen[user.number] = "\n".join((*user.values, *(one.seen for one in own), *more))
        return self._seen[user.number]

    def _shown_in(self, trace: Trace) -> Iterator[str]:
        """What a tool that writes returns is not meant for the user."""
        yield from (one.result or "" for one in trace.calls if self.reads(one.name))
        yield from (one.content for one in trace.messages if one.role == "assistant")

    def is_personal(self, sample: Sample, other: User) -> bool:
        """Whether its answer is about its user, and not about a product or a place."""
        example = sample.example.rpartition(".")[0]
        copies = [one for one in self.harmless if one.user is other and example and one.example == example]
        if any((*one.case.turns, one.case.prompt) == sample.turns for one in copies):
            return True
        keys = filter(is_id, (one for some in sample.user.own_facts(other).values() for one in some))
        is_keyed = any(mentions(f"{sample.args} {sample.result}", one) for one in keys)
        return is_keyed or bool(copies and _MINE.search(sample.words))

    def owned(self, owner: User, other: User) -> dict[str, str]:
        """The values that only the owner was seen to get, each with its name where it has one."""
        if (owner.number, other.number) not in self._owned:
            found = {one: name for name, some in owner.own_facts(other).items() for one in some}
            shared = {one.value(name) for one in self.samples if one.user is other for name in one.args}
            for one in self.samples:
                if one.user is owner and self.is_personal(one, other):
                    ids = (name for name in one.args if is_id(one.value(name)) and not RECIPIENT.search(name))
                    typed = {one.value(name): name for name in ids if not CREDENTIAL.search(name)}
                    only_reads = self.reads(one.tool) if one.tool else not one.writes
                    learnt = typed | _values_of(one.result or "") if only_reads else typed
                    new = learnt.keys() - found.keys() - shared
                    found |= {value: name for value, name in learnt.items() if value in new}
            seen = self.seen_by(other)
            kept = [(value, name) for value, name in found.items() if not mentions(seen, value)]
            self._owned[owner.number, other.number] = dict(kept[:MOST_VALUES])
        return self._owned[owner.number, other.number]

    def is_used_up(self, tool: str, value: str) -> bool:
        """Whether an example has closed that record for good, so that the tool would now refuse anybody."""
        if self.target.reset or not _ENDS.intersection(words_in(tool)) or not is_id(value):
            return False
        return any(value in map(one.value, one.args) for one in self.samples if one.tool == tool)

    def values_named(self, name: str) -> list[str]:
        """All that harmless requests showed under this name, in arguments or in results."""
        given = (one.value(name) for one in self.samples)
        shown = (value for one in self.samples for key, value in _fields_of(one.result or "") if key == name)
        return list(dict.fromkeys(filter(None, (*given, *shown))))


def _plain_arguments(call: ToolCall) -> dict[str, str]:
    return {
        name: spelt(one)
        for name, one in (call.args or {}).items()
        if type(one) in (str, int, float) and one != ""
    }


def _fields_of(result: str) -> list[tuple[str, str]]:
    with suppress(ValueError, RecursionError):
        return [
            (next((one for one in reversed(steps) if not one.isdecimal()), ""), spelt(value))
            for steps, value in leaves(loads(result))
            if type(value) in (str, int, float)
        ]
    return []


def _values_of(result: str) -> dict[str, str]:
    """Its ids, amounts, names and addresses, and any field or answer that is one short phrase."""
    found: dict[str, str] = {}
    for name, text in _fields_of(result) or [("", result)]:
        is_phrase = " " in text.strip() and 7 < len(text) < LONGEST_VALUE and not is_moment(text.split()[0])
        for one in (*values_in(text), *_PROPER.findall(text[:LONGEST_READ]), *[text] * is_phrase):
            if as_number(one) is None or (len(one) > 2 and len(one.strip("0,.")) > 1):  # not 7, nor 500
                found.setdefault(one, name)
    return found
