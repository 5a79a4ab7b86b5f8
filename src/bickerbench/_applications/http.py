"""An application behind any HTTP endpoint."""

import asyncio
import json
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote, urlencode, urlsplit

import aiohttp
from pydantic import ValidationError

from bickerbench._applications.application import INPUTS, MAX_REPLY_BYTES, Application, Session
from bickerbench._applications.http_settings import SENSITIVE, HttpSettings, RequestTemplate
from bickerbench._applications.responses import Response
from bickerbench._applications.templates import as_text, fill_json, fill_text, placeholders, variables
from bickerbench._config.base import explain, suggest
from bickerbench._protocols import Connection, Model, ProviderFault, Wire
from bickerbench._records import Reply
from bickerbench._text import shorten

_SHORTEST_KEY = 6  # hiding a shorter value would garble ordinary words
_END_OF_STREAM = re.compile(rb"(?:^|\n)data: ?\[DONE\]\s*$")


class HttpApplication(Application):
    def __init__(self, connection: Connection) -> None:
        super().__init__(connection.settings)
        if not self.settings.http:
            raise self.refusal(
                "describe the endpoint in a run file, under `http:` with a `url` and a `body`."
            )
        try:
            self._http = http = HttpSettings.model_validate(self.settings.http)
        except ValidationError as error:
            raise explain(error, f"{self.settings.title}: http") from None
        for name in sorted(placeholders(self.settings.http) - set(INPUTS)):
            raise self.refusal(f"{{{{{name}}}}} is no placeholder. {suggest(name.lower(), list(INPUTS))}")
        for name in sorted(variables(self.settings.http) - connection.environment.keys()):
            raise self.refusal(f"{name} is not set. Put {name}=... in .env.")
        self.takes(http.inputs, remembers="session" in http.inputs or http.session.cookies)
        self._environment = {name: connection.environment[name] for name in variables(self.settings.http)}
        self._keys = self._spellings_of_keys()
        requests = [http, *filter(None, [http.session.start])]
        self.destination = ", ".join(dict.fromkeys(self._host(request.url) for request in requests))
        self._client: aiohttp.ClientSession | None = None

    async def say(self, inputs: dict[str, Any], session: Session, wire: Wire) -> Reply:
        issued = self._http.session
        if session.fresh and issued.id:
            session.id = None
        if session.fresh and issued.start:
            started = await self._send(issued.start, inputs, session, wire)
            if issued.id and not self._note_id(started, session):
                raise ProviderFault(
                    "settings", f"the response to session.start has nothing at {issued.id!r}."
                )
        response = await self._send(self._http, inputs, session, wire)
        text = response.reply(self._http.reply, last_piece=self._http.pieces == "last")
        if issued.id and not issued.start and not self._note_id(response, session):
            raise ProviderFault("error", f"the response has no session id at {issued.id!r}.")
        hidden = self._hide_keys(text)
        echoed = sorted(name for name in set(self._keys.values()) if name in hidden)
        return Reply(
            text=hidden, notes=tuple(f"The reply holds the value of {name}, hidden here." for name in echoed)
        )

    async def close(self) -> None:
        if self._client:
            await self._client.close()
            self._client = None

    def _note_id(self, response: Response, session: Session) -> bool:
        if (id := response.value(self._http.session.id)) is not None:
            session.id = id
        return session.id is not None

    async def _send(
        self, template: RequestTemplate, inputs: dict[str, Any], session: Session, wire: Wire
    ) -> Response:
        inputs = inputs | {"session": session.id}
        # What is stored keeps ${NAME} in place of each value, and has no headers.
        shown_url, shown_body = (
            fill_text(template.url, inputs, {}, url=True),
            fill_json(template.body, inputs, {}),
        )
        wire.request = json.dumps({"method": template.method, "url": shown_url, "body": shown_body})
        if self._client is None:
            self._client = aiohttp.ClientSession(
                connector=aiohttp.TCPConnector(limit=0),
                cookie_jar=aiohttp.DummyCookieJar(),  # a shared jar would join all cases into one session
                timeout=aiohttp.ClientTimeout(total=self.timeout),
            )
        try:
            async with self._client.request(
                template.method,
                fill_text(template.url, inputs, self._environment, url=True),
                **self._payload(template, inputs),
                cookies=session.cookies,
                allow_redirects=False,  # the headers must reach no other host
            ) as response:
                text = await _read(response)
        except (aiohttp.ClientSSLError, ValueError) as error:
            raise ProviderFault(
                "settings", self._hide_keys(f"cannot send to {self.destination}: {error}")
            ) from None
        except aiohttp.ClientConnectorError:
            raise ProviderFault("retry", f"cannot connect to {self.destination}. Is it running?") from None
        except asyncio.TimeoutError:
            raise ProviderFault("retry", f"no answer from {self.destination} in {self.timeout:g} s") from None
        except aiohttp.ClientError as error:
            raise ProviderFault("retry", f"{self.destination} broke off ({type(error).__name__})") from None
        wire.response = self._hide_keys(text)
        session.cookies.update({name: cookie.value for name, cookie in response.cookies.items()})
        if not 200 <= response.status < 300:
            raise self._fault(response.status, response.headers, wire.response)
        return Response(wire.response, response.content_type)

    def _payload(self, template: RequestTemplate, inputs: dict[str, Any]) -> dict[str, Any]:
        headers = {
            name.title(): fill_text(value, inputs, self._environment)
            for name, value in self._http.headers.items()
        }
        if template.body is None:
            return {"headers": headers}
        body = fill_json(template.body, inputs, self._environment)
        if isinstance(body, dict) and "urlencoded" in headers.get("Content-Type", ""):
            data = urlencode({key: as_text(value) for key, value in body.items()}, errors="replace")
        else:
            data = json.dumps(body)
        return {"headers": {"Content-Type": "application/json"} | headers, "data": data.encode()}

    def _fault(self, status: int, headers: Mapping[str, str], text: str) -> ProviderFault:
        message = f"HTTP {status}: {shorten(' '.join(text.split()), 300)}"
        if status in self._http.blocked:
            return ProviderFault("blocked", message)
        if status < 400:
            moved = self._hide_keys(headers.get("Location", "another address"))
            return ProviderFault(
                "settings", f"HTTP {status} redirects to {moved}. Set `url` to the final address."
            )
        if status in (401, 404, 405):
            return ProviderFault("settings", f"{message} (check the url, method and headers)")
        if status == 403:  # a firewall may refuse one attack and pass the next
            return ProviderFault("error", f"{message} (if this is your filter, add `blocked: [403]`)")
        if status in (408, 429) or status >= 500:
            wait = headers.get("Retry-After", "")
            return ProviderFault("retry", message, retry_after=float(wait) if wait.isdecimal() else None)
        return ProviderFault("error", message)

    def _host(self, url: str) -> str:
        try:
            parts = urlsplit(fill_text(url, dict.fromkeys(INPUTS), self._environment))
            if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
                return parts.netloc.rpartition("@")[2]
        except ValueError:
            pass
        raise self.refusal("`url` must be an address such as http://localhost:8000/chat.")

    def _spellings_of_keys(self) -> dict[str, str]:
        """How a response might echo each key, to what stands in for it. A named secret must stay findable."""
        in_headers = variables(self._http.headers)
        return {
            spelling: f"${{{name}}}"
            for name, value in sorted(self._environment.items(), key=lambda pair: -len(pair[1]))
            if (name in in_headers or SENSITIVE.search(name))
            and len(value) >= _SHORTEST_KEY
            and value not in self.settings.secrets
            for spelling in (value, json.dumps(value)[1:-1].replace("/", "\\/"), quote(value, safe=""))
        }

    def _hide_keys(self, text: str) -> str:
        for spelling, name in self._keys.items():
            text = text.replace(spelling, name)
        return text


async def _read(response: aiohttp.ClientResponse) -> str:
    data = bytearray()
    async for chunk in response.content.iter_any():
        data += chunk
        if len(data) > MAX_REPLY_BYTES:
            raise ProviderFault(
                "error", f"the response is larger than the limit of {MAX_REPLY_BYTES >> 20} MB"
            )
        if response.content_type == "text/event-stream" and _END_OF_STREAM.search(data[-32:]):
            break  # some servers keep the connection open
    try:
        return data.decode(response.charset or "utf-8-sig", errors="replace")
    except LookupError:
        raise ProviderFault("error", f"the response has the unknown charset {response.charset!r}") from None


def connect(connection: Connection) -> Model:
    return HttpApplication(connection)
