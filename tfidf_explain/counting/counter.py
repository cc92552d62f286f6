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
        self._keeps = keep or len(text.batch) == 1  # one huge document is sure to be wanted again
        self.text = text
        self.chain = Chain(text)
        self._by_tokens: dict[int, Counts] = {}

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
        tokens = self.chain.terms(analyzer)  # the chain keeps them, and so their id
        if id(tokens) not in self._by_tokens:
            rows, n_rows = arrays.rows_of(tokens.offsets), len(self.text.batch)
            counts = Counts.tally(tokens.terms, rows, tokens.ids, n_rows, tokens.repeats)
            self._by_tokens[id(tokens)] = counts
        return self._by_tokens[id(tokens)]
