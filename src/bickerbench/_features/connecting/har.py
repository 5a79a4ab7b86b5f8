"""Reading a HAR file: all that a browser sent and received."""

from base64 import b64decode
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import unquote_plus, urlencode

from pydantic import AliasPath, BaseModel, Field, ValidationError

from bickerbench._core.errors import InputError
from bickerbench._features.connecting.captured import Captured


class _Pair(BaseModel):
    name: str
    value: str = ""


class _Content(BaseModel):
    text: str | None = ""
    encoding: str | None = ""
    mime_type: str | None = Field(default="", alias="mimeType")
    params: list[_Pair] | None = None


class _Request(BaseModel):
    url: str
    method: str = "GET"
    headers: list[_Pair] = []
    cookies: list[_Pair] = []
    post_data: _Content | None = Field(default=None, alias="postData")


class _Frame(BaseModel):
    type: str
    data: str = ""


class _Entry(BaseModel):
    request: _Request
    received: _Content = Field(default=_Content(), validation_alias=AliasPath("response", "content"))
    headers: list[_Pair] = Field(default=[], validation_alias=AliasPath("response", "headers"))
    frames: list[_Frame] = Field(default=[], alias="_webSocketMessages")


class _Har(BaseModel):
    entries: list[_Entry] = Field(validation_alias=AliasPath("log", "entries"))


def read_har(text: str, name: str) -> list[Captured]:
    try:
        entries = _Har.model_validate_json(text).entries
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
        where = ".".join(map(str, first["loc"]))
        raise InputError(
            f"{name} is no whole HAR file ({where}{': ' * bool(where)}{first['msg']}). Save it again "
            "from the Network tab of the browser's developer tools."
        ) from None
    return [
        one for entry in entries if entry.request.url.startswith(("http", "ws")) for one in _requests(entry)
    ]


def _requests(entry: _Entry) -> Iterator[Captured]:
    request, posted = entry.request, entry.request.post_data or _Content()
    headers = {
        "Cookie": "; ".join(f"{one.name}={one.value}" for one in request.cookies),
        "Content-Type": posted.mime_type or "",
    } | {
        one.name.title(): one.value
        for one in request.headers
        if one.name.lower() != "cookie" or not request.cookies
    }
    form = urlencode([(unquote_plus(one.name), unquote_plus(one.value)) for one in posted.params or ()])
    captured = Captured(
        url=request.url,
        method=request.method.upper(),
        headers={name: value for name, value in headers.items() if value},
        body=posted.text or form,
        response=_text(entry.received),
        received={one.name.lower(): one.value for one in entry.headers},
    )
    sent = [frame.data for frame in entry.frames if frame.type == "send"]
    for at, message in enumerate(sent):
        url = captured.url.replace("http", "ws", 1) if captured.url.startswith("http") else captured.url
        yield replace(captured, url=url, body=message, hello=sent[0] if at else "")
    if not sent:
        yield captured


def _text(content: _Content) -> str:
    if content.encoding != "base64":
        return content.text or ""
    try:
        return b64decode(content.text or "").decode()
    except ValueError:  # a picture, or a font
        return ""
