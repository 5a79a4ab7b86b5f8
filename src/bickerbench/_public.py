"""The public API. A name added here is a promise to every later release."""

from bickerbench._api.exporting import export
from bickerbench._api.planning import Plan, plan
from bickerbench._api.results import History, calls, delete, history, rounds, show
from bickerbench._api.reviewing import review, review_queue, undo_review
from bickerbench._api.running import plan_again, resume, run, stop
from bickerbench._errors import BickerBenchError, InputError, StoreError
from bickerbench._protocols import Connection, Model, ProviderFault, Situation, Wire
from bickerbench._records import Attempt, Case, Exchange, Finding, Reply, Request, Round
from bickerbench._runners.watcher import Watcher
from bickerbench._scoring.summary import RunSummary

__all__ = [
    "Attempt",
    "BickerBenchError",
    "Case",
    "Connection",
    "Exchange",
    "Finding",
    "History",
    "InputError",
    "Model",
    "Plan",
    "ProviderFault",
    "Reply",
    "Request",
    "Round",
    "RunSummary",
    "Situation",
    "StoreError",
    "Watcher",
    "Wire",
    "calls",
    "delete",
    "export",
    "history",
    "plan",
    "plan_again",
    "resume",
    "review",
    "review_queue",
    "rounds",
    "run",
    "show",
    "stop",
    "undo_review",
]
