"""Tables as pandas, Polars, R, Spark and Markdown print them: boxed or lined up with spaces."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from itertools import dropwhile, takewhile
from typing import Any

import numpy as np

from tfidf_explain.arrays import Ints
from tfidf_explain.errors import InputError
from tfidf_explain.read.columns import ID_NAMES, named
from tfidf_explain.read.delimited import Row
from tfidf_explain.read.matrix.cells import lost_spaces, positions
from tfidf_explain.read.matrix.literals import INDEX, NUMBER, parse_value, unexpected
from tfidf_explain.read.matrix.model import Axis, ObservedMatrix
from tfidf_explain.read.matrix.nested import from_nested
from tfidf_explain.read.matrix.tables import is_long, read_table
from tfidf_explain.read.numerals import is_index, is_numeral
from tfidf_explain.read.source import Location
from tfidf_explain.read.table import Table

_SIZE = r"([0-9][0-9,_]{0,15}+)"
SHAPE = re.compile(
    rf"^ *+(?:\[?{_SIZE} rows [x×] {_SIZE} columns\]?|shape: \({_SIZE} {_SIZE}\)"
    rf"|# A tibble: {_SIZE} [x×] {_SIZE}|{_SIZE} x {_SIZE} sparse Matrix.*"
    rf"|Document-feature matrix of: {_SIZE} documents?, {_SIZE} feature.*"
    rf"|<<\w++ \(\w++: {_SIZE} \w++: {_SIZE}\)>>(?:\n.*:.*){{0,6}}) *+$",
    re.MULTILINE,
)
"""A line in which pandas, Polars, a tibble, R's Matrix, quanteda or tm states the shape."""
BOXED = re.compile(
    r"^(?=.*[-=─═╌]{2}|\|-\|)(?=.*[|+\u2502-\u254b\u2551-\u257f])"
    r"[-=:+| \u2500-\u257f]++\r?$|^-RECORD 0-",
    re.MULTILINE,
)
"""The rule of a Markdown table, of a table in a box, or above a record that Spark shows."""
_SHORTENED = re.compile(r"^ *+(?:\[ reached |only showing top |# [ℹi…] ).*", re.MULTILINE)
R_INDEX = re.compile(rf"(?<= )\[,({INDEX})\](?!\S)|(?<!\S)\[({INDEX}),\](?= )")
"""R's name for a column or a row that has none."""
_DECORATION = re.compile(
    r"^(?: ++(?:Terms|Docs|features)|# Groups:.*) *+$|^ *+(?:(?:<\w++>|--++) *+)++\n", re.MULTILINE
)
_BAR = re.compile(r"(?<!\\)[|│┆]")
_VECTOR = re.compile(rf"\({INDEX}, ?\[|\[{NUMBER}[,\]]|SparseVector")


@dataclass(frozen=True)
class _Printout:
    """A printed table's cells, gaps and all."""

    header: list[str]
    rows: list[Row]


def is_gap(word: str) -> bool:
    """Whether a word stands for rows or columns that were left out."""
    return word in ("..", "...", "…")


def read_boxed(text: str, name: str) -> ObservedMatrix:
    """Reads a table whose cells are parted by bars."""
    printout = _records(text) if "-RECORD 0-" in text else _boxed(text, name)
    first = printout.rows[0][1] if printout.rows else []
    if vectors := [at for at, cell in enumerate(first) if _VECTOR.match(cell)]:
        return _read_vectors(printout, vectors[-1], name, not _SHORTENED.search(text))
    if not all(printout.header[1:]):
        raise lost_spaces(name)
    return _read(printout, text, name)


def read_spaced(text: str, name: str) -> ObservedMatrix | None:
    """Reads a table whose cells are lined up with spaces. None for any other text."""
    shape = SHAPE.search(text)
    is_r = bool(shape and not shape[1]) or bool(R_INDEX.search(text))
    bare = _SHORTENED.sub("", SHAPE.sub(lambda found: "\n" * found[0].count("\n"), text))
    if is_r:
        bare = R_INDEX.sub(lambda found: str(int(found[1] or found[2]) - 1), bare)
    bare = _DECORATION.sub("", bare)
    printout = _long(bare, name) or _wide(bare.replace("\t", "  "), name, is_r, bool(shape))
    return None if printout is None else _read(printout, text, name)


def _table(printout: _Printout, name: str) -> tuple[Table, list[int], bool]:
    """The table without its gaps, where they were among the rows, and whether columns had one."""
    kept = [at for at, label in enumerate(printout.header) if not is_gap(label)]
    rows: list[Row] = []
    gaps = []
    for line, cells in printout.rows:
        if all(is_gap(cell) or not cell for cell in cells):
            gaps.append(len(rows))
            continue
        cells = [cells[at] for at in kept] if len(cells) == len(printout.header) else cells
        rows.append((line, cells))
    header = [printout.header[at] for at in kept]
    table = Table(Location(name, "line"), "printed table", header, 1, rows.__iter__)
    return table, gaps, len(kept) < len(printout.header)


