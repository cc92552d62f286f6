"""The parts of BM25, spelled once so that two libraries differ only where their rules do."""

from __future__ import annotations

from typing import Any

from tfidf_explain.errors import FormulaError
from tfidf_explain.presets.preset import Arguments

_LENGTH = "(1 - b + b * length / avg_length)"

SATURATION = f"count / (count + k1 * {_LENGTH})"
SCALED_SATURATION = f"(k1 + 1) * {SATURATION}"
PLUS = f"{SCALED_SATURATION} + delta"
SHIFTED = f"(k1 + 1) * (count / {_LENGTH} + delta) / (k1 + count / {_LENGTH} + delta)"
"""BM25L."""

ROBERTSON_IDF = "log((N - df + 0.5) / (df + 0.5))"
LUCENE_IDF = "log((N + 1) / (df + 0.5))"
"""Lucene writes log(1 + (N - df + 0.5) / (df + 0.5)), which is the same number."""
MEAN_FLOOR = "epsilon * mean_idf"
MEAN_FLOOR_TRAP = (
    "Okapi replaces a negative idf by epsilon times the mean idf, which can itself be negative."
)


def refuse_stray(a: Arguments, name: str, owner: str) -> None:
    """Raises if an argument was given that the chosen variant does not take."""
    if name in a.given:
        raise FormulaError(f"{owner} takes no {name}.", f"leave {name} out")


def mean_floor(a: Arguments, applies: bool, owner: str) -> dict[str, Any]:
    """The parameters of Okapi's floor on the idf, for a variant that has it."""
    if applies:
        return {"idf_floor": MEAN_FLOOR, "epsilon": a.epsilon}
    refuse_stray(a, "epsilon", owner)
    return {}
