"""Advice on scikit-learn. Its code reads `documents`, and leaves `vectorizer` and `X`."""

from __future__ import annotations

import math

from tfidf_explain.compare.advice import by_hand, python_code
from tfidf_explain.compare.advice.library import (
    OF_TOKENS,
    OF_WEIGHTING,
    Library,
    Means,
    among,
    keywords,
    statement,
    without,
)
from tfidf_explain.formula.model import DEFAULTS, WEIGHTING, Formula
from tfidf_explain.formula.notation import literal
from tfidf_explain.formula.spelling import spell_parameter
from tfidf_explain.formula.values import Cut
from tfidf_explain.presets.arguments import Call, Setting, counting_differences, nearest_calls
from tfidf_explain.presets.sklearn import WEIGHTING_SWITCHES

_TOKEN_ARGUMENTS = (*OF_TOKENS, "tokenizer")
_FIT = "vectorizer.fit(fit_documents)  # those of {}"


def _keywords(setting: Setting) -> list[str]:
    """Keyword arguments with the types that scikit-learn insists on."""
    typed = dict(setting)
    if isinstance(typed.get("stop_words"), set | frozenset | tuple):
        typed["stop_words"] = sorted(typed["stop_words"])
    if "ngram_range" in typed:
        typed["ngram_range"] = tuple(typed["ngram_range"])
    dtype = [f"dtype=np.{typed.pop('dtype')}"] if "dtype" in typed else []
    return [*keywords(typed), *dtype]


def _program(call: Call, wanted: Formula) -> str | None:
    counting = set(counting_differences(call.formula, wanted))
    rest = counting - OF_TOKENS - {"fit"}
    if rest - {"count_empty_documents"}:
        return None
    setting, before, analyzer = call.arguments, [], []
    if counting & OF_TOKENS:
        setting = without(call, _TOKEN_ARGUMENTS)
        before, analyzer = python_code.tokenizer(wanted), ["analyzer=tokenize"]
    if any(callable(value) and value is not str.split for value in setting.values()):
        return None
    unweighted = {n: v for n, v in setting.items() if n not in WEIGHTING_SWITCHES}
    lines: list[str] | None
    if not rest and call.formula.values(WEIGHTING) == wanted.values(WEIGHTING):
        lines = _fitted([*analyzer, *_keywords(setting)], wanted)
    elif not rest and (switches := _switches_but_for_idf(call, wanted)) is not None:
        lines = _fitted([*analyzer, *_keywords({**unweighted, **switches})], wanted, _idf(wanted))
    elif wanted.rank_by == "cf" and (lines := by_hand.from_counts(wanted)):
        dtype = unweighted.pop("dtype", "float64")
        if wanted.max_features:  # the type decides how NumPy breaks ties
            unweighted["dtype"] = dtype
        arguments = [*analyzer, *_keywords(unweighted)]
        lines.insert(0, statement("vectorizer = CountVectorizer", arguments))
    else:
        return None
    return python_code.with_imports([*before, *lines])


def _fitted(arguments: list[str], wanted: Formula, idf: str | None = None) -> list[str]:
    made = statement("vectorizer = TfidfVectorizer", arguments)
    is_fitted_here = wanted.fit == DEFAULTS["fit"]
    if is_fitted_here and not idf:
        return [made, "X = vectorizer.fit_transform(documents)"]
    elsewhere = _FIT.format(spell_parameter("fit", wanted.fit))
    return [
        made,
        "vectorizer.fit(documents)" if is_fitted_here else elsewhere,
        *[f"vectorizer.idf_ = {idf}"] * bool(idf),
        "X = vectorizer.transform(documents)",
    ]


def _switches_but_for_idf(call: Call, wanted: Formula) -> Setting | None:
    """Where only the + 1 and the log base stand in the way, `idf_` can be put right, and the
    vectorizer then serves new documents too."""
    if not wanted.idf or (wanted.tf.uses_log_base and wanted.log_base != math.e):
        return None
    plain = wanted.replace(log_base=math.e, idf_offset=1.0)
    for each in nearest_calls(call.formula, plain):
        same_terms = each.formula.rank_by == call.formula.rank_by
        if same_terms and each.formula.values(WEIGHTING) == plain.values(WEIGHTING):
            return among(each, WEIGHTING_SWITCHES)
    return None


def _idf(wanted: Formula) -> str:
    idf = "vectorizer.idf_ - 1"
    if wanted.log_base != math.e:
        idf = f"({idf}) / np.log({literal(wanted.log_base)})"
    return idf + f" + {literal(wanted.idf_offset)}" * bool(wanted.idf_offset)


_NEAREST_PATTERNS: dict[object, str] = {
    Cut.WORDS: r"token_pattern=r'\S+' if there is no punctuation, else tokenizer=…",
    Cut.EACH_SPACE: r"token_pattern=r'\S+' if spaces are single, else tokenizer=…",
}
_QUERIES: dict[object, str] = {
    "same": "transform([query])",
    "count": "the query's counts",
    "binary": "1 for each query word",
}
_MEANS: dict[str, Means] = {
    **dict.fromkeys(OF_TOKENS, "analyzer=…"),
    **dict.fromkeys(["unicode_form", "lowercase", "strip_accents"], "preprocessor=…"),
    "token_pattern": lambda f: _NEAREST_PATTERNS.get(f.token_pattern, "tokenizer=…"),
    "similarity": lambda f: "cosine_similarity" if f.similarity == "cosine" else "linear_kernel",
    "query": lambda f: _QUERIES.get(f.query),
}

LIBRARIES = {
    "sklearn": Library(
        "python",
        _program,
        _MEANS,
        closed=OF_WEIGHTING - {"dtype", "rounding"},
        spell=lambda setting, _: ", ".join(_keywords(setting)),
    )
}
