"""Several cells weighed at once, since a formula costs little more on many rows than on one."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from tfidf_explain import arrays
from tfidf_explain.analysis.analyzer import Analyzer
from tfidf_explain.arrays import Floats, Ints
from tfidf_explain.formula.model import Formula
from tfidf_explain.weighting.axes import Axes
from tfidf_explain.weighting.cell import Cell
from tfidf_explain.weighting.sample import Sample


class CellGroup:
    """Cells of a sample's documents. One whose document lacks its term is weighed on its own."""

    def __init__(self, sample: Sample, cells: Sequence[Cell]) -> None:
        self._sample = sample
        self._cells = cells
        self._places = {cell: place for place, cell in enumerate(cells)}
        self._rows = np.searchsorted(sample.numbers, [cell.document.number for cell in cells])
        self._indexes: dict[Analyzer, Ints] = {}
        self._weights: dict[Formula, list[float | None]] = {}
        self._swept: dict[Formula, Floats] = {}

    def weight(self, cell: Cell, formula: Formula) -> float:
        """The weight of one of the cells."""
        weights = self._weights.get(formula)
        if weights is None:
            indexes, weights = self._indexes_under(formula), [None] * len(self._cells)
            if (indexes >= 0).any():
                found = (self._sample.weigh(formula).weight[indexes] + 0.0).tolist()
                weights = [w if i >= 0 else None for w, i in zip(found, indexes, strict=True)]
            self._weights[formula] = weights
        weight = weights[place := self._places[cell]]
        if weight is None:
            weight = weights[place] = cell.weight(formula)
        return weight

    def swept(self, cell: Cell, axes: Axes) -> Floats | None:
        """A cell's weights under every combination, or None if its document lacks the term."""
        indexes, place = self._indexes_under(axes.base), self._places[cell]
        if indexes[place] < 0:
            return None
        if axes.base not in self._swept:
            rows = self._sample.weigh(axes.base).rows
            held = np.where(indexes < 0, indexes[place], indexes)
            self._swept[axes.base] = axes.weights(rows, held)
        return self._swept[axes.base][..., place]

    def _indexes_under(self, formula: Formula) -> Ints:
        """Each cell's index in the sample's counts, under its likeliest spelling, or -1."""
        analyzer = Analyzer.of(formula).unhashed
        if analyzer not in self._indexes:
            counts = self._sample.counts(analyzer)
            spellings = [cell.spellings(analyzer)[0] for cell in self._cells]
            columns = arrays.find(arrays.strings(spellings), counts.terms)
            wanted, keys = arrays.cell_keys(self._rows, columns), np.append(counts.keys(), -2)
            indexes = np.searchsorted(keys[:-1], wanted)
            self._indexes[analyzer] = np.where(keys[indexes] == wanted, indexes, -1)
        return self._indexes[analyzer]
