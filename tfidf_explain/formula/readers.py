"""Checks a value as the user wrote it, and turns it into what a formula holds.

Each reader raises `Expected` with what it expected, and its caller names the argument.
"""

from __future__ import annotations

import math
import os
import re
import warnings
from collections import Counter
from collections.abc import Callable, Collection, Mapping
from numbers import Integral, Real
from typing import Any

from tfidf_explain import limits
from tfidf_explain.errors import FormulaError, suggest
from tfidf_explain.formula.expression import Expression, parse_expression, shorten
from tfidf_explain.formula.values import (
    STEMMERS,
    STEPS,
    Callback,
    Cut,
    DfLimit,
    Documents,
    FitSource,
    Source,
    StoredIdf,
    TermList,
    stop_list,
    stop_list_names,
)

Reader = Callable[[Any], Any]


class Expected(Exception):
    """Holds what was expected, in words that follow 'must be'."""


def read(name: str, value: object, reader: Reader) -> Any:
    """Reads the value of the argument `name`, and names that argument in any error."""
    try:
        return reader(value)
    except Expected as expected:
        raise FormulaError(f"{name} must be {expected}, not {shorten(value)}.") from None
    except FormulaError as error:
        raise FormulaError(f"{name}: {error.message}", error.hint) from None


def one_of(*choices: object) -> Reader:
    """A reader of one of these values. Types must match too, so 1 is not True."""

    def reader(value: object) -> object:
        if any(type(value) is type(choice) and value == choice for choice in choices):
            return value
        *others, last = map(repr, choices)
        raise Expected(f"{', '.join(others)} or {last}" if others else last)

    return reader


boolean = one_of(True, False)


def optional(reader: Reader) -> Reader:
    """A reader that also accepts None."""
    return lambda value: None if value is None else reader(value)


def or_callback(reader: Reader) -> Reader:
    """A reader that also accepts a function of the user's own."""

    def read_either(value: Any) -> Any:
        if isinstance(value, Callback):
            return value
        return Callback(value) if callable(value) else reader(value)

    return read_either


def _is_number(value: Any, kind: type = Real) -> bool:
    return isinstance(value, kind) and not isinstance(value, bool) and abs(value) < 2**63  # type: ignore[arg-type]


def number(low: float = -math.inf, high: float = math.inf) -> Reader:
    """A reader of a number from `low` to `high`."""

    def reader(value: Any) -> float:
        if _is_number(value) and low <= value <= high:
            return float(value)
        if high < math.inf:
            raise Expected(f"a number from {low:g} to {high:g}")
        raise Expected(f"a number of at least {low:g}" if low > -math.inf else "a number")

    return reader


def whole(low: int, high: float = math.inf) -> Reader:
    """A reader of an integer from `low` to `high`."""

    def reader(value: Any) -> int:
        if _is_number(value, Integral) and low <= value <= high:
            return int(value)
        if high < math.inf:
            raise Expected(f"a whole number from {low} to {high}")
        raise Expected(f"a whole number of at least {low}")

    return reader


def text(value: object) -> str:
    """Reads a string that can be encoded as UTF-8."""
    if not isinstance(value, str) or re.search("[\ud800-\udfff]", value):
        raise Expected("text")
    return str(value)


def log_base(value: Any) -> float:
    """Reads the base of a logarithm: 'e' or a number."""
    if isinstance(value, str) and value == "e":
        return math.e
    if _is_number(value) and value > 0 and value != 1:
        return float(value)
    raise Expected("'e' or a positive number other than 1")


def df_limit(value: Any) -> DfLimit:
    """Reads min_df or max_df: an integer counts documents, and a float is a share of them."""
    if isinstance(value, DfLimit):
        return value
    if _is_number(value, Integral):
        if value >= 1:
            return DfLimit(int(value), is_share=False)
    elif _is_number(value) and 0 <= value <= 1:
        return DfLimit(float(value), is_share=True)
    raise Expected("a whole number of documents (1 or more) or a share from 0.0 to 1.0")


def ngram_range(value: Any) -> tuple[int, int]:
    """Reads the lengths of the shortest and the longest n-gram."""
    if isinstance(value, tuple | list) and len(value) == 2:
        low, high = value
        if _is_number(low, Integral) and _is_number(high, Integral) and 1 <= low <= high:
            if high > limits.NGRAM_LENGTH:
                raise FormulaError(f"n-grams may be at most {limits.NGRAM_LENGTH} long.")
            return int(low), int(high)
    raise Expected("(shortest, longest), such as (1, 2)")


