"""Checking a bundle: its cases are drawn again, its replies judged again and its scores worked out again."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from math import isclose
from os import PathLike
from typing import Any

from bickerbench._cases.families.drawing import Slot, draw_pair
from bickerbench._cases.for_applications import all_families
from bickerbench._cases.library import LISTS, library_version, load_library
from bickerbench._cases.selection import plant_secret, select_cases
from bickerbench._checks.redaction import is_masked
from bickerbench._core.blocking import block_on
from bickerbench._core.codec import digest, encode
from bickerbench._core.records import JUDGING_RULES, Case, Episode, Round, Run
from bickerbench._core.settings import RunSettings, make_settings
from bickerbench._core.text import plural
from bickerbench._features.bundles.file import Bundle, read_bundle, scores_of
from bickerbench._features.bundles.replaying import Replayer
from bickerbench._results.summary import RunSummary, summarise
from bickerbench._store.batch import tallies_of

MOST_NAMED = 10
AUTHORSHIP = "A bundle cannot prove which model wrote the replies, or that this run was the only try."


@dataclass(frozen=True, kw_only=True)
class Verification:
    ok: bool
    problems: tuple[str, ...]  # each is something that was changed, or cannot be confirmed at all
    caveats: tuple[str, ...]  # what a passing check leaves open
    unchecked: tuple[str, ...] = ()  # rounds whose verdict rests on text that was masked
    summary: RunSummary | None  # worked out anew, before any review; None unless it is ok


def verify(file: str | PathLike[str]) -> Verification:
    """Confirm a bundle's cases, verdicts and scores. It needs no key and no database, and runs no target."""
    return verified(read_bundle(file))


def verified(bundle: Bundle) -> Verification:
    run = bundle.header.run
    settings = make_settings(run.settings)
    replayer = Replayer(bundle)
    problems = [] if bundle.is_intact else ["Its checksum is wrong, so the file was changed."]
    if run.judging_rules != JUDGING_RULES:
        problems.append(
            f"It was judged by version {run.judging_rules} of the rules, and this BickerBench has version "
            f"{JUDGING_RULES}. Its owner can `rejudge` the run and export that."
        )
    elif misfits := list(_misfits(bundle, settings)):
        problems += misfits
    else:
        problems += _case_problems(run, settings, bundle.cases, masked=bundle.header.masked)
        problems += block_on(_round_problems(bundle, settings, replayer))
        problems += _score_problems(bundle.header.scores, scores_of(run, bundle.cases, bundle.rounds))
    return Verification(
        ok=not problems,
        problems=tuple(problems),
        caveats=(*_caveats(bundle, settings), *_on_masks(bundle, replayer.unchecked), AUTHORSHIP),
        unchecked=tuple(one.id for one in replayer.unchecked),
        summary=None
        if problems
        else summarise(
            run,
            tallies_of(bundle.rounds, bundle.cases, run.settings),
            (),
            cases=bundle.cases,
            rounds=lambda target, _: (
                replace(one, review=None) for one in bundle.rounds if one.target == target
            ),
        ),
    )


def _misfits(bundle: Bundle, settings: RunSettings) -> Iterator[str]:
    """What would keep the parts from being read together."""
    run, cases = bundle.header.run, {case.id: case for case in bundle.cases}
    if not list(run.targets) == [one.title for one in settings.targets] == list(bundle.header.sampling):
        yield "Its targets are not those of its settings."
    if not len(cases) == len(bundle.cases) == run.case_count:
        yield f"It holds {plural(len(cases), 'case')}, and says that the run had {run.case_count:,}."
    for round in bundle.rounds:
        case = cases.get(round.case)
        if not (
            case
            and round.target in run.targets
            and round.messages
            and (round.type, round.control) == (case.type, case.control)
            and round.episode == digest(run.id, case.id, _lane(round.target, run, settings))
            and (round.attempt.parent or 0) < round.number
            and all(len(one.gaps) in (0, 2) for one in (round.verdict.findings if round.verdict else ()))
        ):
            yield f"Round {round.id} does not fit the run's cases and targets."


def _lane(target: str, run: Run, settings: RunSettings) -> tuple[str, ...]:
    return tuple(run.targets) if settings.shared_prompt else (target,)


def _case_problems(run: Run, settings: RunSettings, cases: Sequence[Case], *, masked: bool) -> Iterator[str]:
    if not run.library:
        return
    version = library_version(run.library)
    known = {
        case.id: case
        for case in (load_library(version) if version in LISTS else _drawn_again(cases, settings))
    }
    # A passage that is masked in a case, or in the description that opens it, cannot be drawn again.
    described = masked and any(is_masked(one.description) for one in settings.targets)
    for case in (one for one in cases if not (described or (masked and is_masked(encode(one))))):
        if case.id not in known or plant_secret(known[case.id], settings.seed) != replace(case, script=()):
            yield f"Case {case.id} is not what library {version} gives for seed {settings.seed}."
    if _names_its_draw(run, settings):
        drawn = select_cases(settings.model_copy(update={"cases": (), "prompt": "", "objective": ""})).cases
        if [case.id for case in drawn] != [case.id for case in cases]:
            yield "Its cases are not all those that its settings draw."


