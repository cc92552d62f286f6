"""Java's regular expressions as Python's, where the two can be made to mean the same."""

from __future__ import annotations

import re

from tfidf_explain.formula import readers
from tfidf_explain.formula.expression import shorten
from tfidf_explain.presets.preset import not_modelled
from tfidf_explain.presets.sklearn import TOKEN_PATTERN

FROM_PYTHON: dict[object, str] = {
    TOKEN_PATTERN: r"[\p{L}\p{N}_]{2,}",
    r"(?u)\b\w+\b": r"[\p{L}\p{N}_]+",
    r"\w+": r"[\p{L}\p{N}_]+",
    r"\S+": r"[^\s\p{Z}\x1c-\x1f\x85]+",
    r"[^ \t\n\r\f\v]+": r"\S+",
    "[a-z]+": "[a-z]+",
}
"""The usual token patterns in Java, whose own classes hold only ASCII."""

_CHARACTER = r"\\[wWsSdDtnrf]|\\\W"
_CLASS = rf"\[\^?(?:{_CHARACTER}|(?!&&)[^\\\[\]])+\]"
_SEPARATOR = re.compile(rf"({_CLASS}|{_CHARACTER}|[^\\\[\](){{}}.*+?^$|])\+?")
_SHARED_SYNTAX = re.compile(rf"(?:{_CLASS}|{_CHARACTER}|\(\?[:=!]|[^\\\[(.$])*")


def token_pattern(pattern: str, gaps: bool) -> str:
    """The Python pattern for what a Java pattern matches or, with `gaps`, leaves between."""
    if gaps:
        separator = _SEPARATOR.fullmatch(pattern)
        if not separator:
            raise not_modelled(
                f"pattern={shorten(pattern)} with gaps=True",
                "only one class of separators is; match the tokens instead, with gaps=False",
            )
        pattern = _all_but(separator[1]) + "+"
    if known := next((python for python, java in FROM_PYTHON.items() if java == pattern), None):
        return str(known)
    # After an empty match Java moves on a character, and Python does not.
    if not _SHARED_SYNTAX.fullmatch(pattern) or re.fullmatch(readers.pattern(pattern), ""):
        raise not_modelled(
            f"pattern={shorten(pattern)}",
            "Java reads it otherwise than Python; write Python's as token_pattern",
        )
    return readers.pattern("(?a)" * bool(re.search(r"\\[wWsSdD]", pattern)) + pattern)


def _all_but(characters: str) -> str:
    if re.fullmatch(r"\\[wWsSdD]", characters):
        return characters.swapcase()
    if characters.startswith("[^"):
        return "[" + characters[2:].replace("^", r"\^", characters[2] == "^")
    return f"[^{characters[1:-1] if characters.startswith('[') else characters}]"
