"""Puts together the result of `score --explanation` from the hits that were read."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from tfidf_explain.commands.score.engine import rules
from tfidf_explain.commands.score.engine.clauses import Clause, ScoredHit, score_hits
from tfidf_explain.commands.score.engine.differences import reasons
from tfidf_explain.commands.score.engine.findings import findings, query_norm_follows
from tfidf_explain.commands.score.engine.result import (
    EngineClause,
    EngineDifference,
    EngineExplanation,
    EngineExplanations,
    EngineMismatch,
)
from tfidf_explain.commands.score.engine.tree import Recomputed
from tfidf_explain.commands.score.engine.wording import brief
from tfidf_explain.read.engine.model import EngineHit
from tfidf_explain.weighting.derivation import Derivation


def explain_hits(hits: Sequence[EngineHit]) -> EngineExplanations:
    """Recomputes each hit, and compares it with the next."""
    ids = {brief(hit.id, 30) for hit in hits if hit.id}
    labels = [
        f"document {brief(str(hit.id), 30)}" if len(ids) == len(hits) else f"explanation {place}"
        for place, hit in enumerate(hits, 1)
    ]
    if not ids and len(hits) == 1:
        labels = ["the document"]
    with np.errstate(all="ignore"):  # edited counts can give inf or NaN, which then disagree
        scored = score_hits(hits, labels)
        explanations = tuple(map(_explanation, scored))
        differences = tuple(
            EngineDifference(place, place + 1, a.root.value, b.root.value, reasons(a, b))
            for place, (a, b) in enumerate(pairwise(scored))
        )
        return EngineExplanations(explanations, differences, tuple(findings(scored, explanations)))


def _explanation(scored: ScoredHit) -> EngineExplanation:
    hit, root = scored.hit, scored.root
    clauses = tuple(_clause(clause, scored) for clause in scored.clauses)
    named = [clause for clause in clauses if clause.formula]
    trusted = [n.stated.description for n in root.nodes() if n.rule.operation == rules.TRUSTED]
    mismatches = tuple(_mismatches(root, None))
    return EngineExplanation(
        label=scored.label,
        source=hit.source,
        id=hit.id,
        index=hit.index,
        shard=hit.shard,
        node=hit.node,
        matched=scored.is_match,
        score=hit.root.value,
        recomputed=None if root.rule.operation == rules.TRUSTED else root.value,
        agrees=not mismatches,
        formula=max(named, key=lambda clause: clause.contribution).formula if named else None,
        clauses=clauses,
        totals=tuple(_totals(root, {clause.node for clause in scored.clauses})),
        trusted=(*trusted, *["queryNorm"] * (not query_norm_follows(scored))),
        mismatches=mismatches,
        tree=root.derivation,
    )


def _clause(clause: Clause, scored: ScoredHit) -> EngineClause:
    node = clause.node
    amounts = (node.value, node.value * clause.share, clause.outcome)
    if term := scored.terms.get(node):
        factors = tuple(factor.derivation for factor in term.factors)
        working = Derivation("weight", node.value, term.label, "product", factors)
        counts = {name: term.values(name) for name in term.leaves}
        return EngineClause("term", term.field, term.text, *amounts, term.formula, counts, working)
    return EngineClause(clause.kind, "", clause.description, *amounts)


def _mismatches(node: Recomputed, term: str | None) -> Iterator[EngineMismatch]:
    below = [each for child in node.children for each in _mismatches(child, node.query or term)]
    yield from below
    if node.is_at_fault or not (node.agrees or below):
        yield EngineMismatch(term, node.stated.description, node.stated.value, node.value)


def _totals(node: Recomputed, clauses: set[Recomputed]) -> Iterator[Derivation]:
    if node in clauses or node.rule.operation not in rules.COMBINATIONS:
        return
    for child in node.children:
        yield from _totals(child, clauses)
    if sum(child.rule.name != "setting" for child in node.children) > 1:
        others = node.derivation.operand("others") if node.rule.constant else None
        if others and len(others.operands) > 1:
            yield others
        yield node.derivation
