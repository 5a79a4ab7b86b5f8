"""Posting alerts. A webhook's address is often its password, so no message repeats it."""

import re
from contextlib import suppress
from dataclasses import asdict
from urllib.parse import urlsplit

import aiohttp

from bickerbench._core.blocking import block_on
from bickerbench._core.errors import InputError, NotFoundError, StoreError
from bickerbench._core.settings import load_environment
from bickerbench._features.monitoring import alert_queries, monitor_queries
from bickerbench._features.monitoring.monitor_queries import Monitor
from bickerbench._features.monitoring.trend import Alert
from bickerbench._store.database import Database
from bickerbench._store.values import load_preference, save_preference

TIMEOUT_SECONDS = 10
RETRY_SECONDS = (60, 300, 1800, 7200)
DEFAULT_SERVER_URL = "http://127.0.0.1:5000"  # it stands for wherever the web app was last served

_SERVED_AT = "server url"  # names the preference
_VARIABLE = re.compile(r"\$?\{?([A-Za-z_][A-Za-z0-9_]*)\}?")


def host_of(address: str) -> str | None:
    """None unless this is an HTTP address."""
    with suppress(ValueError):
        parts = urlsplit(address)
        if parts.scheme in ("http", "https") and parts.port != 0 and address.isprintable():
            return parts.hostname
    return None


def describe_webhook(webhook: str) -> str:
    """What may be shown of it: its variable or its host. A bad one is refused."""
    if host := host_of(_address(webhook)):
        return f"${named[1]}" if (named := _VARIABLE.fullmatch(webhook)) else host
    raise InputError(
        "`webhook` takes an http or https address, or the name of a variable that holds one, "
        "in the environment or in .env.",
        field="webhook",
    )


def note_server(database: Database, url: str) -> None:
    """So that links lead there, whichever process raises an alert."""
    with suppress(StoreError):  # a read-only database raises none
        save_preference(database, _SERVED_AT, url)


def link_to(database: Database, monitor: Monitor, alert: str) -> str:
    served = load_preference(database, _SERVED_AT) if monitor.server_url == DEFAULT_SERVER_URL else None
    return f"{served or monitor.server_url}/alerts/{alert}"


def post_due_alerts(database: Database, now: float) -> None:
    while claimed := alert_queries.claim_post(database, now, RETRY_SECONDS):
        alert, last_try = claimed
        with suppress(NotFoundError):  # its monitor has just been removed
            fault = block_on(
                _post(_address(monitor_queries.find_monitor(database, alert.monitor).webhook), alert)
            )
            if fault:
                then = "That was the last try." if last_try else "It will be tried again."
                alert_queries.update_alert(database, alert.id, delivery=f"Not posted: {fault}. {then}")
            else:
                alert_queries.update_alert(database, alert.id, delivery="Posted.", post_at=None)


def _address(webhook: str) -> str:
    named = _VARIABLE.fullmatch(webhook)
    return load_environment().get(named[1], "") if named else webhook


async def _post(address: str, alert: Alert) -> str:
    """Returns what went wrong, if anything."""
    if not host_of(address):
        return "the webhook's variable holds no address on the machine that tried"
    fields = {name: value for name, value in asdict(alert).items() if name not in ("state", "delivery")}
    body = {"text": f"BickerBench monitor {alert.monitor}: {alert.message} {alert.link}", **fields}
    try:
        async with (
            aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(TIMEOUT_SECONDS), trust_env=True) as session,
            session.post(address, json=body, allow_redirects=False) as response,
        ):
            return "" if 200 <= response.status < 300 else f"the webhook answered {response.status}"
    except (TimeoutError, aiohttp.ClientError, ValueError) as error:
        return f"the webhook could not be reached ({type(error).__name__})"
