"""The terms whose idf differs most between a fitted model and another formula."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tfidf_explain import arrays
from tfidf_explain.counting.counts import Counts
from tfidf_explain.formula.model import Formula
from tfidf_explain.weighting.alignment import Tolerance
from tfidf_explain.weighting.evaluator import Evaluator

_SHOWN = 5


@dataclass(frozen=True)
class IdfMove:
    """One term's idf under A and under B, with the df and N behind each where they are known."""

    term: str
    idf: tuple[float, ...]
    df: tuple[int | None, ...]
    n_docs: tuple[int | None, ...]


def idf_moves(evaluator: Evaluator, a: Formula, b: Formula) -> tuple[IdfMove, ...]:
    """The largest moves among the corpus's terms that both keep. None unless one is fitted."""
    is_fitted = any(each.origin and each.origin.model is not None for each in (a, b))
    if not is_fitted or a.idf is None or b.idf is None:
        return ()
    ours, theirs = evaluator.listed_terms(a), evaluator.listed_terms(b)
    terms = arrays.take(ours, np.flatnonzero(arrays.find(ours, theirs) >= 0))
    sides = [evaluator.weigh(each, Counts.one_of_each(terms)) for each in (a, b)]
    first, second = (each.idf for each in sides)
    tolerance = Tolerance().for_float32("float32" in (a.dtype, b.dtype))
    moved = np.flatnonzero(tolerance.differ(first, second))
    moved = moved[np.argsort(-np.abs(first - second)[moved].astype(np.float32), kind="stable")]
    return tuple(
        IdfMove(
            terms[cell].as_py(),
            tuple(float(each.idf[cell]) for each in sides),
            tuple(each.fitted_df(cell) for each in sides),
            tuple(each.fitted_n_docs for each in sides),
        )
        for cell in moved[:_SHOWN].tolist()
    )
