"""What `identify` answers."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from tfidf_explain.compare.fixes import Fix
from tfidf_explain.compare.marks import MarkedDocument
from tfidf_explain.compare.match import Match
from tfidf_explain.compare.proof import Cause, SetAside
from tfidf_explain.formula.model import Formula
from tfidf_explain.weighting.summary import CorpusSummary

ESTABLISHED, UNKNOWN = "established", "unknown"


@dataclass(frozen=True)
class CheckedValue:
    """One of the user's numbers beside the best match's."""

    term: str
    """The term or, for a score, the query."""
    doc: int | None
    """None for an idf."""
    observed: float
    predicted: float
    fits: bool
    unit: float = 0.0


@dataclass(frozen=True)
class NextCell:
    """The cell that best tells the matches apart."""

    term: str
    doc: int
    weights: tuple[float, ...]
    """Under each match, in order."""


@dataclass(frozen=True)
class Walk:
    """From the best match to the expected formula, with the weights of one observed cell."""

    of: str
    """What the steps' numbers are: a weight, an idf, or the number of terms."""
    term: str | None
    doc: int | None
    start: float
    causes: tuple[Cause, ...]
    set_aside: tuple[SetAside, ...]


@dataclass(frozen=True)
class Point:
    """A stage's measured value at one df, one count or one document."""

    at: int
    value: float


@dataclass(frozen=True)
class Stage:
    """What the numbers show of the tokens, the tf, the idf or the norm."""

    status: str
    """established or unknown."""
    name: str | None = None
    """What it is or, where it is unknown, what the numbers are consistent with."""
    measured: tuple[Point, ...] = ()
    """tf over that of a count of 1; idf over that of the lowest df; or each row's factor."""
    note: str = ""


@dataclass(frozen=True)
class Identification:
    """The formula behind some numbers, or as much of it as they establish."""

    corpus: CorpusSummary
    verdict: str
    matches: tuple[Match, ...]
    """Best first. Under the verdict none, the nearest if any is near."""
    stages: Mapping[str, Stage]
    weighting: Formula | None
    """What gives the weights on the user's own tokens, whether or not those are known."""
    findings: tuple[str, ...]
    """Under the verdict none, sentences that say what the numbers do establish."""
    values: int
    """How many numbers, or terms of a vocabulary, were given."""
    thin_evidence: bool
    checked: tuple[CheckedValue, ...]
    """Some of the numbers beside the best match's, those that fit worst first."""
    next_cell: NextCell | None
    documents_tried: int
    expected: Formula
    departures: tuple[str, ...]
    """The parameters that must change in the expected formula to give the numbers."""
    walk: Walk | None
    fixes: tuple[Fix, ...]
    notes: tuple[str, ...]
    marked: tuple[MarkedDocument, ...] = ()
