"""Compares every cell of two sides, a block at a time."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from tfidf_explain import arrays
from tfidf_explain.arrays import Floats, Ints, Mask
from tfidf_explain.formula.model import Formula
from tfidf_explain.weighting.alignment import Alignment, Tolerance
from tfidf_explain.weighting.evaluator import Evaluator
from tfidf_explain.weighting.matrix import Matrix
from tfidf_explain.weighting.stages import Weighting

WORST_CELLS = 10
_SAME_RATIO = 1e-6
_ROWS_PER_CHUNK = 1 << 15


@dataclass(frozen=True)
class Gap:
    """One cell's weight on each side, and the distance between them."""

    term: str
    doc: int
    a: float
    b: float
    gap: float


@dataclass(frozen=True)
class Tally:
    """What a comparison found in some rows. The tallies of consecutive rows add up."""

    cells: int = 0
    cells_differing: int = 0
    documents_differing: int = 0
    max_gap: float = 0.0
    max_relative_gap: float = 0.0
    worst: tuple[Gap, ...] = ()
    ratios: tuple[float, float] = (np.inf, -np.inf)
    """The lowest and the highest b / a."""
    documents_not_rescaled: int = 0
    """Documents in which b / a is not one positive number."""
    top_term_changes: int = 0
    has_nan: bool = False

    def __add__(self, other: Tally) -> Tally:
        return Tally(
            self.cells + other.cells,
            self.cells_differing + other.cells_differing,
            self.documents_differing + other.documents_differing,
            max(self.max_gap, other.max_gap),
            max(self.max_relative_gap, other.max_relative_gap),
            tuple(sorted((*self.worst, *other.worst), key=_worst_first)[:WORST_CELLS]),
            (min(self.ratios[0], other.ratios[0]), max(self.ratios[1], other.ratios[1])),
            self.documents_not_rescaled + other.documents_not_rescaled,
            self.top_term_changes + other.top_term_changes,
            self.has_nan or other.has_nan,
        )

    @property
    def factor(self) -> float | None:
        """The one number by which B is A multiplied, if there is one."""
        low, high = self.ratios
        is_one = np.isfinite(low + high) and high - low <= _SAME_RATIO * abs(high) and high != 0
        return (low + high) / 2 if is_one else None


def _worst_first(gap: Gap) -> tuple[float, int, str]:
    return -gap.gap, gap.doc, gap.term


def compare(
    evaluator: Evaluator,
    a: Formula | Matrix,
    b: Formula | Matrix,
    tolerance: Tolerance,
    in_depth: bool = True,
) -> Tally:
    """Compares every cell. `in_depth` also measures rescaling and top terms."""
    return sum(_tallies(evaluator, a, b, tolerance, in_depth), Tally())


def agreement(
    evaluator: Evaluator, a: Formula | Matrix, b: Formula | Matrix, tolerance: Tolerance
) -> Tally | None:
    """The tally of two sides that agree in every cell. None as soon as one differs."""
    total = Tally()
    for tally in _tallies(evaluator, a, b, tolerance, in_depth=False):
        if tally.cells_differing:
            return None
        total += tally
    return total


def _tallies(
    evaluator: Evaluator,
    a: Formula | Matrix,
    b: Formula | Matrix,
    tolerance: Tolerance,
    in_depth: bool,
) -> Iterator[Tally]:
    def tally(first_row: int, n_rows: int, computed: Iterator[Matrix]) -> Tally:
        sides = (
            side.between(first_row, first_row + n_rows)
            if isinstance(side, Matrix)
            else next(computed)
            for side in (a, b)
        )
        return _tally(Alignment.of(*sides), first_row, tolerance, in_depth)

    def job(first_row: int, *weightings: Weighting) -> Tally:
        return tally(first_row, weightings[0].rows.counts.n_rows, map(Matrix.of, weightings))

    if formulas := [side for side in (a, b) if isinstance(side, Formula)]:
        return evaluator.over_corpus(formulas, job, "Comparing")
    starts = range(0, evaluator.extent.documents, _ROWS_PER_CHUNK)
    return (tally(start, _ROWS_PER_CHUNK, iter(())) for start in starts)


