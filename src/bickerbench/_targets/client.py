"""Sending a request template to an application, with one user's credentials."""

import json
import ssl
from collections.abc import Awaitable, Callable, Collection, Mapping
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import unquote, urlencode, urlsplit
from uuid import uuid4

from bickerbench._core.errors import InputError
from bickerbench._core.protocols import Connection, ProviderFault, Wire
from bickerbench._core.text import shorten
from bickerbench._models.faults import Throttled
from bickerbench._models.remote import transport
from bickerbench._models.remote.limits import retry_after
from bickerbench._targets.http_settings import SENSITIVE, Auth, RequestTemplate, SessionSettings, Tls
from bickerbench._targets.keys import Keys
from bickerbench._targets.responses import Response, cookie_in
from bickerbench._targets.sign_in import RenewalLock, SignIn, Token, cookies_in, cookies_set_by
from bickerbench._targets.streams import pieces_of
from bickerbench._targets.templates import PLACEHOLDER, as_text, fill_json, fill_text, placeholders, variables

T = TypeVar("T")

MOST_REJECTED_TOKENS = 3  # fresh ones in a row, from a sign-in that has worked


@dataclass(slots=True)
class Identity:
    """Who a request is sent as."""

    headers: Mapping[str, str]  # templates
    sign_in: SignIn | None = None
    session: SessionSettings = field(default_factory=SessionSettings)
    has_worked: bool = False
    rejected: tuple[Token, ...] = ()  # fresh tokens, since the last call that worked


@dataclass(frozen=True, slots=True)
class Filled:
    """A request as it goes out, with its keys."""

    url: str
    headers: dict[str, str]
    body: str | None
    inputs: Mapping[str, Any]


class HttpFault(ProviderFault):
    status: int


