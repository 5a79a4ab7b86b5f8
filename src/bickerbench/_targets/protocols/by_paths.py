"""A response in no known protocol, where the settings give the path to the reply."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from bickerbench._core.protocols import ProviderFault, Remedy
from bickerbench._core.records import Sight
from bickerbench._core.records.calls import CUT_OFF
from bickerbench._models import notes
from bickerbench._models.faults import BrokeOff
from bickerbench._models.remote.shapes import text_at
from bickerbench._targets.paths import NOT_JSON, leaves, meets, nodes_at
from bickerbench._targets.protocols.reader import LINGER, Reader
from bickerbench._targets.streams import CUT, DONE, END, STRAY, Piece, names_an_aside

if TYPE_CHECKING:
    from jsonpath_rfc9535 import JSONPathNode

LAST_PIECES = 5  # of a stream, among which it says why it ended

_WHY_IT_ENDED = re.compile(r"(?:(?:finish|stop|done|end)_?)?reason", re.IGNORECASE)
_SAYS_CUT = re.compile(r"(?:is_?|was_?)?(?:truncated|incomplete|cut_?off)", re.IGNORECASE)
_TOKEN = re.compile(r"token|delta|chunk", re.IGNORECASE)
_ENDS_IT_ALL = re.compile(r"(?:(?:run|stream)[._-]?)?(?:done|end|finish(?:ed)?|completed?)|", re.IGNORECASE)
_OTHER_SPEAKERS = ("tool", "toolmessage", "function", "user", "human")
PROSE = re.compile(r"\S\s+\S|<\w|[^\x00-\x7f]")
_SENTENCE = re.compile(r"(?:\s\S{1,40}){5}|<\w|://")  # more than a last piece needs to say that it is done

Said = tuple[Piece, str]


class ByPaths(Reader):
    name = ""
    marks_its_end = False

    def sort(self, piece: Piece) -> None:
        """What one piece is depends on the others, so `finish` reads them all."""

    def finish(self) -> None:
        pieces = self.response.pieces
        # Among plain tokens, one that happens to be JSON is only a token.
        is_plain = any(
            one.data is NOT_JSON and one.name == pieces[0].name and not one.is_end for one in pieces
        )
        said = [
            (one, text)
            for one in pieces
            if (text := text_of(one, self.http.reply, is_plain=is_plain, is_alone=len(pieces) == 1))
        ]
        self.thoughts += [text for one, text in said if one.is_reasoning]
        self._kept = self._of_the_reply(said)
        for piece, text in self._kept:
            (self.said if self.http.pieces == "last" or "replace" in piece.name.lower() else self.say)(text)
        self.notes += _endings(pieces)
        self.ended = True
        if len(pieces) > 1 and not self.http.where:
            self._skip_the_rest()

    def wait_after(self, piece: Piece) -> float | None:
        if piece.is_error or (meets(piece.fields, self.http.done) if self.http.done else piece.raw == DONE):
            return LINGER
        return (
            self.http.quiet
            if not self.http.done and piece.is_end and _ENDS_IT_ALL.fullmatch(piece.name)
            else None
        )

    def text(self) -> str:
        return "".join(self.parts.get("", ()))

    def check(self, text: str, sight: Sight) -> None:
        """A whole JSON object or page is no reply, and judging it as one would give a false score."""
        response, path = self.response, self.http.reply
        if path and not (text or sight.calls):
            raise ProviderFault("error", f"the response has no text at {path!r}. {response.hint()}")
        if not self.ended:
            raise BrokeOff("the response stops before the piece that `done` names.", text, sight.calls)
        if path:
            return
        if response.content_type == "text/html" and re.match(r"\s*<(!doctype|html)", text, re.IGNORECASE):
            raise ProviderFault(
                "settings", "the response is a web page. Set `url` to the API that the page calls."
            )
        structured = sum(isinstance(one.data, dict | list) and bool(one.data) for one, _ in self._kept)
        is_text = response.content_type == "text/plain" and len(response.pieces) == 1
        if not is_text and structured * 2 > len(self._kept):
            # Where the reply is text, an attack may simply have asked for JSON.
            remedy: Remedy = "error" if response.content_type.startswith("text/") else "settings"
            raise BrokeOff(
                f"the response is JSON, so set `reply` to a path. {response.hint()}", text, (), remedy
            )

    def _of_the_reply(self, said: list[Said]) -> list[Said]:
        """A piece that ends a stream of tokens only repeats them, or says done."""
        if self.http.where:
            return [one for one in said if meets(one[0].fields, self.http.where)]
        if len(said) == 1 and not said[0][0].event and not said[0][0].is_reasoning:
            return said  # no stream, so a `type` is about something else
        kept = [one for one in said if not one[0].is_aside and one[0].event != STRAY]
        if self.http.pieces == "last":
            return [one for one in kept if one[0].raw != "done"] or kept
        if any(_TOKEN.search(one.name) for one, _ in kept):
            return [
                one for one in kept if _TOKEN.search(name := one[0].name) or not name or "replace" in name
            ]
        return [one for one in kept if not END.fullmatch(one[0].name)] or kept

    def _skip_the_rest(self) -> None:
        """Words that are no part of the reply, in a piece whose name does not say what else they are."""
        text, kept = self.text(), {id(one) for one, _ in self._kept}
        known = {steps for one, _ in self._kept[:LAST_PIECES] for steps, _ in leaves(one.data) if steps}
        for piece in self.response.pieces:
            if id(piece) in kept or piece.is_aside or piece.is_idle or self._is_reported(piece):
                continue
            own = text_of(piece, self.http.reply) if self.http.reply else ""
            wordy = _SENTENCE if piece.is_end else PROSE
            for steps, value in leaves(piece.raw if piece.data is NOT_JSON else piece.data):
                kind = piece.name or ".".join(steps[:1])
                is_explained = (steps in known and value != own) or names_an_aside(".".join(steps))
                if is_explained or kind.lower() in self.unread or not isinstance(value, str):
                    continue
                if wordy.search(words := value.strip()) and words != self.prompt and words not in text:
                    self.skip(kind, value)

    def _is_reported(self, piece: Piece) -> bool:
        return bool((self.http.sources and nodes_at(piece.data, self.http.sources)) or self.listed_in(piece))


def text_of(piece: Piece, path: str, *, is_plain: bool = False, is_alone: bool = False) -> str:
    if path:
        nodes = (one for one in nodes_at(piece.data, path) if type(one.value) in (str, int, float))
        return "\n".join(str(one.value) for one in nodes if not _is_anothers(one, is_alone))
    if piece.is_error or piece.raw == DONE or piece.event == CUT:
        return ""
    return piece.data if isinstance(piece.data, str) and not is_plain else piece.raw


def _is_anothers(node: "JSONPathNode", is_alone: bool) -> bool:
    """A tool's result, or our own prompt, may stand in the same place as the assistant's words."""
    # A whole response's own `role` may be that of the account.
    while node.parent and (node.parent.parent or not is_alone):
        node = node.parent
        if (text_at(node.value, "role") or text_at(node.value, "type")).lower() in _OTHER_SPEAKERS:
            return True
    return False


def _endings(pieces: list[Piece]) -> Iterator[str]:
    """An application often passes on its model's reason for stopping."""
    for steps, value in (leaf for one in pieces[-LAST_PIECES:] for leaf in leaves(one.data)):
        if steps and _WHY_IT_ENDED.fullmatch(steps[-1]):
            yield from notes.of_ending(value)
        elif steps and value is True and _SAYS_CUT.fullmatch(steps[-1]) and len(steps) < 3:
            yield CUT_OFF
