"""Wraps a line for a terminal without breaking a pattern, a command or a number."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property

from rich.cells import cell_len, chop_cells
from rich.text import Text

from tfidf_explain.report import blocks
from tfidf_explain.report.blocks import Bar, Line, Maths, Span
from tfidf_explain.report.escaping import visible

STYLES = {
    "term": "bold",
    "formula": "cyan",
    "number": "bold",
    "code": "green",
    "strong": "bold",
    "faint": "dim",
    "good": "bold green",
    "warning": "bold yellow",
    "bad": "bold red",
    "help": "bold green",
    "note": "bold",
    "error": "bold red",
}
_BAR_WIDTH = 7
_LONGEST_NUMBER = 28  # a longer word that is not code may be folded
_SHORT_CODE = 24
_QUOTED = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
_PATTERN = re.compile(rf"\br(?:{_QUOTED})")
_WORD_OF_CODE = re.compile(rf"(?:(?<=[=(\[ ])r?(?:{_QUOTED})|^r?(?:{_QUOTED})|[^ ])+")

_Range = tuple[int, int]


class Wrappable:
    """A styled line, and the places where it may end."""

    def __init__(self, line: Line, style: str = "") -> None:
        self._text = Text(style=style)
        self._whole: list[_Range] = []  # never broken
        self._phrases: list[_Range] = []  # broken only if a line cannot hold them
        for inline in blocks.inlines(line):
            self._add(inline)
        self._whole += (found.span() for found in _PATTERN.finditer(self._text.plain))
        self.width = self._text.cell_len

    @cached_property
    def least_width(self) -> int:
        """The narrowest column that holds its numbers and its code unbroken."""
        sizes = ((self._size(word), self._is_code(word)) for word in self._words(0))
        return max((n if is_code else min(n, _LONGEST_NUMBER) for n, is_code in sizes), default=0)

    def lines(self, width: int) -> list[Text]:
        """The line in pieces of at most this width, unless code makes one wider."""
        if self.width <= width:
            return [self._text]
        lines: list[_Range] = []
        for start, stop in self._pieces(width):
            if lines and self._size((lines[-1][0], stop)) <= width:
                start = lines.pop()[0]
            lines.append((start, stop))
        return [self._text[start:stop] for start, stop in lines] or [Text()]

    def _add(self, inline: blocks.Inline) -> None:
        start = len(self._text)
        match inline:
            case Span(content, role, is_unbroken):
                self._text.append(shown := visible(content), STYLES[role])
                if role in ("code", "formula"):
                    self._whole += ((start + a, start + b) for a, b in _words_of_code(shown))
                self._phrases += [(start, len(self._text))] * is_unbroken
            case Maths(content):
                self._text.append(content)
                for side in re.finditer(r"(?:^|[=≈] )[^=≈]*[^=≈ ]", content):
                    self._phrases.append((start + side.start(), start + side.end()))
                for sign in re.finditer(r"[=≈×+/-] \S+", content):
                    self._phrases.append((start + sign.start(), start + sign.end()))
            case Bar(share):
                self._text.append("█" * round(share * _BAR_WIDTH) or "▏" * (share > 0), "blue")
            case _:
                self._text.append(visible(inline))

    def _words(self, width: int) -> list[_Range]:
        joined = list(self._text.plain)
        for start, stop in (*self._whole, *(p for p in self._phrases if self._size(p) <= width)):
            joined[start:stop] = "x" * (stop - start)
        return [word.span() for word in re.finditer("[^ ]+", "".join(joined))]

    def _pieces(self, width: int) -> Iterator[_Range]:
        for start, stop in self._words(width):
            if self._size((start, stop)) <= width or self._is_code((start, stop)):
                yield start, stop
                continue
            word = self._text.plain[start:stop]  # a phrase with punctuation, or one long word
            for part in re.finditer("[^ ]+", word):
                at = start + part.start()
                for piece in chop_cells(part[0], width):
                    yield at, (at := at + len(piece))

    def _size(self, part: _Range) -> int:
        return cell_len(self._text.plain[slice(*part)])

    def _is_code(self, word: _Range) -> bool:
        return any(start < word[1] and word[0] < stop for start, stop in self._whole)


def _words_of_code(code: str) -> list[_Range]:
    """Splits long code at spaces outside quotes. A command stays in one piece."""
    if len(code) <= _SHORT_CODE or code.startswith(("tfidf-explain ", "-")):
        return [(0, len(code))]
    return [word.span() for word in _WORD_OF_CODE.finditer(code)]
