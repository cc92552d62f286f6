"""One side of a comparison: a formula, a live model, a matrix or the user's own function."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tfidf_explain.arrays import Strings
from tfidf_explain.compare.cells import Tally
from tfidf_explain.compare.match import Match
from tfidf_explain.formula.model import Formula
from tfidf_explain.weighting.evaluator import Evaluator
from tfidf_explain.weighting.matrix import Matrix
from tfidf_explain.weighting.sample import Sample


@dataclass(frozen=True)
class Side:
    """Weights for a corpus, whether they are computed from a formula or were given."""

    name: Formula | str
    numbers: Formula | Matrix
    match: Match | None = None
    """For weights that were given, the formula that was found behind them."""
    notes: tuple[str, ...] = ()
    """What was assumed in reading them."""
    findings: tuple[str, ...] = ()
    """Where no formula gives them all, what they do establish."""
    column_order: str | None = None
    """For unnamed columns that are not in the other side's order, the order that they are in."""
    agreement: Tally | None = None
    """For weights that were read and found equal to the other side's, that comparison."""

    @classmethod
    def of(cls, formula: Formula) -> Side:
        """The side that a formula, or a live model as a formula, computes."""
        return cls(formula, formula)

    @property
    def formula(self) -> Formula | None:
        """The formula that gives these weights, if one is known."""
        if isinstance(self.numbers, Formula):
            return self.numbers
        return (self.match.nearest_expected or self.match.formula) if self.match else None

    def matrix(self, sample: Sample) -> Matrix:
        """The weights of some documents."""
        if isinstance(self.numbers, Formula):
            return sample.matrix(self.numbers)
        return self.numbers.pick(np.array(sample.numbers) - 1)

    def terms(self, evaluator: Evaluator) -> Strings:
        """The terms that some document of the corpus has on this side."""
        if isinstance(self.numbers, Formula):
            return evaluator.listed_terms(self.numbers)
        return self.numbers.listed_terms()
