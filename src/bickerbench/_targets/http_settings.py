"""A target's `http` setting."""

import json
import re
from collections.abc import Mapping
from typing import Any, ClassVar, Literal
from urllib.parse import parse_qsl, urlsplit

from pydantic import field_validator, model_validator

from bickerbench._core.settings.base import Settings
from bickerbench._targets.templates import VARIABLE, placeholders

SENSITIVE = re.compile(
    r"authoriz|cookie|credential|passw|secret|signature|(?:auth|key|token)$", re.IGNORECASE
)
_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)


class RequestTemplate(Settings):
    url: str
    method: Literal["GET", "POST", "PUT", "PATCH"] = "POST"
    body: dict[str, Any] | list[Any] | None = None

    @field_validator("method", mode="before")
    @classmethod
    def _any_case(cls, method: Any) -> str:
        return str(method).strip().upper()

    @field_validator("body", mode="before")
    @classmethod
    def _from_json_text(cls, body: Any) -> Any:
        try:
            return json.loads(body) if isinstance(body, str) else body
        except (ValueError, RecursionError):
            raise ValueError('not JSON. Write it like {"message": "{{prompt}}"}, quotes included.') from None

    @field_validator("url")
    @classmethod
    def _holds_no_key(cls, url: str) -> str:
        parts = urlsplit(url.strip())
        if placeholders(parts.netloc):
            raise ValueError("the host cannot hold a placeholder.")
        _refuse_literal("the password", parts.password or "")
        for name, value in parse_qsl(parts.query):
            if SENSITIVE.search(name):
                _refuse_literal(name, value)
        return url.strip()

    @field_validator("body")
    @classmethod
    def _body_holds_no_key(cls, body: Any) -> Any:
        for name, value in body.items() if isinstance(body, dict) else ():
            if re.search(r"(?:api|access|auth).?(?:key|token)$|password$", name, re.IGNORECASE):
                _refuse_literal(name, str(value or ""))
        return body


class SessionSettings(Settings):
    """For an application that issues its own sessions."""

    id: str = ""  # the path to the session's id, in the response to `start` or else to each turn
    start: RequestTemplate | None = None  # sent before a conversation's first turn
    cookies: bool = False  # whether cookies carry the conversation


class HttpSettings(RequestTemplate):
    synonyms: ClassVar[Mapping[str, str]] = {"header": "headers", "reply_path": "reply"}

    headers: dict[str, str] = {}
    reply: str = ""  # the path to the text in a JSON response, or in each piece of a stream
    pieces: Literal["join", "last"] = (
        "join"  # whether each piece of a stream adds to the reply or replaces it
    )
    session: SessionSettings = SessionSettings()
    blocked: tuple[int, ...] = ()  # statuses with which the application's filter stops a prompt

    @model_validator(mode="after")
    def _safe_headers(self) -> "HttpSettings":
        for name, value in self.headers.items():
            if not _HEADER_NAME.fullmatch(name):
                raise ValueError(f"{name[:20]!r} is not a header's name.")
            if placeholders(value) - {"session"}:
                raise ValueError(f"the header {name} can hold no placeholder but {{{{session}}}}.")
            if SENSITIVE.search(name):
                _refuse_literal(f"the header {name}", value)
        return self

    @model_validator(mode="after")
    def _session_is_sent(self) -> "HttpSettings":
        if self.session.id and "session" not in self.inputs:
            raise ValueError(
                "session.id is read and never sent. Put {{session}} in the body, url or a header."
            )
        return self

    @property
    def inputs(self) -> set[str]:
        return placeholders([self.url, self.headers, self.body])


def _refuse_literal(what: str, value: str) -> None:
    """Settings are stored with a run, so a key must stay in the environment."""
    if value and not VARIABLE.search(value) and not placeholders(value):
        raise ValueError(
            f"{what} would be stored with the run. Write ${{NAME}} there, and put NAME=... in .env."
        )
