"""Tells what kind of matrix a file holds, by its first bytes."""

from __future__ import annotations

import re
from dataclasses import replace

from tfidf_explain.errors import InputError
from tfidf_explain.read.corpus.json_files import parse_json
from tfidf_explain.read.matrix.binary import read_npy, read_npz
from tfidf_explain.read.matrix.console import reader_for
from tfidf_explain.read.matrix.frames import read_frame
from tfidf_explain.read.matrix.in_memory import from_mappings
from tfidf_explain.read.matrix.literals import without_prompts
from tfidf_explain.read.matrix.long_frames import read_long_frame
from tfidf_explain.read.matrix.markdown import MARKDOWN_RULE, read_markdown
from tfidf_explain.read.matrix.market import BANNER, read_market
from tfidf_explain.read.matrix.model import ObservedMatrix
from tfidf_explain.read.matrix.series import SERIES_FOOTER, read_bare_series, read_series
from tfidf_explain.read.matrix.tables import HEADER_NAMES, read_table
from tfidf_explain.read.source import InputFile, PathLike, open_source
from tfidf_explain.read.table import is_delimited, is_workbook, open_table

_HEAD_BYTES = 2**16
_NOTEBOOK_FOOTER = re.compile(r"^[0-9]++ rows × [0-9]++ columns", re.MULTILINE)
_JSON_START = re.compile(r'\s*+(\[\s*+)?\{\s*+["}]')


def read_matrix(path: PathLike, encoding: str | None = None) -> ObservedMatrix:
    """Reads a table, a NumPy, scipy, Parquet, Matrix Market or JSON file, or pasted output."""
    source = open_source(path, encoding)
    if source.head.startswith(b"\x93NUMPY") or source.suffix == "npy":
        return read_npy(source)
    if source.suffix == "npz" or (source.head.startswith(b"PK") and b".npy" in source.head):
        return read_npz(source)
    if source.head.startswith(b"PAR1\x15") or source.suffix in ("parquet", "pq"):
        from tfidf_explain.read.matrix.parquet import read_parquet

        return read_parquet(source)
    if is_workbook(source):
        return read_table(open_table(source, HEADER_NAMES, workbook=True))
    head = next(source.chunks(_HEAD_BYTES), b"").decode()[:_HEAD_BYTES]
    if BANNER.match(head):
        return read_market(without_prompts(source.text()), source.name)
    if _JSON_START.match(head):
        return _read_json(source)
    if MARKDOWN_RULE.search(head):
        return read_markdown(without_prompts(source.text()), source.name)
    if SERIES_FOOTER.search(without_prompts(head)):
        return read_series(without_prompts(source.text()), source.name)
    if read := reader_for(without_prompts(head)):
        return read(without_prompts(source.text()), source.name)
    return _read_rows(source, head)


def _read_json(source: InputFile) -> ObservedMatrix:
    value = parse_json(source.text(), source.name)
    documents = value.get("documents") if isinstance(value, dict) else value
    if not isinstance(documents, list):
        raise InputError(
            f"{source.name} has no list of documents.",
            'write {"documents": [{"term": 0.5}]}, as the weights command does',
        )
    ours = isinstance(value, dict) and "version" in value  # always at full precision
    return from_mappings(documents, source.name, "JSON", printed=not ours)


def _read_rows(source: InputFile, head: str) -> ObservedMatrix:
    """Rows whose cells are parted by a separator or, failing that, by spaces."""
    if is_delimited(source, HEADER_NAMES) and not _NOTEBOOK_FOOTER.search(head):
        return read_table(open_table(source, HEADER_NAMES, workbook=False))
    text = without_prompts(source.text())
    if SERIES_FOOTER.search(text):
        return read_series(text, source.name)
    for read in (read_long_frame, read_bare_series, read_frame):
        if frame := read(text, source.name):
            return frame
    spaced = open_table(source, HEADER_NAMES, workbook=False, separators=" ")
    if spaced.header[0] == "#" and len(spaced.header) > 1:  # as np.savetxt writes a header
        spaced = replace(spaced, header=spaced.header[1:])
    return read_table(replace(spaced, kind="table"))
