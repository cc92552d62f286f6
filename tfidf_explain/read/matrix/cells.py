"""The last step of every matrix reader: checks the cells and leaves out the zeros."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from tfidf_explain import limits
from tfidf_explain.arrays import Floats, Ints, Mask, selection
from tfidf_explain.errors import InputError
from tfidf_explain.read.matrix.model import Axis, ObservedMatrix
from tfidf_explain.read.matrix.printed import Printed, units_of
from tfidf_explain.read.source import excerpt


def matrix_from_cells(
    name: str,
    form: str,
    axes: tuple[Axis, Axis],
    indexes: tuple[Ints | Sequence[int], ...],
    numbers: Printed | Floats,
    *,
    rows_are_documents: bool | None = None,
    complete: bool = True,
    float32: bool = False,
    listed: bool = False,
    exact: bool = False,
    blank: Mask | None = None,
) -> ObservedMatrix:
    """Checks the cells and leaves out the zeros, which a `listed` form keeps as `listed_zeros`.

    `blank` cells are NaN, unless they stand for absent terms. Floats, and `exact` digits, have no
    rounding.
    """
    rows, columns = (np.asarray(index, np.int64) for index in indexes)
    for word, axis, index in zip(("row", "column"), axes, (rows, columns), strict=True):
        _require_inside(name, word, axis, index, complete)
    if listed:
        _require_listed_once(name, axes, rows, columns)
    values = numbers.values if isinstance(numbers, Printed) else numbers
    blank = numbers.blank if isinstance(numbers, Printed) else blank
    units = (
        units_of(numbers) if isinstance(numbers, Printed) and not exact else np.zeros(len(values))
    )
    zeros = np.flatnonzero(values == 0) if listed else np.empty(0, np.int64)
    listed_zeros = rows[zeros], columns[zeros]
    if blank is not None and blank.any() and _mean_absent(blank, rows, columns, values):
        values = np.where(blank, 0, values)
        form += ", with empty or NaN cells as absent"
    if complete:
        kept = selection(values != 0)
        rows, columns, values, units = rows[kept], columns[kept], values[kept], units[kept]
    return ObservedMatrix(
        name,
        form,
        *axes,
        rows,
        columns,
        values,
        units,
        rows_are_documents,
        complete,
        float32,
        listed_zeros,
    )


def _mean_absent(blank: Mask, rows: Ints, columns: Ints, values: Floats) -> bool:
    """Whether blanks take the place of zeros, as in a pivot. A wholly blank row says nothing."""
    scattered = blank & np.isin(rows, rows[~blank]) & np.isin(columns, columns[~blank])
    return bool(scattered.sum() > (values == 0).sum())


def axis_of(labels: Sequence[str]) -> Axis:
    """An axis with these names, or with none if they are pandas' 0, 1, 2..."""
    unnamed = all(label == str(index) for index, label in enumerate(labels))
    return Axis(len(labels), None if unnamed else tuple(labels))


def keyed_axis(keys: Sequence[Any]) -> tuple[Axis, list[int]]:
    """An axis of the distinct keys, in order of first appearance, and each key's index on it."""
    indexes = {key: index for index, key in enumerate(dict.fromkeys(keys))}
    return Axis(None, tuple(indexes)), [indexes[key] for key in keys]


def positions(shown: int, gaps: Sequence[int], size: int | None) -> Ints:
    """The indexes of the items round a gap. Those after it count from the end, known or not."""
    indexes = np.arange(shown)
    indexes[gaps[0] if gaps else shown :] += (size or 0) - shown
    return indexes


def with_terms(matrix: ObservedMatrix, terms: Sequence[str]) -> ObservedMatrix:
    """The matrix with these names for its columns or, if only they are as many, for its rows."""
    axis, named = matrix.column_axis, Axis(len(terms), tuple(terms))
    if axis.labels and set(axis.labels) <= set(terms):
        return matrix
    unstated = axis == Axis(None) and matrix.columns.max(initial=0) < len(terms)
    if axis.size == len(terms) or unstated:
        return replace(
            matrix, column_axis=named, columns=matrix.columns % len(terms), rows_are_documents=True
        )
    if matrix.row_axis.size == len(terms):
        return replace(matrix, row_axis=named, rows_are_documents=False)
    raise InputError(
        f"{matrix.name} has {len(terms):,} terms, which is not the number of its columns.",
        "give one term for each column",
    )


def lost_spaces(name: str) -> InputError:
    """The error for a printout of character n-grams, whose spaces cannot be told from padding."""
    return InputError(
        f"{name} has terms that are blank, repeated or out of line: printing loses the spaces "
        "of character n-grams.",
        "write it with to_csv",
    )


def _require_inside(name: str, word: str, axis: Axis, index: Ints, complete: bool) -> None:
    if axis.size == 0:
        raise InputError(f"{name} has no {word}s.", "check that it is the right matrix")
    size = limits.MATRIX_SIDE if axis.size is None else axis.size
    if size > limits.MATRIX_SIDE:
        raise InputError(
            f"{name} has over {limits.MATRIX_SIDE:,} {word}s, the limit.", "check its shape"
        )
    if len(index) and (index.max() >= size or (complete and index.min() < 0)):
        raise InputError(
            f"{name} has a cell outside its {size:,} {word}s.", "write or paste it again"
        )


def _require_listed_once(name: str, axes: tuple[Axis, Axis], rows: Ints, columns: Ints) -> None:
    keys = rows * (2 * limits.MATRIX_SIDE)
    keys += columns
    keys.sort()
    repeated = keys[1:][keys[1:] == keys[:-1]]
    if len(repeated):
        at = np.flatnonzero(rows * (2 * limits.MATRIX_SIDE) + columns == repeated[0])[0]
        row, column = (
            excerpt(axis.labels[index[at]]) if axis.labels else index[at]
            for axis, index in zip(axes, (rows, columns), strict=True)
        )
        raise InputError(
            f"{name} lists the cell ({row}, {column}) twice.",
            "give one matrix, with one value for each document and term",
        )
