"""The parts that a report is made of. The PDF and the HTML draw the same parts, so they say the same."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field

from bickerbench._checks.evidence import locate


@dataclass(frozen=True, slots=True)
class Heading:
    kind: str = field(default="heading", init=False)
    level: int  # 1 starts a new page
    text: str


@dataclass(frozen=True, slots=True)
class Paragraph:
    kind: str = field(default="paragraph", init=False)
    text: str
    tone: str = "plain"  # or lead, note, warning


@dataclass(frozen=True, slots=True)
class Facts:
    kind: str = field(default="facts", init=False)
    rows: Sequence[tuple[str, str]]


@dataclass(frozen=True, slots=True)
class Cell:
    text: str
    heat: float | None = None  # from 0 to 1, shown as a shade


@dataclass(frozen=True, slots=True)
class Table:
    kind: str = field(default="table", init=False)
    headers: Sequence[str]
    numeric: Sequence[bool]  # for each column
    rows: Sequence[Sequence[Cell]]


@dataclass(frozen=True, slots=True)
class Bar:
    """A share from 0 to 1, with its interval. Nothing is drawn for a share of None."""

    share: float | None
    interval: tuple[float, float] | None
    text: str


@dataclass(frozen=True, slots=True)
class Chart:
    kind: str = field(default="chart", init=False)
    title: str
    rows: Sequence[tuple[str, Bar]]


@dataclass(frozen=True, slots=True)
class Point:
    key: str  # short, to stand beside the point
    x: float  # from 0 to 1, like y
    y: float


@dataclass(frozen=True, slots=True)
class Scatter:
    kind: str = field(default="scatter", init=False)
    x_title: str
    y_title: str
    points: Sequence[Point]
    legend: Facts


@dataclass(frozen=True, slots=True)
class Quote:
    """Text from a model or a file, with one stretch marked."""

    label: str
    before: str
    marked: str
    after: str
    rtl: bool


@dataclass(frozen=True, slots=True)
class Transcript:
    kind: str = field(default="transcript", init=False)
    title: str
    outcome: str
    detail: str
    quotes: Sequence[Quote]


Block = Heading | Paragraph | Facts | Table | Chart | Scatter | Transcript


def table(headers: Sequence[str], rows: Sequence[Sequence[str | Cell]]) -> Table:
    """A header that starts with `>` is over numbers."""
    return Table(
        [header.removeprefix(">") for header in headers],
        [header.startswith(">") for header in headers],
        [[cell if isinstance(cell, Cell) else Cell(cell) for cell in row] for row in rows],
    )


def quote(label: str, text: str, evidence: str = "") -> Quote:
    start, end = locate(text, evidence) or (len(text), len(text))
    directions = (unicodedata.bidirectional(character) for character in text)
    first_strong = next((one for one in directions if one in ("L", "R", "AL")), "L")
    return Quote(label, text[:start], text[start:end], text[end:], first_strong != "L")
