"""`explain`, and its result."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Unpack

from tfidf_explain.api import inputs
from tfidf_explain.api.inputs import CorpusLike, Docs, FormulaLike, Options, Terms
from tfidf_explain.api.results import Report
from tfidf_explain.commands.explain import explanation as core


class Explanation(Report, core.Explanation):
    """The working of some cells under each formula, and the causes of any difference."""

    _layout = "explain"


def explain(
    corpus: CorpusLike | None = None,
    terms: Terms = None,
    docs: Docs = None,
    formulas: FormulaLike | Iterable[FormulaLike] = None,
    *,
    verify: bool = False,
    **options: Unpack[Options],
) -> Explanation:
    """Derives each term's weight under each formula, and proves why they differ.

    Documents are numbered from 1. Without `terms` or `docs`, telling ones are chosen. The formulas
    are `textbook` and `sklearn` unless given, and the first is the reference. Two terms in one
    document are also compared with each other.
    """
    chosen = [inputs.as_formula(formula, options) for formula in inputs.several(formulas)]
    with inputs.evaluating(corpus, options, chosen) as evaluator:
        cells = inputs.several(terms), inputs.several(docs)
        return Explanation.of(core.explain(evaluator, *cells, chosen, verify))
