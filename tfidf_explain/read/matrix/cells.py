"""The last step of every matrix reader: checks the cells and leaves out the zeros."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from tfidf_explain import limits
from tfidf_explain.arrays import Floats, Ints
from tfidf_explain.errors import InputError
from tfidf_explain.read.matrix.model import Axis, ObservedMatrix
from tfidf_explain.read.matrix.printed import Printed, units_of
from tfidf_explain.read.source import excerpt


def matrix_of(
    name: str,
    form: str,
    axes: tuple[Axis, Axis],
    indexes: tuple[Ints | Sequence[int], Ints | Sequence[int]],
    numbers: Printed | Floats,
    *,
    rows_are_documents: bool | None = None,
    complete: bool = True,
    float32: bool = False,
) -> ObservedMatrix:
    """Numbers that were never printed are exact."""
    rows, columns = (np.asarray(index, np.int64) for index in indexes)
    for word, axis, index in zip(("row", "column"), axes, (rows, columns), strict=True):
        _require_inside(name, word, axis, index, complete)
    if isinstance(numbers, Printed):
        _require_listed_once(name, axes, rows, columns)
        values, units = numbers.values, units_of(numbers)
    else:
        values, units = numbers, np.zeros(len(numbers))
    if complete and not (kept := values != 0).all():
        rows, columns, values, units = rows[kept], columns[kept], values[kept], units[kept]
    return ObservedMatrix(
        name, form, *axes, rows, columns, values, units, rows_are_documents, complete, float32
    )


def axis_of(labels: Sequence[str]) -> Axis:
    """pandas' 0, 1, 2... are no names."""
    unnamed = all(label == str(index) for index, label in enumerate(labels))
    return Axis(len(labels), None if unnamed else tuple(labels))


def keyed_columns(keys: Sequence[str]) -> tuple[Axis, list[int]]:
    """A column for each distinct key, in order of first appearance, and each key's column."""
    columns = {key: index for index, key in enumerate(dict.fromkeys(keys))}
    return Axis(None, tuple(columns)), [columns[key] for key in keys]


def nan_means_absent(values: Floats) -> bool:
    """pandas fills with NaN where a pivot has no cell. A NaN that was computed is rare."""
    return bool(np.isnan(values).sum() > (values == 0).sum())


def with_nan_as_absent(printed: Printed, form: str) -> tuple[Printed, str]:
    """Zeros in place of pandas' filler, and a form that says so."""
    if not nan_means_absent(printed.values):
        return printed, form
    values = np.where(np.isnan(printed.values), 0, printed.values)
    return Printed(values, printed.decimals), f"{form}, with NaN as absent"


def lost_spaces(name: str) -> InputError:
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
    keys = rows * (2 * limits.MATRIX_SIDE) + columns
    ordered = np.sort(keys)
    repeated = ordered[1:][ordered[1:] == ordered[:-1]]
    if len(repeated):
        at = np.flatnonzero(keys == repeated[0])[0]
        row, column = (
            excerpt(axis.labels[index[at]]) if axis.labels else index[at]
            for axis, index in zip(axes, (rows, columns), strict=True)
        )
        raise InputError(
            f"{name} lists the cell ({row}, {column}) twice.",
            "give one matrix, with one value for each document and term",
        )
