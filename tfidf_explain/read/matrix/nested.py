"""Matrices as nested lists and dicts, whether they were printed, saved as JSON or passed in."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from tfidf_explain.arrays import Floats, strings
from tfidf_explain.errors import InputError
from tfidf_explain.read.matrix.cells import axis_of, keyed_axis, matrix_of, positions, with_terms
from tfidf_explain.read.matrix.literals import (
    INDEX,
    NUMBER,
    OPENER,
    QUOTED,
    Annotated,
    Digits,
    parse_value,
    unexpected,
)
from tfidf_explain.read.matrix.model import Axis, ObservedMatrix
from tfidf_explain.read.matrix.printed import Printed, parse_numbers
from tfidf_explain.read.matrix.tables import read_table
from tfidf_explain.read.numerals import is_index, is_word
from tfidf_explain.read.source import excerpt, require_string
from tfidf_explain.read.table import table_of

HINT = "give a {term: weight}, a list of (term, weight) or a row of numbers for each document"
PRINTED_VALUE = re.compile(
    # After any label comes a bracket, but not R's row name [1,] nor pandas' [3 rows x 4 columns].
    r"""^(?:[^\n\[{\t|"]{0,200}:|[^\n\[{\t;|",]{0,80}?) *+"""
    rf"(?!\[,|\[{INDEX}(?:,?\][ ,;\t]++[^\s\[]| rows x))(?={OPENER.pattern})"
    rf"""(?:[\[\]{{}}(,\s]|[A-Za-z][\w.]*+\(|<class '\w++'>){{1,400}}+"""
    rf"(?:(?:{QUOTED}|{NUMBER})[\s,:\])]|\w++ ?[:=])",
    re.MULTILINE,
)
"""Finds a line on which a list, dict or array is printed."""


def read_printed(text: str, name: str) -> ObservedMatrix:
    """Reads one printed value, or a value for each document with any label before each."""
    first = PRINTED_VALUE.search(text)
    position = first.start() if first else 0
    if empty := re.search(r"\[\]|\{\}", text[:position]):  # the first document has no terms
        position = empty.start()
    values: list[Any] = []
    labels, starts, end = [], [], 0
    while opening := OPENER.search(text, position):
        between = text[end : opening.start()]
        if values and re.search(r"[\]}]|[0-9]\.[0-9]|\A[ ,;]*+[^\s,;]", between):
            raise unexpected(text, end, name, "printed value")
        labels.append(between.strip(" \n\t,;:=->").rpartition("\n")[2].strip())
        value, end = parse_value(text, opening.start(), name)
        values.append(value)
        starts.append(opening.start())
        position = end
    if not values or re.search(r"[\])}]|[0-9]\.[0-9]|\A[ ,;.]*+[^\s,;.]", text[end:]):
        raise unexpected(text, end, name, "printed value")
    value = values[0] if len(values) == 1 else values
    if len(values) > 1 and not split_terms(values):
        if _is_table(values[0]) and len(values[0]) > 1:
            raise unexpected(text, starts[1], name, "printed value")
        rows = [each[0] if _is_table(each) and len(each) == 1 else each for each in values]
        numbers = [re.findall(r"[0-9]++", label)[:1] for label in labels]
        labels = list(chain(*numbers)) if all(numbers) else labels
        is_labelled = all(labels) and len(set(labels)) == len(labels)
        if not is_labelled and len(set(labels[1:])) > 1:
            raise InputError(
                f"{name} has values labelled {excerpt(labels)}, not one for each document.",
                "keep only the weights",
            )
        value = dict(zip(labels, rows, strict=True)) if is_labelled else rows
    matrix = from_nested(value, name, "printed values", printed=True)
    return replace(matrix, float32="float32" in text)


def from_nested(
    value: Any, name: str, form: str, printed: bool, complete: bool = True
) -> ObservedMatrix:
    """With `printed`, a weight is only as exact as its digits."""
    if pair := split_terms(value):
        return with_terms(from_nested(pair[0], name, form, printed), pair[1])
    shape: tuple[int, ...] = ()
    if isinstance(value, Annotated):
        value, shape = ([value], ()) if len(value.shape) == 1 else (value.value, value.shape)
    if isinstance(value, Mapping) and _is_list(value.get("documents")):
        value = value["documents"]
    if isinstance(value, Mapping) and value and all(isinstance(key, tuple) for key in value):
        value = [(*key, weight) for key, weight in value.items()]
    if not isinstance(value, Mapping) and not _is_list(value):
        raise InputError(f"{name} is {excerpt(value)}, not a matrix.", HINT)
    items = list(value.values() if isinstance(value, Mapping) else value)
    ids = list(map(str, value)) if isinstance(value, Mapping) else None
    if items and (_is_scalar(items[0]) or (ids is None and _are_pairs(items))):
        items, ids = [value], None
    elif ids is None and (matrix := _from_records(items, name, form, not printed)):
        return matrix
    elif items and all(isinstance(item, Annotated) and item.id for item in items):
        ids = [item.id for item in items]
    rows = [
        _cells(item, f"{name}, row {at}") for at, item in enumerate(items, 1) if item is not ...
    ]
    gaps = [at for at, item in enumerate(items) if item is ...]
    height = shape[0] if shape else None if gaps or not complete else len(rows)
    row_axis = Axis(height) if ids is None else axis_of(ids) if complete else Axis(None, tuple(ids))
    sizes = {item.shape[-1] for item in items if isinstance(item, Annotated)} | set(shape[1:2])
    keys, weights = (list(chain.from_iterable(row[at] or () for row in rows)) for at in (0, 1))
    is_dense = any(row[0] is None for row in rows)
    if len(sizes) > 1 or len(gaps) > 1 or (is_dense and keys):
        raise InputError(f"The rows of {name} are not all of one kind and length.", HINT)
    width = next(iter(sizes), None)
    if is_dense:
        layouts = {(len(row), *(at for at, x in enumerate(row) if x is ...)) for _, row in rows}
        (length, *gap), *others = layouts
        if others or len(gap) > 1:
            raise InputError(f"The rows of {name} differ in length.", HINT)
        column_axis = Axis(width if gap else length)
        columns = np.tile(positions(length - len(gap), gap, width), len(rows))
        weights, complete = [x for x in weights if x is not ...], complete and not gap
        lengths = [length - len(gap)] * len(rows)
    else:
        column_axis, columns = _columns(keys, width, name)
        lengths = [len(row[1]) for row in rows]
    # A dict of dicts, or of lists, may as well have a term for each key.
    is_sure = ids is None or all(map(is_index, ids))
    numbers = _numbers(weights, name, printed)
    return matrix_of(
        name,
        form,
        (row_axis, column_axis),
        (np.repeat(positions(len(rows), gaps, height), lengths), columns),
        numbers,
        rows_are_documents=(is_sure and not (is_dense and ids is None)) or None,
        complete=complete and not gaps,
        float32=bool(weights) and isinstance(weights[0], np.float32),
        listed=not is_dense,
        exact=not printed,
    )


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


def _from_records(items: list[Any], name: str, form: str, exact: bool) -> ObservedMatrix | None:
    """Rows with a word in them are a table: (doc, term, weight), or a name before the weights."""
    first = items[0] if items else None
    cells = list(first.values()) if isinstance(first, Mapping) else first
    if not isinstance(cells, list | tuple) or not all(map(_is_scalar, cells)):
        return None
    if not any(_is_term(cell) and is_word(cell) for cell in cells):
        return None
    if not isinstance(first, Mapping):
        rows = [item if _is_list(item) else [item] for item in items]
        table = table_of(name, form, rows[0], rows[1:])
        return read_table(table, exact=exact)
    header = list(dict.fromkeys(key for item in items if isinstance(item, Mapping) for key in item))
    rows = [list(map(item.get, header)) if isinstance(item, Mapping) else [item] for item in items]
    return read_table(table_of(name, form, header, rows), headed=True, exact=exact)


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


def _columns(keys: list[Any], width: int | None, name: str) -> tuple[Axis, Any]:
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


def _are_pairs(items: list[Any]) -> bool:
    """Whether these are one document's (term, weight), and not rows of two numbers."""
    return all(
        isinstance(item, list | tuple)
        and len(item) == 2
        and all(map(_is_scalar, item))
        and (any(map(_is_term, item)) or (isinstance(item, tuple) and is_index(str(item[0]))))
        for item in items
    )


def _is_table(value: Any) -> bool:
    rows = isinstance(value, list) and bool(value) and all(isinstance(row, list) for row in value)
    return rows and not _are_pairs(value)
