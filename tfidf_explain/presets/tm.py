"""R's tm: DocumentTermMatrix, with the entries of its `control` list as arguments."""

from __future__ import annotations

import math
from collections.abc import Mapping
from itertools import groupby
from typing import Any

from tfidf_explain.errors import FormulaError
from tfidf_explain.formula import readers
from tfidf_explain.formula.model import Formula
from tfidf_explain.formula.readers import number, optional
from tfidf_explain.formula.values import TermList, stop_list
from tfidf_explain.presets import r_values, smart_letters
from tfidf_explain.presets.preset import (
    Argument,
    Arguments,
    Preset,
    Setting,
    Settings,
    choice,
    flag,
    not_modelled,
    switch,
)

_DELETIONS = {"removePunctuation": r"!-/:-@\[-`{-~", "removeNumbers": "0-9"}
_STEPS = dict.fromkeys(_DELETIONS, "delete_pattern") | {
    "stopwords": "stop_words",
    "stemming": "stem",
}
_SMART_TF = {letter: smart_letters.TF[letter] for letter in "nlabL"}
_NEEDED_BY_NORM = {"n": (), "c": (), "u": ("pivot", "slope"), "b": ("alpha",)}
_WEIGHTING_ARGUMENTS = ("normalize", "spec", "pivot", "slope", "alpha")


def _stopwords(value: Any) -> TermList | None:
    if isinstance(value, bool):
        return stop_list("tm") if value else None
    return r_values.words(value)


def _language(value: Any) -> str:
    if value not in ("en", "eng", "english"):
        raise not_modelled(
            "a language other than English",
            "give its stop words as a list, and its stemmer as stem",
        )
    return "en"


def _suggestions(target: Formula) -> list[Setting]:
    low, high = target.min_df, target.max_df
    most = math.inf if high.is_share else high.amount
    return [
        {"wordLengths": (max(target.min_length, 1), target.max_length or math.inf)},
        {"bounds": {"global": (1 if low.is_share else low.amount, most)}},
        *([{"stopwords": True}] * (target.stop_words == stop_list("tm"))),
        {"stopwords": list(target.stop_words.terms) if target.stop_words else False},
    ]


def _bounds(value: Any) -> tuple[int, int | None]:
    if not isinstance(value, Mapping) or not set(value) <= {"global", "local"}:
        raise readers.Expected("a dict such as {'global': (2, Inf)}")
    low, high = r_values.limits(value.get("local", (1, None)))
    if low > 1 or high:
        raise not_modelled("'local'", "no parameter drops a term from one document alone")
    return r_values.limits(value.get("global", (1, None)))


def _spec(value: Any) -> str:
    letters = smart_letters.check(value, _SMART_TF, "ntp", _NEEDED_BY_NORM)
    if letters[1] == "p":
        raise not_modelled(
            f"the p of {letters!r}", "tm gives every term the idf of the rarest one, by mistake"
        )
    return letters


def _check_weighting_arguments(a: Arguments) -> None:
    used: tuple[str, ...] = ("normalize",) if a.weighting == "weightTfIdf" else ()
    chosen = f"weighting={a.weighting!r}"
    if a.weighting == "weightSMART":
        used, chosen = ("spec", *_NEEDED_BY_NORM[a.spec[2]]), f"{chosen}, spec={a.spec!r}"
    for name in _WEIGHTING_ARGUMENTS:
        if name in a.given and name not in used:
            raise FormulaError(
                f"{name} is at odds with {chosen}, which does not read it.",
                "normalize belongs to weightTfIdf, and spec to weighting='weightSMART'",
            )
        if name in used and getattr(a, name) is None:
            raise FormulaError(f"spec={a.spec!r} needs {name}, for which tm has no default.")


def _smart(a: Arguments) -> dict[str, Any]:
    tf, idf, norm = a.spec
    norms = {
        "n": {},
        "c": {"norm": "l2"},
        "u": {"norm": smart_letters.pivoted("pivot", "l2"), "pivot": a.pivot, "slope": a.slope},
        "b": {"norm": f"(characters - length)**{a.alpha}"},
    }
    weights = {"tf": _SMART_TF[tf], "idf": "log(N/df)" if idf == "t" else None}
    return {**weights, **norms[norm], "norm_before_idf": idf == "t"}


def _weighting(a: Arguments) -> dict[str, Any]:
    _check_weighting_arguments(a)
    if a.weighting == "weightSMART":
        return _smart(a)
    if a.weighting == "weightTfIdf":
        return {"tf": "count / length" if a.normalize else "count"}
    return {"tf": "1" if a.weighting == "weightBin" else "count", "idf": None}


