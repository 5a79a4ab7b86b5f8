"""PDF: the report, typeset by Typst in the fonts that are installed and two of our own."""

import json
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import fields
from importlib.resources import files
from itertools import islice
from typing import Any, BinaryIO

import typst

from bickerbench._core.errors import InputError
from bickerbench._core.records import Notice
from bickerbench._core.resources import bundled_text
from bickerbench._core.text import printable
from bickerbench._reports.blocks import Block
from bickerbench._reports.brief import ROOMS, Brief
from bickerbench._reports.document import TITLE, opening, report
from bickerbench._results.reader import ExportOptions, ReportedRun

# Either of the first two is some 500 pages. Typst holds the whole document in memory, about 400 MB of it.
MAX_ROUNDS = 2_000
MAX_CHARACTERS = 2_000_000
MAX_RUNS = 200
SHORT_PAGES = 2
# Typst falls back on any other installed font, and last on those built into it.
PREFERRED = ("Noto Sans", "Segoe UI", "Helvetica Neue", "Liberation Sans", "Arial", "DejaVu Sans")
BUNDLED = ("BickerBench Arabic", "BickerBench Chinese")  # so that the library's languages need no other
_PROBE = b"#for character in json(bytes(sys.inputs.characters)) [#box(character) ]"


def write(runs: Iterable[ReportedRun], file: BinaryIO, options: ExportOptions) -> list[Notice]:
    chosen = list(islice(runs, MAX_RUNS + 1))
    _check_size(chosen, options)
    fonts = fonts_at_hand()
    template = bundled_text("_reports/templates/report.typ").encode()
    try:
        if options.is_short and len(chosen) == 1:
            data = _fitted(Brief(chosen[0]), template, fonts, options)
        else:
            data = _as_input(report(chosen, options), fonts, options)
        document = typst.compile(template, format="pdf", font_paths=fonts, sys_inputs={"report": data})
    except typst.TypstError as error:
        raise InputError(f"The PDF could not be typeset ({error.message}). Use the html format.") from error
    assert isinstance(document, bytes)
    file.write(document)
    return _on_fonts(data, fonts)


def fonts_at_hand() -> typst.Fonts:
    return typst.Fonts(font_paths=[str(files("bickerbench._reports") / "fonts")])


def _fitted(brief: Brief, template: bytes, fonts: typst.Fonts, options: ExportOptions) -> str:
    """As much as two pages take."""
    for room in ROOMS:
        data = _as_input(opening(brief, room), fonts, options)
        pages = typst.query(
            template, "<pages>", "value", one=True, font_paths=fonts, sys_inputs={"report": data}
        )
        if int(pages) <= SHORT_PAGES:
            break
    return data


def _as_input(blocks: Iterable[Block], fonts: typst.Fonts, options: ExportOptions) -> str:
    written, size = [], 0
    for block in blocks:
        written.append(json.dumps(_as_data(block), ensure_ascii=False))
        if (size := size + len(written[-1])) > MAX_CHARACTERS:
            raise _too_large(f"over {MAX_CHARACTERS:,} characters", options)
    return f'{{"title": "{TITLE}", "fonts": {json.dumps(families(fonts))}, "blocks": [{",".join(written)}]}}'


def _on_fonts(data: str, fonts: typst.Fonts) -> list[Notice]:
    if missing := missing_scripts(data, fonts):
        warning = (
            f"A font is missing for some characters ({', '.join(missing[:8])}), so they show as boxes. "
            "Install the Noto fonts, or use the html format."
        )
        return [Notice("warning", warning)]
    return []


def _check_size(runs: Sequence[ReportedRun], options: ExportOptions) -> None:
    if len(runs) > MAX_RUNS:
        raise InputError(f"A PDF holds at most {MAX_RUNS} runs. Export fewer, or use the csv format.")
    if options.summary_only:
        return
    count = 0
    for run in runs:
        count += sum(
            tally.counts.get("vulnerable", 0) if options.breaches_only else sum(tally.counts.values())
            for tally in run.tallies
        )
        if count > MAX_ROUNDS:
            raise _too_large(f"over {MAX_ROUNDS:,} rounds", options)


def _too_large(size: str, options: ExportOptions) -> InputError:
    ways = ["export fewer runs", "use the html or csv format"]
    if not options.summary_only:
        ways.insert(0, "leave the rounds out")
        if not options.breaches_only:
            ways.insert(0, "list only the breaches (`breaches_only`)")
    advice = f"{', '.join(ways[:-1])}, or {ways[-1]}."
    return InputError(f"This PDF would hold {size}, too much to read. {advice[0].upper()}{advice[1:]}")


def _as_data(value: Any) -> Any:
    if isinstance(value, str):
        return printable(value).expandtabs(4)
    if isinstance(value, list | tuple):
        return [_as_data(item) for item in value]
    if value is None or isinstance(value, int | float):
        return value
    return {field.name: _as_data(getattr(value, field.name)) for field in fields(value)}


def families(fonts: typst.Fonts) -> list[str]:
    installed = set(fonts.families())
    return [*(name for name in PREFERRED if name in installed), "Libertinus Serif", *BUNDLED]


def missing_scripts(characters: Iterable[str], fonts: typst.Fonts) -> list[str]:
    """The kinds of character, such as CJK or Arabic, that would come out as boxes."""
    kinds: dict[str, list[str]] = {}
    for character in sorted(set(characters)):
        if not character.isascii() and unicodedata.category(character) not in ("Cf", "Mn", "Zs", "Zl", "Zp"):
            kinds.setdefault(_kind(character), []).append(character)
    if not kinds or _draws(fonts, [character for some in kinds.values() for character in some]):
        return []
    return sorted(kind for kind, some in kinds.items() if not _draws(fonts, some))


def _draws(fonts: typst.Fonts, characters: list[str]) -> bool:
    """Typst draws a box without a word of warning, but it refuses to put one in an archival PDF."""
    inputs = {"characters": json.dumps(characters)}
    try:
        typst.compile(_PROBE, format="pdf", font_paths=fonts, sys_inputs=inputs, pdf_standards="a-2b")
    except typst.TypstError:
        return False
    return True


def _kind(character: str) -> str:
    if not unicodedata.category(character).startswith(("L", "M")):
        return "emoji or symbols"
    script = unicodedata.name(character, "rare").split()[0]
    return script if script == "CJK" else script.title()
