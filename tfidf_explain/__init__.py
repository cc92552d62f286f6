"""Tells you why two tf-idf numbers disagree, and proves it by recomputing them.

Names load on first use, so that the command line's help need not wait for NumPy.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

from tfidf_explain.errors import FormulaError, InputError, MissingExtraError, TfidfExplainError

if TYPE_CHECKING:
    from tfidf_explain.api.checks import Check, Rules, check, rules
    from tfidf_explain.api.commands import diff, explain, formulas, grid, identify, weights
    from tfidf_explain.api.formula_tools import analyzer, custom
    from tfidf_explain.api.results import Diff, Explanation, Formulas, Grid, Identification, Weights
    from tfidf_explain.corpus.counts import read_counts
    from tfidf_explain.formula.model import Formula

__version__ = "0.1.0"

__all__ = [
    "Check",
    "Diff",
    "Explanation",
    "Formula",
    "FormulaError",
    "Formulas",
    "Grid",
    "Identification",
    "InputError",
    "MissingExtraError",
    "Rules",
    "TfidfExplainError",
    "Weights",
    "analyzer",
    "check",
    "custom",
    "diff",
    "explain",
    "formulas",
    "grid",
    "identify",
    "read_counts",
    "rules",
    "weights",
]

_HOMES = ("api.commands", "api.results", "api.formula_tools", "corpus.counts", "api.checks")


def __getattr__(name: str) -> object:
    if name in __all__:
        for home in _HOMES:
            found = vars(import_module(f"{__name__}.{home}")).get(name)
            if callable(found):
                return found
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
