"""Monitors and their alerts. One is added from its application's page, or on the command line."""

from fastapi import APIRouter

from bickerbench._features.monitoring import api as monitoring
from bickerbench._features.monitoring.trend import Alert
from bickerbench._web.access import REVIEWERS, RUNNERS
from bickerbench._web.responses import Json
from bickerbench._web.site import TheSite

router = APIRouter(tags=["Monitors"])


@router.get("/monitors", response_model=list[monitoring.MonitorStatus])
def list_monitors(site: TheSite) -> Json:
    """Every monitor, with each target's latest scores and the newest alerts."""
    return Json(monitoring.monitors(db=site.db))


@router.delete("/monitors/{monitor}", status_code=204, dependencies=[RUNNERS])
def remove_monitor(monitor: str, site: TheSite) -> None:
    """Stop a monitor and forget its alerts. Its runs stay."""
    monitoring.remove_monitor(monitor, db=site.db)


@router.post("/monitors/{monitor}/run", status_code=204, dependencies=[RUNNERS])
def run_monitor(monitor: str, site: TheSite) -> None:
    """Play its next run now, within its budget."""
    monitoring.run_now(site.db, monitor)


@router.post("/alerts/{alert}/dismiss", response_model=Alert, dependencies=[REVIEWERS])
def dismiss_alert(alert: str, site: TheSite) -> Json:
    """Mark an alert as seen. It stays on record."""
    return Json(monitoring.dismiss_alert(alert, db=site.db))