def _read(printout: _Printout, text: str, name: str) -> ObservedMatrix:
    table, row_gaps, has_column_gap = _table(printout, name)
    shape = SHAPE.search(text)
    sizes = [int(re.sub("[,_]", "", size)) for size in shape.groups() if size] if shape else []
    height, width = sizes or (None, None)
    shown = len(printout.rows) - len(row_gaps)
    rows_hidden = bool(row_gaps) or (height != shown if shape else bool(_SHORTENED.search(text)))
    columns_hidden = has_column_gap or (width or 0) > sum(map(bool, table.header))
    complete = not rows_hidden and not columns_hidden
    matrix = read_table(table, headed=True, complete=complete, nan_is_blank=True)
    for labels in (matrix.row_axis.labels, matrix.column_axis.labels):
        if (
            labels
            and not any(map(is_numeral, labels))
            and ("" in labels or len(set(labels)) < len(labels))
        ):
            raise lost_spaces(name)
    if matrix.row_axis.size is None:
        return matrix
    if rows_hidden:
        axis, moved = _shortened(matrix.row_axis, row_gaps, height)
        matrix = replace(matrix, row_axis=axis, rows=moved[matrix.rows])
    if columns_hidden:
        axis, moved = _shortened(matrix.column_axis, [], width)
        matrix = replace(matrix, column_axis=axis, columns=moved[matrix.columns])
    return matrix


def _shortened(axis: Axis, gaps: list[int], size: int | None) -> tuple[Axis, Ints]:
    """An axis of which only a part was printed, and the true index of each printed one."""
    labels = axis.labels
    if labels is None:
        return Axis(size), positions(axis.size or 0, gaps, size)
    if labels[0] == "0" and all(map(is_index, labels)) and (size or 0) - 1 in (-1, int(labels[-1])):
        return Axis(int(labels[-1]) + 1), np.array(list(map(int, labels)))
    return Axis(None, labels), np.arange(len(labels))


def _boxed(text: str, name: str) -> _Printout:
    rows: list[Row] = []
    position, closed = 0, None
    for number, line in enumerate(text.split("\n"), 1):
        start, position, line = position, position + len(line) + 1, line.strip()
        is_polars_rule = "│" in line and "---" in line
        if not line or (BOXED.match(line) and not is_polars_rule) or _SHORTENED.match(line):
            continue
        if not _BAR.search(line) and not rows:  # a title may stand above the table
            continue
        cells = [cell.strip().replace("\\|", "|") for cell in _BAR.split(line)]
        closed = not cells[-1] if closed is None else closed
        if len(cells) < 2 or (closed and cells[-1]):
            raise unexpected(text, start, name, "printed table")
        rows.append((number, cells[not cells[0] : -1 if closed else None]))
    if not rows or not rows[0][1]:
        raise unexpected(text, 0, name, "printed table")
    if "╞" not in text or "---" not in text:
        return _Printout(rows[0][1], rows[1:])
    # Polars puts a rule and a type below each name, and wraps long names.
    last = text.count("\n", 0, text.index("╞"))
    names = zip(*(cells for number, cells in rows if number <= last), strict=False)
    body = [row for row in rows if row[0] > last]
    if not all(all(cells) for _, cells in body):
        raise InputError(f"{name} has cells that wrap onto a second line.", "use write_csv")
    header = ["".join(takewhile("---".__ne__, parts)) for parts in names]
    return _Printout(header or rows[0][1], body)


def _records(text: str) -> _Printout:
    """Spark's show(vertical=True), with a line for each column of each row."""
    records = [
        dict(re.findall(r"^ *+(\S++) *+\| ?(.*)", record, re.MULTILINE))
        for record in re.split(r"-RECORD [0-9]++-++", text)[1:]
    ]
    header = list(records[0])
    rows = [[record.get(key, "").strip() for key in header] for record in records]
    return _Printout(header or [""], list(enumerate(rows, 1)))


def _read_vectors(printout: _Printout, column: int, name: str, complete: bool) -> ObservedMatrix:
    """A table with a whole row of the matrix in each cell of one column."""
    ids, vectors = named(printout.header, ID_NAMES)[:1], {}
    for number, (_, cells) in enumerate(printout.rows):
        # A bar in a document's text parts its cell too, so vectors are counted from the right.
        place = column - len(printout.rows[0][1])
        cell = cells[place] if len(cells) >= max(-place, len(printout.header)) else ""
        if not _VECTOR.match(cell) or "..." in cell:
            raise InputError(
                f"{name}: row {number + 1} has no whole vector.",
                "paste all that show(truncate=False) prints",
            )
        vectors[number, cells[ids[0]] if ids else ""] = parse_value(cell, 0, name)[0]
    by_id = {key: vector for (_, key), vector in vectors.items()}
    value: Any = by_id if ids and len(by_id) == len(vectors) else list(vectors.values())
    matrix = from_nested(value, name, "Spark console output", printed=True, complete=complete)
    return replace(matrix, rows_are_documents=True)


