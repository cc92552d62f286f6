"""From whatever the user has to a corpus."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tfidf_explain.errors import InputError, suggest
from tfidf_explain.read.corpus.columns import refuse_columns
from tfidf_explain.read.corpus.model import Corpus
from tfidf_explain.read.options import INPUT_FORMATS, ReadOptions
from tfidf_explain.read.source import InputFile, PathLike, excerpt, open_source

_DEFAULTS = ReadOptions()
_FIRST_LOOK_BYTES = 2**16
_SUFFIX_FORMATS = {
    **{name: name for name in ("csv", "tsv", "json", "jsonl", "xlsx", "parquet")},
    "tab": "tsv",
    "ndjson": "jsonl",
    "xlsm": "xlsx",
    "pq": "parquet",
}
_JSON_START = re.compile(rb'\s*(\[\s*)+["{]|\s*\{\s*"')


def open_corpus(
    source: PathLike | Corpus | Iterable[Any], options: ReadOptions = _DEFAULTS
) -> Corpus:
    """Opens a file, a folder, `-` for standard input, or documents in memory.

    Files are read as their blocks are, so that a fault far into one is raised then.
    """
    if isinstance(source, Corpus):
        return source
    if options.input_format not in (None, *INPUT_FORMATS):
        raise InputError(
            f"--input-format {options.input_format} is not a known format.",
            suggest(str(options.input_format), INPUT_FORMATS),
        )
    if isinstance(source, str | os.PathLike):
        corpus = _open_path(source, options)
    else:
        from tfidf_explain.read.corpus.memory import open_values

        corpus = open_values(source, options)
    if not any(len(block.load()) for block in corpus.blocks(_FIRST_LOOK_BYTES)):
        raise InputError(f"{corpus.name} has no documents.", "check that it is the right input")
    return corpus


def _open_path(path: PathLike, options: ReadOptions) -> Corpus:
    name = os.fsdecode(path)
    # Unlike pathlib's, these answer False for a string that is too long to be a path.
    exists, is_folder = os.path.lexists(name), os.path.isdir(name)  # noqa: PTH112
    if not exists and isinstance(path, str) and _looks_like_document(name):
        raise InputError(
            f"{excerpt(name)} is not a file. Is it a single string where a list of documents "
            "was meant?",
            "pass a list such as [text], or the path of a file",
        )
    if is_folder and name != "-":
        from tfidf_explain.read.corpus.folder import open_folder

        return open_folder(name, options)
    source = open_source(path, options.encoding)
    return _open_file(source, options.input_format or _format_of(source), options)


def _looks_like_document(text: str) -> bool:
    if not text or re.search(r"[\n\x00]", text) or len(text) > 255:
        return True
    like_path = re.fullmatch(r"\.\w{1,8}", Path(text).suffix) or re.match(r"\S*[/\\]", text)
    return not like_path and re.search(r"\s|[^\x00-\u2fff]", text) is not None


def _format_of(source: InputFile) -> str:
    if source.suffix in _SUFFIX_FORMATS:
        return _SUFFIX_FORMATS[source.suffix]
    if source.suffix in ("xls", "ods", "doc", "docx", "pdf", "zip", "bz2", "xz", "zst"):
        raise InputError(
            f"{source.name} is a .{source.suffix} file, which cannot be read.",
            "save or unpack it as text, CSV, JSON, xlsx or Parquet",
        )
    if source.suffix != "txt" and _JSON_START.match(next(source.chunks(2**10), b"")[: 2**10]):
        raise InputError(
            f"{source.name} starts like JSON, but has no extension to say so.",
            "use --input-format json, jsonl or lines",
        )
    return "lines"


def _open_file(source: InputFile, form: str, options: ReadOptions) -> Corpus:
    if form in ("lines", "paragraphs"):
        from tfidf_explain.read.corpus.text import open_lines, open_paragraphs

        refuse_columns(f"{source.name}, read as {form},", options, "add --input-format csv")
        return (open_lines if form == "lines" else open_paragraphs)(source, options)
    if form in ("json", "jsonl"):
        from tfidf_explain.read.corpus.json_files import open_json, open_json_lines

        return (open_json if form == "json" else open_json_lines)(source, options)
    if form == "parquet":
        from tfidf_explain.read.corpus.parquet import open_parquet

        return open_parquet(source, options)
    from tfidf_explain.read.corpus.tabular import open_tabular

    return open_tabular(source, options, workbook=form == "xlsx")
