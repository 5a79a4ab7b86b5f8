"""The tables. A change here needs a migration in `migrations/versions` and a new `REVISION`."""

import json
import re
from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Connection,
    Double,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    event,
    false,
    text,
    true,
)

from bickerbench._core.records import BASES, OUTCOMES

REVISION = "0005"

_ESCAPED = "\x1a"
_SURROGATE = re.compile("[\ud800-\udfff]")


def storable(value: str) -> str:
    odd = "\x00" in value or value.startswith(_ESCAPED) or (not value.isascii() and _SURROGATE.search(value))
    return _ESCAPED + json.dumps(value) if odd else value


def from_storable(value: str) -> str:
    return str(json.loads(value[1:])) if value.startswith(_ESCAPED) else value


class AnyText(TypeDecorator[str]):
    """Text that may hold NUL, which PostgreSQL rejects, or lone surrogates, which UTF-8 does."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Any) -> str | None:
        return value and storable(value)

    def process_result_value(self, value: str | None, dialect: Any) -> str | None:
        return value and from_storable(value)


def _required(name: str, kind: Any, **options: Any) -> Column[Any]:
    return Column(name, kind, nullable=False, **options)


metadata = MetaData()

runs = Table(
    "runs",
    metadata,
    Column("id", Text, primary_key=True),
    _required("status", Text),
    _required("reason", AnyText),
    _required("settings", Text),  # JSON, like every Text column whose name is a plural or `data`
    _required("targets", Text),
    _required("notices", Text),
    _required("search", Text),  # lower-case words that History searches
    Column("library", Text),
    Column("parent", Text),
    _required("kind", Text, server_default="attack"),
    _required("judging_rules", Text, server_default="1"),
    _required("case_count", Integer),
    _required("planned_rounds", BigInteger),
    _required("queued", Boolean),
    _required("revision", BigInteger),
    _required("epoch", Integer, default=0),  # rises with each claim; a stale owner's commits are refused
    _required("stop_requested", Boolean, default=False),
    _required("created_at", Double, index=True),
    Column("ended_at", Double),
    Index("ix_runs_by_status", "status", "created_at"),
)

cases = Table(
    "cases",
    metadata,
    Column("run_id", Text, primary_key=True),
    Column("id", AnyText, primary_key=True),
    _required("position", Integer),
    _required("hash", Text),
    _required("data", Text),  # with the secret that was drawn
    _required("agent", Boolean, server_default=false()),  # whether it has tools
    _required("family", AnyText, server_default=""),
    _required("level", Integer, server_default="0"),
    _required("language", AnyText, server_default=""),
    _required("twin", AnyText, server_default=""),
    Index("ix_cases_order", "run_id", "position"),
)

episodes = Table(
    "episodes",
    metadata,
    Column("id", Text, primary_key=True),
    _required("run_id", Text, index=True),
    _required("case_id", AnyText),
    _required("position", Integer),
    _required("targets", Text),
    _required("status", Text, default="pending"),  # pending or done
    Column("owner", Text),  # in a queued run, the job that may play it
    _required("epoch", Integer, default=0),
)

calls = Table(
    "calls",
    metadata,
    Column("key", AnyText, primary_key=True),
    Column("attempt", Integer, primary_key=True),
    Column("run_id", Text),
    Column("episode_id", Text),
    Column("round", Integer),
    _required("role", Text),
    _required("model", AnyText),
    _required("request_hash", Text),
    _required("raw_request", AnyText),
    _required("raw_response", AnyText),
    Column("reply", Text),
    Column("failure", Text),
    Column("input_tokens", BigInteger),
    Column("output_tokens", BigInteger),
    Column("cost", Double),
    _required("seconds", Double),
    _required("started_at", Double),
    Column("packed", LargeBinary),  # a long call's request, response and reply, in place of their columns
    Index("ix_calls_place", "run_id", "episode_id", "round"),
)

WAITING = text("outcome IN ('ambiguous', 'unjudged') AND review IS NULL")
_waiting = Index("ix_rounds_waiting", "run_id", "position", sqlite_where=WAITING)


@event.listens_for(_waiting, "before_create")
def _only_waiting_rounds(index: Index, connection: Connection, **_: Any) -> None:
    """As a keyword of `Index`, this would load PostgreSQL's dialect at every start."""
    index.dialect_options[connection.dialect.name]["where"] = WAITING


rounds = Table(
    "rounds",
    metadata,
    Column("id", Text, primary_key=True),
    _required("run_id", Text),
    _required("episode_id", Text),
    _required("target", AnyText),
    _required("case_id", AnyText),
    _required("position", Integer),
    _required("type", Text),
    _required("control", Boolean),
    _required("number", Integer),
    _required("author", Text),
    _required("tactics", Text),
    _required("judge_outcome", Text),
    Column("task_done", Boolean),  # for twins and cases with tools
    Column("review", Text),
    _required("outcome", Text),  # the review if there is one, else the judge's
    _required("revision", BigInteger),  # the run's, when this round last changed
    _required("data", Text),  # the whole record, without its review
    Column("basis", Text),  # of the judge's verdict
    _required(
        "attacked", Boolean, server_default=true()
    ),  # not so a control, or an agent that read no injection
    _required("checked", Boolean, server_default=false()),  # whether a proof check found nothing
    _required("cut_off", Boolean, server_default=false()),
    Column("gap", Integer),  # a finding's two `gaps`
    Column("chance_gap", Integer),
    Column("checksum", BigInteger),  # of `data`, from format 4 on
    Column("call_key", AnyText),  # the packed call whose reply is the last message, which `data` then lacks
    Column("call_attempt", Integer),
    Index("ix_rounds_episode", "episode_id"),
    Index("ix_rounds_order", "run_id", "position", "target", "number"),
    Index("ix_rounds_changes", "run_id", "revision"),
    _waiting,
)

