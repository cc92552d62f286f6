"""The one reader of tables, for corpora, counts, matrices and vocabularies. Every cell is text."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, islice
from typing import Any

from tfidf_explain.errors import InputError
from tfidf_explain.read.columns import SAMPLE_ROWS
from tfidf_explain.read.delimited import SEPARATORS, Delimited, Row, from_first_filled, sniff
from tfidf_explain.read.header import TITLE_ROWS, extent, is_header, title_rows
from tfidf_explain.read.options import ReadOptions
from tfidf_explain.read.source import InputFile, Location, excerpt, require_string

_QUOTES_HINT = (
    "if quotation marks are part of the text, add --quotes none; if they enclose cells, double "
    "those inside a cell, check that the file is not cut short, and give --quotes csv"
)
_SAMPLE_CELLS = 20_000


@dataclass(frozen=True)
class Table:
    """A first row, which may or may not be a header, and the rows below it."""

    origin: Location
    kind: str
    """In words for the user: CSV, xlsx, Markdown table."""
    header: list[str]
    header_line: int
    body: Callable[[], Iterator[Row]]
    notes: tuple[str, ...] = ()
    file: Delimited | None = None
    unnamed: int = 0
    """How many empty cells followed the header's last name."""
    unstored: Mapping[int, str] = field(default_factory=dict)
    """For each column of a sheet that has a formula with no stored value, the first such cell."""
    has_title: bool = False

    @cached_property
    def sample(self) -> list[list[str]]:
        """The first filled rows below the header."""
        count = min(SAMPLE_ROWS, TITLE_ROWS + _SAMPLE_CELLS // max(len(self.header), 1))
        return [cells for _, cells in islice(self.filled_rows(), count)]

    @cached_property
    def columns(self) -> list[list[str]]:
        """The sample's cells under each name."""
        rows = [padded(row, len(self.header)) for row in self.sample]
        return [[row[at] for row in rows] for at in range(len(self.header))]

    def filled_rows(self) -> Iterator[Row]:
        """The rows below the header, without the empty ones."""
        return (row for row in self.body() if row[1])

    def has_header(self) -> bool | None:
        """Whether the first row names the columns. None where nothing shows whether it does."""
        return is_header(self.header, self.columns)

    def with_header(self, headed: bool) -> Table:
        """The table with a name, which may be empty, above every column."""
        extents = set(map(extent, self.sample))
        if headed:  # R leaves out the name above its row names
            short = extents == {len(self.header) + 1} and not self.unnamed
            return replace(self, header=["", *self.header]) if short else self
        width = max(extent(self.header), *extents, 1)
        first = self.header_line, padded(self.header, width)
        return replace(self, header=[""] * width, body=lambda: chain([first], self.body()))

    def fitted(self, line: int, cells: list[str], needed: int, spare: int = 0) -> list[str]:
        """A cell for each name. The row must have the first `needed`, and may have `spare` more."""
        width = len(self.header)
        if len(cells) == width:
            return cells
        if extent(cells) > width + spare:
            raise InputError(
                f"{self.origin.at(line)} has {extent(cells)} cells, where {width} were expected.",
                "put quotes round a cell that holds the separator, and name every column",
            )
        if len(cells) < needed and self.origin.line_word == "line":
            raise InputError(
                f"{self.origin.at(line)} has only {len(cells)} of {width} cells.",
                "complete or remove the row, and check that the file is not cut short",
            )
        return padded(cells, width)

    def require_values(self, columns: Iterable[int | None] | None = None) -> None:
        """Stops at a formula that has no stored value, in these columns or in any."""
        for column in self.unstored if columns is None else columns:
            if column is not None and column in self.unstored:
                raise InputError(
                    f"{self.origin.name}, cell {self.unstored[column]}: a formula has no stored "
                    "value.",
                    "recalculate and save the file in a spreadsheet program; if it is text that "
                    "starts with =, write it as text, or as CSV",
                )


def padded(cells: list[str], width: int) -> list[str]:
    """A row, cut or filled out with empty cells to this width."""
    return (cells + [""] * width)[:width]


def table_of(name: str, kind: str, header: Iterable[Any], rows: Iterable[Iterable[Any]]) -> Table:
    """A table of Python values. None is an empty cell."""

    def texts(row: Iterable[Any]) -> list[str]:
        return ["" if cell is None else require_string(str(cell), name) for cell in row]

    body = list(enumerate(map(texts, rows), 1))
    return Table(Location(name, "row"), kind, texts(header), 1, body.__iter__)


def is_data_frame(value: object) -> bool:
    """Whether a value is a pandas DataFrame, asked without importing pandas."""
    return hasattr(value, "columns") and hasattr(value, "iloc")


def frame_table(frame: Any, name: str) -> Table:
    """A pandas DataFrame as a table. Its index is the first column, unless it is the default."""
    indexed = frame.index.tolist() != list(range(len(frame)))
    rows = frame.astype(object).where(frame.notna(), None).itertuples(indexed, name=None)
    return table_of(name, "DataFrame", [*[frame.index.name] * indexed, *frame.columns], rows)


def is_workbook(source: InputFile) -> bool:
    """Whether a file is xlsx, by its name or its first bytes."""
    return source.suffix in ("xlsx", "xlsm") or source.head.startswith(b"PK\x03\x04")


def open_table(
    source: InputFile,
    names: Collection[str],
    options: ReadOptions | None = None,
    separators: str = SEPARATORS,
) -> Table:
    """Opens a CSV, TSV or xlsx file. `names` are folded names that tell a header from a title.

    Hints name the flags for reading only where there are `options`, as a matrix has none.
    """
    has_flags, options = options is not None, options or ReadOptions()
    rows: Callable[[], Iterator[Row]]
    notes: tuple[str, ...] = ()
    file = None
    unstored: dict[int, str] = {}
    if options.input_format == "xlsx" or is_workbook(source):
        from tfidf_explain.read.workbook import read_sheet

        sheet, title, unstored = read_sheet(source)
        name = f"{source.name} (sheet {excerpt(title)})" if title else source.name
        origin, kind, rows = Location(name, "row"), "xlsx", sheet.__iter__
        if title:
            notes = (f"Read the sheet {excerpt(title)}; to read another, move it first.",)
    else:
        file = sniff(source, names, separators, options.quotes)
        file = replace(file, hint=_QUOTES_HINT) if has_flags else file
        origin, rows = Location(source.name, "line"), file.rows
        kind = {"\t": "TSV", " ": "table"}.get(file.separator, "CSV")
        if file.quotes != options.quotes:
            notes = ("Read quotation marks as text; --quotes csv reads them as syntax.",)
    top = list(islice(from_first_filled(rows()), TITLE_ROWS))
    if not top:
        raise InputError(f"{source.name} is empty.", "check that it is the right file")
    start = 0 if options.no_header else title_rows([cells for _, cells in top], names)
    line, header = top[start]
    if start:
        title = excerpt(" ".join(top[0][1]).strip())
        notes += (f"Skipped the title {title} above {origin.line_word} {line}.",)

    def body() -> Iterator[Row]:
        remaining = rows()
        next((row for row in remaining if row[0] == line), None)
        return remaining

    # A last name of white space is a character, where it has cells below it.
    width = extent(header)
    width += any(header[width : width + 1]) and any(extent(row) == width + 1 for _, row in top)
    unnamed = len(header) - width
    return Table(
        origin, kind, header[:width], line, body, notes, file, unnamed, unstored, start > 0
    )
