"""Loads a model that was saved with pickle or joblib, which runs code."""

from __future__ import annotations

import re
import warnings
from pathlib import Path

from tfidf_explain.errors import FormulaError, InputError
from tfidf_explain.formula.model import Formula

_SAVED = re.compile(r"(?is)(.*\.(?:pkl|pickle|joblib)(?:\.gz)?)(?::([^/\\]+))?")


def is_saved_model(name: str) -> bool:
    """Whether a text is a saved model's path, perhaps with `:NAME` to pick a vectorizer in it."""
    return _SAVED.fullmatch(name) is not None


def file_of(name: str) -> str:
    """A saved model's path without any `:NAME`. Other text stays as it is."""
    found = _SAVED.fullmatch(name)
    return found[1] if found else name


def load_formula(name: str, trusted: bool) -> Formula:
    """The formula of a saved model. Nothing is loaded unless the file is trusted."""
    path = file_of(name)
    if not trusted:
        raise InputError(
            f"{path} is a pickle, and loading one runs whatever code it holds.",
            "if you trust the file, add --trust-pickle",
        )
    import joblib

    from tfidf_explain.models.live import formula_of
    from tfidf_explain.models.pipelines import SeveralVectorizers
    from tfidf_explain.models.runner import with_origin

    if not Path(path).is_file():
        raise InputError(f"cannot read {path}: no such file.")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # another version's pickle is what we are here to check
            model = joblib.load(path)
    except Exception as error:
        raise FormulaError(
            f"cannot load {path}: {error!r}.",
            "it must be a whole pickle, and any function that it refers to must be importable",
        ) from None
    try:
        formula = formula_of(model, name[len(path) + 1 :] or None)
    except SeveralVectorizers as error:
        raise FormulaError(error.message, f"pick one, as in {path}:{error.first}") from None
    return with_origin(formula, text=name)
