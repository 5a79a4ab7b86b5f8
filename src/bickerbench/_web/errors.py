"""Errors as answers: a page for a page, JSON for the rest."""

from collections.abc import Mapping
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.responses import Response

from bickerbench._core.errors import (
    BickerBenchError,
    ConflictError,
    InputError,
    MissingKeyError,
    NotFoundError,
    RunBusyError,
)
from bickerbench._core.text import shorten
from bickerbench._web.labels import with_labels
from bickerbench._web.rendering import fragment
from bickerbench._web.responses import problem, wants_page

_STATUSES = (
    (NotFoundError, 404),
    (ConflictError, 409),
    (InputError, 422),
    (RunBusyError, 409),
    (BickerBenchError, 503),
)
# By the kind of fault in a request's shape. None repeats the value, which may be a key.
_ADVICE = {
    "extra_forbidden": "The server takes no such setting.",
    "missing": "Fill this in.",
    "greater_than": "Enter a number above {gt:,g}.",
    "greater_than_equal": "Enter {ge:,.15g} or more.",
    "less_than_equal": "Enter {le:,.15g} or less.",
    "int_from_float": "Enter a whole number.",
    "int_parsing": "Enter a whole number.",
    "string_too_long": "Use at most {max_length:,} characters.",
    "too_long": "Give at most {max_length:,}.",
    "literal_error": "Choose {expected}.",
}


def explain_errors(app: FastAPI) -> None:
    @app.exception_handler(BickerBenchError)
    def ours(request: Request, error: BickerBenchError) -> Response:
        status = next(status for kind, status in _STATUSES if isinstance(error, kind))
        advice = " An admin can add it under Provider keys." * isinstance(error, MissingKeyError)
        return _answer(request, status, with_labels(str(error)) + advice, getattr(error, "field", None))

    @app.exception_handler(HTTPException)
    def refused(request: Request, error: HTTPException) -> Response:
        text = "There is nothing at this address." if error.status_code == 404 else error.detail
        response = _answer(request, error.status_code, text)
        response.headers.update(error.headers or {})
        return response

    @app.exception_handler(RequestValidationError)
    def malformed(request: Request, error: RequestValidationError) -> Response:
        fault = error.errors()[0]
        field, advice = _field_of(fault), _ADVICE.get(fault["type"])
        text = advice.format_map(fault.get("ctx", {})) if advice else f"{fault['msg']}."
        return _answer(request, 422, f"{field}: {text}" if field and wants_page(request) else text, field)


def _field_of(fault: Mapping[str, Any]) -> str | None:
    """The innermost name, since a form has a field for that, and none for the group that holds it."""
    names = [part for part in fault["loc"][1:] if isinstance(part, str) and part.isidentifier()]
    return shorten(names[-1 if names[0] in ("profile", "method") else 0], 80) if names else None


def _answer(request: Request, status: int, text: str, field: str | None = None) -> Response:
    if wants_page(request):
        return fragment(request, "error.html", status, code=status, text=text)
    return problem(status, text, field)
