"""Matrices as nested lists and dicts, whether they were printed, saved as JSON or passed in."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, takewhile
from typing import Any

import numpy as np

from tfidf_explain.arrays import Floats, strings
from tfidf_explain.errors import InputError
from tfidf_explain.read.matrix.cells import (
    axis_of,
    keyed_axis,
    matrix_from_cells,
    positions,
    with_terms,
)
from tfidf_explain.read.matrix.literals import (
    Annotated,
    Digits,
)
from tfidf_explain.read.matrix.model import Axis, ObservedMatrix
from tfidf_explain.read.matrix.printed import Printed, parse_numbers
from tfidf_explain.read.matrix.tables import read_table
from tfidf_explain.read.numerals import is_index, is_word
from tfidf_explain.read.source import excerpt, require_string
from tfidf_explain.read.table import Table, table_of

HINT = "give a {term: weight}, a list of (term, weight) or a row of numbers for each document"


def from_nested(
    value: Any, name: str, form: str, printed: bool, complete: bool = True
) -> ObservedMatrix:
    """Reads rows, one row or a list of cells. A `printed` weight is as exact as its digits."""
    if pair := split_terms(value):
        return with_terms(from_nested(pair[0], name, form, printed), pair[1])
    items, ids, shape = _rows(value, name)
    if ids is None and (table := _table(items, name, form)):
        return read_table(table, headed=isinstance(items[0], Mapping), exact=not printed)
    rows = [_cells(row, f"{name}, row {at}") for at, row in enumerate(items, 1) if row is not ...]
    gaps = [at for at, row in enumerate(items) if row is ...]
    widths = {row.shape[-1] for row in items if isinstance(row, Annotated)} | set(shape[1:2])
    keys = list(chain.from_iterable(keys or () for keys, _ in rows))
    is_dense = any(keys is None for keys, _ in rows)
    if len(widths) > 1 or len(gaps) > 1 or (is_dense and keys):
        raise InputError(f"The rows of {name} are not all of one kind and length.", HINT)
    height = shape[0] if shape else None if gaps or not complete else len(rows)
    row_axis = Axis(height) if ids is None else axis_of(ids) if complete else Axis(None, tuple(ids))
    width, weights = next(iter(widths), None), [weights for _, weights in rows]
    column_axis, columns = (
        _dense_columns(weights, width, name) if is_dense else _keyed_columns(keys, width, name)
    )
    shown = [[weight for weight in row if weight is not ...] for row in weights]
    numbers = list(chain.from_iterable(shown))
    if len(numbers) != len(columns):
        raise InputError(f"{name} has '...' in place of a weight.", "print all of it")
    # A dict of dicts may as well have a term for each key, and rows of numbers say nothing.
    is_sure = not is_dense if ids is None else all(map(is_index, ids))
    return matrix_from_cells(
        name,
        form,
        (row_axis, column_axis),
        (np.repeat(positions(len(rows), gaps, height), list(map(len, shown))), columns),
        _numbers(numbers, name, printed),
        rows_are_documents=is_sure or None,
        complete=complete and not gaps and len(numbers) == sum(map(len, weights)),
        float32=bool(numbers) and isinstance(numbers[0], np.float32),
        listed=not is_dense,
        exact=not printed,
    )


def _rows(value: Any, name: str) -> tuple[list[Any], list[str] | None, tuple[int, ...]]:
    """The rows that a value holds, their names if they have any, and the shape if it is stated."""
    if isinstance(value, Annotated):
        is_row = len(value.shape) < 2 or not _is_list(value.value)
        return ([value], None, ()) if is_row else (list(value.value), None, value.shape)
    if isinstance(value, Mapping) and _is_list(value.get("documents")):
        value = value["documents"]
    if isinstance(value, Mapping):
        if value and all(isinstance(key, tuple) for key in value):
            return [(*key, weight) for key, weight in value.items()], None, ()
        if value and not _is_scalar(next(iter(value.values()))):
            return list(value.values()), list(map(str, value)), ()
        return [value], None, ()
    if not _is_list(value):
        raise InputError(f"{name} is {excerpt(value)}, not a matrix.", HINT)
    items = list(value)
    if items and (_is_scalar(items[0]) or are_pairs(items)):
        return [items], None, ()
    named = list(takewhile(bool, map(_named_row, items)))
    if items and len(named) == len(items):
        return [pair[1] for pair in named], [str(pair[0]) for pair in named], ()
    return items, None, ()


def _named_row(item: Any) -> tuple[Any, ...]:
    """The name and the row of ("a.txt", {...}), {"id": 1, "weights": {...}} or a Spark Row."""
    if isinstance(item, Annotated):
        return (item.id, item) if item.id else ()
    parts = tuple(item.values()) if isinstance(item, Mapping) and len(item) == 2 else item
    is_pair = isinstance(parts, list | tuple) and len(parts) == 2
    return tuple(parts) if is_pair and _is_scalar(parts[0]) and not _is_scalar(parts[1]) else ()


def split_terms(value: Any) -> tuple[Any, list[str]] | None:
    """The matrix and the terms of a pair that has them in either order."""
    if not isinstance(value, list | tuple) or len(value) != 2:
        return None
    for matrix, terms in (value, value[::-1]):
        if hasattr(terms, "get_feature_names_out"):
            terms = terms.get_feature_names_out()
        if isinstance(terms, Mapping) and not isinstance(matrix, Mapping):
            is_turned = all(map(_is_term, terms.values()))
            pairs = ((key, item) if is_turned else (item, key) for key, item in terms.items())
            by_column = {str(column): term for column, term in pairs}
            terms = [by_column.get(str(at)) for at in range(len(terms))]
        is_terms = _is_list(terms) and getattr(terms, "ndim", 1) == 1 and len(terms) > 0
        if is_terms and all(map(_is_term, terms)) and not _is_scalar(matrix):
            return matrix, list(map(str, terms))
    return None


def _table(items: list[Any], name: str, form: str) -> Table | None:
    """Rows with a word in them are a table: (doc, term, weight), or a name before the weights."""
    first = items[0] if items else None
    cells = list(first.values()) if isinstance(first, Mapping) else first
    if not isinstance(cells, list | tuple) or not all(map(_is_scalar, cells)):
        return None
    if not any(_is_term(cell) and is_word(cell) for cell in cells):
        return None
    if not isinstance(first, Mapping):
        rows = [item if _is_list(item) else [item] for item in items]
        return table_of(name, form, rows[0], rows[1:])
    header = list(dict.fromkeys(key for item in items if isinstance(item, Mapping) for key in item))
    rows = [list(map(item.get, header)) if isinstance(item, Mapping) else [item] for item in items]
    return table_of(name, form, header, rows)


def _cells(row: Any, place: str) -> tuple[list[Any] | None, list[Any]]:
    """A row's keys and weights. A row of plain numbers has None for its keys."""
    row = row.value if isinstance(row, Annotated) else row
    if hasattr(row, "items"):
        pairs = list(row.items())
    elif not _is_list(row):
        raise InputError(f"{place}: {excerpt(row)} is not a row of weights.", HINT)
    elif not len(row) or _is_list(next(iter(row))):
        pairs = list(row)
        if not all(isinstance(pair, list | tuple) and len(pair) == 2 for pair in pairs):
            raise InputError(f"{place} is not a list of (term, weight).", HINT)
        if all(_is_term(second) and not _is_term(first) for first, second in pairs):
            pairs = [pair[::-1] for pair in pairs]
    else:
        return None, list(row)
    return [key for key, _ in pairs], [weight for _, weight in pairs]


