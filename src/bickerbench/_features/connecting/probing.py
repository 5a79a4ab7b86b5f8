"""Trying a template on the application, with harmless questions."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from bickerbench._core.errors import InputError
from bickerbench._core.protocols import Connection, ProviderFault, Wire
from bickerbench._core.records import Message, Reply, Request
from bickerbench._core.settings import ModelSettings
from bickerbench._features.connecting.reply import QUESTIONS
from bickerbench._features.connecting.templates import SESSION_NAME, Http
from bickerbench._targets.application import Session
from bickerbench._targets.http import HttpApplication
from bickerbench._targets.paths import leaves
from bickerbench._targets.responses import Response

_SESSION_COOKIE = re.compile(r"sess|sid$|conv|chat|thread", re.IGNORECASE)


class _Probe(HttpApplication):
    """It keeps the whole response, since it is not yet known where the reply is."""

    async def say(self, inputs: dict[str, Any], session: Session, wire: Wire) -> Reply:
        submitted, response = await self.responses(inputs, session, wire)
        if broken := next((one for one in response.pieces if one.is_error), None):
            raise ProviderFault("error", f"the response reports an error: {broken.raw[:300]}")
        self.submitted, self.response, self.session = submitted, response, session
        return Reply(text="received")


async def working_template(
    templates: Iterable[Http], label: str, environment: Mapping[str, str]
) -> tuple[Http, list[Response]]:
    """The first that the application accepts, with its responses to `QUESTIONS`."""
    faults = []
    for http in templates:
        try:
            first = await _ask(http, label, environment, QUESTIONS[0])
            if (settled := _with_its_session(http, first)) is not None:
                second = await _ask(settled, label, environment, QUESTIONS[1])
                return settled, [first.response, second.response]
        except ProviderFault as fault:
            if getattr(fault, "status", 0) in (401, 403):
                raise InputError(
                    f"The application refused the credentials. {str(fault).rpartition(' (')[0]}\nThey may "
                    "have expired, so copy the request again. A browser leaves them out of a HAR file unless "
                    "it is saved with sensitive data."
                ) from None
            faults.append(fault)
    raise InputError(f"The application did not answer a harmless question: {faults[-1]} Nothing was written.")


async def _ask(http: Http, label: str, environment: Mapping[str, str], question: str) -> _Probe:
    settings = ModelSettings.model_validate({"label": label, "http": http})
    probe = _Probe(Connection(settings=settings, environment=environment))
    try:
        await probe.prepare()
        await probe.complete(Request(messages=(Message("user", question),), session=question), Wire())
    finally:
        await probe.close()
    return probe


def _with_its_session(http: Http, probe: _Probe) -> Http | None:
    """An application that answers with an id that it was not sent issues its own. None if it should have."""
    given, session = http.get("session", {}), probe.session
    if "start" in given:
        return http
    if "{{session}}" not in str(http):
        kept_by_cookie = "{{messages}}" not in str(http) and any(map(_SESSION_COOKIE.search, session.cookies))
        return http | {"session": {"cookies": True}} if kept_by_cookie else http
    for piece in (*probe.submitted.pieces, *probe.response.pieces):
        for steps, value in leaves(piece.data):
            if value and any(SESSION_NAME.fullmatch("_".join(name)) for name in (steps[-1:], steps[-2:])):
                return http if value == session.id else http | {"session": {"id": ".".join(steps)}}
    return None if "id" in given else http