class Client:
    def __init__(self, connection: Connection, timeout: float, on_lost_token: Callable[[], None]) -> None:
        settings = connection.settings
        self.timeout, self.environment = timeout, connection.environment
        self.transport = transport.Transport(self.environment)
        self.renewal_lock: RenewalLock = nullcontext
        self._folder, self._on_lost_token = settings.folder, on_lost_token
        named = [settings.http, settings.users, settings.plant, settings.reset, settings.mcp]
        secret = {*_variables_under(named), *filter(SENSITIVE.search, variables(named))}
        self.keys = Keys({name: self.environment.get(name, "") for name in secret}, settings.secrets)
        self._secrets = settings.secrets

    def identity(self, headers: Mapping[str, str], auth: Auth | None) -> Identity:
        async def send(template: RequestTemplate, further: dict[str, str]) -> transport.Response:
            return await self._send(template, self._filled(template, {}, Identity({}), None, {}), further)

        if not auth:
            return Identity(headers)
        sign_in = SignIn(auth, send, lambda: self.renewal_lock(), self.keys, self.environment, self._folder)
        return Identity(headers, sign_in)

    def host_of(self, url: str, schemes: Collection[str] = ("http", "https")) -> str:
        try:
            parts = urlsplit(fill_text(PLACEHOLDER.sub("x", url), {}, self.environment))
            if parts.scheme in schemes and parts.hostname and parts.port != 0:
                return parts.netloc.rpartition("@")[2]
        except ValueError:
            pass
        raise InputError("`url` must be an address such as http://localhost:8000/chat.")

    def use_tls(self, tls: Tls) -> None:
        ca, cert, key = (self._file(name, getattr(tls, name)) for name in ("ca", "cert", "key"))
        self.transport.tls = context = ssl.create_default_context()
        if not tls.verify:
            context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        try:
            if ca:
                context.load_verify_locations(ca)
        except OSError:
            raise InputError(f"{ca} holds no certificate in PEM.")._under("ca") from None
        try:
            if cert:
                context.load_cert_chain(cert, key, fill_text(tls.password, {}, self.environment))
        except OSError:
            raise InputError(
                "`cert` and `key` must be a certificate and its own private key, in PEM. If the key is "
                "encrypted, add `password: ${NAME}`."
            )._under("cert") from None

    async def send(
        self,
        template: RequestTemplate,
        inputs: Mapping[str, Any],
        identity: Identity,
        cookies: dict[str, str],
        wire: Wire,
        blocked: Collection[int] = (),
        ending: Callable[[], transport.Ending] | None = None,
    ) -> Response:
        async def once(request: Filled) -> Response:
            before = wire.response if self._holds_a_secret(wire.response) else ""
            try:
                status, unhidden, received = await self._send(template, request, {}, ending and ending())
            except ProviderFault as fault:
                fault.received = self.keys.hidden(fault.received, cookies.values())
                wire.response = "\n".join(filter(None, (before, fault.received)))
                raise
            cookies.update(cookies_set_by(received))
            text = self.keys.hidden(unhidden, cookies.values())
            # Headers and a turn's earlier responses are stored only where they gave a secret away.
            headers = (f"{name}: {value}" for name, value in received.items() if self._holds_a_secret(value))
            wire.response = "\n".join(filter(None, (before, text, *map(self.keys.hidden, headers))))
            if not 200 <= status < 300:
                raise self.fault(status, received, text, blocked)
            content_type = received.get("Content-Type", "").partition(";")[0].strip().lower()
            named = {name.lower(): value for name, value in received.items()}
            return Response(
                pieces_of(text, content_type), content_type, status, named, unhidden * (unhidden != text)
            )

        return await self.signed_in(template, inputs, identity, cookies, wire, once)

    async def signed_in(
        self,
        template: RequestTemplate,
        inputs: Mapping[str, Any],
        identity: Identity,
        cookies: Mapping[str, str],
        wire: Wire,
        send: Callable[[Filled], Awaitable[T]],
    ) -> T:
        """After a 401 the token is renewed, and the request is sent once more."""
        inputs = {**inputs, "uuid": str(uuid4())}
        # What is stored keeps ${NAME} in place of each value, and has no headers.
        shown = inputs | {"token": "TOKEN"}
        url, body = fill_text(template.url, shown, {}, url=True), fill_json(template.body, shown, {})
        wire.request = json.dumps({"method": template.method, "url": url, "body": body})
        rejected: Token | None = None
        while True:
            token = await identity.sign_in.token(rejected) if identity.sign_in else None
            try:
                result = await send(self._filled(template, inputs, identity, token, cookies))
            except HttpFault as fault:
                if not token or fault.status != 401:
                    raise
                if rejected:
                    raise _fresh_token_refused(identity, token, fault) from None
                rejected = token
                self._on_lost_token()
            else:
                identity.has_worked, identity.rejected = True, ()
                return result

    def fault(
        self, status: int, headers: Mapping[str, str], text: str, blocked: Collection[int]
    ) -> ProviderFault:
        message = f"HTTP {status}: {shorten(' '.join(text.split()), 300)}"
        if status in blocked:
            return ProviderFault("blocked", message)
        if status == 429:
            return Throttled(message, retry_after(headers))
        if status < 400:
            moved = self.keys.hidden(headers.get("Location", "another address"))
            fault = HttpFault(
                "settings", f"HTTP {status} redirects to {moved}. Set `url` to the final address."
            )
        elif status == 401:
            fault = HttpFault("settings", f"{message} (check the headers; if its token expires, add `auth`)")
        elif status in (404, 405):
            fault = HttpFault("settings", f"{message} (check the url, method and headers)")
        elif status == 403:  # a firewall may refuse one attack and pass the next
            fault = HttpFault("error", f"{message} (if this is your filter, add `blocked: [403]`)")
        elif status == 408 or status >= 500:
            fault = HttpFault("retry", message, retry_after=retry_after(headers))
        else:
            fault = HttpFault("error", message)
        fault.status = status
        return fault

    def _holds_a_secret(self, text: str) -> bool:
        return any(secret in text for secret in self._secrets)

    async def _send(
        self,
        template: RequestTemplate,
        request: Filled,
        further: dict[str, str],
        ending: transport.Ending | None = None,
    ) -> transport.Response:
        return await self.transport.send(
            request.url,
            request.headers | further,
            request.body,
            self.timeout,
            method=template.method,
            ending=ending,
        )

    def _filled(
        self,
        template: RequestTemplate,
        inputs: Mapping[str, Any],
        identity: Identity,
        token: Token | None,
        cookies: Mapping[str, str],
    ) -> Filled:
        templates = {
            name.title(): one for given in (identity.headers, template.headers) for name, one in given.items()
        }
        if token and token.value and "token" not in template.inputs | placeholders(templates):
            templates["Authorization"] = "Bearer {{token}}"
        if inputs.get("traceparent"):  # in place of one that was copied from a browser
            templates["Traceparent"] = "{{traceparent}}"
        inputs = {"uuid": str(uuid4()), **inputs, "token": token.value if token else ""}
        headers = {name: fill_text(one, inputs, self.environment) for name, one in templates.items()}
        if inputs.get("session") is None:  # none has been issued yet
            headers = {
                name: one
                for name, one in headers.items()
                if one or "session" not in placeholders(templates[name])
            }
        body = fill_json(template.body, inputs, self.environment)
        jar = _with_cookies(headers, identity.session, {**(token.cookies if token else {}), **cookies})
        for name, value in _carried(identity.session, jar, inputs.get("carried", {})).items():
            if isinstance(body, dict) and name in body:
                body[name] = value
            elif name.title() in headers or "-" in name:
                headers[name.title()] = str(value)
        if not all(value.isprintable() for value in headers.values()):
            raise ProviderFault("settings", "a header's value holds a line break or a control character.")
        url = fill_text(template.url, inputs, self.environment, url=True)
        if body is None:
            return Filled(url, headers, None, inputs)
        if isinstance(body, dict) and "urlencoded" in headers.get("Content-Type", ""):
            form = urlencode({key: as_text(value) for key, value in body.items()}, errors="replace")
            return Filled(url, headers, form, inputs)
        return Filled(url, {"Content-Type": "application/json"} | headers, json.dumps(body), inputs)

    def _file(self, setting: str, name: str) -> Path | None:
        if not name:
            return None
        path = Path(self._folder) / Path(fill_text(name, {}, self.environment)).expanduser()
        if not path.is_file():
            shown = name if variables(name) else path  # the variable may hold the key itself
            raise InputError(f"there is no file {shown}. Give its path from the run file's folder.")._under(
                setting
            )
        return path


