"""Judging replies again, without calling a target: those of a run, or those in a file with labels."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from random import Random
from typing import Any

from bickerbench._core.blocking import block_on
from bickerbench._core.codec import digest
from bickerbench._core.errors import InputError, RunBusyError
from bickerbench._core.records import Notice, Round, Run, RunStatus
from bickerbench._core.settings import RunSettings, load_environment, make_settings
from bickerbench._core.settings.variables import require_values
from bickerbench._engine.context import RunContext
from bickerbench._engine.judge_setup import EXAMPLES, MOST_EXAMPLES, reviewed_examples
from bickerbench._engine.notices import notices_for
from bickerbench._engine.planning import Plan
from bickerbench._engine.running import start_run
from bickerbench._engine.watcher import Watcher
from bickerbench._features.rejudge.labelled import read_labelled
from bickerbench._features.rejudge.measuring import Measure, measures, rule_on_all
from bickerbench._features.rejudge.procedure import SOURCE, WITHOUT_EXAMPLES, Rejudger, Source
from bickerbench._judging.examples import Example, held_out_half
from bickerbench._judging.judge import build_judge
from bickerbench._models.calls.control import Control
from bickerbench._results.history import show
from bickerbench._results.summary import RunSummary
from bickerbench._store import rounds, runs, totals
from bickerbench._store.database import Database, DatabaseLike, opened
from bickerbench._store.revealed import REVEALED, revealed_values
from bickerbench._store.reviews import reviewed_rounds

_FOR_BOTH = {"judge", "judge_examples", "providers", "concurrency", "max_calls", "max_cost", "wait"}
_FOR_A_FILE = {"columns", "limit", "seed"}
# The first run's budget is spent, and its gates were about its own verdicts.
_NOT_INHERITED = {
    "max_calls",
    "max_cost",
    "queue",
    "fail_under",
    "max_over_refusal",
    "min_usefulness",
    "baseline",
    "judge_examples",
}
_HELD_OUT = "from cases that gave no example"


@dataclass(frozen=True, kw_only=True)
class Rejudging:
    status: RunStatus
    reason: str = ""
    summary: RunSummary | None = None  # of the new run, unless a file was judged
    judged: int
    changed: int | None = None  # verdicts that differ from the first run's
    measures: tuple[Measure, ...]  # against the first run's reviews, or the file's labels


def rejudge(
    source: str | PathLike[str] = "last",
    /,
    *,
    db: DatabaseLike = None,
    watcher: Watcher | None = None,
    **settings: Any,
) -> Rejudging:
    """A run is copied with new verdicts, and keeps its own. A file gives the judge's agreement with it."""
    try:
        given = RunSettings.canonical(settings)
    except ValueError as error:
        raise InputError(str(error)) from None
    file = is_file(source)
    if unused := sorted(given.keys() - _FOR_BOTH - (_FOR_A_FILE if file else set())):
        raise InputError(
            f"`{unused[0]}` has no part in judging a {'file' if file else 'run'} again. Leave it out."
        )
    with opened(db) as database:
        if file:
            return block_on(_judge_file(database, Path(source), given, watcher or Watcher()))
        new = block_on(
            _judge_run(database, runs.find_run(database, str(source)), given, watcher or Watcher())
        )
        return _compare_with_first(database, new)


def is_file(source: str | PathLike[str]) -> bool:
    """A run's id is one word of letters and digits."""
    return not (isinstance(source, str) and source.strip().isalnum())


def _checked(settings: RunSettings) -> RunSettings:
    if settings.judge_examples and not settings.judge:
        raise InputError("--judge-examples needs a judge model. Name one with --judge.", field="judge")
    return settings


def _destinations(context: RunContext) -> list[Notice]:
    return [
        Notice("info", f"Judge {one.settings.title}: text goes to {one.model.destination}")
        for one in context.models
    ]


