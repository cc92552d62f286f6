"""A query, and its vector under a formula."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property, partial

import numpy as np

from tfidf_explain import arrays
from tfidf_explain.analysis.analyzer import Analyzer
from tfidf_explain.analysis.pieces import SplitBatch
from tfidf_explain.arrays import Floats, Strings
from tfidf_explain.counting import hashing
from tfidf_explain.counting.counter import TermCounter
from tfidf_explain.counting.counts import Counts
from tfidf_explain.errors import InputError
from tfidf_explain.formula.expression import parse_expression
from tfidf_explain.formula.model import DEFAULTS, WEIGHTING, Formula
from tfidf_explain.read.corpus.documents import Document, batch_of
from tfidf_explain.weighting.evaluator import Evaluator
from tfidf_explain.weighting.stages import Weighting
from tfidf_explain.weighting.terms import check_term, column_for

Weigh = Callable[[Formula, Counts], Weighting]
"""Applies a formula to some counts, under one set of fitted statistics."""


class Query:
    """What documents are scored against: a text, some tokens, or a document of the corpus."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.counts = TermCounter(SplitBatch(batch_of([document]))).counts

    @classmethod
    def of(cls, evaluator: Evaluator, given: str | Sequence[str]) -> Query:
        """Against documents that are tokens or counts, a text is split at white space."""
        content = check_term(given) if isinstance(given, str) else tuple(map(check_term, given))
        if not evaluator.extent.has_tokens and not isinstance(content, str):
            raise InputError(
                "the query is a list of tokens, and the documents are text.", "give text"
            )
        if evaluator.extent.has_tokens and isinstance(content, str):
            content = tuple(content.split())
        if evaluator.corpus.is_counts:  # a book's table and its query often differ in letter case
            table = partial(evaluator.statistics, Analyzer.of(Formula()))
            content = tuple(column_for([word], table) for word in content)
        repeats = (1,) * len(content) if evaluator.corpus.is_counts else None
        return cls(Document(0, content, "<query>", 1, repeats=repeats))


def columns_of(terms: Strings, formula: Formula) -> Strings:
    """What two vectors are lined up by: each term itself, or under hashing its column."""
    return arrays.take(*hashing.columns_of(terms, formula.hashing)) if formula.hashing else terms


class QueryVector:
    """A query's weights. Each array has an entry for each distinct term, known or not."""

    def __init__(self, query: Query, formula: Formula, weigh: Weigh) -> None:
        self.formula = formula
        self.counts = query.counts(Analyzer.of(formula))
        self.weighting = weigh(_for_query(formula), self.counts)
        self.as_document = weigh(formula, self.counts)
        terms = arrays.take(self.counts.terms, self.counts.columns)
        self.terms: list[str] = terms.to_pylist()
        self.columns: list[str] = columns_of(terms, formula).to_pylist()

    @cached_property
    def idf_length(self) -> float:
        """What `query_norm` divides by. An unknown word counts, with its idf at a df of 0."""
        return float(np.sqrt(np.sum(self.counts.counts * self.as_document.bare_idf**2.0)))

    @cached_property
    def weights(self) -> Floats:
        """Each term's weight, which is 0 outside the vocabulary."""
        weights: Floats = self.weighting.rows.members_only(self.weighting.weight).astype(np.float64)
        if self.formula.query_norm and self.idf_length:
            return weights * self.as_document.idf / self.idf_length
        return weights

    @property
    def length(self) -> float:
        """The vector's Euclidean length."""
        return float(np.sqrt(np.sum(self.weights**2)))


def _for_query(formula: Formula) -> Formula:
    if isinstance(formula.query, Formula):
        return formula.replace(**formula.query.values(WEIGHTING))
    if formula.query == "same":
        return formula
    plain = {name: DEFAULTS[name] for name in formula.values(WEIGHTING)}
    tf = parse_expression("count" if formula.query == "count" else "1", ["count"])
    return formula.replace(**plain | {"tf": tf, "idf": None})
