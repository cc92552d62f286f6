"""Reads the explain output of Elasticsearch, OpenSearch, Solr and Lucene into one kind of tree."""

from __future__ import annotations

import re

from tfidf_explain.errors import InputError
from tfidf_explain.read.engine.lucene_text import split_trees
from tfidf_explain.read.engine.model import MAX_BYTES, EngineHit, Node, NodeMaker, too_large
from tfidf_explain.read.engine.pasted_json import json_values
from tfidf_explain.read.engine.responses import hits_in, why_none

_ODD_INDENT = re.compile("(?m)^ *+[\t\xa0>][ \t\xa0>]*+")  # as a web page or a mail quotes it


def read_hits(output: object, source: str) -> list[EngineHit]:
    """The explanations in a text or in parsed JSON. There is at least one."""
    maker, hits, hint = NodeMaker(source), list[EngineHit](), ""
    for value in _values(output, maker) if isinstance(output, str) else [output]:
        hits += [EngineHit(source, value)] if isinstance(value, Node) else hits_in(value, maker)
        hint = hint or why_none(value)
    if not hits:
        raise InputError(
            f"{source} holds no explanation of a score.",
            hint
            or 'search with "explain": true (in Solr, debug=results), and give the whole response',
        )
    return hits


def _values(text: str, maker: NodeMaker) -> list[object]:
    if len(text) > MAX_BYTES:
        raise too_large(maker.source)
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    text = _ODD_INDENT.sub(lambda indent: " " * len(indent[0].expandtabs(4)), text)
    values: list[object] = []
    for part in split_trees(text, maker):
        values += [part] if isinstance(part, Node) else json_values(part, maker)
    return values
