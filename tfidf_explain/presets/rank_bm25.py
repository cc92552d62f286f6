"""The rank_bm25 package. A weight is the score of a one-word query."""

from __future__ import annotations

from typing import Any

from tfidf_explain.formula import readers
from tfidf_explain.presets import bm25, given_tokens
from tfidf_explain.presets.preset import (
    SUM_OF_WEIGHTS,
    Argument,
    Arguments,
    Preset,
    Settings,
    choice,
    copy_of,
    switch,
)

CLASSES = {"okapi": "BM25Okapi", "l": "BM25L", "plus": "BM25Plus"}
_VARIANTS: dict[str, dict[str, Any]] = {
    "okapi": {"tf": bm25.SCALED_SATURATION, "idf": bm25.ROBERTSON_IDF},
    "l": {"tf": f"count * {bm25.SHIFTED}", "delta": 0.5, "idf": bm25.LUCENE_IDF},
    "plus": {"tf": bm25.PLUS, "delta": 1, "absent_terms": "scored", "idf": "log((N+1)/df)"},
}


def _settings(a: Arguments) -> Settings:
    owner, is_okapi = CLASSES[a.variant], a.variant == "okapi"
    parameters = {
        **given_tokens.SPLIT,
        **SUM_OF_WEIGHTS,
        "unseen": "zero",
        "k1": a.k1,
        "b": a.b,
        **_VARIANTS[a.variant],
        **bm25.mean_floor(a, is_okapi, owner),
    }
    if is_okapi:
        bm25.refuse_stray(a, "delta", owner)
    return Settings(parameters if a.delta is None else parameters | {"delta": a.delta})


PRESETS = [
    Preset(
        name="rank_bm25",
        library="rank_bm25",
        summary="BM25Okapi, BM25L and BM25Plus",
        checked="rank_bm25 0.2.2",
        settings=_settings,
        arguments={
            "variant": choice(*_VARIANTS),
            "k1": copy_of("k1", 1.5),
            "b": copy_of("b", 0.75),
            "epsilon": copy_of("epsilon", 0.25),
            "delta": Argument(None, readers.optional(readers.number()), "delta"),
            "tokenizer": given_tokens.tokenizer(),
        },
        switches=(switch("variant", "l", "plus"), switch("k1", 1.2)),
        data_arguments={"corpus": {}},
        aliases=("BM25Okapi",),
        traps=(
            given_tokens.TRAP,
            "Given strings instead of tokens, it takes each character for a term.",
            bm25.MEAN_FLOOR_TRAP,
            "Its BM25L multiplies by the count once more than the published formula does.",
            "BM25Plus scores terms that a document lacks. Its delta is 1, and BM25L's is 0.5.",
        ),
    )
]
