"""A formula's weights for a whole corpus."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from tfidf_explain import arrays
from tfidf_explain.analysis.analyzer import Analyzer
from tfidf_explain.arrays import Floats, Ints, Strings
from tfidf_explain.formula.model import Formula
from tfidf_explain.weighting.evaluator import Evaluator
from tfidf_explain.weighting.refusals import refuse_as_library
from tfidf_explain.weighting.stages import Weighting


@dataclass(frozen=True, eq=False)
class Matrix:
    """Compressed sparse rows. A term that a document holds is listed even if it weighs 0."""

    terms: Strings
    offsets: Ints
    columns: Ints
    values: Floats
    units: Floats | None = None
    """For a matrix read from text, one in the last printed digit of each value."""
    zero_unit: float = 0.0
    """The same for the cells that it does not list."""

    @classmethod
    def of(cls, weighting: Weighting) -> Matrix:
        """The weights of the cells that a weighting lists."""
        counts, listed = weighting.rows.counts, weighting.rows.listed
        if listed.all():
            return cls(counts.terms, counts.offsets, counts.columns, weighting.weight)
        offsets = arrays.offsets_of(listed)[counts.offsets]
        return cls(counts.terms, offsets, counts.columns[listed], weighting.weight[listed])

    @property
    def n_rows(self) -> int:
        """The number of documents."""
        return len(self.offsets) - 1

    @property
    def is_finite(self) -> bool:
        """Whether no weight is infinite or NaN."""
        return bool(np.isfinite(self.values).all())

    def zero_rows(self) -> Ints:
        """The rows that have no weight other than 0."""
        return np.flatnonzero(arrays.count_runs(self.values != 0, self.offsets) == 0)

    def nan_rows(self) -> Ints:
        """The rows that have a weight of NaN."""
        return arrays.rows_with(np.isnan(self.values), self.offsets)

    def keys(self) -> Ints:
        """A number for each cell, which sorts by row and then by column."""
        return arrays.cell_keys(arrays.rows_of(self.offsets), self.columns)

    def listed_terms(self) -> Strings:
        """The terms of the columns that hold a cell."""
        return arrays.take(self.terms, np.flatnonzero(np.bincount(self.columns)))

    def between(self, start: int, stop: int) -> Matrix:
        """The rows from `start` up to `stop`."""
        offsets = self.offsets[start : stop + 1]
        return self._of_cells(slice(offsets[0], offsets[-1]), offsets - offsets[0])

    def pick(self, rows: Ints) -> Matrix:
        """These rows, in this order."""
        sizes = self.offsets[rows + 1] - self.offsets[rows]
        return self._of_cells(arrays.ranges(self.offsets[rows], sizes), arrays.offsets_of(sizes))

    def renumbered(self, terms: Strings, new_column: Ints) -> Matrix:
        """The same weights over other terms, with each row in their order."""
        moved = replace(self, terms=terms, columns=new_column[self.columns].astype(np.int32))
        return moved._of_cells(arrays.order_within_rows(moved.keys(), self.offsets), self.offsets)

    def _of_cells(self, cells: Ints | slice, offsets: Ints) -> Matrix:
        units = None if self.units is None else self.units[cells]
        columns, values = self.columns[cells], self.values[cells]
        return Matrix(self.terms, offsets, columns, values, units, self.zero_unit)

    def documents(self) -> Iterator[dict[str, float]]:
        """Each row as a dict from term to weight."""
        for start in range(0, self.n_rows, 4096):
            part = self.between(start, start + 4096)
            names, values = arrays.take(self.terms, part.columns).to_pylist(), part.values.tolist()
            for first, last in pairwise(part.offsets.tolist()):
                yield dict(zip(names[first:last], values[first:last], strict=True))


def whole_matrix(evaluator: Evaluator, formula: Formula) -> Matrix:
    """A formula's weights for the whole corpus, with the vocabulary's columns in its order."""
    evaluator.prepare([formula], all_rows=True)
    refuse_as_library(evaluator, formula)
    terms = _columns(evaluator, formula)

    statistics = evaluator.statistics(Analyzer.of(formula).unhashed)
    column_of = arrays.find(statistics.terms, terms)

    def listed(_: int, weighting: Weighting) -> Matrix:
        matrix = Matrix.of(weighting)
        return matrix.renumbered(terms, column_of[statistics.find(matrix.terms)])

    # Filled in place, since joining the parts at the end would need the memory twice.
    most = int(np.minimum(statistics.df, statistics.n_counted).sum())
    columns, values = np.empty(most, np.int32), np.empty(most, formula.dtype)
    sizes, filled = [], 0
    for part in evaluator.over_corpus([formula], listed):
        cells = slice(filled, filled + len(part.values))
        columns[cells], values[cells], filled = part.columns, part.values, cells.stop
        sizes.append(np.diff(part.offsets))
        if len(statistics.terms) > arrays.HUGE_VOCABULARY:
            arrays.release_memory()
    return Matrix(
        terms, arrays.offsets_of(np.concatenate(sizes)), columns[:filled], values[:filled]
    )


def _columns(evaluator: Evaluator, formula: Formula) -> Strings:
    vocabulary = evaluator.vocabulary(formula)
    if formula.n_features:
        terms = evaluator.listed_terms(formula)
    elif formula.vocabulary or formula.unseen in ("drop", "pool"):
        return vocabulary.terms()
    else:
        terms, _ = arrays.unite([vocabulary.terms(), evaluator.listed_terms(formula)])
    return arrays.take(terms, arrays.sort_order(terms))
