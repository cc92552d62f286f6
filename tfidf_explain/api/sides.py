"""Turns what a caller gives as the two sides of a comparison into `Side`s."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from tfidf_explain.compare.diff import prepare
from tfidf_explain.compare.side import Side
from tfidf_explain.formula.model import Formula
from tfidf_explain.weighting.alignment import Tolerance
from tfidf_explain.weighting.evaluator import Evaluator

if TYPE_CHECKING:
    from tfidf_explain.read.matrix import ObservedMatrix


def sides_of(
    evaluator: Evaluator,
    given: Sequence[Formula | ObservedMatrix],
    tolerance: Tolerance,
    vocabulary: Sequence[str] | None,
) -> tuple[Side, Side]:
    """A matrix that differs from the other side comes with the formula that `identify` finds."""
    formulas = [each for each in given if isinstance(each, Formula)]
    prepare(evaluator, formulas)

    def side(each: Formula | ObservedMatrix) -> Side:
        if isinstance(each, Formula):
            return Side.of(each)
        from tfidf_explain.commands.identify.as_side import read_as_side

        other = formulas[0] if formulas else None
        return Side(each.name, *read_as_side(evaluator, each, other, tolerance, vocabulary))

    first, second = map(side, given)
    return first, second
