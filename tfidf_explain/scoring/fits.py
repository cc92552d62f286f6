"""Which statistics each document is scored under: the corpus's, its shard's, or its own pair's."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property, partial

import numpy as np

from tfidf_explain.analysis.analyzer import Analyzer
from tfidf_explain.arrays import Ints, Strings
from tfidf_explain.counting.counts import Counts, first_rows
from tfidf_explain.counting.statistics import Statistics
from tfidf_explain.errors import FormulaError
from tfidf_explain.formula.model import DEFAULTS, Formula
from tfidf_explain.formula.values import Source
from tfidf_explain.scoring.query import Query, Weigh
from tfidf_explain.weighting.evaluator import Evaluator
from tfidf_explain.weighting.rows import CountedRows
from tfidf_explain.weighting.stages import Weighting
from tfidf_explain.weighting.vocabulary import Vocabulary

MOST_PAIRS = 10_000
_ROUTING_BITS = 10


def shard_of(ids: list[str], shards: int) -> Ints:
    """The shard that Elasticsearch 7 and later, and OpenSearch, route each id to."""
    import mmh3

    splits = max(1, _ROUTING_BITS - (shards - 1).bit_length())
    hashes = np.array([mmh3.hash(name.encode("utf-16-le")) for name in ids], np.int64)
    return hashes % (shards << splits) >> splits


class Fits:
    """Divides documents into groups that share their N, df and average length."""

    def __init__(self, evaluator: Evaluator, formula: Formula) -> None:
        self._evaluator, self._formula = evaluator, formula
        self._analyzer = Analyzer.of(formula)
        self.depends_on_query = Source.QUERY in formula.fit or Source.PAIR in formula.fit
        self.plain = formula.replace(
            shards=1, **{"fit": DEFAULTS["fit"]} if self.depends_on_query else {}
        )
        """The formula as it applies to the corpus, with no query in hand."""
        if formula.shards > 1 and (formula.fit != DEFAULTS["fit"] or evaluator.corpus.is_counts):
            raise FormulaError(
                f"{formula}: shards divide whole documents, so not with fit or counts."
            )
        if self.plain != formula and formula.uses("avg_l2"):
            raise FormulaError(f"{formula}: avg_l2 is not modelled with shards, QUERY or PAIR.")

    def groups(self, query: Query, numbers: Ints, counts: Counts) -> Iterator[tuple[Ints, Weigh]]:
        """The rows of each group among these documents, and how to weigh under its statistics."""
        if self._formula.shards > 1:
            shards = self.shards[numbers - 1]
            for shard in np.unique(shards).tolist():
                yield np.flatnonzero(shards == shard), self._by_shard[shard]
        elif Source.PAIR in self._formula.fit:
            if self._evaluator.extent.documents > MOST_PAIRS:
                raise FormulaError(
                    f"fit=PAIR fits once for each document, and is limited to {MOST_PAIRS:,}.",
                    "give only the documents to compare",
                )
            own = query.counts(self._analyzer)
            for row in np.arange(counts.n_rows)[:, None]:
                pair = [own, counts.pick(row)]
                first = partial(first_rows, list(enumerate(pair)))
                yield row, self._fitted(list(map(self._statistics, pair)), first)
        else:
            yield np.arange(counts.n_rows), self._with_query(query)

    def prepare(self) -> None:
        """Fits what every block will need, before threads start on them."""
        self._evaluator.prepare([self.plain], all_rows=True)
        self._evaluator.fit(self.plain)
        if self._formula.shards > 1:
            _ = self._by_shard

    @cached_property
    def shards(self) -> Ints:
        """Each document's shard. Without ids of its own, a document's id is its position from 0."""
        ids = self._evaluator.ids()
        positions = map(str, range(self._evaluator.extent.documents))
        return shard_of(list(positions) if ids is None else ids.to_pylist(), self._formula.shards)

    @cached_property
    def _by_shard(self) -> dict[int, Weigh]:
        shards, totals = self.shards, dict[int, Statistics]()

        def of_block(first_row: int, counts: Counts) -> dict[int, Statistics]:
            here = shards[first_row : first_row + counts.n_rows]
            rows = {shard: np.flatnonzero(here == shard) for shard in np.unique(here).tolist()}
            return {shard: self._statistics(counts.pick(some)) for shard, some in rows.items()}

        for block in self._evaluator.over_counts([self._analyzer], of_block):
            for shard, part in block.items():
                totals[shard] = Statistics.merge([totals[shard], part]) if shard in totals else part
        return {
            shard: self._fitted([total], partial(self._first_in_shard, shard))
            for shard, total in totals.items()
        }

    def _first_in_shard(self, shard: int, terms: Strings) -> Ints:
        def of_block(first_row: int, counts: Counts) -> tuple[int, Counts]:
            here = self.shards[first_row : first_row + counts.n_rows]
            return first_row, counts.pick(np.flatnonzero(here == shard))

        return first_rows(self._evaluator.over_counts([self._analyzer], of_block), terms)

    def _with_query(self, query: Query) -> Weigh:
        if not self.depends_on_query:
            return self._evaluator.weigh
        parts = [
            self._statistics(query.counts(self._analyzer))
            if source is Source.QUERY
            else self._evaluator.statistics(self._analyzer, source)
            for source in self._formula.fit
        ]
        first = self._evaluator.first_documents
        return self._fitted(
            parts, partial(first, self._formula, query=query.counts(self._analyzer))
        )

    def _statistics(self, counts: Counts) -> Statistics:
        return Statistics.of(counts, self._formula.hashing)

    def _fitted(self, parts: list[Statistics], first: Callable[[Strings], Ints]) -> Weigh:
        return partial(_weigh, Vocabulary(self._formula, Statistics.merge(parts), first))


def _weigh(vocabulary: Vocabulary, formula: Formula, counts: Counts) -> Weighting:
    return Weighting(formula, CountedRows(counts, vocabulary, formula.unseen))
