"""Getting a run's judge ready before its first episode."""

import asyncio
import secrets
from collections.abc import Collection

from bickerbench._core.codec import build
from bickerbench._core.plugins import Plugins
from bickerbench._core.protocols import Judge
from bickerbench._core.records import JUDGING_RULES, Run
from bickerbench._core.settings import RunSettings
from bickerbench._judging.examples import Example
from bickerbench._judging.judge import build_judge
from bickerbench._judging.rounds import exchange_of
from bickerbench._models.calls.pool import ModelPool
from bickerbench._store import runs
from bickerbench._store.database import Database
from bickerbench._store.revealed import known_settings
from bickerbench._store.reviews import reviewed_rounds
from bickerbench._store.values import freeze_snapshot, load_snapshot
from bickerbench._store.writer import Writer

EXAMPLES = "judge-examples"  # the snapshot
MOST_EXAMPLES = 500  # to choose among

_TRIAL = "judge-trial"


async def ready_judge(
    database: Database,
    run: Run,
    settings: RunSettings,
    plugins: Plugins,
    pool: ModelPool,
    writer: Writer,
) -> Judge:
    if run.judging_rules != JUDGING_RULES:
        await _go_on_under_new_rules(database, run, pool)
    if not settings.judge:
        return build_judge((), plugins)
    from bickerbench._judging.trial import try_judge

    examples: list[Example] = []
    if settings.judge_examples:
        examples = await asyncio.to_thread(_frozen_examples, database, run)
        if not examples:
            pool.control.warn("No round has been reviewed yet, so the judge is shown no examples.")
    # Stored calls make a second trial free, but two workers at once would both pay for it.
    claim = secrets.token_hex(8)
    if not settings.queue or freeze_snapshot(database, run.id, _TRIAL, claim) == claim:
        only_controls = all(
            case.control for case in await asyncio.to_thread(runs.load_cases, database, run.id)
        )
        chat = pool.chat_outside_episodes(run.id, _TRIAL, await writer.journal(None))
        for judge in pool.judges:
            if warning := await try_judge(judge, chat, only_controls=only_controls):
                pool.control.warn(warning)
    return build_judge(pool.judges, plugins, examples, settings.judge_examples, settings.targets)


async def _go_on_under_new_rules(database: Database, run: Run, pool: ModelPool) -> None:
    """An earlier release began this run. What it stored stands."""
    pool.keep_stored_answers()
    versions = dict.fromkeys([*run.judging_rules.split("+"), JUDGING_RULES])
    await asyncio.to_thread(runs.set_judging_rules, database, run.id, "+".join(versions))
    pool.control.warn(
        "This run began under older judging rules, and its first verdicts keep them. "
        "Rejudge it to have all of it judged by today's."
    )


def _frozen_examples(database: Database, run: Run) -> list[Example]:
    """Later reviews do not change them, so that a resumed run is judged as it began."""
    frozen = load_snapshot(database, run.id, EXAMPLES)
    if frozen is None:
        frozen = freeze_snapshot(database, run.id, EXAMPLES, reviewed_examples(database))
    return build(list[Example], frozen)


def reviewed_examples(database: Database, held_out: Collection[str] = ()) -> list[Example]:
    """The latest reviews of any run, apart from those on the cases with these ids."""
    reviewed = [one for one in reviewed_rounds(database, limit=MOST_EXAMPLES) if one.case not in held_out]
    examples = []
    for run in dict.fromkeys(round.run for round in reviewed):
        its_rounds = [round for round in reviewed if round.run == run and not round.failure]
        targets = {one.title: one for one in known_settings(database, runs.find_run(database, run)).targets}
        cases = {one.id: one for one in runs.load_cases(database, run, [round.case for round in its_rounds])}
        for round in its_rounds:
            exchange = exchange_of(round, cases[round.case], targets[round.target], ())
            examples.append(Example.of(exchange, round.outcome, round.verdict))
    return list(dict.fromkeys(examples))