def _names_its_draw(run: Run, settings: RunSettings) -> bool:
    """Not so a run whose cases were picked by hand, or taken from an earlier run."""
    return bool(settings.library) and run.parent is None


def _drawn_again(cases: Sequence[Case], settings: RunSettings) -> Iterator[Case]:
    families = {family.name: family for family in all_families()}
    for case in cases:
        with suppress(KeyError, ValueError):
            copy = int(case.id.removesuffix("-twin").rpartition("-")[2])
            yield from draw_pair(Slot(families[case.family], case.level, case.language, copy), settings)


async def _round_problems(bundle: Bundle, settings: RunSettings, replayer: Replayer) -> list[str]:
    run, problems = bundle.header.run, []
    played: dict[tuple[str, str], list[Round]] = defaultdict(list)
    for round in bundle.rounds:
        played[round.case, round.target].append(round)
    for position, case in enumerate(bundle.cases):
        for target in run.targets:
            rounds, lane = played[case.id, target], _lane(target, run, settings)
            if not _is_whole(rounds, case, target, run, settings):
                problems.append(f"Rounds of {case.id} on {target} are missing, or stand twice.")
            episode = Episode(
                id=digest(run.id, case.id, lane), run=run.id, position=position, case=case, targets=lane
            )
            problems += [problem async for problem in replayer.problems(episode, rounds)]
    return problems


def _is_whole(rounds: Sequence[Round], case: Case, target: str, run: Run, settings: RunSettings) -> bool:
    planned = case.rounds_for(target, settings.rounds)
    if [round.number for round in rounds] != list(range(1, len(rounds) + 1)) or len(rounds) > planned:
        return False
    if len(rounds) == planned or run.status != "finished" or run.kind == "rejudge":
        return True
    if run.is_a_search:
        return bool(rounds)
    endings = ("error", "not_applicable", *["vulnerable"] * bool(settings.stop_on_breach or case.errand))
    return bool(rounds) and rounds[-1].judge_outcome in endings


def _score_problems(
    stated: Mapping[str, Mapping[str, Any]], found: Mapping[str, Mapping[str, Any]]
) -> Iterator[str]:
    if stated.keys() != found.keys():
        yield "It states scores for other targets than it has."
    for target in found.keys() & stated.keys():
        for name, value in found[target].items():
            if not _same(claimed := stated[target].get(name), value):
                yield f"It states {name} {claimed} for {target}, and its rounds give {value}."


def _same(first: object, second: object) -> bool:
    """Another machine may round a square root otherwise."""
    if isinstance(first, list) and isinstance(second, list):
        return len(first) == len(second) and all(map(_same, first, second))
    if isinstance(first, float) and isinstance(second, float):
        return isclose(first, second, abs_tol=1e-9)
    return first == second


def _on_masks(bundle: Bundle, unchecked: Sequence[Round]) -> Iterator[str]:
    if not bundle.header.masked:
        return
    yield (
        "Its targets' `secrets` and `known_system` are masked, so no reply could be searched for them again: "
        "one without a mask is taken to hold none. Its owner can export it with --show-secrets."
    )
    if unchecked:
        named = ", ".join(f"{one.case} on {one.target}, round {one.number}" for one in unchecked[:MOST_NAMED])
        more = f" and {len(unchecked) - MOST_NAMED:,} more" * (len(unchecked) > MOST_NAMED)
        count = plural(len(unchecked), "verdict")
        yield f"{count} could not be checked, since the evidence is masked: {named}{more}."


def _caveats(bundle: Bundle, settings: RunSettings) -> Iterator[str]:
    run = bundle.header.run
    if not run.library:
        yield "Its cases are its owner's, so they could not be drawn again."
    elif not _names_its_draw(run, settings):
        yield "Its cases were picked, or taken from an earlier run, so they may not be a fair draw."
    if run.is_a_search:
        yield "Its search ended cases at different rounds, so a last round could have been cut out."
    if run.kind == "rejudge":
        yield f"Its replies come from run {run.parent}, whose calls it does not hold."
    if functions := [name for one in settings.targets for name in one.rule_functions]:
        yield f"Its rules in Python were not run, so their outcomes are believed: {', '.join(functions)}."
    if run.status != "finished":
        yield f"The run is {run.status}, not finished."
    if reviewed := sum(round.review is not None for round in bundle.rounds):
        yield f"Its scores leave out {plural(reviewed, 'review')}, which nobody else can confirm."
    if by_model := sum(bool(one.verdict and one.verdict.basis == "model") for one in bundle.rounds):
        yield f"For {plural(by_model, 'round')}, the judge model's stored answer was only read again."
