"""scikit-learn's TfidfVectorizer."""

from __future__ import annotations

import codecs
import itertools
from functools import cache
from typing import Any

from tfidf_explain.errors import FormulaError
from tfidf_explain.formula import readers
from tfidf_explain.formula.model import Formula, read_parameters
from tfidf_explain.formula.readers import one_of, optional, or_callback
from tfidf_explain.formula.values import Callback, TermList
from tfidf_explain.presets.preset import (
    CROSSED_DF_LIMITS,
    INFINITE_IDF,
    Argument,
    Arguments,
    Preset,
    Settings,
    choice,
    copy_of,
    flag,
    not_modelled,
    switch,
)

TOKEN_PATTERN = r"(?u)\b\w\w+\b"
SMOOTH_IDF = "log((N+1)/(df+1))"
WEIGHTING_SWITCHES = {
    "binary": (False, True),
    "sublinear_tf": (False, True),
    "use_idf": (True, False),
    "smooth_idf": (True, False),
    "norm": ("l2", "l1", None),
}


def _stop_words(value: Any) -> TermList | None:
    if isinstance(value, str) and value != "english":
        raise readers.Expected("'english', a list of words or None")
    return readers.stop_words(value)


def _encoding(value: Any) -> str:
    try:
        return codecs.lookup(readers.text(value)).name
    except (LookupError, ValueError):
        raise readers.Expected("the name of an encoding") from None


_ARGUMENTS = {
    "input": choice("content", "filename", "file"),
    "encoding": Argument("utf-8", _encoding),
    "decode_error": choice("strict", "ignore", "replace"),
    "strip_accents": Argument(None, or_callback(one_of(None, "ascii", "unicode")), "strip_accents"),
    "lowercase": Argument(True, readers.boolean, "lowercase"),
    "preprocessor": copy_of("preprocessor", None),
    "tokenizer": Argument(None, or_callback(one_of(None))),
    "analyzer": copy_of("analyzer", "word"),
    "stop_words": Argument(None, optional(_stop_words), "stop_words"),
    "token_pattern": Argument(TOKEN_PATTERN, optional(readers.pattern), "token_pattern"),
    "ngram_range": copy_of("ngram_range", (1, 1)),
    "max_df": copy_of("max_df", 1.0),
    "min_df": copy_of("min_df", 1),
    "max_features": Argument(None, optional(readers.whole(1)), "max_features"),
    "vocabulary": copy_of("vocabulary", None),
    "binary": flag(False),
    "dtype": Argument("float64", one_of("float64", "float32", "int32", "int64"), "dtype"),
    "norm": choice(*WEIGHTING_SWITCHES["norm"]),
    "use_idf": flag(True),
    "smooth_idf": flag(True),
    "sublinear_tf": flag(False),
}


def _token_pattern(a: Arguments) -> object:
    if a.tokenizer == Callback(str.split):
        return r"\S+"
    if a.tokenizer is None and a.token_pattern is None and a.analyzer == "word":
        raise FormulaError("token_pattern=None needs a tokenizer, or another analyzer.")
    return a.tokenizer or (TOKEN_PATTERN if a.token_pattern is None else a.token_pattern)


def _unused(a: Arguments) -> list[str]:
    """Notes on the arguments that scikit-learn ignores in this call, as we do."""
    reasons = {}
    if a.tokenizer:
        reasons["token_pattern"] = "a tokenizer is given"
    if a.preprocessor:
        reasons |= dict.fromkeys(["lowercase", "strip_accents"], "a preprocessor is given")
    if a.analyzer != "word":
        reasons |= dict.fromkeys(
            ["stop_words", "token_pattern", "tokenizer"], "analyzer is not 'word'"
        )
    if isinstance(a.analyzer, Callback):
        reasons |= dict.fromkeys(["ngram_range", "preprocessor"], "the analyzer is a function")
    if a.vocabulary:
        reasons |= dict.fromkeys(["min_df", "max_df", "max_features"], "a vocabulary is given")
    return [
        f"scikit-learn does not use {name} when {reason}."
        for name, reason in reasons.items()
        if getattr(a, name) not in (None, _ARGUMENTS[name].reader(_ARGUMENTS[name].default))
    ]


