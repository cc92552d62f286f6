"""The baseline file: a record for each corpus, as JSON with one value to a line."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from tfidf_explain.errors import InputError

FORMAT = "tfidf-explain baseline"
VERSION = 1
CELL_BUCKETS = 512
SKETCH_ROWS, SKETCH_BUCKETS = 4, 256

_LARGEST_NUMBER = 1e200


@dataclass(frozen=True)
class Record:
    """What a baseline keeps of one corpus under one formula."""

    place: str
    """A digest of the way from the baseline to the corpus."""
    documents: int
    text: str
    """A digest of the documents."""
    preset: str
    parameters: Mapping[str, str]
    library: str
    cells: int
    cell_sums: Mapping[str, float]
    term_totals: Mapping[str, float]
    """The heaviest terms, each by its digest."""
    term_sketch: Mapping[str, float]
    """All other terms."""


def dumps(records: Sequence[Record]) -> bytes:
    """The content of a baseline file with these records."""
    corpora = [asdict(record) for record in sorted(records, key=lambda record: record.place)]
    document = {"format": FORMAT, "version": VERSION, "corpora": corpora}
    return json.dumps(document, indent=1, allow_nan=False).encode() + b"\n"


def loads(data: bytes, name: str) -> list[Record]:
    """The records in a baseline file's content. `name` is for errors."""
    try:
        document = json.loads(data)
    except (ValueError, RecursionError):
        document = None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError(
            f"{name} is not a baseline.",
            "name another file or, if it is a damaged baseline, delete it and run with --update",
        )
    version, corpora = document.get("version"), document.get("corpora")
    if _is_count(version) and version != VERSION and version:
        raise InputError(
            f"{name} is a baseline of format version {version}, and this release reads {VERSION}.",
            "upgrade tfidf-explain",
        )
    if not _is_count(version) or not version:
        raise _damaged(name, "version")
    if not isinstance(corpora, list) or not all(isinstance(each, dict) for each in corpora):
        raise _damaged(name, "corpora")
    for each in corpora:
        for key, is_valid in _FIELDS.items():
            if not is_valid(each.get(key)):
                raise _damaged(name, key)
    return [Record(**{key: each[key] for key in _FIELDS}) for each in corpora]


def _damaged(name: str, key: str) -> InputError:
    return InputError(
        f"the baseline {name} is damaged: {key} is missing or not valid.",
        "restore it, or delete it and run with --update",
    )


def _is_count(value: Any) -> bool:
    return type(value) is int and 0 <= value < 2**63


def _is_text(value: Any) -> bool:
    return isinstance(value, str) and value.isprintable()


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < _LARGEST_NUMBER


def _table(is_key: Callable[[str], object], is_value: Callable[[Any], bool]) -> Any:
    return lambda table: (
        isinstance(table, dict) and all(is_key(k) and is_value(v) for k, v in table.items())
    )


def _buckets(how_many: int) -> Any:
    return _table(set(map(str, range(how_many))).__contains__, _is_number)


_FIELDS: dict[str, Callable[[Any], bool]] = {
    "place": _is_text,
    "documents": _is_count,
    "text": _is_text,
    "preset": _is_text,
    "parameters": _table(_is_text, _is_text),
    "library": _is_text,
    "cells": _is_count,
    "cell_sums": _buckets(CELL_BUCKETS),
    "term_totals": _table(re.compile("[0-9a-f]{12}").fullmatch, _is_number),
    "term_sketch": _buckets(SKETCH_ROWS * SKETCH_BUCKETS),
}
