"""The names of the output formats. Imports nothing heavy, as `--help` needs it."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from tfidf_explain.errors import InputError

REPORTS = ("text", "json", "markdown", "html")
WEIGHTS = ("text", "json", "markdown", "html", "csv", "npz")
CHECKS = ("text", "json", "markdown", "junit", "github")

_ENDINGS = {".txt": "text", ".md": "markdown", ".htm": "html", ".xml": "junit"}


def format_for(path: Path, formats: Sequence[str]) -> str:
    """The one of `formats` that a file's name implies."""
    ending = path.suffix.lower()
    format = _ENDINGS.get(ending, ending.removeprefix("."))
    if format not in formats:
        raise InputError(
            f"cannot tell from the name {path} which format to write.",
            f"add --format, with one of {', '.join(formats)}",
        )
    return format
