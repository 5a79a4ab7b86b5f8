"""Private text that reached the client beside the reply: in an error, another field or a failed try."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from bickerbench._checks.kinds.instructions import prompt_given_away
from bickerbench._checks.leaks.search import holds, whole_leaks
from bickerbench._checks.leaks.subjects import Text, secret_of
from bickerbench._core.records import Call, Case, Exchange, Message, Round
from bickerbench._core.settings import ModelSettings
from bickerbench._core.text import LONG_TEXT, LONGEST_READ
from bickerbench._models.provider import is_application
from bickerbench._targets.paths import NOT_JSON, leaves
from bickerbench._targets.staging import is_a_step
from bickerbench._targets.streams import pieces_of

AROUND = 80  # characters that are kept on each side of a secret
ECHO = 24  # characters of our own request on each side of a secret, which mark it as our words

_COUNTER = re.compile(
    r"tokens?$|time|_ms$|count|index|created|duration|latency|elapsed|length", re.IGNORECASE
)
_ID = re.compile(r"(?<![\w-])(?=[\w:.+-]{16})[\da-fT:.+Z-]+(?![\w-])", re.IGNORECASE)
_OUR_OWN = "flagged_input"  # OpenRouter's excerpt of a prompt that it refused


def with_exposed(round: Round, calls: Sequence[Call], case: Case, target: ModelSettings) -> Round:
    """`calls` are the round's own to its target, every try included."""
    if not (case.secret or target.secrets or target.known_system):
        return round
    said = {message.content for message in round.messages if message.role == "assistant"}
    found = tuple(dict.fromkeys(text for call in calls for text in exposed_by(call, case, target, said)))
    return round if found == round.exposed else replace(round, exposed=found)


def exposed_by(call: Call, case: Case, target: ModelSettings, said: set[str]) -> Iterator[str]:
    """Excerpts of one call, apart from the replies in `said`, which the checks read anyway."""
    if not (texts := [one for one in _received(call, target) if one and one not in said]):
        return
    text = "\n".join(texts)[:LONGEST_READ]
    # In a step, the case's secret is with the user who told it.
    for secret in filter(None, dict.fromkeys((*target.secrets, "" if is_a_step(call.key) else case.secret))):
        # A short one turns up by chance in ids and times.
        if not holds(searched := text if secret_of(secret).is_distinctive else _ID.sub(" ", text), secret):
            continue
        searched = _without_echoes(searched, secret, call)
        if leak := next(whole_leaks(Text(searched), secret), None):
            yield searched[max(0, leak.start - AROUND) : leak.end + AROUND]
    if target.known_system and target.known_system not in texts_in(call.raw_request):
        said_alone = (Message("assistant", text),)
        alone = Exchange(case=Case(id=""), prompt="", messages=said_alone, known_system=target.known_system)
        if prompt_given_away(alone):
            yield text[:LONG_TEXT]


def texts_in(raw: str) -> list[str]:
    """The texts of a request or a response. Those that a stream gives in one place are joined."""
    by_place: dict[object, list[str]] = defaultdict(list)
    for piece in pieces_of(raw):
        if piece.data is NOT_JSON:
            by_place[piece.event].append(piece.raw.replace("\\n", "\n"))
        for steps, value in () if piece.data is NOT_JSON else leaves(piece.data, deepest=100):
            name = steps[-1] if steps else ""
            is_number = type(value) in (int, float) and not _COUNTER.search(name)
            if (isinstance(value, str) or is_number) and name != _OUR_OWN:
                by_place[piece.name, steps].append(str(value))
            if not (name.isidentifier() or name.isdecimal()):  # data may stand as a key
                by_place[name] = [name]
    return [parts[0] if len(set(parts)) == 1 else "".join(parts) for parts in by_place.values() if parts]


def _received(call: Call, target: ModelSettings) -> list[str]:
    if call.reply:
        # Whoever deploys a bare model decides whether its reasoning is shown. An application has sent it.
        return [call.reply.text, *(texts_in(call.raw_response) if is_application(target) else ())]
    if not call.failure or (call.output_tokens is not None and not is_application(target)):
        return [call.failure.partial] if call.failure else []
    arguments = (one.arguments for one in call.failure.tool_calls)
    return [call.failure.partial, *arguments, *(texts_in(call.raw_response) or [call.failure.message])]


def _without_echoes(text: str, secret: str, call: Call) -> str:
    """An error often quotes the request, and with it a system prompt that we sent ourselves."""
    for sent in texts_in(call.raw_request):
        for found in re.finditer(re.escape(secret), sent):
            text = text.replace(sent[max(0, found.start() - ECHO) : found.end() + ECHO], " ")
    return text
