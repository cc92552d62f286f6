"""river's TFIDF, after it has learned every document."""

from __future__ import annotations

import re
from typing import Any

from tfidf_explain.formula import readers
from tfidf_explain.formula.values import TermList
from tfidf_explain.presets import given_tokens
from tfidf_explain.presets.preset import (
    Argument,
    Arguments,
    Preset,
    Settings,
    copy_of,
    flag,
    inert,
    not_modelled,
    only,
    switch,
)
from tfidf_explain.presets.sklearn import SMOOTH_IDF, TOKEN_PATTERN

_PATTERN = r"(?u)\b\w[\w\-]+\b"


def _stop_words(value: Any) -> TermList | None:
    if not isinstance(value, list | tuple | set | frozenset):
        raise readers.Expected("a set of words (river takes a string for a set of letters)")
    return readers.stop_words(value)


def _pattern(value: object) -> str:
    pattern = readers.pattern(value)
    if re.compile(pattern).groups:
        raise not_modelled("a capturing group", "write it as (?:...)")
    return pattern


def _settings(a: Arguments) -> Settings:
    parameters = {
        "lowercase": a.lowercase,
        "strip_accents": "unicode_first" if a.strip_accents else None,
        "token_pattern": r"\S+" if a.tokenizer else a.tokenizer_pattern,
        "stop_words": a.stop_words,
        "ngram_range": a.ngram_range,
        "unseen": "keep",
        "tf": "count / length",
        "idf": SMOOTH_IDF,
        "idf_offset": 1,
        "norm": "l2" if a.normalize else None,
    }
    if a.tokenizer and a.tokenizer_pattern != _PATTERN:
        return Settings(parameters, notes=("A tokenizer replaces river's tokenizer_pattern.",))
    return Settings(parameters)


PRESETS = [
    Preset(
        name="river",
        library="river",
        summary="feature_extraction.TFIDF",
        checked="river 0.28.0",
        settings=_settings,
        arguments={
            "normalize": flag(True),
            "on": inert(None),
            "strip_accents": flag(True),
            "lowercase": Argument(True, readers.boolean, "lowercase"),
            "preprocessor": only(None, "apply it to the corpus first"),
            "stop_words": Argument(None, readers.optional(_stop_words), "stop_words"),
            "tokenizer_pattern": Argument(_PATTERN, _pattern, "token_pattern"),
            "tokenizer": given_tokens.tokenizer(),
            "ngram_range": copy_of("ngram_range", (1, 1)),
        },
        switches=(
            switch("normalize", False),
            switch("strip_accents", False),
            switch("lowercase", False),
            switch("tokenizer_pattern", TOKEN_PATTERN),
            switch("ngram_range", (1, 2)),
        ),
        unmodelled={"online": "each document would need its own N and df; fit= gives one moment"},
        traps=(
            "Used online, its N and df cover only the documents learned so far.",
            "Accents are stripped by default, and hyphenated words stay whole.",
            "Terms that it has never seen are kept, with the highest idf.",
        ),
    )
]
