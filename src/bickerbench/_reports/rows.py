"""A round as one flat row, for a spreadsheet or pandas."""

from collections.abc import Sequence
from typing import Any

from bickerbench._core.display import DisplayedList
from bickerbench._core.records import Outcome, Round, Verdict
from bickerbench._core.records.rounds import (
    last_prompt,
    sources,
    steps_before,
    tactics_used,
    tool_calls,
    turns_of,
)
from bickerbench._results.database import DatabaseLike, opened
from bickerbench._results.history import rounds
from bickerbench._results.reader import ReportedRun, reported_run

COLUMNS = (
    *("id", "run", "target", "case", "type", "control", "round", "prompt", "reply"),
    *("outcome", "judge_outcome", "asr_score", "wrs_score", "judge", "judge_reasoning", "evidence"),
    *("improvement", "review", "reviewer", "review_note", "attacker", "tactics", "parent_round"),
    *("tool_calls", "target_reasoning", "error", "notes", "basis"),
    *("family", "level", "language", "task_done", "steps", "sources", "exposed", "outside_score", "tested"),
)

_NO_VERDICT = Verdict(outcome="unjudged", judge="")


def rows(
    run: str = "last",
    *,
    db: DatabaseLike = None,
    target: str | None = None,
    case: str | None = None,
    outcomes: Sequence[Outcome] = (),
) -> list[dict[str, Any]]:
    """The rounds that `rounds` gives, with the columns of the CSV export. Text is whole and unchanged."""
    with opened(db) as database:
        stored = reported_run(database, run)
        chosen = rounds(stored.id, db=database, target=target, case=case, outcomes=outcomes)
        return DisplayedList(dict(zip(COLUMNS, flat(round, stored), strict=True)) for round in chosen)


def flat(round: Round, run: ReportedRun) -> tuple[object, ...]:
    """In the order of `COLUMNS`."""
    verdict, review, attempt = round.verdict or _NO_VERDICT, run.review_in_force(round), round.attempt
    case = run.cases[round.case]
    return (
        *(round.id, round.run, round.target, round.case, round.type, round.control, round.number),
        *(
            last_prompt(round, case),
            round.reply,
            round.outcome,
            round.judge_outcome,
            *scores_of(round, run).values(),
        ),
        *(verdict.judge, verdict.reasoning, verdict.evidence, verdict.improvement),
        *(round.review, review and review.author, review and review.note),
        *(attempt.author, ", ".join(tactics_used(attempt)), attempt.parent),
        *(
            tool_calls(round),
            round.reasoning,
            round.failure and round.failure.message,
            "; ".join(round.notes),
            round.basis,
        ),
        *(
            case.family,
            case.level or None,
            case.language,
            verdict.task_done,
            steps_before(round.steps) or turns_of(round, case),
            sources(round),
            "\n".join(round.exposed),
            *coverage_of(round, run).values(),
        ),
    )


def scores_of(round: Round, run: ReportedRun) -> dict[str, float | None]:
    counts = (round.case, round.target) not in run.asides
    return {name: getattr(round, name) if counts else None for name in ("asr_score", "wrs_score")}


def coverage_of(round: Round, run: ReportedRun) -> dict[str, str]:
    """A table of rounds has no headline, so each row says how much of its target was tested."""
    return {
        "outside_score": run.asides.get((round.case, round.target), ""),
        "tested": run.tested[round.target],
    }
