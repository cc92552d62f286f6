"""Why one document scores above another: by term, and within a term by count, rarity or length."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

from tfidf_explain.commands.score.hits import Hit
from tfidf_explain.weighting.derivation import Derivation

_TERMS_SHOWN = 8


@dataclass(frozen=True)
class TermGap:
    """One term's contribution to each of two documents."""

    term: str
    above: float
    below: float
    gap: float
    counts: tuple[int, int]
    idf: float | None
    factors: dict[str, float]
    """Where both have it: count, rarity, length and coord, whose product is above / below."""


@dataclass(frozen=True)
class Pair:
    """Two documents under one formula. The gaps of all their terms add up to `gap`."""

    above: int
    below: int
    gap: float
    terms: tuple[TermGap, ...]
    """Those that matter most, first."""
    other_terms: int
    other_gap: float


def compare_hits(first: Hit, second: Hit) -> Pair:
    """The two hits must have their derivations."""
    above, below = sorted((first, second), key=lambda hit: hit.rank)
    ours, theirs = ({each.term: each for each in hit.terms} for hit in (above, below))
    gaps = []
    for term in ours | theirs:
        a, b = (side[term].contribution if term in side else 0.0 for side in (ours, theirs))
        first_count, second_count = (
            side[term].count if term in side else 0 for side in (ours, theirs)
        )
        x, y = (hit.tree and hit.tree.operand(term) for hit in (above, below))
        idf = _node(x or y, "idf")
        factors = _factors(x, y) if x and y and first_count and second_count else {}
        if a or b:
            gaps.append(
                TermGap(
                    term,
                    a,
                    b,
                    a - b,
                    (first_count, second_count),
                    idf.value if idf else None,
                    factors,
                )
            )
    gaps.sort(key=lambda each: -abs(each.gap))
    rest = gaps[_TERMS_SHOWN:]
    total, other = above.score - below.score, math.fsum(each.gap for each in rest)
    return Pair(above.doc, below.doc, total, tuple(gaps[:_TERMS_SHOWN]), len(rest), other)


def _node(contribution: Derivation | None, name: str) -> Derivation | None:
    weight = contribution and contribution.operand("document_weight")
    raw = weight and (weight.operand("raw") or weight)
    return raw.operand(name) if raw else None


def _factors(above: Derivation, below: Derivation) -> dict[str, float]:
    """The count's factor is what the lower document's tf would gain from the higher one's count."""
    tfs, idfs = ([_node(each, name) for each in (above, below)] for name in ("tf", "idf"))
    if not (above.value and below.value and tfs[0] and tfs[1] and idfs[0] and idfs[1]):
        return {}
    count = tfs[0].operand("count")
    swapped = tuple(count if count and x.name == "count" else x for x in tfs[1].operands)
    queries = [each.operand("query_weight") or each for each in (above, below)]
    coords = [coord.value if (coord := each.operand("coord")) else 1.0 for each in (above, below)]
    factors = {
        "count": replace(tfs[1], operands=swapped).recomputed() / tfs[1].recomputed(),
        "rarity": idfs[0].value / idfs[1].value * queries[0].value / queries[1].value,
        "coord": coords[0] / coords[1],
    }
    factors["length"] = above.value / below.value / (math.prod(factors.values()) or math.nan)
    return {
        name: value for name, value in factors.items() if not math.isclose(value, 1, rel_tol=1e-6)
    }
