"""`score --explanation`, and its result."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Mapping
from pathlib import Path

from tfidf_explain.api.results import Report
from tfidf_explain.commands.score.engine import result
from tfidf_explain.commands.score.engine.explaining import explain_hits
from tfidf_explain.errors import InputError
from tfidf_explain.read.engine import read_hits
from tfidf_explain.read.engine.model import MAX_BYTES, EngineHit, too_large
from tfidf_explain.read.source import reading
from tfidf_explain.report.files import read_whole

_PASTED = re.compile(r"""\n|\{\s*["']|\d = """)


class EngineExplanations(Report, result.EngineExplanations):
    """A search engine's explanations, recomputed and compared."""

    _layout = "engine"


def explain_engine_output(explanations: object, encoding: str | None = None) -> EngineExplanations:
    """Recomputes the explain output of Elasticsearch, OpenSearch, Solr or Lucene.

    Takes one item or a list. Each is a path, `-` for standard input, the output as text, or
    parsed JSON such as a client's response. Files are UTF-8 unless `encoding` names another.
    """
    items = list(explanations) if isinstance(explanations, list | tuple) else [explanations]
    if not items:
        raise InputError("there is no explanation to read.", "give a file, or - for standard input")
    if sum(isinstance(item, str) and item == "-" for item in items) > 1:
        raise InputError(
            "standard input can be read only once.", "paste both into it, or use files"
        )
    hits = []
    for place, item in enumerate(items, 1):
        name = "the input" if len(items) == 1 else f"input {place}"
        hits += _hits(item, name, encoding or "utf-8")
    return EngineExplanations.of(explain_hits(hits))


def _hits(item: object, name: str, encoding: str) -> list[EngineHit]:
    item = getattr(item, "body", item)  # where Elasticsearch's client keeps the parsed response
    if isinstance(item, os.PathLike) or (isinstance(item, str) and _is_path(item)):
        path = os.fsdecode(item)
        name = "<stdin>" if path == "-" else path
        with reading(name):
            item = _read(path)
    if isinstance(item, bytes):
        if len(item) > MAX_BYTES:
            raise too_large(name)
        try:
            item = item.decode(encoding)
        except (UnicodeError, LookupError):
            raise InputError(
                f"{name} is not text in {encoding}.",
                "name its encoding, as in --encoding utf-16, or save it as UTF-8",
            ) from None
    if not isinstance(item, str | Mapping | list | tuple):
        raise InputError(
            f"{name} is of type {type(item).__name__}, which is not an explanation.",
            "give a path, the engine's output as text, or its parsed JSON",
        )
    return read_hits(item, name)


def _is_path(text: str) -> bool:
    is_pasted = not text or len(text) > 4096 or "\0" in text or _PASTED.search(text)
    return not is_pasted or os.path.isfile(text)  # noqa: PTH113 - unlike Path's, this never raises


def _read(path: str) -> bytes:
    if path == "-":
        return sys.stdin.buffer.read(MAX_BYTES + 1) if sys.stdin else b""
    if Path(path).stat().st_size > MAX_BYTES:
        raise too_large(path)
    return read_whole(path)
