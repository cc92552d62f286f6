"""A sparse matrix of counts, a row for each document."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from tfidf_explain import arrays
from tfidf_explain.arrays import Ints, Strings

_CELLS_PER_CHUNK = 1 << 18


@dataclass(frozen=True, eq=False)
class Counts:
    terms: Strings
    offsets: Ints
    columns: Ints
    counts: Ints

    @classmethod
    def tally(
        cls, terms: Strings, rows: Ints, ids: Ints, n_rows: int, repeats: Ints | None = None
    ) -> Counts:
        """From the row and the term of each occurrence."""
        bits = len(terms).bit_length()
        key_type = np.uint32 if (n_rows + 1) << bits < 2**32 else np.int64
        keys = rows.astype(key_type)
        keys <<= bits
        keys |= ids.astype(key_type, copy=False)
        if repeats is None:
            keys.sort()
        else:
            order = np.argsort(keys)
            keys, repeats = keys[order], repeats[order]
        is_edge = np.ones(len(keys) + 1, np.bool_)
        np.not_equal(keys[1:], keys[:-1], out=is_edge[1:-1])
        edges = np.flatnonzero(is_edge)
        keys = keys[edges[:-1]]
        offsets = np.searchsorted(keys, np.arange(n_rows + 1, dtype=key_type) << bits)
        keys &= (1 << bits) - 1
        if repeats is None:
            return cls(terms, offsets, keys.astype(np.int32), np.diff(edges).astype(np.int32))
        return cls(
            terms, offsets, keys.astype(np.int32), np.diff(arrays.offsets_of(repeats)[edges])
        )

    @classmethod
    def stack(cls, parts: Sequence[Counts]) -> Counts:
        if len(parts) == 1:
            return parts[0]
        terms, renumberings = arrays.unite([part.terms for part in parts])
        return cls(
            terms,
            arrays.offsets_of(np.concatenate([np.diff(part.offsets) for part in parts])),
            np.concatenate([new[p.columns] for p, new in zip(parts, renumberings, strict=True)]),
            np.concatenate([part.counts for part in parts]),
        )

    @property
    def n_rows(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def rows(self) -> Ints:
        return arrays.rows_of(self.offsets)

    def between(self, start: int, stop: int) -> Counts:
        cells = slice(self.offsets[start], self.offsets[stop])
        offsets = self.offsets[start : stop + 1] - self.offsets[start]
        return Counts(self.terms, offsets, self.columns[cells], self.counts[cells])

    def spans(self) -> list[tuple[int, int]]:
        """Runs of rows small enough to be worked on in the processor's cache."""
        marks = np.searchsorted(self.offsets, np.arange(0, self.offsets[-1], _CELLS_PER_CHUNK))
        edges = sorted({0, *marks.tolist(), self.n_rows})
        return list(pairwise(edges))

    def chunks(self) -> Iterator[Counts]:
        return (self.between(*span) for span in self.spans())

    def with_cells(self, rows: Ints, terms: Sequence[str]) -> tuple[Counts, Ints]:
        """The same counts with these cells present, as zeros if need be, and where each one is."""
        all_terms, (_, columns) = arrays.unite([self.terms, arrays.strings(terms)])
        wider = Counts.tally(
            all_terms,
            np.concatenate([self.rows, rows]),
            np.concatenate([self.columns, columns]),
            self.n_rows,
            np.concatenate([self.counts, np.zeros(len(rows), np.int64)]),
        )
        return wider, np.searchsorted(wider.keys(), arrays.cell_keys(rows, columns))

    def keys(self) -> Ints:
        return arrays.cell_keys(self.rows, self.columns)

    def column(self, term: str) -> tuple[Ints, Ints]:
        """The rows that hold a term, and its count in each."""
        [index] = arrays.find(arrays.strings([term]), self.terms)
        cells = np.flatnonzero(self.columns == index)
        return np.searchsorted(self.offsets, cells, side="right") - 1, self.counts[cells]
