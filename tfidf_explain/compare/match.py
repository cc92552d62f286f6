"""The formula that was found behind some given numbers."""

from __future__ import annotations

from dataclasses import dataclass

from tfidf_explain.formula.model import Formula

EXACT, APPROXIMATE, NONE = "exact", "approximate", "none"
OUTSIDE_THE_FORMULA = (
    *("substring-matching", "case-in-counts-only"),
    *("length-in-characters", "length-before-filtering"),
    *("row-offset", "column-labels", "distance-not-similarity", "unaligned-vectors"),
)
"""Slips that no formula can say. With one, a match's formula is the one that was meant."""


@dataclass(frozen=True)
class Slip:
    """A known mistake, with what to do about it."""

    name: str
    advice: str


@dataclass(frozen=True)
class Match:
    """A formula that gives some observed numbers, or comes near."""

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
    nearest_expected: Formula | None = None
    """The formula with the expected one's value wherever the numbers cannot tell. Walks start
    here, so that what is not known is never a cause."""
