"""What one server holds between requests."""

import threading
from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any

from fastapi import Depends, Request

from bickerbench._cases.selection import joined
from bickerbench._core.codec import digest
from bickerbench._core.errors import InputError
from bickerbench._core.records import Case, Run
from bickerbench._engine.planning import Plan
from bickerbench._features import case_sets
from bickerbench._features.cluster.queueing import waiting_for
from bickerbench._results import browsing, queries
from bickerbench._results.database import Database
from bickerbench._web.allowed import AllowedSettings
from bickerbench._web.background import BackgroundRuns
from bickerbench._web.requests import RunRequest
from bickerbench._web.summaries import LruCache, SummaryCache

KEPT_UPLOADS = 8


class Site:
    def __init__(self, db: Database, run_file: Mapping[str, Any], *, sign_in: bool) -> None:
        self.db = db
        self.sign_in = sign_in
        self.allowed = AllowedSettings(run_file)
        self.closing = threading.Event()
        self.background = BackgroundRuns(self.closing)
        self.uploads: LruCache[list[Case]] = LruCache(KEPT_UPLOADS)
        self.summaries = SummaryCache(db)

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
        return digest(run.revision, run.status, self.held_up(run), self.summaries.turns)

    def uploaded(self, id: str) -> list[Case]:
        if (found := self.uploads.get(id)) is None:
            raise InputError("The server no longer holds that file. Choose it again.", field="upload")
        return found

    def plan(self, request: RunRequest) -> Plan:
        given = self.uploaded(request.upload) if request.upload else []
        if request.types and len(request.types) == 1 and all(case.type == "other" for case in given):
            given = [replace(case, type=request.types[0]) for case in given]  # the file names no type
        saved = case_sets.saved_cases(*request.saved, db=self.db) if request.saved else []
        return self.allowed.plan(request, joined([("upload", given), ("saved", saved)]), self.db)


async def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


TheSite = Annotated[Site, Depends(_site)]


def _run(run: str, site: TheSite) -> Run:
    return browsing.find_run(site.db, run)


TheRun = Annotated[Run, Depends(_run)]
