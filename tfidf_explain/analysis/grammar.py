"""Patterns written over named classes of Unicode characters."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

_ASCII = "".join(map(chr, range(0x80)))
_NAMES = re.compile(r"<([\w ]+)>")


@dataclass(frozen=True)
class Grammar:
    """A verbose pattern in which `<letter digit>` is one character of either class."""

    template: str
    classes: Mapping[str, str]

    def compiled_for(self, text: str) -> Any:
        """The fastest compiled pattern that is right for this text."""
        return self.on_ascii if text.isascii() else self.on_any

    @cached_property
    def on_any(self) -> Any:
        """The compiled pattern, for any text."""
        return _compile(_NAMES.sub(self._union, self.template))

    @cached_property
    def on_ascii(self) -> re.Pattern[str]:
        """The same pattern with each class narrowed, for `re`, which is several times faster."""

        def narrowed(names: re.Match[str]) -> str:
            members = "".join(_compile(self._union(names)).findall(_ASCII))
            return f"[{re.escape(members or chr(0x80))}]"

        return re.compile(_NAMES.sub(narrowed, self.template), re.VERBOSE | re.DOTALL)

    def _union(self, names: re.Match[str]) -> str:
        return f"[{''.join(self.classes[name] for name in names[1].split())}]"


def _compile(pattern: str) -> Any:
    import regex

    return regex.compile(pattern, regex.V1 | regex.VERBOSE | regex.DOTALL)


WORD_BREAK_CLASSES = {
    "letter": r"\p{WB=ALetter}\p{WB=Hebrew_Letter}",
    "hebrew": r"\p{WB=Hebrew_Letter}",
    "digit": r"\p{WB=Numeric}",
    "katakana": r"\p{WB=Katakana}",
    "connector": r"\p{WB=ExtendNumLet}",
    "mid_letter": r"\p{WB=MidLetter}\p{WB=MidNumLet}\p{WB=Single_Quote}",
    "mid_digit": r"\p{WB=MidNum}\p{WB=MidNumLet}\p{WB=Single_Quote}",
    "mark": r"\p{WB=Extend}\p{WB=Format}\p{WB=ZWJ}",
    "flag_half": r"\p{WB=Regional_Indicator}",
    "pictograph": r"\p{Extended_Pictographic}",
    "han": r"\p{Script=Han}",
    "hiragana": r"\p{Script=Hiragana}",
    "south_east_asian": r"\p{Line_Break=Complex_Context}",
}
"""The classes of Unicode's annex 29, on which ICU and Lucene both build."""
