"""What `identify` answers."""

from __future__ import annotations

from dataclasses import dataclass

from tfidf_explain.diagnosis.agreement import Fix
from tfidf_explain.diagnosis.causes import Cause, SetAside
from tfidf_explain.diagnosis.marks import MarkedDocument
from tfidf_explain.diagnosis.summary import CorpusSummary, for_display
from tfidf_explain.formula.model import Formula

EXACT, APPROXIMATE, NONE = "exact", "approximate", "none"
OUTSIDE_THE_FORMULA = ("substring-matching", "length-in-characters", "row-offset", "column-labels")
"""Slips that no formula can say. With one, a match's formula is the one that was meant."""


@dataclass(frozen=True)
class Slip:
    name: str
    advice: str


@dataclass(frozen=True)
class Match:
    formula: Formula
    fit: str
    """exact, approximate, or none for one that is only the nearest."""
    max_error: float
    slips: tuple[Slip, ...]
    solved: tuple[str, ...]
    """Constants that were solved for."""
    assumptions: tuple[str, ...]
    """How the numbers had to be read: which way round, in what column order."""
    chance: float
    """Roughly how likely it is that a formula this simple would fit by luck."""
    equals: tuple[Formula, ...] = ()
    """Libraries and books that give the same matrix on the documents tried."""


@dataclass(frozen=True)
class CheckedValue:
    term: str
    doc: int | None
    """None for an idf."""
    observed: float
    predicted: float
    fits: bool
    unit: float = for_display(0.0)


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
    marked: tuple[MarkedDocument, ...] = for_display(())
