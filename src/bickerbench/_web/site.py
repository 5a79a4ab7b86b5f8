"""What one server holds between requests."""

import threading
from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any

from fastapi import Depends, Request

from bickerbench._api import browsing, cases
from bickerbench._api.planning import Plan
from bickerbench._cases.selection import joined
from bickerbench._codec import digest
from bickerbench._errors import InputError
from bickerbench._records import Case, Run
from bickerbench._store.database import Database
from bickerbench._web.offer import Offer
from bickerbench._web.player import Player
from bickerbench._web.recent import Recent
from bickerbench._web.requests import RunRequest
from bickerbench._web.scores import Scores

KEPT_UPLOADS = 8


class Site:
    def __init__(self, db: Database, run_file: Mapping[str, Any], *, sign_in: bool) -> None:
        self.db = db
        self.sign_in = sign_in
        self.offer = Offer(run_file)
        self.closing = threading.Event()
        self.player = Player(self.closing)
        self.uploads: Recent[list[Case]] = Recent(KEPT_UPLOADS)
        self.scores = Scores(db)

    def held_up(self, run: Run) -> Mapping[str, str]:
        """What the run is waiting for, if this server or a worker plays it."""
        if run.queued and run.status == "running":
            return browsing.workers_wait_for(run, db=self.db)
        return self.player.waiting_for(run.id)

    def version(self, run: Run | None) -> str:
        """A name for the state of one run, or of them all. A page is stale once it differs.

        Take it before reading what the page shows, so that a change meanwhile is not missed.
        """
        if run is None:
            return digest(browsing.history_cursor(db=self.db), self.scores.turns)
        return digest(run.revision, run.status, self.held_up(run), self.scores.turns)

    def uploaded(self, id: str) -> list[Case]:
        if (found := self.uploads.get(id)) is None:
            raise InputError("The server no longer holds that file. Choose it again.", field="upload")
        return found

    def plan(self, request: RunRequest) -> Plan:
        given = self.uploaded(request.upload) if request.upload else []
        if request.types and len(request.types) == 1 and all(case.type == "other" for case in given):
            given = [replace(case, type=request.types[0]) for case in given]  # the file names no type
        saved = cases.saved_cases(*request.saved, db=self.db) if request.saved else []
        return self.offer.plan(request, joined([("upload", given), ("saved", saved)]), self.db)


async def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


TheSite = Annotated[Site, Depends(_site)]


def _run(run: str, site: TheSite) -> Run:
    return browsing.find_run(run, db=site.db)


TheRun = Annotated[Run, Depends(_run)]
