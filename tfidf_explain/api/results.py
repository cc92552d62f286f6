"""What every result of the API can do, beyond holding its frozen data."""

from __future__ import annotations

from importlib import import_module
from pathlib import Path
from typing import Any, BinaryIO, ClassVar, Self

from tfidf_explain.api.keywords import naming_keywords
from tfidf_explain.errors import InputError
from tfidf_explain.report import data
from tfidf_explain.report.blocks import Block
from tfidf_explain.report.files import PathLike, replacing
from tfidf_explain.report.formats import REPORTS, format_for


class Report:
    """A result that can be written as text, JSON, Markdown or HTML."""

    formats: ClassVar[tuple[str, ...]] = REPORTS
    _layout: ClassVar[str]

    @classmethod
    def of(cls, result: object) -> Self:
        """The report of a command's plain result."""
        return cls(**vars(result))

    def to_dict(self) -> dict[str, Any]:
        """The same as the command's JSON."""
        return data.to_dict(self)

    def to_text(self, width: int = 80, colour: bool = False) -> str:
        """The report for a terminal of this many columns."""
        from tfidf_explain.report import terminal

        return terminal.render(self._blocks(), width, colour)

    def to_json(self) -> str:
        """The result as JSON, with every digit."""
        return data.dumps(self.to_dict()) + "\n"

    def to_markdown(self) -> str:
        """The report as GitHub-flavoured Markdown."""
        from tfidf_explain.report import markdown

        return markdown.render(self._blocks())

    def to_html(self) -> str:
        """The report as one self-contained page."""
        from tfidf_explain.report import html

        return html.render_page(self._blocks())

    def write(self, file: BinaryIO, format: str) -> None:
        """Writes one of `formats` to an open binary file."""
        if format not in self.formats:
            raise InputError(
                f"there is no format {format!r} here.", f"use {', '.join(self.formats)}"
            )
        self._write(file, format)

    @naming_keywords
    def save(self, path: PathLike, format: str | None = None) -> None:
        """Writes the format that the name implies. A file is replaced whole or not at all."""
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
