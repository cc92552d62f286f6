"""Reads a matrix as one side of a diff, and finds the formula behind it if it differs."""

from __future__ import annotations

from collections.abc import Sequence

from tfidf_explain.diagnosis.comparison import compare
from tfidf_explain.diagnosis.identify.answer import match_of
from tfidf_explain.diagnosis.identify.documents import wrong_shape
from tfidf_explain.diagnosis.identify.readings import Given, readings
from tfidf_explain.diagnosis.identify.result import Match
from tfidf_explain.diagnosis.identify.search import search
from tfidf_explain.diagnosis.pairing import Tolerance
from tfidf_explain.errors import InputError
from tfidf_explain.formula.model import Formula
from tfidf_explain.formula.text import parse_formula
from tfidf_explain.observed.model import ObservedMatrix
from tfidf_explain.weighting.evaluator import Evaluator
from tfidf_explain.weighting.matrix import Matrix


def read_as_side(
    evaluator: Evaluator,
    observed: ObservedMatrix,
    other: Formula | None,
    tolerance: Tolerance,
    vocabulary: Sequence[str] | None,
) -> tuple[Matrix, Match | None, tuple[str, ...]]:
    """The matrix, the formula behind it, and what was assumed in reading it."""
    if not observed.complete:
        raise InputError(
            f"{observed.name} is shortened with '...', so not every cell can be compared.",
            "export the whole matrix, or give this one to identify --matrix",
        )
    given, expected = (
        Given(matrix=observed, vocabulary=vocabulary),
        other or parse_formula("sklearn"),
    )
    evidence = readings(evaluator, given, expected)
    plain = [each for each in evidence if each.reading.is_plain]
    if not plain:
        raise wrong_shape(evaluator, observed)
    for each in plain if other else ():
        assert each.matrix is not None and other is not None
        if not compare(evaluator, each.matrix, other, tolerance, in_depth=False).cells_differing:
            return each.matrix, None, each.reading.assumptions
    [best, *_] = search(evaluator, given, expected, evidence)
    # A slip in labels or rows is a difference to report, not a way to read the file.
    chosen = (
        best.probe.evidence
        if best.is_claimed and best.probe.evidence.reading.is_plain
        else plain[0]
    )
    assert chosen.matrix is not None
    return (
        chosen.matrix,
        match_of([best], other) if best.is_claimed else None,
        chosen.reading.assumptions,
    )
