"""Values typed on the command line: `--saw TERM@DOC=VALUE` and `--idf TERM=VALUE`."""

from __future__ import annotations

import math

from tfidf_explain.errors import InputError
from tfidf_explain.read.matrix.model import TypedValue
from tfidf_explain.read.matrix.printed import parse_number_list
from tfidf_explain.read.source import excerpt, require_string


def parse_weight(text: str) -> TypedValue:
    """Parses TERM@DOC=VALUE at its last `=` and last `@`, so that a term may hold either."""
    cell, _, value = text.rpartition("=")
    term, _, doc = cell.rpartition("@")
    if not term or not doc.strip():
        raise InputError(
            f"--saw {excerpt(text)} is not TERM@DOC=VALUE.", "write it as in --saw 'cat@2=0.755'"
        )
    return _typed_value("--saw", text, term, doc.strip(), value)


def parse_idf(text: str) -> TypedValue:
    """Parses TERM=VALUE at its last `=`."""
    term, _, value = text.rpartition("=")
    if not term:
        raise InputError(
            f"--idf {excerpt(text)} is not TERM=VALUE.", "write it as in --idf 'cat=1.693'"
        )
    return _typed_value("--idf", text, term, None, value)


def _typed_value(flag: str, text: str, term: str, doc: str | None, number: str) -> TypedValue:
    place = f"{flag} {excerpt(text)}"
    require_string(text, place)
    printed = parse_number_list([number], place)
    value, decimals = float(printed.values[0]), int(printed.decimals[0])
    exact = (value == 0 and decimals == 0) or not math.isfinite(value)
    return TypedValue(term, doc, value, 0.0 if exact else float(f"1e{-decimals}"))
