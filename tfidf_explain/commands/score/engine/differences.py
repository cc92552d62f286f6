"""The walk from one hit's score to another's, changing one kind of input at each step."""

from __future__ import annotations

import math
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence

from tfidf_explain.commands.score.engine import rules
from tfidf_explain.commands.score.engine.clauses import MULTIPLIER, ScoredHit
from tfidf_explain.commands.score.engine.result import EngineReason
from tfidf_explain.commands.score.engine.terms import Term
from tfidf_explain.commands.score.engine.tree import TOLERANCE, Recomputed
from tfidf_explain.commands.score.engine.wording import brief, number, numbers, some

_Pair = tuple[Term, Term]
_Step = tuple[str, str, float]
"""A reason's name, what changed, and the score after it."""
_INPUTS = {
    "count": ("count",),
    "length": ("length", "fieldNorm"),
    "statistics": ("df", "N", "avg_length"),
    "queryNorm": ("queryNorm",),
}


def reasons(a: ScoredHit, b: ScoredHit) -> tuple[EngineReason, ...]:
    """The steps that move the score, which add up to the whole difference."""
    found, score = [], a.root.value
    noise = TOLERANCE / 10 * max(abs(a.root.value), abs(b.root.value))
    for name, detail, after in _steps(a, b):
        if abs(after - score) > noise:
            found.append(EngineReason(name, detail, after - score, after))
            score = after
    return tuple(found)


def _steps(a: ScoredHit, b: ScoredHit) -> Iterator[_Step]:
    if not (a.is_match and b.is_match):
        yield "no-match", f"{(b if a.is_match else a).label} does not match", b.root.value
        return
    pairs = _paired(a, b)
    only_a = _without(a.terms, (ours.node for ours, _ in pairs))
    only_b = _without(b.terms, (theirs.node for _, theirs in pairs))
    weights = dict.fromkeys(only_a, 0.0)
    yield "terms", _only_in(a, only_a), a.root.value_with(weights)
    yield from _within_terms(a.root, pairs, weights)

    # Both trees now hold the same weights, so what is left is how they combine them.
    absent = dict.fromkeys(only_b, 0.0)
    end = b.root.value_with(absent)
    ours, theirs = (dict.fromkeys(hit.named("coord"), 1.0) for hit in (a, b))
    if _coords(ours) != _coords(theirs):
        plain_a, plain_b = a.root.value_with(weights | ours), b.root.value_with(absent | theirs)
        detail = f"{_coords(ours)} → {_coords(theirs)}"
        yield "coord", detail, plain_a * end / plain_b if plain_b else end
    yield "other-clauses", _other_clauses(a, b), end
    yield "terms", _only_in(b, only_b), b.root.value


def _within_terms(
    root: Recomputed, pairs: Sequence[_Pair], weights: dict[Recomputed, float]
) -> Iterator[_Step]:
    """Gives the shared terms the other hit's inputs, and leaves the results in `weights`."""
    inputs: dict[Recomputed, float] = {}
    for reason, names in _INPUTS.items():
        changes = [text for pair in pairs for name in names for text in _swap(pair, name, inputs)]
        if changes:
            weights |= {ours.node: ours.node.value_with(inputs) for ours, _ in pairs}
            yield reason, some(changes), root.value_with(weights)
    boosted = [(ours, theirs) for ours, theirs in pairs if ours.query_boost != theirs.query_boost]
    for ours, theirs in boosted:
        rest = (f.value_with(inputs) for f in ours.factors if f.rule.name != "boost")
        weights[ours.node] = math.prod(rest) * ours.boost_scale * theirs.boost / theirs.boost_scale
    changes = [f"{brief(x.label)} {x.query_boost:g} → {y.query_boost:g}" for x, y in boosted]
    yield "boost", some(changes), root.value_with(weights)

    weights |= {ours.node: theirs.node.value for ours, theirs in pairs}
    changes = [
        f"{ours.formula or 'unknown'} → {theirs.formula or 'unknown'}"
        for ours, theirs in pairs
        if ours.formula != theirs.formula
    ]
    if changes:
        yield "formula", some(changes), root.value_with(weights)
    else:
        changed = (x for x, y in pairs if not x.formula or set(x.leaves) != set(y.leaves))
        detail = some(f"the rest of the weight of {brief(term.label)}" for term in changed)
        yield "other-factors", detail, root.value_with(weights)


def _swap(pair: _Pair, name: str, inputs: dict[Recomputed, float]) -> Iterator[str]:
    ours, theirs = pair
    before, after = ours.values(name), theirs.values(name)
    if before and len(before) == len(after) and before != after:
        for place, leaf in enumerate(ours.leaves[name]):
            inputs[leaf] = after[place % len(after)]
        owner = ours.label if name in ("count", "df") else "" if name == "queryNorm" else ours.field
        what = "" if name in ("count", "length", "queryNorm") else name
        yield " ".join(filter(None, [brief(owner), what, numbers(before), "→", numbers(after)]))


def _paired(a: ScoredHit, b: ScoredHit) -> list[_Pair]:
    """A term may be in several clauses, so those of equal boost are paired first."""
    pairs: list[_Pair] = []
    keys: list[Callable[[Term], Hashable]] = [lambda t: (t.label, t.query_boost), lambda t: t.label]
    for key in keys:
        taken = {term for pair in pairs for term in pair}
        waiting = defaultdict[Hashable, deque[Term]](deque)
        for term in b.terms.values():
            if term not in taken:
                waiting[key(term)].append(term)
        for term in a.terms.values():
            if term not in taken and waiting[key(term)]:
                pairs.append((term, waiting[key(term)].popleft()))
    return pairs


def _without(nodes: Iterable[Recomputed], others: Iterable[Recomputed]) -> list[Recomputed]:
    excluded = set(others)
    return [node for node in nodes if node not in excluded]


def _only_in(hit: ScoredHit, nodes: Sequence[Recomputed]) -> str:
    shared = {hit.terms[node].label for node in _without(hit.terms, nodes)}
    labels = (hit.terms[node].label for node in nodes)
    listed = some((brief(label) + " once more" * (label in shared) for label in labels), ", ")
    return f"only {hit.label} has {listed}"


def _coords(nodes: Iterable[Recomputed]) -> str:
    return ", ".join(numbers(each.value for each in node.children) for node in nodes) or "1"


def _other_clauses(a: ScoredHit, b: ScoredHit) -> str:
    ours, theirs = (
        {
            brief(each.description): each.node.value
            for each in hit.clauses
            if each.kind in (rules.TRUSTED, rules.CONSTANT, MULTIPLIER)
            and each.node.rule.name != "coord"
        }
        for hit in (a, b)
    )
    changes = [
        f"{part} " + " → ".join(number(s[part]) if part in s else "none" for s in (ours, theirs))
        for part in ours | theirs
        if ours.get(part) != theirs.get(part)
    ]
    return some(changes) or "the clauses are combined in another way"
