"""Who is calling, and what they may do."""

from typing import Annotated, Any
from urllib.parse import quote, urlencode

from fastapi import Depends, Request
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from bickerbench._core.errors import StoreError
from bickerbench._features.access import AccessRole, Person, authenticate
from bickerbench._web.responses import problem, wants_page
from bickerbench._web.site import Site

COOKIE = "bickerbench_token"
OPEN_PATHS = ("/health", "/sign-in", "/sign-in/base.css")

# On loopback, whoever can reach the server already has the database.
_OWNER = Person("", "admin", 0)


class SignIn:
    """Lets no request past without a person, whatever its route, and before its body is read."""

    def __init__(self, app: ASGIApp, *, site: Site) -> None:
        self._app, self._site = app, site

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = self._app
        if scope["type"] == "http" and scope["path"] not in OPEN_PATHS:
            request = Request(scope)
            try:
                request.state.person = await self._person(request)
                answer = self._app if request.state.person else _refusal(request)
            except StoreError:
                answer = problem(503, "The database does not answer. Try again shortly.")
        await answer(scope, receive, send)

    async def _person(self, request: Request) -> Person | None:
        if not self._site.sign_in:
            return _OWNER
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        token = token if scheme.lower() == "bearer" else request.cookies.get(COOKIE, "")
        return await run_in_threadpool(authenticate, token, db=self._site.db) if token else None


def _refusal(request: Request) -> Response:
    if wants_page(request):
        back = f"{quote(request.scope['path'])}?{request.scope['query_string'].decode('latin-1')}".rstrip("?")
        return RedirectResponse(f"/sign-in?{urlencode({'next': back})}", 303)
    advice = "Sign in, or send a token in the header `Authorization: Bearer TOKEN`."
    return problem(401, advice, headers={"WWW-Authenticate": "Bearer"})


def _needs(role: AccessRole) -> Any:
    async def check(request: Request) -> Person:
        person: Person = request.state.person
        if not person.may(role):
            raise HTTPException(403, f"That takes the role {role}, and yours is {person.role}.")
        return person

    return Depends(check)


REVIEWERS, RUNNERS, ADMINS = _needs("reviewer"), _needs("runner"), _needs("admin")
Viewer = Annotated[Person, _needs("viewer")]
Reviewer = Annotated[Person, REVIEWERS]
Runner = Annotated[Person, RUNNERS]
