"""What a later run needs of an earlier one. With no prompt, reply or secret, its file can be committed."""

import json
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import ValidationError

from bickerbench._core.codec import build, encode, fields_of
from bickerbench._core.errors import InputError, NotFoundError
from bickerbench._core.records import Run, Tally
from bickerbench._core.settings.documents import read_bytes, to_text
from bickerbench._core.settings.run import names_a_file
from bickerbench._results.causes import Cause, catalogue
from bickerbench._results.comparison import describe_method
from bickerbench._results.grouping import load_groups
from bickerbench._store import runs, totals
from bickerbench._store.database import Database
from bickerbench._store.values import load_snapshot

SNAPSHOT = "baseline"
FORMAT = 1
MAX_BYTES = 100_000_000
HOW_TO_WRITE = "`bickerbench export RUN --format baseline -o baseline.json` writes one."
_METHOD = ("seed", "strategy", "rounds", "stop_on_breach", "shared_prompt", "generate")


@dataclass(frozen=True, slots=True, kw_only=True)
class KnownFinding:
    id: str
    target: str
    cause: Cause
    cases: tuple[str, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Baseline:
    bickerbench_baseline: int  # the file's format
    tested: str = ""  # in words, for whoever reviews the file
    run: Run
    findings: tuple[KnownFinding, ...]
    tallies: tuple[Tally, ...]

    def findings_for(self, target: str) -> dict[str, KnownFinding]:
        match = counterpart(target, self.run.targets)
        return {one.id: one for one in self.findings if one.target == match}


def counterpart(target: str, baseline_targets: Collection[str]) -> str | None:
    """The baseline's target of the same name, or else its only one."""
    if target in baseline_targets:
        return target
    return next(iter(baseline_targets)) if len(baseline_targets) == 1 else None


def find_baseline(database: Database, reference: str, *, with_findings: bool = True) -> Baseline:
    """From a file, or from a finished run."""
    if names_a_file(reference):
        return _read(Path(reference).expanduser())
    try:
        run = runs.find_run(database, reference)
    except NotFoundError as error:
        raise InputError(f"The baseline is not in {database.name}. {error}", field="baseline") from None
    return baseline_of(database, run, with_findings=with_findings)


def baseline_of(database: Database, run: Run, *, with_findings: bool = True) -> Baseline:
    if run.status != "finished":
        raise InputError(
            f"The baseline {run.id} is {run.status}. Resume it, or name a finished run.", field="baseline"
        )
    method = describe_method(run.settings, run.library)
    settings = {name: run.settings.get(name) for name in _METHOD}
    settings |= {"judge": [method["judge"]], "attacker": method["attacker"]}
    return Baseline(
        bickerbench_baseline=FORMAT,
        run=replace(run, settings=settings, targets=dict.fromkeys(run.targets, ""), notices=(), reason=""),
        findings=tuple(
            KnownFinding(id=one.cause.id, target=one.target, cause=one.cause, cases=tuple(one.attacks))
            for one in (load_groups(database, run) if with_findings else ())
        ),
        tallies=tuple(one for one in totals.load_tallies(database, run.id) if not one.control),
    )


def frozen_baseline(database: Database, run: Run) -> Baseline | None:
    """A run keeps a copy of a baseline that came from a file, or whose findings its gate needs."""
    stored = load_snapshot(database, run.id, SNAPSHOT) if run.settings.get("baseline") else None
    return build(Baseline, stored) if stored else None


def as_text(baseline: Baseline) -> str:
    """JSON with an item a line, so that a change to the file can be reviewed."""

    def written(value: object) -> str:
        return "[\n" + ",\n".join(map(encode, value)) + "\n]" if isinstance(value, tuple) else encode(value)

    return "{" + ",\n".join(f'"{name}": {written(one)}' for name, one in fields_of(baseline).items()) + "}\n"


def _read(path: Path) -> Baseline:
    try:
        data = json.loads(to_text(read_bytes(path, MAX_BYTES, hint=HOW_TO_WRITE), str(path)))
        if isinstance(data, dict) and data.get("bickerbench_baseline", FORMAT) != FORMAT:
            raise InputError(f"{path} was written by a later BickerBench. Upgrade to read it.")
        baseline = build(Baseline, data)
        _check(baseline)
    except InputError as error:
        error.field = "baseline"
        raise
    except (ValueError, ValidationError, RecursionError):
        raise InputError(f"{path} is no baseline, or is damaged. {HOW_TO_WRITE}", field="baseline") from None
    return baseline


def _check(baseline: Baseline) -> None:
    known, settings = catalogue(), baseline.run.settings
    if not (
        all(one.cause.gain in known.gains and one.cause.way in known.ways for one in baseline.findings)
        and all(count >= 0 for one in baseline.tallies for count in one.counts.values())
        and isinstance(settings.get("seed"), int)
        and isinstance(settings.get("strategy"), str)
        and isinstance(settings.get("stop_on_breach"), bool)
        and isinstance(settings.get("attacker"), str)
        and build(list[str], settings.get("judge"))
    ):
        raise ValueError
