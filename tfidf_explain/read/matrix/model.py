"""Numbers that someone has in hand, as read, before they are matched with a corpus."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from tfidf_explain.arrays import Floats, Ints


@dataclass(frozen=True)
class TypedValue:
    """One typed value: a weight (`TERM@DOC=VALUE`) or, with no document, an idf (`TERM=VALUE`)."""

    term: str
    doc: str | None
    value: float
    unit: float
    """One in the last digit typed: 0.001 for 0.755, 1 for 3, and 0 for a bare 0."""


@dataclass(frozen=True)
class Axis:
    """The rows or the columns of a matrix: how many there are, and their names."""

    size: int | None
    """None where the file does not say, as in a list of cells."""
    labels: tuple[str, ...] | None = None
    """One for each index. None where the file has no names, or only pandas' 0, 1, 2..."""


@dataclass(frozen=True)
class ObservedMatrix:
    """The non-zero cells of a matrix, NaN included, in the file's own orientation."""

    name: str
    form: str
    """What it was read as, in words for the user: 'wide CSV', 'printed values'."""
    row_axis: Axis
    column_axis: Axis
    rows: Ints
    columns: Ints
    values: Floats
    units: Floats
    """One in the last printed digit of each value. 0 for a binary file."""
    rows_are_documents: bool | None = None
    """None where the file could be either way round."""
    complete: bool = True
    """Whether a cell that is not listed is zero. An output shortened with '...' is not complete:
    it lists its printed zeros too, and an index counted from an unknown end is negative."""
    float32: bool = False
    listed_zeros: tuple[Ints, Ints] = field(default_factory=lambda: (np.empty(0, np.int64),) * 2)
    """The rows and columns of the cells that a dict or a list of cells gives as 0. A term that was
    kept but weighs nothing is evidence about the tokens. Empty for dense forms."""
