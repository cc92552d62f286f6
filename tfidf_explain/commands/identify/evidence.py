"""Observed numbers, placed in the corpus."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tfidf_explain.arrays import Floats, Ints, Mask, Strings
from tfidf_explain.errors import InputError
from tfidf_explain.formula.model import Formula
from tfidf_explain.weighting.matrix import Matrix

IDF = 0
"""The document number of an idf, which belongs to none."""

NOISE = 1e-11  # of double precision, relative
FLOAT32_NOISE = 3e-7
SCREENED = slice(14)
GAP_BITS = 200  # the misfit of a vocabulary that shares no term with the user's
_WORST_MISFIT = 2.0**20


@dataclass(frozen=True)
class Reading:
    """One way to take the user's numbers, and what it costs in simplicity."""

    bits: float = 0.0
    slips: tuple[str, ...] = ()
    assumptions: tuple[str, ...] = ()
    counting: Formula | None = None
    """The tokens and vocabulary that the columns were assumed to come from."""
    n_docs: int | None = None
    """The N that this reading implies, if it is not the corpus's."""
    is_last_resort: bool = False
    is_one_row: bool = False
    doubt: InputError | None = None
    """What is wrong with the matrix's shape, unless a formula explains the whole of it."""

    @property
    def is_plain(self) -> bool:
        return not (self.slips or self.n_docs or self.is_last_resort)

    def then(self, later: Reading) -> Reading:
        return Reading(
            self.bits + later.bits,
            (*self.slips, *later.slips),
            (*self.assumptions, *later.assumptions),
            later.counting or self.counting,
            later.n_docs or self.n_docs,
            self.is_last_resort or later.is_last_resort,
            self.is_one_row or later.is_one_row,
            self.doubt or later.doubt,
        )


@dataclass(frozen=True, eq=False)
class Evidence:
    terms: tuple[str, ...]
    docs: Ints
    values: Floats
    units: Floats
    """The most telling cells come first, as only those are screened."""
    reading: Reading = Reading()
    is_spelled_exactly: bool = False
    """Whether terms are a program's own labels, rather than typed by a person."""
    matrix: Matrix | None = None
    """The matrix of which the cells here are a sample."""
    columns: Strings | None = None
    """Terms that are known to be in the vocabulary."""
    columns_are_all: bool = False

    @classmethod
    def of(cls, cells: Sequence[tuple[str, int, float, float]], **rest: object) -> Evidence:
        terms, docs, values, units = zip(*cells, strict=True) if cells else ((), (), (), ())
        numbers = np.array(docs, np.int64), np.array(values, float), np.array(units, float)
        return cls(terms, *numbers, **rest)  # type: ignore[arg-type]

    def read_as(self, reading: Reading, **changes: object) -> Evidence:
        return replace(self, reading=self.reading.then(reading), **changes)  # type: ignore[arg-type]

    @property
    def is_whole(self) -> bool:
        return self.matrix is not None and self.matrix.zero_unit < np.inf

    @cached_property
    def is_idf(self) -> Mask:
        return np.equal(self.docs, IDF)

    @cached_property
    def is_zero(self) -> Mask:
        return np.equal(self.values, 0)

    @cached_property
    def sizes(self) -> Floats:
        """What rounding noise scales with: 0 for a value that is not finite."""
        return np.nan_to_num(np.abs(self.values), posinf=0)

    @cached_property
    def allowance(self) -> Floats:
        """How far a value that is right to its printed digits can be."""
        allowance: Floats = self.units * 0.5000001 + self.sizes * NOISE + 1e-12
        return allowance

    @cached_property
    def distinct(self) -> Ints:
        """One cell for each different value other than zero."""
        telling = np.flatnonzero(~self.is_zero & np.isfinite(self.values))
        return np.sort(telling[np.unique(self.values[telling], return_index=True)[1]])

    @cached_property
    def loose_allowance(self) -> Floats:
        """The same, if the arithmetic was in float32."""
        noise: Floats = self.sizes * FLOAT32_NOISE
        return self.allowance + noise

    def misfit(self, errors: Floats) -> Floats:
        """In bits: how much coarser the screened values must be for these errors to fit."""
        with np.errstate(over="ignore"):
            ratios = errors[..., SCREENED] / self.loose_allowance[SCREENED]
        misfit: Floats = np.log2(np.clip(ratios, 1, _WORST_MISFIT, out=ratios).prod(axis=-1))
        return misfit

    def errors(self, predicted: Floats, cells: slice = slice(None)) -> Floats:
        values = self.values[cells]
        with np.errstate(invalid="ignore"):
            errors: Floats = np.abs(predicted - values)
        if np.isfinite(values).all():
            return np.nan_to_num(errors, copy=False, nan=np.inf, posinf=np.inf)
        is_same = (predicted == values) | (np.isnan(predicted) & np.isnan(values))
        return np.where(is_same, 0, np.nan_to_num(errors, nan=np.inf, posinf=np.inf))
