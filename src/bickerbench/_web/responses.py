"""JSON responses that any stored text fits in."""

import dataclasses
import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel
from starlette.requests import Request
from starlette.responses import JSONResponse

from bickerbench._core.codec import fields_of


class Json(JSONResponse):
    """Pure ASCII, since UTF-8 cannot carry a lone surrogate."""

    def render(self, content: Any) -> bytes:
        return json.dumps(content, default=_as_data, separators=(",", ":")).encode()


def _as_data(value: Any) -> Any:
    if dataclasses.is_dataclass(value):
        return fields_of(value)
    return value.model_dump() if isinstance(value, BaseModel) else dict(value)


@dataclass(frozen=True)
class Problem:
    """What went wrong and what to do. `field` names the setting at fault, where there is one."""

    error: str
    field: str | None = None


def problem(
    status: int, error: str, field: str | None = None, headers: Mapping[str, str] | None = None
) -> Json:
    return Json(Problem(error, field), status, headers)


def wants_page(request: Request) -> bool:
    path = request.scope["path"]
    return not (path.startswith(("/api/", "/parts/", "/static/")) or path in ("/health", "/metrics"))
