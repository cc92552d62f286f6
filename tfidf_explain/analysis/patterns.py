"""What can be proved about a token pattern from its parse tree, so as to count it faster."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from re import _compiler, _constants, _parser  # type: ignore[attr-defined]
from typing import Any

WHITE_SPACE = " \t\n\r\v\f"
"""Where a block is split into pieces."""

_ONE_CHARACTER = {"LITERAL", "NOT_LITERAL", "IN", "ANY"}
_REPEATS = {"MAX_REPEAT", "MIN_REPEAT", "POSSESSIVE_REPEAT"}
_BOUNDARY = (_constants.AT, _constants.AT_BOUNDARY)
_WORD_CHARACTER = _parser.parse(r"\w")[0]


@dataclass(frozen=True)
class Run:
    """A pattern that matches exactly the longest runs of one class of characters."""

    is_member: Callable[[str], object]
    shortest: int


@lru_cache(maxsize=256)
def white_space_seen(pattern: str) -> str:
    """The white space that the pattern might match or look across. At the rest, text can be split
    beforehand with no change to the matches."""
    tree = _parser.parse(pattern)
    if tree.getwidth()[0] == 0:
        return WHITE_SPACE
    seen: set[str] = set()
    for item in _leaves(tree):
        if item[0].name in _ONE_CHARACTER:
            seen.update(filter(_matcher(tree, item), WHITE_SPACE))
        elif item != _BOUNDARY and item[0].name != "GROUPREF":
            return WHITE_SPACE
    return "".join(sorted(seen))


@lru_cache(maxsize=256)
def as_run(pattern: str) -> Run | None:
    """The pattern as runs of one class of characters, if that is all it matches."""
    tree = _parser.parse(pattern)
    items = list(tree)
    inner = items[items[:1] == [_BOUNDARY] : len(items) - (items[-1:] == [_BOUNDARY])]
    if not inner or inner[-1][0].name != "MAX_REPEAT":
        return None
    *leading, (_, (least, most, repeated)) = inner
    if most != _constants.MAXREPEAT or len(repeated) != 1 or len(leading) + least == 0:
        return None
    member = repeated[0]
    if member[0].name not in _ONE_CHARACTER or any(item != member for item in leading):
        return None
    if len(inner) < len(items) and member != _WORD_CHARACTER:
        return None  # only for \w is every end of a run a \b
    is_member = _matcher(tree, member)
    return None if is_member(" ") else Run(is_member, len(leading) + least)


def _matcher(tree: Any, item: Any) -> Callable[[str], object]:
    compiled: re.Pattern[str] = _compiler.compile(_parser.SubPattern(tree.state, [item]))
    return compiled.match


def _leaves(tree: Any) -> Iterator[Any]:
    """Anything that this does not know how to open comes out as a leaf, and proves nothing."""
    for item in tree:
        kind, details = item[0].name, item[1]
        is_plain_group = kind == "SUBPATTERN" and not any(details[1:3])  # no flags of its own
        if is_plain_group or kind in _REPEATS or kind in ("ASSERT", "ASSERT_NOT"):
            yield from _leaves(details[-1])
        elif kind == "BRANCH":
            for branch in details[1]:
                yield from _leaves(branch)
        else:
            yield item
