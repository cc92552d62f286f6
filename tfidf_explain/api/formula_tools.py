"""Formulas as Python values."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from tfidf_explain import arrays
from tfidf_explain.analysis.analyzer import Analyzer
from tfidf_explain.analysis.pieces import SplitBatch
from tfidf_explain.api import inputs
from tfidf_explain.api.inputs import FormulaLike
from tfidf_explain.counting.counter import TermCounter
from tfidf_explain.formula.model import Formula
from tfidf_explain.read.corpus.documents import Document, batch_of


def custom(base: FormulaLike, **parameters: Any) -> Formula:
    """`custom(...)` of formula text, for values that text cannot hold.

    `fit` may be a list of documents here. With no parameters, this reads `base` as a Formula.
    """
    fit = parameters.get("fit")
    if fit is not None and not isinstance(fit, str | os.PathLike):
        sources = fit if hasattr(fit, "__len__") else list(fit)
        parameters["fit"] = [sources]
    return inputs.as_formula(base, {}).custom(**parameters)


def analyzer(formula: FormulaLike) -> Callable[[str | Sequence[str]], list[str]]:
    """A function from a document to its terms, with repeats, as the formula counts them.

    It suits scikit-learn's `analyzer=`. The terms are not in the document's order.
    """
    return partial(_terms_of, Analyzer.of(inputs.as_formula(formula, {})))


def _terms_of(analyzer: Analyzer, content: str | Sequence[str]) -> list[str]:
    document = Document(1, content if isinstance(content, str) else tuple(content), "", 1)
    counts = TermCounter(SplitBatch(batch_of([document]))).counts(analyzer)
    return list(arrays.take(counts.terms, np.repeat(counts.columns, counts.counts)).to_pylist())
