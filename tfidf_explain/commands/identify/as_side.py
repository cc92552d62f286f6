"""Reads a matrix as one side of a comparison, and finds the formula behind it if it differs."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from tfidf_explain.commands.identify.evidence import Interpretation
from tfidf_explain.commands.identify.finding import SearchResult, find
from tfidf_explain.commands.identify.given import as_rounded, of_matrix
from tfidf_explain.commands.identify.rows import wrong_shape
from tfidf_explain.commands.identify.search import Search
from tfidf_explain.commands.identify.slips import ADVICE
from tfidf_explain.commands.identify.weights import WholeMatrix
from tfidf_explain.compare.cells import agreement
from tfidf_explain.compare.match import APPROXIMATE, Match, Slip
from tfidf_explain.compare.side import Side
from tfidf_explain.errors import InputError
from tfidf_explain.formula.model import Formula
from tfidf_explain.read.matrix.model import ObservedMatrix
from tfidf_explain.weighting.alignment import Tolerance
from tfidf_explain.weighting.evaluator import Evaluator

_WORTH_SAYING = 1e-7


def read_as_side(
    evaluator: Evaluator,
    observed: ObservedMatrix,
    other: Formula,
    tolerance: Tolerance | None,
    vocabulary: Sequence[str] | None,
    probe: Callable[[], SearchResult | None],
) -> Side:
    """Given a `tolerance`, a matrix that is within it of the `other` formula is not searched."""

    def whole_readings(matrix: ObservedMatrix) -> list[WholeMatrix]:
        readings = of_matrix(evaluator, matrix, vocabulary, other)
        return [each for each in readings if isinstance(each, WholeMatrix)]

    wholes = whole_readings(observed) if observed.complete else []
    if not wholes:
        raise InputError(
            f"{observed.name} shows only a part of the matrix, so not all cells can be compared.",
            "export the whole matrix, or give this one to identify --matrix",
        )
    plain = [each for each in wholes if each.interpretation.is_plain]
    if not plain:
        raise wrong_shape(evaluator, observed)

    def side(
        evidence: WholeMatrix, taken: Interpretation, match: Match | None = None, *findings: str
    ) -> Side:
        matrix = evidence.matrix
        coarsest = 0.0 if matrix.units is None else float(matrix.units.max(initial=0)) / 2
        said = f"{observed.name} is rounded, so each value may be {coarsest:g} either way."
        notes = (*taken.assumptions, *[said] * (coarsest > _WORTH_SAYING))
        order, presets = taken.column_order or (None, ())
        is_own_order = other.origin is not None and other.origin.preset in presets
        return Side(
            observed.name,
            matrix,
            match,
            notes,
            findings=findings,
            column_order=None if is_own_order else order,
        )

    if tolerance:
        for each in plain:
            if tally := agreement(evaluator, each.matrix, other, tolerance):
                return replace(side(each, each.interpretation), agreement=tally)
    rounded = as_rounded(observed)
    searched = wholes if rounded is observed else whole_readings(rounded)
    found = find(Search(evaluator, other), searched, probe())
    # A slip in labels or rows is a difference to report, not a way to read the file.
    chosen = next(
        (each for each in plain if searched[wholes.index(each)] is found.evidence), plain[0]
    )
    taken = (
        found.best.counted.interpretation if found.best and found.match else chosen.interpretation
    )
    match = found.match if isinstance(found.evidence, WholeMatrix) else None
    if match and rounded is not observed:
        slips = dict.fromkeys([*match.slips, Slip("rounding", ADVICE["rounding"])])
        match = replace(match, fit=APPROXIMATE, slips=tuple(slips))
    return side(chosen, taken, match, *found.findings)