def gaps_of(alignment: Alignment, differing: Mask) -> Floats:
    """Each cell's distance between the sides: infinite where only one is a finite number."""
    with np.errstate(all="ignore"):
        gaps: Floats = np.abs(alignment.a - alignment.b)
    is_finite = np.isfinite(gaps)
    return gaps if is_finite.all() else np.where(is_finite, gaps, np.where(differing, np.inf, 0))


def _tally(alignment: Alignment, first_row: int, tolerance: Tolerance, in_depth: bool) -> Tally:
    a, b, differing = alignment.a, alignment.b, alignment.differing(tolerance)
    gaps = gaps_of(alignment, differing)
    with np.errstate(all="ignore"):
        relative = np.fmin(gaps / np.maximum(np.abs(a), np.abs(b)), np.inf)
    tally = Tally(
        cells=len(a),
        cells_differing=int(np.count_nonzero(differing)),
        documents_differing=_rows_with(differing, alignment.offsets),
        max_gap=float(gaps.max(initial=0)),
        max_relative_gap=float(relative.max(initial=0, where=gaps > tolerance.atol)),
        worst=_worst(alignment, np.where(differing, gaps, -1), first_row),
        has_nan=bool(np.isnan(a).any() or np.isnan(b).any()),
    )
    return tally + _impact(alignment, tolerance) if in_depth else tally


def _rows_with(cells: Any, offsets: Ints) -> int:
    return int(np.count_nonzero(arrays.count_runs(cells, offsets)))


def _worst(alignment: Alignment, gaps: Floats, first_row: int) -> tuple[Gap, ...]:
    if not len(gaps):
        return ()
    place = max(len(gaps) - WORST_CELLS, 0)
    threshold = max(np.partition(gaps, place)[place], 0)
    above, tied = np.flatnonzero(gaps > threshold), np.flatnonzero(gaps == threshold)
    if len(tied) > WORST_CELLS:  # whole rows, so that the choice does not depend on column order
        tied = tied[tied < alignment.offsets[alignment.rows_of(tied[WORST_CELLS:][:1])[0] + 1]]
    cells = np.concatenate([above, tied])
    docs = (alignment.rows_of(cells) + first_row + 1).tolist()
    values = (each[cells].tolist() for each in (alignment.a + 0.0, alignment.b + 0.0, gaps))
    found = map(Gap, alignment.terms_of(cells), docs, *values)
    return tuple(sorted(found, key=_worst_first)[:WORST_CELLS])


def _impact(alignment: Alignment, tolerance: Tolerance) -> Tally:
    a, b, offsets = alignment.a, alignment.b, alignment.offsets
    with np.errstate(all="ignore"):
        is_zero = (np.abs(a) <= tolerance.atol) & (np.abs(b) <= tolerance.atol)
        ratio = np.where(is_zero, np.nan, b / a)
        ratio[np.isfinite(a) != np.isfinite(b)] = np.inf  # no factor turns a number into NaN
        low, high = (arrays.reduce_runs(pick, ratio, offsets) for pick in (np.fmin, np.fmax))
        has_ratio = ~np.isnan(low) & (np.diff(offsets) > 0)
        low, high = low[has_ratio], high[has_ratio]
        is_rescaled = (low > 0) & (high - low <= _SAME_RATIO * low)
    on_top_of_both = _is_top(a, offsets) & _is_top(b, offsets)
    return Tally(
        ratios=(float(low.min(initial=np.inf)), float(high.max(initial=-np.inf))),
        documents_not_rescaled=int(np.count_nonzero(~is_rescaled)),
        top_term_changes=int(np.count_nonzero(np.diff(offsets)))
        - _rows_with(on_top_of_both, offsets),
    )


def _is_top(values: Floats, offsets: Ints) -> Any:
    """Where a row has no positive weight (SQLite's scores), the most negative is the top one."""
    values = np.nan_to_num(values) if not np.isfinite(values).all() else values
    top = arrays.reduce_runs(np.maximum, values, offsets)
    if (top <= 0).any():
        top = np.where(top > 0, top, arrays.reduce_runs(np.minimum, values, offsets))
    top = np.repeat(top, np.diff(offsets))
    return np.abs(values - top) <= _SAME_RATIO * np.abs(top)
