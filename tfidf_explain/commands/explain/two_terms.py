"""Why one term outweighs another in the same document, as a factor of tf and one of idf."""

from __future__ import annotations

import math
from dataclasses import dataclass

from tfidf_explain.commands.explain.worked_cell import WorkedCell
from tfidf_explain.formula.model import Formula
from tfidf_explain.weighting.alignment import Tolerance
from tfidf_explain.weighting.derivation import Derivation


@dataclass(frozen=True)
class TwoTerms:
    """Two terms of one document under one formula, the heavier first."""

    formula: Formula
    terms: tuple[str, str]
    cells: tuple[WorkedCell, WorkedCell]
    are_equal: bool
    ratio: Derivation | None
    """The first weight over the second: the product of the operands `tf` and `idf`, since the
    norm is shared. None unless both weights are finite and above 0 (below, in SQLite)."""


def compare_terms(*pair: tuple[str, WorkedCell]) -> TwoTerms:
    """Compares two terms, each given with its cell under the same formula."""
    sign = math.copysign(1, pair[0][1].formula.boost)  # in SQLite the lowest is the heaviest
    (first, a), (second, b) = sorted(pair, key=lambda each: -sign * each[1].weight)
    are_equal = Tolerance().same_number(a.weight, b.weight, a.formula.dtype == "float32")
    ratio = None
    if all(0 < sign * each.weight < math.inf for each in (a, b)):
        factors = tuple(_quotient(a.stages[name], b.stages[name]) for name in ("tf", "idf"))
        value = math.prod(factor.value for factor in factors)
        ratio = Derivation("ratio", value, "one weight over the other", "product", factors)
    return TwoTerms(a.formula, (first, second), (a, b), are_equal, ratio)


def _quotient(a: Derivation, b: Derivation) -> Derivation:
    operands = Derivation("first", a.value), Derivation("second", b.value)
    meaning = f"one {a.name} over the other"
    return Derivation.of(a.name, a.value / b.value, meaning, "first / second", *operands)
