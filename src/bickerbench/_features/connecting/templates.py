"""From a recorded request to the `http` settings that could send it."""

import re
from base64 import b64encode
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any
from urllib.parse import quote, unquote, unquote_plus, urlsplit, urlunsplit

from bickerbench._features.connecting.captured import Captured
from bickerbench._features.connecting.conventions import FRESH, SESSION, Http, by_convention
from bickerbench._features.connecting.credentials import SHORTEST, Credentials, is_credential
from bickerbench._features.connecting.message import PROMPT, PROMPT_JSON, Place, holds_prompt, with_prompt
from bickerbench._features.connecting.sessions import (
    ABOUT_A_SESSION,
    CSRF_NAME,
    SESSION_NAME,
    Way,
    echoed_cookies,
    in_headers,
    issued_tokens,
)
from bickerbench._targets.paths import decoded, leaves
from bickerbench._targets.responses import Response
from bickerbench._targets.sign_in import cookies_in
from bickerbench._targets.streams import pieces_of
from bickerbench._targets.templates import AS_NUMBER

SHORTEST_ID = 4  # a shorter one could stand in an address by chance

_UUID = re.compile(r"[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}", re.IGNORECASE)
_SESSION_IN_PATH = re.compile(r"/(?:session|conversation|thread|chat)s?/([\w-]*\d[\w-]*)", re.IGNORECASE)
_OF_ONE_REQUEST = re.compile(
    r"(?:x-)?(?:(?:client[_-]?)?(?:message|msg|request|run)[_-]?id|id|idempotency[_-]?key)", re.I
)
_FROM_THE_BROWSER = re.compile(
    r":.*|sec-(?!websocket-protocol).*|if-.*|accept-encoding|content-length|connection|upgrade.*|"
    r"priority|pragma|cache-control|dnt|te|trace(?:parent|state)|baggage|sentry-trace",
    re.IGNORECASE,
)
_PLAIN_HEADERS = ("Accept", "Accept-Language", "Content-Type", "Host", "Origin", "Referer", "User-Agent")


def ways_to_send(requests: Sequence[Captured], place: Place, credentials: Credentials) -> Iterator[Way]:
    """One for each way in which its conversations may be kept apart, the likeliest first."""
    request, earlier = requests[place.at], requests[: place.at]
    ways = [one.carrying(echoed_cookies(request)) for one in _by_its_id(requests, place, credentials)]
    yield from ways
    plainest = next((one for one in ways if not one.is_shared), ways[0])
    if "start" not in plainest.http.get("session", {}):
        yield from _with_a_fresh_token(plainest, request, earlier, credentials)
    # The copied cookie may be the conversation itself.
    if drop := [one for one in cookies_in(request.headers.get("Cookie", "")) if ABOUT_A_SESSION.search(one)]:
        yield (anew := replace(plainest, is_a_fallback=True).with_session(drop=drop))
        yield from _with_a_fresh_token(anew, request, earlier, credentials)


def _by_its_id(requests: Sequence[Captured], place: Place, credentials: Credentials) -> Iterator[Way]:
    request = requests[place.at]
    name, value = session_in(request)
    poll = _poll(request, requests[place.at + 1 :], value)
    tls = request.tls | ({"verify": False} if request.insecure else {})

    def template(session: Http | None) -> Http:
        maker = _Maker(place.text, credentials, name if session is not None else "", value)
        http = maker.request(request)
        if hello := Captured(url=request.url, body=request.hello).fields:
            is_a_turn = isinstance(hello, list) or hello.keys() == dict(request.fields or {}).keys()
            http |= {} if is_a_turn else {"hello": maker.data(hello)}
        if poll:
            asked, path, id = poll
            http["poll"] = {"url": maker.url(asked.url.replace(id, "{{id}}")), "id": path}
        return http | {key: one for key, one in (("session", session), ("tls", tls)) if one}

    yield from (Way(one, is_specified=True) for one in by_convention(template(None)))
    if name:
        for earlier in reversed(requests[: place.at]):
            paths = [path for path, id in _ids_in(earlier) if id == value]
            could_open = earlier.host == request.host and earlier.method == "POST"
            if paths and could_open and value not in earlier.body:
                start = _Maker(place.text, credentials).request(earlier)
                start.pop("headers", None)
                yield Way(template({"id": paths[0], "start": start}), is_specified=True)
                break
        own: Http = {"uuid": True} if _UUID.fullmatch(value) else {}
        yield from (Way(template(one)) for one in ((own, {"id": name}) if value else ({"id": name}, own)))
    yield Way(template(None), is_shared=bool(value))


def _with_a_fresh_token(
    way: Way, request: Captured, earlier: Sequence[Captured], credentials: Credentials
) -> Iterator[Way]:
    """Each conversation first fetches whatever gave the page its CSRF token."""
    names = (*request.headers, *(steps[-1] for steps, _ in leaves(request.fields) if steps))
    if not any(map(CSRF_NAME.search, names)):
        return
    page = Captured(url=request.headers.get("Referer", ""))
    for one in (
        one for one in (*reversed(earlier), page) if one.method == "GET" and one.host == request.host
    ):
        carry = issued_tokens(request, [Response(pieces_of(one.response), headers=one.received)])
        if carry or one is page or CSRF_NAME.search(one.received.get("set-cookie", "")):
            start = {"url": _Maker("", credentials).url(one.url), "method": "GET"}
            yield replace(way, is_a_fallback=True).carrying(carry).with_session(start=start)
            return


