"""`score`, and its result."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Unpack

from tfidf_explain.api import inputs
from tfidf_explain.api.inputs import CorpusLike, Docs, FormulaLike, Options
from tfidf_explain.api.queries import query_of
from tfidf_explain.api.results import Report
from tfidf_explain.commands.score import scores as core
from tfidf_explain.compare.rankings import TOP
from tfidf_explain.errors import InputError
from tfidf_explain.weighting.sample import document_numbers


class Scores(Report, core.Scores):
    """Each formula's ranking for a query, with the working and the causes of any difference."""

    _layout = "score"


def score(
    corpus: CorpusLike,
    query: str | Sequence[str] | None = None,
    docs: Docs = None,
    formulas: FormulaLike | Iterable[FormulaLike] = None,
    *,
    like: int | str | None = None,
    top: int = TOP,
    **options: Unpack[Options],
) -> Scores:
    """Ranks documents for a `query`, or by likeness to the document `like`, and derives the scores.

    The hits are the `docs`, or else the best `top`. The formulas are `textbook` and `sklearn`
    unless given, and the first is the reference.
    """
    if isinstance(top, bool) or not isinstance(top, int) or top < 1:
        raise InputError(f"--top must be a whole number of at least 1, not {top!r}.")
    if (query is None) == (like is None):
        raise InputError("give either --query TEXT or --like DOC.")
    chosen = [inputs.as_formula(formula, options) for formula in inputs.several(formulas)]
    with inputs.evaluating(corpus, options) as evaluator:
        chosen = core.prepare(evaluator, chosen)
        numbers = list(dict.fromkeys(document_numbers(evaluator, inputs.several(docs))))
        return Scores.of(
            core.score(evaluator, query_of(evaluator, query, like), numbers, top, chosen)
        )
