"""How numbers are spelled, in a pattern that Python and Arrow read alike."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

NUMERAL = r"[-+−]?(?:(?:[0-9]+(?:[.,][0-9]*)?|[.,][0-9]+)(?:e[-+−]?[0-9]{1,4})?|inf|infinity|nan)"
_NUMERAL = re.compile(NUMERAL, re.IGNORECASE | re.ASCII)


def is_numeral(text: str) -> bool:
    """Whether a text is a number, with a decimal point or a decimal comma."""
    return _NUMERAL.fullmatch(text.strip()) is not None


def is_index(text: str) -> bool:
    """Whether a text is a whole number in plain digits, small enough to be a position."""
    return re.fullmatch(r"[ \t]*+[0-9]{1,15}[ \t]*+", text) is not None


def is_fraction(text: str) -> bool:
    """Whether a text is a number that could be a weight but not a position."""
    return is_numeral(text) and not is_index(text)


def are_words(texts: Sequence[str]) -> bool:
    """Whether at least half of a column's cells are words."""
    return sum(map(is_word, texts)) * 2 >= len(texts)


def is_word(text: str) -> bool:
    """Whether a text is neither a number nor a usual way of leaving one out."""
    return text.strip() not in ("", "NA", "-") and not is_numeral(text)


def counts_up(texts: Iterable[str]) -> bool:
    """Whether these are 0, 1, 2... or 1, 2, 3..."""
    gaps = {int(text) - at if is_index(text) else -1 for at, text in enumerate(texts)}
    return gaps in ({0}, {1})


def without_points(labels: Sequence[str]) -> list[str]:
    """Whole numbers that were stored as floats, such as 2.0, in plain digits."""
    if not labels or not labels[0].endswith((".0", ",0")):
        return list(labels)
    plain = [re.sub(r"[.,]0$", "", label) for label in labels]
    return plain if all(map(is_index, plain)) and len(set(plain)) == len(plain) else list(labels)
