"""A formula's weights for a whole corpus."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from tfidf_explain import arrays
from tfidf_explain.arrays import Floats, Ints, Strings
from tfidf_explain.counting.analyzer import Analyzer
from tfidf_explain.formula.model import Formula
from tfidf_explain.weighting.evaluator import Evaluator
from tfidf_explain.weighting.stages import Weighting


@dataclass(frozen=True, eq=False)
class Matrix:
    """Compressed sparse rows. A term that a document holds is listed even if it weighs 0."""

    terms: Strings
    offsets: Ints
    columns: Ints
    values: Floats

    @classmethod
    def of(cls, weighting: Weighting) -> Matrix:
        counts, listed = weighting.rows.counts, weighting.rows.listed
        if listed.all():
            return cls(counts.terms, counts.offsets, counts.columns, weighting.weight)
        offsets = arrays.offsets_of(listed)[counts.offsets]
        return cls(counts.terms, offsets, counts.columns[listed], weighting.weight[listed])

    @property
    def n_rows(self) -> int:
        return len(self.offsets) - 1

    def between(self, start: int, stop: int) -> Matrix:
        cells = slice(self.offsets[start], self.offsets[stop])
        offsets = self.offsets[start : stop + 1] - self.offsets[start]
        return Matrix(self.terms, offsets, self.columns[cells], self.values[cells])

    def pick(self, rows: Ints) -> Matrix:
        sizes = self.offsets[rows + 1] - self.offsets[rows]
        cells = arrays.ranges(self.offsets[rows], sizes)
        return Matrix(self.terms, arrays.offsets_of(sizes), self.columns[cells], self.values[cells])

    def renumbered(self, terms: Strings, new_column: Ints) -> Matrix:
        """Over other terms, with each row in their order."""
        keys = arrays.cell_keys(arrays.rows_of(self.offsets), new_column[self.columns])
        order = arrays.order_within_rows(keys, self.offsets)
        return Matrix(terms, self.offsets, keys[order].astype(np.int32), self.values[order])

    def documents(self) -> Iterator[dict[str, float]]:
        terms = self.terms.to_pylist()
        for start in range(0, self.n_rows, 4096):
            part = self.between(start, min(start + 4096, self.n_rows))
            names, values = [terms[c] for c in part.columns.tolist()], part.values.tolist()
            for first, last in pairwise(part.offsets.tolist()):
                yield dict(zip(names[first:last], values[first:last], strict=True))


def whole_matrix(evaluator: Evaluator, formula: Formula) -> Matrix:
    """With the vocabulary's columns, in its order."""
    counts = evaluator.survey.counts(Analyzer.of(formula))
    evaluator.accept(formula)
    terms = _columns(evaluator, formula, counts.terms)
    new_column = arrays.find(counts.terms, terms)

    def listed(_: int, weighting: Weighting) -> Matrix:
        return Matrix.of(weighting).renumbered(terms, new_column)

    # Filled in place, since joining the parts at the end would need the memory twice.
    offsets = np.zeros(counts.n_rows + 1, np.int64)
    columns = np.empty(len(counts.columns), np.int32)
    values = np.empty(len(counts.columns), formula.dtype)
    row = 0
    for part in evaluator.over_corpus([formula], listed):
        cells = slice(offsets[row], offsets[row] + len(part.columns))
        columns[cells], values[cells] = part.columns, part.values
        offsets[row : row + part.n_rows + 1] = part.offsets + offsets[row]
        row += part.n_rows
    return Matrix(terms, offsets, columns[: offsets[-1]], values[: offsets[-1]])


def _columns(evaluator: Evaluator, formula: Formula, present: Strings) -> Strings:
    vocabulary = evaluator.vocabulary(formula)
    kept = arrays.take(present, np.flatnonzero(vocabulary.facts(present).kept))
    if not formula.n_features:
        if formula.vocabulary or present is vocabulary.statistics.terms:
            return vocabulary.terms()
        kept, _ = arrays.unite([vocabulary.terms(), kept])
    return arrays.take(kept, arrays.sort_order(kept))
