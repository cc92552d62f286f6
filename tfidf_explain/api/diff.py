"""`diff`, and its result."""

from __future__ import annotations

from typing import Any, Unpack

from tfidf_explain.api import inputs
from tfidf_explain.api.inputs import CorpusLike, Options
from tfidf_explain.api.results import Report
from tfidf_explain.api.sides import sides_of
from tfidf_explain.compare import diff as core
from tfidf_explain.weighting.alignment import Tolerance


class Diff(Report, core.Diff):
    _layout = "diff"


def diff(
    corpus: CorpusLike,
    a: Any,
    b: Any,
    *,
    rtol: float = Tolerance.rtol,
    atol: float = Tolerance.atol,
    vocabulary: Any = None,
    **options: Unpack[Options],
) -> Diff:
    """Compares every cell of two sides, and proves the causes of any difference.

    A side is a formula or a matrix: a file, an array, a sparse matrix or a DataFrame. `vocabulary`
    names the columns of a matrix that has no names.
    """
    tolerance = Tolerance(rtol, atol)
    first, second = inputs.as_side(a, options), inputs.as_side(b, options)
    terms = inputs.as_vocabulary(vocabulary, options)
    with inputs.evaluating(corpus, options) as evaluator:
        sides = sides_of(evaluator, (first, second), tolerance, terms)
        return Diff.of(core.diff(evaluator, *sides, tolerance))
