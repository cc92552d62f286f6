"""One term in one document, under any formula."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from tfidf_explain.analysis.analyzer import Analyzer
from tfidf_explain.counting.counts import Counts
from tfidf_explain.formula.model import Formula
from tfidf_explain.weighting.pooling import POOL
from tfidf_explain.weighting.sample import Sample
from tfidf_explain.weighting.stages import Weighting
from tfidf_explain.weighting.terms import column_for, holds, spellings_of


@dataclass(frozen=True)
class Located:
    """A document's counts with a cell for the term, even if its count is 0."""

    column: str
    """The term as this analyzer spells it."""
    counts: Counts
    index: int


def must_follow(formulas: Sequence[Formula]) -> bool:
    """Whether a typed term is a word to follow through every step, rather than a column's name.

    Formulas that are compared must agree on this, or the lookup would pass for a cause.
    """
    return any(Analyzer.of(formula).may_stem for formula in formulas)


class TypedTerms:
    """Terms as the user typed them. `formulas` are those being compared."""

    def __init__(self, terms: Sequence[str], formulas: Sequence[Formula]) -> None:
        self._terms, self._follow = terms, must_follow(formulas)
        self._spellings: dict[Analyzer, dict[str, list[str]]] = {}

    def spellings(self, analyzer: Analyzer) -> dict[str, list[str]]:
        """For each term, how the analyzer may have written it, the likeliest first."""
        if analyzer not in self._spellings:
            found = spellings_of(self._terms, analyzer, self._follow)
            self._spellings[analyzer] = dict(zip(self._terms, found, strict=True))
        return self._spellings[analyzer]


class Cell:
    """A typed term in the only document of a sample. `formulas` are those being compared."""

    def __init__(
        self,
        sample: Sample,
        term: str,
        formulas: Sequence[Formula],
        typed: TypedTerms | None = None,
    ) -> None:
        self.sample = sample
        self.term = term
        [self.document] = sample.documents
        self._typed = typed or TypedTerms([term], formulas)
        self._located: dict[Analyzer, Located] = {}

    def spellings(self, analyzer: Analyzer) -> list[str]:
        """How the analyzer may have written the term, the likeliest first."""
        return self._typed.spellings(analyzer)[self.term]

    def in_document(self, analyzer: Analyzer) -> str | None:
        """The term's column, if the document has it. This needs no pass over the corpus."""
        row = self.sample.counts(analyzer)
        column = column_for(self.spellings(analyzer), lambda: row)
        return column if holds(row.terms, column) else None

    def locate(self, formula: Formula) -> Located:
        """The term's column and cell under the formula's analyzer."""
        analyzer = Analyzer.of(formula).unhashed
        if analyzer not in self._located:
            row = self.sample.counts(analyzer)
            in_corpus = partial(self.sample.evaluator.statistics, analyzer)
            column = column_for(self.spellings(analyzer), lambda: row, in_corpus)
            counts, [index] = row.with_cells(np.zeros(1, np.int64), [column])
            self._located[analyzer] = Located(column, counts, int(index))
        return self._located[analyzer]

    def weigh(self, formula: Formula) -> tuple[Weighting, int]:
        """Every stage of the formula on the document, and the term's index in them."""
        located = self.locate(formula)
        return self.sample.evaluator.weigh(formula, located.counts), located.index

    def weight(self, formula: Formula) -> float:
        """The term's weight in the document."""
        analyzer = Analyzer.of(formula)
        needs_count = (
            formula.absent_terms == "zero" and not formula.n_features and self.term != POOL
        )
        if needs_count and analyzer not in self._located and self.in_document(analyzer) is None:
            return 0.0
        weighting, index = self.weigh(formula)
        return float(weighting.weight[index]) + 0.0  # no negative zero
