"""Lucene and Elasticsearch: the score of a one-term query on a field of the standard analyzer."""

from __future__ import annotations

import re
from typing import Any

from tfidf_explain.errors import FormulaError
from tfidf_explain.formula import readers
from tfidf_explain.formula.model import Formula
from tfidf_explain.formula.values import Cut, TermList, stop_list
from tfidf_explain.presets import bm25
from tfidf_explain.presets.preset import (
    SUM_OF_WEIGHTS,
    Argument,
    Arguments,
    Preset,
    Setting,
    Settings,
    flag,
    not_modelled,
    only,
    switch,
)
from tfidf_explain.presets.sklearn import SMOOTH_IDF

_OLD = 4
_SCALED_TF = Formula().custom(tf=bm25.SCALED_SATURATION).tf
_ENGLISH = {
    "delete_pattern": r"['’＇]s(?!\S)",  # the possessive, which goes from each token
    "order": ["token_pattern", "delete_pattern"],
    "stem": "porter",
}


def _version(value: Any) -> int:
    if value in (5, 6, 7):
        raise FormulaError(
            f"Lucene {value} is not modelled: only 4, and 8 and later, were run.",
            "before 8, Lucene's and Solr's BM25 multiply by k1 + 1, as elasticsearch does",
        )
    return int(readers.one_of(10, 9, 8, _OLD)(value))


def _analyzer(value: Any) -> str:
    name = str(value).lower().removesuffix("analyzer")
    if name not in ("standard", "english"):
        raise not_modelled(
            "an analyzer other than 'standard' and 'english'", "give the documents as tokens"
        )
    return name


def _stopwords(value: Any) -> TermList | None:
    if value in ("english", "_english_"):
        return stop_list("lucene")
    if value in (None, "_none_"):
        return None
    if isinstance(value, str):
        raise readers.Expected("'english', a list of words or None")
    return readers.stop_words(value)


def _elasticsearch_stopwords(value: Any) -> TermList | None:
    """Reads Elasticsearch's stop words. Text is split at commas, and `_english_` is a list."""
    if value in (None, "_none_"):
        return None
    if isinstance(value, str):
        value = [word.strip() for word in value.split(",")]
    given = readers.stop_words(value)
    words = set(given.terms if given else ())
    if words == {"_english_"}:
        return stop_list("lucene")
    if named := sorted(word for word in words - {"_english_"} if re.fullmatch("_[a-z]+_", word)):
        raise not_modelled(f"the list {named[0]}", "only _english_ is; give its words")
    if "_english_" in words:
        words = words - {"_english_"} | set(stop_list("lucene").terms)
    return readers.stop_words(words)


def _suggestions(target: Formula, has_factor: bool = False) -> list[Setting]:
    """Settings that match the target's stop words and boost, allowing for the factor k1 + 1."""
    power = (target.tf == _SCALED_TF) - has_factor if target.k1 >= 0 else 0
    boost = round(target.boost * (target.k1 + 1) ** power, 12)
    english = "_english_" if has_factor else "english"
    words = list(target.stop_words.terms) if target.stop_words else []
    return [
        {"stopwords": english if target.stop_words == stop_list("lucene") else words},
        {"boost": boost},
    ]


def _shared(a: Arguments) -> dict[str, Any]:
    is_english, is_old = a.analyzer == "english", getattr(a, "version", None) == _OLD
    has_own_list = (is_english or is_old) and "stopwords" not in a.given
    return (_ENGLISH if is_english else {}) | {
        "lowercase": "per_character",
        "token_pattern": Cut.UNICODE_WORDS,
        "stop_words": "lucene" if has_own_list else a.stopwords,
        "count_empty_documents": is_old,
        "stored_length": "one_byte_norm" if is_old else "one_byte",
        "boost": a.boost,
        "dtype": "float32",
        **SUM_OF_WEIGHTS,
    }


def _classic(a: Arguments) -> Settings:
    weighting = {"tf": "sqrt(count)", "idf": SMOOTH_IDF, "idf_offset": 1, "norm": "sqrt(length)"}
    parameters = {**_shared(a), **weighting, "rounding": "every_stage"}
    if a.version != _OLD:
        return Settings(parameters)
    notes = ("In Lucene 4, queryNorm cancels a boost on the whole query.",) * (a.boost != 1)
    old = {"idf": "log(N/(df+1))", "boost": 1, "query_norm": True, "coord": True}
    return Settings(parameters | old, notes=notes)


