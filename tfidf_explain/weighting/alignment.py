"""Lines up the cells of two matrices, and says which of them differ."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from tfidf_explain import arrays
from tfidf_explain.arrays import Floats, Ints, Mask, Strings
from tfidf_explain.errors import InputError
from tfidf_explain.weighting.matrix import Matrix

FLOAT32_RTOL = 1e-6


@dataclass(frozen=True)
class Tolerance:
    """Two values are the same if |a - b| <= atol + rtol × max(|a|, |b|). NaN equals NaN."""

    rtol: float = 1e-9
    atol: float = 1e-12

    def __post_init__(self) -> None:
        for name, value in (("rtol", self.rtol), ("atol", self.atol)):
            if not isinstance(value, int | float) or not 0 <= value < np.inf:
                raise InputError(f"{name} must be a number of at least 0, not {value!r}.")

    def for_float32(self, applies: bool = True) -> Tolerance:
        """The tolerance, widened for single precision if that applies."""
        return Tolerance(max(self.rtol, FLOAT32_RTOL), self.atol) if applies else self

    def differ(self, a: Any, b: Any, slack: Any = 0.0) -> Mask:
        """Whether each pair is further apart than allowed. NaN equals NaN."""
        with np.errstate(invalid="ignore", over="ignore"):
            gap = np.abs(a - b)
            allowed = np.maximum(np.abs(a), np.abs(b)) * self.rtol + (self.atol + slack)
            differs: Mask = gap > allowed
        odd = ~np.isfinite(gap)
        if odd.any():
            return np.where(odd, (a != b) & ~(np.isnan(a) & np.isnan(b)), differs)
        return differs

    def same_number(self, a: float, b: float, float32: bool = False) -> bool:
        """Whether two numbers agree."""
        return not self.for_float32(float32).differ(np.float64(a), np.float64(b))

    def same_matrix(self, a: Matrix, b: Matrix, float32: bool = False) -> bool:
        """Whether two matrices agree in every cell."""
        return not Alignment.of(a, b).differing(self.for_float32(float32)).any()


@dataclass(frozen=True, eq=False)
class Alignment:
    """Every cell that either side lists, with 0 for the side that does not."""

    terms: Strings
    offsets: Ints
    columns: Ints
    a: Floats
    b: Floats
    slack: Any = 0.0
    """Half the last printed digit, where a side was read from a file."""

    @classmethod
    def of(cls, a: Matrix, b: Matrix) -> Alignment:
        """Lines up two matrices of the same documents by their terms."""
        if a.terms is b.terms and a.columns is b.columns and a.units is b.units is None:
            return cls(
                a.terms, a.offsets, a.columns, a.values.astype(float), b.values.astype(float)
            )
        terms, renumberings = arrays.unite([a.terms, b.terms])
        a, b = (side.renumbered(terms, new) for side, new in zip((a, b), renumberings, strict=True))
        if np.array_equal(a.offsets, b.offsets) and np.array_equal(a.columns, b.columns):
            rounding = sum(side.units / 2 for side in (a, b) if side.units is not None)
            both = a.values.astype(float), b.values.astype(float)
            return cls(terms, a.offsets, a.columns, *both, rounding)
        keys = np.concatenate([a.keys(), b.keys()])
        order = np.argsort(keys, kind="stable")  # merges two sorted runs
        keys = keys[order]
        is_new = np.ones(len(keys), np.bool_)
        np.not_equal(keys[1:], keys[:-1], out=is_new[1:])
        place = np.empty(len(keys), np.int64)
        place[order] = np.cumsum(is_new) - 1
        keys = keys[is_new]
        values, slack = np.zeros((2, len(keys))), np.float64(0)
        for side, line, places in zip(
            (a, b), values, np.split(place, [len(a.values)]), strict=True
        ):
            line[places] = side.values
            if side.units is not None:
                units = np.full(len(keys), side.zero_unit)
                units[places] = side.units
                slack = slack + units / 2
        offsets = np.searchsorted(keys, np.arange(a.n_rows + 1) << 32)
        return cls(terms, offsets, keys.astype(np.int32), values[0], values[1], slack)

    def differing(self, tolerance: Tolerance) -> Mask:
        """Whether the sides differ, for each cell."""
        return tolerance.differ(self.a, self.b, self.slack)

    def rows_of(self, cells: Ints) -> Ints:
        """The row of each of these cells."""
        return arrays.rows_at(cells, self.offsets)

    def terms_of(self, cells: Ints) -> list[str]:
        """The term of each of these cells."""
        return list(arrays.take(self.terms, self.columns[cells]).to_pylist())