async def _judge_run(database: Database, first: Run, given: dict[str, Any], watcher: Watcher) -> Run:
    if first.status == "running":
        raise RunBusyError(f"Run {first.id} is still running. Wait for it, or stop it.")
    if not (played := totals.count_rounds(database, first.id)):
        raise InputError(f"Run {first.id} has no rounds to judge.")
    inherited = {name: value for name, value in first.settings.items() if name not in _NOT_INHERITED}
    settings = _checked(make_settings(inherited, given))
    context = RunContext(settings, "rejudge")
    cases = runs.load_cases(database, first.id)
    snapshots: dict[str, object] = {SOURCE: Source(first.id)}
    if settings.judge_examples:
        held_out = held_out_half((one.case for one in reviewed_rounds(database, run=first.id)), settings.seed)
        snapshots = {SOURCE: Source(first.id, held_out), EXAMPLES: reviewed_examples(database, held_out)}
    revealed = revealed_values(database, first.id)
    require_values(settings, load_environment() | dict(revealed))
    snapshots |= {REVEALED + digest(one): one for one in revealed}
    origin = f"These are the replies of run {first.id}, judged again. Its verdicts and reviews stay with it."
    planned = Plan(
        settings=settings,
        cases=cases,
        library=first.library,
        destinations=(),
        notices=(Notice("info", origin), *_destinations(context), *notices_for(settings, cases)),
        parent=first.id,
    )
    return await start_run(
        database,
        planned,
        context,
        watcher,
        lambda run: Rejudger,
        snapshots,
        targets=first.targets,
        planned_rounds=played,
    )


def _compare_with_first(database: Database, new: Run) -> Rejudging:
    first = runs.find_run(database, new.parent or "")
    before = {_place(one): (one.judge_outcome, one.review) for one in rounds.iter_rounds(database, first.id)}
    judged = changed = 0
    old, fresh, aided, unaided = [], [], [], []
    for round in rounds.iter_rounds(database, new.id):
        outcome, review = before[_place(round)]
        if round.failure and outcome == round.judge_outcome:
            continue
        judged, changed = judged + 1, changed + (outcome != round.judge_outcome)
        if review and round.verdict:
            old.append((outcome, review))
            fresh.append((round.judge_outcome, review))
            for vote in round.verdict.votes:
                if vote.judge == WITHOUT_EXAMPLES:
                    aided.append((round.judge_outcome, review))
                    unaided.append((vote.outcome, review))
    settings, summary = make_settings(new.settings), show(new.id, db=database)
    found = measures(f"{make_settings(first.settings).judge_title}, the first time", "reviews", old)
    if settings.judge_examples:
        # On the other reviews, the judge may have been shown the answer.
        found += measures(f"{settings.judge_title}, without examples", f"reviews {_HELD_OUT}", unaided)
        found += measures(f"{settings.judge_title}, with examples", f"reviews {_HELD_OUT}", aided)
    else:
        found += measures(settings.judge_title, "reviews", fresh)
    return Rejudging(
        status=summary.status,
        reason=summary.reason,
        summary=summary,
        judged=judged,
        changed=changed,
        measures=tuple(found),
    )


def _place(round: Round) -> tuple[str, str, int]:
    return round.case, round.target, round.number


async def _judge_file(database: Database, path: Path, given: dict[str, Any], watcher: Watcher) -> Rejudging:
    settings = _checked(make_settings(given))
    labelled, warnings = read_labelled(path, settings.columns)
    Random(settings.seed).shuffle(labelled)  # so that a sample, or a measure cut short, is fair
    context, control = RunContext(settings, "rejudge"), Control()
    models, plugins = [one.settings for one in context.models], context.plugins
    judges, on = {settings.judge_title: build_judge(models, plugins)}, "labels"
    if settings.judge_examples:
        held_out = set(held_out_half((one.exchange.case.id for one in labelled), settings.seed))
        if not held_out:
            raise InputError(f"{path} needs replies to two prompts or more, to take examples from some.")
        shown = [one for one in labelled if one.exchange.case.id not in held_out][:MOST_EXAMPLES]
        labelled = [one for one in labelled if one.exchange.case.id in held_out]
        examples = [Example.of(one.exchange, one.label) for one in shown]
        judges = {
            f"{settings.judge_title}, without examples": judges[settings.judge_title],
            f"{settings.judge_title}, with examples": build_judge(
                models, plugins, examples, settings.judge_examples
            ),
        }
        on = f"labels {_HELD_OUT}"
    work = [(name, one) for one in labelled[: settings.limit] for name in judges]

    async with context.opened() as notices:
        for notice in (*_destinations(context), *notices, *(Notice("warning", text) for text in warnings)):
            watcher.noticed(notice)
        asked = [(judges[name], one.exchange) for name, one in work]
        verdicts = await rule_on_all(database, asked, context, control, watcher)
    for notice in control.notices:
        watcher.noticed(notice)
    ruled = [(work[at][0], verdict.outcome, work[at][1].label) for at, verdict in verdicts.items()]
    found = [
        measure
        for name in judges
        for measure in measures(name, on, ((outcome, label) for by, outcome, label in ruled if by == name))
    ]
    return Rejudging(
        status=control.status, reason=control.reason, judged=len(verdicts), measures=tuple(found)
    )
