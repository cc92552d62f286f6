"""Refuses a corpus on which a formula's own library would raise an error."""

from __future__ import annotations

import numpy as np

from tfidf_explain.errors import FormulaError
from tfidf_explain.formula.model import Formula
from tfidf_explain.formula.values import Source
from tfidf_explain.presets.preset import (
    CROSSED_DF_LIMITS,
    EMPTY_DOCUMENT,
    EMPTY_VOCABULARY,
    INFINITE_IDF,
)
from tfidf_explain.weighting.evaluator import Evaluator
from tfidf_explain.weighting.vocabulary import Vocabulary


def refuse_as_library(evaluator: Evaluator, formula: Formula) -> None:
    """Raises where the formula's library would. `custom(...)` always has a value."""
    if formula.origin is None or formula.changes:
        return
    refusals, vocabulary = formula.origin.refusals, evaluator.vocabulary(formula)
    if CROSSED_DF_LIMITS in refusals and not formula.vocabulary:
        low, high = (x.documents(vocabulary.n_docs) for x in (formula.min_df, formula.max_df))
        if high < low:
            raise FormulaError(
                f"{formula}: {refusals[CROSSED_DF_LIMITS]} ({high:g} against {low:g}).",
                "a whole number is a count of documents, and a decimal is a share of them",
            )
    if EMPTY_VOCABULARY in refusals and not vocabulary.size:
        raise _empty_vocabulary(formula, vocabulary)
    if EMPTY_DOCUMENT in refusals and not all(
        evaluator.over_corpus([formula], lambda _, each: each.rows.of_rows("length").all())
    ):
        raise FormulaError(
            f"{formula}: {refusals[EMPTY_DOCUMENT]}, and the corpus has one.",
            "remove the documents that have no terms",
        )
    may_be_unseen = INFINITE_IDF in refusals and Source.CORPUS not in formula.fit
    if may_be_unseen and any(
        evaluator.over_corpus([formula], lambda _, each: np.isinf(each.raw).any())
    ):
        raise FormulaError(
            f"{formula}: {refusals[INFINITE_IDF]}.",
            "a term of the vocabulary is in no fitted document: remove it, or smooth the idf",
        )


def _empty_vocabulary(formula: Formula, vocabulary: Vocabulary) -> FormulaError:
    if found := len(vocabulary.statistics.terms):
        return FormulaError(
            f"{formula} leaves an empty vocabulary: after pruning, none of {found:,} terms remain.",
            "try a lower min_df or a higher max_df",
        )
    return FormulaError(
        f"{formula} leaves an empty vocabulary: no document has a token that it keeps.",
        "the documents may hold only stop words, punctuation or words too short for it",
    )
