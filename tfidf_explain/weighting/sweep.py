"""Some cells under every combination of tf, idf and norm, without weighing each combination."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from tfidf_explain.arrays import Floats, Ints
from tfidf_explain.formula import variables
from tfidf_explain.formula.model import Formula
from tfidf_explain.weighting.rows import Rows
from tfidf_explain.weighting.stages import MEASURES, Weighting


def sweep(
    rows: Rows,
    cells: Ints,
    tfs: Sequence[Formula],
    idfs: Sequence[Formula],
    norms: Sequence[Formula],
) -> Floats:
    """Weights by [tf, idf, norm, cell], each stage taken from its own list of formulas."""
    of_tf = [Weighting(formula, rows) for formula in tfs]
    tf = np.stack([weighting.tf for weighting in of_tf], dtype=np.float64)
    idf = np.stack([Weighting(formula, rows).idf for formula in idfs], dtype=np.float64)
    row_of_cell = rows.counts.rows[cells]
    wanted_rows, back = np.unique(row_of_cell, return_inverse=True)
    offsets = rows.counts.offsets

    @cache
    def measure(name: str, before_idf: bool) -> Floats:
        part = MEASURES[name].part
        of_tf = rows.members_only(part(tf))
        of_idf = rows.members_only(np.ones_like(idf) if before_idf else part(idf))
        spans = [slice(offsets[row], offsets[row + 1]) for row in wanted_rows]
        sums = np.stack([of_tf[:, span] @ of_idf[:, span].T for span in spans], axis=-1)
        measured: Floats = MEASURES[name].finish(sums)[..., back]
        return measured

    def divisor(formula: Formula) -> Any:
        weighting = Weighting(formula, rows)

        def scope(name: str) -> Any:
            if name in MEASURES:
                return measure(name, formula.norm_before_idf)
            value = weighting.variable(name)
            return value[row_of_cell] if name in variables.OF_DOCUMENT else value

        return weighting.divisor(scope)

    valued = np.stack([weighting.valued[cells] for weighting in of_tf])[:, None, None, :]
    with np.errstate(all="ignore"):
        raw = tf[:, None, cells] * idf[None, :, cells]
        weights = np.stack([raw / divisor(formula) for formula in norms], axis=2)
    return np.where(valued, weights, 0)
