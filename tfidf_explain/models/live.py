"""Turns a live scikit-learn vectorizer, or a Pipeline of counting and weighting, into a formula."""

from __future__ import annotations

import dataclasses
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

from tfidf_explain.errors import FormulaError
from tfidf_explain.formula.expression import Expression
from tfidf_explain.formula.model import Formula
from tfidf_explain.formula.values import StoredIdf, TermList
from tfidf_explain.presets import sklearn
from tfidf_explain.presets.preset import not_modelled

_PRESET = sklearn.PRESETS[0]
_COUNTS_ALONE = {"use_idf": False, "norm": None}
_ANALYSIS_METHODS = (
    *("build_analyzer", "build_preprocessor", "build_tokenizer", "get_stop_words", "decode"),
    *("_word_ngrams", "_char_ngrams", "_char_wb_ngrams"),
)
_WEIGHING_METHODS = ("fit", "transform", "fit_transform")
_LOST_IDF = (
    "its transform applies no idf, although use_idf is True. It was pickled by a scikit-learn "
    "older than 1.5, which kept the idf in _idf_diag; the installed one looks for idf_, and skips "
    "the step when that is missing. The numbers here are the ones it now gives. Fit it again, or "
    "set idf_ to the diagonal of _idf_diag"
)


def parts_of(model: Any) -> tuple[Any, Any]:
    """The step that counts, and the one that weighs (None for counts alone)."""
    from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer, TfidfVectorizer
    from sklearn.pipeline import Pipeline

    steps = [model]
    if isinstance(model, Pipeline):
        steps = [step for _, step in model.steps if step is not None and step != "passthrough"]
    match steps:
        case [TfidfVectorizer() as vectorizer]:
            return vectorizer, vectorizer
        case [CountVectorizer() as counter]:
            return counter, None
        case [CountVectorizer() as counter, TfidfTransformer() as weigher] if not isinstance(
            counter, TfidfVectorizer
        ):
            return counter, weigher
    found = ", ".join(type(step).__name__ for step in steps)
    raise FormulaError(
        f"{found} is not modelled: a formula is text, a TfidfVectorizer, or a Pipeline of a "
        "CountVectorizer and a TfidfTransformer.",
        "leave out the later steps, as in pipeline[:-1]" if len(steps) > 1 else "",
    )


def formula_of(model: Any, name: str | None = None) -> Formula:
    counter, weigher = parts_of(model)
    try:
        formula = _PRESET.formula(_arguments(counter, weigher))
    except AttributeError as error:
        raise not_modelled("this vectorizer", f"it is incomplete ({error})") from None
    # A fixed vocabulary gives an unfitted vectorizer a vocabulary_ too, but no weigher.
    fitted = weigher if weigher is not counter else getattr(counter, "_tfidf", None)
    has_weights = weigher is None or hasattr(fitted, "n_features_in_") or hasattr(fitted, "idf_")
    if not (hasattr(counter, "vocabulary_") and has_weights):
        for step in (counter, weigher):
            if _overrides(step, _WEIGHING_METHODS):
                raise FormulaError(
                    f"{type(step).__name__} fits or transforms in its own way.",
                    "fit it first, so that its own numbers can be checked",
                )
        return formula
    columns = counter.vocabulary_
    if not all(isinstance(term, str) for term in columns):
        raise not_modelled("this vectorizer", "its terms are not all text")
    terms = TermList(tuple(sorted(columns, key=columns.__getitem__)), stored=True)
    stored: dict[str, Any] = {"vocabulary": terms}
    fault = None
    if fitted is not None:
        # The fitted step has its own copy of the switches, and set_params does not reach it.
        switches = {key: getattr(fitted, key) for key in ("norm", "sublinear_tf", "smooth_idf")}
        arguments = _arguments(counter, weigher) | switches | {"use_idf": True}
        formula = _PRESET.formula(arguments)
        idf = getattr(fitted, "idf_", None)
        assert isinstance(formula.idf, Expression)
        stored["idf"] = idf if idf is None else StoredIdf(terms, np.asarray(idf) - 1, formula.idf)
        if idf is None and fitted.use_idf:
            fault = _LOST_IDF
    formula = formula.replace(**stored)
    assert formula.origin is not None
    origin = dataclasses.replace(
        formula.origin,
        text=name or f"<fitted {type(model).__name__}>",
        values=formula.values(),
        refusals={},
        notes=(),
        model=model,
        fault=fault,
    )
    return formula.replace(origin=origin)


def _overrides(step: Any, methods: tuple[str, ...]) -> bool:
    """Whether the object, or a class of the user's, replaces one of scikit-learn's methods."""
    own = (each for each in type(step).__mro__ if not each.__module__.startswith("sklearn."))
    return any(name in getattr(owner, "__dict__", ()) for owner in (step, *own) for name in methods)


def _as_literal(value: Any) -> Any:
    """NumPy's values and other collections as plain Python, which formula text can say."""
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, Mapping):
        return {_as_literal(key): _as_literal(item) for key, item in value.items()}
    if isinstance(value, set | frozenset):
        return sorted(map(_as_literal, value), key=str)
    if isinstance(value, Collection) and not isinstance(value, str):
        return (tuple if isinstance(value, tuple) else list)(map(_as_literal, value))
    return value


def _arguments(counter: Any, weigher: Any) -> dict[str, Any]:
    """Those that differ from the defaults."""
    switches = sklearn.WEIGHTING_SWITCHES.keys() - {"binary"}
    given = {name: getattr(counter, name) for name in _PRESET.arguments if name not in switches}
    given |= (
        _COUNTS_ALONE if weigher is None else {n: getattr(weigher, n) for n in sorted(switches)}
    )
    given = {name: v if callable(v) else _as_literal(v) for name, v in given.items()}
    dtype = np.dtype(given["dtype"])
    if dtype.kind != "f":
        # Integer counts are weighed in float64. Only the order of a tie at max_features shows them.
        dtype = np.dtype("int64" if given["max_features"] and weigher is not counter else "float64")
    given["dtype"] = dtype.name
    if _overrides(counter, _ANALYSIS_METHODS):
        given["analyzer"] = counter.build_analyzer()
    return {
        name: value
        for name, value in given.items()
        if type(value) is not type(default := _PRESET.arguments[name].default) or value != default
    }
