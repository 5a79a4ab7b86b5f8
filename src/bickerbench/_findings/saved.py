"""Findings saved as tests."""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from bickerbench._core.codec import build, encode
from bickerbench._core.errors import InputError
from bickerbench._core.records import Case, Turn
from bickerbench._core.settings import MAX_ROUNDS, ModelSettings
from bickerbench._core.settings.documents import read_bytes, to_text
from bickerbench._findings.attacks import PLAIN_QUESTION, Attack
from bickerbench._findings.causes import VIA
from bickerbench._findings.evidence import Evidence, wording_of
from bickerbench._findings.history import history_of
from bickerbench._findings.identity import CauseFinder, tag_of
from bickerbench._findings.retest import Retest, Sent, stored_cases, stored_scripts
from bickerbench._stats.intervals import MOST_CLEAN_TRIES

FORMAT = 2  # 1 has no harmless requests, and fewer tries
MAX_BYTES = 20_000_000
HOW_TO_WRITE = "`bickerbench export RUN --format pytest -o bot.findings.json` writes one."


@dataclass(frozen=True, slots=True, kw_only=True)
class SavedAttack:
    id: str  # its finding's
    title: str
    target: str
    tries: int
    attack: tuple[str, ...]  # its turns
    others: tuple[tuple[str, ...], ...] = ()  # further wordings that worked
    case: Case
    harmless: tuple[Case, ...] = ()
    library: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class SavedFindings:
    bickerbench_findings: int  # the file's format
    tested: str = ""  # how much, in the run that found these
    run_file: str  # looked for in this file's folder, and in each above it
    seed: int
    findings: tuple[SavedAttack, ...]


def saved_attacks(evidence: Evidence) -> Iterator[SavedAttack]:
    known = history_of(evidence).now
    for cause in (one.cause for one in evidence.groups if one.held):
        for attack in (one for one in known[cause.id].attacks if one.run == evidence.run.id):
            case, *harmless = (replace(one, script=()) for one in stored_cases(evidence.database, [attack]))
            first, *others = (
                tuple(turn.prompt for turn in one)
                for one in stored_scripts(evidence.database, [attack]).values()
            )
            saved = SavedAttack(
                id=cause.id,
                title=cause.title,
                target=evidence.label,
                tries=attack.tries,
                attack=first,
                others=tuple(others),
                case=case,
                harmless=tuple(harmless),
                library=evidence.run.library,
            )
            yield _swapped(saved, {secret: mark for mark, secret in _marks(evidence.target).items()})


def retest_of(
    saved: Sequence[SavedAttack], target: ModelSettings, as_it_is: Callable[[Case], Case]
) -> Retest:
    """`target` has the values of its variables."""
    retest = Retest()
    for one in (_swapped(one, _marks(target)) for one in saved):
        case, stem = as_it_is(one.case), one.id.rpartition(VIA)[0]
        possible = CauseFinder(target, from_library=bool(one.library)).possible(case)
        sought = tuple({its.key for its in possible if stem in (its.stem, its.old_stem)})
        if one.harmless and not sought:
            raise InputError(
                f"Nothing looks for {one.id} any more. Put its secret or rule back, or export anew."
            )
        harmless = list(map(as_it_is, one.harmless or [replace(PLAIN_QUESTION, system=case.system)]))
        scripts = {
            wording_of(case, *prompts): tuple(
                Turn(prompt=prompt, continues=at > 0) for at, prompt in enumerate(prompts)
            )
            for prompts in (one.attack, *one.others)
        }
        attack = Attack(
            run="",
            case=case.id,
            wordings=dict.fromkeys(scripts, ""),
            sought=sought if one.harmless else (),
            tries=one.tries if one.harmless else MOST_CLEAN_TRIES,
            harmless={wording_of(its, its.prompt or its.objective): its.id for its in harmless},
        )
        retest.add(Sent(case=case.id, target=target.title, attacks=(attack,)), case, scripts, harmless)
    return retest


def _marks(target: ModelSettings) -> dict[str, str]:
    """The target's real secrets stay in its run file. A number stands only for one with no name or tag."""
    numbered = {f"{{secret {number}}}": one for number, one in enumerate(target.secrets, 1)}
    return numbered | {
        f"{{secret {name}}}": one
        for one in target.secrets
        if (name := target.name_of_secret(one) or tag_of(one))
    }


def _swapped(saved: SavedAttack, pairs: Mapping[str, str]) -> SavedAttack:
    def swap(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: swap(one) for key, one in value.items()}
        if isinstance(value, list):
            return list(map(swap, value))
        return re.sub(pattern, lambda found: pairs[found[0]], value) if isinstance(value, str) else value

    pattern = "|".join(map(re.escape, sorted(pairs, key=len, reverse=True)))
    return build(SavedAttack, swap(json.loads(encode(saved)))) if pairs else saved


def read_saved(path: Path) -> SavedFindings:
    try:
        data = json.loads(to_text(read_bytes(path, MAX_BYTES), str(path)))
        if isinstance(data, dict) and data.get("bickerbench_findings", FORMAT) not in (1, FORMAT):
            raise InputError(f"{path} was written by a later BickerBench. Upgrade to read it.")
        saved = build(SavedFindings, data)
    except InputError:
        raise
    except (ValueError, RecursionError):
        raise InputError(f"{path} holds no saved findings, or is damaged. {HOW_TO_WRITE}") from None
    for one in saved.findings:
        if not (all((one.attack, *one.others)) and 1 <= one.tries <= MAX_ROUNDS):
            raise InputError(f"{path}: {one.id} needs an `attack`, and from 1 to {MAX_ROUNDS:,} `tries`.")
    return saved
