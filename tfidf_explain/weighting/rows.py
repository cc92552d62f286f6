"""Counts seen through a vocabulary: the variables that expressions read."""

from __future__ import annotations

from typing import Any

import numpy as np
from propcache.api import cached_property

from tfidf_explain import arrays
from tfidf_explain.analysis.tokenizers import lengths_of
from tfidf_explain.arrays import Floats, Ints, Mask
from tfidf_explain.counting.counts import Counts
from tfidf_explain.weighting.pooling import pooled
from tfidf_explain.weighting.vocabulary import Vocabulary


class CountedRows:
    """Some documents' counts, with what a vocabulary knows of their terms.

    Dropped terms and zero counts keep their cells, so that every stage lines up with `counts`
    and a cell without a weight can be explained like any other."""

    def __init__(self, counts: Counts, vocabulary: Vocabulary, unseen: str) -> None:
        self.unseen = unseen
        self.counts = counts
        self.vocabulary = vocabulary
        self.term_stats = vocabulary.term_stats(counts.terms)
        self.kept: Mask = self.term_stats.kept[counts.columns]
        """Cells whose term is in the vocabulary."""
        self.count: Ints = counts.counts
        """What tf is taken of: under hashing, the count of the whole column, with any signs."""
        self.listed: Mask = self.kept & (counts.counts > 0)
        """Cells that the matrix lists."""
        self.member: Mask = self.listed
        """Cells that make up the document's vector: under hashing, one for each column."""
        self.pooled: Ints = np.zeros(0, np.int64)
        self._of_terms: dict[str, Ints] = {}
        self._of_rows: dict[str, Floats] = {}
        if self.term_stats.column is not None:
            self._merge_collisions(self.term_stats.column)
        elif unseen == "pool":
            self.pooled, self.count = pooled(counts, self.kept)
            self.kept[self.pooled] = True

    @cached_property
    def is_plain(self) -> bool:
        """Whether every cell is part of its document's vector."""
        return bool(self.member.all())

    def take_lengths(self, lengths: Floats) -> None:
        """Sets the documents' lengths, where they were not measured in tokens."""
        self._of_rows["length"] = lengths

    def of_terms(self, name: str) -> Ints:
        """The `df` or the `cf` of each cell's term."""
        if name not in self._of_terms:
            self._of_terms[name] = getattr(self.term_stats, name)[self.counts.columns]
        return self._of_terms[name]

    def of_rows(self, name: str) -> Floats:
        """A variable such as `length`, for each document."""
        if name not in self._of_rows:
            self._of_rows[name] = self._measure(name)
        return self._of_rows[name]

    def spread(self, of_rows: Any) -> Any:
        """A value for each cell, from one for each row."""
        return np.repeat(of_rows, np.diff(self.counts.offsets))

    def members_only(self, of_cells: Any) -> Any:
        """The values, with 0 for cells that are no part of their document's vector."""
        return of_cells if self.is_plain else np.where(self.member, of_cells, 0)

    def total(self, of_cells: Any, combine: np.ufunc = np.add) -> Floats:
        """The sum, or another combination, of the values in each document's vector."""
        return arrays.reduce_runs(combine, self.members_only(of_cells), self.counts.offsets)

    def total_in_any_order(self, sizes: Floats) -> Floats:
        """Each row's sum of values that are not negative, whatever the order of its cells.

        Each value is split into two parts that add up without rounding (Demmel and Nguyen)."""
        with np.errstate(all="ignore"):
            most = self.total(sizes, np.maximum) * np.diff(self.counts.offsets)
            bound = self.spread(np.ldexp(1.0, np.frexp(most)[1]))
            coarse = sizes + bound - bound
            bound *= 2.0**-27
            total = self.total(coarse) + self.total(sizes - coarse + bound - bound)
            is_finite = np.isfinite(total)
            return total if is_finite.all() else np.where(is_finite, total, self.total(sizes))

    def _measure(self, name: str) -> Floats:
        match name:
            case "length":
                return self.total(self.count)
            case "distinct":
                return self.total(self.member)
            case "max_count":
                return self.total(self.count, np.maximum)
            case "mean_count":
                return self.of_rows("length") / np.maximum(self.of_rows("distinct"), 1)
            case "doc_max_df":
                return self.total(self.of_terms("df"), np.maximum)
        terms = self.counts.terms
        lengths = self.vocabulary.remember("lengths", terms, lambda: lengths_of(terms))
        return self.total(self.count * (lengths[self.counts.columns] + 1.0))

    def _merge_collisions(self, column_of_term: Ints) -> None:
        keys = arrays.cell_keys(self.counts.rows, column_of_term[self.counts.columns])
        _, first, group = np.unique(keys, return_index=True, return_inverse=True)
        sign, counts = self.term_stats.sign, self.counts.counts
        signed = counts if sign is None else counts * sign[self.counts.columns]
        self.count = np.bincount(group, signed).astype(np.int64)[group]
        self.member = np.zeros(len(keys), np.bool_)
        self.member[first] = True
        self.member &= self.kept & (self.count != 0)
