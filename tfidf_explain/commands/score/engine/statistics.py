"""Finds hits that were scored with different statistics for one term or field."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from tfidf_explain.commands.score.engine.clauses import ScoredHit
from tfidf_explain.commands.score.engine.result import EngineFinding
from tfidf_explain.commands.score.engine.wording import brief, numbers, some

_Conflict = tuple[ScoredHit, ScoredHit, str]
_DFS = (
    "Search with search_type=dfs_query_then_fetch, which gathers the statistics of all shards "
    "first, or use one shard. In Solr, set statsCache to ExactStatsCache."
)


def statistics_findings(hits: Sequence[ScoredHit]) -> Iterator[EngineFinding]:
    """Shards are named only where one formula scored both hits, as one search would."""
    if conflicts := list(_conflicts(hits, by_formula=True)):
        a, b, _ = conflicts[0]
        yield EngineFinding("per-shard-statistics", f"{_evidence(conflicts)} {_origin(a, b)}", _DFS)
    elif conflicts := list(_conflicts(hits, by_formula=False)):
        yield EngineFinding(
            "different-statistics",
            f"{_evidence(conflicts)} The formulas differ too, so these are separate indexes, "
            "whose documents, analysis or shards are not the same.",
        )


def _conflicts(hits: Sequence[ScoredHit], by_formula: bool) -> Iterator[_Conflict]:
    first: dict[tuple[object, ...], tuple[ScoredHit, set[tuple[float, ...]]]] = {}
    for hit in hits:
        # A set, since cross_fields can give a term a second, blended df in one explanation.
        shown = defaultdict[tuple[str, str, object], set[tuple[float, ...]]](set)
        for term in hit.terms.values():
            engine = (term.operation("idf"), term.counts_every_document, term.boost_scale)
            for name in ("df", "N", "avg_length"):
                owner = term.label if name == "df" else term.field or term.label
                if values := term.values(name):
                    shown[name, owner, engine if by_formula else None].add(
                        values if name == "df" else values[:1]
                    )
        for key, ours in shown.items():
            other, theirs = first.setdefault(key, (hit, ours))
            before, after = numbers(min(theirs)), numbers(min(ours))
            if ours.isdisjoint(theirs) and before != after:
                yield other, hit, f"{key[0]} of {brief(key[1])} is {before} and {after}"


def _evidence(conflicts: Sequence[_Conflict]) -> str:
    a, b, _ = conflicts[0]
    listed = some(text for x, y, text in conflicts if x is a and y is b)
    return f"The statistics of {a.label} and {b.label} differ: {listed}."


def _origin(a: ScoredHit, b: ScoredHit) -> str:
    ours, theirs = a.hit, b.hit
    rule = "Each shard counts only its own documents, so equal texts can get unequal scores."
    if ours.shard and theirs.shard and ours.shard != theirs.shard:
        return f"They are on the shards {brief(ours.shard)} and {brief(theirs.shard)}. {rule}"
    if ours.index and theirs.index and ours.index != theirs.index:
        return f"They are in the indexes {brief(ours.index)} and {brief(theirs.index)}. {rule}"
    if ours.shard and theirs.shard:
        return (
            "Both name one shard, so the index changed in between, or two copies of the shard "
            "answered and hold different deleted documents. A fixed preference picks one copy."
        )
    return f"If they are hits of one search, they are on different shards. {rule}"
