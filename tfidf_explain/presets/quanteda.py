"""R's quanteda: tokens, dfm, dfm_trim and dfm_tfidf, in that order."""

from __future__ import annotations

import math

from tfidf_explain.formula.model import Formula
from tfidf_explain.formula.notation import literal
from tfidf_explain.formula.readers import number, optional
from tfidf_explain.formula.values import Cut
from tfidf_explain.presets import r_values, smart_letters
from tfidf_explain.presets.preset import (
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
# Unicode's numbers that are not digits, such as ² and ½, up to U+FFFF.
_NUMERALS = (
    r"\u00b2-\u00b3\u00b9\u00bc-\u00be\u09f4-\u09f9\u0b72-\u0b77\u0bf0-\u0bf2\u0c78-\u0c7e"
    r"\u0d58-\u0d5e\u0d70-\u0d78\u0f2a-\u0f33\u1369-\u137c\u16ee-\u16f0\u17f0-\u17f9\u19da"
    r"\u2070\u2074-\u2079\u2080-\u2089\u2150-\u2182\u2185-\u2189\u2460-\u249b\u24ea-\u24ff"
    r"\u2776-\u2793\u2cfd\u3007\u3021-\u3029\u3038-\u303a\u3192-\u3195\u3220-\u3229"
    r"\u3248-\u324f\u3251-\u325f\u3280-\u3289\u32b1-\u32bf\ua6e6-\ua6ef\ua830-\ua835"
)
_WITHOUT_NUMBERS = {
    "delete_pattern": rf"(?<!\S)(?![.,])[\d.,{_NUMERALS}]+(?<![.,])(?!\S)",
    "min_length": 1,
    "order": ["token_pattern", "delete_pattern"],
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


def _suggestions(target: Formula) -> list[Setting]:
    return [
        {"remove_numbers": target.delete_pattern == _WITHOUT_NUMBERS["delete_pattern"]},
        {"min_docfreq": target.min_df.amount},
        {"max_docfreq": None if target.max_df.is_share else target.max_df.amount},
        {"min_termfreq": target.min_cf},
    ]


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
    return Settings(parameters | (_WITHOUT_NUMBERS if a.remove_numbers else {}), notes=notes)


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
            "remove_numbers": flag(False),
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
        suggestions=_suggestions,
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
