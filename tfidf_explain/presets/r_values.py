"""Values as R users write them, for the presets of R packages."""

from __future__ import annotations

import math
from typing import Any

from tfidf_explain.formula import readers
from tfidf_explain.formula.values import TermList


def count(low: int) -> readers.Reader:
    """A whole number. R writes 2 and 2.0 alike."""
    return lambda value: readers.whole(low)(
        int(value) if isinstance(value, float) and value.is_integer() else value
    )


def upper_limit(value: Any) -> int | None:
    """A whole number, or None for no limit."""
    try:
        return None if value in (None, math.inf) else int(count(1)(value))
    except readers.Expected:
        raise readers.Expected("a whole number of at least 1, or Inf") from None


def limits(value: Any) -> tuple[int, int | None]:
    """A lower and an upper limit, as in c(3, Inf)."""
    if isinstance(value, tuple | list) and len(value) == 2:
        try:
            return count(0)(value[0]), upper_limit(value[1])
        except readers.Expected:
            pass
    raise readers.Expected("two whole numbers, as in c(2, 10) or c(1, Inf)")


def words(value: Any) -> TermList | None:
    """A character vector. One string is a vector of one word, not the name of a list."""
    return readers.stop_words([value] if isinstance(value, str) else value)
