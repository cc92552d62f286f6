"""How to read a corpus. Imports nothing heavy, as `--help` needs it."""

from __future__ import annotations

from dataclasses import dataclass

INPUT_FORMATS = ("lines", "paragraphs", "csv", "tsv", "json", "jsonl", "xlsx", "parquet")


@dataclass(frozen=True)
class ReadOptions:
    """How to read a corpus. Each field is a flag of the same name."""

    input_format: str | None = None
    column: str | None = None
    id_column: str | None = None
    encoding: str | None = None
    keep_blank: bool = False
