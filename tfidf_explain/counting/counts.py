"""A sparse matrix of counts, a row for each document."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from propcache.api import cached_property

from tfidf_explain import arrays
from tfidf_explain.arrays import Ints, Strings


@dataclass(frozen=True, eq=False)
class Counts:
    """How often each document has each term, as compressed sparse rows."""

    terms: Strings
    offsets: Ints
    columns: Ints
    counts: Ints

    @classmethod
    def tally(
        cls, terms: Strings, rows: Ints, ids: Ints, n_rows: int, repeats: Ints | None = None
    ) -> Counts:
        """Counts made from the row and the term of each occurrence."""
        bits = len(terms).bit_length()
        key_type: Any = np.uint32 if (n_rows + 1) << bits < 2**32 else np.int64
        keys: Ints = rows.astype(key_type)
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
        row_starts: Ints = np.arange(n_rows + 1, dtype=key_type) << bits
        offsets = np.searchsorted(keys, row_starts)
        keys &= (1 << bits) - 1
        if repeats is None:
            return cls(terms, offsets, keys.astype(np.int32), np.diff(edges).astype(np.int32))
        return cls(terms, offsets, keys.astype(np.int32), arrays.count_runs(repeats, edges))

    @classmethod
    def one_of_each(cls, terms: Strings) -> Counts:
        """One document that has each of these terms once."""
        size = len(terms)
        return cls(terms, np.array([0, size]), np.arange(size), np.ones(size, np.int32))

    @property
    def n_rows(self) -> int:
        """The number of documents."""
        return len(self.offsets) - 1

    @cached_property
    def rows(self) -> Ints:
        """Each cell's row."""
        return arrays.rows_of(self.offsets)

    def with_cells(self, rows: Ints, terms: Sequence[str]) -> tuple[Counts, Ints]:
        """The same counts with these cells present, as zeros if need be, and where each one is."""
        wanted, all_terms = arrays.strings(terms), self.terms
        columns = arrays.find(wanted, all_terms)
        if (columns < 0).any():
            all_terms, (_, columns) = arrays.unite([all_terms, wanted])
        keys, own = arrays.cell_keys(rows, columns), np.append(self.keys(), -1)
        cells = np.searchsorted(own[:-1], keys)
        if (own[cells] == keys).all():
            return self, cells
        wider = Counts.tally(
            all_terms,
            np.concatenate([self.rows, rows]),
            np.concatenate([self.columns, columns]),
            self.n_rows,
            np.concatenate([self.counts, np.zeros(len(rows), np.int64)]),
        )
        return wider, np.searchsorted(wider.keys(), keys)

    def pick(self, rows: Ints) -> Counts:
        """These rows alone, over the terms that they have."""
        sizes = self.offsets[rows + 1] - self.offsets[rows]
        cells = arrays.ranges(self.offsets[rows], sizes)
        is_used = np.zeros(len(self.terms), np.bool_)
        is_used[self.columns[cells]] = True
        columns = (np.cumsum(is_used, dtype=np.int32) - 1)[self.columns[cells]]
        terms = arrays.take(self.terms, np.flatnonzero(is_used))
        return Counts(terms, arrays.offsets_of(sizes), columns, self.counts[cells])

    def keys(self) -> Ints:
        """A number for each cell, which sorts by row and then by column."""
        return arrays.cell_keys(self.rows, self.columns)

    def columns_of(self, terms: Sequence[str]) -> dict[str, tuple[Ints, Ints]]:
        """For each of a few terms, the rows that hold it and its count in each."""
        indexes = arrays.find(arrays.strings(terms), self.terms)
        is_wanted = np.zeros(len(self.terms) + 1, np.bool_)
        is_wanted[indexes] = True
        one = len(terms) == 1  # comparing is several times faster than looking up
        cells = np.flatnonzero(self.columns == int(indexes[0]) if one else is_wanted[self.columns])
        rows, columns = arrays.rows_at(cells, self.offsets), self.columns[cells]
        own = (columns == index for index in indexes)
        return {t: (rows[at], self.counts[cells[at]]) for t, at in zip(terms, own, strict=True)}


def first_rows(blocks: Iterable[tuple[int, Counts]], terms: Strings) -> Ints:
    """The first row that holds each term, given blocks of counts and the row where each starts."""
    first = np.full(len(terms) + 1, np.iinfo(np.int64).max)  # the last is for other terms
    for start, counts in blocks:
        columns, cells = np.unique(counts.columns, return_index=True)
        found = arrays.find(counts.terms, terms)[columns]
        np.minimum.at(first, found, counts.rows[cells].astype(np.int64) + start)
    return first[:-1]
