"""`diff`, and its result."""

from __future__ import annotations

from typing import Any, Unpack

from tfidf_explain.api import inputs
from tfidf_explain.api.inputs import CorpusLike, Options, Terms
from tfidf_explain.api.queries import QueriesLike
from tfidf_explain.api.results import Report
from tfidf_explain.api.sides import rankings_of, sides_of
from tfidf_explain.compare import diff as core
from tfidf_explain.errors import InputError
from tfidf_explain.weighting.alignment import Tolerance


class Diff(Report, core.Diff):
    """Where two sides differ over a corpus, why, and whether it matters."""

    _layout = "diff"


def diff(
    corpus: CorpusLike | None = None,
    a: Any = None,
    b: Any = None,
    *,
    rtol: float = Tolerance.rtol,
    atol: float = Tolerance.atol,
    vocabulary: Any = None,
    queries: QueriesLike | None = None,
    terms: Terms = None,
    **options: Unpack[Options],
) -> Diff:
    """Compares every cell of two sides, and proves the causes of any difference.

    A side is a formula, a matrix (a file, an array, a sparse matrix or a DataFrame), or a function
    from documents to a matrix. With `text`, the two sides may be the only positional arguments.
    `vocabulary` names the columns of a matrix that has no names. With `queries`, the two formulas'
    rankings are compared too. `terms` are words whose weights are listed on both sides.
    """
    if b is None and options.get("text") is not None:
        corpus, a, b = None, corpus, a
    if a is None or b is None:
        raise InputError("diff needs two sides, each a formula or a matrix.")
    tolerance = Tolerance(rtol, atol)
    first, second = inputs.as_side(a, options), inputs.as_side(b, options)
    columns = inputs.as_vocabulary(vocabulary, options)
    with inputs.evaluating(corpus, options, (first, second)) as evaluator:
        rankings = None if queries is None else rankings_of(evaluator, (first, second), queries)
        sides = sides_of(evaluator, (first, second), tolerance, columns, queries is not None)
        return Diff.of(core.diff(evaluator, *sides, tolerance, rankings, inputs.several(terms)))
