"""Loads a vectorizer that was saved with pickle or joblib, which runs code."""

from __future__ import annotations

import warnings
from pathlib import Path

from tfidf_explain.errors import FormulaError, InputError
from tfidf_explain.formula.model import Formula

_SUFFIXES = (".pkl", ".pickle", ".joblib")


def is_saved_model(name: str) -> bool:
    return name.lower().removesuffix(".gz").endswith(_SUFFIXES)


def load_formula(path: str, trusted: bool) -> Formula:
    if not trusted:
        raise InputError(
            f"{path} is a pickle, and loading one runs whatever code it holds.",
            "if you trust the file, add --trust-pickle (trust_pickle=True in Python)",
        )
    import joblib

    from tfidf_explain.models.live import formula_of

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
    return formula_of(model, name=path)
