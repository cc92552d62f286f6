"""Which of a table's first rows is its header, and whether it has one at all."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from itertools import chain

from tfidf_explain.read.columns import USUAL_NAMES, folded, is_prose
from tfidf_explain.read.numerals import are_words, counts_up, is_fraction, is_numeral, is_word

TITLE_ROWS = 12
_AUTOMATIC_NAME = re.compile(r"(v|x|_c|col|column|field|unnamed:)_?[0-9]+")
_ROWS_PER_LABEL = 10


def is_header(first: list[str], columns: Sequence[Sequence[str]]) -> bool | None:
    """Whether a first row names the columns below it or is data. None where nothing shows which.

    The first rule that applies decides.
    """
    pairs = [
        (cell, [each for each in column if each.strip()])
        for cell, column in zip(first, columns, strict=False)
    ]
    over_numbers = [(cell, column) for cell, column in pairs if column and not are_words(column)]
    fractions, terse = sum(map(is_fraction, first)), not any(map(is_prose, first))
    numbers, corner, labels = list(filter(is_numeral, first)), first[0], columns[0]

    # Usual names throughout, or an empty corner above the rows' labels.
    if all(is_usual_name(cell) for cell in first if cell.strip()):
        return True
    labelled = all(labels) and (are_words(labels) or not any(map(is_fraction, labels)))
    if not corner and labels and labelled and terse:
        return True
    # A word above numbers. Terms may be numbers too, but few look like weights.
    if any(is_word(cell) for cell, _ in over_numbers):
        return fractions * 2 <= len(first)
    if fractions:
        return False
    # pandas' 0, 1, 2 or R's 1, 2, 3, unless they could as well be a row of counts.
    if terse and counts_up(numbers):
        below = list(chain(*columns))
        all_numbered = numbers == first and corner == "0" and any(map(is_word, below))
        if all_numbered or len(numbers) > (1 if any(map(is_fraction, below)) else 2):
            return True
    if is_usual_name(corner) and corner not in labels:
        return True
    # A cell that comes again in its column, or a number as long as those below it.
    if any(cell in column for cell, column in pairs) or any(
        is_numeral(cell) and len(cell) in map(len, column) for cell, column in over_numbers
    ):
        return False
    # A usual name, or a word above a column of a few labels that is none of them.
    labels_below = any(0 < len(set(column)) * _ROWS_PER_LABEL <= len(column) for _, column in pairs)
    return any(map(is_usual_name, first)) or (labels_below and terse) or None


def is_usual_name(cell: str) -> bool:
    """Whether a cell is a usual name: `Review Text` or `clean_text`, but not `Great review`."""
    name = folded(cell[:100])
    known = [word in USUAL_NAMES for word in name.split("_")]
    by_words = all(known) or (any(known) and cell.strip().isidentifier())
    return name in USUAL_NAMES or by_words or _AUTOMATIC_NAME.fullmatch(name) is not None


def extent(cells: Sequence[str]) -> int:
    """How many cells a row has, up to the last that is filled."""
    count = len(cells)
    while count and not cells[count - 1].strip():
        count -= 1
    return count


def has_name(cells: list[str], names: Collection[str]) -> bool:
    """Whether any cell is one of these folded names."""
    return any(folded(cell) in names for cell in cells if len(cell) < 100)


def title_rows(rows: list[list[str]], names: Collection[str]) -> int:
    """How many rows stand above the table itself. `names` tell a header from a title."""
    top = rows[:TITLE_ROWS]
    start = next((index for index in range(len(top)) if _is_tabular(top, index)), None)
    if start is None:
        named = next((index for index, row in enumerate(top) if has_name(row, names)), 0)
        worded = all(" " in "".join(above).strip() for above in top[:named] if above)
        return named if worded or not top[named - 1] else 0
    for index in range(start + 1, len(top)):
        row = top[index]
        if extent(row) > extent(top[start]) and not has_name(top[start], names):
            is_named = has_name(row, names) and not any(map(is_numeral, row))
            return index if is_named or not top[index - 1] else start
    return start


def _is_tabular(top: list[list[str]], index: int) -> bool:
    """A title fills one cell, and not with a number."""
    filled = [cell for cell in top[index] if cell.strip()]
    if len(filled) != 1:
        return bool(filled)
    below = next(filter(None, top[index + 1 :]), [""])
    # As in pandas' header above an index and one column, or a Series with two levels.
    over_labels = 1 < extent(top[index]) == extent(below) and bool(below[0])
    return over_labels or (is_numeral(filled[0]) and len(top[index]) > 1)
