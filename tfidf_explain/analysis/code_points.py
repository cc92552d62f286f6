"""Sets of characters, for libraries that are frozen at an old version of Unicode."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator


class CodePoints:
    """Written as ascending hexadecimal ranges: `41-5A 5F 61-7A`."""

    def __init__(self, ranges: str) -> None:
        ends = (each.split("-") for each in ranges.split())
        self._ranges = [range(int(each[0], 16), int(each[-1], 16) + 1) for each in ends]
        self._edges = [edge for each in self._ranges for edge in (each.start, each.stop)]

    def __contains__(self, character: str) -> bool:
        return bisect_right(self._edges, ord(character)) % 2 == 1

    def __iter__(self) -> Iterator[str]:
        return (chr(code) for each in self._ranges for code in each)

    def in_pattern(self) -> str:
        """To go between the brackets of a character class."""
        return "".join(rf"\U{each[0]:08x}-\U{each[-1]:08x}" for each in self._ranges)
