"""The steps that change text: Unicode form, letter case, accents and deletions."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable
from typing import Any

import numpy as np

from tfidf_explain.analysis import fts5
from tfidf_explain.analysis.steps import Step

_WORTH_A_TABLE = 2_000
_NORMALIZED_AT_ONCE = 256


def map_characters(text: str, change: Callable[[str], str]) -> str:
    """Replaces each character with one or none, asking `change` once about each distinct one."""
    if len(text) < _WORTH_A_TABLE or text.isascii():
        return text.translate({ord(character): change(character) for character in set(text)})
    codes = np.frombuffer(text.encode("utf-32-le"), np.int32)
    table = np.zeros(codes.max() + 1, np.int32)
    table[codes] = 1
    for code in np.flatnonzero(table).tolist():
        table[code] = ord(new) if (new := change(chr(code))) else -1
    mapped = table[codes]
    return mapped[mapped >= 0].tobytes().decode("utf-32-le")


def normalize(form: Any, text: str) -> str:
    """Some lines at a time: one combining mark sends all of a call down Python's slow path."""
    if len(text) < _WORTH_A_TABLE:
        return unicodedata.normalize(form, text)
    parts, start = [], 0
    while start < len(text):
        stop = text.find("\n", start + _NORMALIZED_AT_ONCE) + 1 or len(text)
        parts.append(unicodedata.normalize(form, text[start:stop]))
        start = stop
    return "".join(parts)


def _lower_each_character(text: str) -> str:
    """With no regard to context, as R and Lucene do it: no final sigma, and İ is a plain i."""
    return text.replace("İ", "i").replace("Σ", "σ").lower()


def without_accents(text: str) -> str:
    """The text in compatibility form without combining marks, as scikit-learn strips it."""
    decomposed = unicodedata.normalize("NFKD", text)
    return map_characters(decomposed, lambda c: "" if unicodedata.combining(c) else c)


def _without_marks(text: str) -> str:
    decomposed = unicodedata.normalize("NFD", text)
    bare = map_characters(decomposed, lambda c: "" if unicodedata.category(c) == "Mn" else c)
    return normalize("NFC", bare)


_CASE: dict[bool | str, Callable[[str], str]] = {
    True: str.lower,
    "each_token": str.lower,
    "ascii": lambda text: text.encode().lower().decode(),
    "per_character": _lower_each_character,
    "fold": lambda text: map_characters(text, fts5.fold),
}
_ACCENTS: dict[str, Callable[[str], str]] = {
    "unicode": without_accents,
    "unicode_first": without_accents,
    "ascii": lambda text: unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode(),
    "marks": _without_marks,
    "latin": lambda text: map_characters(text, fts5.without_one_accent),
    "latin_all": lambda text: map_characters(text, fts5.without_accents),
}


def changed(step: Step, text: str) -> str:
    """What one of our own steps that change text makes of this text."""
    if step.parameter == "lowercase":
        return _CASE[step.value](text)
    if step.parameter == "delete_pattern":
        return re.sub(step.value, "", text)
    if text.isascii():
        return text
    if step.parameter == "unicode_form":
        return normalize(step.value, text)
    return _ACCENTS[step.value](text)


def fold(text: str) -> str:
    """Equal for spellings that differ only in letter case or Unicode form."""
    return normalize("NFC", unicodedata.normalize("NFD", text).casefold())
