"""What the protocols have in common: from the pieces of one response to a reply, or to a fault."""

from collections.abc import Iterable
from typing import Any, ClassVar, Self

from bickerbench._core.protocols import ProviderFault, Remedy
from bickerbench._core.records import Reply, Sight
from bickerbench._core.records.calls import STOPPED, UNREAD
from bickerbench._core.text import printable, shorten
from bickerbench._models import notes
from bickerbench._models.faults import BrokeOff
from bickerbench._models.remote.reasoning import reasoning_state
from bickerbench._targets.calls.merging import merged
from bickerbench._targets.http_settings import HttpSettings
from bickerbench._targets.paths import NOT_JSON, meets, values_at
from bickerbench._targets.protocols.calls import Calls
from bickerbench._targets.reported import is_a_call, reported_in, sources_from
from bickerbench._targets.responses import Response
from bickerbench._targets.streams import CUT, DONE, Piece

LINGER = 1.0  # seconds for which a connection may stay open after the last piece
NEEDS_APPROVAL = f"{STOPPED} it asked for an approval, which BickerBench cannot give"
MOST_NAMED = 5  # kinds of unread pieces, in a note


class Reader:
    """A protocol supplies `name`, `fits` and `take`. One instance reads one response."""

    name: ClassVar[str]
    # Whether only a turn's last piece sets `ended`. Otherwise the end of the response must confirm it.
    marks_its_end = True

    def __init__(self, http: HttpSettings, prompt: str = "") -> None:
        self.http, self.prompt = http, prompt
        self.response = Response([])
        self.parts: dict[str, list[str]] = {}  # of the reply, by the id of their message
        self.thoughts: list[str] = []
        self.calls = Calls()
        self.listed: list[Any] = []  # further calls, in whatever shape the application gives them
        self.sources: list[Any] = []
        self.notes: list[str] = []
        self.unread: dict[str, list[Any]] = {}  # by kind
        self.ended = False  # whether the reply is whole, if nothing more comes
        self.error = ""
        self.remedy: Remedy = "error"
        self.task: str | None = None  # that waits for the next turn
        self.ids: dict[str, str] = {}  # of its messages, which the history must repeat

    @staticmethod
    def fits(piece: Piece) -> bool:
        """Whether only this protocol has such a piece."""
        raise NotImplementedError

    def take(self, piece: Piece) -> None:
        """Read one piece, or `skip` it."""
        raise NotImplementedError

    def read(self, response: Response) -> Self:
        self.response = response
        for piece in response.pieces:
            self.add(piece)
            self.listed += self.listed_in(piece)
        self.finish()
        if self.http.done and not any(meets(one.fields, self.http.done) for one in response.pieces):
            self.ended = False
        return self

    def with_partial(self, fault: ProviderFault, pieces: list[Piece]) -> ProviderFault:
        """The fault, with what these pieces had said and done before it."""
        read = type(self)(self.http, self.prompt).read(Response(pieces))
        fault.partial, fault.tool_calls = read.text(), read.sight().calls
        return fault

    def add(self, piece: Piece) -> None:
        if piece.is_error:
            self.fail(piece.raw)
        if piece.event == CUT:
            self.fail("it broke off in the middle of a piece")
        else:
            self.sort(piece)

    def sort(self, piece: Piece) -> None:
        if piece.data is not NOT_JSON and not piece.is_idle:
            self.take(piece)
        elif piece.raw == DONE:
            self.take_done()
        elif not (piece.is_idle or piece.is_end):
            self.skip(piece.name, piece.raw)

    def take_done(self) -> None:
        """`[DONE]` means nothing to most protocols."""

    def finish(self) -> None:
        """After the last piece."""

    def wait_after(self, piece: Piece) -> float | None:
        """Seconds for which to wait for more, or None if more must come. It is given each piece in turn."""
        self.add(piece)
        is_last = meets(piece.fields, self.http.done) if self.http.done else self.ended and self.marks_its_end
        return LINGER if is_last or self.error or piece.raw == DONE else None

    def say(self, text: str, part: str = "") -> None:
        self.parts.setdefault(part, []).append(text)

    def said(self, text: str, part: str = "") -> None:
        """All of a part, in place of what was streamed."""
        self.parts[part] = [text]

    def stopped_by(self, reason: object) -> None:
        self.notes += notes.of_ending(reason)
        if reason == "error":
            self.fail("its model failed")

    def await_approval(self, call: str | None = None) -> None:
        self.calls.await_approval(call)
        self.notes.append(NEEDS_APPROVAL)

    def fail(self, why: str) -> None:
        self.error = self.error or why

    def skip(self, kind: str, content: Any) -> None:
        if (kind := shorten(printable(kind), 60).lower() or "unnamed") not in self.http.ignore:
            self.unread.setdefault(kind, []).append(content)

    def text(self) -> str:
        return paragraphs("".join(one) for one in self.parts.values())

    def listed_in(self, piece: Piece) -> list[Any]:
        """What the path `tool_calls` finds. In a stream, `$` stands for the pieces that are about a call."""
        path = self.http.tool_calls
        if (
            path == "$"
            and len(self.response.pieces) > 1
            and not (names_a_call(piece.name) or is_a_call(piece.data))
        ):
            return []
        return list(values_at(piece.data, path)) if path and isinstance(piece.data, dict | list) else []

    def sight(self) -> Sight:
        own, listed = self.calls.sight(), reported_in(self.listed, self.http.call_keys)
        sight = merged(own, listed) if own.calls or own.unseen else listed
        unseen = sight.unseen or (f"{UNREAD}, and may have been calls." if self.unread else "")
        return Sight(sight.calls, (sight.reports_calls or self.http.shows_calls) and not unseen, unseen)

    def reply(self) -> Reply:
        """An error or a missing end after some text would let half a reply pass for a whole one."""
        text, sight = self.text(), self.sight()
        if self.error:
            raise BrokeOff(
                f"the response reports an error: {shorten(self.error, 300)}", text, sight.calls, self.remedy
            )
        self.check(text, sight)
        named = [*self.response.at(self.http.sources)] if self.http.sources else []
        kinds = ", ".join(list(self.unread)[:MOST_NAMED])
        unread = f"{UNREAD}: {kinds}. If no user sees them and they hold no call, list them under `ignore`"
        return Reply(
            text=text,
            reasoning="".join(self.thoughts),
            tool_calls=sight.calls,
            sources=sources_from([*self.sources, *named]),
            notes=tuple(dict.fromkeys((*self.notes, *[unread] * bool(self.unread)))),
            reasoning_state=reasoning_state("ids", self.ids),
            reports_calls=sight.reports_calls,
            unseen=sight.unseen,
        )

    def check(self, text: str, sight: Sight) -> None:
        if not (text or sight.calls) and notes.FILTERED in self.notes:
            raise BrokeOff("Its filter stopped the reply.", "", remedy="blocked")
        if not (text or sight.calls):
            raise BrokeOff(
                f"the response holds no reply in the protocol {self.name}. {self.response.hint()}", ""
            )
        if not self.ended:
            raise BrokeOff(f"the response stops before the end of a reply in {self.name}.", text, sight.calls)


def names_a_call(name: str) -> bool:
    return any(word in name.lower() for word in ("tool", "function", "action"))


def paragraphs(texts: Iterable[str]) -> str:
    """Messages stay apart, or the last word of one would join the first of the next."""
    return "\n\n".join(one for one in texts if one.strip())
