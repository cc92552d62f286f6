"""The parts that a report is made of. Every string in them is plain text, never markup."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tfidf_explain.commands.explain.combinations import Combinations
    from tfidf_explain.commands.explain.grid import Grid, GridCell
    from tfidf_explain.compare.cells import Gap
    from tfidf_explain.compare.marks import MarkedDocument


@dataclass(frozen=True)
class Span:
    """A piece of a line that is styled by its role."""

    text: str
    role: str
    """term, formula, number, code, strong, faint, good, warning or bad."""
    is_unbroken: bool = False
    """Whether a line should not end inside it."""


@dataclass(frozen=True)
class Maths:
    """An equation, as plain text and as LaTeX."""

    text: str
    latex: str


@dataclass(frozen=True)
class Bar:
    """A small bar beside a number in a table."""

    share: float
    """Of the longest bar in its table, from 0 to 1."""


Inline = str | Span | Maths | Bar
Line = Inline | Sequence[Inline]


@dataclass(frozen=True)
class Verdict:
    """The answer that opens a report, or one of several results in it."""

    line: Line
    title: str = ""
    """A few words for a link to it."""


@dataclass(frozen=True)
class Heading:
    """The title of a section."""

    line: Line
    title: str = ""
    """Fewer words for a link to it, if the line is long."""


@dataclass(frozen=True)
class Paragraph:
    """Running text, or with a label a remark."""

    line: Line
    label: str = ""
    """help, note, warning or error."""
    is_attached: bool = False
    """Whether it belongs to the block above, with no space between."""


@dataclass(frozen=True)
class Quote:
    """Some of a document's own text."""

    text: str


@dataclass(frozen=True)
class Table:
    """Rows under a header, which is left out if all of it is empty."""

    header: Sequence[Line]
    rows: Sequence[Sequence[Line]]
    numeric: Sequence[int] = ()
    """Columns that are right-aligned and never wrapped."""
    is_attached: bool = False


@dataclass(frozen=True)
class Code:
    """A command or a program to paste."""

    text: str
    language: str = "sh"


@dataclass(frozen=True)
class Waterfall:
    """A chart of the walk from one number to another."""

    title: str
    steps: Sequence[tuple[str, float]]
    """The start and its value, then each parameter and the value after it."""
    end: str = "result"


@dataclass(frozen=True)
class HeatMap:
    """A chart with a tile for each combination of a grid."""

    grid: Grid
    cell: GridCell


@dataclass(frozen=True)
class Scatter:
    """A chart of one side's weights against the other's."""

    a: str
    b: str
    points: Sequence[tuple[float, float]]
    worst: Sequence[Gap]


@dataclass(frozen=True)
class MarkedDocuments:
    """Documents with each word marked as kept, changed or dropped."""

    documents: Sequence[MarkedDocument]


@dataclass(frozen=True)
class Controls:
    """A control for each parameter of a cell, and a search of its combinations by value."""

    title: str
    combinations: Combinations


@dataclass(frozen=True)
class EveryWeight:
    """A folded list of a cell's weight under every combination."""

    title: str
    combinations: Combinations


@dataclass(frozen=True)
class TermTable:
    """A long folded table that can be searched and sorted. Its columns are a term, then numbers."""

    title: str
    note: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]


PageOnly = Controls | EveryWeight | TermTable
"""Left out of a notebook, where there is no script and little room."""
Figure = Waterfall | HeatMap | Scatter | MarkedDocuments | PageOnly
"""Drawn only in HTML."""
Block = Verdict | Heading | Paragraph | Quote | Table | Code | Figure


def inlines(line: Line) -> Sequence[Inline]:
    """The pieces of a line, whether it is one or several."""
    return [line] if isinstance(line, str | Span | Maths | Bar) else line


def plain_text(line: Line) -> str:
    """A line's words, without their styles."""
    parts = (each for each in inlines(line) if not isinstance(each, Bar))
    return "".join(part if isinstance(part, str) else part.text for part in parts)


def listing(items: Iterable[Line], last: str = " and ") -> list[Inline]:
    """The items as one line: a, b and c."""
    lines, joined = list(items), list[Inline]()
    for place, line in enumerate(lines):
        joined += [last if place == len(lines) - 1 else ", "] * bool(place)
        joined += inlines(line)
    return joined
