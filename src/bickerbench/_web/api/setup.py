"""Before a run: what can be tested, and what it would take."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from fastapi import APIRouter

from bickerbench._cases.selection import seed_notice
from bickerbench._core.formatting import duration, money
from bickerbench._core.records import Notice
from bickerbench._engine import estimate, terms
from bickerbench._engine.planning import Destination
from bickerbench._models import listing
from bickerbench._web.access import RUNNERS
from bickerbench._web.labels import with_labels
from bickerbench._web.requests import RunRequest
from bickerbench._web.responses import Json
from bickerbench._web.site import TheSite

router = APIRouter(tags=["Before a run"])


@dataclass(frozen=True)
class Catalogue:
    providers: Sequence[listing.ProviderInfo]
    models: Sequence[listing.ModelInfo]
    served_targets: Sequence[str]  # the labels in the run file given to `serve`


@dataclass(frozen=True)
class Preview:
    estimate: estimate.Estimate
    time: str  # in words
    cost: str
    destinations: Sequence[Destination]
    notices: Sequence[Notice]
    terms: Sequence[terms.Terms]  # of providers that no run has used yet
    explores: bool  # if so, the estimate has only its first cases and rounds, but all its calls


@router.get("/models", response_model=Catalogue)
def list_models(site: TheSite) -> Json:
    """Known models, and which providers have a key."""
    served = [target.title for target in site.allowed.settings.targets]
    return Json(Catalogue(listing.providers(), listing.models(), served))


@router.post("/estimate", response_model=Preview, dependencies=[RUNNERS])
def estimate_run(request: RunRequest, site: TheSite) -> Json:
    """A run's calls, tokens, time and cost, and where its text would go. Nothing is sent."""
    plan = site.plan(request)
    size = estimate.estimate(plan)
    # The run draws its own seed, so this one would mislead.
    notices = [
        one for one in dict.fromkeys((*plan.notices, *size.notices)) if one != seed_notice(plan.settings.seed)
    ]
    notices = [replace(one, text=with_labels(one.text)) for one in notices]
    unseen = [replace(one, text=with_labels(one.text)) for one in terms.unseen_terms(plan, db=site.db)]
    time, cost = duration(size.seconds), money(size.cost)
    return Json(Preview(size, time, cost, plan.destinations, notices, unseen, plan.explores))
