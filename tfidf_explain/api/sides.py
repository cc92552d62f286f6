"""Turns what a caller gives as the two sides of a comparison into `Side`s."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, TypeAlias

from tfidf_explain.api.queries import QueriesLike, queries_of
from tfidf_explain.compare.diff import prepare
from tfidf_explain.compare.rankings import RankingChanges, compare_rankings
from tfidf_explain.compare.side import Side
from tfidf_explain.errors import InputError
from tfidf_explain.formula.model import Formula
from tfidf_explain.presets import find_preset
from tfidf_explain.scoring.fits import Fits
from tfidf_explain.weighting.alignment import Tolerance
from tfidf_explain.weighting.evaluator import Evaluator

if TYPE_CHECKING:
    from tfidf_explain.read.matrix import ObservedMatrix
    from tfidf_explain.read.matrix.functions import MatrixFunction

    Given: TypeAlias = Formula | ObservedMatrix | MatrixFunction


def rankings_of(
    evaluator: Evaluator, given: Sequence[Given], queries: QueriesLike
) -> RankingChanges:
    """How the two sides, which must be formulas, rank the corpus for each query."""
    a, b = given
    if not (isinstance(a, Formula) and isinstance(b, Formula)):
        raise InputError(
            "--queries needs two formulas: a matrix does not say how a query is weighted.",
            "identify finds the formula behind a matrix",
        )
    evaluator.prepare([Fits(evaluator, each).plain for each in (a, b)], all_rows=True)
    return compare_rankings(evaluator, a, b, queries_of(evaluator, queries))


def sides_of(
    evaluator: Evaluator,
    given: Sequence[Given],
    tolerance: Tolerance,
    vocabulary: Sequence[str] | None,
    has_queries: bool = False,
) -> tuple[Side, Side]:
    """A matrix that differs from the other side comes with the formula that `identify` finds."""
    if has_queries:  # shards and a fit on the query have their say in the rankings alone
        given = [Fits(evaluator, x).plain if isinstance(x, Formula) else x for x in given]
    formulas = [each for each in given if isinstance(each, Formula)]
    prepare(evaluator, formulas)

    def side(each: Given, other: Formula | None) -> Side:
        if isinstance(each, Formula):
            return Side.of(each)
        from tfidf_explain.api.functions import matrix_of, probed
        from tfidf_explain.commands.identify.as_side import read_as_side

        expected, observed = other or find_preset("sklearn").default, matrix_of(evaluator, each)
        within = tolerance if formulas else None
        return read_as_side(
            evaluator,
            observed,
            expected,
            within,
            vocabulary,
            partial(probed, evaluator, each, expected),
        )

    first = side(given[0], formulas[0] if formulas else None)
    return first, side(given[1], first.formula)
