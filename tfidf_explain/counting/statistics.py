"""What a corpus says about each term. Statistics of parts merge into those of the whole."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from tfidf_explain import arrays
from tfidf_explain.analysis.pieces import folded
from tfidf_explain.arrays import Ints, Strings
from tfidf_explain.counting import hashing
from tfidf_explain.counting.counts import Counts
from tfidf_explain.formula.values import Hashing

_FEW = 32
_SIEVED_BELOW = 4  # terms are sieved if the vocabulary is this many times as large
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def _hashes_of(terms: Strings) -> Any:
    """A 32-bit hash of each term's first and last eight bytes."""
    offsets, data = arrays.offsets_in(terms), arrays.bytes_in(terms)
    padded, offsets = np.zeros(len(data) + 16, np.uint8), offsets - offsets[0]
    padded[8:-8] = data
    eights = np.ndarray(len(padded) - 7, "<u8", padded.data, strides=(1,))
    beyond = (64 - 8 * np.minimum(np.diff(offsets), 8)).astype(np.uint64)
    heads, tails = eights[8:][offsets[:-1]] << beyond, eights[offsets[1:]] >> beyond
    mixed = (heads ^ heads >> 32) * _MIXER + tails
    return ((mixed ^ mixed >> 32) * _MIXER >> 32).astype(np.int64)


@dataclass(frozen=True, eq=False)
class Statistics:
    """Each term's df and total count in some documents, and how many those are."""

    terms: Strings
    """In order of first appearance."""
    df: Ints
    cf: Ints
    n_counted: int
    n_empty: int
    """Documents without tokens."""
    n_elsewhere: int = 0
    """Documents that count in N but that a table of counts does not show."""
    given_avg_length: float | None = None
    """The whole collection's, where it came with a table of counts."""

    @classmethod
    def of(cls, counts: Counts, scheme: Hashing | None = None) -> Statistics:
        """The statistics of some counts: of their terms or, under hashing, of their columns."""
        if scheme:
            names, column = hashing.columns_of(counts.terms, scheme)
            columns = column[counts.columns]
            counts = Counts.tally(names, counts.rows, columns, counts.n_rows, counts.counts)
        columns, size = counts.columns.astype(np.intp), len(counts.terms)
        df = np.bincount(columns, minlength=size)
        cf = np.bincount(columns, counts.counts, size).astype(np.int64)
        n_empty = int(np.count_nonzero(np.diff(counts.offsets) == 0))
        return cls(counts.terms, df, cf, counts.n_rows, n_empty)

    @classmethod
    def merge(cls, parts: Sequence[Statistics]) -> Statistics:
        """The statistics of all the parts' documents together."""
        if len(parts) == 1:
            return parts[0]
        terms, renumberings = arrays.unite([part.terms for part in parts])
        df, cf = np.zeros(len(terms), np.int64), np.zeros(len(terms), np.int64)
        for part, columns in zip(parts, renumberings, strict=True):
            np.add.at(df, columns, part.df)
            np.add.at(cf, columns, part.cf)
        counted = [part for part in parts if part.n_counted]
        return cls(
            terms,
            df,
            cf,
            sum(part.n_counted for part in parts),
            sum(part.n_empty for part in parts),
            sum(part.n_elsewhere for part in parts),
            counted[0].given_avg_length if len(counted) == 1 else None,
        )

    def find(self, terms: Strings) -> Ints:
        """The index of each term, or -1. Hashing the whole vocabulary again for each block would
        take longer than all the weighing, so a sieve first leaves those that could be wanted."""
        if len(terms) * _SIEVED_BELOW >= len(self.terms):
            return arrays.find(terms, self.terms)
        wanted = np.sort(_hashes_of(terms)) << 32
        wanted = wanted[np.diff(wanted, prepend=wanted[:1] - 1) != 0]
        starts, stops = (np.searchsorted(self._sieve, x) for x in (wanted, wanted | 2**32 - 1))
        likely = np.sort(self._sieve[arrays.ranges(starts, stops - starts)].astype(np.int32))
        found: Ints = np.append(likely, -1)[arrays.find(terms, arrays.take(self.terms, likely))]
        return found

    def sorted(self, wanted: Ints) -> Ints:
        """These indexes, in their terms' order."""
        if len(wanted) * _FEW < len(self.terms):
            return wanted[arrays.sort_order(arrays.take(self.terms, wanted))]
        is_wanted = np.zeros(len(self.terms), np.bool_)
        is_wanted[wanted] = True
        return self._order[is_wanted[self._order]]

    @cached_property
    def folded_terms(self) -> Strings:
        """The terms without letter case or Unicode form."""
        return folded(self.terms)

    @cached_property
    def _order(self) -> Ints:
        return arrays.sort_order(self.terms)

    @cached_property
    def _sieve(self) -> Ints:
        """Each term's hash in the high 32 bits and its index in the low ones, sorted."""
        keys: Ints = _hashes_of(self.terms) << 32 | np.arange(len(self.terms))
        keys.sort()
        return keys

    def exchanging(self, old: Statistics, new: Statistics) -> Statistics:
        """With some documents counted in another way. New terms come last."""
        undone = Statistics(old.terms, -old.df, -old.cf, -old.n_counted, -old.n_empty)
        change = Statistics.merge([undone, new])
        places = self.find(change.terms)
        fresh = np.flatnonzero(places < 0)
        places[fresh] = len(self.terms) + np.arange(len(fresh))
        df, cf = (np.pad(values, (0, len(fresh))) for values in (self.df, self.cf))
        df[places] += change.df
        cf[places] += change.cf
        left = np.flatnonzero(df)
        terms = arrays.take(arrays.concat([self.terms, arrays.take(change.terms, fresh)]), left)
        return Statistics(terms, df[left], cf[left], self.n_counted, self.n_empty + change.n_empty)

    def lacks(self, variable: str) -> bool:
        """Whether this is an average over documents of which a table of counts shows only some."""
        is_given = variable == "avg_length" and self.given_avg_length is not None
        return variable.startswith("avg_") and self.n_elsewhere > 0 and not is_given

    def including(self, terms: Sequence[str]) -> Statistics:
        """With these terms too, at a df of 0 where they are new."""
        zeros = np.zeros(len(terms), np.int64)
        return Statistics.merge([self, Statistics(arrays.strings(terms), zeros, zeros, 0, 0)])

    def as_given(self, df: Mapping[str, int] | None, n_docs: int | None) -> Statistics:
        """With the df and N that came with a table of counts in place of the table's own."""
        given = self
        if df:
            given = self.including(list(df))
            values = [df.get(term, 0) for term in given.terms.to_pylist()]
            given = dataclasses.replace(given, df=np.array(values, np.int64))
        return dataclasses.replace(given, n_elsewhere=(n_docs or self.n_counted) - self.n_counted)
