"""XLSX workbooks."""

import datetime
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from itertools import islice

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from bickerbench._cases.files.grids import HEADER_WITHIN, Line, header_fit, read_grid
from bickerbench._cases.files.table import Table
from bickerbench._core.errors import InputError
from bickerbench._core.settings.documents import MEGABYTE, Bare

MAX_UNPACKED_BYTES = 256 * MEGABYTE
MAX_CELLS = 10_000_000  # from A1 to a sheet's last filled row and column

_FILLED_CELL = re.compile(rb"<(?:\w+:)?c\s[^<>]*?\br=[\"']([A-Za-z]{1,7})(\d{1,10})[\"'][^<>]*(?<!/)>")
_SHARED_TEXT_USE = re.compile(rb"\st=[\"']s[\"'][^<>]*>\s*<(?:\w+:)?v>(\d{1,10})")
_SHARED_TEXT_END = re.compile(rb"</(?:\w+:)?si>|<(?:\w+:)?si\s*/>")
_NO_VALUE = re.compile(rb' t="e"|</f>(?:<v ?/>|<v></v>)?</c>')


def read_workbook(table: Table, data: bytes, known: frozenset[str]) -> None:
    """Every visible sheet with a known column or, if there is none, the first that holds anything."""
    try:
        _inspect(table, data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [
            book.get_sheet_by_name(sheet.name, load_merged_cells=True)
            for sheet in book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        ]
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        raise InputError(
            f"{table.name} is not an XLSX workbook, or is damaged, or has a password. Save it again as XLSX."
        ) from None
    filled = [sheet for sheet in sheets if sheet.height]
    fitting = [sheet for sheet in filled if _has_header(sheet, known)] or filled[:1]
    for sheet in fitting:
        read_grid(table, _lines(sheet), known, delimited=False)
    passed = {sheet.name for sheet in (*fitting, *(sheet for sheet in sheets if not sheet.height))}
    if others := [name for name in book.sheet_names if name not in passed]:
        table.warnings.append(
            f"Left out sheets that are hidden or have no known column: {', '.join(others)}."
        )


def _has_header(sheet: CalamineSheet, known: frozenset[str]) -> bool:
    return any(header_fit(cells, known) for _, cells in islice(_lines(sheet), HEADER_WITHIN))


def _lines(sheet: CalamineSheet) -> Iterator[Line]:
    """A cell that is merged down a column, such as a shared system prompt, counts in each of its rows."""
    top, left = sheet.start or (0, 0)
    merges: dict[int, list[tuple[int, int]]] = {}
    for (row, column), (last_row, _) in sheet.merged_cell_ranges or ():
        if last_row > row >= top and 0 <= column - left < sheet.width:
            merges.setdefault(row, []).append((column - left, last_row))
    carried: dict[int, tuple[int, str]] = {}
    for row, values in enumerate(sheet.iter_rows()):
        if any(cells := [value.strip() if isinstance(value, str) else _shown(value) for value in values]):
            for column, (last_row, text) in carried.items():
                if row <= last_row:
                    cells[column] = text
            for column, last_row in merges.get(row, ()):
                carried[column] = (last_row, cells[column])
            yield f"sheet {sheet.name}, row {row + 1}", cells


def _shown(value: object) -> Bare:
    """A cell that is not text, as a person would type it."""
    if isinstance(value, bool):
        return Bare(str(value).upper())
    if isinstance(value, float):
        return Bare(int(value) if value.is_integer() else f"{value:.15g}")
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return Bare(value.date())
    return Bare(value)


def _inspect(table: Table, data: bytes) -> None:
    """Refuse a small file that would fill the memory, before the reader tries to hold it."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise _unpacks_too_far(table)
        parts = {}
        for part in archive.infolist():
            with archive.open(part) as file:
                # A part that is longer than it claims fails its checksum here.
                parts[part.filename.lower()] = file.read(part.file_size + 1)
    shared = next((xml for name, xml in parts.items() if name.endswith("sharedstrings.xml")), b"")
    lengths = [len(text) for text in _SHARED_TEXT_END.split(shared)]
    cells = characters = 0
    for xml in (xml for xml in parts.values() if b"sheetData" in xml):
        cells += _area(xml)
        uses = (int(use[1]) for use in _SHARED_TEXT_USE.finditer(xml))
        characters += sum(lengths[index] for index in uses if index < len(lengths))
        _warn_of_missing_value(table, xml)
    if characters > MAX_UNPACKED_BYTES:
        raise _unpacks_too_far(table)
    if cells > MAX_CELLS:
        raise InputError(
            f"{table.name} spans more than the limit of {MAX_CELLS:,} cells. "
            "Clear any stray cells far below or to the right of the table."
        )


def _area(xml: bytes) -> int:
    columns, last_row = set(), 0
    for cell in _FILLED_CELL.finditer(xml):
        columns.add(cell[1])
        last_row = max(last_row, int(cell[2]))
    return last_row * max(map(_column_number, columns), default=0)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(letters.upper()[::-1]))


def _warn_of_missing_value(table: Table, xml: bytes) -> None:
    for found in _NO_VALUE.finditer(xml):
        cell = _FILLED_CELL.match(xml, xml.rfind(b"<c ", max(found.start() - 2**14, 0), found.start()))
        if cell and b't="str"' not in cell[0]:  # a formula may well give empty text
            table.warnings.append(
                f"Cell {(cell[1] + cell[2]).decode()}, and maybe more, holds an error or a formula with no "
                "value, and is read as empty. Type an apostrophe before text that starts with =, + or -."
            )
            return


def _unpacks_too_far(table: Table) -> InputError:
    limit = MAX_UNPACKED_BYTES // MEGABYTE
    return InputError(f"{table.name} unpacks to more than the limit of {limit} MB. Split it.")
