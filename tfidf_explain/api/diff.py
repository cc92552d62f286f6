"""`diff`, and its result."""

from __future__ import annotations

from typing import Any, Unpack

from tfidf_explain.api import inputs
from tfidf_explain.api.inputs import CorpusLike, Options
from tfidf_explain.api.results import Report
from tfidf_explain.diagnosis import diff as diagnosis
from tfidf_explain.diagnosis.pairing import Tolerance


class Diff(Report, diagnosis.Diff):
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
        return Diff.of(diagnosis.diff(evaluator, first, second, tolerance, terms))
