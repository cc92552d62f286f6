"""Matrices that are passed in Python: sparse, dense, a DataFrame, or nested lists and dicts."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from tfidf_explain.errors import InputError
from tfidf_explain.read.matrix.cells import axis_of, matrix_from_cells, with_terms
from tfidf_explain.read.matrix.model import Axis, ObservedMatrix
from tfidf_explain.read.matrix.nested import HINT, from_nested, split_terms
from tfidf_explain.read.matrix.tables import read_table
from tfidf_explain.read.table import frame_table, is_data_frame, table_of


def matrix_from(value: Any, name: str = "<matrix>") -> ObservedMatrix:
    """Reads a matrix, or a pair of a matrix and its terms. The values are taken as exact."""
    if isinstance(value, ObservedMatrix):
        return value
    if pair := split_terms(value):
        return with_terms(matrix_from(pair[0], name), pair[1])
    if hasattr(value, "tocoo"):
        return _from_sparse(value, name)
    if is_data_frame(value):
        return _from_frame(value, name)
    if hasattr(value, "iter_rows"):  # Polars
        table = table_of(name, "DataFrame", value.columns, value.iter_rows())
        return read_table(table, headed=True, exact=True)
    if hasattr(value, "iloc"):
        value = value.to_dict() if value.index.is_unique else list(value.items())
    elif hasattr(value, "__array__"):
        return _from_array(np.asarray(value), name)
    elif isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping):
        value = list(value)  # a generator, or gensim's transformed corpus
    return from_nested(value, name, "Python values", printed=False)


def _from_array(array: Any, name: str) -> ObservedMatrix:
    _require_numeric(name, array.dtype, array.shape)
    array = np.atleast_2d(array)
    rows, columns = np.nonzero(array)
    return _exact(name, "NumPy array", array.shape, (rows, columns), array[rows, columns])


def _require_numeric(name: str, dtype: Any, shape: tuple[int, ...]) -> None:
    if dtype.kind not in "biuf":
        raise InputError(f"{name} holds {dtype.name} values, not real numbers.", HINT)
    if len(shape) not in (1, 2):
        raise InputError(f"{name} has the shape {shape}, not rows and columns.", HINT)


def _exact(name: str, form: str, shape: Any, indexes: Any, values: Any) -> ObservedMatrix:
    axes = Axis(int(shape[0])), Axis(int(shape[1]))
    with np.errstate(all="ignore"):
        wide = values.astype(np.float64)
    return matrix_from_cells(name, form, axes, indexes, wide, float32=values.dtype == np.float32)


def _from_sparse(matrix: Any, name: str) -> ObservedMatrix:
    _require_numeric(name, matrix.dtype, matrix.shape)
    matrix = matrix.reshape(1, -1) if matrix.ndim == 1 else matrix
    summed = matrix.copy() if matrix.format in ("csr", "csc") else matrix.tocoo(copy=True)
    summed.sum_duplicates()
    cells = summed.tocoo(copy=False)
    return _exact(name, "scipy sparse matrix", cells.shape, (cells.row, cells.col), cells.data)


def _from_frame(frame: Any, name: str) -> ObservedMatrix:
    if frame.index.nlevels == 2:
        frame = frame.reset_index()
    if not all(dtype.kind in "biuf" for dtype in frame.dtypes):
        return read_table(frame_table(frame, name), headed=True, exact=True)
    row_axis, column_axis = (axis_of([str(label) for label in axis]) for axis in frame.axes)
    if frame.shape[1] and hasattr(frame, "sparse"):
        matrix = _from_sparse(frame.sparse.to_coo(), name)
        return replace(matrix, form="DataFrame", row_axis=row_axis, column_axis=column_axis)
    single = all(dtype == np.float32 for dtype in frame.dtypes)
    array = frame.to_numpy(np.float32 if single else np.float64, na_value=np.nan)
    has_nan = np.isnan(array).any()
    cells = np.nonzero(np.ones(array.shape, bool) if has_nan else array)
    values = array[cells].astype(np.float64)
    axes = row_axis, column_axis
    return matrix_from_cells(
        name, "DataFrame", axes, cells, values, float32=single, blank=np.isnan(values)
    )
