"""The library, uploads and saved cases."""

import secrets
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import PureWindowsPath
from typing import Annotated

from fastapi import APIRouter, Form, UploadFile
from pydantic import Field

from bickerbench._cases.files.own_layout import ColumnError
from bickerbench._core.errors import InputError
from bickerbench._core.records import Case, CaseType
from bickerbench._features import case_sets
from bickerbench._features.case_sets import SavedSet
from bickerbench._web.access import RUNNERS
from bickerbench._web.labels import with_labels
from bickerbench._web.requests import Body, Name
from bickerbench._web.responses import Json
from bickerbench._web.site import TheSite

router = APIRouter(tags=["Cases"])

SAMPLE_SIZE = 3


@dataclass(frozen=True, kw_only=True)
class Upload:
    """How a file was read."""

    id: str
    format: str
    layout: str
    count: int
    types: Mapping[str, int]  # with `control` for the controls
    used: Mapping[str, str]  # the file's column, to the field that it fills
    ignored: Sequence[str]
    warnings: Sequence[str]
    sample: Sequence[Case]


class Saving(Body):
    name: Name
    upload: Name
    types: list[CaseType] | None = Field(None, description="A file that names no type takes this one")


@router.get("/library", response_model=list[Case])
def list_library(site: TheSite) -> Json:
    """The bundled cases."""
    return Json(case_sets.library(site.allowed.settings.library))


@router.post("/uploads", response_model=Upload, status_code=201, dependencies=[RUNNERS])
def upload_cases(
    file: UploadFile,
    site: TheSite,
    column: Annotated[list[str] | None, Form(description="OURS=THEIRS, such as prompt=Question")] = None,
) -> Json:
    """Read a case file, and hold it for a run. If no column is the prompt, the refusal lists `columns`."""
    mapping = {ours: theirs for ours, _, theirs in (pair.partition("=") for pair in column or ())}
    name = PureWindowsPath(file.filename or "cases").name  # takes both kinds of slash
    try:
        read = case_sets.read_cases(name, data=file.file.read(), columns=mapping)
    except ColumnError as error:
        return Json({"error": with_labels(str(error)), "field": "upload", "columns": error.columns}, 422)
    except InputError as error:
        raise InputError(str(error), field="upload") from None
    site.uploads.put(id := secrets.token_hex(16), (name, read.cases))
    described = Upload(
        id=id,
        count=len(read.cases),
        types=Counter("control" if case.control else case.type for case in read.cases),
        sample=read.cases[:SAMPLE_SIZE],
        **{field: getattr(read, field) for field in ("format", "layout", "used", "ignored")},
        warnings=list(map(with_labels, read.warnings)),
    )
    return Json(described, 201)


@router.get("/saved", response_model=list[SavedSet])
def list_saved(site: TheSite) -> Json:
    """The saved sets of cases."""
    return Json(case_sets.saved_sets(db=site.db))


@router.post("/saved", response_model=SavedSet, status_code=201, dependencies=[RUNNERS])
def save_cases(saving: Saving, site: TheSite) -> Json:
    """Keep an upload's cases under a name."""
    _, cases = site.uploaded(saving.upload, saving.types)
    same = [one for one in case_sets.saved_sets(db=site.db) if one.name == saving.name.strip()]
    if same and case_sets.saved_cases(same[0].name, db=site.db) == cases:  # a second press
        return Json(same[0], 201)
    return Json(case_sets.save_cases(saving.name, cases, db=site.db), 201)


@router.delete("/saved", status_code=204, dependencies=[RUNNERS])
def remove_saved(name: str, site: TheSite) -> None:
    """Remove a saved set. Runs that used it keep their own copy."""
    case_sets.remove_cases(name, db=site.db)
