"""What `identify` answers."""

from __future__ import annotations

from dataclasses import dataclass

from tfidf_explain.compare.fixes import Fix
from tfidf_explain.compare.marks import MarkedDocument
from tfidf_explain.compare.match import Match
from tfidf_explain.compare.proof import Cause, SetAside
from tfidf_explain.formula.model import Formula
from tfidf_explain.weighting.summary import CorpusSummary


@dataclass(frozen=True)
class CheckedValue:
    term: str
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
class Identification:
    corpus: CorpusSummary
    verdict: str
    matches: tuple[Match, ...]
    """Best first. Under the verdict none, the nearest."""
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
