"""One term in one document, under any formula."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tfidf_explain.analysis.analyzer import Analyzer
from tfidf_explain.analysis.transforms import respell
from tfidf_explain.counting.counts import Counts
from tfidf_explain.formula.model import Formula
from tfidf_explain.read.corpus.documents import Document
from tfidf_explain.weighting.evaluator import Evaluator
from tfidf_explain.weighting.sample import Sample
from tfidf_explain.weighting.stages import Weighting
from tfidf_explain.weighting.terms import column_for, holds, variant_of
from tfidf_explain.weighting.vocabulary import POOL


@dataclass(frozen=True)
class Located:
    column: str
    """The term as this analyzer spells it."""
    counts: Counts
    index: int


class Cell:
    def __init__(self, evaluator: Evaluator, term: str, document: Document) -> None:
        self.evaluator = evaluator
        self.term = term
        self.document = document
        self.sample = Sample(evaluator, [document])
        self._located: dict[Analyzer, Located] = {}

    def locate(self, formula: Formula) -> Located:
        analyzer = Analyzer.of(formula).unhashed
        if analyzer not in self._located:
            row = self.sample.counts(analyzer)
            column = column_for(self.term, analyzer, self.evaluator, row)
            counts, [index] = row.with_cells(np.zeros(1, np.int64), [column])
            self._located[analyzer] = Located(column, counts, int(index))
        return self._located[analyzer]

    def weigh(self, formula: Formula) -> tuple[Weighting, int]:
        located = self.locate(formula)
        return self.evaluator.weigh(formula, located.counts), located.index

    def weight(self, formula: Formula) -> float:
        if self._is_plainly_absent(formula):
            return 0.0
        weighting, index = self.weigh(formula)
        return float(weighting.weight[index]) + 0.0  # no negative zero

    def _is_plainly_absent(self, formula: Formula) -> bool:
        """Known from the document alone, which can spare a walk a pass over the corpus."""
        analyzer = Analyzer.of(formula)
        if analyzer in self._located or formula.n_features or self.term == POOL:
            return False
        row, spelled = self.sample.counts(analyzer), respell(self.term, analyzer)
        is_absent = not holds(row.terms, spelled) and variant_of(spelled, row) is None
        return is_absent and formula.absent_terms == "zero"
