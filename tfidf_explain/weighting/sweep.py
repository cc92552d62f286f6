"""Some cells under every combination of tf, idf and norm, without weighing each combination."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from tfidf_explain.arrays import Floats, Ints
from tfidf_explain.formula import variables
from tfidf_explain.weighting.stages import MEASURES, Weighting

_CELLS_AT_ONCE = 4096  # of a long document, so that the products stay in the cache


def sweep(
    cells: Ints, tfs: Sequence[Weighting], idfs: Sequence[Weighting], norms: Sequence[Weighting]
) -> Floats:
    """Weights by [tf, idf, norm, cell], each stage taken from its own weightings of one set of
    rows."""
    rows = tfs[0].rows
    tf = np.array([weighting.tf for weighting in tfs], np.float64)
    idf = np.array([weighting.idf for weighting in idfs], np.float64)
    own_tf, own_idf = tf[:, None, cells], idf[None, :, cells]
    if not rows.is_plain:
        others = np.flatnonzero(~rows.member)
        tf[:, others] = idf[:, others] = 0
    row_of_cell = rows.counts.rows[cells]
    wanted_rows, back = np.unique(row_of_cell, return_inverse=True)
    offsets = rows.counts.offsets

    @cache
    def measure(name: str, before_idf: bool) -> Floats:
        part = MEASURES[name].part

        def total(row: int) -> Floats:
            sums = np.zeros((len(tf), len(idf)))
            for start in range(offsets[row], offsets[row + 1], _CELLS_AT_ONCE):
                span = slice(start, min(start + _CELLS_AT_ONCE, offsets[row + 1]))
                of_idf = np.ones_like(idf[:, span]) if before_idf else part(idf[:, span])
                sums += part(tf[:, span]) @ of_idf.T
            return sums

        sums = np.stack(list(map(total, wanted_rows)), axis=-1)
        measured: Floats = MEASURES[name].finish(sums)[..., back]
        return measured

    def divisor(weighting: Weighting) -> Any:
        def scope(name: str) -> Any:
            if name in MEASURES:
                return measure(name, weighting.formula.norm_before_idf)
            value = weighting.variable(name)
            return value[row_of_cell] if name in variables.OF_DOCUMENT else value

        return weighting.divisor(scope)

    valued = np.array([weighting.valued for weighting in tfs])[:, cells][:, None, None, :]
    with np.errstate(all="ignore"):
        raw = own_tf * own_idf
        weights = np.stack([raw / divisor(weighting) for weighting in norms], axis=2)
    return np.where(valued, weights, 0)
