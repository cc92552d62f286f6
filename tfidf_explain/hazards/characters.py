"""What kind of character each one is, for many strings at once."""

from __future__ import annotations

import unicodedata
from typing import Any

import numpy as np

from tfidf_explain import arrays
from tfidf_explain.analysis.tokenizers import lengths_of
from tfidf_explain.arrays import Ints, Mask, Strings

LETTER, MARK, HAN, HIRAGANA, KATAKANA, UNSTABLE, _KNOWN = (1 << bit for bit in range(7))

_BY_NAME = {
    HAN: ("CJK UNIFIED", "CJK COMPATIBILITY IDEOGRAPH", "IDEOGRAPHIC ITERATION"),
    HIRAGANA: ("HIRAGANA",),
    KATAKANA: ("KATAKANA", "HALFWIDTH KATAKANA"),
    UNSTABLE: ("HANGUL JUNGSEONG", "HANGUL JONGSEONG"),  # these compose, though they are letters
}
_kinds = np.zeros(0x110000, np.uint8)
"""Filled in as characters are met."""


def kind_of(character: str) -> int:
    """A character's kind. UNSTABLE is for one that NFC may change."""
    name, category = unicodedata.name(character, ""), unicodedata.category(character)
    kind = _KNOWN | UNSTABLE * (not unicodedata.is_normalized("NFC", character))
    if category in ("Mn", "Mc") and "VARIATION SELECTOR" not in name:
        return kind | MARK | UNSTABLE
    if category.startswith("L"):
        return kind | LETTER | sum(k for k, starts in _BY_NAME.items() if name.startswith(starts))
    return kind


class Characters:
    """The characters of several strings, end to end."""

    def __init__(self, strings: Strings) -> None:
        encoded = str(arrays.bytes_in(strings).data, "utf-8").encode("utf-32-le")
        self.codes: Ints = np.frombuffer(encoded, np.int32)
        self.offsets = arrays.offsets_of(lengths_of(strings))
        self.kinds = _kinds.take(self.codes)
        if not self.kinds.all():
            for code in np.flatnonzero(np.bincount(self.codes[self.kinds == 0])).tolist():
                _kinds[code] = kind_of(chr(code))
            self.kinds = _kinds.take(self.codes)

    def are(self, kinds: int) -> Mask:
        """Whether each character is of this kind."""
        found: Mask = self.kinds & kinds != 0
        return found

    def total(self, of_characters: Any) -> Ints:
        """A sum for each string."""
        if not of_characters.any():
            return np.zeros(len(self.offsets) - 1, np.int64)
        return arrays.count_runs(of_characters, self.offsets)

    def follow(self, earlier: Mask) -> Mask:
        """Whether each character comes right after one of these, in the same string."""
        follows = np.concatenate([[False], earlier])
        follows[self.offsets] = False
        return follows[:-1]

    def marks_in_words(self) -> Mask:
        """Whether each character is a combining mark that belongs to a letter."""
        return self.are(MARK) & self.follow(self.are(LETTER | MARK))
