"""A DataFrame of numbers as pandas prints it: in groups of columns, perhaps with gaps."""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import dropwhile, takewhile

import numpy as np

from tfidf_explain.errors import InputError
from tfidf_explain.read.matrix.cells import axis_of, lost_spaces, matrix_of, with_nan_as_absent
from tfidf_explain.read.matrix.model import Axis, ObservedMatrix
from tfidf_explain.read.matrix.printed import parse_number_list
from tfidf_explain.read.numerals import is_index, is_numeral

FOOTER = re.compile(r"^ *+\[?([0-9]{1,15}) rows [x×] ([0-9]{1,15}) columns\]?\s*+\Z", re.MULTILINE)


@dataclass(frozen=True)
class _Group:
    """The columns that fitted the width of the terminal, without their gaps."""

    names: list[str]
    labels: list[str]
    cells: list[list[str]]
    rows_hidden: bool
    columns_hidden: bool


def read_frame(text: str, name: str) -> ObservedMatrix | None:
    """None if the text is not laid out as pandas would."""
    text = text.replace("\t", "  ")  # as copied from a notebook
    footer = FOOTER.search(text)
    parts = re.split(r"\n(?: *+\n)+", text[: footer.start()] if footer else text)
    blocks = list(dropwhile(_is_title, filter(str.strip, parts)))
    found = [_group(block.strip("\n").split("\n")) for block in blocks]
    groups = [group for group in found if group]
    if not groups and not footer:
        return None
    unfinished = re.search(r"\\ *+$", blocks[-1], re.MULTILINE) if blocks else None
    if (
        len(groups) < len(found)
        or len({tuple(group.labels) for group in groups}) != 1
        or unfinished
    ):
        raise InputError(
            f"{name} is not a whole printed DataFrame of numbers.",
            "paste all of it and nothing else, or write it with to_csv",
        )
    labels, names = groups[0].labels, [label for group in groups for label in group.names]
    if len(set(names)) < len(names) and not any(map(is_numeral, names)):
        raise lost_spaces(name)
    cells = [cell for at in range(len(labels)) for group in groups for cell in group.cells[at]]
    height, width = (int(footer[1]), int(footer[2])) if footer else (None, None)
    rows_hidden = groups[0].rows_hidden or height not in (None, len(labels))
    columns_hidden = any(group.columns_hidden for group in groups) or width not in (
        None,
        len(names),
    )
    row_axis, down = _axis(labels, rows_hidden, height)
    column_axis, across = _axis(names, columns_hidden, width)
    printed, form = with_nan_as_absent(parse_number_list(cells, name), "pandas console output")
    return matrix_of(
        name,
        form,
        (row_axis, column_axis),
        (np.repeat(down, len(across)), np.tile(across, len(down))),
        printed,
        complete=not rows_hidden and not columns_hidden,
    )


def _is_title(block: str) -> bool:
    return "\n" not in block.strip()


def _axis(labels: list[str], hidden: bool, size: int | None) -> tuple[Axis, list[int]]:
    """Of an axis with a gap, only the names that were printed are known."""
    in_order = list(range(len(labels)))
    if not hidden:
        return axis_of(labels) if any(labels) else Axis(len(labels)), in_order
    if labels[0] == "0" and all(map(is_index, labels)) and (size or 0) - 1 in (-1, int(labels[-1])):
        return Axis(int(labels[-1]) + 1), list(map(int, labels))
    return Axis(None, tuple(labels)), in_order


def is_gap(word: str) -> bool:
    return word in ("..", "...")


def _is_value(word: str) -> bool:
    return is_gap(word) or ("," not in word and is_numeral(word))


def _group(lines: list[str]) -> _Group | None:
    header = re.sub(r"(?<= )\\ *$", "", lines[0]).strip()
    rows = [line.removesuffix("\\").split() for line in lines[1:] if line.strip()]
    if len(rows) > 1 and not (rows[0] and _is_value(rows[0][-1])):
        del rows[0]  # the name of the index
    shown = [row for row in rows if not all(map(is_gap, row))]
    if not shown or header.startswith(('"', "# ")):
        return None
    count = min(len(list(takewhile(_is_value, reversed(row)))) for row in shown)
    # pandas leaves two spaces between names, so a name may hold one.
    for names in (re.split(r"\s{2,}", header), header.split()):
        if width := _width(names, shown, count):
            kept = [at for at in range(-width, 0) if not is_gap(shown[0][at])]
            if kept:
                return _Group(
                    [names[at] for at in kept],
                    [" ".join(row[:-width]) for row in shown],
                    [[row[at] for at in kept] for row in shown],
                    len(shown) < len(rows),
                    len(kept) < width,
                )
    return None


def _width(names: list[str], rows: list[list[str]], count: int) -> int:
    """How many of the `count` numbers that end each row are values: 0 if the names do not fit."""
    if not count or (all(map(is_numeral, names)) and len(names) == len(rows[0])):
        return 0
    first = [row[-count] for row in rows]
    numbered = all(map(is_index, first)) and len(set(first)) == len(first)
    fractions = any("." in word for row in rows for word in row[1 - count :])
    width = count - (numbered and count > 1 and (len(names) == count - 1 or fractions))
    labels = {" ".join(row[:-width]) for row in rows}
    # One name more is that of the columns, unless it heads a column of text beside the index.
    plain = len(labels) == len(rows) and not all(re.match(r"$|[0-9]+ ", label) for label in labels)
    cornered = len(names) == width + 1 and " " not in names[0] and plain
    return width if len(names) == width or cornered else 0
