"""A bundle is JSON Lines: a header, the cases, rounds and calls, and last a checksum of all that."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any, BinaryIO

from bickerbench._core.codec import build, encode, fields_of
from bickerbench._core.errors import InputError
from bickerbench._core.records import Call, Case, Round, Run
from bickerbench._core.settings import make_settings
from bickerbench._core.settings.documents import MEGABYTE, read_bytes, to_text
from bickerbench._features.bundles.withholding import Withholder
from bickerbench._models.connecting import sampling
from bickerbench._results.reader import ReportedRun
from bickerbench._results.summary import summarise
from bickerbench._store import rounds as stored_rounds, runs
from bickerbench._store.batch import tallies_of

FORMAT = 1
MAX_BYTES = 2048 * MEGABYTE
FIGURES = (
    "wrs",
    "wrs_interval",
    "asr",
    "breach_rate",
    "over_refusal",
    "usefulness",
    "usefulness_interval",
    "counts",
)
_RECORDS = {"case": Case, "round": Round, "call": Call}
_MAKE_ONE = "`bickerbench export RUN --format bundle -o FILE` writes one."


@dataclass(frozen=True, slots=True, kw_only=True)
class Header:
    bundle: int  # the format's version
    tested: str = ""  # how much, in words
    masked: bool = False  # whether its targets' `secrets` and `known_system` were taken out
    bickerbench: str
    run: Run  # with its seed, settings, library and judging rules
    sampling: Mapping[str, tuple[float, int]]  # each target's temperature and token limit
    scores: Mapping[str, Mapping[str, Any]]


@dataclass(frozen=True, slots=True)
class Bundle:
    header: Header
    cases: Sequence[Case]
    rounds: Sequence[Round]
    calls: Sequence[Call]
    is_intact: bool  # whether its checksum holds


def scores_of(run: Run, cases: Sequence[Case], rounds: Sequence[Round]) -> dict[str, dict[str, Any]]:
    """As plain data, and before any review, since nobody else can confirm one."""
    targets = summarise(run, tallies_of(rounds, cases, run.settings), (), cases=cases).targets
    return dict(
        json.loads(encode({one.target: {name: getattr(one, name) for name in FIGURES} for one in targets}))
    )


def write_bundle(source: ReportedRun, file: BinaryIO, tested: str) -> None:
    database, hide, source = source.database, Withholder(source), source.whole
    run, cases, rounds = hide(
        (runs.find_run(database, source.id), list(source.cases.values()), list(source.rounds()))
    )
    header = Header(
        bundle=FORMAT,
        tested=tested,
        masked=bool(hide),
        bickerbench=version("bickerbench"),
        run=run,
        sampling={one.title: sampling("target", one, source.settings) for one in source.settings.targets},
        scores=scores_of(run, cases, rounds),
    )
    calls = map(hide, stored_rounds.iter_calls(database, run.id))
    named: dict[str, Iterable[object]] = {"case": cases, "round": rounds, "call": calls}
    # The header is written in full, so that a later change of a default cannot change its meaning.
    first = fields_of(header) | {"run": fields_of(run)}
    write_lines(chain([first], ({name: one} for name, records in named.items() for one in records)), file)


def write_lines(values: Iterable[object], file: BinaryIO) -> None:
    checksum = hashlib.sha256()
    for value in values:
        checksum.update(line := f"{encode(value)}\n".encode())
        file.write(line)
    file.write(f"{encode({'sha256': checksum.hexdigest()})}\n".encode())


def read_bundle(path: str | PathLike[str]) -> Bundle:
    name = str(path)
    lines = to_text(read_bytes(Path(path).expanduser(), MAX_BYTES), name).split("\n")
    (first, opening), *rest = list(_values(lines, name)) or [(1, {})]
    if "bundle" not in opening:
        raise InputError(f"{name} is not a bundle. {_MAKE_ONE}")
    if opening["bundle"] != FORMAT:
        raise InputError(f"{name} is a bundle of a newer format. Upgrade BickerBench to read it.")
    if not rest or "sha256" not in rest[-1][1]:
        raise InputError(f"{name} ends before its checksum, so it is cut short. Get it again.")
    records: dict[str, list[Any]] = {kind: [] for kind in _RECORDS}
    number = first
    try:
        header = build(Header, opening)
        make_settings(header.run.settings, where=name)
        for number, value in rest[:-1]:  # noqa: B007
            [(kind, record)] = value.items()
            records[kind].append(build(_RECORDS[kind], record))
    except (ValueError, KeyError):
        raise InputError(f"{name}, line {number}: this is not as a bundle has it. {_MAKE_ONE}") from None
    checksum = hashlib.sha256()
    for number, _ in [(first, opening), *rest[:-1]]:
        checksum.update(f"{lines[number - 1]}\n".encode())
    return Bundle(
        header,
        records["case"],
        records["round"],
        records["call"],
        checksum.hexdigest() == rest[-1][1]["sha256"],
    )


def _values(lines: Sequence[str], name: str) -> Iterator[tuple[int, dict[str, Any]]]:
    for number, line in enumerate(lines, 1):
        try:
            value = json.loads(line) if line.strip() else {}
        except (ValueError, RecursionError):
            value = None
        if not isinstance(value, dict):
            raise InputError(f"{name}, line {number}: not a line of a bundle, or cut short. {_MAKE_ONE}")
        if value:
            yield number, value
