"""Tells you why two tf-idf numbers disagree, and proves it by recomputing them.

Names load on first use, so that the command line's help need not wait for NumPy.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

from tfidf_explain.api.keywords import naming_keywords
from tfidf_explain.errors import FormulaError, InputError, MissingExtraError, TfidfExplainError

if TYPE_CHECKING:
    from tfidf_explain.api.checks import Check, Rules, check, rules
    from tfidf_explain.api.diff import Diff, diff
    from tfidf_explain.api.engine import EngineExplanations
    from tfidf_explain.api.explain import Explanation, explain
    from tfidf_explain.api.formula_tools import analyzer, custom
    from tfidf_explain.api.formulas import Formulas, formulas
    from tfidf_explain.api.grid import Grid, grid
    from tfidf_explain.api.identify import Identification, identify, probe
    from tfidf_explain.api.load import load
    from tfidf_explain.api.score import Scores, score
    from tfidf_explain.api.weights import Weights, weights
    from tfidf_explain.counting.loaded import LoadedCorpus
    from tfidf_explain.formula.model import Formula
    from tfidf_explain.read.corpus.counts import read_counts

__version__ = "0.2.0"

__all__ = [
    "Check",
    "Diff",
    "EngineExplanations",
    "Explanation",
    "Formula",
    "FormulaError",
    "Formulas",
    "Grid",
    "Identification",
    "InputError",
    "LoadedCorpus",
    "MissingExtraError",
    "Rules",
    "Scores",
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
    "load",
    "probe",
    "read_counts",
    "rules",
    "score",
    "weights",
]

_HOMES = {
    "api.checks": ("check", "Check", "rules", "Rules"),
    "api.diff": ("diff", "Diff"),
    "api.engine": ("EngineExplanations",),
    "api.explain": ("explain", "Explanation"),
    "api.formula_tools": ("analyzer", "custom"),
    "api.formulas": ("formulas", "Formulas"),
    "api.grid": ("grid", "Grid"),
    "api.identify": ("identify", "Identification", "probe"),
    "api.load": ("load",),
    "counting.loaded": ("LoadedCorpus",),
    "api.score": ("score", "Scores"),
    "api.weights": ("weights", "Weights"),
    "read.corpus.counts": ("read_counts",),
    "formula.model": ("Formula",),
}


def __getattr__(name: str) -> object:
    for home, names in _HOMES.items():
        if name in names:
            value = getattr(import_module(f"{__name__}.{home}"), name)
            globals()[name] = value if isinstance(value, type) else naming_keywords(value)
            return globals()[name]
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
