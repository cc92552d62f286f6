"""Spark ML: a tokenizer, then CountVectorizer or HashingTF, then IDF, and the stages between."""

from __future__ import annotations

import math
from typing import Any

from tfidf_explain.formula import readers
from tfidf_explain.formula.model import Formula
from tfidf_explain.formula.notation import text_of
from tfidf_explain.formula.values import Cut
from tfidf_explain.presets import java_patterns
from tfidf_explain.presets.preset import (
    CROSSED_DF_LIMITS,
    Argument,
    Arguments,
    Preset,
    Setting,
    Settings,
    copy_of,
    flag,
    inert,
    not_modelled,
    only,
    switch,
)
from tfidf_explain.presets.sklearn import SMOOTH_IDF

_CHECKED = "Spark 4.3.0"
_COLUMNS = 2**18
_UNLIMITED = 2**63 - 1

_REGEX_TOKENIZER = {
    "pattern": Argument(None, readers.optional(readers.text)),
    "gaps": flag(True),
    "minTokenLength": Argument(1, readers.whole(0)),
    "toLowercase": flag(True),
}
STAGES = {
    "RegexTokenizer": tuple(_REGEX_TOKENIZER),
    "StopWordsRemover": ("stopWords",),
    "NGram": ("n",),
    "CountVectorizer": ("minDF", "maxDF", "vocabSize", "binary"),
    "HashingTF": ("numFeatures", "binary"),
    "IDF": ("minDocFreq",),
    "Normalizer": ("p",),
}
"""The stage that each argument belongs to. An argument of an optional stage adds the stage."""


def _stop_words(value: Any) -> list[str]:
    if isinstance(value, str):
        raise not_modelled("a list by name", "give the words, from loadDefaultStopWords(...)")
    given = readers.stop_words(value)
    return [word.lower() for word in given.terms] if given else []


def _norm(value: Any) -> str:
    if value not in (1, 2):
        raise not_modelled("a norm other than p=1 and p=2", "no variable holds it")
    return f"l{value:g}"


_SHARED = {
    **_REGEX_TOKENIZER,
    "stopWords": Argument(None, readers.optional(_stop_words)),
    "caseSensitive": only(False, "for a stop list that minds case, write stop_words=[...]"),
    "n": Argument(1, readers.whole(1)),
    "binary": flag(False),
    "minDocFreq": copy_of("idf_min_df", 0),
    "p": Argument(None, readers.optional(_norm)),
    "inputCol": inert(None),
    "outputCol": inert(None),
}
_TRAPS = (
    "Punctuation stays attached, and doubled white space makes the empty string a term.",
    "The idf has no + 1 and rows have no norm, so a term in every document weighs 0.",
    "Java can lower-case a Σ next to a digit, hyphen or underscore otherwise than we do.",
)


def _amount(value: Any) -> float:
    # Spark prints the default maxDF as a float that is just too large for our reader.
    return _UNLIMITED if value in (2.0**63, math.inf) else float(readers.number(0)(value))


def _tokens(a: Arguments) -> dict[str, Any]:
    if a.given.isdisjoint(_REGEX_TOKENIZER):
        return {"token_pattern": Cut.EACH_SPACE}
    if not a.minTokenLength:
        raise not_modelled("minTokenLength=0", "it keeps empty tokens, as only Tokenizer does here")
    if a.stopWords and not a.toLowercase:
        raise not_modelled("stopWords with toLowercase=False", "the list then ignores letter case")
    pattern = java_patterns.token_pattern(r"\s+" if a.pattern is None else a.pattern, a.gaps)
    return {
        "lowercase": a.toLowercase,
        "token_pattern": pattern,
        "min_length": a.minTokenLength if a.minTokenLength > 1 else 0,
    }


def _suggestions(target: Formula) -> list[Setting]:
    pattern = java_patterns.FROM_PYTHON.get(target.token_pattern)
    tokenizer = {"pattern": pattern, "gaps": False} if pattern else {}
    norms = {"l1": 1.0, "l2": 2.0}
    return [
        tokenizer,
        {"toLowercase": bool(target.lowercase)},
        {"minTokenLength": max(target.min_length, 1)},
        {"stopWords": list(target.stop_words.terms) if target.stop_words else None},
        {"n": target.ngram_range[0]},
        {"p": norms.get(text_of(target.norm)) if target.norm else None},
    ]


def _weighting(a: Arguments) -> dict[str, Any]:
    return {
        **_tokens(a),
        "stop_words": a.stopWords,
        "ngram_range": (a.n, a.n),
        "norm": a.p,
        "tf": "1" if a.binary else "count",
        "idf": SMOOTH_IDF,
        "idf_min_df": a.minDocFreq,
    }


def _counting(a: Arguments) -> Settings:
    if a.minTF not in (0, 1):
        raise not_modelled(
            f"minTF={a.minTF!r}", "it drops low counts before IDF sees them, which also changes df"
        )
    # Below 1 a limit is a share of the documents, and from 1 on a count, whatever its type.
    limits = {"min_df": a.minDF if a.minDF < 1 else min(math.ceil(a.minDF), _UNLIMITED)}
    refusals = {}
    if a.maxDF < _UNLIMITED:
        limits["max_df"] = a.maxDF if a.maxDF < 1 else math.floor(a.maxDF)
        refusals[CROSSED_DF_LIMITS] = "Spark refuses a maxDF of fewer documents than minDF"
    top = {"max_features": a.vocabSize, "ties": "ascending"}
    return Settings(_weighting(a) | limits | top, refusals)


def _hashing(a: Arguments) -> Settings:
    return Settings(_weighting(a) | {"n_features": a.numFeatures, "unseen": "keep"})


PRESETS = [
    Preset(
        name="spark",
        library="Spark",
        summary="Tokenizer, CountVectorizer and IDF",
        checked=_CHECKED,
        settings=_counting,
        arguments={
            "minDF": Argument(1.0, _amount, "min_df"),
            "maxDF": Argument(_UNLIMITED, _amount, "max_df"),
            "vocabSize": Argument(_COLUMNS, readers.whole(1), "max_features"),
            "minTF": Argument(1.0, _amount),
            **_SHARED,
        },
        switches=(switch("binary", True), switch("minDocFreq", 2)),
        suggestions=_suggestions,
        aliases=("pyspark",),
        traps=(
            *_TRAPS,
            "maxDF=1.0 means one document; in scikit-learn it means all of them.",
            "Only the 262,144 commonest terms are kept unless vocabSize says otherwise.",
        ),
    ),
    Preset(
        name="spark_hashing",
        library="Spark",
        summary="Tokenizer, HashingTF and IDF",
        checked=_CHECKED,
        settings=_hashing,
        arguments={"numFeatures": Argument(_COLUMNS, readers.whole(1), "n_features"), **_SHARED},
        switches=(switch("binary", True), switch("minDocFreq", 2)),
        suggestions=_suggestions,
        aliases=("HashingTF",),
        traps=(
            *_TRAPS,
            "Terms that fall in one column add their counts and share a df.",
            "Spark 2 and the mllib package hash differently.",
        ),
    ),
]
