"""The one reader of tables, for corpora, counts, matrices and vocabularies. Every cell is text."""

from __future__ import annotations

import csv
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import TypeAlias

from tfidf_explain import limits
from tfidf_explain.errors import InputError
from tfidf_explain.read.corpus.batching import Location
from tfidf_explain.read.corpus.columns import SAMPLE_ROWS, folded
from tfidf_explain.read.numerals import is_numeral
from tfidf_explain.read.source import InputFile, excerpt

Row: TypeAlias = tuple[int, list[str]]
"""A row's first line in its file, and its cells."""

# Earlier ones win a tie: a file with semicolons may well have a decimal comma in every row.
SEPARATORS = "\t;,|"
ONE_COLUMN = "\0"
"""The separator of a table that has none. No text file holds it."""
_TITLE_ROWS = 12
_SAMPLE_CHARACTERS = 2**20


@dataclass(frozen=True)
class Table:
    origin: Location
    kind: str
    """CSV, TSV or xlsx."""
    separator: str | None
    header: list[str]
    """The first row below any title. In a table without a header, that is data."""
    header_line: int
    body: Callable[[], Iterator[Row]]
    """The rows below the header. A wholly empty row has no cells."""
    notes: tuple[str, ...] = ()
    short_header: bool = False
    """Whether the rows have one cell more than the header, as when R writes row names."""

    @property
    def full_header(self) -> list[str]:
        """With an empty name above R's row names."""
        return [""] * self.short_header + self.header

    def filled_rows(self) -> Iterator[Row]:
        return (row for row in self.body() if row[1])

    def sample(self) -> list[list[str]]:
        return [cells for _, cells in islice(self.filled_rows(), SAMPLE_ROWS)]

    def fitted(self, line: int, cells: list[str], width: int, needed: int) -> list[str]:
        """Exactly `width` cells, of a row that must have the first `needed` and no surplus."""
        if len(cells) == width:
            return cells
        if extent(cells) > width:
            raise InputError(
                f"{self.origin.at(line)} has {extent(cells)} cells, where {width} were expected.",
                "put quotes round a cell that holds the separator, and name every column",
            )
        if len(cells) < needed and self.separator:
            raise InputError(
                f"{self.origin.at(line)} has only {len(cells)} of {width} cells.",
                "complete or remove the row, and check that the file is not cut short",
            )
        return (cells + [""] * width)[:width]


def is_workbook(source: InputFile) -> bool:
    return source.suffix in ("xlsx", "xlsm") or source.head.startswith(b"PK\x03\x04")


def is_delimited(source: InputFile, names: Collection[str]) -> bool:
    """Whether a separator parts most rows, and is not just a comma in a name."""
    lines = _first_lines(source)
    separator, skip, padded = _dialect(lines, names, SEPARATORS)
    rows = _sample(lines[skip:], separator, padded)
    rows = list(filter(None, rows[_header_index(rows[:_TITLE_ROWS], names) + 1 :] or rows))
    return sum(len(row) > 1 for row in rows) * 2 > len(rows)


def open_table(
    source: InputFile, names: Collection[str], workbook: bool, separators: str = SEPARATORS
) -> Table:
    """`names` are column names, folded, that tell a header from a title."""
    rows: Callable[[], Iterator[Row]]
    notes: tuple[str, ...] = ()
    if workbook:
        from tfidf_explain.read.workbook import read_sheet

        sheet, title = read_sheet(source)
        name = f"{source.name} (sheet {excerpt(title)})" if title else source.name
        origin, kind, separator, rows = Location(name, "row"), "xlsx", None, sheet.__iter__
        if title:
            notes = (f"Read the sheet {excerpt(title)}; to read another, move it first.",)
    else:
        separator, skip, padded = _dialect(_first_lines(source), names, separators)
        origin, kind = Location(source.name, "line"), "TSV" if separator == "\t" else "CSV"
        rows = partial(_csv_rows, source, separator, skip, padded)
    top = list(islice(_from_first_filled(rows()), _TITLE_ROWS))
    if not top:
        raise InputError(f"{source.name} is empty.", "check that it is the right file")
    start = _header_index([cells for _, cells in top], names)
    line, header = top[start]
    if start:
        title = excerpt(" ".join(top[0][1]).strip())
        notes += (f"Skipped the title {title} above the header on {origin.line_word} {line}.",)

    def body() -> Iterator[Row]:
        remaining = rows()
        next((row for row in remaining if row[0] == line), None)
        return remaining

    extents = {extent(cells) for _, cells in top[start + 1 :]} - {0}
    short, width = extents == {len(header) + 1}, _header_width(header, extents)
    return Table(origin, kind, separator, header[:width], line, body, notes, short)


def extent(cells: Sequence[str]) -> int:
    """How many cells there are, up to the last that is filled."""
    count = len(cells)
    while count and not cells[count - 1].strip():
        count -= 1
    return count


def _header_width(header: list[str], extents: set[int]) -> int:
    """A last name of white space counts where it has cells below it: it is a character."""
    width = extent(header)
    return width + (width + 1 in extents and any(header[width : width + 1]))


def _from_first_filled(rows: Iterator[Row]) -> Iterator[Row]:
    for row in rows:
        if extent(row[1]):
            yield row
            yield from rows


