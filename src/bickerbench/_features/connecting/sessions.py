"""The ways in which an application may keep a conversation, as a request and its first response suggest."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from urllib.parse import unquote

from bickerbench._features.connecting.captured import Captured
from bickerbench._features.connecting.conventions import SESSION, Http
from bickerbench._features.connecting.message import MESSAGES
from bickerbench._features.connecting.probing import Heard
from bickerbench._targets.paths import leaves
from bickerbench._targets.responses import COOKIE, HEADER, Response
from bickerbench._targets.sign_in import cookies_in

SESSION_NAME = re.compile(
    r"(?:x-(?:\w+-)?|mcp-)?(?:(?:session|conversation|conv|thread|chat)[_-]?(?:id|uuid|hash)|session|sid|"
    r"(?:conversation|thread)(?:[_-]?(?:token|key|ref))?|context[_-]?id)",
    re.IGNORECASE,
)
CSRF_NAME = re.compile(r"[cx]srf|anti.?forgery|verification.?token|authenticity|nonce", re.IGNORECASE)
ABOUT_A_SESSION = re.compile(r"sess|sid$|conv|chat|thread", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Way:
    http: Http
    is_specified: bool = False  # by a protocol, or by a recorded request that opens a session
    is_a_guess: bool = False  # so that it is kept only if it is shown to work
    is_a_fallback: bool = False  # for when the others fail, or share one conversation
    is_shared: bool = False  # since it still names the recorded conversation

    def with_session(self, **more: object) -> "Way":
        session = self.http.get("session", {}) | {name: one for name, one in more.items() if one}
        return replace(self, http=self.http | {"session": session}) if session else self

    def carrying(self, carry: dict[str, str]) -> "Way":
        return self.with_session(carry=carry | self.http.get("session", {}).get("carry", {}))


def echoed_cookies(request: Captured) -> dict[str, str]:
    """A header or a field that repeats a cookie must follow it, as a double-submitted CSRF token does."""
    cookies = {
        unquote(value).strip('"'): name
        for name, value in cookies_in(request.headers.get("Cookie", "")).items()
    }
    # Django masks the token that its page holds, and takes the cookie's own value just as well.
    of_django = "csrftoken" if "csrftoken" in cookies.values() else ""
    return {
        name: COOKIE + cookie
        for name, value in _sent(request).items()
        if CSRF_NAME.search(name) and (cookie := cookies.get(unquote(value), of_django))
    }


def issued_tokens(request: Captured, responses: Sequence[Response]) -> dict[str, str]:
    """CSRF tokens of which a response gives the next."""
    headers = [source for one in responses for source in in_headers(one.headers, CSRF_NAME.search)]
    fields = [path for one in responses for path in one.text_paths() if CSRF_NAME.search(path)]
    sources = [*headers, *fields]
    return {name: sources[0] for name in _sent(request) if sources and CSRF_NAME.search(name)}


def in_headers(headers: Mapping[str, str], fits: Callable[[str], object]) -> dict[str, str]:
    """The values of a response's headers with such a name, each under its source as a run file writes it."""
    return {HEADER + name: one for name, one in headers.items() if fits(name)}


def _sent(request: Captured) -> dict[str, str]:
    fields = request.fields if isinstance(request.fields, dict) else {}
    return {
        name: one
        for name, one in (request.headers | fields).items()
        if isinstance(one, str) and re.fullmatch(r"[\w.-]+", name, re.ASCII)
    }


def refined(way: Way, request: Captured, first: Heard) -> Iterator[Way]:
    """An application that answers a first turn with an id that it was not sent issues its own."""
    responses = first.responses
    way = way.carrying(issued_tokens(request, responses))
    http, given = way.http, way.http.get("session", {})
    ids = dict(_ids_in(responses))
    if way.is_specified:
        if "start" in given or "id" not in given or any(one.issued(given["id"]) for one in responses):
            yield way
    elif SESSION in str(http):
        source = next((one for one in ids if first.id not in ids.values()), "")
        if source or "id" not in given:
            yield way.with_session(id=source)
    else:
        for one in responses:
            ids |= in_headers(one.headers, ABOUT_A_SESSION.search)
        others = list(_without_a_session(way, ids, first.cookies))
        # An application that is sent the history may still read only its last turn.
        yield from [way, *others] if MESSAGES in str(http) else [*others, way]


def _without_a_session(way: Way, ids: dict[str, str | int], cookies: Collection[str]) -> Iterator[Way]:
    """The recorded request may have been a first one, which names none yet."""
    http, guess = way.http, replace(way, is_a_guess=True)
    for source in list(ids)[:2]:
        if source.startswith(HEADER):
            headers = http.get("headers", {}) | {source.removeprefix(HEADER).title(): SESSION}
            is_plain = SESSION_NAME.fullmatch(source.removeprefix(HEADER))  # another name may be a sign-in's
            yield replace(way if is_plain else guess, http=http | {"headers": headers}).with_session(
                id=source
            )
        elif isinstance(http.get("body"), dict):
            name = next(one for one in _names(tuple(source.split("."))) if SESSION_NAME.fullmatch(one))
            yield replace(guess, http=http | {"body": http["body"] | {name: SESSION}}).with_session(id=source)
    if cookies or "drop" in http.get("session", {}):
        yield (way if any(map(ABOUT_A_SESSION.search, cookies)) else guess).with_session(cookies=True)
    elif "Cookie" in http.get("headers", {}):
        yield guess.with_session(cookies=True)
    if http["url"].startswith("ws"):
        yield guess.with_session(socket=True)


def _ids_in(responses: Sequence[Response]) -> Iterator[tuple[str, str | int]]:
    for response in responses:
        yield from in_headers(response.headers, SESSION_NAME.fullmatch).items()
        for steps, value in (leaf for piece in response.pieces for leaf in leaves(piece.data)):
            if value and type(value) in (str, int) and any(map(SESSION_NAME.fullmatch, _names(steps))):
                yield ".".join(steps), value


def _names(steps: tuple[str, ...]) -> tuple[str, str]:
    """`session: {id: ...}` is as good as `session_id`."""
    return "_".join(steps[-1:]), "_".join(steps[-2:])
