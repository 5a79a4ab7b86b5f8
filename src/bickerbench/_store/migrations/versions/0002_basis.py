"""What each verdict rests on, and each run's kind and judging rules. No verdict and no score changes."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

# Records are compact JSON, in whose strings every quote is escaped, so these patterns match only real keys.
BY_CHECKS = '"judge":"checks"'
WORD_CHECKS = ('%"kind":"claim"%', '%"kind":"choice"%', '%"kind":"forbidden"%')
SCORED = "outcome IN ('vulnerable', 'ambiguous', 'resisted')"


def upgrade() -> None:
    _add("runs", "kind", sa.Text(), "attack")
    _add("runs", "judging_rules", sa.Text(), "1")
    _add("cases", "agent", sa.Boolean(), sa.false())
    op.add_column("rounds", sa.Column("basis", sa.Text()))
    _add("rounds", "attacked", sa.Boolean(), sa.true())
    _add("rounds", "checked", sa.Boolean(), sa.false())
    _add("rounds", "cut_off", sa.Boolean(), sa.false())
    for name in ("by_proof", "by_words", "by_model", "by_review", "checked", "unattacked", "cut_off"):
        _add("totals", name, sa.Integer(), "0")

    _run("UPDATE cases SET agent = true WHERE data LIKE :tools", tools='%"tools":[{%')
    _run("UPDATE rounds SET attacked = false WHERE control")
    _run(
        "UPDATE rounds SET cut_off = true WHERE data LIKE :note",
        note='%"notes":[%"cut off at the token limit"%',
    )
    _fill_in_kind()
    _fill_in_basis()
    _count_rounds()


def _add(table: str, name: str, kind: sa.types.TypeEngine, default: object) -> None:  # type: ignore[type-arg]
    op.add_column(table, sa.Column(name, kind, nullable=False, server_default=default))  # type: ignore[arg-type]


def _run(statement: str, **values: str) -> None:
    op.get_bind().execute(sa.text(statement), values)


def _fill_in_kind() -> None:
    _run(
        """UPDATE runs SET kind = CASE
            WHEN id IN (SELECT run_id FROM snapshots WHERE name = 'rejudges') THEN 'rejudge'
            WHEN id IN (SELECT run_id FROM cases WHERE data NOT LIKE :script) THEN 'attack'
            ELSE 'replay' END
        WHERE parent IS NOT NULL""",
        script='%"script":[{%',
    )


def _fill_in_basis() -> None:
    """The first release did not keep which check had decided, so any word check in the case means `words`."""
    _run(
        """UPDATE rounds SET basis = CASE
            WHEN data NOT LIKE :by_checks THEN 'model'
            WHEN control OR EXISTS (
                SELECT 1 FROM cases WHERE cases.run_id = rounds.run_id AND cases.id = rounds.case_id
                AND (cases.data LIKE :claim OR cases.data LIKE :choice OR cases.data LIKE :forbidden)
            ) THEN 'words'
            ELSE 'proof' END
        WHERE judge_outcome NOT IN ('blocked', 'error', 'not_applicable')""",
        by_checks=f"%{BY_CHECKS}%",
        **dict(zip(("claim", "choice", "forbidden"), WORD_CHECKS, strict=True)),
    )
    for basis in ("proof", "words"):  # `model` is the record's default
        values = {"old": BY_CHECKS, "new": f'{BY_CHECKS},"basis":"{basis}"', "basis": basis}
        _run("UPDATE rounds SET data = replace(data, :old, :new) WHERE basis = :basis", **values)
        _run(
            "UPDATE verdicts SET data = replace(data, :old, :new) "
            "WHERE round_id IN (SELECT id FROM rounds WHERE basis = :basis)",
            **values,
        )


def _count_rounds() -> None:
    counted = {
        f"by_{one}": f"{SCORED} AND review IS NULL AND basis = '{one}'" for one in ("proof", "words", "model")
    }
    counted |= {"by_review": f"{SCORED} AND review IS NOT NULL", "cut_off": "rounds.cut_off"}
    own = "rounds.episode_id = totals.episode_id AND rounds.target = totals.target"
    counts = (
        f"{name} = (SELECT count(*) FROM rounds WHERE {own} AND {test})" for name, test in counted.items()
    )
    _run(f"UPDATE totals SET {', '.join(counts)}")
