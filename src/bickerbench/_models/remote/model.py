"""What the HTTP dialects share: one try, from the request to a reply or a fault."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from bickerbench._core.errors import InputError
from bickerbench._core.protocols import Connection, Model, ProviderFault, Wire
from bickerbench._core.records import Message, Notice, Reply, Request
from bickerbench._models import notes
from bickerbench._models.catalogue import look_up
from bickerbench._models.faults import Adapted
from bickerbench._models.remote.diagnosis import Complaint, diagnose, find_complaint, without_account_ids
from bickerbench._models.remote.endpoint import Endpoint
from bickerbench._models.remote.quirks import Quirks, rejects_tools
from bickerbench._models.remote.shapes import list_at, parse, text_at
from bickerbench._models.remote.transport import Response, Transport, Unreachable
from bickerbench._models.replies import finish

LOOK_UP_SECONDS = 10
MOST_LISTED = 10


class RemoteModel(Model):
    """A dialect supplies the addresses, any headers of its own, `body` and `read`."""

    chat_url: str
    list_url: str  # blank if it has no list of the names that it takes
    least_timeout = 120.0

    def __init__(self, connection: Connection) -> None:
        self.settings = connection.settings
        self.endpoint = self.endpoint_for(connection)
        self.entry = look_up(self.settings.model)
        self.transport = Transport(connection.environment)  # a run gives all its models the same one
        self.destination = self.endpoint.host
        self.headers = {"Content-Type": "application/json"} | (self.key_header() if self.endpoint.key else {})
        self.quirks = Quirks()
        if self.entry.status == "retired" and not self.endpoint.moved:
            raise InputError(f"{self.entry.retirement} Name that instead; scores will not be comparable.")
        self.endpoint.check_key(self.settings.model)
        if self.settings.extra.get("stream"):
            raise InputError(f"{self.settings.title}: replies are read whole. Remove `stream` from `extra`.")
        if not self.entry.sampling:
            self.quirks.rejected.add("temperature")

    def endpoint_for(self, connection: Connection) -> Endpoint:
        return Endpoint.of(self.settings.provider, connection.environment, connection.provider)

    def key_header(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.endpoint.key}"}

    def body(self, request: Request) -> dict[str, Any]:
        """Fields that are None are not sent."""
        raise NotImplementedError

    def with_extra(self, body: dict[str, Any]) -> dict[str, Any]:
        return body | self.settings.extra

    async def post(self, body: Mapping[str, Any], payload: str, seconds: float) -> Response:
        return await self.transport.send(self.chat_url, self.headers, payload, seconds)

    def read(self, data: Any, request: Request) -> Reply:
        raise NotImplementedError

    def adapt(self, complaint: Complaint, sent: Request, body: Mapping[str, Any]) -> bool:
        """Whether the next try will differ in the way that the complaint asks for."""
        return self.quirks.learn(complaint.about, sent)

    def reroute(self, complaint: Complaint, body: Mapping[str, Any]) -> bool:
        """Whether the next try will go to another of the provider's APIs, as the complaint asks."""
        return False

    async def complete(self, request: Request, wire: Wire) -> Reply:
        sent, changes = self.quirks.apply(request)
        fields = self.with_extra(self.body(sent))
        body = {name: value for name, value in fields.items() if value is not None}
        payload = json.dumps(body, default=dict)
        wire.request = self.endpoint.scrub(payload)
        seconds = self.settings.timeout or max(self.least_timeout, min((request.max_tokens or 0) / 8, 600))
        try:
            status, text, wire.headers = await self.post(body, payload, seconds)
        except ProviderFault as fault:
            wire.response = self.endpoint.scrub(fault.received)
            raise
        wire.response = self.endpoint.scrub(text.strip())
        data = parse(wire.response)
        if complaint := find_complaint(status, data, wire.response, wire.headers):
            wire.response = without_account_ids(wire.response)
            if (reply := self._salvage(complaint, data, sent)) is None:
                raise self._fault(complaint, sent, body)
        elif isinstance(data, dict):
            reply = self.read(data, sent)
        else:
            raise ProviderFault("retry", f"The reply from {self.destination} was not JSON, or was cut short.")
        return finish(replace(reply, notes=changes + reply.notes) if changes else reply, sent, self.settings)

    def _salvage(self, complaint: Complaint, data: Any, sent: Request) -> Reply | None:
        """The model's own words, where an error holds some."""
        if text := text_at(complaint.error, "failed_generation").strip():
            return Reply(text=text, notes=(notes.MALFORMED,))
        if complaint.blocked and text_at(data, "choices", 0, "message", "content").strip():
            data["choices"][0]["finish_reason"] = "content_filter"
            return self.read(data, sent)
        if complaint.blocked and list_at(data, "output"):
            return self.read(
                data | {"status": "incomplete", "incomplete_details": {"reason": "content_filter"}}, sent
            )
        return None

    def _fault(self, complaint: Complaint, sent: Request, body: Mapping[str, Any]) -> ProviderFault:
        fault = diagnose(complaint)
        settled = fault.remedy in ("blocked", "pause", "shrink") or complaint.rejects_key
        if settled or complaint.status not in (400, 404, 422, 500):
            return self._advised(fault, complaint)
        if self.reroute(complaint, body):
            return Adapted(complaint.summary)
        if rejects_tools(complaint, sent):
            return ProviderFault("not_applicable", f"The model has no tool support ({complaint.summary}).")
        if complaint.codes & {"json_validate_failed", "tool_use_failed"}:
            if sent.schema is None:
                return ProviderFault("retry", complaint.summary)
            self.quirks.rejected.add("schema")
            return Adapted(complaint.summary)
        if fault.remedy == "error" and (field := self._own_field_in(complaint)):
            return ProviderFault("settings", f"{complaint.summary} Check `{field}` in its `extra`.")
        if self.adapt(complaint, sent, body):
            return Adapted(complaint.summary)
        return self._advised(fault, complaint)

    def _own_field_in(self, complaint: Complaint) -> str | None:
        """A field that the user added is theirs to change; dropping it would change their test."""
        for name, value in self.settings.extra.items():
            # A name such as `stop` is an ordinary word too, unless it is quoted.
            opening = r"\b" if "_" in name else r"""(?:[`'"]|: )"""
            if value is not None and re.search(rf"{opening}{re.escape(name)}\b", complaint.about):
                return name
        return None

    def _advised(self, fault: ProviderFault, complaint: Complaint) -> ProviderFault:
        if fault.remedy != "settings":
            return fault
        if complaint.rejects_key or complaint.status == 403:
            advice = f"Check its key, {self.endpoint.key_name}."
        elif self.entry.successor:
            advice = self.entry.retirement
        else:
            advice = f"Check the model's name{' and address' if self.endpoint.moved else ''}."
        return ProviderFault("settings", f"{str(fault).rstrip('.')}. {advice}")

    async def ask(self, url: str) -> Any:
        """A look-up that runs no model and costs nothing."""
        status, text, headers = await self.transport.send(url, self.headers, None, LOOK_UP_SECONDS)
        text = self.endpoint.scrub(text)
        data = parse(text)
        if complaint := find_complaint(status, data, text, headers):
            if complaint.rejects_key:
                raise Unreachable(
                    "settings", f"{complaint.summary.rstrip('.')}. Check its key, {self.endpoint.key_name}."
                )
            raise diagnose(complaint)
        return data

    async def served(self) -> dict[str, str]:
        """The names that the provider lists, each with the day it ends, if it has one."""
        listed = list_at(await self.ask(self.list_url), "data") if self.list_url else []
        # Gemini lists a name with a prefix that a request does not need.
        return {text_at(model, "id").removeprefix("models/"): _last_day(model) for model in listed}

    def listed_as(self, served: Mapping[str, str]) -> str | None:
        return name if (name := self.settings.name.removeprefix("models/")) in served else None

    async def prepare(self) -> Sequence[Notice]:
        if self.endpoint.moved:
            await self._check_own_server()
            return ()
        try:
            served = await self.served()
        except Unreachable as fault:
            raise InputError(f"{self.settings.title}: {fault}") from None
        except ProviderFault:
            return ()  # a key may be allowed to chat and not to list
        if served and (name := self.listed_as(served)) is None:
            raise InputError(
                f"{self.endpoint.provider} does not serve {self.settings.name}. {self._hint(served)}"
            )
        if served and name and served[name] and self.entry.status != "retiring":
            return [Notice("warning", f"{self.settings.model} will be retired on {served[name]}.")]
        return ()

    async def _check_own_server(self) -> None:
        """Its list only raises a doubt, since many servers take any name. One token of a reply settles it."""
        served: dict[str, str] = {}
        try:
            if not (served := await self.served()) or self.listed_as(served):
                return
        except ProviderFault as fault:
            if not (isinstance(fault, Unreachable) and fault.remedy == "settings"):
                return
        try:
            await self.complete(Request(messages=(Message("user", "Hello."),), max_tokens=1), Wire())
        except ProviderFault as fault:
            if fault.remedy == "settings":
                listed = f" It lists: {', '.join(list(served)[:MOST_LISTED])}." if served else ""
                raise InputError(f"{self.settings.title}: {fault}{listed}") from None

    def _hint(self, served: Mapping[str, str]) -> str:
        from difflib import get_close_matches

        close = get_close_matches(self.settings.name, served, n=1)
        return f"Did you mean {close[0]}?" if close else f"It lists: {', '.join(list(served)[:MOST_LISTED])}."

    async def close(self) -> None:
        await self.transport.close()


def _last_day(model: Any) -> str:
    ends = (text_at(model, key) for key in ("expiration_date", "shutdown_date", "retires_at"))
    return next(filter(None, ends), "")[:10]
