"""A whole matrix as JSON, CSV or .npz, written a part at a time."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tfidf_explain import arrays
from tfidf_explain.arrays import Strings
from tfidf_explain.commands.explain.keywords import Keywords
from tfidf_explain.commands.explain.weights import Weights
from tfidf_explain.errors import InputError
from tfidf_explain.report import data
from tfidf_explain.weighting.matrix import Matrix

_CELLS_PER_PART = 1 << 19
_PADDED_TERMS_BYTES = 64 << 20


def write_json(weights: Weights, file: BinaryIO) -> None:
    """Writes the result's keys, and then a `{term: weight}` for each document."""
    head = data.dumps(data.to_dict(weights)).removesuffix("\n}")
    file.write(f'{head},\n  "documents": [\n'.encode())
    # One line for each term, since JSON has no bare line feed inside a string.
    lines = json.dumps(weights.matrix.terms.to_pylist(), ensure_ascii=False, separators=("\n", ":"))
    keys = arrays.strings(data.escape_invisible(lines[1:-1]).split("\n"))
    for first_row, part in _parts(weights.matrix):
        values = _numbers(part)
        if not part.is_finite:
            values = pc.replace_substring_regex(values, "^(-?[a-z]+)$", r'"\1"')
        cells = _join(arrays.take(keys, part.columns), ": ", values)
        rows = pa.LargeListArray.from_arrays(arrays.to_arrow(part.offsets), cells)
        objects = _join(",\n    {", pc.binary_join(rows, _scalar(", ")), "}")
        file.write(arrays.bytes_in(objects)[0 if first_row else 2 :].data)
    file.write(b"\n  ]\n}\n")


def write_csv(weights: Weights, file: BinaryIO) -> None:
    """Writes a line for each listed cell, or for each keyword. A wide table would be dense."""
    _refuse_views(weights, "csv", has_keywords=True)
    if weights.keywords:
        file.write("".join(_keyword_lines(weights.keywords)).encode())
        return
    file.write(b"doc,term,weight\n")
    terms = arrays.strings([_csv_field(term) for term in weights.matrix.terms.to_pylist()])
    for first_row, part in _parts(weights.matrix):
        rows = range(first_row, first_row + part.n_rows)
        names = [
            _csv_field(weights.ids[n] if weights.ids else str(weights.number_of(n))) for n in rows
        ]
        docs = arrays.take(arrays.strings(names), arrays.rows_of(part.offsets))
        lines = _join(docs, ",", arrays.take(terms, part.columns), ",", _numbers(part), "\n")
        file.write(arrays.bytes_in(lines).data)


def write_npz(weights: Weights, file: BinaryIO) -> None:
    """Writes what `scipy.sparse.load_npz` reads, with the terms beside it for `numpy.load`."""
    _refuse_views(weights, "npz", has_keywords=False)
    matrix = weights.matrix
    arrays.release_memory()  # millions of n-grams need it as Python strings
    terms = matrix.terms.to_pylist()
    named = {"terms_json": np.array(json.dumps(terms, ensure_ascii=False).encode())}
    # An array of strings pads each to the longest, so one long token can make it gigabytes.
    if 4 * len(terms) * max(map(len, terms), default=0) <= _PADDED_TERMS_BYTES:
        named["terms"] = np.array(terms, np.str_)
    np.savez(
        file,
        format=np.array(b"csr"),
        shape=np.array([matrix.n_rows, len(terms)]),
        data=matrix.values,
        indices=matrix.columns,
        indptr=matrix.offsets.astype(np.int32 if len(matrix.columns) < 2**31 else np.int64),
        **named,  # type: ignore[arg-type]
    )


def _refuse_views(weights: Weights, format: str, has_keywords: bool) -> None:
    if weights.steps or (weights.keywords and not has_keywords):
        flag = "--steps" if weights.steps else "--top"
        raise InputError(
            f"{format} has no place for {flag}.", "use --format text, markdown, html or json"
        )


def _keyword_lines(keywords: Keywords) -> Iterator[str]:
    yield "doc,term,weight\n" if keywords.documents else "term,sum,mean,documents\n"
    for each in keywords.terms:
        yield f"{_csv_field(each.term)},{each.sum!r},{each.mean!r},{each.documents}\n"
    for document in keywords.documents:
        name = _csv_field(str(document.doc) if document.id is None else document.id)
        for term, weight in document.weights.items():
            yield f"{name},{_csv_field(term)},{weight!r}\n"


def _parts(matrix: Matrix) -> Iterator[tuple[int, Matrix]]:
    marks = np.searchsorted(matrix.offsets, np.arange(0, matrix.offsets[-1], _CELLS_PER_PART))
    edges = sorted({0, *marks.tolist(), matrix.n_rows})
    for start, stop in pairwise(edges):
        yield start, matrix.between(start, stop)


def _numbers(part: Matrix) -> Strings:
    values = part.values.astype(np.float64) + 0.0
    array = pa.Array.from_buffers(pa.float64(), len(values), [None, pa.py_buffer(values)])
    return array.cast(pa.large_string())


def _scalar(text: str) -> Any:
    return arrays.strings([text])[0]


def _join(*pieces: Strings | str) -> Strings:
    operands = [_scalar(piece) if isinstance(piece, str) else piece for piece in pieces]
    return pc.binary_join_element_wise(*operands, _scalar(""))


def _csv_field(text: str) -> str:
    if text.isalnum():
        return text
    if re.match(r"[=+\-@\t\r']", text):
        text = "'" + text  # a spreadsheet would run it as a formula
    return '"' + text.replace('"', '""') + '"'
