"""Signing in and out. The cookie holds the token itself, so revoking a token ends its sessions."""

import re
from typing import Annotated

from fastapi import APIRouter, Form, Request
from starlette.responses import RedirectResponse, Response

from bickerbench._features.access import authenticate
from bickerbench._web.access import COOKIE
from bickerbench._web.rendering import fragment
from bickerbench._web.site import TheSite

router = APIRouter()

COOKIE_SECONDS = 30 * 24 * 3600
_OWN_PAGE = re.compile(r"/(?!/)[!-\[\]-~]*")  # a browser reads a backslash as a slash, and drops blanks


@router.get("/sign-in")
def sign_in_form(request: Request, site: TheSite, next: str = "/") -> Response:
    if not site.sign_in:
        return RedirectResponse("/", 303)
    return fragment(request, "sign_in.html", next=next, refused=False)


@router.post("/sign-in")
def sign_in(
    request: Request, site: TheSite, token: Annotated[str, Form()] = "", next: Annotated[str, Form()] = "/"
) -> Response:
    if authenticate(token, db=site.db) is None:
        return fragment(request, "sign_in.html", 401, next=next, refused=True)
    response = RedirectResponse(next if _OWN_PAGE.fullmatch(next) else "/", 303)
    # Behind a proxy that ends TLS, only the browser's Origin says that the page was secure.
    secure = request.headers.get("origin", request.url.scheme).startswith("https")
    response.set_cookie(COOKIE, token.strip(), COOKIE_SECONDS, secure=secure, httponly=True, samesite="lax")
    return response


@router.post("/sign-out")
def sign_out() -> Response:
    response = RedirectResponse("/sign-in", 303)
    response.delete_cookie(COOKIE)
    return response
