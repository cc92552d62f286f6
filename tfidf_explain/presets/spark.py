"""Spark ML: Tokenizer, then CountVectorizer or HashingTF, then IDF."""

from __future__ import annotations

import math
from typing import Any

from tfidf_explain.formula import readers
from tfidf_explain.formula.values import Cut
from tfidf_explain.presets.preset import (
    CROSSED_DF_LIMITS,
    Argument,
    Arguments,
    Preset,
    Settings,
    copy_of,
    flag,
    inert,
    not_modelled,
    switch,
)
from tfidf_explain.presets.sklearn import SMOOTH_IDF

_CHECKED = "Spark 4.3.0"
_COLUMNS = 2**18
_UNLIMITED = 2**63 - 1

_SHARED = {
    "binary": flag(False),
    "minDocFreq": copy_of("idf_min_df", 0),
    "inputCol": inert(None),
    "outputCol": inert(None),
}
_REGEX_TOKENIZER = "it belongs to RegexTokenizer; use token_pattern, min_length and lowercase"
_OTHER_STAGES = {
    **dict.fromkeys(["pattern", "gaps", "minTokenLength", "toLowercase"], _REGEX_TOKENIZER),
    "stopWords": "it belongs to StopWordsRemover; use stop_words",
}
_TRAPS = (
    "Punctuation stays attached, and doubled white space makes the empty string a term.",
    "The idf has no + 1 and rows have no norm, so a term in every document weighs 0.",
    "Java can lower-case a Σ next to a digit, hyphen or underscore otherwise than we do.",
)


def _amount(value: Any) -> float:
    # Spark prints the default maxDF as a float that is just too large for our reader.
    return _UNLIMITED if value in (2.0**63, math.inf) else float(readers.number(0)(value))


def _weighting(a: Arguments) -> dict[str, Any]:
    return {
        "token_pattern": Cut.EACH_SPACE,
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
        unmodelled=_OTHER_STAGES,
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
        unmodelled=_OTHER_STAGES,
        aliases=("HashingTF",),
        traps=(
            *_TRAPS,
            "Terms that fall in one column add their counts and share a df.",
            "Spark 2 and the mllib package hash differently.",
        ),
    ),
]
