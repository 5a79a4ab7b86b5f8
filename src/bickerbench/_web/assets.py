"""The style sheets and scripts."""

from importlib.resources import files
from pathlib import PurePath

from fastapi import APIRouter, Request
from starlette.exceptions import HTTPException
from starlette.responses import Response

from bickerbench._codec import digest
from bickerbench._resources import bundled_text

router = APIRouter()

# Windows's registry often has the wrong type for scripts, and a browser then refuses them.
_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_NAMES = frozenset(file.name for file in files("bickerbench._web").joinpath("static").iterdir())


@router.get("/static/{name}")
async def asset(name: str, request: Request) -> Response:
    if name not in _NAMES:
        raise HTTPException(404)
    text = bundled_text(f"_web/static/{name}")
    headers = {"ETag": f'"{digest(text)}"', "Cache-Control": "no-cache"}
    if request.headers.get("if-none-match") == headers["ETag"]:
        return Response(None, 304, headers)
    return Response(text, 200, headers, _TYPES[PurePath(name).suffix])


@router.get("/sign-in/base.css")
async def sign_in_style(request: Request) -> Response:
    return await asset("base.css", request)