def _bm25(a: Arguments) -> Settings:
    weighting = {"tf": bm25.SATURATION, "k1": a.k1, "b": a.b, "idf": bm25.LUCENE_IDF}
    if getattr(a, "version", None) == _OLD:
        return Settings({**_shared(a), **weighting, "tf": bm25.SCALED_SATURATION})
    return Settings({**_shared(a), **weighting, "rounding": "by_subtraction"})


def _elasticsearch(a: Arguments) -> Settings:
    parameters = {**_bm25(a).parameters, "boost": round(a.boost * (a.k1 + 1), 12)}
    if a.stopwords == TermList(("english",)):
        note = "Elasticsearch takes 'english' for one stop word; its list is '_english_'."
        return Settings(parameters, notes=(note,))
    return Settings(parameters)


_LONG_TOKENS = only(255, "tokens are always cut at 255 characters")
_ANALYSIS = {
    "analyzer": Argument("standard", _analyzer),
    "stopwords": Argument(None, _stopwords),
}
_LUCENE = _ANALYSIS | {
    "version": Argument(10, _version),
    "maxTokenLength": _LONG_TOKENS,
    "discountOverlaps": flag(True),  # the standard analyzer never puts two tokens in one place
    "boost": Argument(1, readers.number(0), "boost"),
}
_BM25 = {
    "k1": Argument(1.2, readers.number(0), "k1"),
    "b": Argument(0.75, readers.number(0, 1), "b"),
}
_STOP_SWITCH = switch("analyzer", "english") + switch("stopwords", "english")
_BM25_SWITCH = ({"k1": 0.9, "b": 0.4}, {"k1": 1.5}, {"k1": 2.0})
_TRAPS = (
    "A document's length is stored in one byte, and is rounded down beyond 40 tokens.",
    "Documents without tokens count neither in N nor in the average length.",
    "Scores are float32.",
)

PRESETS = [
    Preset(
        name="lucene_classic",
        library="Lucene",
        summary="ClassicSimilarity, as the score of a one-term query",
        checked="Lucene 4.10.4, 9.9.1 and 10.3.2",
        settings=_classic,
        arguments=_LUCENE,
        switches=(_STOP_SWITCH, switch("version", _OLD)),
        suggestions=_suggestions,
        aliases=("ClassicSimilarity",),
        traps=(*_TRAPS, "If your explanations show queryNorm or coord, add version=4."),
    ),
    Preset(
        name="lucene_bm25",
        library="Lucene",
        summary="BM25Similarity, as the score of a one-term query; also Solr 8+, OpenSearch 3",
        checked="Lucene 4.10.4, 9.9.1 and 10.3.2",
        settings=_bm25,
        arguments=_BM25 | _LUCENE,
        switches=(_BM25_SWITCH, _STOP_SWITCH, switch("version", _OLD)),
        suggestions=_suggestions,
        aliases=("BM25Similarity",),
        traps=(
            "There is no factor k1 + 1, so scores are Elasticsearch's divided by 2.2.",
            "Lucene and Solr had that factor before version 8.",
            *_TRAPS,
        ),
    ),
    Preset(
        name="elasticsearch",
        library="Elasticsearch",
        summary="Lucene's BM25 times k1 + 1, on one shard; also OpenSearch before 3",
        checked="only read; OpenSearch 2.19.1, its fork, was run",
        settings=_elasticsearch,
        arguments={
            **_BM25,
            **_ANALYSIS,
            "stopwords": Argument(None, _elasticsearch_stopwords),
            "type": only("BM25", "for the classic similarity, see lucene_classic"),
            "max_token_length": _LONG_TOKENS,
            "discount_overlaps": flag(True),
            "boost": Argument(1, readers.number(0)),
        },
        switches=(_BM25_SWITCH, switch("analyzer", "english") + switch("stopwords", "_english_")),
        suggestions=lambda target: _suggestions(target, has_factor=True),
        traps=(
            "The 'boost 2.2' of its explanations is k1 + 1, times the query's own boost.",
            "Each shard has its own N and df, in which deleted documents linger until a merge.",
            *_TRAPS,
        ),
    ),
]
