"""Refuses a corpus on which a formula's own library would raise an error."""

from __future__ import annotations

import numpy as np

from tfidf_explain.counting.statistics import Statistics
from tfidf_explain.errors import FormulaError
from tfidf_explain.formula.model import Formula
from tfidf_explain.formula.values import Source
from tfidf_explain.formula.variables import MEANINGS
from tfidf_explain.presets.preset import (
    CROSSED_DF_LIMITS,
    EMPTY_DOCUMENT,
    EMPTY_VOCABULARY,
    INFINITE_IDF,
)
from tfidf_explain.weighting.evaluator import Evaluator
from tfidf_explain.weighting.vocabulary import Vocabulary


def refuse_as_library(evaluator: Evaluator, formula: Formula) -> None:
    """Raises where the formula's library would, or where a table lacks an average that it needs."""
    if evaluator.corpus.is_counts:
        _require_averages(formula, evaluator.vocabulary(formula).statistics)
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


def _require_averages(formula: Formula, statistics: Statistics) -> None:
    for name in filter(statistics.lacks, filter(formula.uses, MEANINGS)):
        shown, total = statistics.n_counted, statistics.n_counted + statistics.n_elsewhere
        raise FormulaError(
            f"{formula} needs {name}, an average over all {total:,} documents, and the table "
            f"shows only {shown:,}.",
            "give the collection's average length with --avg-length"
            if name == "avg_length"
            else f"--avg-length gives only the mean of tokens: write the number for {name} in "
            "the formula, as pivot= where it has one",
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
