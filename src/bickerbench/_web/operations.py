"""Routes for a load balancer and for Prometheus."""

from collections.abc import Iterator, Mapping, Sequence

from fastapi import APIRouter
from starlette.responses import Response

from bickerbench._core.text import printable
from bickerbench._features.cluster.metrics import Metrics, is_healthy, load_metrics
from bickerbench._web.responses import Json
from bickerbench._web.site import TheSite

router = APIRouter()

Sample = tuple[Mapping[str, str], float | None]

_USAGE = {
    "calls": ("calls", "Calls to models."),
    "failed_calls": ("failed_calls", "Calls that gave no reply."),
    "input_tokens": ("input_tokens", "Tokens sent."),
    "output_tokens": ("output_tokens", "Tokens received."),
    "call_seconds": ("seconds", "Time spent in calls."),
    "cost_usd": ("cost", "Cost, where the price is known."),
}


@router.get("/health")
def health(site: TheSite) -> Json:
    healthy = is_healthy(db=site.db)
    return Json({"status": "ok" if healthy else "no database"}, 200 if healthy else 503)


@router.get("/metrics")
def metrics(site: TheSite) -> Response:
    lines = [line for gauge in _gauges(load_metrics(site.db)) for line in _exposition(*gauge)]
    return Response("\n".join(lines) + "\n", media_type="text/plain; version=0.0.4")


def _gauges(found: Metrics) -> Iterator[tuple[str, str, Sequence[Sample]]]:
    yield "runs", "Stored runs.", [({"status": key}, count) for key, count in found.runs.items()]
    yield "rounds", "Stored rounds.", [({"outcome": key}, count) for key, count in found.rounds.items()]
    yield "awaiting_review", "Rounds in the review queue.", [({}, found.awaiting_review)]
    yield "queued_episodes", "Episodes that workers have yet to finish.", [({}, found.queued_episodes)]
    yield "workers", "Live workers.", [({}, found.workers)]
    for name, (field, text) in _USAGE.items():
        yield (
            name,
            text,
            [({"role": one.role, "model": one.model}, getattr(one, field)) for one in found.spend],
        )


def _exposition(name: str, text: str, samples: Sequence[Sample]) -> Iterator[str]:
    yield f"# HELP bickerbench_{name} {text}"
    yield f"# TYPE bickerbench_{name} gauge"
    for labels, value in samples:
        pairs = ",".join(f'{label}="{_escaped(one)}"' for label, one in labels.items())
        if value is not None:
            yield f"bickerbench_{name}{{{pairs}}} {value}" if pairs else f"bickerbench_{name} {value}"


def _escaped(label: str) -> str:
    return printable(label).replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
