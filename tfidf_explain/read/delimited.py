"""The rows of a CSV or TSV file: finds its separator, and whether quotation marks are syntax."""

from __future__ import annotations

import csv
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import dropwhile, islice
from typing import Any, TypeAlias

from tfidf_explain import limits
from tfidf_explain.errors import InputError
from tfidf_explain.read.columns import SAMPLE_ROWS
from tfidf_explain.read.header import extent, has_name, title_rows
from tfidf_explain.read.source import InputFile

Row: TypeAlias = tuple[int, list[str]]
"""A row's first line in its file, and its cells. A wholly empty row has no cells."""

# Earlier ones win a tie: a file with semicolons may well have a decimal comma in every row.
SEPARATORS = "\t;,|"
_ONE_COLUMN = "\0"  # no text file holds it
_SAMPLE_CHARACTERS = 2**20
_QUOTED_WHOLE = re.compile(r' *+"(?:[^"]|"")*+"\s*+|[^"]*+')


@dataclass(frozen=True)
class Delimited:
    """A text file, and how its lines are cut into cells."""

    source: InputFile
    separator: str = _ONE_COLUMN
    quotes: str | None = None
    """As `--quotes`. None reads them as CSV does, but stops where that swallows whole rows."""
    padded: bool = False
    """Whether a space follows each separator."""
    skip: int = 0
    hint: str = "double each quotation mark inside a cell, and check that the file is not cut short"
    """What to do about faulty quotes."""

    def rows(self) -> Iterator[Row]:
        """Every row of the file."""
        return islice(self.parse(self.source.lines(), strict=True), self.skip, None)

    def parse(self, lines: Iterable[str], strict: bool) -> Iterator[Row]:
        """The rows in some lines. Unless `strict`, faulty quotes are passed over."""
        csv.field_size_limit(max(csv.field_size_limit(), limits.DOCUMENT_BYTES))
        quoting: Any = csv.QUOTE_NONE if self.quotes == "none" else csv.QUOTE_MINIMAL
        reader = csv.reader(
            lines,
            delimiter=self.separator,
            skipinitialspace=self.padded,
            strict=strict,
            quoting=quoting,
        )
        line, wary = 1, strict and self.quotes is None and self.is_tabbed
        try:
            for cells in reader:
                if wary and reader.line_num > line:
                    self._require_one_row(line, reader.line_num, cells)
                # A lone "" is how writers tell an empty text from a blank line.
                filled = cells and (cells[0].strip() or "".join(cells).strip() or cells == [""])
                yield line, cells if filled else []
                line = reader.line_num + 1
        except csv.Error as error:
            if "field limit" in str(error):
                problem = f"a cell is over {limits.DOCUMENT_BYTES // 2**20} MiB, the limit"
            elif "end of data" in str(error):
                problem = "a quote is opened and never closed"
            else:
                problem = "a quoted cell goes on after its closing quote"
            raise InputError(f"{self.source.name}, line {line}: {problem}.", self.hint) from None

    @property
    def is_tabbed(self) -> bool:
        """Whether this is TSV, which many programs write without quoting."""
        lone = self.separator == _ONE_COLUMN and self.source.suffix in ("tsv", "tab")
        return self.separator == "\t" or lone

    def _require_one_row(self, first: int, last: int, cells: list[str]) -> None:
        lines = filter(str.strip, re.split(r"\r\n?|\n", "\t".join(cells)))
        if all(line.count("\t") == len(cells) - 1 for line in lines):
            raise InputError(
                f"{self.source.name}, lines {first} to {last} could be separate rows, "
                "or one row with a quoted cell.",
                self.hint,
            )


def sniff(
    source: InputFile, names: Collection[str], separators: str, quotes: str | None
) -> Delimited:
    """Picks the separator under which most of the first rows are as wide as the header."""
    lines = _first_lines(source)
    stated = re.fullmatch(r'"?sep=([^"\r\n])"?[\t;, ]*\s*', lines[0], re.I) if lines else None
    if stated:
        return Delimited(source, stated[1], quotes, skip=1)
    best, best_score = Delimited(source, quotes=quotes), 0.0
    for separator in separators:
        file = Delimited(source, separator, quotes)
        if separator == "\t" and quotes is None and _has_bare_quotes(source, lines):
            file = replace(file, quotes="none")
        rows = _sample(file, lines)
        if separator == " " or _is_padded(rows[title_rows(rows, names) :], lines, separator):
            rows = _sample(file := replace(file, padded=True), lines)
        if (score := _agreement(rows, names)) > best_score:
            best, best_score = file, score
    return best


def is_delimited(source: InputFile, names: Collection[str]) -> bool:
    """Whether a separator parts most rows, and is not just a comma in a name."""
    file = sniff(source, names, SEPARATORS, None)
    rows = _sample(file, _first_lines(source)[file.skip :])
    rows = list(filter(None, rows[title_rows(rows, names) + 1 :] or rows))
    return sum(len(row) > 1 for row in rows) * 2 > len(rows)


def from_first_filled(rows: Iterable[Row]) -> Iterator[Row]:
    """The rows, without the empty ones at the top."""
    return dropwhile(lambda row: not extent(row[1]), rows)


def _has_bare_quotes(source: InputFile, first_lines: list[str]) -> bool:
    """Whether every line is a whole row of TSV, and some quotation mark is not round a cell."""
    tabs = next((line.count("\t") for line in first_lines if "\t" in line), 0)
    if not tabs or not any(b'"' in chunk for chunk in source.chunks()):
        return False
    bare = False
    for line in dropwhile(lambda line: "\t" not in line, source.lines()):
        if line.count("\t") != tabs and line.strip():
            return False
        bare = bare or ('"' in line and not all(map(_QUOTED_WHOLE.fullmatch, line.split("\t"))))
    return bare


def _first_lines(source: InputFile) -> list[str]:
    lines, size = [], 0
    for line in source.lines():
        lines.append(line)
        size += len(line)
        if len(lines) >= SAMPLE_ROWS * 5 or (size > _SAMPLE_CHARACTERS and len(lines) > 3):
            break
    return lines


def _is_padded(rows: list[list[str]], lines: list[str], separator: str) -> bool:
    """Whether a space follows the separators as a rule, and not only where a term starts so."""
    spaced = [cell[0] == " " for row in rows for cell in row[1:2] if cell]
    if spaced[:1] != [True] or sum(spaced) * 2 <= len(spaced):
        return False
    unquoted = re.sub(r'"[^"]*+"', "q", "".join(lines))
    tight = re.findall(rf"[{separator}][^\s{separator}]", unquoted)
    return unquoted.count(f"{separator} ") > len(tight)


def _sample(file: Delimited, lines: list[str]) -> list[list[str]]:
    rows = from_first_filled(file.parse(lines, strict=False))
    return [cells for _, cells in islice(rows, SAMPLE_ROWS)]


def _agreement(rows: list[list[str]], names: Collection[str]) -> float:
    """The share of rows that are as wide as the header, or 0 if this is no table of columns."""
    start = title_rows(rows, names)
    if not rows or len(rows[start]) < 2:
        return 0
    header, *body = filter(None, rows[start:])
    # R leaves out the header's first cell, above the row names.
    short = bool(body) and all(len(row) == len(header) + 1 for row in body)
    agreeing = sum(len(row) == len(header) + short for row in body)
    if start:
        # What passes for a title may be the header of one column of prose with commas in it.
        named = rows[1] and has_name(rows[0], names) and not has_name(header, names)
        if named or agreeing * 2 <= len(body):
            return 0
    return (1 + agreeing - short / 2) / sum(map(bool, rows))
