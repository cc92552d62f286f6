"""A few documents, weighed with the statistics of the whole corpus."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from tfidf_explain.analysis.analyzer import Analyzer
from tfidf_explain.counting.counts import Counts
from tfidf_explain.errors import InputError
from tfidf_explain.formula.model import Formula
from tfidf_explain.read.corpus.documents import Document
from tfidf_explain.weighting.evaluator import Evaluator
from tfidf_explain.weighting.matrix import Matrix
from tfidf_explain.weighting.stages import Weighting


class Sample:
    def __init__(self, evaluator: Evaluator, documents: Sequence[Document]) -> None:
        self.evaluator = evaluator
        self.documents = tuple(documents)
        self.counter = evaluator.counter_of(documents)

    @classmethod
    def of_numbers(cls, evaluator: Evaluator, numbers: Sequence[int]) -> Sample:
        return cls(evaluator, evaluator.documents(sorted(set(numbers))))

    def counts(self, analyzer: Analyzer) -> Counts:
        return self.counter.counts(analyzer)

    def weigh(self, formula: Formula) -> Weighting:
        return self.evaluator.weigh(formula, self.counts(Analyzer.of(formula)))

    def matrix(self, formula: Formula) -> Matrix:
        return Matrix.of(self.weigh(formula))


def spread_out(evaluator: Evaluator, most_documents: int, most_bytes: int) -> list[int]:
    """Evenly spaced document numbers: all of them in a small corpus."""
    extent = evaluator.extent
    affordable = max(1, most_bytes * extent.documents // max(extent.size, 1))
    how_many = min(extent.documents, most_documents, affordable)
    return sorted(set(np.linspace(1, extent.documents, how_many).round().astype(int).tolist()))


def document_numbers(evaluator: Evaluator, docs: Sequence[int | str]) -> list[int]:
    """An int is a number. Text is one of the corpus's own ids or, failing that, a number."""
    by_id = evaluator.numbers_of([doc for doc in docs if isinstance(doc, str)])
    numbers = []
    for doc in docs:
        if isinstance(doc, str) and doc in by_id:
            numbers.append(by_id[doc])
        elif str(doc).lstrip("-").isdecimal() and len(str(doc)) < 20 and "--" not in str(doc):
            numbers.append(int(doc))
        else:
            raise InputError(
                f"there is no document {doc!r} in {evaluator.corpus.name}.",
                "give its number, counted from 1, or its id from --id-column",
            )
    return numbers
