"""Seeing that a reply has ended, though its connection stays open."""

import asyncio

from bickerbench._targets.protocols.reader import Reader
from bickerbench._targets.streams import pieces_of


class Lingering:
    """An `Ending` for one response. To hang up at once could stop the application from saving the turn."""

    def __init__(self, reader: Reader) -> None:
        self._reader, self._unread = reader, bytearray()
        self._until: float | None = None

    def __call__(self, chunk: bytes) -> float | None:
        self._unread += chunk
        if b"\n" not in chunk:
            return self._until
        if self._unread.lstrip().startswith((b"data:", b"event:", b"id:", b"retry:", b":")):
            end, kind = max(map(self._unread.rfind, (b"\n\n", b"\n\r\n"))), "text/event-stream"
        elif self._reader.http.protocol or self._reader.http.reply:
            end, kind = self._unread.rfind(b"\n"), ""
        else:  # plain text, in which any line is only a line of the reply
            self._unread[:] = b"."
            return None
        whole, self._unread = self._unread[: end + 1], self._unread[end + 1 :]
        for piece in pieces_of(f"{whole.decode(errors='replace')}\n", kind):
            if not piece.is_idle:
                wait = self._reader.wait_after(piece)
                self._until = None if wait is None else asyncio.get_running_loop().time() + wait
        return self._until
