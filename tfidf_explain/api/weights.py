"""`weights`, and its result."""

from __future__ import annotations

import io
from collections.abc import Iterator
from importlib import import_module
from typing import TYPE_CHECKING, Any, BinaryIO, Unpack

from tfidf_explain.api import inputs
from tfidf_explain.api.inputs import CorpusLike, Docs, FormulaLike, Options
from tfidf_explain.api.results import Report
from tfidf_explain.commands.explain import weights as core
from tfidf_explain.report import data
from tfidf_explain.report.formats import WEIGHTS

if TYPE_CHECKING:
    from scipy import sparse


class Weights(Report, core.Weights):
    """A formula's matrix, with its keywords and worked tables if they were asked for."""

    formats = WEIGHTS
    _layout = "weights"

    @property
    def terms(self) -> list[str]:
        """The columns, in order."""
        return list(self.matrix.terms.to_pylist())

    @property
    def documents(self) -> list[dict[str, float]]:
        """A `{term: weight}` for each row."""
        return list(self.matrix.documents())

    def to_scipy(self) -> sparse.csr_array[Any]:
        """The matrix, whose columns are `terms`."""
        from scipy import sparse

        matrix = self.matrix
        shape = (matrix.n_rows, len(matrix.terms))
        return sparse.csr_array((matrix.values, matrix.columns, matrix.offsets), shape, copy=True)

    def to_dict(self) -> dict[str, Any]:
        """The same as the command's JSON."""
        documents: Iterator[dict[str, Any]] = self.matrix.documents()
        if not self.matrix.is_finite:
            documents = map(data.plain, documents)
        return {**super().to_dict(), "documents": list(documents)}

    def to_json(self) -> str:
        """The command's JSON, with every cell."""
        self._write(file := io.BytesIO(), "json")
        return file.getvalue().decode()

    def _write(self, file: BinaryIO, format: str) -> None:
        if format in ("text", "markdown", "html"):
            super()._write(file, format)
        else:
            getattr(import_module("tfidf_explain.report.export"), f"write_{format}")(self, file)


def weights(
    corpus: CorpusLike | None = None,
    formula: FormulaLike = "sklearn",
    *,
    docs: Docs = None,
    top: int | None = None,
    steps: bool = False,
    **options: Unpack[Options],
) -> Weights:
    """The matrix under one formula: every row, or those of `docs`.

    `top` adds that many keywords of each of `docs`, or else of the corpus. `steps` adds the worked
    tables, from the counts to the weights.
    """
    chosen = inputs.as_formula(formula, options)
    with inputs.evaluating(corpus, options, [chosen]) as evaluator:
        return Weights.of(core.weights(evaluator, chosen, inputs.several(docs), top, steps))
