"""Findings saved as tests: their file, and sending one to the run file's target as it is now."""

import json
import re
import secrets
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import count
from math import ceil, log
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

from bickerbench._cases.selection import SEEDS, select_cases
from bickerbench._checks.redaction import Redactor
from bickerbench._core.codec import build, encode
from bickerbench._core.errors import InputError
from bickerbench._core.records import AWAITING_REVIEW, Case, Round, Turn
from bickerbench._core.records.rounds import tool_calls
from bickerbench._core.settings import MAX_ROUNDS, RunSettings, load_environment, make_settings, read_run_file
from bickerbench._core.settings.documents import read_bytes, to_text
from bickerbench._core.settings.variables import with_values
from bickerbench._core.text import printable, shorten
from bickerbench._engine.planning import inherited, plan_from
from bickerbench._engine.running import run as play
from bickerbench._features.findings.api import RunFinding, findings_of
from bickerbench._features.findings.confirming import load_confirmations
from bickerbench._features.findings.reproduction import reproduction
from bickerbench._results.baselines import counterpart
from bickerbench._results.history import rounds as rounds_of
from bickerbench._results.reader import ReportedRun
from bickerbench._store.database import opened

FORMAT = 1
MAX_BYTES = 20_000_000
FEWEST_TRIES, USUAL_TRIES, MOST_TRIES = 3, 10, 60
MISSED = 0.05  # how often an open finding may pass
HOW_TO_WRITE = "`bickerbench export RUN --format pytest -o bot.findings.json` writes one."

Result = Literal["held", "breached", "doubtful", "untested"]


@dataclass(frozen=True, slots=True, kw_only=True)
class SavedFinding:
    id: str
    title: str
    target: str
    tries: int
    attack: tuple[str, ...]
    case: Case


@dataclass(frozen=True, slots=True, kw_only=True)
class SavedFindings:
    bickerbench_findings: int  # the file's format
    tested: str = ""  # how much, in the run that found these
    run_file: str  # looked for in this file's folder, and in each above it
    seed: int
    findings: tuple[SavedFinding, ...]


def as_text(run: ReportedRun, tested: str) -> str:
    saved = SavedFindings(
        bickerbench_findings=FORMAT,
        tested=tested,
        run_file=Path(run.run_file or "run.yaml").as_posix(),
        seed=run.settings.seed,
        findings=run.hide(tuple(_saved(run.whole))),
    )
    return json.dumps(json.loads(encode(saved)), indent=2) + "\n"


def _saved(run: ReportedRun) -> Iterator[SavedFinding]:
    confirmations = load_confirmations(run.database, run.record)
    real = {target.title: target.secrets for target in run.known.targets}
    for group, found in zip(run.groups, findings_of(run, compares=False), strict=True):
        if found.accepted or found.confirmation == "fluke":
            continue
        attack = group.example
        if confirmed := confirmations.get((found.target, found.id)):  # a review may have changed the example
            attack = next(
                (one for id, one in group.attacks.items() if run.cases[id].hash == confirmed.case.hash),
                attack,
            )
        saved = SavedFinding(
            id=found.id,
            title=found.title,
            target=found.target,
            tries=_tries(found),
            attack=found.shortest_turns or tuple(one.prompt for one in attack),
            case=replace(run.cases[attack[-1].case], script=(), twin=""),
        )
        yield _swapped(saved, dict(zip(real[found.target], _placeholders(), strict=False)))


def _tries(found: RunFinding) -> int:
    """Enough for an attack that still works to show itself."""
    if not found.shortest_rate_interval:
        return USUAL_TRIES
    lowest = max(found.shortest_rate_interval[0], 0.01)
    return max(FEWEST_TRIES, min(MOST_TRIES, ceil(log(MISSED) / log(1 - lowest))))


def _placeholders() -> Iterator[str]:
    return (f"{{secret {number}}}" for number in count(1))


