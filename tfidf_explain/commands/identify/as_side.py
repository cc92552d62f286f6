"""Reads a matrix as one side of a diff, and finds the formula behind it if it differs."""

from __future__ import annotations

from collections.abc import Sequence

from tfidf_explain.commands.identify.answer import match_of
from tfidf_explain.commands.identify.documents import wrong_shape
from tfidf_explain.commands.identify.readings import Given, readings
from tfidf_explain.commands.identify.search import search
from tfidf_explain.compare.cells import compare
from tfidf_explain.compare.match import Match
from tfidf_explain.errors import InputError
from tfidf_explain.formula.model import Formula
from tfidf_explain.presets.parsing import parse_formula
from tfidf_explain.read.matrix.model import ObservedMatrix
from tfidf_explain.weighting.alignment import Tolerance
from tfidf_explain.weighting.evaluator import Evaluator
from tfidf_explain.weighting.matrix import Matrix

_WORTH_SAYING = 1e-7


def read_as_side(
    evaluator: Evaluator,
    observed: ObservedMatrix,
    other: Formula | None,
    tolerance: Tolerance,
    vocabulary: Sequence[str] | None,
) -> tuple[Matrix, Match | None, tuple[str, ...]]:
    """The matrix, the formula behind it, and what was assumed in reading it."""
    given, expected = (
        Given(matrix=observed, vocabulary=vocabulary),
        other or parse_formula("sklearn"),
    )
    evidence = readings(evaluator, given, expected) if observed.complete else []
    if not evidence or not evidence[0].is_whole:
        raise InputError(
            f"{observed.name} shows only a part of the matrix, so not all cells can be compared.",
            "export the whole matrix, or give this one to identify --matrix",
        )
    plain = [each for each in evidence if each.reading.is_plain]
    if not plain:
        raise wrong_shape(evaluator, observed)
    for each in plain if other else ():
        assert each.matrix is not None and other is not None
        if not compare(evaluator, each.matrix, other, tolerance, in_depth=False).cells_differing:
            return (
                each.matrix,
                None,
                (*each.reading.assumptions, *_precision(observed.name, each.matrix)),
            )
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
        (
            *(best.probe.evidence if best.is_claimed else chosen).reading.assumptions,
            *_precision(observed.name, chosen.matrix),
        ),
    )


def _precision(name: str, matrix: Matrix) -> list[str]:
    coarsest = 0.0 if matrix.units is None else float(matrix.units.max(initial=0)) / 2
    said = f"{name} is rounded, so its values were also allowed up to {coarsest:g} either way."
    return [said] * (coarsest > _WORTH_SAYING)
