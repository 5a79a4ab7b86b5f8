"""Downloads."""

import json
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, BinaryIO

from fastapi import APIRouter, Query
from starlette.responses import StreamingResponse

from bickerbench._core.errors import InputError
from bickerbench._core.records import RunStatus
from bickerbench._reports import export as exporting
from bickerbench._results import browsing
from bickerbench._web.api.views import Search
from bickerbench._web.labels import with_labels
from bickerbench._web.site import TheSite

router = APIRouter(tags=["Export"])

_ENDINGS = {"junit": "xml", "baseline": "json", "pytest": "findings.json"}
_CHUNK_BYTES = 2**18
_MAX_WARNINGS = 5  # a proxy refuses a long header


@router.get(
    "/export",
    response_class=StreamingResponse,
    responses={200: {"content": {"application/octet-stream": {}}}},
)
def export_runs(
    site: TheSite,
    format: Annotated[str, Query(pattern="^[a-z0-9_-]+$", examples=["pdf", "csv", "html", "jsonl"])],
    run: Annotated[list[str] | None, Query(max_length=1000)] = None,
    breaches_only: bool = False,
    summary_only: bool = False,
    detail: bool = False,
    full: bool = False,
    search: Search = "",
    status: RunStatus | None = None,
) -> StreamingResponse:
    """The named runs, or all that match. The header `BickerBench-Warnings` holds a JSON array of warnings."""
    ids = [browsing.find_run(site.db, one).id for one in run or ()]
    if not ids and (search.strip() or status):
        ids = [one.id for one in browsing.list_runs(site.db, search=search, status=status)[0]]
        if not ids:
            raise InputError("No run matches, so there is nothing to export.")
    stem = ids[0] if len(ids) == 1 else f"{len(ids) or 'all'}-runs"
    name = f"bickerbench-{stem}.{_ENDINGS.get(format, format)}"
    with ExitStack() as cleanup:
        path = Path(cleanup.enter_context(TemporaryDirectory(prefix="bickerbench-"))) / "export"
        warnings = exporting.export(
            ids or None,
            path,
            format=format,
            db=site.db,
            breaches_only=breaches_only,
            summary_only=summary_only,
            detail=detail,
            full=full,
        )
        headers = {
            "Content-Disposition": f'attachment; filename="{name}"',
            "Content-Length": str(path.stat().st_size),
            "BickerBench-Warnings": json.dumps(
                [with_labels(warning.text) for warning in warnings[:_MAX_WARNINGS]]
            ),
        }
        file = cleanup.enter_context(path.open("rb"))
        return StreamingResponse(_chunks(file, cleanup.pop_all()), 200, headers, "application/octet-stream")


def _chunks(file: BinaryIO, cleanup: ExitStack) -> Iterator[bytes]:
    with cleanup:
        while chunk := file.read(_CHUNK_BYTES):
            yield chunk
