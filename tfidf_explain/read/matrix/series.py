"""A Series as pandas prints it: one document's weights, or with two levels, a stacked matrix."""

from __future__ import annotations

import re
from textwrap import dedent

from tfidf_explain.errors import InputError
from tfidf_explain.read.columns import VALUE_NAMES, folded
from tfidf_explain.read.matrix.cells import (
    keyed_axis,
    lost_spaces,
    matrix_from_cells,
)
from tfidf_explain.read.matrix.frames import SHAPE, is_gap
from tfidf_explain.read.matrix.literals import unexpected
from tfidf_explain.read.matrix.model import Axis, ObservedMatrix
from tfidf_explain.read.matrix.printed import parse_number_list
from tfidf_explain.read.numerals import is_index, is_numeral, is_word

SERIES_FOOTER = re.compile(
    r"^ *+(?:Name: (.{0,999}?), )?(?:Length: ([0-9]{1,15}), )?dtype: \w++(?:\[.*\])? *+$",
    re.MULTILINE,
)
_LABEL = r"\S++(?: \S++)*+"
_BARE_ROW = re.compile(
    rf"(?:(?:{_LABEL})? {{2,}}+)?{_LABEL} {{2,}}+(?:-?[0-9]++\.[0-9e+-]++|NaN) *+"
)
_FORM = "printed Series of weights"


def read_series(text: str, name: str) -> ObservedMatrix:
    """Reads a printed Series that ends in its dtype line."""
    footer = SERIES_FOOTER.search(text)
    assert footer is not None
    if text[footer.end() :].strip():
        raise unexpected(text, footer.end(), name, _FORM)
    return _read(text[: footer.start()], name, footer[1] or "", footer[2])


def read_bare_series(text: str, name: str) -> ObservedMatrix | None:
    """Reads a Series with no dtype line, or a stack's to_frame(). None for any other text."""
    footer = SHAPE.search(text)
    lines = dedent(text[: footer.start()] if footer else text).strip("\n").split("\n")
    start = next((at for at, line in enumerate(lines[:3]) if _BARE_ROW.fullmatch(line)), None)
    if start is None:
        return None
    shown = [line for line in lines[start:] if not all(map(is_gap, line.split()))]
    labels = [line.split()[:-1] for line in shown]
    if not all(map(_BARE_ROW.fullmatch, shown)) or shown[0].startswith(" "):
        return None
    # Below a header, only blank outer labels tell a stack from a DataFrame of one column.
    if start and not any(line.startswith("  ") for line in shown):
        return None
    if sum(is_word(words[-1]) for words in labels) * 2 <= len(labels):
        return None
    return _read("\n" * start + "\n".join(lines[start:]), name, "", footer and footer[1])


def _read(text: str, name: str, title: str, length: str | None) -> ObservedMatrix:
    labels, values, gap = _rows(text, name)
    whole = not gap and int(length or len(labels)) == len(labels)
    stacked = "  " in labels[0].strip() or any(label.startswith("  ") for label in labels)
    outer, inner = _levels(labels, name) if stacked else ([title] * len(labels), labels)
    if len(set(zip(outer, inner, strict=True))) < len(inner) or any(
        not label or label[0] == " " or "  " in label for label in inner
    ):
        raise lost_spaces(name)
    (row_axis, rows), (column_axis, columns) = keyed_axis(outer), keyed_axis(inner)
    numbered_rows, numbered_columns = (all(map(is_index, level)) for level in (outer, inner))
    if not stacked and folded(outer[0]) in ("", *VALUE_NAMES):
        row_axis, numbered_rows = Axis(1), True
    if numbered_rows and numbered_columns and "0" in inner:  # pandas' numbers for unnamed terms
        column_axis, columns = Axis(None), list(map(int, inner))
    return matrix_from_cells(
        name,
        "pandas Series output",
        (row_axis, column_axis),
        (rows, columns),
        parse_number_list(values, name).with_nan_as_blank(),
        rows_are_documents=True if numbered_rows and not numbered_columns else None,
        # One document's weights are often only its top few, and head() leaves no mark.
        complete=stacked and whole,
        listed=True,
    )


def _rows(text: str, name: str) -> tuple[list[str], list[str], bool]:
    """Each row's label, with its indent, and its value; and whether there is a gap."""
    text = dedent(text).replace("\t", "  ")
    labels: list[str] = []
    values, gap = [], False
    for number, line in enumerate(re.finditer(r"^ *+\S.*", text, re.MULTILINE)):
        label, _, value = line[0].rstrip().rpartition(" ")
        if all(map(is_gap, line[0].split())):
            gap = True
        elif is_numeral(value) and label.endswith(" "):
            labels.append(label.rstrip())
            values.append(value)
        elif number:  # the first line may name the index
            raise unexpected(text, line.start(), name, _FORM)
    if not labels:
        raise InputError(f"{name} is a printed Series with no weights.", "paste all of it")
    return labels, values, gap


def _levels(labels: list[str], name: str) -> tuple[list[str], list[str]]:
    """pandas prints the outer label only where it changes."""
    outer: list[str] = []
    inner = []
    starts = {len(label) - len(label.lstrip()) for label in labels if label.startswith("  ")}
    start = max(starts, default=0)
    for label in labels:
        first, _, rest = label.partition("  ")
        if start and not rest and label[start - 1 : start] == " ":  # a DataFrame leaves one space
            first, rest = label[: start - 1], label[start:]
        if not first and not outer:
            raise InputError(f"The first row of {name} has no document.", "paste all of it")
        outer.append(first or outer[-1])
        inner.append(rest.lstrip())
    if any("  " in label for label in inner):
        raise InputError(
            f"{name} has an index of more than two levels.", "keep only the document and the term"
        )
    if len(starts) > 1:
        raise lost_spaces(name)
    return outer, inner
