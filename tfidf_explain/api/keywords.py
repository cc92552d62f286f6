"""Errors are written with the command line's flags. For a Python caller they name keywords."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from os import PathLike
from typing import ParamSpec, TypeVar

from tfidf_explain.errors import TfidfExplainError

P = ParamSpec("P")
R = TypeVar("R")

_KEEPS_FLAGS = ContextVar("keeps_flags", default=False)
_SWITCHES = ("keep-blank", "no-header", "steps", "trust-pickle", "update", "verify")
_OTHER_NAMES = {"term": "terms={}", "doc": "docs={}", "counts": "read_counts({})"}
_WORD_VALUES = {
    "input-format": "lines|paragraphs|csv|tsv|jsonl?|xlsx|parquet",
    "quotes": "csv|none",
    "encoding": r"[a-z]+-?\d[\w-]*",
}
_QUOTED = r"""(?<!\w)r?(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
_COMMAND_LINE = r"\btfidf-explain [a-z]+ .*"
_FLAG = r"(?<![^\s(])--(?P<flag>[a-z]+(?:-[a-z]+)*)(?![\w/=-]|\.\w)"
_VALUE = rf"{_QUOTED}|A B\b|[A-Z]+\b|\d+(?:\.\d+)?\b"


@contextmanager
def keeping_flags() -> Iterator[None]:
    """A context in which errors keep the command line's flags."""
    token = _KEEPS_FLAGS.set(True)
    try:
        yield
    finally:
        _KEEPS_FLAGS.reset(token)


def naming_keywords(function: Callable[P, R]) -> Callable[P, R]:
    """The function, with keywords in place of flags in the errors that it raises."""

    @wraps(function)
    def call(*arguments: P.args, **keywords: P.kwargs) -> R:
        try:
            return function(*arguments, **keywords)
        except TfidfExplainError as error:
            if not _KEEPS_FLAGS.get():
                own = list(_with_dashes([*arguments, *keywords.values()]))
                error.args = tuple(as_keywords(each, own) for each in (error.message, error.hint))
                error.message, error.hint = error.args
            raise

    return call


def as_keywords(text: str, own: Iterable[str] = ()) -> str:
    """Rewrites `--flag VALUE` as `flag=VALUE`, except in quotations, commands and `own` texts."""
    kept = "|".join([*(re.escape(each) for each in own if each in text), _QUOTED, _COMMAND_LINE])
    parts, done = [], 0
    for found in re.finditer(f"{kept}|{_FLAG}", text):
        if flag := found["flag"]:
            value, length = _value_after(flag, text[found.end() :])
            keyword = _OTHER_NAMES.get(flag, flag.replace("-", "_") + "={}")
            parts += [text[done : found.start()], keyword.format(value)]
            done = found.end() + length
    return "".join([*parts, text[done:]])


def _value_after(flag: str, rest: str) -> tuple[str, int]:
    """A flag's value as Python spells it, and how much of the text after the flag it took."""
    if flag in _SWITCHES:
        return "True", 0
    given = re.match(rf" (?:({_WORD_VALUES.get(flag, '(?!)')})\b|{_VALUE})", rest)
    if not given:
        return "", 0
    return repr(given[1]) if given[1] else given[0][1:].replace("A B", "(A, B)"), given.end()


def _with_dashes(values: Iterable[object]) -> Iterator[str]:
    """The caller's own names and terms that could be taken for a flag."""
    for value in values:
        for each in value[:100] if isinstance(value, list | tuple) else [value]:
            if isinstance(each, str | PathLike) and "--" in str(each):
                yield str(each)
