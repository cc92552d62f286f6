"""Weighs the observed cells under any formula."""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from tfidf_explain import arrays
from tfidf_explain.analysis.analyzer import Analyzer
from tfidf_explain.analysis.transforms import fold
from tfidf_explain.arrays import Floats, Ints
from tfidf_explain.commands.identify.evidence import Evidence
from tfidf_explain.counting.counts import Counts
from tfidf_explain.formula.model import Formula
from tfidf_explain.weighting.evaluator import Evaluator
from tfidf_explain.weighting.pooling import POOL
from tfidf_explain.weighting.sample import Sample
from tfidf_explain.weighting.stages import Weighting
from tfidf_explain.weighting.terms import spellings_of


class Probe:
    def __init__(self, evaluator: Evaluator, evidence: Evidence) -> None:
        self.evaluator = evaluator
        self.evidence = evidence
        numbers, self.rows = np.unique(np.maximum(evidence.docs, 1), return_inverse=True)
        self.sample = Sample.of_numbers(evaluator, numbers.tolist() or [1])
        self._located: dict[Analyzer, tuple[Counts, Ints]] = {}

    def locate(self, analyzer: Analyzer) -> tuple[Counts, Ints]:
        """The counts of the observed documents, and where each observed cell is in them."""
        analyzer = analyzer.unhashed
        if analyzer not in self._located:
            counts, terms = self.sample.counts(analyzer), list(self.evidence.terms)
            if not self.evidence.is_spelled_exactly:
                terms = self._as_spelled(analyzer, counts)
            self._located[analyzer] = counts.with_cells(self.rows, terms)
        return self._located[analyzer]

    def has_tokens_for(self, analyzer: Analyzer) -> bool:
        """Whether every term seen with a weight is a token of its document. Needs no statistics."""
        counts, cells = self.locate(analyzer)
        needed = ~self.evidence.is_zero & ~self.evidence.is_idf
        return bool(counts.counts[cells[needed]].all())

    def weigh(self, formula: Formula) -> tuple[Weighting, Ints]:
        counts, cells = self.locate(Analyzer.of(formula))
        return self.evaluator.weigh(formula, counts), cells

    def read(self, weighting: Weighting, cells: Ints) -> Floats:
        weights = weighting.weight[cells].astype(float)
        if not self.evidence.is_idf.any():
            return weights
        idf = np.where(weighting.rows.kept[cells], weighting.idf[cells], 0)
        return np.where(self.evidence.is_idf, idf, weights)

    def predict(self, formula: Formula) -> Floats:
        return self.read(*self.weigh(formula))

    def vocabulary_gap(self, formula: Formula) -> float:
        """Of the terms in either the user's vocabulary or the formula's, the share not in both."""
        columns = self.evidence.columns
        if columns is None or not self.evidence.columns_are_all:
            return 0.0
        vocabulary = self.evaluator.vocabulary(formula)
        term_stats = vocabulary.term_stats(columns)
        shared = int(
            np.count_nonzero(term_stats.kept & ((term_stats.df > 0) | bool(formula.vocabulary)))
        )
        return 1 - shared / max(len(columns) + vocabulary.size - shared, 1)

    def _as_spelled(self, analyzer: Analyzer, counts: Counts) -> list[str]:
        """A person's term in the analyzer's spelling. One seen with a weight must be in its
        document, so there any letter case or Unicode form will do."""
        listed = arrays.take(counts.terms, counts.columns).to_pylist()
        by_row = [listed[start:stop] for start, stop in pairwise(counts.offsets.tolist())]
        evidence, terms = self.evidence, []
        for place, term in enumerate(evidence.terms):
            term = (term.strip() or term) if analyzer.value("analyzer") is None else term
            spelled = term if term == POOL else spellings_of([term], analyzer, False)[0][0]
            row = listed if evidence.is_idf[place] else by_row[self.rows[place]]
            if not evidence.is_zero[place] and spelled not in row:
                wanted = fold(spelled)
                spelled = next((each for each in row if fold(each) == wanted), spelled)
            terms.append(spelled)
        return terms
