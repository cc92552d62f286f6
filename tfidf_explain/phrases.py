"""Small pieces of English that messages and reports share."""

from __future__ import annotations

EXCERPT_CHARACTERS = 140
"""How much of a document a report quotes."""
_SMALL_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


def shortened(text: str, length: int) -> str:
    """The text's first characters, and an ellipsis if there were more."""
    return text[:length] + "…" * (len(text) > length)


def counted(how_many: int, noun: str, in_words: bool = False) -> str:
    """A number and its noun, in the plural if need be."""
    plural = noun[:-1] + "ies" if noun.endswith("ry") else noun + "s"
    amount = _SMALL_NUMBERS[how_many] if in_words and how_many < 10 else f"{how_many:,}"
    return f"{amount} {noun if how_many == 1 else plural}"
