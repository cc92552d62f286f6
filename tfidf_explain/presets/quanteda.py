"""R's quanteda: tokens, dfm, dfm_trim and dfm_tfidf, in that order."""

from __future__ import annotations

import math

from tfidf_explain.formula.notation import literal
from tfidf_explain.formula.readers import number, optional
from tfidf_explain.formula.values import Cut
from tfidf_explain.presets import r_values, smart_letters
from tfidf_explain.presets.preset import (
    Argument,
    Arguments,
    Preset,
    Settings,
    choice,
    copy_of,
    flag,
    only,
    switch,
)

_TF = {
    "count": "count",
    "prop": "count / length",
    "propmax": "count / max_count",
    "logcount": smart_letters.TF["l"],
    "boolean": smart_letters.TF["b"],
    "augmented": smart_letters.TF["a"],
    "logave": smart_letters.TF["L"],
}
_DF_ARGUMENTS = {
    "inverse": ("smoothing", "k"),
    "inversemax": ("smoothing", "k"),
    "inverseprob": ("k",),
    "count": (),
    "unary": (),
}
_OWN_TOKENS = "give the documents as tokens, from as.list(tokens(...))"
_COUNTS_ONLY = "give the limit as a count"


def _idf(a: Arguments) -> str | None:
    df = f"(df + {literal(a.k)})" if a.k else "df"
    smoothing = f"{literal(a.smoothing)} + " if a.smoothing else ""
    return {
        "inverse": f"log({smoothing}N / {df})",
        "inversemax": f"log({smoothing}largest_df / {df})",
        "inverseprob": f"max(0, log((N - df) / {df}))",
        "count": "df",
        "unary": None,
    }[a.scheme_df]


def _settings(a: Arguments) -> Settings:
    parameters = {
        "unicode_form": "NFC",
        "lowercase": a.tolower and "each_token",
        "lowercase_given_tokens": True,
        "token_pattern": Cut.ICU_TOKENS_NO_PUNCTUATION if a.remove_punct else Cut.ICU_TOKENS,
        "min_df": a.min_docfreq or 1,
        "max_df": a.max_docfreq or 1.0,
        "min_cf": a.min_termfreq or 1,
        "tf": _TF[a.scheme_tf],
        "log_base": a.base,
        "idf": _idf(a),
    }
    notes = tuple(
        f"quanteda does not use {name} when scheme_df is {a.scheme_df!r}."
        for name in ("smoothing", "k")
        if getattr(a, name) and name not in _DF_ARGUMENTS[a.scheme_df]
    )
    return Settings(parameters, notes=notes)


PRESETS = [
    Preset(
        name="quanteda",
        library="quanteda",
        summary="R's dfm_tfidf(dfm(tokens(x)))",
        checked="quanteda 4.4",
        settings=_settings,
        arguments={
            "what": only("word", _OWN_TOKENS),
            "remove_punct": flag(False),
            "remove_symbols": only(False, _OWN_TOKENS),
            "remove_numbers": only(False, _OWN_TOKENS),
            "remove_url": only(False, _OWN_TOKENS),
            "remove_separators": only(True, _OWN_TOKENS),
            "split_hyphens": only(False, _OWN_TOKENS),
            "split_tags": only(False, _OWN_TOKENS),
            "split_elisions": only(False, _OWN_TOKENS),
            "normalize": only(False, _OWN_TOKENS),
            "padding": only(False, _OWN_TOKENS),
            "tolower": flag(True),
            "min_termfreq": Argument(None, optional(r_values.count(0))),
            "max_termfreq": only(None, "no parameter limits a term's total count from above"),
            "termfreq_type": only("count", _COUNTS_ONLY),
            "min_docfreq": Argument(None, optional(r_values.count(0))),
            "max_docfreq": Argument(None, r_values.upper_limit),
            "docfreq_type": only("count", _COUNTS_ONLY),
            "sparsity": only(None, "give min_docfreq as a count"),
            "scheme_tf": choice(*_TF),
            "scheme_df": choice(*_DF_ARGUMENTS),
            "base": copy_of("log_base", 10),
            "smoothing": Argument(0, number(0)),
            "k": Argument(0, number(0)),
            "threshold": only(0, "df always counts every document that holds the term"),
            "force": flag(False),
            "verbose": flag(False),
        },
        switches=(
            switch("scheme_tf", *list(_TF)[1:]),
            (
                *switch("scheme_df", *list(_DF_ARGUMENTS)[1:]),
                {"smoothing": 1},
                {"k": 1},
                {"smoothing": 1, "k": 1},
            ),
            switch("base", 2, math.e),
            switch("remove_punct", True),
            switch("tolower", False),
        ),
        aliases=("dfm_tfidf",),
        traps=(
            "Each punctuation mark and symbol is a term, and counts towards the length.",
            "Hyphenated words, web and e-mail addresses, #tags and @names stay whole.",
            "base is 10, and governs the logarithms of both tf and idf.",
            "k is added to df, so k=1 gives a term in every document a negative weight.",
            "Nothing divides a row by its Euclidean length.",
        ),
    )
]
