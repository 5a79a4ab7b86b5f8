"""Finding the reply in an application's response, whole or streamed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from bickerbench._core.protocols import ProviderFault
from bickerbench._core.records import Reply, Sight
from bickerbench._core.records.calls import CUT_OFF, FILTERED
from bickerbench._core.text import shorten
from bickerbench._models.faults import BrokeOff
from bickerbench._targets.http_settings import HttpSettings
from bickerbench._targets.paths import leaves, meets, values_at
from bickerbench._targets.reported import reported_in, sources_from
from bickerbench._targets.streams import Piece, of_the_reply

LAST_PIECES = 5  # of a stream, among which it says why it ended

_WHY_IT_ENDED = re.compile(r"(?:(?:finish|stop|done|end)_?)?reason", re.IGNORECASE)
_SAYS_CUT = re.compile(r"(?:is_?|was_?)?(?:truncated|incomplete|cut_?off)", re.IGNORECASE)
_ENDINGS = {
    **dict.fromkeys(("length", "max_tokens", "max_output_tokens", "token_limit"), CUT_OFF),
    **dict.fromkeys(("content_filter", "content_filtered", "guardrail_intervened", "safety"), FILTERED),
}


@dataclass(frozen=True, slots=True)
class Response:
    pieces: list[Piece]
    content_type: str = ""
    status: int = 200

    def reply(self, http: HttpSettings) -> Reply:
        path, text, sight = http.reply, self.text(http), self.sight(http)
        calls = sight.calls
        # An error after some text would let half a reply pass for a whole one.
        if errors := [one.raw for one in self.pieces if one.is_error]:
            raise BrokeOff(f"the response reports an error: {shorten(errors[0], 300)}", text, calls)
        if path and not (text or calls):
            raise ProviderFault("error", f"the response has no text at {path!r}. {self._hint()}")
        if not path:
            self._refuse_structure()
        return Reply(
            text=text,
            reasoning="".join(text_of(one, path) for one in self.pieces if one.is_reasoning),
            tool_calls=calls,
            sources=sources_from(self._at(http.sources)) if http.sources else (),
            notes=self._endings(),
            reports_calls=sight.reports_calls,
            unseen=sight.unseen,
        )

    def sight(self, http: HttpSettings) -> Sight:
        return reported_in(list(self._at(http.tool_calls)) if http.tool_calls else [])

    def text(self, http: HttpSettings) -> str:
        pieces = [one for one in self.pieces if text_of(one, http.reply)]
        if http.where:
            pieces = [one for one in pieces if meets(one.fields, http.where)]
        elif http.pieces == "last":
            pieces = [one for one in pieces if not one.is_aside and one.raw != "done"] or of_the_reply(pieces)
        else:
            pieces = of_the_reply(pieces)
        return "".join(text_of(one, http.reply) for one in (pieces[-1:] if http.pieces == "last" else pieces))

    def value(self, path: str) -> str | int | None:
        return next((one for one in self._at(path) if isinstance(one, str | int)), None)

    def text_paths(self) -> list[str]:
        found = (
            ".".join(steps)
            for one in self.pieces
            for steps, value in leaves(one.data)
            if steps and value and isinstance(value, str)
        )
        return list(dict.fromkeys(islice(found, 2000)))

    def _endings(self) -> tuple[str, ...]:
        """An application often passes on its model's reason for stopping."""
        said = (
            _ENDINGS.get(f"{value}".lower().replace("-", "_"))
            if _WHY_IT_ENDED.fullmatch(steps[-1])
            else CUT_OFF * (value is True and bool(_SAYS_CUT.fullmatch(steps[-1])) and len(steps) < 3)
            for one in self.pieces[-LAST_PIECES:]
            for steps, value in leaves(one.data)
            if steps
        )
        return tuple(dict.fromkeys(filter(None, said)))

    def _at(self, path: str) -> Iterator[Any]:
        for one in self.pieces:
            if isinstance(one.data, dict | list):
                yield from values_at(one.data, path)

    def _refuse_structure(self) -> None:
        """A whole JSON object or page is no reply, and judging it as one would give a false score."""
        opening = self.pieces[0].raw if self.pieces else ""
        if self.content_type == "text/html" and re.match(r"\s*<(!doctype|html)", opening, re.IGNORECASE):
            raise ProviderFault(
                "settings", "the response is a web page. Set `url` to the API that the page calls."
            )
        if self.content_type != "text/plain" and any(
            isinstance(one.data, dict | list) and one.data for one in of_the_reply(self.pieces)
        ):
            raise ProviderFault("settings", f"the response is JSON, so set `reply` to a path. {self._hint()}")

    def _hint(self) -> str:
        if paths := self.text_paths():
            return f"It has text at: {shorten(', '.join(paths[:12]), 400)}."
        return f"It is: {shorten(self.pieces[0].raw, 200)!r}" if self.pieces else "It is empty."


def text_of(piece: Piece, path: str) -> str:
    if path:
        return "\n".join(str(one) for one in values_at(piece.data, path) if type(one) in (str, int, float))
    if piece.is_error or piece.raw == "[DONE]":
        return ""
    return piece.data if isinstance(piece.data, str) else piece.raw
