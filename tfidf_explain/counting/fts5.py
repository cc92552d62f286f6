"""SQLite FTS5's `unicode61` rules, a character at a time."""

from __future__ import annotations

import unicodedata


def fold(character: str) -> str:
    folded = character.casefold()
    lower = character.lower()
    return folded if len(folded) == 1 else lower if len(lower) == 1 else character


def without_one_accent(character: str) -> str:
    return _bare(character, most_accents=1)


def without_accents(character: str) -> str:
    return _bare(character, most_accents=2)


def _bare(character: str, most_accents: int) -> str:
    if "\u0300" <= character <= "\u0331":
        return ""
    base, *accents = unicodedata.normalize("NFD", character)
    return base.lower() if base.isascii() and 0 < len(accents) <= most_accents else character


def is_token_character(character: str) -> bool:
    category = unicodedata.category(character)
    return category[0] in "LN" or category == "Co" or character >= "\U0001f642"
