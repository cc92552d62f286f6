"""Flattens a recomputed explanation into its clauses, each with its share of the score."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tfidf_explain.commands.score.engine import rules
from tfidf_explain.commands.score.engine.terms import Term, term_of
from tfidf_explain.commands.score.engine.tree import Recomputed, recompute
from tfidf_explain.commands.score.engine.versions import with_versions
from tfidf_explain.read.engine.model import EngineHit

COUNTED = "counted"
MULTIPLIER = "multiplier"


@dataclass(frozen=True)
class Clause:
    """A node that stands for one part of the query."""

    node: Recomputed
    kind: str
    share: float
    """What its value is multiplied by on the way up to the score."""
    outcome: str

    @property
    def description(self) -> str:
        """The engine's words for the clause, from the node that says what it is."""
        stated = self.node.stated
        if self.kind == rules.FILTER and stated.details:
            stated = stated.details[-1]
        elif not self.node.rule.name:
            unknown = [n for n in self.node.nodes() if n.rule.operation == rules.TRUSTED]
            if len(unknown) == 1 and unknown[0].value == self.node.value:
                stated = unknown[0].stated
            elif stated.description in ("min of:", "Math.min of") and stated.details:
                stated = stated.details[0]
        return stated.description.removesuffix(", product of:")


@dataclass(frozen=True)
class ScoredHit:
    """A hit, with its recomputed tree, its clauses and the terms among them."""

    hit: EngineHit
    label: str
    root: Recomputed
    clauses: tuple[Clause, ...]
    terms: dict[Recomputed, Term]

    @property
    def is_match(self) -> bool:
        """Whether the document matches the query."""
        return self.root.rule.operation != rules.NO_MATCH

    def named(self, name: str) -> list[Recomputed]:
        """The nodes with one name, such as coord."""
        return [node for node in self.root.nodes() if node.rule.name == name]


def score_hits(hits: Sequence[EngineHit], labels: Sequence[str]) -> list[ScoredHit]:
    """Recomputes each hit's explanation."""
    roots = [recompute(hit.root, hit.source) for hit in hits]
    clauses = [tuple(_clauses(root, 1.0, COUNTED)) for root in roots]
    groups = defaultdict[object, list[Term]](list)
    for place, (hit, parts) in enumerate(zip(hits, clauses, strict=True)):
        is_solrs = hit.id and not hit.index
        engine = (hit.source, hit.node, hit.index) if hit.node or is_solrs else place
        groups[engine] += (term_of(each.node, hit.source) for each in parts if each.kind == "term")
    terms = {term.node: term for term in with_versions(list(groups.values()))}
    return [
        ScoredHit(
            hit, label, root, parts, {c.node: terms[c.node] for c in parts if c.node in terms}
        )
        for hit, label, root, parts in zip(hits, labels, roots, clauses, strict=True)
    ]


def _clauses(node: Recomputed, share: float, outcome: str) -> Iterator[Clause]:
    operation, children = node.rule.operation, node.children
    if node.query:
        yield Clause(node, "term", share, outcome)
    elif operation == rules.NO_MATCH:
        # "no match on required clause (title:ash)" says more than the node below it.
        is_summary = bool(children) and node.stated.description.startswith("Failure to meet")
        if not is_summary:
            yield Clause(node, rules.NO_MATCH, 0.0, outcome)
        for child in children:
            if is_summary or child.has_terms:
                yield from _clauses(child, 0.0, "not used")
    elif operation in (rules.TRUSTED, rules.FILTER):
        yield Clause(node, operation, share, outcome)
        for child in children:
            if child.has_terms:
                yield from _clauses(child, 0.0, "inside trusted")
    elif operation not in rules.COMBINATIONS or all(map(_is_setting, children)):
        yield Clause(node, rules.CONSTANT, share, outcome)
    elif operation == "product":
        main = max(children, key=lambda child: (child.has_terms, not _is_setting(child)))
        others = [child for child in children if child is not main]
        yield from _clauses(main, share * math.prod(other.value for other in others), outcome)
        for other in others:
            if other.value != 1 or not _is_setting(other):
                yield Clause(other, MULTIPLIER, 0.0, outcome)
    elif operation in ("max", "min"):
        winner = (max if operation == "max" else min)(children, key=lambda child: child.value)
        loss = "tie breaker" if node.rule.constant else f"lost to {operation}"
        if outcome not in (COUNTED, "tie breaker"):
            loss = outcome
        for child in children:
            if child is winner:
                yield from _clauses(child, share, outcome)
            elif child.rule.name != "setting":
                yield from _clauses(child, share * node.rule.constant, loss)
    else:
        for child in children:
            yield from _clauses(
                child, share / (len(children) if operation == "mean" else 1), outcome
            )


def _is_setting(node: Recomputed) -> bool:
    return node.rule.operation == rules.GIVEN or node.rule.name == "coord"
