"""Lucene and Elasticsearch: the score of a one-term query on a field of the standard analyzer."""

from __future__ import annotations

from typing import Any

from tfidf_explain.formula import readers
from tfidf_explain.formula.values import Cut, TermList, stop_list
from tfidf_explain.presets import bm25
from tfidf_explain.presets.preset import Argument, Arguments, Preset, Settings, flag, only, switch
from tfidf_explain.presets.sklearn import SMOOTH_IDF


def _stopwords(value: Any) -> TermList | None:
    if value in ("english", "_english_"):
        return stop_list("lucene")
    if value in (None, "_none_"):
        return None
    if isinstance(value, str):
        raise readers.Unfit("'english', a list of words or None")
    return readers.stop_words(value)


def _shared(a: Arguments) -> dict[str, Any]:
    return {
        "lowercase": "per_character",
        "token_pattern": Cut.UNICODE_WORDS,
        "stop_words": a.stopwords,
        "count_empty_documents": False,
        "stored_length": "one_byte",
        "boost": a.boost,
        "dtype": "float32",
    }


def _classic(a: Arguments) -> Settings:
    weighting = {"tf": "sqrt(count)", "idf": SMOOTH_IDF, "idf_offset": 1, "norm": "sqrt(length)"}
    return Settings({**_shared(a), **weighting, "rounding": "every_stage"})


def _bm25(a: Arguments) -> Settings:
    weighting = {"tf": bm25.SATURATION, "k1": a.k1, "b": a.b, "idf": bm25.LUCENE_IDF}
    return Settings({**_shared(a), **weighting, "rounding": "by_subtraction"})


def _elasticsearch(a: Arguments) -> Settings:
    return Settings({**_bm25(a).parameters, "boost": round(a.boost * (a.k1 + 1), 12)})


_LONG_TOKENS = only(255, "tokens are always cut at 255 characters")
_ANALYSIS = {
    "analyzer": only("standard", "give the documents as tokens"),
    "stopwords": Argument(None, _stopwords),
}
_LUCENE = _ANALYSIS | {
    "maxTokenLength": _LONG_TOKENS,
    "discountOverlaps": flag(True),  # the standard analyzer never puts two tokens in one place
    "boost": Argument(1, readers.number(0), "boost"),
}
_BM25 = {
    "k1": Argument(1.2, readers.number(0), "k1"),
    "b": Argument(0.75, readers.number(0, 1), "b"),
}
_STOP_SWITCH = switch("stopwords", "english")
_BM25_SWITCHES = (({"k1": 0.9, "b": 0.4}, {"k1": 1.5}, {"k1": 2.0}), _STOP_SWITCH)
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
        checked="Lucene 9.9.1",
        settings=_classic,
        arguments=_LUCENE,
        switches=(_STOP_SWITCH,),
        aliases=("ClassicSimilarity",),
        traps=(*_TRAPS, "Old versions, whose explanations show queryNorm, score differently."),
    ),
    Preset(
        name="lucene_bm25",
        library="Lucene",
        summary="BM25Similarity, as the score of a one-term query; also Solr and OpenSearch 3",
        checked="Lucene 9.9.1",
        settings=_bm25,
        arguments=_BM25 | _LUCENE,
        switches=_BM25_SWITCHES,
        aliases=("BM25Similarity",),
        traps=("There is no factor k1 + 1, so scores are Elasticsearch's divided by 2.2.", *_TRAPS),
    ),
    Preset(
        name="elasticsearch",
        library="Elasticsearch",
        summary="Lucene's BM25 times k1 + 1, on one shard; also OpenSearch before 3",
        checked="only read; Lucene 9.9.1 was run with the same boost",
        settings=_elasticsearch,
        arguments={
            **_BM25,
            **_ANALYSIS,
            "type": only("BM25", "for the classic similarity, see lucene_classic"),
            "max_token_length": _LONG_TOKENS,
            "discount_overlaps": flag(True),
            "boost": Argument(1, readers.number(0)),
        },
        switches=_BM25_SWITCHES,
        traps=(
            "The 'boost 2.2' of its explanations is k1 + 1, times the query's own boost.",
            "Each shard has its own N and df, in which deleted documents linger until a merge.",
            *_TRAPS,
        ),
    ),
]
