"""What a later run needs of an earlier one. With no prompt, reply or secret, its file can be committed."""

import json
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import ValidationError

from bickerbench._core.codec import build, encode, fields_of
from bickerbench._core.errors import InputError, NotFoundError
from bickerbench._core.records import Run, Tally
from bickerbench._core.records.snapshots import BASELINE
from bickerbench._core.settings import make_settings
from bickerbench._core.settings.documents import read_bytes, to_text
from bickerbench._core.settings.run import names_a_file
from bickerbench._findings.causes import catalogue
from bickerbench._findings.evidence import Evidence, Group
from bickerbench._findings.history import Known, history_of, known_of
from bickerbench._store import applications, runs, totals
from bickerbench._store.database import Database
from bickerbench._store.values import load_snapshot

FORMAT = 2  # in 1, an id could stand for several flaws
MAX_BYTES = 100_000_000
HOW_TO_WRITE = "`bickerbench export RUN --format baseline -o baseline.json` writes one."
_METHOD = (
    "seed",
    "strategy",
    "rounds",
    "stop_on_breach",
    "shared_prompt",
    "generate",
    "tactics_version",
    "limit",
    "stops_by",
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Baseline:
    bickerbench_baseline: int  # the file's format
    tested: str = ""  # in words, for whoever reviews the file
    run: Run
    findings: tuple[Known, ...]
    tallies: tuple[Tally, ...]

    def label_of(self, evidence: Evidence) -> str:
        """What the target was called then."""
        if evidence.label in self.run.targets:
            return evidence.label
        links = applications.runs_of(evidence.database, [evidence.target.application_id])
        return next((one.target for one in links if one.run == self.run.id), evidence.label)

    def findings_for(self, evidence: Evidence) -> dict[str, Known]:
        """Another target's stand in only for one that has taken its place."""
        match = counterpart(self.label_of(evidence), self.run.targets)
        is_added = match != evidence.label and match in evidence.run.targets
        return {one.id: one for one in self.findings if one.target == match and not is_added}

    def shows(self, evidence: Evidence, group: Group) -> bool:
        """Whether it has every flaw of this finding that nobody accepted."""
        cause, known = group.cause, self.findings_for(evidence)
        is_old, keys = (
            self.bickerbench_baseline < FORMAT,
            {one.key for one in group.held or group.occurrences},
        )
        if (same := known.get(cause.id)) and same.keys:
            return keys.issubset(same.keys)
        if same and evidence.is_exact(cause) and not (is_old and cause.flaw):
            return True
        # An id that may stand for several flaws covers only what its own cases show.
        hashes = {one.case: one.case_hash for one in self.tallies}
        broken = {(one.case, one.key) for one in group.occurrences}
        return all(
            any(
                evidence.could_only_mean(id, key, [case]) and ((case, key) in broken or not is_old)
                for id in (cause.ids if is_old else [cause.id])
                for case in (known[id].cases if id in known else ())
                if case in evidence.cases and hashes.get(case) == evidence.cases[case].hash
            )
            for key in keys
        )


def counterpart(target: str, baseline_targets: Collection[str]) -> str | None:
    """The baseline's target of the same name, or else its only one."""
    if target in baseline_targets:
        return target
    return next(iter(baseline_targets)) if len(baseline_targets) == 1 else None


def find_baseline(database: Database, reference: str) -> Baseline:
    """From a file, or from a finished run."""
    if names_a_file(reference):
        return _with_keys(database, _read(Path(reference).expanduser()))
    try:
        run = runs.find_run(database, reference)
    except NotFoundError as error:
        raise InputError(f"The baseline is not in {database.name}. {error}", field="baseline") from None
    return baseline_of(database, run)


def baseline_of(database: Database, run: Run, *, for_a_file: bool = False) -> Baseline:
    """In the database it also has the earlier findings whose cases this run did not play."""
    if run.status != "finished":
        raise InputError(
            f"The baseline {run.id} is {run.status}. Resume it, or name a finished run.", field="baseline"
        )
    found: list[Known] = []
    for evidence in Evidence.of(database, run).values():
        found += (known_of(evidence, one) for one in evidence.groups)
        shown = {one.cause.id for one in evidence.groups}
        earlier = () if for_a_file else history_of(evidence).now.values()
        unplayed = (
            one for one in earlier if one.id not in shown and evidence.tallies.keys().isdisjoint(one.cases)
        )
        found += (replace(one, target=evidence.label) for one in unplayed if not one.is_fixed)
    known = make_settings(run.settings)
    settings = {name: run.settings.get(name) for name in _METHOD}
    settings |= {"judge": [known.judge_title], "attacker": known.attacker_title}
    return Baseline(
        bickerbench_baseline=FORMAT,
        run=replace(run, settings=settings, targets=dict.fromkeys(run.targets, ""), notices=(), reason=""),
        findings=tuple(_bare(one) if for_a_file else replace(one, attacks=()) for one in found),
        tallies=tuple(one for one in totals.load_tallies(database, run.id) if not one.control),
    )


def _with_keys(database: Database, baseline: Baseline) -> Baseline:
    """Where a file's run is at hand, that says exactly which flaws it had."""
    if not runs.is_stored(database, baseline.run.id):
        return baseline
    evidence = Evidence.of(database, runs.find_run(database, baseline.run.id)).values()
    keys = {(one.target, one.cause.id): one.keys for its in evidence for one in its.groups}
    return replace(
        baseline,
        findings=tuple(replace(one, keys=keys.get((one.target, one.id), ())) for one in baseline.findings),
    )


def _bare(known: Known) -> Known:
    cause = replace(known.cause, flaw="", about="", old_stem="")
    return Known(id=known.id, target=known.target, cause=cause, cases=known.cases)


def baseline_for(database: Database, run: Run) -> Baseline | None:
    """As it was when the run began. A run of format 4 may have kept only its id."""
    if not (named := run.settings.get("baseline")):
        return None
    if stored := load_snapshot(database, run.id, BASELINE):
        return build(Baseline, stored)
    with suppress(InputError):  # it was deleted, or not copied along; the gate says so
        return find_baseline(database, named)
    return None


def as_text(baseline: Baseline) -> str:
    """JSON with an item a line, so that a change to the file can be reviewed."""

    def written(value: object) -> str:
        return "[\n" + ",\n".join(map(encode, value)) + "\n]" if isinstance(value, tuple) else encode(value)

    return "{" + ",\n".join(f'"{name}": {written(one)}' for name, one in fields_of(baseline).items()) + "}\n"


def _read(path: Path) -> Baseline:
    try:
        data = json.loads(to_text(read_bytes(path, MAX_BYTES, hint=HOW_TO_WRITE), str(path)))
        if isinstance(data, dict) and data.get("bickerbench_baseline", FORMAT) not in (1, FORMAT):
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
