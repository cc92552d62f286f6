"""The one evaluator: any formula, on any rows of one corpus."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import TypeVar

import numpy as np

from tfidf_explain import arrays
from tfidf_explain.arrays import Strings
from tfidf_explain.corpus import Corpus, open_corpus
from tfidf_explain.counting.analyzer import Analyzer
from tfidf_explain.counting.counts import Counts
from tfidf_explain.counting.statistics import Statistics
from tfidf_explain.counting.survey import Survey
from tfidf_explain.counting.workers import Workers
from tfidf_explain.errors import FormulaError, InputError
from tfidf_explain.formula.model import VOCABULARY, Formula
from tfidf_explain.formula.preset import (
    CROSSED_DF_LIMITS,
    EMPTY_DOCUMENT,
    EMPTY_VOCABULARY,
    INFINITE_IDF,
)
from tfidf_explain.formula.values import Documents, FitSource, Source, fit_path
from tfidf_explain.weighting.rows import Rows
from tfidf_explain.weighting.stages import Weighting
from tfidf_explain.weighting.vocabulary import Vocabulary

R = TypeVar("R")


class Evaluator:
    def __init__(self, corpus: Corpus, workers: Workers | None = None) -> None:
        self.workers = workers or Workers()
        self.survey = Survey(corpus, self.workers)
        self._surveys: dict[FitSource, Survey] = {Source.CORPUS: self.survey}
        self._vocabularies: dict[Hashable, Vocabulary] = {}
        self._avg_l2: dict[Formula, float] = {}

    def prepare(self, formulas: Sequence[Formula], all_rows: bool = False) -> None:
        """Counts what all these formulas need, in one pass over each corpus."""
        wanted: dict[FitSource, list[Analyzer]] = {}
        for formula in formulas:
            for source in formula.fit:
                wanted.setdefault(source, []).append(Analyzer.of(formula))
            if all_rows:
                wanted.setdefault(Source.CORPUS, []).append(Analyzer.of(formula).unhashed)
        for source, analyzers in wanted.items():
            self.survey_of(source).scan(analyzers, keep_counts=all_rows)

    def survey_of(self, source: FitSource) -> Survey:
        if source not in self._surveys:
            self._surveys[source] = Survey(self._open(source), self.workers)
        return self._surveys[source]

    def vocabulary(self, formula: Formula) -> Vocabulary:
        analyzer = Analyzer.of(formula)
        ranking_type = formula.max_features and formula.dtype
        key = (analyzer, ranking_type, *formula.values(VOCABULARY).values())
        if key not in self._vocabularies:
            in_order = "first_seen" in formula.ties
            parts = [self.survey_of(each).statistics(analyzer, in_order) for each in formula.fit]
            self._vocabularies[key] = Vocabulary(formula, Statistics.merge(parts))
        return self._vocabularies[key]

    def rows(self, formula: Formula, counts: Counts) -> Rows:
        return Rows(counts, self.vocabulary(formula), formula.unseen)

    def weigh(self, formula: Formula, counts: Counts) -> Weighting:
        return Weighting(formula, self.rows(formula, counts), self._fit(formula))

    def over_corpus(
        self, formulas: Sequence[Formula], job: Callable[..., R], task: str = "Weighing"
    ) -> Iterator[R]:
        """Calls `job(first_row, *weightings)` on each block of rows, and yields in order."""
        self.prepare(formulas, all_rows=True)
        for formula in formulas:
            self._fit(formula)  # once, before the threads start

        def run(first_row: int, *counts: Counts) -> R:
            return job(first_row, *map(self.weigh, formulas, counts))

        return self.survey.over_counts(list(map(Analyzer.of, formulas)), run, task)

    def listed_terms(self, formula: Formula) -> Strings:
        """The corpus's terms that the formula keeps, the commonest first."""
        statistics = self.survey.statistics(Analyzer.of(formula).unhashed)
        kept = np.flatnonzero(self.vocabulary(formula).facts(statistics.terms).kept)
        kept = kept[statistics.cf[kept] > 0]
        return arrays.take(statistics.terms, kept[np.argsort(-statistics.df[kept], kind="stable")])

    def accept(self, formula: Formula) -> None:
        """Refuses what the formula's library would. `custom(...)` always has a value."""
        if formula.origin is None or formula.changes:
            return
        refusals, vocabulary = formula.origin.refusals, self.vocabulary(formula)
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
            self.over_corpus([formula], lambda _, each: each.rows.of_rows("length").all())
        ):
            raise FormulaError(
                f"{formula}: {refusals[EMPTY_DOCUMENT]}, and the corpus has one.",
                "remove the documents that have no terms",
            )
        may_be_unseen = INFINITE_IDF in refusals and Source.CORPUS not in formula.fit
        if may_be_unseen and any(
            self.over_corpus([formula], lambda _, each: np.isinf(each.raw).any())
        ):
            raise FormulaError(
                f"{formula}: {refusals[INFINITE_IDF]}.",
                "a term of the vocabulary is in no fitted document: remove it, or smooth the idf",
            )

    def _open(self, source: FitSource) -> Corpus:
        options = self.survey.corpus.options
        if isinstance(source, Documents):
            return open_corpus(source.items)
        assert isinstance(source, str)
        if source == "-":
            raise InputError("fit cannot read standard input.", "give it a file")
        own_suffixes = Path(self.survey.corpus.path or source).suffixes[-1:]
        if Path(source).suffixes[-1:] != own_suffixes:
            options = dataclasses.replace(options, input_format=None, column=None)
        try:
            return open_corpus(fit_path(source), dataclasses.replace(options, id_column=None))
        except InputError as error:
            raise InputError(f"fit: {error.message}", error.hint) from None

    def _fit(self, formula: Formula) -> float:
        """Returns the mean Euclidean length of the fitted documents, if the formula uses it."""
        n_fitted = self.vocabulary(formula).statistics.n_counted
        if not formula.uses("avg_l2"):
            return 0.0

        def lengths(_: int, counts: Counts) -> list[float]:
            return list(Weighting(formula, self.rows(formula, counts)).variable("l2"))

        if formula not in self._avg_l2:
            blocks = (
                block
                for survey in map(self.survey_of, formula.fit)
                for block in survey.over_counts([Analyzer.of(formula)], lengths, "Measuring")
            )
            self._avg_l2[formula] = math.fsum(chain.from_iterable(blocks)) / n_fitted
        return self._avg_l2[formula]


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