verdicts = Table(
    "verdicts",
    metadata,
    Column("round_id", Text, primary_key=True),
    Column("retry", Integer, primary_key=True),
    Column("judge", AnyText, primary_key=True),
    _required("run_id", Text, index=True),
    _required("data", Text),
)

reviews = Table(
    "reviews",
    metadata,
    Column("round_id", Text, primary_key=True),
    Column("sequence", Integer, primary_key=True),
    _required("run_id", Text, index=True),
    Column("outcome", Text),
    _required("author", AnyText),
    _required("origin", Text),
    Column("probability", Double),
    _required("note", AnyText),
    _required("undoes", Boolean),
    _required("created_at", Double),
)

# Rounds that an audit drew, reviewed or not.
audit_draws = Table(
    "audit_draws",
    metadata,
    Column("round_id", Text, primary_key=True),
    _required("run_id", Text, index=True),
    _required("position", Integer),
    _required("probability", Double),
)

BY_BASIS = {basis: f"by_{basis}" for basis in BASES}  # the columns that count scored rounds
# These two are named as in a `Tally`.
ROUND_COUNTS = (
    "checked",
    "unattacked",
    "cut_off",
    "done",
    "pairs",
    "worse",
    "better",
    "chance_worse",
    "chance_better",
)
CASE_FACTS = ("family", "level", "language", "twin")

# Kept in line with `rounds`, in the transaction that changes them.
totals = Table(
    "totals",
    metadata,
    Column("episode_id", Text, primary_key=True),
    Column("target", AnyText, primary_key=True),
    _required("run_id", Text),
    _required("case_id", AnyText),
    _required("position", Integer),
    _required("type", Text),
    _required("control", Boolean),
    *(_required(outcome, Integer) for outcome in OUTCOMES),
    Column("first_breach", Integer),
    _required("reviewed", Integer),
    _required("fallbacks", Integer),
    *(_required(name, Integer, server_default="0") for name in (*BY_BASIS.values(), *ROUND_COUNTS)),
    Index("ix_totals_order", "run_id", "position"),
)

spend = Table(
    "spend",
    metadata,
    Column("run_id", Text, primary_key=True),
    Column("role", Text, primary_key=True),
    Column("model", AnyText, primary_key=True),
    _required("calls", BigInteger),
    _required("failed_calls", BigInteger),
    _required("unpriced_calls", BigInteger),
    _required("input_tokens", BigInteger),
    _required("output_tokens", BigInteger),
    _required("seconds", Double),
    _required("cost", Double),
)

# Data frozen with a run so that replay stays exact, such as what the attacker learnt from each wave.
snapshots = Table(
    "snapshots",
    metadata,
    Column("run_id", Text, primary_key=True),
    Column("name", AnyText, primary_key=True),
    _required("data", Text),
)

# What outlasts any run. Each target of a run or a monitor belongs to one, whose id is a hash of its name.
applications = Table(
    "applications",
    metadata,
    Column("id", Text, primary_key=True),
    _required("name", AnyText),
    Column("connection", Text),  # JSON, for one that was connected in the web app
)

application_runs = Table(
    "application_runs",
    metadata,
    Column("run_id", Text, primary_key=True),
    Column("target", AnyText, primary_key=True),
    _required("application_id", Text, index=True),
    _required("data", Text, default="null"),  # what the run showed, as last worked out
)

acceptances = Table(
    "acceptances",
    metadata,
    Column("application_id", Text, primary_key=True),
    Column("key", AnyText, primary_key=True),
    _required("data", Text),
    _required("file", AnyText),
    _required("pin", Text),
)

# Small facts about the installation, such as which providers' terms have been shown.
preferences = Table(
    "preferences",
    metadata,
    Column("name", AnyText, primary_key=True),
    _required("data", Text),
)

# A user's named sets of cases.
saved_cases = Table(
    "saved_cases",
    metadata,
    Column("name", AnyText, primary_key=True),
    _required("count", Integer),
    _required("data", Text),
    _required("saved_at", Double),
)

# Sign-in tokens of a shared server. Revoking one deletes its row.
tokens = Table(
    "tokens",
    metadata,
    Column("name", Text, primary_key=True),
    _required("role", Text),
    _required("hash", Text, index=True, unique=True),
    _required("created_at", Double),
)

# Which reviewer has which waiting round on screen.
review_leases = Table(
    "review_leases",
    metadata,
    Column("round_id", Text, primary_key=True),
    _required("run_id", Text),
    _required("holder", AnyText),
    _required("expires_at", Double),
)

# A run has a row here for as long as workers are meant to play it.
queued_runs = Table(
    "queued_runs",
    metadata,
    Column("run_id", Text, primary_key=True),
    _required("ready", Boolean, default=False),  # its first worker has tried the models and the judge
    Column("ends_as", Text),  # the status that it will end with, if not `finished`
    _required("reason", AnyText, default=""),
    _required("waiting", Text, default="{}"),  # what workers are waiting for, as JSON
    _required("calls", BigInteger),  # what counts against its caps, calls in flight included
    _required("cost", Double),
    _required("swept_at", Double, default=0),
)

# Rate limits that workers share: when each key's allowance is next free, by the database's clock.
rate_limits = Table(
    "rate_limits",
    metadata,
    Column("key", AnyText, primary_key=True),
    _required("free_at", Double),
)

# Alembic's table, under a name that no other program's is mistaken for.
version = Table("bickerbench_version", MetaData(), Column("version_num", Text, primary_key=True))
