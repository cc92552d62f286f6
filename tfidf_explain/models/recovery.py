"""Recovers N and each term's df from the idf that a scikit-learn model stores."""

from __future__ import annotations

import numpy as np

from tfidf_explain.arrays import Floats, Ints

_RAREST_DF_TRIED = 100_000
_ENOUGH_VALUES = 8
_VALUES_TRIED = 200
_LOOSEST = 0.01  # of one document: past that, any number is nearly whole


def recover(idf: Floats, is_smooth: bool, least_df: int | None) -> tuple[int, Ints] | None:
    """The smallest N for which every df is a whole number, and those dfs. None if it is not shown.

    An idf gives only N / df, so any multiple fits as well. The smallest is taken if there are too
    many values for all to share a factor, or if its rarest df is the `least_df` that was allowed.
    """
    ratios = np.exp(idf.astype(np.float64) - 1)  # (N + 1) / (df + 1), or N / df
    distinct = np.unique(ratios[np.isfinite(ratios)])
    if len(distinct) < 2 or distinct[0] < 1 - 1e-6 or np.isnan(ratios).any():
        return None
    error = 4 * np.finfo(idf.dtype).eps * (1 + np.log(distinct[-1]))

    def is_whole(values: Floats) -> Floats:
        allowed = values * error
        whole: Floats = (np.abs(values - np.rint(values)) <= allowed) & (allowed < _LOOSEST)
        return whole

    smoothing = int(is_smooth)
    lowest = max((least_df or 0) + smoothing, 1)
    tried = _RAREST_DF_TRIED if len(distinct) >= _ENOUGH_VALUES else least_df is not None
    totals = distinct[-1] * np.arange(lowest, lowest + tried)
    totals = np.rint(totals[is_whole(totals)])
    for ratio in distinct[:: len(distinct) // _VALUES_TRIED + 1]:
        totals = totals[is_whole(totals / ratio)]
    if not len(totals) or not is_whole(totals[0] / distinct).all():
        return None
    return int(totals[0]) - smoothing, np.rint(totals[0] / ratios).astype(np.int64) - smoothing