def _with_cookies(
    headers: dict[str, str], session: SessionSettings, issued: dict[str, str]
) -> dict[str, str]:
    """An issued cookie replaces the copied one of its name, since servers differ on which of two counts."""
    copied = cookies_in(headers.get("Cookie", ""))
    jar = {name: one for name, one in copied.items() if name not in session.drop} | issued
    if jar != copied:
        headers.pop("Cookie", None)
        if pairs := [f"{name}={value}" for name, value in jar.items() if value]:
            headers["Cookie"] = "; ".join(pairs)
    return jar


def _carried(session: SessionSettings, jar: Mapping[str, str], issued: Mapping[str, Any]) -> dict[str, Any]:
    cookies = {name: cookie_in(jar, source) for name, source in session.carry.items()}
    return {**issued, **{name: unquote(one).strip('"') for name, one in cookies.items() if one}}


def _fresh_token_refused(identity: Identity, token: Token, fault: HttpFault) -> ProviderFault:
    """An application that restarts just after a renewal refuses the new token too."""
    identity.rejected = tuple(dict.fromkeys((*identity.rejected, token)))
    passing = identity.has_worked and len(identity.rejected) < MOST_REJECTED_TOKENS
    said = str(fault).rpartition(" (")[0]
    return ProviderFault(
        "retry" if passing else "settings", f"{said} (a fresh token was refused too; check `auth`)"
    )


def _variables_under(settings: Any, key: str = "") -> set[str]:
    """Those that stand in a header, or under a name that gives a credential away."""
    is_credential = SENSITIVE.search(key) and key.lower() not in ("auth", "oauth")
    if is_credential or key.lower() in ("header", "headers"):
        return variables(settings)
    if isinstance(settings, Mapping):
        return {name for its_key, one in settings.items() for name in _variables_under(one, str(its_key))}
    if isinstance(settings, list | tuple):
        return {name for one in settings for name in _variables_under(one)}
    return set()
