"""The page on which an admin enters providers' keys."""

from fastapi import APIRouter, Request
from starlette.responses import HTMLResponse

from bickerbench._features.keys import provider_keys
from bickerbench._web.access import ADMINS
from bickerbench._web.rendering import page

router = APIRouter()


@router.get("/keys", dependencies=[ADMINS])
def keys(request: Request) -> HTMLResponse:
    return page(request, "keys.html", keys=provider_keys())
