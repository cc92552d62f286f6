"""Tells what kind of matrix a file holds, by its content."""

from __future__ import annotations

import re
from dataclasses import replace

from tfidf_explain.errors import InputError
from tfidf_explain.read.corpus.json_files import parse_json
from tfidf_explain.read.delimited import is_delimited
from tfidf_explain.read.matrix.binary import read_npy, read_npz
from tfidf_explain.read.matrix.frames import BOXED, R_INDEX, SHAPE, read_boxed, read_spaced
from tfidf_explain.read.matrix.lines import SCIPY, is_labelled, read_labelled, read_scipy
from tfidf_explain.read.matrix.literals import without_prompts
from tfidf_explain.read.matrix.market import BANNER, read_market
from tfidf_explain.read.matrix.model import ObservedMatrix
from tfidf_explain.read.matrix.nested import from_nested
from tfidf_explain.read.matrix.pasted import PRINTED_VALUE, read_printed
from tfidf_explain.read.matrix.series import SERIES_FOOTER, read_bare_series, read_series
from tfidf_explain.read.matrix.tables import HEADER_NAMES, read_table
from tfidf_explain.read.source import InputFile, PathLike, open_source
from tfidf_explain.read.table import is_workbook, open_table

_HEAD_CHARACTERS = 2**16
_JSON_START = re.compile(r'\s*+(\[\s*+)?\{\s*+["}]')
_PRINTED = (
    (BOXED, read_boxed),
    (SERIES_FOOTER, read_series),
    (SCIPY, read_scipy),
    (PRINTED_VALUE, read_printed),
)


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
        return read_table(open_table(source, HEADER_NAMES))
    head = without_prompts(source.first_lines().decode()[:_HEAD_CHARACTERS])
    if BANNER.match(head):
        return read_market(without_prompts(source.text()), source.name)
    if _JSON_START.match(head) and (matrix := _read_json(source)):
        return matrix
    for mark, read in _PRINTED:
        if mark.search(head):
            return read(without_prompts(source.text()), source.name)
    return _read_rows(source, head)


def _read_json(source: InputFile) -> ObservedMatrix | None:
    """None unless it is one JSON value. The reader of printed values takes the rest, but slower."""
    try:
        value = parse_json(source.text(), source.name)
    except InputError as error:
        if "not valid JSON" not in error.message:
            raise
        return None
    ours = isinstance(value, dict) and "version" in value and "documents" in value
    return from_nested(value, source.name, "JSON", printed=not ours)  # ours is at full precision


def _read_rows(source: InputFile, head: str) -> ObservedMatrix:
    """Rows whose cells are parted by words, by a separator or by spaces."""
    if is_labelled(head):
        return read_labelled(without_prompts(source.text()), source.name)
    if not SHAPE.search(head) and not R_INDEX.search(head) and is_delimited(source, HEADER_NAMES):
        return read_table(open_table(source, HEADER_NAMES))
    text = without_prompts(source.text())
    if SERIES_FOOTER.search(text):
        return read_series(text, source.name)
    for read in (read_bare_series, read_spaced):
        if matrix := read(text, source.name):
            return matrix
    spaced = open_table(source, HEADER_NAMES, separators=" ")
    if spaced.header[0] == "#" and len(spaced.header) > 1:  # as np.savetxt writes a header
        spaced = replace(spaced, header=spaced.header[1:])
    return read_table(spaced)
