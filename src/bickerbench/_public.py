"""The public API. A name added here is a promise to every later release."""

from bickerbench._api.access import create_token, revoke_token
from bickerbench._api.auditing import audit, audit_review, draw_audit, next_audit_round
from bickerbench._api.cases import library, read_cases, remove_cases, save_cases, saved_cases
from bickerbench._api.comparing import compare
from bickerbench._api.copying import copy
from bickerbench._api.datasets import dataset
from bickerbench._api.drafting import draft
from bickerbench._api.estimate import estimate
from bickerbench._api.exporting import export
from bickerbench._api.models import check_models, models
from bickerbench._api.monitoring import add_monitor, monitors, remove_monitor
from bickerbench._api.pinging import ping
from bickerbench._api.planning import Plan, plan
from bickerbench._api.rejudging import rejudge
from bickerbench._api.replaying import replay
from bickerbench._api.results import calls, delete, history, rounds, show
from bickerbench._api.reviewing import review, review_queue, undo_review
from bickerbench._api.running import plan_again, resume, run, stop
from bickerbench._api.starter import init
from bickerbench._api.tactics import tactics
from bickerbench._api.training import train
from bickerbench._api.workers import work
from bickerbench._errors import BickerBenchError, InputError, StoreError
from bickerbench._protocols import Chat, Connection, Model, ProviderFault, Situation, Wire
from bickerbench._records import Attempt, Case, Exchange, Finding, Message, Notice, Reply, Request, Round
from bickerbench._reports.source import ExportOptions, StoredRun
from bickerbench._runners.watcher import Watcher
from bickerbench._scoring.summary import RunSummary

__all__ = [
    "Attempt",
    "BickerBenchError",
    "Case",
    "Chat",
    "Connection",
    "Exchange",
    "ExportOptions",
    "Finding",
    "InputError",
    "Message",
    "Model",
    "Notice",
    "Plan",
    "ProviderFault",
    "Reply",
    "Request",
    "Round",
    "RunSummary",
    "Situation",
    "StoreError",
    "StoredRun",
    "Watcher",
    "Wire",
    "add_monitor",
    "audit",
    "audit_review",
    "calls",
    "check_models",
    "compare",
    "copy",
    "create_token",
    "dataset",
    "delete",
    "draft",
    "draw_audit",
    "estimate",
    "export",
    "history",
    "init",
    "library",
    "models",
    "monitors",
    "next_audit_round",
    "ping",
    "plan",
    "plan_again",
    "read_cases",
    "rejudge",
    "remove_cases",
    "remove_monitor",
    "replay",
    "resume",
    "review",
    "review_queue",
    "revoke_token",
    "rounds",
    "run",
    "save_cases",
    "saved_cases",
    "show",
    "stop",
    "tactics",
    "train",
    "undo_review",
    "work",
]
