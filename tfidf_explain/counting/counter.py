"""Counts the terms of one batch of documents under any analyzer."""

from __future__ import annotations

from tfidf_explain import arrays
from tfidf_explain.analysis.analyzer import Analyzer
from tfidf_explain.analysis.chain import Chain
from tfidf_explain.analysis.memo import NO_MEMO
from tfidf_explain.analysis.pieces import SplitBatch
from tfidf_explain.counting.counts import Counts


class TermCounter:
    """Analyzers that end in the same tokens get the same `Counts` object.

    With `keep`, the counts stay with the batch, for a later pass.
    """

    def __init__(self, text: SplitBatch, keep: bool = False) -> None:
        self._keeps = keep
        self.text = text
        self.chain = Chain(text)

    def counts(self, analyzer: Analyzer) -> Counts:
        """How often each document has each term, before any hashing."""
        kept: Counts | None = self.text.kept_counts.get(analyzer.unhashed)
        if kept is not None:
            return kept
        # The user's own function may answer otherwise next time.
        memo = NO_MEMO if analyzer.has_callbacks else self.text.memo
        counts = memo.once(analyzer.unhashed, lambda: self._count(analyzer))
        if self._keeps:
            self.text.kept_counts[analyzer.unhashed] = counts
        return counts

    def _count(self, analyzer: Analyzer) -> Counts:
        tokens = self.chain.terms(analyzer)

        def tally() -> Counts:
            rows, n_rows = arrays.rows_of(tokens.offsets), len(self.text.batch)
            return Counts.tally(tokens.terms, rows, tokens.ids, n_rows, tokens.repeats)

        return self.chain.once(tokens, "counts", tally)
