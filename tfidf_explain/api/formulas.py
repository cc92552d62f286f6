"""`formulas`, and its result."""

from __future__ import annotations

from tfidf_explain.api import inputs
from tfidf_explain.api.inputs import FormulaLike
from tfidf_explain.api.results import Report
from tfidf_explain.presets import description as core


class Formulas(Report, core.Formulas):
    """The list of presets, or one formula's pipeline, arguments and traps."""

    _layout = "presets"


def formulas(name: FormulaLike = None, *, trust_pickle: bool = False) -> Formulas:
    """All the presets, or one formula in detail."""
    only = None if name is None else inputs.as_formula(name, {"trust_pickle": trust_pickle})
    return Formulas.of(core.formulas(only))
