"""What the modules for each library share: how a live object is run, and how it is labelled."""

from __future__ import annotations

import dataclasses
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib.metadata import version
from typing import Any

import numpy as np

from tfidf_explain import arrays
from tfidf_explain.analysis.analyzer import Analyzer
from tfidf_explain.formula.model import Formula
from tfidf_explain.presets.preset import not_modelled
from tfidf_explain.weighting.matrix import Matrix
from tfidf_explain.weighting.sample import Sample

Output = tuple[Sample, Matrix, Matrix]
"""Some documents, our weights for them, and a live object's own."""


class Runner(ABC):
    """Runs a live object, so that its own numbers can be set beside a formula's."""

    package: str
    takes_tokens = False
    """Whether the user cuts the text, so that any token parameters are still the same model."""
    doubt = ""
    """What else, besides the object, could make the numbers differ."""

    @property
    def library(self) -> str:
        """The installed library and its version."""
        return f"{self.package} {version(self.package)}"

    @abstractmethod
    def outputs(self, formula: Formula, sample: Sample) -> Iterator[Output]:
        """Our weights for a sample and the object's own, for each way of asking it."""


def with_origin(formula: Formula, **changes: Any) -> Formula:
    """The formula with its origin changed."""
    assert formula.origin is not None
    return formula.replace(origin=dataclasses.replace(formula.origin, **changes))


def as_fitted(formula: Formula, model: Any, runner: Runner, notes: Sequence[str]) -> Formula:
    """The formula as that of a fitted object, which prints by its class and refuses no corpus."""
    return with_origin(
        formula,
        text=f"<fitted {type(model).__name__}>",
        values=formula.values(),
        refusals={},
        notes=tuple(notes),
        model=model,
        runner=runner,
    )


def require_text(terms: Iterable[Any], model: Any) -> tuple[str, ...]:
    """A model's terms, which must all be strings."""
    terms = tuple(terms)
    if not all(isinstance(term, str) for term in terms):
        raise not_modelled(f"this {type(model).__name__}", "its terms are not all text")
    return tuple(map(str, terms))


def counted(formula: Formula, sample: Sample) -> list[dict[str, int]]:
    """Each document's count of each term, as a library that takes tokens would make them."""
    counts = sample.counts(Analyzer.of(formula))
    rows = Matrix(counts.terms, counts.offsets, counts.columns, counts.counts * 1.0).documents()
    return [{term: int(count) for term, count in row.items() if count} for row in rows]


def matrix_from_rows(rows: Sequence[Mapping[str, float]]) -> Matrix:
    """The matrix with these weights, by term, in each row."""
    terms, columns = arrays.encode(arrays.strings([term for row in rows for term in row]))
    offsets = arrays.offsets_of(np.array([len(row) for row in rows], np.int64))
    values = np.array([value for row in rows for value in row.values()], np.float64)
    return Matrix(terms, offsets, columns, values)