def _reader(lines: Iterable[str], separator: str, padded: bool, strict: bool) -> Iterator[Row]:
    """Raises csv.Error with the line on which the faulty row starts as its last argument."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.DOCUMENT_BYTES))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=padded, strict=strict)
    line = 1
    try:
        for cells in reader:
            # A lone "" is how writers tell an empty text from a blank line.
            filled = cells and (cells[0].strip() or "".join(cells).strip() or cells == [""])
            yield line, cells if filled else []
            line = reader.line_num + 1
    except csv.Error as error:
        raise csv.Error(str(error), line) from None


def _csv_rows(source: InputFile, separator: str, skip: int, padded: bool) -> Iterator[Row]:
    rows = _reader(source.lines(), separator, padded, strict=True)
    try:
        yield from islice(rows, skip, None)
    except csv.Error as error:
        reason, line = error.args
        if "field limit" in reason:
            problem = f"a cell is over {limits.DOCUMENT_BYTES // 2**20} MiB, the limit"
        elif "end of data" in reason:
            problem = "a quote is opened and never closed"
        else:
            problem = "a quoted cell goes on after its closing quote"
        raise InputError(
            f"{source.name}, line {line}: {problem}.",
            'quote the whole cell and double each quote inside it (""), '
            "and check that the file is not cut short",
        ) from None


def _first_lines(source: InputFile) -> list[str]:
    lines, size = [], 0
    for line in source.lines():
        lines.append(line)
        size += len(line)
        if len(lines) >= SAMPLE_ROWS * 5 or (size > _SAMPLE_CHARACTERS and len(lines) > 3):
            break
    return lines


def _dialect(lines: list[str], names: Collection[str], separators: str) -> tuple[str, int, bool]:
    """The separator, the rows to skip, and whether a space follows each separator."""
    stated = re.fullmatch(r'"?sep=([^"\r\n])"?[\t;, ]*\s*', lines[0], re.I) if lines else None
    if stated:
        return stated[1], 1, False
    best, best_score = (ONE_COLUMN, 0, False), 0.0
    for separator in separators:
        rows = _sample(lines, separator, padded=False)
        below_title = rows[_header_index(rows[:_TITLE_ROWS], names) :]
        padded = separator == " " or _is_padded(below_title, lines, separator)
        score = _agreement(_sample(lines, separator, padded) if padded else rows, names)
        if score > best_score:
            best, best_score = (separator, 0, padded), score
    return best


def _is_padded(rows: list[list[str]], lines: list[str], separator: str) -> bool:
    """Whether a space follows the separators as a rule, and not only where a term starts so."""
    spaced = [cell[0] == " " for row in rows for cell in row[1:2] if cell]
    if spaced[:1] != [True] or sum(spaced) * 2 <= len(spaced):
        return False
    unquoted = re.sub(r'"[^"]*+"', "q", "".join(lines))
    tight = re.findall(rf"[{separator}][^\s{separator}]", unquoted)
    return unquoted.count(f"{separator} ") > len(tight)


def _sample(lines: list[str], separator: str, padded: bool) -> list[list[str]]:
    try:
        rows = _from_first_filled(_reader(lines, separator, padded, strict=False))
        return [cells for _, cells in islice(rows, SAMPLE_ROWS)]
    except csv.Error:
        return []  # reading it in earnest will say what is wrong


def _agreement(rows: list[list[str]], names: Collection[str]) -> float:
    """The share of rows that are as wide as the header, or 0 if this is no table of columns."""
    start = _header_index(rows[:_TITLE_ROWS], names)
    if not rows or len(rows[start]) < 2:
        return 0
    header, *body = filter(None, rows[start:])
    # R leaves out the header's first cell, above the row names.
    short = bool(body) and all(len(row) == len(header) + 1 for row in body)
    agreeing = sum(len(row) == len(header) + short for row in body)
    if start:
        # What passes for a title may be the header of one column of prose with commas in it.
        named = rows[1] and _has_name(rows[0], names) and not _has_name(header, names)
        if named or agreeing * 2 <= len(body):
            return 0
    return (1 + agreeing - short / 2) / sum(map(bool, rows))


def _has_name(cells: list[str], names: Collection[str]) -> bool:
    return any(folded(cell) in names for cell in cells if len(cell) < 100)


def _header_index(top: list[list[str]], names: Collection[str]) -> int:
    """Which of the first rows is the header. Those above it are a title."""
    start = next((index for index in range(len(top)) if _is_tabular(top, index)), None)
    if start is None:
        return _lone_header_index(top, names)
    for index in range(start + 1, len(top)):
        row = top[index]
        if extent(row) > extent(top[start]) and not _has_name(top[start], names):
            named = _has_name(row, names) and not any(map(is_numeral, row))
            return index if named or not top[index - 1] else start
    return start


def _is_tabular(top: list[list[str]], index: int) -> bool:
    """A title fills one cell, and not with a number."""
    filled = [cell for cell in top[index] if cell.strip()]
    if len(filled) != 1:
        return bool(filled)
    below = next(filter(None, top[index + 1 :]), [""])
    # As in pandas' header above an index and one column, or a Series with two levels.
    over_labels = 1 < extent(top[index]) == extent(below) and bool(below[0])
    return over_labels or (is_numeral(filled[0]) and len(top[index]) > 1)


def _lone_header_index(top: list[list[str]], names: Collection[str]) -> int:
    for index, row in enumerate(top):
        if _has_name(row, names):
            worded = all(" " in "".join(above).strip() for above in top[:index] if above)
            return index if worded or not top[index - 1] else 0
    return 0
