"""SMART notation: the letters on which the book, gensim and tm agree."""

from __future__ import annotations

import itertools
from collections.abc import Collection

from tfidf_explain.formula import readers
from tfidf_explain.presets.preset import Switch, switch

TF = {
    "n": "count",
    "l": "1 + log(count)",
    "a": "0.5 + 0.5 * count / max_count",
    "b": "1",
    "L": "(1 + log(count)) / (1 + log(mean_count))",
    "d": "1 + log(1 + log(count))",
}
PROBABILISTIC_IDF = "max(0, log((N - df) / df))"


def pivoted(pivot: str, measure: str) -> str:
    """The expression of a pivoted norm."""
    return f"(1 - slope) * {pivot} + slope * {measure}"


def check(value: object, *alphabets: Collection[str]) -> str:
    """Reads three letters, one from each alphabet."""
    letters = readers.text(value)
    if len(letters) != 3 or not all(x in each for x, each in zip(letters, alphabets, strict=True)):
        tf, idf, norm = ("".join(alphabet) for alphabet in alphabets)
        raise readers.Expected(f"three letters: tf from {tf}, idf from {idf}, norm from {norm}")
    return letters


def every(argument: str, *alphabets: Collection[str]) -> Switch:
    """A setting for each triple of letters."""
    return switch(argument, *map("".join, itertools.product(*alphabets)))
