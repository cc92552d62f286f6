"""The parts that a report is made of. Every string in them is plain text, never markup."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from tfidf_explain.commands.explain.grid import Grid, GridCell
from tfidf_explain.compare.cells import Gap
from tfidf_explain.compare.marks import MarkedDocument


@dataclass(frozen=True)
class Span:
    text: str
    role: str
    """term, formula, number, code, strong, faint, good, warning or bad."""
    is_unbroken: bool = False
    """Whether a line should not end inside it."""


@dataclass(frozen=True)
class Maths:
    text: str
    latex: str


@dataclass(frozen=True)
class Bar:
    share: float
    """Of the longest bar in its table, from 0 to 1."""


Inline = str | Span | Maths | Bar
Line = Inline | Sequence[Inline]


@dataclass(frozen=True)
class Verdict:
    line: Line


@dataclass(frozen=True)
class Heading:
    line: Line


@dataclass(frozen=True)
class Paragraph:
    line: Line
    label: str = ""
    """help, note, warning or error."""
    is_attached: bool = False
    """Whether it belongs to the block above, with no space between."""


@dataclass(frozen=True)
class Quote:
    text: str


@dataclass(frozen=True)
class Table:
    header: Sequence[Line]
    rows: Sequence[Sequence[Line]]
    numeric: Sequence[int] = ()
    """Columns that are right-aligned and never wrapped."""
    is_attached: bool = False


@dataclass(frozen=True)
class Code:
    text: str
    language: str = "sh"


@dataclass(frozen=True)
class Waterfall:
    title: str
    steps: Sequence[tuple[str, float]]
    """The start and its value, then each parameter and the value after it."""
    end: str = "result"


@dataclass(frozen=True)
class HeatMap:
    grid: Grid
    cell: GridCell


@dataclass(frozen=True)
class Scatter:
    a: str
    b: str
    points: Sequence[tuple[float, float]]
    worst: Sequence[Gap]


@dataclass(frozen=True)
class MarkedDocuments:
    documents: Sequence[MarkedDocument]


Figure = Waterfall | HeatMap | Scatter | MarkedDocuments
"""Drawn only in HTML."""
Block = Verdict | Heading | Paragraph | Quote | Table | Code | Figure


def inlines(line: Line) -> Sequence[Inline]:
    return [line] if isinstance(line, str | Span | Maths | Bar) else line


def listing(items: Iterable[Line], last: str = " and ") -> list[Inline]:
    """a, b and c."""
    lines, joined = list(items), list[Inline]()
    for place, line in enumerate(lines):
        joined += [last if place == len(lines) - 1 else ", "] * bool(place)
        joined += inlines(line)
    return joined
