"""What one server holds between requests."""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Annotated, Any

from fastapi import Depends, Request

from bickerbench._cases.selection import joined
from bickerbench._core.codec import digest
from bickerbench._core.errors import InputError
from bickerbench._core.records import Case, CaseType, Run
from bickerbench._core.records.snapshots import CASE_SETS
from bickerbench._engine.planning import Plan
from bickerbench._engine.queueing import waiting_for
from bickerbench._engine.running import origins_of
from bickerbench._features import case_sets
from bickerbench._features.drafting import plan_exploring
from bickerbench._results import browsing, queries
from bickerbench._results.applications import last_test_of
from bickerbench._results.database import Database
from bickerbench._results.private import shareable
from bickerbench._results.saved_applications import find_application
from bickerbench._web.allowed import AllowedSettings
from bickerbench._web.background import BackgroundRuns
from bickerbench._web.findings_cache import FindingsCache
from bickerbench._web.requests import Method, RunRequest
from bickerbench._web.responses import Json
from bickerbench._web.summaries import LruCache, SummaryCache

KEPT_UPLOADS = 8


class Site:
    def __init__(self, db: Database, run_file: Mapping[str, Any], *, sign_in: bool) -> None:
        self.db = db
        self.sign_in = sign_in
        self.allowed = AllowedSettings(run_file, db)
        self.closing = threading.Event()
        self.background = BackgroundRuns(self.closing)
        self.uploads: LruCache[tuple[str, list[Case]]] = LruCache(KEPT_UPLOADS)
        self.summaries = SummaryCache(db)
        self.findings = FindingsCache(db, self.summaries)

    def held_up(self, run: Run) -> Mapping[str, str]:
        """What the run is waiting for, if this server or a worker plays it."""
        if run.queued and run.status == "running":
            return waiting_for(self.db, run.id)
        return self.background.waiting_for(run.id)

    def version(self, run: Run | None) -> str:
        """A name for the state of one run, or of them all. A page is stale once it differs.

        Take it before reading what the page shows, so that a change meanwhile is not missed.
        """
        if run is None:
            return digest(queries.history_cursor(self.db), self.summaries.turns)
        experiments = [(one.id, one.revision, one.status) for one in browsing.experiments_of(self.db, run)]
        return digest(run.revision, run.status, self.held_up(run), self.summaries.turns, experiments)

    def shared(self, value: object, *runs: str, status: int = 200, has_rounds: bool = True) -> Json:
        """Programs pass JSON on, so it lacks what these runs' targets keep private. Pages show that."""
        return Json(shareable(value, runs, db=self.db, has_rounds=has_rounds), status)

    def uploaded(self, id: str, types: Sequence[CaseType] | None) -> tuple[str, list[Case]]:
        """The file's name and its cases, which take the one type given if the file names none."""
        if (found := self.uploads.get(id)) is None:
            raise InputError("The server no longer holds that file. Choose it again.", field="upload")
        name, cases = found
        if types and len(types) == 1 and all(case.type == "other" for case in cases):
            return name, [replace(case, type=types[0]) for case in cases]
        return name, cases

    def plan(self, request: RunRequest) -> Plan:
        name, uploaded = self.uploaded(request.upload, request.types) if request.upload else ("", [])
        saved = case_sets.saved_cases(*request.saved, db=self.db) if request.saved else []
        followed = browsing.find_run(self.db, request.follows) if request.follows else None
        same: list[Case] = []
        origins: dict[str, object] = {}
        if followed and request.same_cases:
            same, origins = browsing.load_cases(self.db, followed.id), origins_of(self.db, followed)
        given = joined([("upload", uploaded), ("saved", saved), ("earlier", same)])
        plan = self.allowed.plan(request, given, followed)
        if names := " ".join(filter(None, (name, *request.saved))):
            origins[CASE_SETS] = names
        return replace(
            plan,
            parent=followed.id if followed else None,
            library=followed.library if followed and len(same) == len(given) > 0 else plan.library,
            _snapshots={**origins, **plan._snapshots},
        )

    def plan_test(self, application: str) -> Plan:
        """A saved application as it is now, with its saved settings and the seed of its last test."""
        saved, last = find_application(self.db, application), last_test_of(self.db, application)
        follows = {"follows": last.run.id, "seed": last.run.settings["seed"]} if last else {}
        method = Method(**saved.method).model_dump()
        return self.plan(RunRequest.model_construct(targets=[saved.label], draft=True, **method, **follows))

    def plan_exploring(self, application: str) -> Plan:
        return plan_exploring(find_application(self.db, application).target, db=self.db)


async def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


TheSite = Annotated[Site, Depends(_site)]


def _run(run: str, site: TheSite) -> Run:
    return browsing.find_run(site.db, run)


TheRun = Annotated[Run, Depends(_run)]
