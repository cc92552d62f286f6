"""The result of `score --explanation`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from tfidf_explain.commands.score.engine.tree import TOLERANCE
from tfidf_explain.weighting.derivation import Derivation


@dataclass(frozen=True)
class EngineClause:
    """One part of a query, and what it adds to the score."""

    kind: str
    """term, constant, filter, trusted, no match, or multiplier."""
    field: str
    term: str
    """The term or phrase. For other kinds, the engine's description."""
    value: float
    contribution: float
    """The contributions add up to the recomputed score. A multiplier's is in the others'."""
    outcome: str
    """counted, lost to max, lost to min, tie breaker, not used (the document or its clause does
    not match) or inside trusted."""
    formula: str | None = None
    counts: Mapping[str, tuple[float, ...]] | None = None
    working: Derivation | None = None
    """A term's weight, as the product of its factors."""


@dataclass(frozen=True)
class EngineMismatch:
    """A node whose stated value does not follow from the nodes below it."""

    term: str | None
    description: str
    stated: float
    recomputed: float


@dataclass(frozen=True)
class EngineExplanation:
    """One document's score, as stated and as recomputed."""

    label: str
    source: str
    id: str | None
    index: str | None
    shard: str | None
    node: str | None
    matched: bool
    score: float
    recomputed: float | None
    """None if the top node itself is taken on trust."""
    agrees: bool
    """Whether every node that was recomputed has its stated value."""
    formula: str | None
    """That of the term that adds most."""
    clauses: tuple[EngineClause, ...]
    totals: tuple[Derivation, ...]
    """The steps that combine the clauses, innermost first."""
    trusted: tuple[str, ...]
    """The descriptions of the nodes that could not be recomputed."""
    mismatches: tuple[EngineMismatch, ...]
    tree: Derivation


@dataclass(frozen=True)
class EngineReason:
    """One step of the walk from one score to another."""

    name: str
    detail: str
    change: float
    score: float
    """After this step."""


@dataclass(frozen=True)
class EngineDifference:
    """Why one explanation's recomputed score differs from the next one's."""

    a: int
    b: int
    """Positions in `explanations`, from 0."""
    start: float
    end: float
    reasons: tuple[EngineReason, ...]

    @property
    def main_reason(self) -> EngineReason | None:
        """The step that goes furthest the way the score goes. None for equal scores."""
        gap = self.end - self.start
        if abs(gap) <= TOLERANCE * abs(self.start):
            return None
        return max(self.reasons, key=lambda reason: reason.change * gap, default=None)


@dataclass(frozen=True)
class EngineFinding:
    """Something in the explanations that tends to surprise."""

    name: str
    message: str
    fix: str | None = None


@dataclass(frozen=True)
class EngineExplanations:
    """Every explanation given, the differences between neighbours, and the findings."""

    explanations: tuple[EngineExplanation, ...]
    differences: tuple[EngineDifference, ...]
    findings: tuple[EngineFinding, ...]
