"""Formulas as Python values."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from tfidf_explain.analysis.analyzer import Analyzer
from tfidf_explain.analysis.trace import chain_of
from tfidf_explain.api import inputs
from tfidf_explain.api.inputs import FormulaLike
from tfidf_explain.formula.model import QUERY_WEIGHTINGS, Formula


def custom(base: FormulaLike, **parameters: Any) -> Formula:
    """`custom(...)` of formula text, for values that text cannot hold.

    `fit` may be a list of documents here. With no parameters, this reads `base` as a Formula.
    """
    fit = parameters.get("fit")
    if fit is not None and not isinstance(fit, str | os.PathLike):
        sources = fit if hasattr(fit, "__len__") else list(fit)
        parameters["fit"] = [sources]
    if parameters.get("query", "same") not in QUERY_WEIGHTINGS:
        parameters["query"] = inputs.as_formula(parameters["query"], {})
    return inputs.as_formula(base, {}).custom(**parameters)


def analyzer(formula: FormulaLike) -> Callable[[str | Sequence[str]], list[str]]:
    """A function from a document to its terms, with repeats, as the formula counts them.

    It suits scikit-learn's `analyzer=`.
    """
    return partial(_terms_of, Analyzer.of(inputs.as_formula(formula, {})))


def _terms_of(analyzer: Analyzer, content: str | Sequence[str]) -> list[str]:
    return (
        chain_of([content if isinstance(content, str) else tuple(content)])
        .terms(analyzer)
        .lists()[0]
    )
