"""R's text2vec: itoken, create_vocabulary, prune_vocabulary and TfIdf."""

from __future__ import annotations

import math
from fractions import Fraction
from typing import Any

from tfidf_explain.formula import readers
from tfidf_explain.formula.model import Formula
from tfidf_explain.formula.values import Cut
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
    only,
    switch,
)

_TOKENIZERS = {"space_tokenizer": "[^ ]+", "word_tokenizer": Cut.ICU_WORDS}
_LOST_IN_A_PRODUCT = Fraction(1, 2**54)


def _ngram(value: Any) -> None:
    if r_values.limits(value) != (1, 1):
        raise not_modelled(
            "anything but c(1, 1)", "text2vec joins the words of n-grams its own way"
        )


def _inclusive(share: float, outwards: int) -> float:
    """text2vec compares df / N with the share. We compare df with share × N, and 0.07 × 100 is
    more than 7, so such a share is moved by its last bit."""
    inwards_by = outwards * (Fraction(str(share)) - Fraction(share))
    if inwards_by > Fraction(share) * _LOST_IN_A_PRODUCT:
        return math.nextafter(share, outwards)
    return share


def _df_limit(a: Arguments, end: str) -> float:
    count, share = getattr(a, f"doc_count_{end}"), getattr(a, f"doc_proportion_{end}")
    no_count, no_share, outwards = (1, 0, -1) if end == "min" else (None, 1, 1)
    if share == no_share:
        return count or (1 if end == "min" else 1.0)
    if count != no_count:
        raise not_modelled(
            f"doc_count_{end} together with doc_proportion_{end}", "give the stricter of the two"
        )
    return _inclusive(share, outwards)


def _suggestions(target: Formula) -> list[Setting]:
    limits = {"min": target.min_df, "max": target.max_df}
    return [
        {"stopwords": list(target.stop_words.terms) if target.stop_words else None},
        {"term_count_min": target.min_cf},
        *(
            {f"doc_{'proportion' if limit.is_share else 'count'}_{end}": limit.amount}
            for end, limit in limits.items()
        ),
    ]


def _settings(a: Arguments) -> Settings:
    return Settings(
        {
            "lowercase": a.preprocessor == "tolower" and "per_character",
            "token_pattern": _TOKENIZERS[a.tokenizer],
            "stop_words": a.stopwords,
            "min_df": _df_limit(a, "min"),
            "max_df": _df_limit(a, "max"),
            "min_cf": a.term_count_min or 1,
            "max_features": a.vocab_term_max,
            "ties": "ascending",
            "tf": smart_letters.TF["l" if a.sublinear_tf else "n"],
            "idf": "log(1 + N/df)" if a.smooth_idf else "log(N/df)",
            "norm": None if a.norm == "none" else a.norm,
            "norm_before_idf": True,
        }
    )


PRESETS = [
    Preset(
        name="text2vec",
        library="text2vec",
        summary="R's TfIdf$new() on the matrix of itoken and create_dtm",
        checked="text2vec 0.6.6",
        settings=_settings,
        arguments={
            "preprocessor": choice("identity", "tolower"),
            "tokenizer": choice(*_TOKENIZERS),
            "stopwords": Argument(None, readers.optional(r_values.words)),
            "ngram": Argument((1, 1), _ngram),
            "sep_ngram": Argument("_", readers.text),
            "term_count_min": Argument(1, r_values.count(0)),
            "term_count_max": only(math.inf, "no parameter limits a term's total count from above"),
            "doc_proportion_min": Argument(0, readers.number(0, 1)),
            "doc_proportion_max": Argument(1, readers.number(0, 1)),
            "doc_count_min": Argument(1, r_values.count(0)),
            "doc_count_max": Argument(None, r_values.upper_limit),
            "vocab_term_max": Argument(None, r_values.upper_limit, "max_features"),
            "smooth_idf": flag(True),
            "norm": choice("l1", "l2", "none"),
            "sublinear_tf": flag(False),
        },
        switches=(
            switch("sublinear_tf", True),
            switch("smooth_idf", False),
            switch("norm", "l2", "none"),
            switch("preprocessor", "tolower"),
            switch("tokenizer", "word_tokenizer"),
        ),
        suggestions=_suggestions,
        unmodelled={"hash_size": "text2vec's hash function is not Spark's"},
        traps=(
            "The argument names are scikit-learn's, but smooth_idf and norm mean something else.",
            "The norm is taken before the idf, so rows are not unit vectors.",
            "By default case is kept, and only the space splits words: a tab does not.",
        ),
    )
]
