"""How to read a corpus. Imports nothing heavy, as `--help` needs it."""

from __future__ import annotations

from dataclasses import dataclass

from tfidf_explain.errors import InputError, suggest

INPUT_FORMATS = ("lines", "paragraphs", "csv", "tsv", "json", "jsonl", "xlsx", "parquet", "files")
QUOTES = ("csv", "none")


@dataclass(frozen=True)
class ReadOptions:
    """How to read a corpus. Each field is a flag of the same name."""

    input_format: str | None = None
    column: tuple[str, ...] = ()
    """Names, or positions from 1. A single one, or a number, is taken too."""
    id_column: str | None = None
    encoding: str | None = None
    keep_blank: bool = False
    no_header: bool = False
    quotes: str | None = None
    split: str | None = None

    def __post_init__(self) -> None:
        given: object = () if self.column is None else self.column
        columns = given if isinstance(given, list | tuple) else [given]
        object.__setattr__(self, "column", tuple(map(str, columns)))
        for flag, value, known in (
            ("--input-format", self.input_format, INPUT_FORMATS),
            ("--quotes", self.quotes, QUOTES),
        ):
            if value not in (None, *known):
                raise InputError(f"{flag} {value} is not known.", suggest(str(value), known))

    def refuse(self, what: str, *fields: str, hint: str = "leave it out") -> None:
        """Stops if any of these options was given for input to which it does not apply."""
        for name in fields:
            if getattr(self, name):
                raise InputError(f"--{name.replace('_', '-')} was given, but {what}.", hint)
