"""What fitting leaves: which terms are kept, their df, N and the corpus's averages."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from propcache.api import cached_property

from tfidf_explain import arrays
from tfidf_explain.analysis.tokenizers import lengths_of
from tfidf_explain.arrays import Ints, Mask, Strings
from tfidf_explain.counting import hashing
from tfidf_explain.counting.statistics import Statistics
from tfidf_explain.errors import FormulaError
from tfidf_explain.formula.model import DEFAULTS, Formula

T = TypeVar("T")

DROPPED_BY = (None, "fit", "vocabulary", "min_df", "max_df", "min_cf", "max_features")
"""The parameter that drops a term, or None for one that is kept."""

_REMEMBERED = 16


@dataclass(frozen=True)
class TermStats:
    """What the vocabulary knows of some terms."""

    df: Ints
    cf: Ints
    dropped_by: Ints
    """Indexes into DROPPED_BY."""
    column: Ints | None = None
    """Under hashing, equal for terms that collide."""
    sign: Ints | None = None
    """Under hashing with signs, what each term's count is multiplied by."""

    @cached_property
    def kept(self) -> Mask:
        """Whether each term is in the vocabulary."""
        return np.equal(self.dropped_by, 0)


@dataclass(frozen=True)
class Tie:
    """Terms with the same rank at the `max_features` cut, of which only some fit."""

    value: int
    kept: tuple[str, ...]
    dropped: tuple[str, ...]


