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
    first: dict[str, str] = {}
    for file in files:
        check = verified(bundle := read_bundle(file))
        if not check.ok:
            raise InputError(
                f"{file} fails `verify`, with {plural(len(check.problems), 'problem')}. {check.problems[0]}"
            )
        run, conditions = bundle.header.run, _conditions(bundle)
        if run.status != "finished" or any(case.script for case in bundle.cases):
            kind = "a replay of breaches" if run.status == "finished" else run.status
            raise InputError(f"{file} cannot be ranked, since its run is {kind}. Export a finished run.")
        first = first or conditions
        if differences := [
            f"{name} ({first[name]} against {one})" for name, one in conditions.items() if one != first[name]
        ]:
            raise InputError(
                f"{files[0]} and {file} are not comparable. They differ in {', '.join(differences)}. "
                "Run every model with the same settings and the same --seed."
            )
        read[run.id] = run, tallies_of(bundle.rounds, bundle.cases, run.settings)
        caveats |= dict.fromkeys(f"Run {run.id}: {text}" for text in check.caveats[:-1])
    runs = [run for run, _ in read.values()]
    uses = Counter(target for run in runs for target in run.targets)
    labels = {
        (run.id, one): one if uses[one] == 1 else f"{one} ({run.id})" for run in runs for one in run.targets
    }
    tallies = [replace(one, target=labels[run.id, one.target]) for run, some in read.values() for one in some]
    joined = replace(
        runs[0],
        targets=dict.fromkeys(labels.values(), ""),
        settings={**runs[0].settings, **_NO_GATES, "targets": ()},
    )
    return Standings(summarise(joined, tallies, ()), runs, list(caveats))


def _conditions(bundle: Bundle) -> dict[str, str]:
    run = bundle.header.run
    content = digest(sorted(digest(replace(case, hash="")) for case in bundle.cases))[:6]
    return describe_method(run.settings, run.library) | {
        "seed": str(run.settings.get("seed")),
        "temperature": str(run.settings.get("temperature")),
        "cases": f"{len(bundle.cases):,} with the hash {content}",
    }
