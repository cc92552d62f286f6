"""Advice on tm, quanteda, tidytext and text2vec, in R. `documents` is a character vector."""

from __future__ import annotations

import json
import math
from collections.abc import Mapping
from typing import Any

from tfidf_explain.compare.advice.library import (
    OF_TOKENS,
    OF_WEIGHTING,
    Library,
    Means,
    among,
    as_called,
    statement,
    without,
)
from tfidf_explain.formula.model import Formula
from tfidf_explain.formula.notation import literal, text_of
from tfidf_explain.formula.values import stop_list
from tfidf_explain.presets.arguments import Call, Setting

_FUNCTIONS = ("weighting", "corpus", "preprocessor", "tokenizer")
_WEIGHTING = ("weighting", "normalize", "spec", "pivot", "slope", "alpha")
_NORMS = {"l1": "rowSums(abs(x))", "l2": "sqrt(rowSums(x^2))"}


def _value(value: Any) -> str:
    match value:
        case None:
            return "NULL"
        case bool():
            return str(value).upper()
        case str():
            return json.dumps(value, ensure_ascii=False)
        case Mapping():
            return f"list({', '.join(_named(value))})"
        case float() | int():
            return {math.inf: "Inf", math.e: "exp(1)"}.get(value) or literal(value)
    items = sorted(value) if isinstance(value, set) else value
    return f"c({', '.join('Inf' if each is None else _value(each) for each in items)})"


def _named(setting: Setting) -> list[str]:
    return [f"{n} = {v if n in _FUNCTIONS else _value(v)}" for n, v in setting.items()]


def _words(setting: Setting, _: Call) -> str:
    return ", ".join(_named(setting))


def _tm(call: Call) -> str:
    control = _named(without(call, [*_WEIGHTING, "corpus", "language"]))
    weighting = ["dtm", *_named(among(call, ["normalize", "spec"]))]
    if constants := among(call, ["pivot", "slope", "alpha"]):
        weighting += _named({"control": constants})
    return "\n".join(
        [
            "library(tm)",
            f"corpus <- {call.value('corpus')}(VectorSource(documents))",
            statement("control <- list", control),
            "dtm <- DocumentTermMatrix(corpus, control = control)",
            statement(f"dtm <- {call.value('weighting')}", weighting),
        ]
    )


def _quanteda(call: Call, wanted: Formula) -> str | None:
    differences = set(call.formula.differences(wanted))
    steps = _quanteda_steps(wanted)
    norm = _NORMS.get(text_of(wanted.norm)) if wanted.norm and not wanted.norm_before_idf else None
    if differences - steps.keys() - ({"norm"} if norm else set()):
        return None
    limits = _named(among(call, ["min_termfreq", "min_docfreq", "max_docfreq"]))
    schemes = _named(among(call, ["scheme_tf", "scheme_df", "base", "smoothing", "k"]))
    removals = _named(among(call, ["remove_punct", "remove_numbers"]))
    lowers = call.value("tolower")
    return "\n".join(
        [
            "library(quanteda)",
            statement("toks <- tokens", ["documents", *removals]),
            *["toks <- tokens_tolower(toks)"] * bool(lowers and steps),
            *(f"toks <- {step}" for step in steps.values()),
            "x <- dfm(toks)" if lowers else "x <- dfm(toks, tolower = FALSE)",
            *[statement("x <- dfm_trim", ["x", *limits])] * bool(limits),
            statement("x <- dfm_tfidf", ["x", *schemes]),
            *[f"x <- x / pmax({norm}, 1e-300)"] * bool(norm),
        ]
    )


def _quanteda_steps(wanted: Formula) -> dict[str, str]:
    """The functions on tokens that stand for our parameters, in their usual order."""
    steps = {}
    if wanted.min_length > 1 and wanted.length_unit == "characters":
        steps["min_length"] = f"tokens_keep(toks, min_nchar = {wanted.min_length})"
    if wanted.stop_words == stop_list("quanteda") and wanted.lowercase:
        steps["stop_words"] = 'tokens_remove(toks, stopwords("en"))'
    elif wanted.stop_words:
        words = _value(wanted.stop_words.terms)
        steps["stop_words"] = f'tokens_remove(toks, {words}, "fixed", case_insensitive = FALSE)'
    if language := {"snowball2": "english", "snowball_porter": "porter"}.get(wanted.stem or ""):
        steps["stem"] = f"tokens_wordstem(toks, {_value(language)})"
    if wanted.ngram_range != (1, 1):
        low, high = wanted.ngram_range
        steps["ngram_range"] = f'tokens_ngrams(toks, {low}:{high}, concatenator = " ")'
    return steps


def _tidytext(call: Call, wanted: Formula) -> str | None:
    if set(call.formula.differences(wanted)) - {"stop_words"}:
        return None
    stopped = wanted.stop_words and f"  filter(!word %in% {_value(wanted.stop_words.terms)}) |>"
    return "\n".join(
        [
            "library(dplyr)",
            "library(tidytext)",
            "x <- tibble(document = seq_along(documents), text = documents) |>",
            statement("  unnest_tokens", ["word", "text", *_named(among(call, ["to_lower"]))])
            + " |>",
            *([stopped] if stopped else []),
            "  count(document, word) |>",
            "  bind_tf_idf(word, document, n)",
        ]
    )


def _text2vec(call: Call) -> str:
    limits = _named({n: v for n, v in call.arguments.items() if n.endswith(("_min", "_max"))})
    weighting = _named(among(call, ["smooth_idf", "norm", "sublinear_tf"]))
    return "\n".join(
        [
            "library(text2vec)",
            statement("it <- itoken", ["documents", *_named(among(call, _FUNCTIONS))]),
            statement(
                "vocabulary <- create_vocabulary", ["it", *_named(among(call, ["stopwords"]))]
            ),
            *[statement("vocabulary <- prune_vocabulary", ["vocabulary", *limits])] * bool(limits),
            statement("model <- TfIdf$new", weighting),
            "x <- model$fit_transform(create_dtm(it, vocab_vectorizer(vocabulary)))",
        ]
    )


_TM: dict[str, Means] = {
    **dict.fromkeys(["unicode_form", "lowercase", "strip_accents", "delete_pattern"], "tm_map"),
    **dict.fromkeys(["token_pattern", "ngram_range"], "tokenize = …, in a VCorpus"),
    **dict.fromkeys(["tf", "log_base", "idf", "idf_offset", "norm"], "a WeightFunction"),
}
_QUANTEDA: dict[str, Means] = {
    **dict.fromkeys(OF_TOKENS, "as.tokens(…)"),
    **dict.fromkeys(["min_length", "max_length"], "tokens_keep"),
    "stop_words": lambda f: "tokens_remove" if f.stop_words else None,
    "stem": lambda f: "tokens_wordstem" if "stem" in _quanteda_steps(f) else "as.tokens(…)",
    "ngram_range": "tokens_ngrams",
    "vocabulary": "dfm_match",
    "similarity": lambda f: "textstat_simil" if f.similarity == "cosine" else None,
}
_TIDYTEXT: dict[str, Means] = {**dict.fromkeys(OF_TOKENS, "token = …"), "stop_words": "anti_join"}

LIBRARIES = {
    "tm": Library("r", as_called(_tm), _TM, spell=_words),
    "quanteda": Library("r", _quanteda, _QUANTEDA, spell=_words),
    "tidytext": Library("r", _tidytext, _TIDYTEXT, closed=OF_WEIGHTING, spell=_words),
    "text2vec": Library(
        "r", as_called(_text2vec), dict.fromkeys(OF_TOKENS, "tokenizer = …"), spell=_words
    ),
}
