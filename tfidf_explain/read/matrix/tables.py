"""Matrices in tables: wide, with a cell for every pair, or long, with a row for each cell."""

from __future__ import annotations

import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Any

import numpy as np
import pyarrow as pa

from tfidf_explain.arrays import Ints, Strings, offsets_of, to_numpy
from tfidf_explain.errors import InputError
from tfidf_explain.read.columns import (
    DOCUMENT_NAMES,
    ID_NAMES,
    TERM_NAMES,
    VALUE_NAMES,
    folded,
    not_obvious,
)
from tfidf_explain.read.labels import tidy_labels
from tfidf_explain.read.matrix.cells import axis_of, matrix_from_cells
from tfidf_explain.read.matrix.model import Axis, ObservedMatrix
from tfidf_explain.read.matrix.parts import Part, parts_of
from tfidf_explain.read.matrix.printed import Printed, parse_numbers
from tfidf_explain.read.numerals import (
    are_words,
    counts_up,
    is_fraction,
    is_index,
    is_numeral,
    is_word,
    without_points,
)
from tfidf_explain.read.source import excerpt
from tfidf_explain.read.table import Table

HEADER_NAMES = DOCUMENT_NAMES | TERM_NAMES
_OWN_HEADER = ["doc", "term", "weight"]
_GUARDED = re.compile(r"'[=+\-@\t\r']")
_FORMATS_HINT = (
    "give a table of weights, an .npz, .npy, .mtx or JSON file, or printed lists, dicts or tables"
)