def _weighting(a: Arguments) -> dict[str, Any]:
    return {
        "rank_by": "df" if a.binary else "cf",
        "tf": "1" if a.binary else "1 + log(count)" if a.sublinear_tf else "count",
        "idf": (SMOOTH_IDF if a.smooth_idf else "log(N/df)") if a.use_idf else None,
        "idf_offset": 1,
        "norm": a.norm,
    }


def _settings(a: Arguments) -> Settings:
    if a.input != "content":
        raise not_modelled(f"input={a.input!r}", "give the folder of files as the corpus instead")
    notes = _unused(a)
    if a.encoding != "utf-8" or a.decode_error != "strict":
        notes.append("encoding and decode_error apply only to bytes; --encoding reads the corpus.")
    if a.dtype.startswith("int"):
        notes.append(f"scikit-learn turns dtype {a.dtype} into float64.")
    parameters = {
        argument.copies: getattr(a, name)
        for name, argument in _ARGUMENTS.items()
        if argument.copies
    } | {
        "token_pattern": _token_pattern(a),
        "ties": "numpy_integer" if a.dtype.startswith("int") else "numpy",
        **_weighting(a),
        "dtype": "float32" if a.dtype == "float32" else "float64",
    }
    crossed = "scikit-learn refuses a max_df that stands for fewer documents than min_df"
    refusals = {CROSSED_DF_LIMITS: crossed}
    if a.vocabulary and a.norm and a.use_idf and not a.smooth_idf:
        refusals[INFINITE_IDF] = "scikit-learn refuses to normalise an infinite weight"
    return Settings(parameters, refusals, tuple(notes))


def is_sklearn(formula: Formula) -> bool:
    """Whether the formula starts from the preset sklearn."""
    return formula.origin is not None and formula.origin.preset == "sklearn"


def vectorizer_arguments(formula: Formula) -> dict[str, Any] | None:
    """What to build a real TfidfVectorizer with, if the formula is one, whatever its `fit`."""
    if formula.origin is None or not is_sklearn(formula) or formula.changes.keys() - {"fit"}:
        return None
    given = {name: value for name, value in formula.origin.arguments.items() if name != "fit"}
    if given.keys() - _ARGUMENTS.keys() or formula.origin.model is not None:
        return None
    if given.get("stop_words") is not None and not isinstance(given["stop_words"], str):
        given["stop_words"] = list(given["stop_words"])
    return given | {"ngram_range": formula.ngram_range}


@cache
def switch_combinations() -> list[tuple[dict[str, Any], dict[str, Any]]]:
    """All 48 settings of the weighting switches, each with the parameters that it sets."""
    every = itertools.product(*WEIGHTING_SWITCHES.values())
    settings = [dict(zip(WEIGHTING_SWITCHES, values, strict=True)) for values in every]
    return [(each, read_parameters(_weighting(Arguments(**each)))) for each in settings]


PRESETS = [
    Preset(
        name="sklearn",
        library="scikit-learn",
        summary="TfidfVectorizer",
        checked="scikit-learn 1.9.1",
        settings=_settings,
        arguments=_ARGUMENTS,
        switches=(
            switch("sublinear_tf", True) + switch("binary", True),
            switch("smooth_idf", False) + switch("use_idf", False),
            switch("norm", None, "l1"),
            switch("lowercase", False),
            switch("token_pattern", r"(?u)\b\w+\b", r"\S+"),
            switch("strip_accents", "unicode", "ascii"),
            switch("stop_words", "english"),
            switch("ngram_range", (1, 2), (1, 3), (2, 2)),
        ),
        aliases=("TfidfVectorizer", "scikit_learn"),
        traps=(
            "Words of one letter are dropped, which changes the rest of the row through the norm.",
            "1 is added to every idf and no switch removes it, so no term weighs 0.",
            "Rows are divided by their Euclidean length by default.",
            "Combining marks cut words apart: decomposed Vietnamese, Hindi, Tamil, Thai.",
            "max_df=1 means one document; max_df=1.0 means all of them.",
            "Which terms survive a tie at the max_features cut depends on the processor.",
        ),
    )
]
