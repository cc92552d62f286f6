"""Matrices in tables: wide, with a cell for every pair, or long, with a row for each cell."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np

from tfidf_explain.arrays import Ints, Strings, concat, encode, strings, take
from tfidf_explain.errors import InputError
from tfidf_explain.read.corpus.columns import DOCUMENT_NAMES, TERM_NAMES, folded, listed
from tfidf_explain.read.labels import tidy_labels
from tfidf_explain.read.matrix.cells import axis_of, matrix_of
from tfidf_explain.read.matrix.model import Axis, ObservedMatrix
from tfidf_explain.read.matrix.printed import Printed, parse_numbers
from tfidf_explain.read.numerals import counts_up, is_index, is_numeral, is_word, without_points
from tfidf_explain.read.source import excerpt
from tfidf_explain.read.table import Row, Table, extent

_ID_NAMES = DOCUMENT_NAMES | {"id", "index", "level_0"}
VALUE_NAMES = ("tf_idf", "tfidf", "tf-idf", "tf.idf", "bm25", "weight", "score", "value")
HEADER_NAMES = DOCUMENT_NAMES | TERM_NAMES
_OWN_HEADER = ["doc", "term", "weight"]
_CHUNK_CELLS = 2**18
_FORMATS_HINT = (
    "give a table of weights, an .npz, .npy, .mtx or JSON file, "
    "or what NumPy, pandas, scipy, gensim or Spark printed"
)


@dataclass(frozen=True)
class _Grid:
    """A table whose first row has been found to be a header or data."""

    table: Table
    header: list[str]
    """Empty names where the first row is data."""
    headed: bool
    samples: list[list[str]]
    """The first cells of each column."""

    def chunks(self) -> Iterator[tuple[list[int], Strings]]:
        """Runs of rows: their lines, and their cells end to end."""
        table, width = self.table, len(self.header)
        first: list[Row] = (
            [] if self.headed else [(table.header_line, _padded(table.header, width))]
        )
        rows = chain(first, table.body())
        while True:
            lines, flat = [], []
            line = 0
            for line, cells in islice(rows, _CHUNK_CELLS // width + 1):
                if cells:
                    lines.append(line)
                    flat += (
                        cells if len(cells) == width else table.fitted(line, cells, width, width)
                    )
            if not line:
                return
            yield lines, strings(flat)

    def column(self, cells: Strings, index: int) -> Strings:
        return take(cells, np.arange(index, len(cells), len(self.header)))

    def numbers(self, lines: list[int], cells: Strings, columns: Sequence[int]) -> Printed:
        def place(index: int) -> str:
            row, column = divmod(index, len(columns))
            label = self.header[columns[column]]
            where = excerpt(label) if label else columns[column] + 1
            return f"{self.table.origin.at(lines[row])}, column {where}"

        wanted = np.arange(len(lines))[:, None] * len(self.header) + np.array(columns)
        return parse_numbers(take(cells, wanted.ravel()), place, absent=True)


def read_table(table: Table, headed: bool = False) -> ObservedMatrix:
    """With `headed`, the format itself says that the first row is a header."""
    grid = _grid(table, headed)
    columns = _long_columns(grid)
    return _read_long(grid, *columns) if columns else _read_wide(grid)


def read_long_table(table: Table, complete: bool) -> ObservedMatrix | None:
    """None unless the rows below the header are a list of cells."""
    grid = _grid(table, headed=True)
    columns = _long_columns(grid)
    return _read_long(grid, *columns, complete) if columns else None


def _padded(cells: list[str], width: int) -> list[str]:
    return (cells + [""] * width)[:width]


def _grid(table: Table, headed: bool) -> _Grid:
    header, sample = list(table.header), table.sample()
    commented = not headed and header[0].startswith("# ")  # as np.savetxt writes a header
    if commented:
        header[0] = header[0][2:]
    headed = headed or commented or _is_header(header, sample)
    if headed and table.short_header:
        header.insert(0, "")
    if not headed:
        sample.insert(0, header)
        header = [""] * max(map(extent, sample))
    if not sample:
        raise InputError(f"{table.origin.name} has a header but no numbers.", _FORMATS_HINT)
    columns = zip(*(_padded(row, len(header)) for row in sample), strict=True)
    return _Grid(table, header, headed, list(map(_tidy_sample, columns)))


def _tidy_sample(cells: Sequence[str]) -> list[str]:
    if any(map(is_word, cells)):
        return tidy_labels(cells)
    return [cell.strip() for cell in cells]


def _is_header(first: list[str], sample: list[list[str]]) -> bool:
    """Terms may be numbers, and so may the names of documents."""
    labels = [row[0] for row in sample]
    labelled = (
        bool(labels) and all(labels) and (_is_textual(labels) or not any(map(_is_weight, labels)))
    )
    weights = sum(map(_is_weight, first))
    # A space before weights is a term, and not an empty corner.
    cornered = not first[0] or (first[0].isspace() and not weights)
    if not any(map(is_numeral, first)) or (labelled and cornered):
        return True
    below = sample[0] if sample else []
    if any(is_word(cell) and is_numeral(under) for cell, under in zip(first, below, strict=False)):
        return weights * 2 <= len(first)
    if weights:
        return False
    # Whole numbers: pandas' 0, 1, 2, R's 1, 2, 3, or a row of counts.
    numbers = list(filter(is_numeral, first))
    fractions = any(map(_is_weight, chain(*sample)))
    numbered = counts_up(numbers) and len(numbers) > (1 if fractions else 2)
    return numbered or folded(first[0]) in HEADER_NAMES | _ID_NAMES


def _is_weight(cell: str) -> bool:
    return is_numeral(cell) and not is_index(cell)


def _is_textual(cells: list[str]) -> bool:
    return sum(map(is_word, cells)) * 2 >= len(cells)


def _is_unnamed(name: str) -> bool:
    return not name.strip() or re.fullmatch(r"Unnamed: \d+|\.\.\.1", name) is not None


def _long_columns(grid: _Grid) -> tuple[int, int, int, bool | None] | None:
    """The columns of documents, terms and values, and whether the first two are surely so."""
    names, samples = [folded(name) for name in grid.header], grid.samples
    used = [at for at, cells in enumerate(samples) if any(cells) or names[at]]
    if len(used) > 3 and grid.headed and _is_unnamed(grid.header[used[0]]):
        del used[0]
    doc = next((at for at in used if names[at] in DOCUMENT_NAMES), None)
    doc = next((at for at in used if names[at] in _ID_NAMES), None) if doc is None else doc
    term = next((at for at in used if names[at] in TERM_NAMES), None)
    # "document" and "word" may also be two terms of a wide table.
    if doc is not None and term is not None:
        rest = [at for at in used if at not in (doc, term)]
        values = [at for name in VALUE_NAMES for at in rest if names[at] == name]
        if any(map(is_word, samples[term])) or (len(rest) == 1 and values):
            if not values and len(rest) != 1:
                raise InputError(
                    f"It is not obvious which column of {grid.table.origin.name} holds the "
                    f"weights: it has {listed(grid.header)}.",
                    "call that column 'weight'",
                )
            return doc, term, (values or rest)[0], True
    if len(used) != 3:
        return None
    first, second, value = used
    repeats = len(set(samples[first])) < len(samples[first])
    if not _is_textual(samples[second]) and not (_is_textual(samples[first]) and repeats):
        return None
    if term == first or doc == second or all(map(is_index, samples[second])):
        return second, first, value, True
    sure = term == second or doc == first or all(map(is_index, samples[first]))
    return first, second, value, sure or None


def _read_long(
    grid: _Grid, doc: int, term: int, value: int, sure: bool | None, complete: bool = True
) -> ObservedMatrix:
    docs, terms, parts = [], [], []
    for lines, cells in grid.chunks():
        docs.append(grid.column(cells, doc))
        terms.append(grid.column(cells, term))
        parts.append(grid.numbers(lines, cells, [value]))
    (doc_labels, rows), (term_labels, columns) = _labelled(docs), _labelled(terms)
    if "" in doc_labels:
        raise InputError(
            f"{grid.table.origin.name} has a row with no document.", "fill it in, or remove the row"
        )
    if grid.header == _OWN_HEADER:
        # Our own files guard a term that a spreadsheet would run as a formula.
        term_labels = [re.sub(r"^'(?=[=+\-@\t\r'])", "", label) for label in term_labels]
    else:
        term_labels = tidy_labels(term_labels)
    return matrix_of(
        grid.table.origin.name,
        f"long {grid.table.kind}",
        (
            Axis(None, tuple(without_points(tidy_labels(doc_labels)))),
            Axis(None, tuple(term_labels)),
        ),
        (rows, columns),
        Printed.joined(parts),
        rows_are_documents=sure,
        complete=complete,
    )


def _labelled(parts: list[Strings]) -> tuple[list[str], Ints]:
    distinct, indexes = encode(concat(parts))
    return distinct.to_pylist(), indexes


def _holds_labels(grid: _Grid, column: int) -> bool:
    name, cells = grid.header[column], grid.samples[column]
    if name.isspace() and _weighs_space(grid, cells):
        return False
    if _is_textual(cells) or (_is_unnamed(name) and (grid.headed or not any(cells))):
        return True
    if len(set(cells)) < len(cells):
        return False
    if folded(name) in HEADER_NAMES | _ID_NAMES:
        return all(map(is_index, cells)) or any(map(is_word, cells))
    return counts_up(cells) and len(cells) > 2 and any(map(_is_weight, chain(*grid.samples)))


def _weighs_space(grid: _Grid, cells: list[str]) -> bool:
    """Whether a column whose name is white space holds that character's weights, and not ids."""
    if _is_textual(cells) or not any(cells):
        return False
    if any(map(_is_weight, cells)) or len(set(cells)) < len(cells):
        return True
    return not counts_up(cells) and not any(map(_is_weight, chain(*grid.samples)))


