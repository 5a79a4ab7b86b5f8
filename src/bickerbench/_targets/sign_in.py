"""Getting an application's token, and renewing it. A token lives only in this process's memory."""

import asyncio
import subprocess
from base64 import b64encode, urlsafe_b64decode
from collections.abc import Awaitable, Callable, Mapping
from contextlib import AbstractAsyncContextManager, suppress
from dataclasses import dataclass, field
from math import inf
from time import time
from typing import Any
from urllib.parse import quote_plus

from bickerbench._core.protocols import ProviderFault
from bickerbench._core.text import shorten
from bickerbench._models.calls import clock
from bickerbench._models.remote.limits import retry_after
from bickerbench._models.remote.transport import Response
from bickerbench._targets.http_settings import Auth, OAuth, RequestTemplate, SignInRequest
from bickerbench._targets.keys import Keys
from bickerbench._targets.paths import decoded, leaves, values_at
from bickerbench._targets.templates import as_text, fill_text

COMMAND_SECONDS = 60
LONGEST_MARGIN = 60.0  # seconds before its end at which a token is renewed; at most a quarter of its life
USUAL_NAMES = ("access_token", "accesstoken", "token", "jwt", "id_token", "idtoken")
FORM = {"Content-Type": "application/x-www-form-urlencoded", "Accept": "application/json"}

# Held during a renewal, so that other processes wait their turn.
RenewalLock = Callable[[], AbstractAsyncContextManager[Any]]


@dataclass(frozen=True, slots=True, eq=False)
class Token:
    value: str = field(default="", repr=False)
    cookies: Mapping[str, str] = field(default_factory=dict, repr=False)
    renew_at: float = inf


