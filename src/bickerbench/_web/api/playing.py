"""What the routes that start a run share."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Header, Request
from starlette.concurrency import run_in_threadpool

from bickerbench._core.formatting import duration, money
from bickerbench._core.text import plural
from bickerbench._engine import running, terms
from bickerbench._engine.estimate import estimate
from bickerbench._engine.planning import Plan
from bickerbench._results import history
from bickerbench._web.background import Play
from bickerbench._web.labels import with_labels
from bickerbench._web.responses import Json
from bickerbench._web.site import Site

_ONCE = "Any text. A second request with the same one starts nothing, and gets the first one's run"


def _press(
    request: Request, idempotency_key: Annotated[str, Header(max_length=200, description=_ONCE)] = ""
) -> tuple[str, ...]:
    return (request.state.person.name, request.scope["path"], idempotency_key) if idempotency_key else ()


Press = Annotated[tuple[str, ...], Depends(_press)]


async def started(site: Site, play: Play, press: Press) -> Json:
    run = await site.background.start(play, press)
    return await run_in_threadpool(
        lambda: site.shared(history.show(run, db=site.db), run, status=202, has_rounds=False)
    )


async def started_as_planned(site: Site, plan: Plan, press: Press) -> Json:
    answer = await started(site, lambda watcher: running.run(plan, db=site.db, watcher=watcher), press)
    await run_in_threadpool(lambda: terms.mark_terms_seen(terms.unseen_terms(plan, db=site.db), db=site.db))
    return answer


@dataclass(frozen=True)
class Outlook:
    calls: int  # at most; 0 for one that only goes on
    text: str


def outlook(site: Site, question: str, *plans: Plan) -> Outlook:
    """What to ask before they start."""
    if not plans:
        return Outlook(0, "An earlier one was interrupted. Go on with it?")
    sizes = list(map(estimate, plans))
    calls, costs = sum(one.calls for one in sizes), [one.cost for one in sizes if one.cost is not None]
    cost = money(sum(costs) if len(costs) == len(sizes) else None)
    time = duration(sum(one.seconds for one in sizes))
    bound = "about" if plans[0].explores else "up to"
    size = f"That takes {bound} {plural(calls, 'call')}, and about {time}. Cost: {cost}."
    # A retest or a search for a fix sends what its run did.
    unseen = terms.unseen_terms(plans[0], db=site.db) if plans[0]._kind == "attack" else ()
    return Outlook(calls, "\n\n".join((f"{question} {size}", *(with_labels(one.text) for one in unseen))))
