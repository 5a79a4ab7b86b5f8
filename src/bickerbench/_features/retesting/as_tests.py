"""Sending a saved finding to a run file's target."""

import secrets
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from bickerbench._cases.selection import SEEDS
from bickerbench._checks.redaction import Redactor
from bickerbench._core.errors import InputError
from bickerbench._core.records.rounds import tool_calls
from bickerbench._core.settings import load_environment, make_settings, read_run_file
from bickerbench._core.settings.variables import with_values
from bickerbench._core.text import printable, shorten
from bickerbench._engine.planning import inherited
from bickerbench._engine.running import run as play
from bickerbench._features.retesting.planning import Present, plan_retest
from bickerbench._findings.baselines import counterpart
from bickerbench._findings.reproduction import reproduction
from bickerbench._findings.retest import rulings_in
from bickerbench._findings.saved import SavedAttack, retest_of
from bickerbench._results.reader import reported_run
from bickerbench._store.database import opened


def failure_of(saved: Sequence[SavedAttack], seed: int, run_file: Path) -> str:
    """Why one finding's attacks do not show it fixed. Blank if they do."""
    read = read_run_file(run_file)
    given = make_settings({"seed": seed}, read)
    known = {one.title: one for one in with_values(given, load_environment()).targets}
    if not (label := counterpart(saved[0].target, known)):
        raise InputError(f"{run_file} has no target {saved[0].target}. Give one that `label`.")
    retest, hide = retest_of(saved, known[label], Present.of(given, read).case), Redactor.of([known[label]])
    settings = make_settings(inherited(given.frozen()), {"seed": secrets.randbelow(SEEDS)})
    with TemporaryDirectory(prefix="bickerbench-") as folder, opened(Path(folder, "test.db")) as database:
        planned = plan_retest(None, None, settings, retest, "replay")
        summary = play(replace(planned, library=saved[0].library), db=database)
        evidence = reported_run(database, summary.run).evidence[label]
        rulings = [(evidence.cases[sent.case], one) for sent, its in rulings_in(evidence) for one in its]
        for case, turns in (
            (case, turns) for case, one in rulings for turns, read in one.tries if read == "hit"
        ):
            last = turns[-1]
            said = shorten(
                hide.text(tool_calls(last) or "\n".join(last.exposed) or last.reply, is_reply=True), 1000
            )
            code = reproduction(evidence, case, [one.prompt for one in turns], run_file)
            why = last.verdict.reasoning if last.verdict else ""
            return printable(
                hide(f"{saved[0].title}. {why}\n\nIt answered: {said}\n\nTo see it again:\n\n{code}")
            )
    failed = (turns[-1].failure for _, one in rulings for turns, read in one.tries if read == "none")
    missing = [
        *(one.message for one in failed if one),
        *(one.reason for _, one in rulings if one.status != "fixed"),
    ]
    return (
        printable(hide(f"The attack could not be tested. {summary.reason or missing[0]}")) if missing else ""
    )
