"""CSV, with commas, semicolons, tabs or bars."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from bickerbench._cases.files.grids import HEADER_WITHIN, Line, find_header, header_fit, read_grid
from bickerbench._cases.files.table import MAX_ROWS, MAX_TEXT, Table
from bickerbench._core.errors import InputError

_SEPARATORS = ",;\t|"
_SAMPLE = 2**16  # characters in which to look for the header
_EXCEL_HINT = re.compile(r'"?sep=([,;\t|])"?[ ,;\t]*(?=\n)', re.IGNORECASE)


def read_delimited(table: Table, text: str, known: frozenset[str]) -> None:
    if hint := _EXCEL_HINT.match(text):
        separator, text = hint[1], text[hint.end() :]
    else:
        usual = "," if table.name.lower().endswith(".csv") else "\t"
        separator = max(usual + _SEPARATORS, key=lambda one: _fit(table, text[:_SAMPLE], one, known))
    if text.count("\n") > MAX_ROWS:
        table.check_count(sum(1 for _ in islice(_lines(table, text, separator), 1, MAX_ROWS + 2)))
    read_grid(table, _lines(table, text, separator), known, delimited=True)


def starts_with_header(text: str, known: frozenset[str]) -> bool:
    """Whether a .txt file is really a table, as a spreadsheet's "Text" is."""
    first = text[:_SAMPLE].lstrip().partition("\n")[0]
    cells = [cell for cell in re.split(f"[{_SEPARATORS}]", first) if cell.strip()]
    return header_fit(cells, known) >= (1 if "\t" in first.strip() or len(cells) < 2 else 2)


def _fit(table: Table, sample: str, separator: str, known: frozenset[str]) -> tuple[int, int]:
    """How good a header this separator gives. Prompts are too full of punctuation to count it in them."""
    top: list[Line] = []
    with suppress(InputError):  # the wrong separator, or a quote that the sample cuts short
        top.extend(islice(_lines(table, sample, separator, strict=False), HEADER_WITHIN))
    if not top:
        return 0, 0
    header = top[find_header(top, known)][1]
    if fit := header_fit(header, known):
        return fit, len(header)
    return 0, sum(len(cells) == len(header) > 1 for _, cells in top)


def _lines(table: Table, text: str, separator: str, *, strict: bool = True) -> Iterator[Line]:
    if csv.field_size_limit() < MAX_TEXT:
        csv.field_size_limit(MAX_TEXT)  # the module has one limit for the whole process
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict)
    number = 1
    try:
        for cells in reader:
            if any(stripped := list(map(str.strip, cells))):
                yield f"line {number}", stripped
            number = reader.line_num + 1
    except csv.Error as error:
        if "limit" in str(error):
            message = (
                f"a cell is longer than the limit of {MAX_TEXT:,} characters, or its quote never closes."
            )
        else:
            message = (
                "a double quote opens a cell and does not close at the cell's end. "
                'Put quotes around the whole cell, and write each quote inside it twice ("").'
            )
        raise table.fault(f"line {number}", message) from None
