"""`weights`, and its result."""

from __future__ import annotations

import io
from collections.abc import Iterator
from importlib import import_module
from typing import TYPE_CHECKING, Any, BinaryIO, Unpack

from tfidf_explain.api import inputs
from tfidf_explain.api.inputs import CorpusLike, FormulaLike, Options
from tfidf_explain.api.results import Report
from tfidf_explain.commands.explain import weights as core
from tfidf_explain.report import data
from tfidf_explain.report.formats import WEIGHTS

if TYPE_CHECKING:
    from scipy import sparse


class Weights(Report, core.Weights):
    formats = WEIGHTS
    _layout = "weights"

    @property
    def terms(self) -> list[str]:
        """The columns, in order."""
        return list(self.matrix.terms.to_pylist())

    @property
    def documents(self) -> list[dict[str, float]]:
        return list(self.matrix.documents())

    def to_scipy(self) -> sparse.csr_array[Any]:
        from scipy import sparse

        matrix = self.matrix
        shape = (matrix.n_rows, len(matrix.terms))
        return sparse.csr_array((matrix.values, matrix.columns, matrix.offsets), shape, copy=True)

    def to_dict(self) -> dict[str, Any]:
        documents: Iterator[dict[str, Any]] = self.matrix.documents()
        if not self.matrix.is_finite:
            documents = map(data.plain, documents)
        return {**super().to_dict(), "documents": list(documents)}

    def to_json(self) -> str:
        self._write(file := io.BytesIO(), "json")
        return file.getvalue().decode()

    def _write(self, file: BinaryIO, format: str) -> None:
        if format == "text":
            super()._write(file, format)
        else:
            getattr(import_module("tfidf_explain.report.export"), f"write_{format}")(self, file)


def weights(
    corpus: CorpusLike, formula: FormulaLike = "sklearn", **options: Unpack[Options]
) -> Weights:
    """The whole matrix under one formula."""
    chosen = inputs.as_formula(formula, options)
    with inputs.evaluating(corpus, options) as evaluator:
        return Weights.of(core.weights(evaluator, chosen))
