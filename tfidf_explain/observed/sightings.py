"""Values typed on the command line: `--saw TERM@DOC=VALUE` and `--idf TERM=VALUE`."""

from __future__ import annotations

import math

from tfidf_explain.corpus.batching import require_string
from tfidf_explain.corpus.source import excerpt
from tfidf_explain.errors import InputError
from tfidf_explain.observed.model import Sighting
from tfidf_explain.observed.printed import parse_number_list


def parse_sighting(text: str) -> Sighting:
    """The last `=` and the last `@` before it divide the parts, so a term may hold either."""
    cell, _, value = text.rpartition("=")
    term, _, doc = cell.rpartition("@")
    if not term or not doc.strip():
        raise InputError(
            f"--saw {excerpt(text)} is not TERM@DOC=VALUE.", "write it as in --saw 'cat@2=0.755'"
        )
    return _sighting("--saw", text, term, doc.strip(), value)


def parse_idf(text: str) -> Sighting:
    term, _, value = text.rpartition("=")
    if not term:
        raise InputError(
            f"--idf {excerpt(text)} is not TERM=VALUE.", "write it as in --idf 'cat=1.693'"
        )
    return _sighting("--idf", text, term, None, value)


def _sighting(flag: str, text: str, term: str, doc: str | None, number: str) -> Sighting:
    place = f"{flag} {excerpt(text)}"
    require_string(text, place)
    printed = parse_number_list([number], place)
    value, decimals = float(printed.values[0]), int(printed.decimals[0])
    exact = (value == 0 and decimals == 0) or not math.isfinite(value)
    return Sighting(term, doc, value, 0.0 if exact else float(f"1e{-decimals}"))
