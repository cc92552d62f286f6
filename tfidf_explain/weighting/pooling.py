"""The column in which `unseen='pool'` gathers every term outside the vocabulary, as Keras does."""

from __future__ import annotations

import numpy as np

from tfidf_explain import arrays
from tfidf_explain.arrays import Ints, Mask
from tfidf_explain.counting.counts import Counts

POOL = "[UNK]"


def pooled(counts: Counts, kept: Mask) -> tuple[Ints, Ints]:
    """The cells of that column, where they were asked for, and every cell's count with theirs."""
    [column] = arrays.find(arrays.strings([POOL]), counts.terms)
    cells, count = np.flatnonzero((counts.columns == column) & ~kept), counts.counts
    if len(cells):
        count = count.copy()
        count[cells] = arrays.count_runs(count * ~kept, counts.offsets)[counts.rows[cells]]
    return cells, count
