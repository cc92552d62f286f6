"""Tells which analyzers could spend long in one call of a regular expression.

Python's `re` holds the interpreter's lock, and heeds Ctrl-C only in the main thread.
"""

from __future__ import annotations

from functools import lru_cache
from re import _constants, _parser  # type: ignore[attr-defined]
from typing import Any

from tfidf_explain.analysis.analyzer import Analyzer

_NO_CHOICE = {"LITERAL", "NOT_LITERAL", "IN", "ANY", "AT"}
_BOUNDARY = (_constants.AT, _constants.AT_BOUNDARY)


@lru_cache(maxsize=512)
def may_backtrack(analyzer: Analyzer) -> bool:
    """Whether any of its patterns is not plainly quick."""
    patterns = map(analyzer.value, ("token_pattern", "delete_pattern"))
    return any(isinstance(each, str) and not _is_quick(_parser.parse(each)) for each in patterns)


def _is_quick(tree: Any) -> bool:
    """Whether each alternative has no choice to undo, but for one repeat at its end."""
    items = list(tree)
    if items[-1:] == [_BOUNDARY]:
        items.pop()
    if not items:
        return True
    *leading, (kind, details) = items
    if kind.name == "BRANCH":
        is_last_quick = all(map(_is_quick, details[1]))
    else:
        is_last_quick = _is_fixed(details[-1] if kind.name.endswith("REPEAT") else items[-1:])
    return is_last_quick and _is_fixed(leading)


def _is_fixed(items: Any) -> bool:
    return all(
        _is_fixed(details[-1]) if kind.name.startswith("ASSERT") else kind.name in _NO_CHOICE
        for kind, details in items
    )