@dataclass(frozen=True)
class _Grid:
    """A table whose first row has been found to be a header or data."""

    table: Table
    headed: bool
    samples: list[list[str]]
    """The first cells of each column."""
    nan_is_blank: bool = False

    @property
    def header(self) -> list[str]:
        return self.table.header

    def numbers(self, part: Part, columns: Sequence[int], rows_before: int) -> Printed:
        """A part's numbers, one column after another."""
        cells = part(columns)

        def place(index: int) -> str:
            column, row = divmod(index, len(cells) // len(columns))
            line, _ = next(islice(self.table.filled_rows(), rows_before + row, None))
            label = self.header[columns[column]]
            where = excerpt(label) if label else columns[column] + 1
            return f"{self.table.origin.at(line)}, column {where}"

        printed = parse_numbers(cells, place, absent=True)
        return printed.with_nan_as_blank() if self.nan_is_blank else printed


def read_table(
    table: Table, headed: bool = False, nan_is_blank: bool = False, **settings: Any
) -> ObservedMatrix:
    """Reads a wide or a long table. `settings` are those of `matrix_from_cells`.

    With `headed`, the format itself says that the first row is a header.
    """
    grid = replace(_grid(table, headed), nan_is_blank=nan_is_blank)
    columns = _long_columns(grid)
    return _read_long(grid, *columns, settings) if columns else _read_wide(grid, settings)


def is_long(table: Table) -> bool:
    """Whether the rows below a table's header are a list of cells."""
    return _long_columns(_grid(table, headed=True)) is not None


def _grid(table: Table, headed: bool) -> _Grid:
    table.require_values()
    if not headed and table.header[:1] and table.header[0].startswith("# "):  # np.savetxt's header
        table, headed = replace(table, header=[table.header[0][2:], *table.header[1:]]), True
    if not headed:
        found = table.has_header()
        headed = found or not any(map(is_numeral, table.header))
    table = table.with_header(headed)
    if not table.sample or not table.header:
        raise InputError(f"{table.origin.name} has a header but no numbers.", _FORMATS_HINT)
    samples = [
        tidy_labels(cells) if any(map(is_word, cells)) else [cell.strip() for cell in cells]
        for cells in table.columns
    ]
    return _Grid(table, headed, samples)


def _is_unnamed(name: str) -> bool:
    return not name.strip() or re.fullmatch(r"Unnamed: \d+|\.\.\.1", name) is not None


def _long_columns(grid: _Grid) -> tuple[int, int, int, bool | None] | None:
    """The columns of documents, terms and values, and whether the first two are surely so."""
    names, samples = [folded(name) for name in grid.header], grid.samples
    used = [at for at, cells in enumerate(samples) if any(cells) or names[at]]
    if len(used) > 3 and grid.headed and _is_unnamed(grid.header[used[0]]):
        del used[0]
    doc = next((at for at in used if names[at] in DOCUMENT_NAMES), None)
    doc = next((at for at in used if names[at] in ID_NAMES), None) if doc is None else doc
    term = next((at for at in used if names[at] in TERM_NAMES), None)
    # "document" and "word" may also be two terms of a wide table.
    if doc is not None and term is not None:
        rest = [at for at in used if at not in (doc, term)]
        values = [at for name in VALUE_NAMES for at in rest if names[at] == name]
        if any(map(is_word, samples[term])) or (len(rest) == 1 and values):
            if not values and len(rest) != 1:
                hint = "call that column 'weight'"
                raise not_obvious(grid.table.origin.name, "weights", grid.header, hint)
            return doc, term, (values or rest)[0], True
    if len(used) != 3:
        return None
    first, second, value = used
    repeats = len(set(samples[first])) < len(samples[first])
    if not are_words(samples[second]) and not (are_words(samples[first]) and repeats):
        return None
    if term == first or doc == second or all(map(is_index, samples[second])):
        return second, first, value, True
    sure = term == second or doc == first or all(map(is_index, samples[first]))
    return first, second, value, sure or None


def _read_long(
    grid: _Grid, doc: int, term: int, value: int, sure: bool | None, settings: dict[str, Any]
) -> ObservedMatrix:
    parts = list(parts_of(grid.table, grid.headed))
    docs = [part([doc]) for part in parts]
    starts = offsets_of(np.array(list(map(len, docs)))).tolist()
    with ThreadPoolExecutor(1) as pool:  # Arrow and NumPy let another thread run
        labelled = pool.map(_labelled, (docs, [part([term]) for part in parts]))
        numbers = [grid.numbers(part, [value], at) for part, at in zip(parts, starts, strict=False)]
        (doc_labels, rows), (term_labels, columns) = labelled
    del parts, docs  # the text takes more memory than all that follows
    if "" in doc_labels:
        raise InputError(
            f"{grid.table.origin.name} has a row with no document.", "fill it in, or remove the row"
        )
    if grid.header == _OWN_HEADER:
        # Our own files guard a term that a spreadsheet would run as a formula.
        term_labels = [label[1:] if _GUARDED.match(label) else label for label in term_labels]
    else:
        term_labels = tidy_labels(term_labels)
    return matrix_from_cells(
        grid.table.origin.name,
        f"long {grid.table.kind}",
        (
            Axis(None, tuple(without_points(tidy_labels(doc_labels)))),
            Axis(None, tuple(term_labels)),
        ),
        (rows, columns),
        Printed.joined(numbers),
        rows_are_documents=sure,
        listed=True,
        **settings,
    )


def _labelled(parts: list[Strings]) -> tuple[list[str], Ints]:
    chunks = pa.chunked_array(parts).dictionary_encode().chunks
    indexes = np.concatenate([to_numpy(chunk.indices) for chunk in chunks], dtype=np.int64)
    return chunks[-1].dictionary.to_pylist(), indexes


def _holds_labels(grid: _Grid, column: int) -> bool:
    name, cells = grid.header[column], grid.samples[column]
    if name.isspace() and _weighs_space(grid, cells):
        return False
    if are_words(cells) or (_is_unnamed(name) and (grid.headed or not any(cells))):
        return True
    if len(set(cells)) < len(cells):
        return False
    if folded(name) in HEADER_NAMES | ID_NAMES:
        return all(map(is_index, cells)) or any(map(is_word, cells))
    return counts_up(cells) and len(cells) > 2 and any(map(is_fraction, chain(*grid.samples)))


def _weighs_space(grid: _Grid, cells: list[str]) -> bool:
    """Whether a column whose name is white space holds that character's weights, and not ids."""
    if are_words(cells) or not any(cells):
        return False
    if any(map(is_fraction, cells)) or len(set(cells)) < len(cells):
        return True
    return not counts_up(cells) and not any(map(is_fraction, chain(*grid.samples)))


def _read_wide(grid: _Grid, settings: dict[str, Any]) -> ObservedMatrix:
    name, width = grid.table.origin.name, len(grid.header)
    start = next((at for at in range(width) if not _holds_labels(grid, at)), None)
    if start is None:
        raise InputError(f"{name} has no column of numbers.", _FORMATS_HINT)
    # R's row numbers may come before the names, and a sheet may start with an empty column.
    label = next((at for at in reversed(range(start)) if any(grid.samples[at])), None)
    if label and _is_unnamed(grid.header[label]) and all(map(is_fraction, grid.samples[label])):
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
    rows, columns, numbers, height = [], [], [], 0
    for part in parts_of(grid.table, grid.headed):
        printed = grid.numbers(part, wanted, height)
        # Zeros are many. They are needed only to tell what blanks mean, or that a cell was shown.
        keeps_zeros = printed.blank.any() or not settings.get("complete", True)
        row, column = np.nonzero(((printed.values != 0) | keeps_zeros).reshape(len(wanted), -1).T)
        length = len(printed.values) // len(wanted)
        numbers.append(printed[column * length + row])
        rows.append(row + height)
        columns.append(column)
        height += length
        if label is not None:
            labels += part([label]).to_pylist()
    corner = "" if label is None else folded(grid.header[label])
    row_axis = Axis(height) if label is None else axis_of(without_points(tidy_labels(labels)))
    names = tidy_labels([grid.header[at] for at in wanted])
    return matrix_from_cells(
        name,
        f"wide {grid.table.kind}",
        (row_axis, axis_of(names) if grid.headed else Axis(len(wanted))),
        (np.concatenate(rows), np.concatenate(columns)),
        Printed.joined(numbers),
        rows_are_documents=corner in DOCUMENT_NAMES if corner in HEADER_NAMES else None,
        **settings,
    )
