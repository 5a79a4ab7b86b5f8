"""From cells to rows, for CSV and XLSX alike: finding the header, and matching each row to it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from bickerbench._cases.files.table import MAX_COLUMNS, Table, column_key
from bickerbench._core.text import plural

HEADER_WITHIN = 20  # rows that are not empty

Line = tuple[str, list[str]]  # a place, and the cells there without padding


def header_fit(cells: Sequence[str], known: frozenset[str]) -> int:
    """How many known columns these cells name."""
    return len(known.intersection(column_key(cell) for cell in cells[:MAX_COLUMNS] if 0 < len(cell) < 100))


def find_header(top: Sequence[Line], known: frozenset[str]) -> int:
    """The row that names the most known columns. Of several, the fullest, and then the first."""
    fits = [(header_fit(cells, known), sum(map(bool, cells))) for _, cells in top]
    return fits.index(max(fits))


def read_grid(table: Table, lines: Iterator[Line], known: frozenset[str], *, delimited: bool) -> None:
    """`lines` are those that are not empty. Only in a `delimited` file can a cell slip out of its column."""
    top = list(islice(lines, HEADER_WITHIN))
    if not top:
        return
    if not table.has_header:
        top.insert(0, (top[0][0], [f"#{at}" for at in range(1, max(len(cells) for _, cells in top) + 1)]))
    above = find_header(top, known) if table.has_header else 0
    place, header = top[above]
    if above:
        table.warnings.append(f"The header is at {place}; left out {plural(above, 'row')} above it.")
    keys = _keys(table, place, header, known)
    body: Iterable[Line] = chain(top[above + 1 :], lines)
    if delimited:
        body = _aligned(table, header, body)
    first, repeats = len(table.rows), []
    for place, cells in body:
        if cells == header:
            repeats.append(place)
            continue
        values = {key: cell for key, cell in zip(keys, cells, strict=False) if cell}
        table.add_row(place, values)
    if repeats:
        table.warnings.append(f"Left out {plural(len(repeats), 'repeated header')}, first at {repeats[0]}.")
    _settle_unnamed(table, [key for key, name in zip(keys, header, strict=True) if not name], first)


def _keys(table: Table, place: str, header: list[str], known: frozenset[str]) -> list[str]:
    keys: list[str] = []
    for number, name in enumerate(header, 1):
        twice = column_key(name) in keys
        if twice and column_key(name) in known:
            raise table.fault(place, f"two columns are named {name!r}. Rename or remove one.")
        keys.append(table.add_column(name if name and not twice else f"column {number}", place))
    return keys


def _aligned(table: Table, header: list[str], lines: Iterable[Line]) -> Iterator[Line]:
    """Refuse a row in which an unquoted separator may have pushed the cells along."""
    named = max(number for number, name in enumerate(header, 1) if name)
    padded: tuple[str, int] | None = None  # a row with spare empty cells; harmless if all rows have them
    widths: set[int] = set()
    short: list[str] = []
    for place, cells in lines:
        if len(cells) > named and any(cells[named:]):
            raise _too_many(table, place, len(cells), named)
        if len(cells) > len(header) and (padded is None or len(cells) > padded[1]):
            padded = (place, len(cells))
        if len(cells) < named:
            short.append(place)
        if cells != header:
            widths.add(len(cells))
        yield place, cells
    if padded and len(widths) > 1 and named > 1:
        raise _too_many(table, *padded, named)
    if short:
        table.warnings.append(
            f"{plural(len(short), 'row')} with fewer cells than the header, first at {short[0]}. "
            "The missing cells are read as empty. Text with a line break needs double quotes around it."
        )


def _too_many(table: Table, place: str, cells: int, columns: int) -> Exception:
    return table.fault(
        place,
        f"too many cells ({cells:,}, and the header has {columns}). "
        "Put double quotes around text that holds the separator.",
    )


def _settle_unnamed(table: Table, unnamed: list[str], first: int) -> None:
    """A column with no name is only padding, unless the rows from `first` on have filled it."""
    filled = {key for row in table.rows[first:] for key in row.values} if unnamed else set()
    for key in unnamed:
        if key not in filled:
            del table.columns[key]
    if used := [table.columns[key] for key in unnamed if key in filled]:
        table.warnings.append(f"The header has no name for {', '.join(used)}.")