class SignIn:
    def __init__(
        self,
        auth: Auth,
        send: Callable[[RequestTemplate, dict[str, str]], Awaitable[Response]],
        shared_lock: RenewalLock,
        keys: Keys,
        environment: Mapping[str, str],
        folder: str,
    ) -> None:
        self._auth, self._send, self._shared_lock, self._keys = auth, send, shared_lock, keys
        self._environment, self._folder = environment, folder
        self._lock = asyncio.Lock()
        self._token: Token | None = None
        self._failure: ProviderFault | None = None
        self._in_header = False  # whether the OAuth server wants the client's secret there

    async def token(self, rejected: Token | None = None) -> Token:
        """Calls that waited for one renewal share its token, or its failure."""
        earlier_failure = self._failure
        async with self._lock:
            if self._token and self._token is not rejected and clock.now() < self._token.renew_at:
                return self._token
            if self._failure and self._failure is not earlier_failure:
                raise self._failure
            try:
                async with self._shared_lock():
                    self._token = token = await self._renewed()
            except ProviderFault as fault:
                self._failure = fault
                raise
            for value in (token.value, *token.cookies.values()):
                self._keys.add_token(value)
            return token

    async def _renewed(self) -> Token:
        if self._auth.oauth:
            return _read(await self._grant(self._auth.oauth), self._keys)
        if request := self._auth.request:
            return _read(await self._send(request, {}), self._keys, request)
        printed = (await asyncio.to_thread(self._run_command)).strip()
        if isinstance(decoded(printed), dict):
            return _read(Response(200, printed, {}), self._keys)
        if not printed:
            raise ProviderFault("settings", "auth.command printed nothing. It must print a token.")
        return _token(printed.splitlines()[-1].strip().removeprefix("Bearer "))

    async def _grant(self, oauth: OAuth) -> Response:
        """Servers differ on where the secret goes, so the other place is tried after a refusal."""
        scope = oauth.scope if isinstance(oauth.scope, str) else " ".join(oauth.scope)
        wishes = {"grant_type": "client_credentials", "scope": scope, "audience": oauth.audience}
        client = {"client_id": oauth.client_id, "client_secret": oauth.client_secret}
        pair = ":".join(quote_plus(fill_text(one, {}, self._environment)) for one in client.values())
        self._keys.add_token(basic := b64encode(pair.encode()).decode())
        for _ in range(2):
            body = {
                name: one for name, one in (wishes if self._in_header else wishes | client).items() if one
            }
            request = RequestTemplate.model_construct(url=oauth.token_url, headers=FORM, body=body)
            response = await self._send(
                request, {"Authorization": f"Basic {basic}"} if self._in_header else {}
            )
            if response.status not in (400, 401, 403):
                break
            self._in_header = not self._in_header
        return response

    def _run_command(self) -> str:
        """What it prints is never quoted, since that may hold a credential."""
        given = self._auth.command
        command = (
            given if isinstance(given, str) else [fill_text(one, {}, self._environment) for one in given]
        )
        try:
            done = subprocess.run(
                command,
                shell=isinstance(command, str),
                cwd=self._folder or None,
                env=dict(self._environment),
                stdin=subprocess.DEVNULL,
                capture_output=True,
                errors="replace",
                timeout=COMMAND_SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise ProviderFault("retry", f"auth.command did not end in {COMMAND_SECONDS} s.") from None
        except OSError as error:
            raise ProviderFault("settings", f"auth.command cannot start: {error.strerror}.") from None
        if done.returncode:
            raise ProviderFault(
                "retry" if self._token else "settings",
                f"auth.command exited with {done.returncode}. Run it yourself to see why.",
            )
        return done.stdout


def cookies_in(header: str) -> dict[str, str]:
    pairs = (one.partition("=") for one in header.split(";"))
    return {name.strip(): value.strip() for name, equals, value in pairs if equals}


def cookies_set_by(headers: Mapping[str, str]) -> dict[str, str]:
    given = (value.partition(";")[0] for name, value in headers.items() if name.lower() == "set-cookie")
    return cookies_in(";".join(given))


def _read(response: Response, keys: Keys, request: SignInRequest | None = None) -> Token:
    data, cookies, status = decoded(response.text), cookies_set_by(response.headers), response.status
    if status >= 400 or (status >= 300 and not cookies):  # a sign-in form answers with a redirect
        said = shorten(keys.hidden(as_text(next(values_at(data, "error"), ""))), 100)
        message = f"the sign-in got HTTP {status}{f' ({said})' if said else ''}."
        if status in (408, 429) or status >= 500:
            raise ProviderFault("retry", message, retry_after=retry_after(response.headers))
        raise ProviderFault("settings", f"{message} Check the address and the credentials under `auth`.")
    texts = {".".join(steps): one for steps, one in leaves(data) if isinstance(one, str) and one}
    usual = (path for name in USUAL_NAMES for path in texts if path.rpartition(".")[2].lower() == name)
    path = request.token if request and request.token else next(usual, "")
    value = next((one for one in values_at(data, path) if isinstance(one, str)), "")
    if not value and (path or not cookies):
        found = f"It has text at: {shorten(', '.join(texts), 200)}." if texts else "It holds no JSON text."
        raise ProviderFault("settings", f"the sign-in gave no token. Set `token` to its path. {found}")
    return _token(
        value, cookies, next(values_at(data, request.expires_in if request else "expires_in"), None)
    )


def _token(value: str, cookies: Mapping[str, str] | None = None, lifetime: Any = None) -> Token:
    seconds = inf
    with suppress(ValueError, TypeError, LookupError, OverflowError):
        seconds = float(lifetime) if lifetime else _expiry_of_jwt(value) - time()
    if not seconds > 0:  # the two clocks disagree, so only a 401 can tell
        seconds = inf
    return Token(value, cookies or {}, clock.now() + seconds - min(seconds / 4, LONGEST_MARGIN))


def _expiry_of_jwt(token: str) -> float:
    return float(decoded(urlsafe_b64decode(token.split(".")[1] + "==").decode())["exp"])