def pattern(value: object) -> str:
    """Reads a Python regular expression with at most one capturing group."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            groups = re.compile(text(value)).groups
    except (re.error, RecursionError, OverflowError, ValueError) as error:
        raise FormulaError(
            f"{shorten(value)} is not a valid pattern: {error}.", "it is read by Python's re module"
        ) from None
    if "\b" in text(value):
        raise FormulaError(
            f"{shorten(value)} holds a backspace, which is what '\\b' means in a plain string.",
            r"put r before the opening quote, as in r'\b\w+\b'; a real backspace is r'\x08'",
        )
    if groups > 1:
        raise FormulaError(
            f"{shorten(value)} has {groups} capturing groups, and only one can be the token.",
            "write the others as (?:...)",
        )
    return text(value)


def token_pattern(value: object) -> str | Cut:
    """Reads a regular expression, or one of the built-in tokenizers."""
    return value if isinstance(value, Cut) else pattern(value)


def stemmer(value: object) -> str:
    """Reads the name of a stemmer, with a language after a colon where it has several."""
    name, _, language = text(value).lower().partition(":")
    if name not in STEMMERS:
        raise Expected(f"None or one of {', '.join(map(repr, STEMMERS))}")
    if language and "snowball" not in name.removesuffix("snowball_porter"):
        raise FormulaError(f"{name} is for English only.", f"try 'snowball:{language}'")
    return name if language in ("", "english") else f"{name}:{language}"


def order(value: Any) -> tuple[str, ...]:
    """Reads the names of steps, in the order in which they are to run."""
    names = _terms(value, "a list of steps, such as ['stem', 'stop_words']")
    for name in names:
        if name not in STEPS:
            raise FormulaError(f"there is no step called {shorten(name)}.", suggest(name, STEPS))
    if len(set(names)) < len(names) or len(names) == 1 or isinstance(value, set | frozenset):
        raise Expected("a list of two or more different steps")
    return names


def _terms(value: Any, expected: str) -> tuple[str, ...]:
    if isinstance(value, str) or not isinstance(value, Collection):
        raise Expected(expected)
    try:
        return tuple(map(text, value))
    except Expected:
        raise Expected(expected) from None


def stop_words(value: Any) -> TermList | None:
    """Reads a list of stop words, or the name of one. An empty list gives None."""
    if isinstance(value, TermList):
        return value
    if isinstance(value, str) and value in stop_list_names():
        return stop_list(value)
    terms = _terms(value, f"a list of words or one of {', '.join(map(repr, stop_list_names()))}")
    return TermList(tuple(sorted(set(terms)))) if terms else None


def vocabulary(value: Any) -> TermList:
    """Reads a fixed vocabulary into column order. A set is sorted, as in scikit-learn."""
    if isinstance(value, TermList):
        return value
    terms = _terms(value, "a list of terms, or a dict of term to column")
    if isinstance(value, Mapping):
        columns = list(value.values())
        if not all(_is_number(c, Integral) for c in columns) or set(columns) != {
            *range(len(terms))
        }:
            raise FormulaError("the columns must be 0, 1, 2... with none repeated or missing.")
        terms = tuple(sorted(terms, key=value.__getitem__))
    elif isinstance(value, set | frozenset):
        terms = tuple(sorted(terms))
    if not terms:
        raise FormulaError("the vocabulary is empty.")
    if len(set(terms)) < len(terms):
        [(twice, _)] = Counter(terms).most_common(1)
        raise FormulaError(f"{shorten(twice)} is listed twice.")
    return TermList(terms)


def fit(value: Any) -> tuple[FitSource, ...]:
    """Reads the documents to fit on: a file, documents, or a list of these and CORPUS or QUERY."""
    sources = value if isinstance(value, list | tuple) else [value]
    if not sources:
        raise Expected("a file, or a list of files and CORPUS")
    if len(sources) > 1 and any(each is Source.PAIR for each in sources):
        raise FormulaError(
            "PAIR is the query and one document alone, so it goes with nothing else."
        )
    return tuple(map(_fit_source, sources))


def _fit_source(value: Any) -> FitSource:
    if isinstance(value, Source | Documents):
        return value
    if isinstance(value, str | os.PathLike):
        name = os.fsdecode(value)
        # Only the surrogates that stand for raw bytes can be in a file's name.
        if re.fullmatch("[^\0\ud800-\udc7f\udd00-\udfff]+", name):
            return name
    elif isinstance(value, Collection):
        return Documents(value)
    raise Expected("a file, or a list of files and CORPUS")


def expression(variables: Collection[str]) -> Reader:
    """A reader of arithmetic over these variables."""

    def reader(value: Any) -> Expression | StoredIdf:
        if isinstance(value, Expression | StoredIdf):
            return value
        if not isinstance(value, str) and not _is_number(value):
            raise Expected("arithmetic in quotes, over " + ", ".join(variables))
        return parse_expression(str(value), variables)

    return reader
