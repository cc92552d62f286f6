"""Tells which library a live object is from, and turns it into a formula."""

from __future__ import annotations

from collections.abc import Mapping
from importlib import import_module
from typing import Any

from tfidf_explain.errors import FormulaError
from tfidf_explain.formula.model import Formula

_MODULES = {"gensim": "gensim_models", "rank_bm25": "bm25_indexes", "bm25s": "bm25_indexes"}
_OF_OUTPUT = ("gensim.interfaces", "gensim.matutils", "gensim.utils", "gensim.corpora")
"""Modules whose classes are gensim's output, which is a matrix, or its dictionaries."""


def is_model(value: Any) -> bool:
    """Whether a value is one live model. A pair counts if it is a gensim model and its dictionary,
    or a scikit-learn model and, as a tuple, the name of one of its vectorizers."""
    if isinstance(value, list | tuple):
        return bool(gensim_pair(value) or _picked(value))
    return hasattr(type(value), "fit") or package_of(value) is not None


def package_of(value: Any) -> str | None:
    """The library, other than scikit-learn, that a value's class or a base class is from."""
    modules = (each.__module__ for each in type(value).__mro__)
    packages = (name.partition(".")[0] for name in modules if not name.startswith(_OF_OUTPUT))
    return next((name for name in packages if name in _MODULES), None)


def gensim_pair(value: Any) -> tuple[Any, Any] | None:
    """A gensim model and its dictionary, from a pair in either order."""
    if isinstance(value, list | tuple) and len(value) == 2:
        for model, words in (value, value[::-1]):
            if package_of(model) == "gensim" and isinstance(words, Mapping):
                return model, words
    return None


def formula_of(model: Any, pick: str | None = None) -> Formula:
    """The formula of a live model. `pick` names one of several vectorizers in it."""
    model, pick = _picked(model) or (model, pick)
    package = "gensim" if gensim_pair(model) else package_of(model)
    if package is None:
        from tfidf_explain.models import sklearn_models

        return sklearn_models.formula_of(model, pick)
    if pick is not None:
        raise FormulaError(f"a {package} model has no parts to pick from.", f"leave out {pick!r}")
    formula: Formula = import_module(f"{__package__}.{_MODULES[package]}").formula_of(model)
    return formula


def _picked(value: Any) -> tuple[Any, str] | None:
    """Two formulas can come as a tuple too, so the text must not be one."""
    match value:
        case tuple([model, str(name)]) if hasattr(type(model), "fit"):
            from tfidf_explain.models.pipelines import vectorizers_in

            if len(vectorizers_in(model)) > 1:
                return model, name
    return None