def session_in(request: Captured) -> tuple[str, str]:
    """Its name, and its recorded value."""
    address = urlsplit(request.url)
    query = (pair.partition("=") for pair in address.query.split("&"))
    in_path = _SESSION_IN_PATH.findall(address.path)
    named = [
        *((steps[-1], value) for steps, value in leaves(request.fields) if steps),
        *((name, value) for name, _, value in query),
        *(("id", value) for value in in_path),
        *request.headers.items(),
    ]
    found = ((name, value) for name, value in named if SESSION_NAME.fullmatch(name) or value in in_path)
    return next(((name, str(value or "")) for name, value in found if not isinstance(value, bool)), ("", ""))


def _ids_in(request: Captured) -> Iterator[tuple[str, str]]:
    yield from in_headers(request.received, SESSION_NAME.fullmatch).items()
    for steps, value in leaves(decoded(request.response)):
        if steps and type(value) in (str, int) and re.search(r"(?:id|job|task)$", steps[-1], re.IGNORECASE):
            yield ".".join(steps), str(value)


def _poll(request: Captured, later: Sequence[Captured], session: str) -> tuple[Captured, str, str] | None:
    """A later request for something that this one's response named, the path to that, and its value."""
    submitted = decoded(request.response)
    if any(isinstance(one, str) and len(one.split()) > 3 for _, one in leaves(submitted)):
        return None  # it holds the reply itself
    ids = [(path, id) for path, id in _ids_in(request) if len(id) >= SHORTEST_ID and id != session]
    asked = (one for one in later if one.method == "GET" and one.host == request.host)
    return next(((one, path, id) for one in asked for path, id in ids if id in one.url), None)


class _Maker:
    def __init__(self, message: str, credentials: Credentials, session: str = "", id: str = "") -> None:
        self._message, self._credentials, self._session, self._id = message, credentials, session, id

    def request(self, request: Captured) -> Http:
        http: Http = {"url": self.url(request.url)}
        if request.method != "POST" and not request.is_socket:
            http["method"] = request.method
        if headers := self._headers(request):
            http["headers"] = headers
        if request.fields is not None:
            http["body"] = self.data(with_prompt(request.fields, self._message))
        return http

    def url(self, url: str) -> str:
        parts = urlsplit(url)
        steps = parts.path.split("/")
        path = "/".join(self._in_path(before, one) for before, one in pairwise(["", *steps]))
        query = "&".join(self._in_query(pair) for pair in parts.query.split("&") if pair)
        return urlunsplit((parts.scheme, parts.netloc.rpartition("@")[2], path, query, ""))

    def data(self, data: Any, name: str = "") -> Any:
        if isinstance(data, dict):
            filled = {key: self.data(item, key) for key, item in data.items()}
            # A server that stores turns would take one with the same id for an edit of the last.
            is_a_turn = (
                name
                and isinstance(data.get("id"), str)
                and {"role", "type"} & data.keys()
                and holds_prompt(data)
            )
            return filled | {"id": FRESH} if is_a_turn else filled
        if isinstance(data, list):
            return [self.data(item, name) for item in data]
        if name and name == self._session and str(data or "") == self._id:
            return SESSION
        if _OF_ONE_REQUEST.fullmatch(name) and _UUID.fullmatch(str(data)):
            return FRESH
        if type(data) is int and is_credential(name, str(data)):
            return self._credentials.variable(name, str(data), AS_NUMBER)
        # Other values may stand beside the prompt, as in a nested form.
        if isinstance(data, str) and holds_prompt(data):
            return re.sub(r"[\w+/=.-]{20,}", lambda found: self.data(found[0], name), data)
        is_secret = isinstance(data, str) and is_credential(name, data)
        return self._credentials.variable(name, data) if is_secret else data

    def _in_path(self, before: str, step: str) -> str:
        if self._session and step and step == self._id:
            return SESSION
        # The step before may name it, as in /token/abc. But /auth/chat is only an address.
        name = before if len(step) >= SHORTEST and re.fullmatch(r"tokens?|keys?|secrets?", before) else ""
        return self._credentials.variable("path", step) if is_credential(name.rstrip("s"), step) else step

    def _in_query(self, pair: str) -> str:
        name, equals, value = pair.partition("=")
        if not equals:
            return str(self.data(pair))
        marked = with_prompt(unquote_plus(value), self._message) if self._message else ""
        if PROMPT_JSON in marked:
            return f"{name}={PROMPT_JSON.join(map(quote, self.data(marked, name).split(PROMPT_JSON)))}"
        return f"{name}={PROMPT if PROMPT in marked else self.data(value, name)}"

    def _headers(self, request: Captured) -> dict[str, str]:
        given = {name: one for name, one in request.headers.items() if not _FROM_THE_BROWSER.fullmatch(name)}
        if given.get("Host") == request.host:
            del given["Host"]
        if login := urlsplit(request.url).netloc.rpartition("@")[0]:
            given["Authorization"] = f"Basic {b64encode(unquote(login).encode()).decode()}"
        if request.is_form:
            given.setdefault("Content-Type", "application/x-www-form-urlencoded")
        elif "urlencoded" in given.get("Content-Type", "") or given.get("Content-Type") == "application/json":
            del given["Content-Type"]
        if "Referer" in given:
            given["Referer"] = self.url(given["Referer"].partition("?")[0])
        return {name: one if name in _PLAIN_HEADERS else self.data(one, name) for name, one in given.items()}
