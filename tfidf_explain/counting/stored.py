"""The training corpus of a fitted model, of which only the statistics are left."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from tfidf_explain import arrays
from tfidf_explain.counting.statistics import Statistics
from tfidf_explain.errors import FormulaError
from tfidf_explain.formula.values import StoredCounts
from tfidf_explain.read.corpus.model import Block, Corpus


@dataclass(frozen=True, kw_only=True)
class StoredCorpus(Corpus):
    """A corpus that gives the same statistics under any analyzer, and cannot be read."""

    statistics: Statistics

    @classmethod
    def of(cls, stored: StoredCounts) -> StoredCorpus:
        """The corpus that a model's counts stand for."""
        terms, n_docs = arrays.strings(stored.terms), len(stored.items)
        statistics = Statistics(terms, stored.df, stored.cf, n_docs, 0)
        return cls("the training documents", _no_blocks, 0, statistics=statistics)


def _no_blocks(size: int) -> Iterator[Block]:
    raise FormulaError(
        "this formula needs the training documents, and the model keeps only their statistics."
    )