def _read_wide(grid: _Grid) -> ObservedMatrix:
    name, width = grid.table.origin.name, len(grid.header)
    start = next((at for at in range(width) if not _holds_labels(grid, at)), None)
    if start is None:
        raise InputError(f"{name} has no column of numbers.", _FORMATS_HINT)
    # R's row numbers may come before the names, and a sheet may start with an empty column.
    label = next((at for at in reversed(range(start)) if any(grid.samples[at])), None)
    if label and _is_unnamed(grid.header[label]) and all(map(_is_weight, grid.samples[label])):
        raise InputError(
            f"Column {label + 1} of {name} has weights but no name.",
            'name it; if its term is a space, write it in quotes, as " "',
        )
    wanted = [
        at
        for at in range(start, width)
        if grid.header[at] or any(grid.samples[at]) or not grid.headed
    ]
    labels: list[str] = []
    places, parts, height = [], [], 0
    for lines, cells in grid.chunks():
        printed = grid.numbers(lines, cells, wanted)
        filled = np.flatnonzero(printed.values)
        places.append(filled + height * len(wanted))
        parts.append(printed[filled])
        height += len(lines)
        if label is not None:
            labels += grid.column(cells, label).to_pylist()
    corner = "" if label is None else folded(grid.header[label])
    row_axis = Axis(height) if label is None else axis_of(without_points(tidy_labels(labels)))
    names = tidy_labels([grid.header[at] for at in wanted])
    return matrix_of(
        name,
        f"wide {grid.table.kind}",
        (row_axis, axis_of(names) if grid.headed else Axis(len(wanted))),
        np.divmod(np.concatenate(places), len(wanted)),
        Printed.joined(parts),
        rows_are_documents=corner in DOCUMENT_NAMES if corner in HEADER_NAMES else None,
    )
