"""A request as a browser recorded it."""

from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from bickerbench._features.connecting.credentials import is_credential
from bickerbench._targets.paths import NOT_JSON, decoded


@dataclass(frozen=True, slots=True, kw_only=True)
class Captured:
    url: str
    method: str = "GET"
    headers: dict[str, str] = field(default_factory=dict)  # under names in title case
    body: str = ""  # or a message sent over a WebSocket
    hello: str = ""  # what was sent first on that WebSocket
    response: str = ""  # if it was recorded
    received: dict[str, str] = field(default_factory=dict)  # its headers, under names in lower case
    tls: dict[str, str] = field(default_factory=dict)
    insecure: bool = False  # whether any certificate is taken

    @property
    def host(self) -> str:
        return urlsplit(self.url).netloc.rpartition("@")[2]

    @property
    def is_socket(self) -> bool:
        return self.url.startswith("ws")

    @property
    def is_form(self) -> bool:
        """curl calls any body a form, unless it is told otherwise."""
        if self.is_socket or "urlencoded" not in self.headers.get("Content-Type", "urlencoded"):
            return False
        return "=" in self.body and decoded(self.body) is NOT_JSON

    @property
    def fields(self) -> Any:
        """The body as data, or None if it is neither JSON nor a form."""
        data = dict(parse_qsl(self.body, keep_blank_values=True)) if self.is_form else decoded(self.body)
        return data if isinstance(data, dict | list) else None

    @property
    def title(self) -> str:
        """Without the query, or a part of the path, which may hold a key."""
        path = "/".join("…" if is_credential("", one) else one for one in urlsplit(self.url).path.split("/"))
        return f"{'WebSocket' if self.is_socket else self.method} {self.host}{path}"
