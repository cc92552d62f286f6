"""Pasted output that holds lists, dicts or arrays, with any labels and titles round them."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import chain
from typing import Any

from tfidf_explain.errors import InputError
from tfidf_explain.read.matrix.literals import (
    INDEX,
    NUMBER,
    OPENER,
    QUOTED,
    parse_value,
    unexpected,
)
from tfidf_explain.read.matrix.model import ObservedMatrix
from tfidf_explain.read.matrix.nested import are_pairs, from_nested, split_terms
from tfidf_explain.read.source import excerpt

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
        value = _by_label(labels, values, name)
    matrix = from_nested(value, name, "printed values", printed=True)
    return replace(matrix, float32="float32" in text)


def _by_label(labels: list[str], values: list[Any], name: str) -> Any:
    """The documents' rows: under their labels' numbers or the labels, if those tell them apart."""
    rows = [each[0] if _is_table(each) and len(each) == 1 else each for each in values]
    numbers = [re.findall(r"[0-9]++", label)[:1] for label in labels]
    names = list(chain(*numbers)) if all(numbers) else labels
    if all(names) and len(set(names)) == len(names):
        return dict(zip(names, rows, strict=True))
    if len(set(labels[1:])) > 1:  # the first may be a title
        raise InputError(
            f"{name} has values labelled {excerpt(labels)}, not one for each document.",
            "keep only the weights",
        )
    return rows


def _is_table(value: Any) -> bool:
    rows = isinstance(value, list) and bool(value) and all(isinstance(row, list) for row in value)
    return rows and not are_pairs(value)
