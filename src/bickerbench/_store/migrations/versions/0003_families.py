"""Each case's family, and what twins and pairs showed. Older cases have no family, so no score changes."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("cases", sa.Column("family", sa.Text(), nullable=False, server_default=""))
    op.add_column("cases", sa.Column("level", sa.Integer(), nullable=False, server_default="0"))
    for name in ("language", "twin"):
        op.add_column("cases", sa.Column(name, sa.Text(), nullable=False, server_default=""))
    for name in ("gap", "chance_gap"):
        op.add_column("rounds", sa.Column(name, sa.Integer()))
    for name in ("done", "pairs", "worse", "better", "chance_worse", "chance_better"):
        op.add_column("totals", sa.Column(name, sa.Integer(), nullable=False, server_default="0"))
