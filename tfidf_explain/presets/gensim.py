"""gensim's TfidfModel and its three BM25 models."""

from __future__ import annotations

import math
from typing import Any

from tfidf_explain.errors import FormulaError
from tfidf_explain.formula import readers
from tfidf_explain.formula.model import Formula
from tfidf_explain.presets import bm25, given_tokens, r_values, smart_letters
from tfidf_explain.presets.preset import (
    EMPTY_DOCUMENT,
    SUM_OF_WEIGHTS,
    Argument,
    Arguments,
    Preset,
    Setting,
    Settings,
    choice,
    copy_of,
    flag,
    only,
    switch,
)

_CHECKED = "gensim 4.4.0"
_SLOPE = 0.25
_NO_BELOW, _NO_ABOVE, _KEEP_N = 5, 0.5, 100_000
# Runs of \w without digits. One that begins with an underscore is dropped whole.
_ALPHABETIC = r"(?<![^\W\d])[^\W\d_][^\W\d]*"

_PREPROCESS_STRING = {
    "delete_pattern": "<[^>]+>|[0-9]+",
    "token_pattern": r"[^\s!-/:-@\[-`{-~]+",
    "min_length": 3,
    "stop_words": "gensim",
    "stop_given_tokens": False,
    "stem": "porter",
}

_TF = smart_letters.TF | {"t": "count"}
_IDF = {
    "n": None,
    "x": None,
    "f": "log(N/df)",
    "t": "log((N+1)/df)",
    "p": smart_letters.PROBABILISTIC_IDF,
}
_NORM = {"n": None, "x": None, "c": "l2"}
_PIVOTED = {"u": ("avg_distinct", "nonzero"), "b": ("avg_characters", "characters")}

_BM25_MODELS = {
    "okapi": (bm25.SCALED_SATURATION, bm25.ROBERTSON_IDF),
    "lucene": (bm25.SATURATION, bm25.LUCENE_IDF),
    "atire": (bm25.SCALED_SATURATION, "log(N/df)"),
}

_FROM_CORPUS = "the model is fitted on the corpus in hand, or on fit=; see also built_from"
_SHARED = {
    "corpus": only(None, _FROM_CORPUS),
    "dictionary": only(None, _FROM_CORPUS),
    "built_from": choice("dictionary", "corpus"),
    "tokenizer": given_tokens.tokenizer("simple_preprocess", "preprocess_string"),
    "deacc": flag(False),
    "min_len": copy_of("min_length", 2),
    "max_len": Argument(15, readers.whole(1), "max_length"),
    "no_below": Argument(None, readers.optional(readers.number(0))),
    "no_above": Argument(None, readers.optional(readers.number(0))),
    "keep_n": Argument(_KEEP_N, readers.optional(readers.whole(0))),
    "keep_tokens": Argument(None, readers.optional(r_values.words)),
}
FILTER_ARGUMENTS = ("no_below", "no_above", "keep_n", "keep_tokens")
"""Those of Dictionary.filter_extremes."""
_DATA: dict[str, Setting] = {
    "corpus": {"built_from": "corpus"},
    "dictionary": {"built_from": "dictionary"},  # the later one wins, as in gensim
}
_TOKENIZERS = (
    {"tokenizer": "simple_preprocess"},
    {"tokenizer": "simple_preprocess", "deacc": True},
    {"tokenizer": "preprocess_string"},
)


def _tokens(a: Arguments) -> dict[str, Any]:
    if a.tokenizer == "simple_preprocess":
        return {
            "strip_accents": "marks" if a.deacc else None,
            "token_pattern": _ALPHABETIC,
            "min_length": a.min_len,
            "max_length": a.max_len,
        }
    if stray := ["deacc"] if a.deacc else sorted(a.given & {"min_len", "max_len"}):
        raise FormulaError(
            f"{stray[0]} is an argument of simple_preprocess, which is not in use.",
            "add tokenizer='simple_preprocess'",
        )
    return _PREPROCESS_STRING if a.tokenizer == "preprocess_string" else given_tokens.SPLIT


def _filter_extremes(a: Arguments) -> tuple[dict[str, Any], list[str]]:
    """The parameters for a call of `filter_extremes`, which any of its arguments implies."""
    if a.given.isdisjoint(FILTER_ARGUMENTS):
        return {}, []
    defaults = {"no_below": _NO_BELOW, "no_above": _NO_ABOVE}
    implied = {name: value for name, value in defaults.items() if getattr(a, name) is None}
    limits = vars(a) | implied
    parameters = {
        "min_df": max(math.ceil(limits["no_below"]), 1),
        "max_df": float(min(limits["no_above"], 1)),
        "keep_terms": a.keep_tokens,
        "max_features": a.keep_n,
        "rank_by": "df",
        "ties": "first_seen_document",
    }
    notes = [f"filter_extremes also applies its default {n}={v}." for n, v in implied.items()]
    return parameters, notes


def _suggestions(target: Formula) -> list[Setting]:
    if target.min_df.is_share or not target.max_df.is_share:
        return []
    limits = {"no_below": target.min_df.amount, "no_above": target.max_df.amount}
    kept = {"keep_tokens": list(target.keep_terms.terms)} if target.keep_terms else {}
    return [limits | {"keep_n": target.max_features} | kept]


