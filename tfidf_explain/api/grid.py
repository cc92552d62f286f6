"""`grid`, and its result."""

from __future__ import annotations

from typing import Unpack

from tfidf_explain.api import inputs
from tfidf_explain.api.inputs import CorpusLike, Docs, FormulaLike, Options, Terms
from tfidf_explain.api.results import Report
from tfidf_explain.commands.explain import grid as core


class Grid(Report, core.Grid):
    """Some cells' weights under every combination of five parameters."""

    _layout = "grid"


def grid(
    corpus: CorpusLike | None = None,
    terms: Terms = None,
    docs: Docs = None,
    formula: FormulaLike = "sklearn",
    **options: Unpack[Options],
) -> Grid:
    """Weighs a cell under every combination of tf, log base, idf, offset and norm.

    `formula` supplies the tokens and the vocabulary.
    """
    base = inputs.as_formula(formula, options)
    with inputs.evaluating(corpus, options, [base]) as evaluator:
        cells = inputs.several(terms), inputs.several(docs)
        return Grid.of(core.grid(evaluator, *cells, base))
