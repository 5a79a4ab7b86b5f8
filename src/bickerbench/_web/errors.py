"""Errors as answers: a page for a page, JSON for the rest."""

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.responses import Response

from bickerbench._core.errors import BickerBenchError, ConflictError, InputError, NotFoundError, RunBusyError
from bickerbench._core.text import shorten
from bickerbench._web.rendering import fragment
from bickerbench._web.responses import problem, wants_page
from bickerbench._web.wording import for_a_page

_STATUSES = (
    (NotFoundError, 404),
    (ConflictError, 409),
    (InputError, 422),
    (RunBusyError, 409),
    (BickerBenchError, 503),
)


def explain_errors(app: FastAPI) -> None:
    @app.exception_handler(BickerBenchError)
    def ours(request: Request, error: BickerBenchError) -> Response:
        status = next(status for kind, status in _STATUSES if isinstance(error, kind))
        return _answer(
            request, status, for_a_page(str(error)), error.field if isinstance(error, InputError) else None
        )

    @app.exception_handler(HTTPException)
    def refused(request: Request, error: HTTPException) -> Response:
        text = "There is nothing at this address." if error.status_code == 404 else error.detail
        response = _answer(request, error.status_code, text)
        response.headers.update(error.headers or {})
        return response

    @app.exception_handler(RequestValidationError)
    def malformed(request: Request, error: RequestValidationError) -> Response:
        fault = error.errors()[0]
        field = next((shorten(part, 80) for part in fault["loc"][1:] if isinstance(part, str)), None)
        text = "The server takes no such setting" if fault["type"] == "extra_forbidden" else fault["msg"]
        return _answer(request, 422, f"{field}: {text}." if field else f"{text}.", field)


def _answer(request: Request, status: int, text: str, field: str | None = None) -> Response:
    if wants_page(request):
        return fragment(request, "error.html", status, code=status, text=text)
    return problem(status, text, field)