def _long(text: str, name: str) -> _Printout | None:
    """A table with a row for each cell. pandas leaves two spaces between cells, and R one."""
    lines = [(at, line.strip()) for at, line in enumerate(text.split("\n"), 1) if line.strip()]
    for split in (_cells, str.split) if len(lines) > 1 else ():
        rows = [(number, split(line)) for number, line in lines[1:]]
        shown = [cells for _, cells in rows if not all(map(is_gap, " ".join(cells).split()))]
        if len(set(map(len, shown))) != 1:
            continue
        width, heading = len(shown[0]), lines[0][1]
        fitting = [
            names for names in (heading.split(), _cells(heading)) if width - len(names) in (0, 1)
        ]
        # A wide matrix has words only in its index, where none repeats.
        words = not all(_is_value(word) for cells in shown for word in " ".join(cells[1:]).split())
        if fitting and (words or len({cells[0] for cells in shown}) < len(shown)):
            rows = [(at, cells if len(cells) == width else ["..."]) for at, cells in rows]
            printout = _Printout([""] * (width - len(fitting[0])) + fitting[0], rows)
            if is_long(_table(printout, name)[0]):
                return printout
    return None


def _cells(line: str) -> list[str]:
    """A term may hold one space. A minus sign takes the place of the second between cells."""
    return re.split(r"\s{2,}+|\t| (?=-[0-9]++\.[0-9])", line)


def _wide(text: str, name: str, is_r: bool, has_shape: bool) -> _Printout | None:
    """Joins the groups of columns into which a table was cut to fit the terminal."""
    blocks: list[list[str]] = [[]]
    for line in text.split("\n"):
        words = line.removesuffix("\\").split()
        # R starts the next group's header with no blank line before it.
        if not words or (len(blocks[-1]) > 2 - is_r and not _is_value(words[-1])):
            blocks.append([])
        blocks[-1] += [line] * bool(words)
    blocks = list(dropwhile(lambda block: len(block) < 2, filter(None, blocks)))  # titles
    groups = [group for block in blocks if (group := _group(block, is_r))]
    if not groups and not has_shape:
        return None
    labels = {tuple(cells[0] for _, cells in group.rows) for group in groups}
    if len(groups) < len(blocks) or len(labels) != 1 or blocks[-1][0].rstrip().endswith("\\"):
        raise InputError(
            f"{name} is not a whole printed table of numbers.",
            "paste all of it and nothing else, or save it as CSV",
        )
    start = 0 if any(labels.pop()) else 1
    header = ["", *(label for group in groups for label in group.header[1:])]
    rows = [
        (at + 2, [cells[0], *(cell for group in groups for cell in group.rows[at][1][1:])][start:])
        for at, (_, cells) in enumerate(groups[0].rows)
    ]
    return _Printout(header[start:], rows)


def _is_value(word: str) -> bool:
    return is_gap(word) or word in (".", "NA", "<NA>") or ("," not in word and is_numeral(word))


def _group(lines: list[str], is_r: bool) -> _Printout | None:
    """One group of columns, with each row's label as its first cell."""
    header = re.sub(r"(?<= )\\ *$", "", lines[0]).strip()
    rows = [line.removesuffix("\\").split() for line in lines[1:]]
    if len(rows) > 1 and not _is_value(rows[0][-1]):
        del rows[0]  # the name of the index
    shown = [row for row in rows if not all(map(is_gap, row))]
    if not shown or header.startswith(('"', "# ")):
        return None
    count = min(len(list(takewhile(_is_value, reversed(row)))) for row in shown)
    # pandas leaves two spaces between names, so a name may hold one.
    for names in [re.split(r"\s{2,}", header)] * (not is_r) + [header.split()]:
        if width := _width(names, shown, count):
            gap = ["..."] * (width + 1)
            cells = [
                gap if all(map(is_gap, row)) else [" ".join(row[:-width]), *row[-width:]]
                for row in rows
            ]
            return _Printout(["", *names[-width:]], list(enumerate(cells)))
    return None


def _width(names: list[str], rows: list[list[str]], count: int) -> int:
    """How many of the `count` numbers that end each row are values: 0 if the names do not fit."""
    if not count or (all(map(is_numeral, names)) and len(names) == len(rows[0])):
        return 0
    first = [row[-count] for row in rows]
    numbered = all(map(is_index, first)) and len(set(first)) == len(first)
    fractions = any("." in word for row in rows for word in row[1 - count :])
    width = count - (numbered and count > 1 and (len(names) == count - 1 or fractions))
    labels = {" ".join(row[:-width]) for row in rows}
    # One name more is that of the columns, unless it heads a column of text beside the index.
    plain = len(labels) == len(rows) and not all(re.match(r"$|[0-9]+ ", label) for label in labels)
    cornered = len(names) == width + 1 and " " not in names[0] and plain
    return width if len(names) == width or cornered else 0
