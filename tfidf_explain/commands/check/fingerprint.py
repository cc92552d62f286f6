"""A matrix of any size, reduced to sums that can be compared within a tolerance."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

import numpy as np

from tfidf_explain import arrays
from tfidf_explain.arrays import Floats, Ints
from tfidf_explain.commands.check.baseline import CELL_BUCKETS, SKETCH_BUCKETS, SKETCH_ROWS
from tfidf_explain.commands.check.digests import Keys, mixed, term_keys
from tfidf_explain.weighting.alignment import Tolerance
from tfidf_explain.weighting.matrix import Matrix

_SUM_DIGITS, _TOTAL_DIGITS = 13, 9
_FINEST_RTOL = 10.0 ** (2 - _SUM_DIGITS)
_DEVIATIONS = 5
_LISTED_TERMS = 200
_SKETCH_ROWS_AGREE = 0.05
_LARGEST_WEIGHT = 1e100
_NOT_FINITE = {"nan": 12345.678, "posinf": 23456.789, "neginf": -34567.891}


class Fingerprint:
    """A fixed-size summary of a matrix, from which a change in its weights can be detected.

    Each cell is added to one bucket, times a factor. Its row and its term choose both, so that
    swapped weights show, and rounding errors tend to cancel.
    """

    def __init__(self, blocks: Iterable[Matrix], tolerance: Tolerance) -> None:
        self.cells = 0
        self.nan_rows: list[int] = []
        self.keys: Keys = np.zeros(0, np.uint64)
        self.totals: Floats = np.zeros(0)
        """For each key, its term's weights summed over the corpus."""
        self._tolerance = tolerance
        self._sums, self._slack, self._squared_slack = np.zeros((3, CELL_BUCKETS))
        first_row, terms, keys = 0, None, self.keys
        for block in blocks:
            if block.terms is not terms:
                terms, keys = block.terms, term_keys(block.terms)
            self._add(block, keys, first_row)
            first_row += block.n_rows

    def cell_sums(self) -> dict[str, float]:
        """The sum in each bucket, as a baseline stores it."""
        return _sparse(self._sums, _SUM_DIGITS)

    def matches(self, cell_sums: Mapping[str, float]) -> bool:
        """Whether stored sums are these, within the tolerance."""
        # Errors within the tolerance add up to no more than the first, and seldom to the second.
        allowed = np.minimum(self._slack, _DEVIATIONS * np.sqrt(self._squared_slack))
        gaps = np.abs(self._sums - _dense(cell_sums, CELL_BUCKETS))
        return bool((gaps <= allowed + self._tolerance.atol).all())

    def term_totals(self) -> dict[str, float]:
        """The total weights of the heaviest terms, by their digests."""
        heaviest = np.argsort(-np.abs(self.totals).astype(np.float32), kind="stable")
        places = np.sort(heaviest[:_LISTED_TERMS])
        pairs = zip(self.keys[places].tolist(), self.totals[places].tolist(), strict=True)
        return {f"{key:012x}": _rounded(total, _TOTAL_DIGITS) for key, total in pairs}

    def term_sketch(self, listed: Mapping[str, float]) -> dict[str, float]:
        """A sketch of the totals of the terms that are not listed."""
        return _sparse(self._sketch(~np.isin(self.keys, _keys_in(listed))), _TOTAL_DIGITS)

    def moves(
        self, listed: Mapping[str, float], sketch: Mapping[str, float]
    ) -> tuple[Keys, Floats, Floats]:
        """The terms whose totals moved, the largest move first: keys, totals before, and now."""
        keys = np.union1d(self.keys, _keys_in(listed))
        before, after = np.zeros((2, len(keys)))
        after[np.searchsorted(keys, self.keys)] = self.totals
        before[np.searchsorted(keys, _keys_in(listed))] = list(listed.values())
        noise = max(self._tolerance.rtol, 10.0 ** (1 - _TOTAL_DIGITS))
        if sketch:
            rest = ~np.isin(keys, _keys_in(listed))
            stored = _dense(sketch, SKETCH_ROWS * SKETCH_BUCKETS)
            change = self._sketch(~np.isin(self.keys, _keys_in(listed))) - stored
            change[np.abs(change) <= noise * np.abs(stored).max()] = 0
            before[rest] = after[rest] - _read_sketch(change, keys[rest])
        gaps = np.abs(after - before)
        moved = np.flatnonzero(gaps > noise * np.maximum(np.abs(before), np.abs(after)))
        moved = moved[np.argsort(-gaps[moved].astype(np.float32), kind="stable")]
        return keys[moved], before[moved], after[moved]

    def _add(self, block: Matrix, keys: Keys, first_row: int) -> None:
        values = np.nan_to_num(block.values.astype(np.float64), True, **_NOT_FINITE)
        values = values.clip(-_LARGEST_WEIGHT, _LARGEST_WEIGHT)
        rows = arrays.rows_of(block.offsets).astype(np.int64) + first_row
        bits = mixed(keys[block.columns], rows)
        buckets = (bits % CELL_BUCKETS).astype(np.intp)
        factors = _signs(bits) * (1 + (bits >> 16 & 0xFFFFFF) / 2**24)
        rtol = max(self._tolerance.rtol, _FINEST_RTOL)
        slack = np.abs(factors) * (np.abs(values) * rtol + self._tolerance.atol)
        self.cells += len(values)
        self.nan_rows += (block.nan_rows() + first_row).tolist()
        self._sums += np.bincount(buckets, factors * values, CELL_BUCKETS)
        self._slack += np.bincount(buckets, slack, CELL_BUCKETS)
        self._squared_slack += np.bincount(buckets, slack**2, CELL_BUCKETS)
        totals = np.bincount(block.columns, values, len(keys))
        held = totals != 0
        self.keys, places = np.unique(np.concatenate([self.keys, keys[held]]), return_inverse=True)
        self.totals = np.bincount(places, np.concatenate([self.totals, totals[held]])) * 1.0

    def _sketch(self, which: arrays.Mask) -> Floats:
        """A count sketch (Charikar, Chen and Farach-Colton) of these terms' totals."""
        buckets, signs = _sketch_places(self.keys[which])
        signed = (signs * self.totals[which]).ravel()
        return np.bincount(buckets.ravel(), signed, SKETCH_ROWS * SKETCH_BUCKETS) * 1.0


def _read_sketch(sketch: Floats, keys: Keys) -> Floats:
    """Each term's estimated total, or 0 where the sketch's rows disagree through collisions."""
    buckets, signs = _sketch_places(keys)
    readings = sketch[buckets] * signs
    middle = np.median(readings, axis=0)
    return np.where(np.ptp(readings, axis=0) <= _SKETCH_ROWS_AGREE * np.abs(middle), middle, 0)


def _sketch_places(keys: Keys) -> tuple[Ints, Floats]:
    rows = np.arange(SKETCH_ROWS)[:, np.newaxis]
    bits = mixed(keys, rows)
    return (bits % SKETCH_BUCKETS).astype(np.intp) + rows * SKETCH_BUCKETS, _signs(bits)


def _signs(bits: Keys) -> Floats:
    return np.where(bits >> 63, -1.0, 1.0)


def _keys_in(listed: Mapping[str, float]) -> Keys:
    return np.array([int(key, 16) for key in listed], np.uint64)


def _rounded(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")


def _sparse(values: Floats, digits: int) -> dict[str, float]:
    return {str(n): _rounded(value, digits) for n, value in enumerate(values.tolist()) if value}


def _dense(table: Mapping[str, float], size: int) -> Floats:
    return np.array([table.get(str(place), 0) for place in range(size)], np.float64)
