"""The tables of monitoring. Like those in `schema`, a change here needs a migration."""

from sqlalchemy import BigInteger, Column, Double, Integer, Table, Text

from bickerbench._store.schema import AnyText, metadata

monitors = Table(
    "monitors",
    metadata,
    Column("id", Text, primary_key=True),
    Column("name", Text, nullable=False, unique=True),
    Column("next_at", Double, nullable=False),  # whoever moves it on has claimed that slot
    Column("data", Text, nullable=False),
    Column("cases", Text, nullable=False),
)

# The run is not called `run_id`, since deleting a run must not give its spend back to the budget.
monitor_slots = Table(
    "monitor_slots",
    metadata,
    Column("monitor_id", Text, primary_key=True),
    Column("due_at", Double, primary_key=True),
    Column("claimed_at", Double, nullable=False),
    Column("state", Text, nullable=False, index=True),  # playing, played, skipped or failed
    Column("note", AnyText, nullable=False),
    Column("run", Text),
    Column("calls", BigInteger, nullable=False),
    Column("cost", Double, nullable=False),
)

monitor_points = Table(
    "monitor_points",
    metadata,
    Column("run_id", Text, primary_key=True),
    Column("target", AnyText, primary_key=True),
    Column("monitor_id", Text, nullable=False, index=True),
    Column("at", Double, nullable=False),
    Column("shift", Text, nullable=False),  # drop or rise where a new level starts, else blank
    Column("revision", BigInteger, nullable=False),  # the run's, when `data` was worked out
    Column("data", Text, nullable=False),
)

monitor_alerts = Table(
    "monitor_alerts",
    metadata,
    Column("id", Text, primary_key=True),
    Column("monitor_id", Text, nullable=False, index=True),
    Column("run_id", Text, nullable=False),
    Column("target", AnyText, nullable=False),
    Column("created_at", Double, nullable=False),
    Column("state", Text, nullable=False),  # open, recovered or dismissed
    Column("delivery", AnyText, nullable=False),  # what became of the webhook, in words
    Column("attempts", Integer, nullable=False),
    Column("post_at", Double),  # when the webhook is next tried, if it is
    Column("data", Text, nullable=False),
)
