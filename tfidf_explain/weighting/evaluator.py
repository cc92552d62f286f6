"""The one evaluator: any formula, on any rows of one corpus."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import TypeVar

import numpy as np

from tfidf_explain import arrays
from tfidf_explain.analysis.analyzer import Analyzer
from tfidf_explain.analysis.pieces import SplitBatch
from tfidf_explain.arrays import Ints, Strings
from tfidf_explain.counting.block import Extent
from tfidf_explain.counting.counter import TermCounter
from tfidf_explain.counting.counts import Counts, first_rows
from tfidf_explain.counting.scanner import CorpusScanner
from tfidf_explain.counting.statistics import Statistics
from tfidf_explain.counting.term_documents import TermDocuments, TermSpellings
from tfidf_explain.counting.workers import Workers
from tfidf_explain.errors import FormulaError
from tfidf_explain.formula.model import VOCABULARY, Formula
from tfidf_explain.formula.values import FitSource, Source
from tfidf_explain.read.corpus.documents import Document
from tfidf_explain.read.corpus.model import Batch, Corpus
from tfidf_explain.weighting.rows import CountedRows
from tfidf_explain.weighting.stages import Weighting
from tfidf_explain.weighting.vocabulary import Vocabulary

R = TypeVar("R")


class Evaluator:
    """Answers every question about one corpus, and remembers what it has counted and fitted.

    `open_fit` supplies the other documents that a formula's `fit` names.
    """

    def __init__(
        self, corpus: Corpus, workers: Workers, open_fit: Callable[[FitSource], Corpus]
    ) -> None:
        self.corpus = corpus
        self.workers = workers
        self._open_fit = open_fit
        self._scanner = CorpusScanner(corpus, workers)
        self._scanners: dict[FitSource, CorpusScanner] = {Source.CORPUS: self._scanner}
        self._vocabularies: dict[Hashable, Vocabulary] = {}
        self._avg_l2: dict[Formula, float] = {}

    def prepare(self, formulas: Sequence[Formula], all_rows: bool = False) -> None:
        """Counts what all these formulas need, in one pass over each corpus."""
        wanted: dict[FitSource, list[Analyzer]] = {}
        for formula in formulas:
            _refuse_if_for_scores(formula)
            for source in formula.fit:
                wanted.setdefault(source, []).append(Analyzer.of(formula))
            if all_rows:
                wanted.setdefault(Source.CORPUS, []).append(Analyzer.of(formula).unhashed)
        for source, analyzers in wanted.items():
            self._scanner_of(source).scan(analyzers, keep_counts=all_rows)

    def has_counted(self, formula: Formula) -> bool:
        """Whether fitting the formula needs no further pass over any corpus."""
        return all(self._scanner_of(each).has_counted(Analyzer.of(formula)) for each in formula.fit)

    def find_terms(
        self, terms: Sequence[TermSpellings], also_count: Iterable[Analyzer] = ()
    ) -> list[TermDocuments]:
        """The documents that hold each term, found in the pass that counts the corpus."""
        return self._scanner.scan(also_count, terms)

    def vocabulary(self, formula: Formula) -> Vocabulary:
        """What the formula learns from the documents that it is fitted on."""
        _refuse_if_for_scores(formula)
        analyzer = Analyzer.of(formula)
        ranking_type = formula.max_features and formula.dtype
        key = (analyzer, ranking_type, *formula.values(VOCABULARY).values())
        if key not in self._vocabularies:
            in_order = "first_seen" in formula.ties
            parts = [self._scanner_of(each).statistics(analyzer, in_order) for each in formula.fit]
            first = partial(self.first_documents, formula)
            self._vocabularies[key] = Vocabulary(formula, Statistics.merge(parts), first)
        return self._vocabularies[key]

    def first_documents(
        self, formula: Formula, terms: Strings, query: Counts | None = None
    ) -> Ints:
        """For each term, a number that grows with the first fitted document that holds it."""

        def blocks() -> Iterator[tuple[int, Counts]]:
            for place, source in enumerate(formula.fit):
                own: Iterable[tuple[int, Counts]] = (
                    [(0, query)]
                    if query and source is Source.QUERY
                    else self.over_counts([Analyzer.of(formula)], lambda *block: block, source)
                )
                yield from ((first_row + (place << 40), counts) for first_row, counts in own)

        return first_rows(blocks(), terms)

    def rows(self, formula: Formula, counts: Counts) -> CountedRows:
        """Some counts, as the formula's vocabulary sees them."""
        return CountedRows(counts, self.vocabulary(formula), formula.unseen)

    def weigh(self, formula: Formula, counts: Counts) -> Weighting:
        """Every stage of the formula on some counts."""
        return Weighting(formula, self.rows(formula, counts), self.fit(formula))

    def over_corpus(
        self, formulas: Sequence[Formula], job: Callable[..., R], task: str = "Weighing"
    ) -> Iterator[R]:
        """Calls `job(first_row, *weightings)` on each block of rows, and yields in order."""
        self.prepare(formulas, all_rows=True)
        for formula in formulas:
            self.fit(formula)  # once, before the threads start

        def run(first_row: int, *counts: Counts) -> R:
            return job(first_row, *map(self.weigh, formulas, counts))

        return self._scanner.over_counts(list(map(Analyzer.of, formulas)), run, task)

    def over_counts(
        self,
        analyzers: Sequence[Analyzer],
        job: Callable[..., R],
        source: FitSource = Source.CORPUS,
    ) -> Iterator[R]:
        """Calls `job(first_row, *counts)` on each block of rows, and yields in order."""
        return self._scanner_of(source).over_counts(analyzers, job, "Counting")

    def over_texts(
        self, job: Callable[[int, SplitBatch], R], task: str, analyzers: Iterable[Analyzer] = ()
    ) -> Iterator[R]:
        """Calls `job(first_row, batch)` on each block. `analyzers` are those that the job runs."""
        return self._scanner.over_texts(job, task, analyzers)

    def statistics(self, analyzer: Analyzer, source: FitSource = Source.CORPUS) -> Statistics:
        """Each term's df and total count in the corpus, or in another that a formula names."""
        return self._scanner_of(source).statistics(analyzer)

    def listed_terms(self, formula: Formula) -> Strings:
        """The corpus's terms that the formula keeps, the commonest first."""
        statistics = self._scanner.statistics(Analyzer.of(formula).unhashed)
        kept = np.flatnonzero(self.vocabulary(formula).term_stats(statistics.terms).kept)
        kept = kept[statistics.cf[kept] > 0]
        return arrays.take(statistics.terms, kept[np.argsort(-statistics.df[kept], kind="stable")])

    def is_in_form(self, unicode_form: str | None) -> bool:
        """Whether a pass has shown that this Unicode form changes no document."""
        return self._scanner.is_in_form(unicode_form)

    @property
    def extent(self) -> Extent:
        """How many documents, lines and bytes the corpus has."""
        return self._scanner.extent

    def documents(self, numbers: Iterable[int]) -> list[Document]:
        """The documents with these numbers, which count from 1, in the order asked."""
        return self._scanner.documents(numbers)

    def counter_of(self, documents: Sequence[Document]) -> TermCounter:
        """A counter for some of the corpus's documents, shared by all who ask for the same."""
        return self._scanner.counter_of(documents)

    def batches(self, source: FitSource = Source.CORPUS) -> Iterator[Batch]:
        """All the documents of the corpus, or of another that a formula is fitted on."""
        return self._scanner_of(source).batches()

    def ids(self) -> Strings | None:
        """The user's own names for the documents, if there are any."""
        return self._scanner.ids()

    def lines(self) -> Ints:
        """Each document's line in its file."""
        return self._scanner.lines()

    def numbers_of(self, ids: Sequence[str]) -> dict[str, int]:
        """The numbers of the documents that have these ids."""
        known = self.ids() if ids else None
        found = [] if known is None else arrays.find(arrays.strings(ids), known).tolist()
        return {name: index + 1 for name, index in zip(ids, found, strict=False) if index >= 0}

    def _scanner_of(self, source: FitSource) -> CorpusScanner:
        if source not in self._scanners:
            self._scanners[source] = CorpusScanner(self._open_fit(source), self.workers)
        return self._scanners[source]

    def fit(self, formula: Formula) -> float:
        """Fits the formula. Returns its documents' mean Euclidean length, if it uses that."""
        n_fitted = self.vocabulary(formula).statistics.n_counted
        if not formula.uses("avg_l2"):
            return 0.0

        def lengths(_: int, counts: Counts) -> list[float]:
            return list(Weighting(formula, self.rows(formula, counts)).variable("l2").tolist())

        if formula not in self._avg_l2:
            analyzer = Analyzer.of(formula)
            blocks = (
                b
                for each in formula.fit
                for b in self._scanner_of(each).over_counts(
                    [analyzer], lengths, "Counting", keep=True
                )
            )
            self._avg_l2[formula] = math.fsum(chain.from_iterable(blocks)) / n_fitted
        return self._avg_l2[formula]


def _refuse_if_for_scores(formula: Formula) -> None:
    if formula.shards > 1 or Source.QUERY in formula.fit or Source.PAIR in formula.fit:
        name = "shards" if formula.shards > 1 else "a fit on QUERY or PAIR"
        raise FormulaError(
            f"{formula}: {name} is modelled only for the score of a query.",
            "use score, where a query of one word gives that word's weight",
        )