def _dense_columns(rows: list[list[Any]], width: int | None, name: str) -> tuple[Axis, Any]:
    layouts = {(len(row), *(at for at, cell in enumerate(row) if cell is ...)) for row in rows}
    (length, *gaps), *others = layouts
    if others or len(gaps) > 1:
        raise InputError(f"The rows of {name} differ in length.", HINT)
    columns = positions(length - len(gaps), gaps, width)
    return Axis(width if gaps else length), np.tile(columns, len(rows))


def _keyed_columns(keys: list[Any], width: int | None, name: str) -> tuple[Axis, Any]:
    if all(not _is_term(key) and is_index(str(key)) for key in keys):
        return Axis(width), list(map(int, keys))
    axis, columns = keyed_axis([key if _is_scalar(key) else None for key in keys])
    labels = tuple(str(require_string(term, f"A term of {name}")) for term in axis.labels or ())
    return Axis(None, labels), columns


def _numbers(weights: Sequence[Any], name: str, printed: bool) -> Printed | Floats:
    if not printed and all(isinstance(weight, float | np.floating) for weight in weights):
        return np.array(weights, np.float64)
    place = f"A weight of {name}"
    texts = [
        "" if x is None else x if type(x) is Digits else require_string(str(x), place)
        for x in weights
    ]
    return parse_numbers(strings(texts), lambda _: name, absent=True)


def _is_term(value: Any) -> bool:
    return isinstance(value, str) and not isinstance(value, Digits)


def _is_scalar(value: Any) -> bool:
    return value is None or isinstance(value, str | int | float | np.generic)


def _is_list(value: Any) -> bool:
    return (
        isinstance(value, Iterable)
        and hasattr(value, "__len__")
        and not isinstance(value, str | bytes | Mapping)
        and getattr(value, "ndim", 1) > 0
    )


def are_pairs(items: list[Any]) -> bool:
    """Whether these are one document's (term, weight), and not rows of two numbers."""
    return all(
        isinstance(item, list | tuple)
        and len(item) == 2
        and all(map(_is_scalar, item))
        and (any(map(_is_term, item)) or (isinstance(item, tuple) and is_index(str(item[0]))))
        for item in items
    )
