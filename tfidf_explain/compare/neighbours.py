"""Whether documents keep their nearest neighbour by cosine."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tfidf_explain.arrays import Mask
from tfidf_explain.weighting.matrix import Matrix

_TIE = 1e-6


@dataclass(frozen=True)
class Neighbours:
    """How many documents have another nearest neighbour under B than under A."""

    documents: int
    """How many were searched, each among the others."""
    changed: int
    example: tuple[int, int, int] | None
    """A document, and its nearest under A and under B; 0 stands for none."""


def compare_neighbours(a: Matrix, b: Matrix, numbers: list[int]) -> Neighbours:
    """Searches the rows of each matrix, which are the documents with these numbers."""
    near_a, near_b = _nearest(a), _nearest(b)
    changed = np.flatnonzero(~(near_a & near_b).any(axis=1))
    example = None
    if len(changed):
        row, named = changed[0], [*numbers, 0]
        example = (numbers[row], named[near_a[row].argmax()], named[near_b[row].argmax()])
    return Neighbours(len(numbers), len(changed), example)


def _nearest(matrix: Matrix) -> Mask:
    """For each document, all that tie for nearest. A last column stands for sharing no term."""
    from scipy import sparse

    values = np.nan_to_num(matrix.values.astype(float), posinf=0, neginf=0)
    shape = (matrix.n_rows, max(len(matrix.terms), 1))
    rows = sparse.csr_array((values, matrix.columns, matrix.offsets), shape=shape)
    products = (rows @ rows.T).toarray()
    lengths = np.sqrt(products.diagonal())
    cosines = products / np.maximum(np.outer(lengths, lengths), 1e-300)
    np.fill_diagonal(cosines, 0)
    best = cosines.max(axis=1, keepdims=True)
    return np.hstack([(cosines >= best * (1 - _TIE)) & (best > 1e-12), best <= 1e-12])
