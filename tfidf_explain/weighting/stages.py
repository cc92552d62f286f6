"""The weighting itself: tf, idf, raw weight, norm, weight."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from propcache.api import cached_property

from tfidf_explain import arrays
from tfidf_explain.arrays import Floats, Ints
from tfidf_explain.counting import hashing
from tfidf_explain.formula import variables
from tfidf_explain.formula.expression import Expression
from tfidf_explain.formula.model import Formula
from tfidf_explain.formula.values import Hashing, StoredIdf, is_opaque
from tfidf_explain.weighting import lucene
from tfidf_explain.weighting.arithmetic import Scope, evaluate
from tfidf_explain.weighting.rows import CountedRows

_NEGLIGIBLE = 1e-12  # below this, `nonzero` takes a weight for 0


@dataclass(frozen=True)
class Measure:
    """A size of a vector: `finish` of the sum of `part` of its entries. Each `part` is
    multiplicative, which lets a grid get all tf × idf pairs from one matrix product."""

    part: Callable[[Any], Any]
    finish: Callable[[Any], Any] = np.asarray


MEASURES = {
    "l1": Measure(np.abs),
    "l2": Measure(np.square, np.sqrt),
    "nonzero": Measure(lambda values: (np.abs(values) > _NEGLIGIBLE).astype(np.float64)),
}


@dataclass(frozen=True, eq=False)
class Weighting:
    """One formula on some rows. Each stage is worked out when it is first asked for."""

    formula: Formula
    rows: CountedRows
    avg_l2: float = 0.0

    def variable(self, name: str) -> Any:
        """A variable's value: one, or one for each row or each cell, as its name implies."""
        if name in variables.CONSTANTS:
            return getattr(self.formula, name)
        if name == "N" and self.formula.n_docs:
            return self.formula.n_docs
        if name in variables.OF_CORPUS:
            statistics = self.rows.vocabulary.statistics
            if name == "avg_length" and statistics.given_avg_length:
                return statistics.given_avg_length
            return np.nan if statistics.lacks(name) else self.rows.vocabulary.variable(name)
        if name in variables.OF_TERM:
            return self.rows.of_terms(name)
        if name in variables.OF_DOCUMENT:
            values = self.rows.of_rows(name)
            is_stored = name == "length" and self.formula.stored_length != "exact"
            return (
                lucene.STORED_LENGTHS[self.formula.stored_length](values) if is_stored else values
            )
        if name in MEASURES:
            with np.errstate(over="ignore"):
                parts = MEASURES[name].part(self.measured)
            return MEASURES[name].finish(self.rows.total_in_any_order(parts))
        return self.rows.count if name == "count" else getattr(self, name)

    @cached_property
    def tf(self) -> Floats:
        """Each cell's term frequency, with any boost."""
        tf = self.bare_tf if self.formula.boost == 1 else self.bare_tf * self.formula.boost
        return self._where_valued(self._stored(tf))

    @cached_property
    def bare_tf(self) -> Floats:
        """Each cell's term frequency, before any boost."""
        return self._of_cells(self._evaluate(self.formula.tf, self._cell_scope))

    @cached_property
    def bare_idf(self) -> Floats:
        """Each cell's idf, with its offset and before any floor."""
        return self._of_cells(self._idf_over(self._cell_scope, self.rows.counts.terms, self._take))

    @cached_property
    def idf(self) -> Floats:
        """Each cell's idf, with its offset and any floor."""
        formula, rows, idf = self.formula, self.rows, self.bare_idf
        if formula.idf is None:
            return self._stored(idf)
        if formula.idf_floor:
            floor = self._evaluate(formula.idf_floor, self.variable)
            idf = np.where(idf <= 0 if formula.floor_zero_idf else idf < 0, floor, idf)
        if least_df := max(formula.idf_min_df, rows.unseen == "zero"):
            idf = np.where(rows.of_terms("df") < least_df, 0, idf)
        if len(rows.pooled):
            idf = idf.copy()
            idf[rows.pooled] = self.mean_idf
        return self._stored(idf)

    @property
    def mean_idf(self) -> float:
        """The vocabulary's mean idf, before any floor."""
        return self.rows.vocabulary.remember(("mean_idf", self.formula), None, self._mean_idf)

    @cached_property
    def raw(self) -> Floats:
        """Each cell's tf × idf."""
        with np.errstate(all="ignore"):
            if self.formula.rounding == "by_subtraction":
                return self._where_valued(
                    lucene.by_subtraction(self.formula, self._cell_scope, self.bare_tf, self.idf)
                )
            return self._where_valued(self.tf * self.idf)

    @property
    def measured(self) -> Floats:
        """The vector that the norm measures."""
        return self.tf if self.formula.norm_before_idf else self.raw

    @cached_property
    def norm(self) -> Floats:
        """What each document's raw weights are divided by."""
        return np.broadcast_to(self.divisor(self.variable), self.rows.counts.n_rows)

    @cached_property
    def weight(self) -> Floats:
        """Each cell's final weight."""
        if self.formula.norm is None:
            return self.raw
        with np.errstate(all="ignore"):
            return self._where_valued(self._stored(self.raw / self.rows.spread(self.norm)))

    @property
    def fitted_n_docs(self) -> int | None:
        """N. None for a fitted model that neither keeps it nor lets it be solved for."""
        formula = self.formula
        if not is_opaque(formula.fit):
            if isinstance(formula.idf, StoredIdf):
                return formula.idf.n_docs
            if formula.idf is None and is_opaque(formula.vocabulary):
                return None
        return self.rows.vocabulary.n_docs

    def fitted_df(self, cell: int) -> int | None:
        """The df of a cell's term among the documents that were fitted, if N is known."""
        idf, counts = self.formula.idf, self.rows.counts
        if self.fitted_n_docs is None:
            return None
        if not isinstance(idf, StoredIdf) or idf.df is None:
            return int(self.rows.of_terms("df")[cell])
        place = self._places_in(idf, counts.terms)[counts.columns[cell]]
        return int(idf.df[place]) if place >= 0 else None

    def bare_norm(self, scope: Scope) -> Any:
        """The value of the norm's expression, which may be 0."""
        if self.formula.norm is None:
            return np.float64(1)
        return evaluate(self.formula.norm, scope, self.formula.log_base)

    def divisor(self, scope: Scope) -> Any:
        """The norm, or 1 where it is 0, which leaves a document's weights as they are."""
        norm = self.bare_norm(scope)
        return np.where(norm == 0, 1, norm)

    @cached_property
    def valued(self) -> Any:
        """The cells that have a weight; the rest are 0 whatever the arithmetic says."""
        rows = self.rows
        return rows.kept if self.formula.absent_terms == "scored" else rows.kept & (rows.count != 0)

    def _where_valued(self, values: Floats) -> Floats:
        return values if self.rows.is_plain else np.where(self.valued, values, 0)

    def _cell_scope(self, name: str) -> Any:
        value = self.variable(name)
        return self.rows.spread(value) if name in variables.OF_DOCUMENT else value

    def _take(self, of_terms: Any) -> Any:
        return of_terms[self.rows.counts.columns]

    def _of_cells(self, values: Any) -> Floats:
        of_cells: Floats = values if values.ndim else np.broadcast_to(values, len(self.rows.count))
        return of_cells

    def _stored(self, values: Floats) -> Floats:
        if values.dtype == self.formula.dtype:
            return values
        with np.errstate(over="ignore"):
            return values.astype(self.formula.dtype)

    def _evaluate(self, expression: Expression, scope: Scope) -> Any:
        single = self.formula.rounding == "every_operation"
        dtype = self.formula.dtype if single else "float64"
        return evaluate(expression, scope, self.formula.log_base, dtype)

    def _idf_over(self, scope: Scope, terms: arrays.Strings, take: Callable[[Any], Any]) -> Any:
        idf = self.formula.idf
        if idf is None:
            return np.float64(1)
        if isinstance(idf, StoredIdf):
            found = take(self._places_in(idf, terms))
            values = np.where(found >= 0, idf.values[found], self._evaluate(idf.otherwise, scope))
        else:
            values = self._evaluate(idf, scope)
        return values + self.formula.idf_offset if self.formula.idf_offset else values

    def _places_in(self, idf: StoredIdf, terms: arrays.Strings) -> Ints:
        """Where each term is among the stored values, or -1."""

        def look_up() -> Ints:
            if isinstance(idf.terms, Hashing):
                return hashing.column_numbers(terms, idf.terms)
            return arrays.find(terms, arrays.strings(idf.terms.terms))

        return self.rows.vocabulary.remember(idf, terms, look_up)

    def _mean_idf(self) -> float:
        vocabulary = self.rows.vocabulary
        statistics, kept = vocabulary.statistics, vocabulary.kept

        def scope(name: str) -> Any:
            if name in variables.OF_TERM:
                return getattr(statistics, name)[kept]
            return self.variable("largest_df" if name == "doc_max_df" else name)

        if not vocabulary.size:
            return 0.0
        with np.errstate(all="ignore"):
            idf = self._idf_over(scope, statistics.terms, lambda of_terms: of_terms[kept])
            return float(np.mean(idf, dtype=np.float64))
