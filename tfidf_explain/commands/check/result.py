"""The result of `check`: outcomes and their findings."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from tfidf_explain.compare.diff import Diff
from tfidf_explain.compare.rankings import RankingChanges
from tfidf_explain.formula.model import Formula
from tfidf_explain.hazards.rule import ERROR
from tfidf_explain.weighting.summary import CorpusSummary

PASSED, FAILED, COULD_NOT_RUN = "passed", "failed", "error"


@dataclass(frozen=True)
class Invocation:
    """A call of one of the API's functions, which a report prints as a command."""

    name: str
    corpus: CorpusSummary
    keywords: Mapping[str, object]
    sides: tuple[object, ...] = ()


@dataclass(frozen=True)
class Move:
    """A term whose weights, summed over the corpus, are not what they were."""

    term: str | None
    """None for one that the corpus no longer holds, as a baseline cannot spell it."""
    before: float
    after: float


@dataclass(frozen=True, kw_only=True)
class Finding:
    """One thing that a check found, with its place, its fix and a command that shows it."""

    rule: str
    severity: str
    message: str
    corpus: str
    file: str | None = None
    line: int | None = None
    doc: int | None = None
    documents: int | None = None
    """How many it touches."""
    share: float | None = None
    """Of the corpus's documents."""
    examples: tuple[str, ...] = ()
    causes: tuple[str, ...] = ()
    """Of parity, parameters and slips. Of drift, any of corpus, formula and library."""
    moves: tuple[Move, ...] = ()
    fix: str
    fixed_formula: Formula | None = None
    explained_by: Invocation
    accepted_by: Invocation | None = None
    diff: Diff | None = None
    rankings: RankingChanges | None = None


@dataclass(frozen=True)
class Outcome:
    """One kind of check on one corpus."""

    kind: str
    """hazards, parity or drift."""
    corpus: str
    subject: str
    """The formula, or the two sides."""
    status: str
    summary: str
    """What was compared, or why nothing could be."""
    hint: str = ""
    findings: tuple[Finding, ...] = ()
    read: CorpusSummary | None = None
    notes: tuple[str, ...] = ()
    """What was assumed, beyond how the corpus was read."""

    @classmethod
    def of(
        cls, kind: str, corpus: CorpusSummary, subject: str, summary: str, *findings: Finding
    ) -> Outcome:
        """The outcome of a check that ran, which failed if any finding is an error."""
        status = FAILED if any(each.severity == ERROR for each in findings) else PASSED
        ordered = tuple(sorted(findings, key=lambda each: each.severity != ERROR))
        return cls(kind, corpus.name, subject, status, summary, "", ordered, corpus)


@dataclass(frozen=True)
class Check:
    """The outcomes of a run's checks, and all their findings."""

    passed: bool
    checks: tuple[Outcome, ...]
    findings: tuple[Finding, ...]

    @classmethod
    def from_outcomes(cls, outcomes: list[Outcome]) -> Check:
        """The result, which passes only if there are outcomes and all of them passed."""
        passed = bool(outcomes) and all(each.status == PASSED for each in outcomes)
        return cls(passed, tuple(outcomes), tuple(f for each in outcomes for f in each.findings))

    def having(self, status: str) -> list[Outcome]:
        """The outcomes with this status."""
        return [each for each in self.checks if each.status == status]
