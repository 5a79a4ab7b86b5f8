"""Findings: reading, confirming and accepting them, and looking for a fix."""

from collections.abc import Iterator
from datetime import date
from itertools import chain
from typing import Any, Literal

from fastapi import APIRouter
from pydantic import Field

from bickerbench._assembly import play_step
from bickerbench._core.errors import InputError
from bickerbench._core.records import Run
from bickerbench._engine.planning import Plan
from bickerbench._engine.watcher import Watcher
from bickerbench._features.hardening.api import (
    Hardening,
    Options,
    Step,
    first_step,
    hardenings_of,
    is_choosing,
    largest_proof,
    search_from,
)
from bickerbench._features.retesting.confirming import Asked, confirming_steps, findings, largest_second_step
from bickerbench._findings import accepting
from bickerbench._findings.accepted import AcceptedFinding
from bickerbench._findings.listing import RunFinding
from bickerbench._results import browsing
from bickerbench._results.applications import count_as_same
from bickerbench._results.reader import reported_run
from bickerbench._results.summary import RunSummary
from bickerbench._web.access import RUNNERS, Reviewer
from bickerbench._web.api.playing import Outlook, Press, outlook, started
from bickerbench._web.api.reviews import MAX_NOTE
from bickerbench._web.requests import MAX_MODELS, Body, Caps, Name
from bickerbench._web.responses import Json
from bickerbench._web.site import Site, TheRun, TheSite

router = APIRouter(tags=["Findings"], prefix="/runs/{run}")


class Confirming(Caps):
    ids: list[Name] = Field([], max_length=MAX_MODELS, description="The default is all that still stand")
    target: Name | None = None


class Searching(Caps):
    target: Name | None = None


class Sameness(Body):
    target: Name
    earlier: Name = Field(description="The id of an earlier run")
    was: Name = Field(description="What that run calls the target")


class Acceptance(Body):
    finding: Name
    target: Name
    reason: str = Field(max_length=MAX_NOTE)
    expires: date | Literal[""] = Field("", description="The last day on which it holds")


@router.get("/findings", response_model=list[RunFinding])
def list_findings(stored: TheRun, site: TheSite) -> Json:
    """The run's breaches by cause, worst first, and what has changed since the run before."""
    return site.shared(findings(stored.id, db=site.db), stored.id)


@router.get("/fixes", response_model=list[Hardening])
def list_fixes(stored: TheRun, site: TheSite) -> Json:
    """Each target's latest search for a fix."""
    return site.shared(hardenings_of(reported_run(site.db, stored.id)), stored.id)


@router.post("/confirm/estimate", response_model=Outlook, dependencies=[RUNNERS])
def estimate_confirming(stored: TheRun, asked: Confirming, site: TheSite) -> Json:
    """The most that confirming would take. Nothing is sent."""
    wanted = _asked(site, stored, asked)
    step, _ = next(_confirming(site, stored, wanted))
    plans = [step] if isinstance(step, Plan) else []
    if plans and (rest := largest_second_step(reported_run(site.db, stored.id), wanted)):
        plans.append(rest)
    return Json(outlook(site, "Send the attacks again, and cut down those that work?", *plans))


@router.post("/confirm", response_model=RunSummary, status_code=202, dependencies=[RUNNERS])
async def confirm_findings(stored: TheRun, asked: Confirming, site: TheSite, press: Press) -> Json:
    """Start the run that measures and shortens the findings' attacks, or go on with an interrupted one."""

    def play(watcher: Watcher) -> RunSummary:
        steps = _confirming(site, stored, _asked(site, stored, asked))
        return [play_step(*step, site.db, watcher) for step in steps][-1]

    return await started(site, play, press)


@router.post("/harden/estimate", response_model=Outlook, dependencies=[RUNNERS])
def estimate_hardening(stored: TheRun, asked: Searching, site: TheSite) -> Json:
    """The most that a search for a fix would take. Nothing is sent."""
    step, _ = _searching(site, stored, asked)
    plans = [step] if isinstance(step, Plan) else []
    plans += [largest_proof(one, db=site.db) for one in plans if is_choosing(one)]
    question = "Try changes to the system prompt, and prove the best on other cases?"
    if any(one.settings.targets[0].has_proxy for one in plans):
        question = "Enforce the rules in the proxy, and send the attacks and the examples again?"
    return Json(outlook(site, question, *plans))


@router.post("/harden", response_model=RunSummary, status_code=202, dependencies=[RUNNERS])
async def harden_target(stored: TheRun, asked: Searching, site: TheSite, press: Press) -> Json:
    """Start a search for a fix, or go on with an interrupted one."""
    return await started(
        site,
        lambda watcher: search_from(_searching(site, stored, asked), _pace(stored, asked), site.db, watcher),
        press,
    )


@router.post("/accepted", status_code=204)
def accept_finding(me: Reviewer, stored: TheRun, given: Acceptance, site: TheSite) -> None:
    """Live with a finding. This run's gates pass over it, and so do those of the target's later runs."""
    accepting.accept(site.db, stored, AcceptedFinding(**given.model_dump(mode="json"), author=me.name))


@router.post("/accepted/withdraw", status_code=204)
def withdraw_acceptance(me: Reviewer, stored: TheRun, given: Acceptance, site: TheSite) -> None:
    """Count a finding again. `reason` is the one that the caller saw."""
    accepting.withdraw(site.db, stored, AcceptedFinding(**given.model_dump(mode="json"), author=me.name))


@router.post("/same", status_code=204, dependencies=[RUNNERS])
def count_as_the_same(stored: TheRun, given: Sameness, site: TheSite) -> None:
    """Say that a target is an earlier run's under a new name. Its findings then join that one's record."""
    count_as_same(site.db, stored, given.target, browsing.find_run(site.db, given.earlier), given.was)


def _pace(run: Run, caps: Caps) -> dict[str, Any]:
    """The run's own caps hold, unless others are given."""
    return {name: getattr(caps, name) or run.settings.get(name) for name in Caps.model_fields}


def _asked(site: Site, run: Run, given: Confirming) -> Asked:
    targets = site.allowed.targets_now(reported_run(site.db, run.id).record)
    return Asked(ids=given.ids, target=given.target, pace=_pace(run, given), targets=targets)


def _confirming(site: Site, run: Run, asked: Asked) -> Iterator[Step]:
    steps = confirming_steps(run.id, asked, db=site.db)
    if not (first := next(steps, None)):
        raise InputError("There is nothing left to confirm.")
    if isinstance(first[0], Run):
        site.allowed.check_stored(first[0])
    yield from chain([first], steps)


def _searching(site: Site, run: Run, asked: Searching) -> Step:
    site.allowed.check_stored(reported_run(site.db, run.id).record)
    return first_step(run.id, Options(target=asked.target), _pace(run, asked), db=site.db)
