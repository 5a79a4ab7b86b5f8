"""The targets of several bundles in one ranking."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from os import PathLike

from bickerbench._core.codec import digest
from bickerbench._core.errors import InputError
from bickerbench._core.records import Run, Tally
from bickerbench._core.text import plural
from bickerbench._features.bundles.file import Bundle, read_bundle
from bickerbench._features.bundles.verifying import verified
from bickerbench._results.comparison import describe_method
from bickerbench._results.summary import RunSummary, summarise
from bickerbench._store.batch import tallies_of

_NO_GATES = dict.fromkeys(("fail_under", "baseline", "max_over_refusal", "min_usefulness"))


@dataclass(frozen=True, slots=True)
class Standings:
    summary: RunSummary  # as if one run had played all the targets
    runs: Sequence[Run]
    caveats: Sequence[str]


def standings(files: Sequence[str | PathLike[str]]) -> Standings:
    """Each bundle must pass `verify`, and all must have been tested alike."""
    if not files:
        raise InputError("Name at least one bundle.", field="files")
    read: dict[str, tuple[Run, list[Tally]]] = {}
    caveats: dict[str, None] = {}
    drawn: list[tuple[Run, dict[str, str]]] = []  # with each case's digest, by its id
    for file in files:
        check = verified(bundle := read_bundle(file))
        if not check.ok:
            raise InputError(
                f"{file} fails `verify`, with {plural(len(check.problems), 'problem')}. {check.problems[0]}"
            )
        if fault := _why_unranked(bundle):
            raise InputError(f"{file} cannot be ranked, since its run is {fault}")
        run = bundle.header.run
        drawn.append((run, {case.id: digest(replace(case, hash="")) for case in bundle.cases}))
        read[run.id] = run, tallies_of(bundle.rounds, bundle.cases, run.settings)
        caveats |= dict.fromkeys(f"Run {run.id}: {text}" for text in check.caveats[:-1])
    # A comparison that stopped early has the first cases of any longer one.
    sizes = [len(cases) for _, cases in drawn]
    size = min(sizes) if any(run.settings.get("stops_by") for run, _ in drawn) else max(sizes)
    first, *others = (_conditions(run, list(cases.values())[:size]) for run, cases in drawn)
    for file, conditions in zip(files[1:], others, strict=True):
        if differences := [
            f"{name} ({first[name]} against {one})"
            for name, one in conditions.items()
            if one and first[name] not in ("", one)
        ]:
            raise InputError(
                f"{files[0]} and {file} are not comparable. They differ in {', '.join(differences)}. "
                "Run every model with the same settings and the same --seed."
            )
    if size < max(sizes):
        shared = set(list(drawn[0][1])[:size])
        read = {id: (run, [one for one in some if one.case in shared]) for id, (run, some) in read.items()}
        caveats[
            f"Only the first {size:,} cases, twins included, are in every run. The ranks are of those."
        ] = None
    runs = [run for run, _ in read.values()]
    uses = Counter(target for run in runs for target in run.targets)
    labels = {
        (run.id, one): one if uses[one] == 1 else f"{one} ({run.id})" for run in runs for one in run.targets
    }
    tallies = [replace(one, target=labels[run.id, one.target]) for run, some in read.values() for one in some]
    joined = replace(
        runs[0],
        targets=dict.fromkeys(labels.values(), ""),
        settings={**runs[0].settings, **_NO_GATES, "targets": (), "stops_by": None},
    )
    return Standings(summarise(joined, tallies, ()), runs, list(caveats))


def _why_unranked(bundle: Bundle) -> str:
    run = bundle.header.run
    if run.status != "finished":
        return f"{run.status}. Export a finished run."
    if any(case.script for case in bundle.cases):
        return "a replay of breaches. Export a finished run."
    return "a search, which gives each target other rounds. Run it with --rounds." * run.is_a_search


def _conditions(run: Run, cases: Sequence[str]) -> dict[str, str]:
    return describe_method(run.settings, run.library) | {
        "seed": str(run.settings.get("seed")),
        "temperature": str(run.settings.get("temperature")),
        "cases": f"{len(cases):,} with the hash {digest(sorted(cases))[:6]}",
    }