def _letters(value: object) -> str:
    if "." in readers.text(value):
        raise FormulaError("gensim refuses the form ddd.qqq.", "give three letters at a time")
    return smart_letters.check(value, _TF, _IDF, [*_NORM, *_PIVOTED])


def _norm(a: Arguments, letter: str) -> dict[str, Any]:
    if letter == "b" and a.built_from == "corpus":
        raise FormulaError(
            f"gensim raises on smartirs={a.smartirs!r} with built_from='corpus': "
            "the norm b needs the terms' lengths.",
            "build the model with dictionary=, which is the default here",
        )
    if a.pivot is None and letter in _NORM:
        return {"norm": _NORM[letter]}
    if not a.smartirs and not a.normalize:
        raise FormulaError("gensim raises on a pivot with normalize=False.", "leave one out")
    if a.pivot == a.slope == 0:
        raise FormulaError("pivot=0 with slope=0 makes gensim divide by zero.")
    # An explicit pivot normalises even under the letter n.
    mean, measure = _PIVOTED.get(letter, ("pivot", "l2"))
    is_pruned = a.given & {*FILTER_ARGUMENTS} or a.parameters & {"min_df", "max_df", "max_features"}
    if letter == "u" and is_pruned and a.built_from == "dictionary":
        mean = "avg_distinct_unpruned"  # filter_extremes leaves the dictionary's num_nnz alone
    if a.pivot is None:
        return {"norm": smart_letters.pivoted(mean, measure), "slope": a.slope}
    return {"norm": smart_letters.pivoted("pivot", measure), "slope": a.slope, "pivot": a.pivot}


def _tfidf(a: Arguments) -> Settings:
    tf, idf, letter = a.smartirs or ("nfc" if a.normalize else "nfn")
    norm = _norm(a, letter)
    limits, notes = _filter_extremes(a)
    if a.smartirs and norm["norm"] and not a.normalize:
        notes.append("gensim does not use normalize when smartirs is given.")
    if a.slope != _SLOPE and "slope" not in norm:
        notes.append("gensim does not use slope without a pivot, or the norm u or b.")
    refusals = {EMPTY_DOCUMENT: "gensim's tf a raises on an empty document"} if tf == "a" else {}
    weighting = {"tf": _TF[tf], "log_base": 2, "idf": _IDF[idf]}
    return Settings(_tokens(a) | limits | weighting | norm, refusals, tuple(notes))


def _bm25(a: Arguments) -> Settings:
    tf, idf = _BM25_MODELS[a.model]
    if a.built_from == "corpus":
        tf = tf.replace("avg_length", "avg_distinct")
    weighting = {"tf": tf, "k1": a.k1, "b": a.b, "idf": idf}
    floor = bm25.mean_floor(a, a.model == "okapi", f"gensim's {a.model} model")
    limits, notes = _filter_extremes(a)
    scoring = SUM_OF_WEIGHTS | {"query": "binary"}
    return Settings(_tokens(a) | limits | weighting | floor | scoring, notes=tuple(notes))


PRESETS = [
    Preset(
        name="gensim",
        library="gensim",
        summary="TfidfModel",
        checked=_CHECKED,
        settings=_tfidf,
        arguments={
            "smartirs": Argument(None, readers.optional(_letters)),
            "normalize": flag(True),
            "pivot": Argument(None, readers.optional(readers.number()), "pivot"),
            "slope": copy_of("slope", _SLOPE),
            **_SHARED,
            "id2word": only(None, _FROM_CORPUS),
        },
        switches=(
            switch("normalize", False)
            + tuple(
                each
                for each in smart_letters.every("smartirs", smart_letters.TF, "ftpn", "cnub")
                if each["smartirs"] != "nfc"
            ),
            _TOKENIZERS,
        ),
        unmodelled={
            "wlocal": "it is a function; write it as an expression, as in tf='sqrt(count)'",
            "wglobal": "it is a function; write it as an expression, as in idf='log(1 + N/df)'",
        },
        data_arguments=_DATA | {"id2word": {}},
        suggestions=_suggestions,
        aliases=("TfidfModel",),
        traps=(
            given_tokens.TRAP,
            "Logarithms are base 2, which survives the norm under the tf letters l, d and L.",
            "Its idf letter t is log((N+1)/df). The book's t is its f.",
            "A term in every document weighs 0 and is left out of the vector.",
            "An explicit pivot normalises even when the third letter is n.",
        ),
    ),
    Preset(
        name="gensim_bm25",
        library="gensim",
        summary="OkapiBM25Model, LuceneBM25Model and AtireBM25Model",
        checked=_CHECKED,
        settings=_bm25,
        arguments={
            "model": choice(*_BM25_MODELS),
            "k1": copy_of("k1", 1.5),
            "b": copy_of("b", 0.75),
            "epsilon": copy_of("epsilon", 0.25),
            **_SHARED,
        },
        switches=(
            switch("model", "lucene", "atire"),
            switch("built_from", "corpus"),
            switch("k1", 1.2),
            _TOKENIZERS,
        ),
        data_arguments=_DATA,
        suggestions=_suggestions,
        aliases=("OkapiBM25Model", "gensim_okapi"),
        traps=(
            given_tokens.TRAP,
            "Built with corpus=, it takes the mean of distinct terms for the average length.",
            bm25.MEAN_FLOOR_TRAP,
        ),
    ),
]
