"""Matrices in memory: sparse, dense, a DataFrame, or a mapping per document."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from tfidf_explain.arrays import Floats
from tfidf_explain.errors import InputError
from tfidf_explain.read.corpus.batching import require_string
from tfidf_explain.read.corpus.memory import is_data_frame
from tfidf_explain.read.matrix.cells import axis_of, keyed_columns, matrix_of, nan_means_absent
from tfidf_explain.read.matrix.model import Axis, ObservedMatrix
from tfidf_explain.read.matrix.printed import Printed, parse_number_list
from tfidf_explain.read.source import excerpt

_HINT = "pass a sparse matrix, an array, a DataFrame of numbers, or a {term: weight} per document"


def matrix_from(value: Any, name: str = "<matrix>") -> ObservedMatrix:
    """The values are taken as exact, and are never changed."""
    if isinstance(value, ObservedMatrix):
        return value
    if hasattr(value, "tocoo"):
        return _from_sparse(value, name)
    if is_data_frame(value):
        return _from_frame(value, name)
    if isinstance(value, list | tuple) and value and isinstance(value[0], Mapping):
        return from_mappings(value, name, "a mapping for each document", printed=False)
    try:
        array = np.asarray(value)
    except ValueError:
        raise InputError(f"The rows of {name} differ in length.", _HINT) from None
    _require_numeric(name, array.dtype, array.shape)
    rows, columns = np.nonzero(array)
    return _exact(name, "NumPy array", array.shape, (rows, columns), array[rows, columns])


def from_mappings(documents: Sequence[Any], name: str, form: str, printed: bool) -> ObservedMatrix:
    """With `printed`, a weight is only as exact as the digits that Python gives it."""
    for number, document in enumerate(documents, 1):
        if not isinstance(document, Mapping):
            raise InputError(
                f"{name}, document {number}: {excerpt(document)} is not {{term: weight}}.", _HINT
            )
    column_axis, columns = keyed_columns([term for document in documents for term in document])
    for term in column_axis.labels or ():
        require_string(term, f"A term of {name}")
    rows = np.repeat(np.arange(len(documents)), [len(document) for document in documents])
    weights = [weight for document in documents for weight in document.values()]
    numbers: Printed | Floats
    if printed or not all(isinstance(weight, float | np.floating) for weight in weights):
        texts = [require_string(str(weight), f"A weight of {name}") for weight in weights]
        numbers = parse_number_list(texts, name)
        numbers = numbers if printed else numbers.values
    else:
        numbers = np.array(weights, np.float64)
    return matrix_of(
        name,
        form,
        (Axis(len(documents)), column_axis),
        (rows, columns),
        numbers,
        rows_are_documents=True,
        float32=bool(weights) and isinstance(weights[0], np.float32),
    )


def _require_numeric(name: str, dtype: Any, shape: tuple[int, ...]) -> None:
    if dtype.kind not in "biuf":
        raise InputError(f"{name} holds {dtype.name} values, not real numbers.", _HINT)
    if len(shape) != 2:
        raise InputError(
            f"{name} has the shape {shape}, not rows and columns.",
            "for one document, use reshape(1, -1)",
        )


def _exact(name: str, form: str, shape: Any, indexes: Any, values: Any) -> ObservedMatrix:
    axes = Axis(int(shape[0])), Axis(int(shape[1]))
    with np.errstate(all="ignore"):
        wide = values.astype(np.float64)
    return matrix_of(name, form, axes, indexes, wide, float32=values.dtype == np.float32)


def _from_sparse(matrix: Any, name: str) -> ObservedMatrix:
    _require_numeric(name, matrix.dtype, matrix.shape)
    summed = matrix.copy() if matrix.format in ("csr", "csc") else matrix.tocoo(copy=True)
    summed.sum_duplicates()
    cells = summed.tocoo(copy=False)
    return _exact(name, "scipy sparse matrix", cells.shape, (cells.row, cells.col), cells.data)


def _from_frame(frame: Any, name: str) -> ObservedMatrix:
    form = "DataFrame"
    if frame.shape[1] and hasattr(frame, "sparse"):
        matrix = _from_sparse(frame.sparse.to_coo(), name)
    elif all(dtype.kind in "biuf" for dtype in frame.dtypes):
        single = all(dtype == np.float32 for dtype in frame.dtypes)
        array = frame.to_numpy(np.float32 if single else np.float64, na_value=np.nan)
        if nan_means_absent(array):
            array, form = np.where(np.isnan(array), 0, array), "DataFrame, with NaN as absent"
        matrix = matrix_from(array, name)
    else:
        label = next(key for key, dtype in frame.dtypes.items() if dtype.kind not in "biuf")
        raise InputError(
            f"Column {excerpt(label)} of {name} does not hold numbers.",
            "move names to the index with set_index, or pivot a list of cells",
        )
    row_axis, column_axis = (axis_of([str(label) for label in axis]) for axis in frame.axes)
    return replace(matrix, form=form, row_axis=row_axis, column_axis=column_axis)
