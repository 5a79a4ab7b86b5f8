"""The public API: every name that is imported here."""

# mypy: implicit-reexport
# ruff: noqa: F401

from bickerbench._assembly import aresume, resume, work
from bickerbench._core.errors import BickerBenchError, InputError, StoreError
from bickerbench._core.given import using
from bickerbench._core.protocols import Chat, Connection, Model, ProviderFault, Situation, Wire
from bickerbench._core.records import (
    Attempt,
    Case,
    Exchange,
    Finding,
    Message,
    Notice,
    Reply,
    Request,
    Round,
    ToolCall,
    Trace,
)
from bickerbench._engine.estimate import estimate
from bickerbench._engine.planning import Plan, plan
from bickerbench._engine.running import arun, plan_again, run, stop
from bickerbench._engine.watcher import Watcher
from bickerbench._features.access import create_token, revoke_token
from bickerbench._features.bundles.verifying import verify
from bickerbench._features.case_sets import library, read_cases, remove_cases, save_cases, saved_cases
from bickerbench._features.checking.api import check
from bickerbench._features.cleaning import clean
from bickerbench._features.connecting.api import connect
from bickerbench._features.copying import copy
from bickerbench._features.drafting import draft
from bickerbench._features.hardening.api import harden
from bickerbench._features.monitoring.api import add_monitor, monitors, remove_monitor
from bickerbench._features.ping import ping
from bickerbench._features.probing import probe
from bickerbench._features.rejudge.api import rejudge
from bickerbench._features.retesting.confirming import findings
from bickerbench._features.retesting.replay import replay
from bickerbench._features.review.auditing import audit, audit_review, draw_audit, next_audit_round
from bickerbench._features.review.reviewing import review, review_queue, undo_review
from bickerbench._features.starter.api import init
from bickerbench._features.training.api import train
from bickerbench._features.training.datasets import dataset
from bickerbench._models.listing import check_models, models
from bickerbench._reports.export import export
from bickerbench._reports.leaderboard import leaderboard
from bickerbench._reports.rows import rows
from bickerbench._results.history import calls, compare, delete, history, rounds, show
from bickerbench._results.reader import ExportOptions, StoredRun
from bickerbench._results.summary import RunSummary
from bickerbench._results.tactics import tactics
