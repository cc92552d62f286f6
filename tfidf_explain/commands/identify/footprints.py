"""Names columns that are in no usual order, by which documents have a weight in each."""

from __future__ import annotations

from collections import defaultdict

import numpy as np

from tfidf_explain import arrays
from tfidf_explain.analysis.analyzer import Analyzer
from tfidf_explain.arrays import Floats, Ints
from tfidf_explain.counting.counts import Counts
from tfidf_explain.formula.model import Formula
from tfidf_explain.read.matrix.model import ObservedMatrix
from tfidf_explain.weighting.evaluator import Evaluator


def terms_by_footprint(
    evaluator: Evaluator, matrix: ObservedMatrix, formula: Formula
) -> dict[int, str] | None:
    """A term for each column that has a weight, or None if some column has none to be."""
    analyzer = Analyzer.of(formula)
    statistics = evaluator.statistics(analyzer)

    def cells_of(first_row: int, counts: Counts) -> Ints:
        columns = statistics.find(counts.terms)[counts.columns]
        return np.stack([counts.rows + first_row, columns, counts.counts])

    rows, columns, counts = np.hstack(list(evaluator.over_counts([analyzer], cells_of)))
    listed = matrix.values != 0
    ours = _by_footprint(rows, columns, counts.astype(float))
    theirs = _by_footprint(
        matrix.rows[listed], matrix.columns[listed], np.abs(matrix.values[listed])
    )
    if any(len(alike) > len(ours.get(footprint, ())) for footprint, alike in theirs.items()):
        return None
    pairs = [pair for key, alike in theirs.items() for pair in zip(alike, ours[key], strict=False)]
    terms = arrays.take(statistics.terms, np.array([term for _, term in pairs])).to_pylist()
    return {column: term for (column, _), term in zip(pairs, terms, strict=True)}


def _by_footprint(rows: Ints, columns: Ints, sizes: Floats) -> dict[int, list[int]]:
    """Columns in the same documents differ only in their counts, so they are put in order of size:
    in their first document, and then in all."""
    order = np.lexsort((rows, columns))
    rows, sizes = rows[order], sizes[order]
    present, starts = np.unique(columns[order], return_index=True)
    marks = np.random.default_rng(0).integers(0, 2**63, int(rows.max(initial=0)) + 1)
    footprints, totals = np.add.reduceat(marks[rows], starts), np.add.reduceat(sizes, starts)
    groups: dict[int, list[int]] = defaultdict(list)
    ranked = np.lexsort((-totals, -sizes[starts]))
    for footprint, column in zip(
        footprints[ranked].tolist(), present[ranked].tolist(), strict=True
    ):
        groups[footprint].append(column)
    return groups
