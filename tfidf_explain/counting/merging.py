"""Merges the statistics of blocks as they arrive, so that memory follows the vocabulary."""

from __future__ import annotations

from collections.abc import Mapping

from tfidf_explain.analysis.analyzer import Analyzer
from tfidf_explain.counting.statistics import Statistics
from tfidf_explain.counting.workers import Workers

_MERGE_AFTER_TERMS = 700_000


class Merger:
    """Each analyzer's statistics so far. Those that have shared every part share the whole."""

    def __init__(self, workers: Workers) -> None:
        self._workers = workers
        self._parts: dict[Analyzer, tuple[Statistics, ...]] = {}
        self._unmerged = 0
        self._merged = 0

    def add(self, results: Mapping[Analyzer, Statistics]) -> None:
        """Takes in one more block's statistics."""
        for analyzer, part in results.items():
            self._parts[analyzer] = (*self._parts.get(analyzer, ()), part)
        self._unmerged += max((len(part.terms) for part in results.values()), default=0)
        if self._unmerged > max(self._merged, _MERGE_AFTER_TERMS):
            self.merged()

    def merged(self) -> dict[Analyzer, Statistics]:
        """Each analyzer's statistics over all the blocks so far."""
        distinct = list(set(self._parts.values()))
        run = self._workers.map if any(len(parts) > 1 for parts in distinct) else map
        wholes = dict(zip(distinct, run(Statistics.merge, distinct), strict=True))
        self._parts = {analyzer: (wholes[parts],) for analyzer, parts in self._parts.items()}
        self._merged = max((len(whole.terms) for whole in wholes.values()), default=0)
        self._unmerged = 0
        return {analyzer: whole for analyzer, (whole,) in self._parts.items()}
