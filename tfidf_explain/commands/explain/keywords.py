"""The heaviest terms of each document, and of the whole corpus."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from tfidf_explain import arrays
from tfidf_explain.arrays import Floats, Ints
from tfidf_explain.weighting.matrix import Matrix


@dataclass(frozen=True)
class Keyword:
    """A term, with its weights added up over the corpus."""

    term: str
    sum: float
    mean: float
    """Over every document, with 0 for those that lack it, so it ranks as the sum does."""
    documents: int
    """How many hold it."""


@dataclass(frozen=True)
class DocumentKeywords:
    """A document's heaviest terms."""

    doc: int
    id: str | None
    weights: Mapping[str, float]
    """The heaviest first."""
    other_terms: int
    tied: int
    """How many of the other terms weigh as much as the last that is listed."""


@dataclass(frozen=True)
class Keywords:
    """What `--top` asks for: the keywords of the documents named, or else of the corpus."""

    top: int
    by: str
    """sum for the corpus, and weight for documents."""
    terms: tuple[Keyword, ...] = ()
    tied: int = 0
    """How many terms that are left out have the same sum as the last that is listed."""
    documents: tuple[DocumentKeywords, ...] = ()


def heaviest(values: Floats, top: int, sign: float) -> tuple[Ints, int]:
    """The places of the `top` heaviest values, and how many others tie with the last of them.

    A `sign` of -1 is for a formula whose best weights are its lowest. Ties keep their order.
    """
    merits = np.where(np.isnan(values), -np.inf, sign * values)
    fractions, exponents = np.frexp(merits)
    merits = np.ldexp(fractions.round(12), exponents)  # so that rounding error breaks no tie
    order = np.argsort(-merits, kind="stable")
    best, rest = order[:top], order[top:]
    return best, int(np.count_nonzero(merits[rest] == merits[best[-1]])) if len(best) else 0


def of_corpus(matrix: Matrix, top: int, sign: float) -> Keywords:
    """The terms whose weights add up to most."""
    df = np.bincount(matrix.columns, minlength=len(matrix.terms))
    held = np.flatnonzero(df)
    sums = np.bincount(matrix.columns, matrix.values, len(matrix.terms))[held] + 0.0
    best, tied = heaviest(sums, top, sign)
    terms = arrays.take(matrix.terms, held[best]).to_pylist()
    numbers = (sums[best], sums[best] / matrix.n_rows, df[held[best]])
    return Keywords(top, "sum", tuple(map(Keyword, terms, *(x.tolist() for x in numbers))), tied)


def of_document(row: Matrix, doc: int, id: str | None, top: int, sign: float) -> DocumentKeywords:
    """The heaviest terms of a matrix of one row."""
    best, tied = heaviest(row.values, top, sign)
    terms = arrays.take(row.terms, row.columns[best]).to_pylist()
    weights = dict(zip(terms, (row.values[best] + 0.0).tolist(), strict=True))
    return DocumentKeywords(doc, id, weights, len(row.values) - len(best), tied)
