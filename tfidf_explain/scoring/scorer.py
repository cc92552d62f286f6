"""The scores of documents for queries under one formula."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from propcache.api import cached_property

from tfidf_explain import arrays
from tfidf_explain.analysis.analyzer import Analyzer
from tfidf_explain.arrays import Floats, Ints
from tfidf_explain.counting.counts import Counts
from tfidf_explain.formula.model import Formula
from tfidf_explain.scoring.fits import Fits
from tfidf_explain.scoring.query import Query, QueryVector, Weigh, columns_of
from tfidf_explain.weighting.evaluator import Evaluator
from tfidf_explain.weighting.sample import Sample
from tfidf_explain.weighting.stages import Weighting


class DocumentVectors:
    """The weights of some documents, with the cells of certain columns ready to look up."""

    def __init__(self, weighting: Weighting, columns: Sequence[str]) -> None:
        self.weighting = weighting
        rows, counts = weighting.rows, weighting.rows.counts
        which = arrays.find(columns_of(counts.terms, weighting.formula), arrays.strings(columns))
        counted = rows.member | (weighting.valued & (rows.count == 0))
        cells = np.flatnonzero((which >= 0)[counts.columns] & counted)
        which = which[counts.columns[cells]]
        order = np.argsort(which, kind="stable")
        ends = np.searchsorted(which[order], np.arange(1, len(columns)))
        self.cells = dict(zip(columns, np.split(cells[order], ends), strict=False))

    @cached_property
    def lengths(self) -> Floats:
        """Each document's Euclidean length."""
        squares = np.square(self.weighting.weight, dtype=np.float64)
        return np.sqrt(self.weighting.rows.total_in_any_order(squares))


@dataclass(frozen=True, eq=False)
class ScoredRows:
    """Some documents against one query. A product is one query term in one document."""

    query: QueryVector
    documents: DocumentVectors
    places: Ints
    """Where each of the documents is among those that were asked about."""

    @cached_property
    def products(self) -> tuple[Ints, Ints, Ints]:
        """For each product: the query's term, the document's cell, and the document's row."""
        members = np.flatnonzero(self.query.weighting.rows.member)
        found = [self.documents.cells[self.query.columns[term]] for term in members.tolist()]
        cells = np.concatenate([members[:0], *found])
        rows = self.documents.weighting.rows.counts.rows[cells]
        return np.repeat(members, list(map(len, found))), cells, rows

    @cached_property
    def found(self) -> Floats:
        """For each document, how many of the query's words it has, a repeated word each time."""
        terms, cells, rows = self.products
        is_there = self.documents.weighting.rows.count[cells] > 0
        return self._by_row(rows, self.query.weighting.rows.count[terms] * is_there)

    @cached_property
    def factors(self) -> Floats:
        """What each document's products are multiplied by, for the cosine, coord and match."""
        formula, words = self.query.formula, int(self.query.counts.counts.sum())
        factors = np.ones(len(self.places))
        if formula.similarity == "cosine":
            lengths = self.documents.lengths * self.query.length
            factors /= np.where(lengths == 0, 1, lengths)
        if formula.coord:
            factors *= self.found / max(words, 1)
        return factors * (self.found == words) if formula.match == "all" else factors

    @cached_property
    def contributions(self) -> Floats:
        """What each product adds to its document's score."""
        terms, cells, rows = self.products
        weights = self.query.weights[terms] * self.documents.weighting.weight[cells]
        contributions: Floats = weights * self.factors[rows] + 0.0
        return contributions

    @property
    def scores(self) -> Floats:
        """Each document's score."""
        return self._by_row(self.products[2], self.contributions)

    def _by_row(self, rows: Ints, values: Floats | Ints) -> Floats:
        return np.bincount(rows, values, len(self.places)).astype(np.float64)


class Scorer:
    """Scores any documents of a corpus for each of some queries."""

    def __init__(self, evaluator: Evaluator, formula: Formula, queries: Sequence[Query]) -> None:
        self.formula, self.queries = formula, queries
        self.analyzer = Analyzer.of(formula)
        self.fits = Fits(evaluator, formula)
        self._vectors: dict[tuple[Query, Weigh], QueryVector] = {}
        self._scores_absent = formula.absent_terms == "scored"
        for query in queries:
            query.counts(self.analyzer)  # here, since the user's own functions stay in one thread

    @property
    def sign(self) -> int:
        """-1 where the best score is the lowest, as in SQLite, and else 1."""
        return -1 if self.formula.boost < 0 and self.formula.query != "same" else 1

    def scores(self, numbers: Ints, counts: Counts) -> Iterator[Floats]:
        """For each query, the score of each of these documents."""
        is_shared = not (self.fits.depends_on_query or self._scores_absent)
        for queries in [self.queries] if is_shared else [[query] for query in self.queries]:
            groups = list(self._groups(queries, numbers, counts, keep_all=self._scores_absent))
            for query in queries:
                scores = np.zeros(len(numbers))
                for places, weigh, documents in groups:
                    scores[places] = ScoredRows(
                        self._vector(query, weigh), documents, places
                    ).scores
                yield scores

    def on_sample(self, sample: Sample) -> Floats:
        """The scores of a sample's documents, by [query, document]."""
        return np.array(list(self.scores(np.array(sample.numbers), sample.counts(self.analyzer))))

    def in_full(self, query: Query, sample: Sample) -> Iterator[ScoredRows]:
        """All the working for a sample's documents, those without a query term too."""
        numbers, counts = np.array(sample.numbers), sample.counts(self.analyzer)
        for places, weigh, documents in self._groups([query], numbers, counts, keep_all=True):
            yield ScoredRows(self._vector(query, weigh), documents, places)

    def _groups(
        self, queries: Sequence[Query], numbers: Ints, counts: Counts, keep_all: bool
    ) -> Iterator[tuple[Ints, Weigh, DocumentVectors]]:
        terms, _ = arrays.unite([query.counts(self.analyzer).terms for query in queries])
        columns, _ = arrays.encode(columns_of(terms, self.formula))
        places = np.arange(counts.n_rows)
        if not keep_all:
            is_wanted = arrays.find(columns_of(counts.terms, self.formula), columns) >= 0
            places = arrays.rows_with(is_wanted[counts.columns], counts.offsets)
            counts = counts.pick(places)
        for rows, weigh in self.fits.groups(queries[0], numbers[places], counts):
            own = counts if len(rows) == counts.n_rows else counts.pick(rows)
            if self._scores_absent:
                every_row = np.repeat(np.arange(len(rows)), len(terms))
                own, _ = own.with_cells(every_row, terms.to_pylist() * len(rows))
            yield (
                places[rows],
                weigh,
                DocumentVectors(weigh(self.formula, own), columns.to_pylist()),
            )

    def _vector(self, query: Query, weigh: Weigh) -> QueryVector:
        if self.fits.depends_on_query:
            return QueryVector(query, self.formula, weigh)
        if (query, weigh) not in self._vectors:
            self._vectors[query, weigh] = QueryVector(query, self.formula, weigh)
        return self._vectors[query, weigh]
