"""Finds the explanations in a parsed response of Elasticsearch, OpenSearch or Solr."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from tfidf_explain.errors import InputError
from tfidf_explain.read.engine.lucene_text import split_trees
from tfidf_explain.read.engine.model import MAX_DEPTH, EngineHit, Node, NodeMaker, as_number
from tfidf_explain.read.source import excerpt

# Only these are looked into, so that a document's own fields are never taken for an explanation.
_WRAPPERS = ("body", "responses", "hits", "response", "docs", "debug")
_BY_ID = ("explain", "explainOther")
_OF_ONE_HIT = ("_explanation", "explanation", "[explain]")


def hits_in(value: object, maker: NodeMaker, depth: int = 0) -> Iterator[EngineHit]:
    """Every explanation in a response, in a part of one, or in a list of either."""
    if depth > MAX_DEPTH:
        raise maker.too_deep()
    if isinstance(value, list | tuple):
        maker.count(len(value))
        for item in filter(None, value):
            yield from hits_in(item, maker, depth + 1)
    elif not isinstance(value, Mapping):
        yield from (EngineHit(maker.source, root) for root in _roots(value, maker) if not depth)
    elif "description" in value and "value" in value and (depth < 2 or "details" in value):
        yield EngineHit(maker.source, _tree(value, maker))
    else:
        yield from _hits_of_object(value, maker, depth)


def why_none(value: object) -> str:
    """What a response without explanations says of itself, as a hint."""
    if not isinstance(value, Mapping):
        return ""
    if error := value.get("error"):
        reason = error.get("reason", error.get("msg")) if isinstance(error, Mapping) else error
        return f"the engine answered with an error: {excerpt(reason, 120)}"
    if value.get("matched") is False:
        return "the engine found no document with this id; check the id and its routing"
    if isinstance(hits := value.get("hits"), Mapping) and not hits.get("hits"):
        return "the search has no hits; ask _explain about one document to see why"
    return ""


def _hits_of_object(value: Mapping[Any, Any], maker: NodeMaker, depth: int) -> Iterator[EngineHit]:
    about = [value.get("_id", value.get("id")), *map(value.get, ("_index", "_shard", "_node"))]
    id, index, shard, node = (_label(each) for each in about)
    for key in _OF_ONE_HIT:
        for root in _roots(value.get(key), maker):
            root.is_match &= value.get("matched") is not False
            yield EngineHit(
                maker.source, root, id, index, shard, node, as_number(value.get("_score"))
            )
    for key in _WRAPPERS:
        yield from hits_in(value.get(key), maker, depth + 1)
    tables = [value.get(key) for key in _BY_ID]
    if not depth and not any(key in value for key in (*_WRAPPERS, *_BY_ID, *_OF_ONE_HIT)):
        tables.append({key: each for key, each in value.items() if _is_solrs(each)})
    for table in tables:
        for key, each in table.items() if isinstance(table, Mapping) else ():
            yield from (EngineHit(maker.source, root, _label(key)) for root in _roots(each, maker))


def _label(value: object) -> str | None:
    is_plain = isinstance(value, str) or (isinstance(value, int) and abs(value) < 2**64)
    return str(value) if is_plain else None


def _is_solrs(value: object) -> bool:
    if isinstance(value, Mapping):
        return all(key in value for key in ("match", "value", "description"))
    return isinstance(value, str) and value.startswith("\n")


def _roots(value: object, maker: NodeMaker) -> list[Node]:
    if isinstance(value, str):
        return [part for part in split_trees(value, maker) if isinstance(part, Node)]
    return [_tree(value, maker)] if isinstance(value, Mapping) else []


def _tree(value: object, maker: NodeMaker, depth: int = 0) -> Node:
    fields = value if isinstance(value, Mapping) else {}
    description, details = fields.get("description"), fields.get("details") or []
    if not isinstance(description, str) or not isinstance(details, list | tuple):
        raise InputError(
            f"{maker.source}: a node of the explanation lacks its description or list of details.",
            "give the engine's output unedited",
        )
    node = maker.make(fields.get("value"), description, depth, fields.get("match") is not False)
    node.details += (_tree(detail, maker, depth + 1) for detail in details)
    return node
