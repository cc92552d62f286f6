"""Tells what kind of corpus the user has given, and opens it with the reader for that kind."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tfidf_explain.errors import InputError
from tfidf_explain.read.corpus.model import Corpus
from tfidf_explain.read.options import ReadOptions
from tfidf_explain.read.source import InputFile, PathLike, excerpt, open_source

SUFFIX_FORMATS = {
    **{name: name for name in ("csv", "tsv", "json", "jsonl", "xlsx", "parquet")},
    "tab": "tsv",
    "ndjson": "jsonl",
    "xlsm": "xlsx",
    "pq": "parquet",
}
_DEFAULTS = ReadOptions()
_FIRST_LOOK_BYTES = 2**16
_FIRST_LOOK_LINES = 50
_JSON_START = (
    rb'\s*+((\[\s*+)*+\{\s*+"[^"\n]*+"\s*+:'
    rb'|(\[\s*+)++"(?:[^"\\\n]|\\.)*+"\s*+[,\]]\s*+(["\[\],]|\Z))'
)
_CSV_HEADER = rb'(?i)(?=.*\b(text|content|body|review|sentence|message)\b)[\w"]*+([,;|][\w"]++)++'
_RECORD_MARKERS = {rb"\.I\s+[0-9]+": r"^\.I\s", rb"(?i)<doc[ >].*": "(?i)^<doc[ >]"}


def open_corpus(
    source: PathLike | Corpus | Iterable[Any], options: ReadOptions = _DEFAULTS
) -> Corpus:
    """Opens a file, a folder, `-` for standard input, or documents in memory.

    Files are read as their blocks are, so that a fault far into one is raised then.
    """
    if isinstance(source, Corpus):
        return source
    if isinstance(source, str | os.PathLike):
        corpus = _open_path(source, options)
    else:
        from tfidf_explain.read.corpus.memory import open_values

        options.refuse("the documents are not in a file", "split")
        corpus = open_values(source, options)
    if not has_documents(corpus):
        raise InputError(f"{corpus.name} has no documents.", "check that it is the right input")
    return corpus


def has_documents(corpus: Corpus) -> bool:
    """Whether a corpus has any document."""
    return any(len(block.load()) for block in corpus.blocks(_FIRST_LOOK_BYTES))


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
    if (is_folder and name != "-") or options.input_format == "files":
        from tfidf_explain.read.corpus.folder import open_folder

        return open_folder(name, options)
    return open_file(open_source(path, options.encoding), options)


def _looks_like_document(text: str) -> bool:
    if not text or re.search(r"[\n\x00]", text) or len(text) > 255:
        return True
    like_path = re.fullmatch(r"\.\w{1,8}", Path(text).suffix) or re.match(r"\S*[/\\]", text)
    return not like_path and re.search(r"\s|[^\x00-\u2fff]", text) is not None


def _format_of(source: InputFile, options: ReadOptions) -> str:
    if source.suffix in ("xls", "ods", "doc", "docx", "pdf", "zip", "bz2", "xz", "zst"):
        raise InputError(
            f"{source.name} is a .{source.suffix} file, which cannot be read.",
            "save or unpack it as text, CSV, JSON, xlsx or Parquet",
        )
    if options.split:
        return "lines"
    if source.suffix in SUFFIX_FORMATS:
        return SUFFIX_FORMATS[source.suffix]
    if options.column or options.id_column or options.no_header or options.quotes:
        form = "json" if re.match(_JSON_START, source.first_lines()) else "csv"
        return "parquet" if source.head.startswith(b"PAR1\x15") else form
    _require_plain_lines(source)
    return "lines"


def _require_plain_lines(source: InputFile) -> None:
    """Stops at a table, JSON or records, whose labels would otherwise become terms."""
    head = source.first_lines()
    lines = list(filter(None, map(bytes.strip, head.splitlines()[:_FIRST_LOOK_LINES]))) or [b""]
    [(tabs, rows)] = Counter(line.count(b"\t") for line in lines).most_common(1)
    marker = next((v for k, v in _RECORD_MARKERS.items() if re.fullmatch(k, lines[0])), None)
    if head[:_FIRST_LOOK_BYTES].lstrip()[:1] in b"[{" and re.match(_JSON_START, head):
        problem, flag = "starts like JSON", "--input-format json"
    elif tabs and rows > max(1, len(lines) * 0.75):
        problem, flag = f"looks like a table, with {tabs + 1} cells to a line", "--input-format tsv"
    elif b" " not in lines[0] and len(lines) > 1 and re.fullmatch(_CSV_HEADER, lines[0][:999]):
        problem, flag = "starts like the header of a table", "--input-format csv"
    elif marker:
        problem, flag = "looks like records that each start at a marker", f"--split '{marker}'"
    else:
        return
    raise InputError(
        f"{source.name} {problem}.",
        f"add {flag}; or, if each whole line is a document, --input-format lines",
    )


def open_file(source: InputFile, options: ReadOptions) -> Corpus:
    """Opens one file in the format that the options or its name give."""
    form = options.input_format or _format_of(source, options)
    if form != "lines":
        options.refuse(f"{source.name} is read as {form}", "split")
    if form in ("lines", "paragraphs"):
        from tfidf_explain.read.corpus.text import open_text

        what = f"{source.name}, read as text, has no columns"
        options.refuse(what, "column", "id_column", "no_header", "quotes")
        return open_text(source, options)
    if form in ("json", "jsonl"):
        from tfidf_explain.read.corpus.json_files import open_json, open_json_lines

        return (open_json if form == "json" else open_json_lines)(source, options)
    if form == "parquet":
        from tfidf_explain.read.corpus.parquet import open_parquet

        return open_parquet(source, options)
    from tfidf_explain.read.corpus.tabular import open_tabular

    return open_tabular(source, options)