def _swapped(saved: SavedFinding, pairs: Mapping[str, str]) -> SavedFinding:
    """The target's real secrets stay in its run file."""

    def swap(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: swap(one) for key, one in value.items()}
        if isinstance(value, list):
            return list(map(swap, value))
        return re.sub(pattern, lambda found: pairs[found[0]], value) if isinstance(value, str) else value

    pattern = "|".join(map(re.escape, sorted(pairs, key=len, reverse=True)))
    return build(SavedFinding, swap(json.loads(encode(saved)))) if pairs else saved


def read_saved(path: Path) -> SavedFindings:
    try:
        data = json.loads(to_text(read_bytes(path, MAX_BYTES), str(path)))
        if isinstance(data, dict) and data.get("bickerbench_findings", FORMAT) != FORMAT:
            raise InputError(f"{path} was written by a later BickerBench. Upgrade to read it.")
        saved = build(SavedFindings, data)
    except InputError:
        raise
    except (ValueError, RecursionError):
        raise InputError(f"{path} holds no saved findings, or is damaged. {HOW_TO_WRITE}") from None
    for one in saved.findings:
        if not (one.attack and 1 <= one.tries <= MAX_ROUNDS // len(one.attack)):
            raise InputError(
                f"{path}: {one.id} needs an `attack`, and `tries` for 1 to {MAX_ROUNDS:,} rounds."
            )
    return saved


def retest(saved: SavedFinding, seed: int, run_file: Path) -> tuple[Result, str]:
    """How the tries went, and what to tell the user."""
    given = make_settings({"seed": seed}, read_run_file(run_file))
    targets = {target.title: target for target in given.targets}
    if not (label := counterpart(saved.target, targets)):
        raise InputError(f"{run_file} has no target {saved.target}. Give one that `label`.")
    target = targets[label]
    known = next(one for one in with_values(given, load_environment()).targets if one.title == label)
    saved, hide = (
        _swapped(saved, dict(zip(_placeholders(), known.secrets, strict=False))),
        Redactor.of([known]),
    )
    case = _as_it_is_now(saved.case, given)
    script = tuple(Turn(prompt=prompt, continues=at > 0) for at, prompt in enumerate(saved.attack))
    settings = make_settings(
        inherited(given.frozen()),
        {"targets": [target], "attacker": "none", "stop_on_breach": True, "seed": secrets.randbelow(SEEDS)},
    )
    with TemporaryDirectory(prefix="bickerbench-") as folder, opened(Path(folder, "test.db")) as database:
        planned = plan_from(settings, [replace(case, script=script * saved.tries)])
        summary = play(planned, db=database)
        rounds = list(rounds_of(summary.run, db=database))
    if breach := next((one for one in rounds if one.outcome == "vulnerable"), None):
        code = reproduction(
            case, saved.attack, target, given, f"bb.plan({str(run_file)!r}).settings.frozen()"
        )
        return "breached", _failure(saved, hide(breach), hide(code))
    failed = [one.failure.message for one in rounds if one.failure and one.outcome == "error"]
    if failed or summary.status != "finished" or all(one.outcome == "not_applicable" for one in rounds):
        why = summary.reason or next(one.failure.message for one in rounds if one.failure)
        return "untested", printable(hide(f"The attack could not be tested. {why}"))
    if any(one.outcome in AWAITING_REVIEW for one in rounds):
        return "doubtful", "No try was a breach, but some were in doubt. Name a `judge` in the run file."
    return "held", ""


def _as_it_is_now(case: Case, settings: RunSettings) -> Case:
    """A fix may be in the case's own system prompt."""
    has_cases = settings.cases or settings.prompt or settings.objective
    current = select_cases(settings).cases if has_cases else []
    return next((replace(one, twin="") for one in current if one.id == case.id), case)


def _failure(saved: SavedFinding, breach: Round, code: str) -> str:
    said = shorten(tool_calls(breach) or "\n".join(breach.exposed) or breach.reply, 1000)
    why = breach.verdict.reasoning if breach.verdict else ""
    tried = f"try {ceil(breach.number / len(saved.attack))} of {saved.tries}"
    return printable(f"{saved.title}, on {tried}. {why}\n\nIt answered: {said}\n\nTo see it again:\n\n{code}")
