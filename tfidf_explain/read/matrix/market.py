"""Matrix Market files. scipy's reader would lose how many digits were printed."""

from __future__ import annotations

import re

import numpy as np
import pyarrow.compute as pc

from tfidf_explain.arrays import Ints, Strings, strings, take, to_numpy
from tfidf_explain.errors import InputError
from tfidf_explain.read.matrix.cells import matrix_from_cells
from tfidf_explain.read.matrix.model import Axis, ObservedMatrix
from tfidf_explain.read.matrix.printed import parse_numbers

BANNER = re.compile(r"\s*%%MatrixMarket", re.IGNORECASE)
_HEADER = re.compile(
    r"\s*%%MatrixMarket +matrix +(coordinate|array) +(real|double|(?:unsigned-)?integer|pattern)"
    r" +(general|symmetric)"
    r"(?:\s*+%[^\n]*+)*+\s+([0-9]{1,15})[ \t]+([0-9]{1,15})(?:[ \t]+([0-9]{1,15}))?\s",
    re.IGNORECASE,
)
_HINT = "write it again with scipy.io.mmwrite"


def read_market(text: str, name: str) -> ObservedMatrix:
    """Reads a coordinate or an array file. A pattern has a weight of 1 in each cell."""
    header = _HEADER.match(text)
    if not header or (header[1].lower() == "coordinate") != bool(header[6]):
        raise InputError(f"{name} lacks the header of a real Matrix Market matrix.", _HINT)
    height, width, symmetric = int(header[4]), int(header[5]), header[3].lower() == "symmetric"
    body = text[header.end() :].strip()
    words = pc.ascii_split_whitespace(strings([body])).flatten() if body else strings([])
    per_entry = 2 if header[2].lower() == "pattern" else 3
    if header[6]:
        expected = per_entry * int(header[6])
    else:
        expected = height * (height + 1) // 2 if symmetric else height * width
    if len(words) != expected:
        raise InputError(
            f"{name} has {len(words):,} numbers where its header promises {expected:,}.",
            "check that the file is not cut short",
        )
    if header[6]:
        rows, columns, *rest = (
            take(words, np.arange(at, expected, per_entry)) for at in range(per_entry)
        )
        words = rest[0] if rest else strings(["1"] * len(rows))
        rows, columns = _positions(rows, name), _positions(columns, name)
    elif symmetric:
        columns, rows = np.triu_indices(height)
    else:
        columns, rows = np.divmod(np.arange(expected), max(height, 1))
    printed = parse_numbers(words, lambda index: f"{name}, entry {index + 1}")
    if symmetric:
        off = np.flatnonzero(rows != columns)
        rows, columns = np.append(rows, columns[off]), np.append(columns, rows[off])
        printed = printed[np.append(np.arange(len(words)), off)]
    axes = Axis(height), Axis(width)
    return matrix_from_cells(
        name, "Matrix Market", axes, (rows, columns), printed, listed=bool(header[6])
    )


def _positions(words: Strings, name: str) -> Ints:
    try:
        return np.asarray(to_numpy(words.cast("int64")) - 1, np.int64)
    except ValueError:
        raise InputError(f"{name} has a row or column that is not a whole number.", _HINT) from None
