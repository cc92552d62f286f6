"""One cell's weight under every combination of tf, log base, idf, offset and norm."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from tfidf_explain.arrays import Floats
from tfidf_explain.formula.spelling import describe, spell_parameter
from tfidf_explain.weighting.alignment import Tolerance
from tfidf_explain.weighting.axes import Axes
from tfidf_explain.weighting.cell import Cell

_SAME = Tolerance()


@dataclass(frozen=True)
class Range:
    """How many values the combinations give, and between which ends."""

    combinations: int
    values: int
    """How many different ones."""
    undefined: int
    """Combinations that give NaN or an infinity."""
    lowest: float
    highest: float


@dataclass(frozen=True, eq=False)
class Combinations:
    """A cell's weights, in an array with a dimension for each of the axes."""

    axes: Axes
    weights: Floats

    @classmethod
    def of(cls, axes: Axes, cell: Cell) -> Combinations:
        """Weighs the cell under them all."""
        weighting, index = cell.weigh(axes.base)
        return cls(axes, axes.weights(weighting.rows, np.array([index]))[..., 0])

    @cached_property
    def labels(self) -> Mapping[str, tuple[str, ...]]:
        """Each axis's values, as a table shows them."""
        return labels_of(self.axes)

    @property
    def changes(self) -> list[list[str]]:
        """For each value of each axis, the argument that `custom(base, ...)` needs for it."""
        base = self.axes.base
        return [
            [f", {name}={spell_parameter(name, v)}" * (v != getattr(base, name)) for v in values]
            for name, values in self.axes.values.items()
        ]

    @property
    def base_place(self) -> tuple[int, ...] | None:
        """The base formula's own index in the array, unless it has a value that no axis has."""
        own = [(getattr(self.axes.base, name), v) for name, v in self.axes.values.items()]
        has_all = all(value in values for value, values in own)
        return tuple(values.index(value) for value, values in own) if has_all else None

    def formula_texts(self) -> Iterator[str]:
        """Each combination as formula text, which is much quicker than building the formulas."""
        base = self.axes.base
        for changes in map("".join, itertools.product(*self.changes)):
            yield f"custom({base}{changes})" if changes else base.text

    def range(self) -> Range:
        """The count and the ends of the finite weights."""
        size, finite = self.weights.size, self.weights[np.isfinite(self.weights)]
        ends = (float(finite.min()), float(finite.max())) if len(finite) else (np.nan, np.nan)
        return Range(size, len(_starts(np.sort(finite), _SAME)), size - len(finite), *ends)


def labels_of(axes: Axes) -> dict[str, tuple[str, ...]]:
    """Each axis's values, as a table shows them."""
    return {name: tuple(describe(name, v) for v in values) for name, values in axes.values.items()}


def equal_runs(weights: Floats, tolerance: Tolerance = _SAME) -> list[Any]:
    """The indexes of each set of equal values, by rising value."""
    order = np.argsort(weights, kind="stable")
    return [np.sort(run) for run in np.split(order, _starts(weights[order], tolerance))[1:]]


def _starts(ordered: Floats, tolerance: Tolerance) -> Any:
    is_new = np.ones(len(ordered), np.bool_)
    is_new[1:] = tolerance.differ(ordered[1:], ordered[:-1])
    return np.flatnonzero(is_new)
