"""A formula's whole matrix."""

from __future__ import annotations

from dataclasses import dataclass

from tfidf_explain.errors import FormulaError
from tfidf_explain.formula.model import Formula
from tfidf_explain.models.verification import verify_across
from tfidf_explain.weighting.evaluator import Evaluator
from tfidf_explain.weighting.matrix import Matrix, whole_matrix
from tfidf_explain.weighting.summary import CorpusSummary, notes_on


@dataclass(frozen=True)
class Weights:
    corpus: CorpusSummary
    formula: Formula
    notes: tuple[str, ...]
    ids: tuple[str, ...] | None
    matrix: Matrix


def weights(evaluator: Evaluator, formula: Formula) -> Weights:
    matrix = whole_matrix(evaluator, formula)
    notes = notes_on(evaluator, [formula])
    for check in verify_across(evaluator, formula):
        if not check.is_modelled:
            raise FormulaError(f"{formula} is not modelled: {check.finding}.")
        if check.finding:
            notes += (f"{formula}: {check.finding}.",)
    ids = evaluator.ids()
    names = None if ids is None else tuple(ids.to_pylist())
    return Weights(CorpusSummary.of(evaluator), formula, notes, names, matrix)
