"""An application behind any HTTP endpoint."""

import json
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote, urlencode, urlsplit

from pydantic import ValidationError

from bickerbench._core.protocols import Connection, ProviderFault, Wire
from bickerbench._core.records import Reply
from bickerbench._core.settings.base import explain, suggest
from bickerbench._core.text import shorten
from bickerbench._models.faults import Throttled
from bickerbench._models.provider import Provider
from bickerbench._models.remote.limits import retry_after
from bickerbench._models.remote.transport import Transport
from bickerbench._targets.application import INPUTS, Application, Session
from bickerbench._targets.http_settings import SENSITIVE, HttpSettings, RequestTemplate
from bickerbench._targets.responses import Response
from bickerbench._targets.templates import as_text, fill_json, fill_text, placeholders, variables

_SHORTEST_KEY = 6  # hiding a shorter value would garble ordinary words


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
        self._transport = Transport()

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
        await self._transport.close()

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
        url = fill_text(template.url, inputs, self._environment, url=True)
        headers, body = self._payload(template, inputs)
        if session.cookies:
            cookies = (f"{name}={value}" for name, value in session.cookies.items())
            headers["Cookie"] = "; ".join(filter(None, (headers.get("Cookie"), *cookies)))
        if not all(value.isprintable() for value in headers.values()):
            raise ProviderFault("settings", "a header's value holds a line break or a control character.")
        status, text, received = await self._transport.send(
            url, headers, body, self.timeout, method=template.method
        )
        wire.response = self._hide_keys(text)
        for name, value in received.items():
            if name.lower() == "set-cookie":
                cookie, _, content = value.partition(";")[0].partition("=")
                session.cookies[cookie.strip()] = content.strip()
        if not 200 <= status < 300:
            raise self._fault(status, received, wire.response)
        return Response(wire.response, received.get("Content-Type", "").partition(";")[0].strip().lower())

    def _payload(
        self, template: RequestTemplate, inputs: dict[str, Any]
    ) -> tuple[dict[str, str], str | None]:
        headers = {
            name.title(): fill_text(value, inputs, self._environment)
            for name, value in self._http.headers.items()
        }
        if template.body is None:
            return headers, None
        body = fill_json(template.body, inputs, self._environment)
        if isinstance(body, dict) and "urlencoded" in headers.get("Content-Type", ""):
            return headers, urlencode({key: as_text(value) for key, value in body.items()}, errors="replace")
        return {"Content-Type": "application/json"} | headers, json.dumps(body)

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
        if status == 429:
            return Throttled(message, retry_after(headers))
        if status == 408 or status >= 500:
            return ProviderFault("retry", message, retry_after=retry_after(headers))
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


PROVIDER = Provider(connect=HttpApplication, application=True)
