"""`score`, and its result."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Unpack, overload

from tfidf_explain.api import inputs
from tfidf_explain.api.inputs import CorpusLike, Docs, FormulaLike, Options
from tfidf_explain.api.queries import query_of
from tfidf_explain.api.results import Report
from tfidf_explain.commands.score import scores as core
from tfidf_explain.compare.rankings import TOP
from tfidf_explain.errors import InputError, require_count
from tfidf_explain.weighting.sample import document_numbers

if TYPE_CHECKING:
    from tfidf_explain.api.engine import EngineExplanations


class Scores(Report, core.Scores):
    """Each formula's ranking for a query, with the working and the causes of any difference."""

    _layout = "score"


@overload
def score(*, explanation: object, encoding: str | None = None) -> EngineExplanations: ...


@overload
def score(
    corpus: CorpusLike | None = None,
    query: str | Sequence[str] | None = None,
    docs: Docs = None,
    formulas: FormulaLike | Iterable[FormulaLike] = None,
    *,
    like: int | str | None = None,
    top: int = TOP,
    **options: Unpack[Options],
) -> Scores: ...


def score(
    corpus: CorpusLike | None = None,
    query: str | Sequence[str] | None = None,
    docs: Docs = None,
    formulas: FormulaLike | Iterable[FormulaLike] = None,
    *,
    like: int | str | None = None,
    top: int = TOP,
    explanation: object = None,
    **options: Unpack[Options],
) -> Scores | EngineExplanations:
    """Ranks documents for a `query`, or by likeness to the document `like`, and derives the scores.

    The hits are the `docs`, or else the best `top`. The formulas are `textbook` and `sklearn`
    unless given, and the first is the reference.

    `explanation` stands alone: a search engine's explain output, or a list of them, each as a path,
    as text or as parsed JSON.
    """
    if explanation is not None:
        from tfidf_explain.api.engine import explain_engine_output

        lists = map(inputs.several, (options.get("text"), docs, formulas))
        if any(lists) or any(given is not None for given in (corpus, query, like)):
            raise InputError("--explanation holds its own counts and formula, so it stands alone.")
        return explain_engine_output(explanation, options.get("encoding"))
    require_count("--top", top)
    if (query is None) == (like is None):
        raise InputError("give either --query TEXT or --like DOC.")
    chosen = [inputs.as_formula(formula, options) for formula in inputs.several(formulas)]
    with inputs.evaluating(corpus, options, chosen) as evaluator:
        chosen = core.prepare(evaluator, chosen)
        numbers = list(dict.fromkeys(document_numbers(evaluator, inputs.several(docs))))
        return Scores.of(
            core.score(evaluator, query_of(evaluator, query, like), numbers, top, chosen)
        )
