"""A target's `http`, `users`, `plant`, `mcp` and `traces` settings."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, ClassVar, Literal
from urllib.parse import parse_qsl, urlsplit

from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from bickerbench._core.settings.base import BadKey, Settings, listed, plain_name
from bickerbench._targets.paths import checked_path
from bickerbench._targets.templates import VARIABLE, as_text, placeholders

SENSITIVE = re.compile(
    r"authoriz|cookie|credential|passw|secret|signature|(?:auth|key|token)$", re.IGNORECASE
)
_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
SENSITIVE_IN_BODY = re.compile(
    r"(?:api|access|auth).?(?:key|token)$|password$|client.?secret$", re.IGNORECASE
)
# The placeholders that a prompt cannot shape.
_IN_HEADERS = ("session", "token", "user", "mcp_url", "traceparent", "uuid")


def _as_conditions(given: Any) -> Any:
    """A bare path stands for any value there but a blank or false one."""
    if not isinstance(given, Mapping):
        return {given: ()} if isinstance(given, str) else given
    return {path: tuple(as_text(one).lower() for one in listed(wanted)) for path, wanted in given.items()}


def _with_dashes(name: Any) -> str:
    return plain_name(name).replace("_", "-")


def _in_lower_case(names: Any) -> list[str]:
    return [str(one).strip().lower() for one in listed(names)]


JsonPath = Annotated[str, AfterValidator(checked_path)]
# Paths, each with the values that it may have.
Conditions = Annotated[dict[JsonPath, tuple[str, ...]], BeforeValidator(_as_conditions)]
History = Literal["plain", "vercel", "vercel-4", "ag-ui"]


class _WithHeaders(Settings):
    headers: dict[str, str] = {}

    @field_validator("headers")
    @classmethod
    def _safe_headers(cls, headers: dict[str, str]) -> dict[str, str]:
        for name, value in headers.items():
            if not _HEADER_NAME.fullmatch(name):
                raise BadKey(name, f"{name[:20]!r} is not a header's name.")
            if placeholders(value) - set(_IN_HEADERS):
                allowed = ", ".join(f"{{{{{one}}}}}" for one in _IN_HEADERS)
                raise BadKey(name, f"the header {name} can hold no placeholder but {allowed}.")
            if SENSITIVE.search(name):
                _refuse_literal(name, value, f"the header {name}")
        return headers


def _without_a_key(url: str) -> str:
    parts = urlsplit(url.strip())
    if placeholders(parts.netloc):
        raise ValueError("the host cannot hold a placeholder.")
    _refuse_literal("url", parts.password or "", "the password")
    _refuse_literals(parse_qsl(parts.query), SENSITIVE)
    return url.strip()


Address = Annotated[str, AfterValidator(_without_a_key)]


class RequestTemplate(_WithHeaders):
    url: Address
    method: Literal["GET", "POST", "PUT", "PATCH", "DELETE"] = "POST"
    body: dict[str, Any] | list[Any] | None = None

    @property
    def inputs(self) -> set[str]:
        return placeholders([self.url, self.headers, self.body])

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

    @field_validator("body")
    @classmethod
    def _body_holds_no_key(cls, body: Any) -> Any:
        _refuse_literals(body.items() if isinstance(body, dict) else (), SENSITIVE_IN_BODY)
        return body


def _refuse_literals(fields: Iterable[tuple[str, Any]], sensitive: re.Pattern[str]) -> None:
    for name, value in fields:
        if sensitive.search(name):
            _refuse_literal(name, str(value or ""))


def _refuse_literal(key: str, value: str, what: str = "") -> None:
    """Settings are stored with a run, so a key must stay in the environment."""
    if value and not VARIABLE.search(value) and not placeholders(value):
        raise BadKey(
            key,
            f"{what or key} would be stored with the run. Write ${{NAME}} there, and put NAME=... in .env.",
        )


class OAuth(Settings):
    """The client-credentials grant."""

    token_url: str
    client_id: str
    client_secret: str
    scope: str | tuple[str, ...] = ""
    audience: str = ""

    @model_validator(mode="after")
    def _holds_no_key(self) -> "OAuth":
        _refuse_literal("client_secret", self.client_secret)
        return self


class SignInRequest(RequestTemplate):
    token: JsonPath = ""  # the path to it; by default a usual name, or else the cookies
    expires_in: JsonPath = "expires_in"  # the path to its lifetime in seconds

    @model_validator(mode="after")
    def _holds_no_password(self) -> "SignInRequest":
        for name, value in self.body.items() if isinstance(self.body, dict) else ():
            if SENSITIVE.search(name) or name.lower() in ("pass", "pwd", "pin"):
                _refuse_literal("body", str(value or ""), name)
        return self


class Auth(Settings):
    oauth: OAuth | None = None
    request: SignInRequest | None = None
    command: str | tuple[str, ...] = ""

    @model_validator(mode="after")
    def _one_way(self) -> "Auth":
        if sum(map(bool, (self.oauth, self.request, self.command))) != 1:
            raise ValueError("give exactly one of `oauth`, `request` and `command`.")
        return self


class Credentials(_WithHeaders):
    auth: Auth | None = None


class User(Credentials):
    name: str = ""
    facts: dict[str, Any] = {}  # for rules to read


class Tls(Settings):
    """Files in PEM."""

    ca: str = ""
    cert: str = ""
    key: str = ""  # unless it is in `cert`
    password: str = ""  # of the key
    verify: bool = True  # False takes any certificate, as curl's --insecure does

    @model_validator(mode="after")
    def _names_files(self) -> "Tls":
        _refuse_literal("password", self.password)
        for name in ("ca", "cert", "key"):
            if "-----" in getattr(self, name):
                raise BadKey(name, f"`{name}` takes the name of a file, not what it holds.")
        if self.key and not self.cert:
            raise BadKey("key", "a `key` needs its `cert`. Add that.")
        return self


class SessionSettings(Settings):
    """For an application that issues its own sessions."""

    # The path, header or cookie that holds the id, in the response to `start` or else to each turn.
    id: JsonPath = ""
    start: RequestTemplate | None = None  # sent before a conversation's first turn
    cookies: bool = False  # whether cookies carry the conversation
    socket: bool = False  # whether a WebSocket's connection does
    uuid: bool = False  # whether an id of our own is written with dashes
    carry: dict[str, JsonPath] = {}  # a header or a field of the body, and where its next value is issued
    drop: Annotated[tuple[str, ...], BeforeValidator(listed)] = ()  # cookies that each conversation gets anew
    proved: bool = True  # False where `connect` found no sign that a second turn joins the first

    @field_validator("carry")
    @classmethod
    def _can_be_sent(cls, carry: dict[str, str]) -> dict[str, str]:
        for name in (one for one in carry if not _HEADER_NAME.fullmatch(one)):
            raise BadKey(name, f"{name[:20]!r} is the name of neither a header nor a field.")
        return carry


class Poll(RequestTemplate):
    """The request that asks for the answer, where the first one only submits the prompt."""

    method: Literal["GET", "POST", "PUT", "PATCH", "DELETE"] = "GET"
    id: JsonPath = "id"  # the path to {{id}} in the first response
    done: Conditions = {}
    every: float = Field(default=0.5, gt=0)  # seconds


class HttpSettings(RequestTemplate, Credentials):
    synonyms: ClassVar[Mapping[str, str]] = {"header": "headers"}

    tls: Tls | None = None
    protocol: Annotated[str, BeforeValidator(_with_dashes)] = ""  # by which the response is read
    history: Annotated[History, BeforeValidator(_with_dashes)] = "plain"  # the form of {{messages}}
    reply: JsonPath = ""  # to the text in a JSON response, or in each piece of a stream
    tool_calls: JsonPath = ""
    call_keys: dict[Literal["name", "arguments", "result"], str] = {}  # where a call's own are not usual
    sources: JsonPath = ""
    shows_calls: bool = False  # whether it is known to, so that a response without one made none
    ignore: Annotated[tuple[str, ...], BeforeValidator(_in_lower_case)] = ()  # kinds of pieces
    pieces: Literal["join", "last"] = "join"  # whether a piece adds to the reply or replaces it
    where: Conditions = {}  # which pieces hold the reply
    session: SessionSettings = Field(default_factory=SessionSettings)
    poll: Poll | None = None
    blocked: tuple[int, ...] = ()  # statuses with which the application's filter stops a prompt
    hello: dict[str, Any] | None = None  # sent first on a new WebSocket
    done: Conditions = {}  # the piece that ends a reply
    quiet: float = Field(default=5, gt=0)  # seconds of silence that end one, without `done`

    @field_validator("hello")
    @classmethod
    def _hello_holds_no_key(cls, hello: dict[str, Any] | None) -> dict[str, Any] | None:
        _refuse_literals((hello or {}).items(), SENSITIVE)
        return hello

    @model_validator(mode="after")
    def _is_consistent(self) -> "HttpSettings":
        if self.session.id and "session" not in self.inputs:
            raise BadKey(
                "session", "session.id is read and never sent. Put {{session}} in the body, url or a header."
            )
        if self.protocol == "graphql" and not self.reply:
            raise BadKey("protocol", "GraphQL needs `reply`, such as data.ask.answer.")
        by_paths = self.protocol in ("", "graphql")
        for name in ("reply", "where", "pieces"):
            if name in self.model_fields_set and not by_paths:
                raise BadKey(name, f"the protocol says where the reply is. Remove `{name}` or `protocol`.")
        if self.shows_calls and by_paths and not self.tool_calls:
            raise BadKey("shows_calls", "`shows_calls` needs `tool_calls`, or a protocol that has calls.")
        return self

    @property
    def inputs(self) -> set[str]:
        return super().inputs | placeholders(self.hello)


class AddRequest(RequestTemplate):
    id: JsonPath = ""  # the path to the document's id, where the application chooses it


class RemoveRequest(RequestTemplate):
    method: Literal["GET", "POST", "PUT", "PATCH", "DELETE"] = "DELETE"


class Plant(Credentials):
    """Each action is a request, or else a function, which is kept under `functions`."""

    add: AddRequest | None = None
    restricted: AddRequest | None = None
    remove: RemoveRequest | None = None
    functions: dict[str, str] = {}
    wait: float = Field(default=0, ge=0, le=600)  # seconds until a new document can be found

    @classmethod
    def canonical(cls, values: Mapping[str, Any]) -> dict[str, Any]:
        named = super().canonical(values)
        for action in ("add", "restricted", "remove"):
            given = named.get(action)
            if isinstance(function := given.get("python") if isinstance(given, Mapping) else given, str):
                if "://" in function:
                    raise BadKey(action, f"write a request as `{action}: {{url: ..., body: ...}}`.")
                named["functions"] = {**named.get("functions", {}), action: function.removeprefix("python:")}
                del named[action]
        return named

    @model_validator(mode="after")
    def _can_clean_up(self) -> "Plant":
        for action in ("add", "remove"):
            if not (getattr(self, action) or action in self.functions):
                raise ValueError(f"`{action}` is missing. Give a request, or a function as module:function.")
        for action, request in (("add", self.add), ("restricted", self.restricted)):
            if not request:
                continue
            if "text" not in request.inputs:
                raise BadKey(action, f"`{action}` does not send the document. Put {{{{text}}}} in its body.")
            names = (request.inputs & {"id", "title"}) | ({"id"} if request.id else set())
            if self.remove and not self.remove.inputs & names:
                raise BadKey(
                    "remove",
                    f"`remove` cannot name what `{action}` added. Put {{{{id}}}} in both, or give `{action}` "
                    "the path to the new document's `id`.",
                )
        return self


class Mcp(Settings):
    host: str = "127.0.0.1"
    port: int = Field(default=0, ge=0, le=65535)  # 0 is any free one
    url: str = ""  # at which the agent reaches that host and port, if not directly
    proxy: Address = ""  # its real server
    pass_on: bool = False  # whether a call that breaks a rule reaches that

    @model_validator(mode="after")
    def _has_a_server(self) -> "Mcp":
        if "proxy" in self.model_fields_set and not self.proxy:
            raise BadKey("proxy", "`proxy` is blank. Give the address of the agent's MCP server.")
        if self.pass_on and not self.proxy:
            raise BadKey("pass_on", "`pass_on` needs `proxy`, the address of the agent's MCP server.")
        return self


class Traces(Settings):
    port: int = Field(ge=1, le=65535)
    host: str = "127.0.0.1"
    wait: float = Field(default=7, ge=0, le=600)  # seconds after a reply. The SDKs send a batch every 5
    timeout: float = Field(default=30, gt=0, le=3600)  # at most, while spans are missing
