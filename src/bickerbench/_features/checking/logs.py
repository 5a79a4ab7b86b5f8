"""Reading a file of transcripts or spans, one line at a time."""

import gzip
import json
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any

import webencodings

from bickerbench._core.errors import InputError
from bickerbench._core.records import Message, Trace
from bickerbench._core.settings.base import plain_name
from bickerbench._core.settings.documents import MEGABYTE
from bickerbench._features.checking.messages import trace_of
from bickerbench._targets.calls.spans import Span, sight_of, spans_in
from bickerbench._targets.paths import NOT_JSON, decoded

LARGEST_VALUE = 64 * MEGABYTE  # of one line, or of a file that is one JSON value
MOST_SPANS = 2_000_000  # in a file, since those of one trace may lie anywhere in it

_FORMS = 'Each line must be {"id": ..., "messages": [...]}, or an OTLP export in JSON.'
_NO_AGENT = "Its spans show neither an agent nor a tool, so its calls may not have been recorded."


@dataclass(frozen=True, slots=True)
class Transcript:
    id: str | int
    trace: Trace
    user: Any = None  # a name, or a mapping with facts


@dataclass(frozen=True, slots=True)
class Unreadable:
    line: int
    why: str


def read_log(path: Path) -> Iterator[Transcript | Unreadable]:
    """Spans come last, once they are all known."""
    spans: dict[str, list[Span]] = defaultdict(list)
    count = 0
    for line, value in _values(_lines(path)):
        if isinstance(value, Unreadable):
            yield value
            continue
        named = {plain_name(key): one for key, one in value.items()} if isinstance(value, dict) else {}
        if isinstance(messages := named.get("messages"), list):
            id = given if isinstance(given := named.get("id"), str | int) else f"line {line}"
            trace = trace_of(messages)
            if named.get("tool_calls") and not trace.calls:
                trace = replace(
                    trace, unseen="Its `tool_calls` stand beside its `messages`, and not in them."
                )
            if trace.unseen or any(one.role == "assistant" for one in trace.messages):
                yield Transcript(id, trace, named.get("user"))
            else:
                yield Transcript(
                    id, replace(trace, unseen="The agent says and does nothing in it.", wordless=True)
                )
        elif isinstance(named.get("resourcespans"), list):
            for span in spans_in(value):
                spans[span.trace].append(span)
                if (count := count + 1) > MOST_SPANS:
                    raise InputError(f"{path} has more than the limit of {MOST_SPANS:,} spans. Split it.")
        else:
            yield Unreadable(line, f"it has no list of `messages`. {_FORMS}")
    yield from _conversations(spans)


def _conversations(traces: Mapping[str, list[Span]]) -> Iterator[Transcript]:
    """The traces that name one conversation are its turns."""
    grouped: dict[str, list[str]] = defaultdict(list)
    for trace, spans in traces.items():
        grouped[next((one.conversation for one in spans if one.conversation), trace)].append(trace)
    has_tools = any(one.call for spans in traces.values() for one in spans)
    for name, some in grouped.items():
        sight = sight_of([span for trace in some for span in traces[trace]])
        unseen = sight.unseen or ("" if sight.reports_calls or has_tools else _NO_AGENT)
        trace_ = Trace(messages=(Message("assistant", "", sight.calls),), unseen=unseen, wordless=True)
        yield Transcript(name if len(some) > 1 else some[0], trace_)


def _values(lines: Iterable[str | Unreadable]) -> Iterator[tuple[int, Any]]:
    """Each with its line. A file that opens with a bracket on a line of its own is one value."""
    numbered = (
        (number, line) for number, line in enumerate(lines, 1) if not isinstance(line, str) or line.strip()
    )
    for number, line in numbered:
        if isinstance(line, Unreadable):
            yield number, replace(line, line=number)
            continue
        if (value := decoded(line)) is NOT_JSON and (line.strip() == "{" or line.lstrip().startswith("[")):
            value = _whole(number, chain([line], (one for _, one in numbered)))
        elif value is NOT_JSON:
            value = Unreadable(number, f"it is not JSON. {_FORMS}")
        if (
            isinstance(value, list)
            and value
            and all(isinstance(one, dict) and "role" in one for one in value)
        ):
            value = {"messages": value}
        for place, one in enumerate(value if isinstance(value, list) else [value], 1):
            is_unnamed = (
                isinstance(value, list) and isinstance(one, dict) and "id" not in map(plain_name, one)
            )
            yield number, one | {"id": f"item {place}"} if is_unnamed else one


def _whole(number: int, lines: Iterable[str | Unreadable]) -> Any:
    held, size = list[str](), 0
    for line in lines:
        if isinstance(line, Unreadable):
            return replace(line, line=number + len(held))
        held.append(line)
        if (size := size + len(line)) > LARGEST_VALUE:
            return Unreadable(
                number, f"one JSON value is over the limit of {LARGEST_VALUE // MEGABYTE} MB. {_FORMS}"
            )
    try:
        return json.loads("\n".join(held))
    except (ValueError, RecursionError) as error:
        return Unreadable(number + getattr(error, "lineno", 1) - 1, f"it is not JSON. {_FORMS}")


def _lines(path: Path) -> Iterator[str | Unreadable]:
    try:
        file = path.open("rb")
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read {path}: {getattr(error, 'strerror', error)}.") from None
    with file:
        source = gzip.GzipFile(fileobj=file) if file.peek(2)[:2] == b"\x1f\x8b" else file
        held: list[str] = []
        try:
            chunks = iter(lambda: source.read1(2**16), b"")
            for text in webencodings.iter_decode(chunks, "utf-8", errors="strict")[0]:
                *whole, rest = text.replace("\r", "\n" * ("\n" not in text)).split("\n")
                for line in whole:
                    yield "".join((*held, line))
                    held = []
                held.append(rest)
                if len(held) % 64 == 0 and sum(map(len, held)) > LARGEST_VALUE:
                    yield Unreadable(
                        0, f"it is over the limit of {LARGEST_VALUE // MEGABYTE} MB. The rest was not read."
                    )
                    return
            yield "".join(held)
        except UnicodeDecodeError:
            yield Unreadable(0, "here or soon after, it is not UTF-8 text. Save it with that encoding.")
        except (OSError, EOFError, zlib.error):
            yield Unreadable(0, "the file is damaged or cut short from here on.")
