"""Results as the API returns them: frozen data that can also show itself."""

from __future__ import annotations

import io
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, ClassVar, Self

from tfidf_explain.diagnosis import diff, explain, grid, presets, weights
from tfidf_explain.diagnosis.identify import result as identify
from tfidf_explain.errors import InputError
from tfidf_explain.report import data
from tfidf_explain.report.blocks import Block
from tfidf_explain.report.files import PathLike, replacing
from tfidf_explain.report.formats import REPORTS, WEIGHTS, format_for

if TYPE_CHECKING:
    from scipy import sparse


class Report:
    formats: ClassVar[tuple[str, ...]] = REPORTS
    _layout: ClassVar[str]

    @classmethod
    def of(cls, result: object) -> Self:
        return cls(**vars(result))

    def to_dict(self) -> dict[str, Any]:
        """Equal to the command's JSON."""
        return data.to_dict(self)

    def to_text(self, width: int = 80, colour: bool = False) -> str:
        from tfidf_explain.report import terminal

        return terminal.render(self._blocks(), width, colour)

    def to_json(self) -> str:
        return data.dumps(self.to_dict()) + "\n"

    def to_markdown(self) -> str:
        from tfidf_explain.report import markdown

        return markdown.render(self._blocks())

    def to_html(self) -> str:
        """One self-contained page."""
        from tfidf_explain.report import html

        return html.render_page(self._blocks())

    def write(self, file: BinaryIO, format: str) -> None:
        if format not in self.formats:
            raise InputError(
                f"there is no format {format!r} here.", f"use {', '.join(self.formats)}"
            )
        self._write(file, format)

    def save(self, path: PathLike, format: str | None = None) -> None:
        """In the format that the name implies. The file is replaced whole or not at all."""
        format = format or format_for(Path(path), self.formats)
        with replacing(path) as file:
            self.write(file, format)

    def __str__(self) -> str:
        return self.to_text().removesuffix("\n")

    __repr__ = __str__

    def _repr_html_(self) -> str:
        from tfidf_explain.report import html

        return html.render_fragment(self._blocks())

    def _write(self, file: BinaryIO, format: str) -> None:
        file.write(getattr(self, f"to_{format}")().encode())

    def _blocks(self) -> list[Block]:
        return list(import_module(f"tfidf_explain.report.layout.{self._layout}").layout(self))


class Explanation(Report, explain.Explanation):
    _layout = "explain"


class Grid(Report, grid.Grid):
    _layout = "grid"


class Diff(Report, diff.Diff):
    _layout = "diff"


class Identification(Report, identify.Identification):
    _layout = "identify"


class Formulas(Report, presets.Formulas):
    _layout = "presets"


class Weights(Report, weights.Weights):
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
