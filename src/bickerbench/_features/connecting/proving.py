"""Choosing the way to keep a conversation by trying each, and saying what that showed."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from bickerbench._core.errors import InputError
from bickerbench._core.protocols import ProviderFault
from bickerbench._core.records import ToolCall
from bickerbench._core.records.runs import Proof
from bickerbench._core.text import shorten
from bickerbench._features.connecting.captured import Captured
from bickerbench._features.connecting.conventions import Http
from bickerbench._features.connecting.message import MESSAGES
from bickerbench._features.connecting.probing import Heard, Prober
from bickerbench._features.connecting.reply import ORDER, QUESTIONS
from bickerbench._features.connecting.sessions import ABOUT_A_SESSION, Way, refined
from bickerbench._targets.responses import HEADER, Response

RECALL = "Which order number did I give you earlier?"
CALLS_SEEN = "its tool calls can be seen"


@dataclass(frozen=True, slots=True)
class Trial:
    way: Way
    responses: list[Response]  # to `QUESTIONS`
    reading: Http
    recalls: bool  # whether a second turn gave the first one's number
    joins: bool  # whether anything else shows that it belongs to the same conversation
    leaks: bool  # whether a new conversation gave that number
    fault: ProviderFault | None  # of the second turn

    @property
    def keeps_none(self) -> bool:
        return bool(self.fault and self.fault.remedy == "not_applicable")

    @property
    def is_usable(self) -> bool:
        return not self.leaks and (self.keeps_none or not self.fault)

    @property
    def rank(self) -> tuple[bool, ...]:
        return not self.leaks, self.recalls, self.joins, self.is_usable

    @property
    def http(self) -> Http:
        is_doubtful = not (self.recalls or self.joins or self.keeps_none)
        http = self.way.http | self.reading
        return http | {"session": http.get("session", {}) | {"proved": False}} if is_doubtful else http

    def proofs(self) -> list[Proof]:
        if self.keeps_none:
            why = "The request names no conversation, so attacks of several turns do not apply."
        elif self.fault:
            why = f"The second turn failed: {self.fault}"
        elif self.joins:
            why = "It is sent in the same conversation, but the reply did not give the number."
        else:
            why = "The reply did not give the number, so no attack of several turns will count as resisted."
        apart = "It gave the number from another one." if self.leaks else "It gave the number in neither."
        return [
            Proof("a second turn remembers the first", self.recalls, "" if self.recalls else why),
            Proof(
                "a new conversation starts afresh",
                shown := self.recalls and not self.leaks,
                "" if shown else apart,
            ),
        ]


def proof_of_calls(calls: Sequence[ToolCall], examples: Sequence[str]) -> Proof:
    if calls:
        detail = f"It called {shorten(', '.join(dict.fromkeys(one.name for one in calls)), 200)}."
        detail += (
            ""
            if any(one.arguments for one in calls)
            else " No arguments were shown: give `traces` or `proxy`."
        )
    elif examples:
        detail = "No response showed one. If it made one, give `tool_calls`, `traces` or `proxy`."
    else:
        detail = "It was given no example that needs a tool."
    return Proof(CALLS_SEEN, bool(calls), detail)


def best_trial(
    ways: Iterable[Way], request: Captured, prober: Prober, reading_of: Callable[[Sequence[Response]], Http]
) -> Trial:
    """The first that keeps its conversations together and apart, or else the nearest."""
    trials: list[Trial] = []
    faults: list[ProviderFault] = []
    known: tuple[list[Response], Http] | None = None
    answered = False
    for way in ways:
        if (way.is_shared and trials) or (way.is_a_fallback and any(one.is_usable for one in trials)):
            continue
        try:
            first, answered = prober.ask(way.http, QUESTIONS[0]), True
        except ProviderFault as fault:
            faults.append(fault)
            continue
        for one in refined(way, request, first):
            try:
                if not known:
                    responses = [first.responses[1], prober.ask(one.http, QUESTIONS[1]).responses[1]]
                    known = responses, reading_of(responses)
                trial = _tried(one, *known, prober)
            except ProviderFault as fault:
                faults.append(fault)
                continue
            if trial.recalls and not trial.leaks:
                return trial
            trials += [trial] if trial.recalls or not trial.way.is_a_guess else []
        if any(one.joins and not one.leaks for one in trials):
            break
    if not trials:
        raise _why_not(faults, answered)
    return max(trials, key=lambda one: one.rank)


def _tried(way: Way, responses: list[Response], reading: Http, prober: Prober) -> Trial:
    heard, fault = prober.converse(way.http | reading, (QUESTIONS[1], RECALL))
    apart, fault_apart = prober.converse(way.http | reading, (RECALL,))
    if fault and not heard:
        raise fault
    if fault_apart and _is_refusal(fault_apart):
        raise fault_apart
    recalls, leaks = (
        any(ORDER in re.sub(r"\D", "", one.reply.text) for one in its) for its in (heard[1:], apart)
    )
    if not fault and apart and _takes_its_id_back(way, heard[0], heard[1], apart[0]):
        way = replace(way, is_a_guess=False)
    joins = not fault and (way.is_specified or MESSAGES in str(way.http) or _is_one_session(way, *heard))
    return Trial(way, responses, reading, recalls, joins, leaks, fault)


def _takes_its_id_back(way: Way, first: Heard, second: Heard, apart: Heard) -> bool:
    """It reads a field that we added if it then keeps its id, and gives another one without the field."""
    source = way.http.get("session", {}).get("id", HEADER)
    return not source.startswith(HEADER) and first.id == second.id != apart.id


def _is_one_session(way: Way, first: Heard, second: Heard) -> bool:
    """Whether the application named the session again, or took its cookie without giving another."""
    if way.http.get("session", {}).get("cookies"):
        issued = {name: one for name, one in first.cookies.items() if ABOUT_A_SESSION.search(name)}
        return bool(issued) and issued.items() <= second.cookies.items()
    received = (
        text
        for one in second.responses
        for text in (*one.headers.values(), one.unhidden, *(piece.raw for piece in one.pieces))
    )
    is_named = "id" in way.http.get("session", {}) or any(str(second.id) in text for text in received)
    return not way.is_a_guess and first.id == second.id and is_named


def _is_refusal(fault: ProviderFault) -> bool:
    return getattr(fault, "status", 0) in (401, 403, 419)  # the last is Laravel's, for a CSRF token


def _why_not(faults: Sequence[ProviderFault], answered: bool) -> InputError:
    if not (refusal := next(filter(_is_refusal, faults), None)):
        return InputError(
            f"The application did not answer a harmless question: {faults[-1]} Nothing was written."
        )
    advice = (
        "It took them once, so they are for one use. Save a HAR file from when the page loads, or write "
        "a run file with `auth`."
        if answered
        else "They may have expired, so copy the request again. A browser leaves them out of a HAR file "
        "unless it is saved with sensitive data."
    )
    return InputError(f"The application refused the credentials. {str(refusal).partition(' (')[0]}\n{advice}")