def _tokens(a: Arguments) -> dict[str, Any]:
    """A VCorpus runs its filters in the order of the control list, and then tests the length."""
    listed = [name for name in (a.given if a.corpus == "VCorpus" else _STEPS) if name in _STEPS]
    used = [name for name in listed if getattr(a, name)]
    deletions = "".join(each for name, each in _DELETIONS.items() if name in used)
    steps = [step for step, _ in groupby(_STEPS[name] for name in used)]
    if len(set(steps)) < len(steps):
        raise not_modelled(
            "a filter between removePunctuation and removeNumbers", "list those two side by side"
        )
    is_usual = not a.stemming and steps != ["stop_words", "delete_pattern"]
    return {
        "delete_pattern": f"[{deletions}]" if deletions else None,
        "stop_words": a.stopwords,
        "stem": "snowball2" if a.stemming else None,
        "order": [] if is_usual else [*steps, "min_length", "max_length"],
    }


def _settings(a: Arguments) -> Settings:
    (shortest, longest), (min_df, max_df) = a.wordLengths, a.bounds
    if a.dictionary and (min_df > 1 or max_df):
        raise not_modelled("dictionary together with bounds", "a fixed vocabulary is never pruned")
    if not shortest and (a.removePunctuation or a.removeNumbers):
        raise not_modelled("wordLengths from 0", "tm then counts what it has emptied as a term")
    # A SimpleCorpus tests words in bytes, then stems them, then tests the stems in characters.
    is_simple = a.corpus != "VCorpus"
    if is_simple and a.stemming and (longest or a.dictionary):
        raise not_modelled(
            f"stemming together with {'a longest word length' if longest else 'dictionary'}",
            "a Corpus applies it before stemming; corpus='VCorpus' applies it after",
        )
    parameters = {
        "lowercase": a.tolower and "per_character",
        "token_pattern": r"[^ \t\n\r\f\v]+",
        "min_length": shortest if shortest > 1 else 0,
        "max_length": longest,
        "length_unit": "bytes" if is_simple and not a.stemming else "characters",
        "vocabulary": a.dictionary,
        "min_df": max(min_df, 1),
        "max_df": max_df or 1.0,
        "log_base": 2,
    }
    return Settings(parameters | _tokens(a) | _weighting(a))


PRESETS = [
    Preset(
        name="tm",
        library="tm",
        summary="R's DocumentTermMatrix with weightTfIdf or weightSMART",
        checked="tm 0.7-18",
        settings=_settings,
        arguments={
            "corpus": choice("Corpus", "SimpleCorpus", "VCorpus"),
            "tolower": flag(True),
            "removePunctuation": flag(False),
            "removeNumbers": flag(False),
            "stopwords": Argument(False, optional(_stopwords)),
            "stemming": flag(False),
            "language": Argument("en", _language),
            "wordLengths": Argument((3, None), r_values.limits),
            "bounds": Argument({}, _bounds),
            "dictionary": Argument(None, optional(readers.vocabulary), "vocabulary"),
            "weighting": choice("weightTfIdf", "weightSMART", "weightTf", "weightBin"),
            "normalize": flag(True),
            "spec": Argument("nnn", _spec),
            "pivot": Argument(None, optional(number())),
            "slope": Argument(None, optional(number())),
            "alpha": Argument(None, optional(number())),
        },
        switches=(
            switch("normalize", False)
            + tuple(
                {"weighting": "weightSMART", **spec}
                for spec in smart_letters.every("spec", _SMART_TF, "tn", "nc")
                if spec["spec"] != "ntn"
            ),
            switch("corpus", "VCorpus"),
            switch("wordLengths", (1, None), (2, None)),
            switch("tolower", False),
            switch("removePunctuation", True),
            switch("removeNumbers", True),
            switch("stopwords", True),
            switch("stemming", True),
        ),
        suggestions=_suggestions,
        unmodelled={
            "tokenize": "only tm's default tokenizer is; give the documents as tokens",
            "control": "write the entries of the list as arguments, as in tm(tolower=FALSE)",
        },
        traps=(
            "Words shorter than 3 are dropped: 3 bytes in a Corpus, 3 characters in a VCorpus.",
            "Punctuation stays attached, so 'cat' and 'cat.' are two terms.",
            "normalize divides by the document's length. It never makes a unit vector.",
            "weightSMART's c measures tf alone, so the rows of ltc are not unit vectors.",
            "Logarithms are to base 2.",
        ),
    )
]
