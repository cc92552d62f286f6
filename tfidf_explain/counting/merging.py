"""Merges the statistics of blocks as they arrive, so that memory follows the vocabulary."""

from __future__ import annotations

from collections.abc import Mapping

from tfidf_explain import arrays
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
        groups: dict[tuple[Statistics, ...], list[Analyzer]] = {}
        for analyzer, parts in self._parts.items():
            groups.setdefault(parts, []).append(analyzer)
        # Huge vocabularies are merged one at a time, and their parts let go, to spare memory.
        is_huge = self._merged + self._unmerged > arrays.HUGE_VOCABULARY
        run = map if is_huge or all(len(parts) == 1 for parts in groups) else self._workers.map
        sharing = list(groups.values())
        groups.clear()
        wholes = run(lambda analyzers: Statistics.merge(self._parts[analyzers[0]]), sharing)
        for analyzers, whole in zip(sharing, wholes, strict=True):
            self._parts |= dict.fromkeys(analyzers, (whole,))
            if is_huge:
                arrays.release_memory()
        self._merged = max((len(whole.terms) for (whole,) in self._parts.values()), default=0)
        self._unmerged = 0
        return {analyzer: whole for analyzer, (whole,) in self._parts.items()}