class Vocabulary:
    """The terms that a formula keeps of a corpus, with their statistics.

    `first_documents` gives the first document of each of some terms, for gensim's way with ties.
    """

    def __init__(
        self,
        formula: Formula,
        statistics: Statistics,
        first_documents: Callable[[Strings], Ints] | None = None,
    ) -> None:
        self._formula, self._first_documents = formula, first_documents
        self._fixed = None if formula.n_features else formula.vocabulary
        self.statistics = statistics.including(self._fixed.terms) if self._fixed else statistics
        left_out = 0 if formula.count_empty_documents else statistics.n_empty
        self._n_measured = statistics.n_counted - left_out
        self.n_docs = formula.n_docs or self._n_measured + statistics.n_elsewhere
        self._cut: tuple[Ints, Ints] | None = None
        self._own = TermStats(self.statistics.df, self.statistics.cf, self._dropped_by())
        self._first_documents = None  # or it would keep the whole evaluator in memory
        self._remembered: dict[Hashable, tuple[object, Any]] = {}

    @property
    def kept(self) -> Mask:
        """Whether each of `statistics.terms` is in the vocabulary."""
        return self._own.kept

    @property
    def size(self) -> int:
        """How many terms are kept."""
        return int(np.count_nonzero(self.kept))

    def terms(self) -> Strings:
        """The kept terms in column order: as given, or else sorted."""
        if self._fixed:
            return arrays.strings(self._fixed.terms)
        return arrays.take(self.statistics.terms, self.statistics.sorted(np.flatnonzero(self.kept)))

    def term_stats(self, terms: Strings) -> TermStats:
        """The df and total count of any terms, known or not, and whether each is kept."""
        if terms is self.statistics.terms:
            return self._own
        return self.remember("term_stats", terms, lambda: self._look_up(terms))

    def remember(self, name: Hashable, about: object, compute: Callable[[], T]) -> T:
        """Caches a value that every block of a matrix would otherwise compute again."""
        key = (name, id(about))
        entry = self._remembered.get(key)
        if entry is None:
            if len(self._remembered) >= _REMEMBERED:
                self._remembered.clear()
            entry = self._remembered[key] = (about, compute())
        result: T = entry[1]
        return result

    def variable(self, name: str) -> float:
        """The value of a variable that describes the whole corpus, such as N."""
        return (
            self.n_docs if name == "N" else self.remember(name, None, lambda: self._measure(name))
        )

    @cached_property
    def tie(self) -> Tie | None:
        """The tie that `max_features` cuts through, if there is one."""
        if self._cut is None or not self._formula.max_features:
            return None
        candidates, scores = self._cut
        kept = self.kept[candidates]
        tied = scores == scores[kept].min()
        if kept[tied].all():
            return None
        inside, outside = (
            tuple(sorted(arrays.take(self.statistics.terms, candidates[tied & side]).to_pylist()))
            for side in (kept, ~kept)
        )
        return Tie(int(scores[kept].min()), inside, outside)

    def _measure(self, name: str) -> float:
        df, cf = self.statistics.df[self.kept], self.statistics.cf[self.kept]
        if name == "largest_df":
            return int(df.max(initial=0))
        if name == "avg_distinct_unpruned":
            df = self.statistics.df
        if name.startswith("avg_distinct"):
            return int(df.sum()) / max(self._n_measured + self.statistics.n_elsewhere, 1)
        if name == "avg_characters":
            cf = cf * (lengths_of(self.statistics.terms)[self.kept] + 1)
        return int(cf.sum()) / max(self._n_measured, 1)

    def _look_up(self, terms: Strings) -> TermStats:
        column = sign = None
        if scheme := self._formula.hashing:
            sign = hashing.signs_of(terms, scheme)
            terms, column = hashing.columns_of(terms, scheme)
        found = self.statistics.find(terms)
        if column is not None:
            found = found[column]
        unseen = "vocabulary" if self._fixed else "fit"
        is_kept = not self._fixed and self._formula.unseen in ("keep", "zero")
        known = found >= 0

        def of_each(values: Ints, otherwise: int) -> Ints:
            result = np.full(len(found), otherwise, values.dtype)
            result[known] = values[found[known]]
            return result

        dropped_by = of_each(self._own.dropped_by, 0 if is_kept else DROPPED_BY.index(unseen))
        return TermStats(
            of_each(self._own.df, 0), of_each(self._own.cf, 0), dropped_by, column, sign
        )

    def _dropped_by(self) -> Ints:
        formula, statistics = self._formula, self.statistics
        dropped_by = np.zeros(len(statistics.terms), np.int8)
        if self._fixed:
            listed = arrays.find(statistics.terms, arrays.strings(self._fixed.terms))
            dropped_by[listed < 0] = DROPPED_BY.index("vocabulary")
            return dropped_by
        if formula.min_cf > 1:
            dropped_by[statistics.cf < formula.min_cf] = DROPPED_BY.index("min_cf")
        # A share is of the documents counted, so that `n_docs` changes N and nothing else.
        n_docs = self._n_measured + statistics.n_elsewhere
        most = formula.max_df.documents(n_docs)
        if formula.max_df != DEFAULTS["max_df"]:  # a table's df can be above its N
            dropped_by[statistics.df > most] = DROPPED_BY.index("max_df")
        least = formula.min_df.documents(n_docs)
        if formula.floor_min_df:
            least = int(least)
        dropped_by[statistics.df < least] = DROPPED_BY.index("min_df")
        scores = statistics.df if formula.rank_by == "df" else statistics.cf
        if formula.keep_terms:
            spared = arrays.find(statistics.terms, arrays.strings(formula.keep_terms.terms)) >= 0
            dropped_by[spared] = 0
            scores = np.where(spared, max(n_docs, scores.max(initial=0)), scores)
        candidates = np.flatnonzero(dropped_by == 0)
        if formula.max_features is not None and len(candidates) > formula.max_features:
            self._cut = candidates, scores[candidates]
            dropped_by[candidates] = DROPPED_BY.index("max_features")
            dropped_by[self._top(candidates, scores, formula.max_features)] = 0
        return dropped_by

    def _top(self, candidates: Ints, scores: Ints, how_many: int) -> Ints:
        ties = self._formula.ties
        if not ties.startswith("numpy") and how_many:
            lowest = np.partition(scores[candidates], -how_many)[-how_many]
            candidates = candidates[scores[candidates] >= lowest]
            if ties == "all" or len(candidates) == how_many:
                return np.asarray(candidates)
        if not ties.endswith("first_seen"):
            candidates = self.statistics.sorted(candidates)[:: -1 if ties == "descending" else 1]
        if ties == "first_seen_document" and how_many:
            candidates = self._by_first_document(candidates)
        if ties.startswith("numpy"):
            # The very sort that scikit-learn runs, on the same type: it is not stable.
            dtype = self._formula.dtype if ties == "numpy" else "int64"
            order = (-scores[candidates].astype(dtype)).argsort()
        else:
            order = np.argsort(-scores[candidates], kind="stable")
        top: Ints = candidates[order[:how_many]]
        return top

    def _by_first_document(self, candidates: Ints) -> Ints:
        if self._first_documents is None:
            raise FormulaError(
                f"keep_n={self._formula.max_features} cuts through terms of equal df, "
                "and which of them gensim keeps is not modelled here.",
                "give the dictionary's terms as vocabulary=[...]",
            )
        first = self._first_documents(arrays.take(self.statistics.terms, candidates))
        return candidates[np.argsort(first, kind="stable")]
