"""TfIdf of the JavaScript package natural."""

from __future__ import annotations

from tfidf_explain.presets.preset import (
    SUM_OF_WEIGHTS,
    Arguments,
    Preset,
    Settings,
    copy_of,
    switch,
)


def _settings(a: Arguments) -> Settings:
    return Settings(
        {
            "token_pattern": "[A-Za-zА-Яа-я0-9_]+",
            "stop_words": a.stopwords,
            "stop_given_tokens": False,
            "idf": "log(N/(df+1))",
            "idf_offset": 1,
            **SUM_OF_WEIGHTS,
        }
    )


PRESETS = [
    Preset(
        name="natural",
        library="natural",
        summary="TfIdf of the JavaScript package, as listTerms gives it",
        checked="natural 8.2.6",
        settings=_settings,
        arguments={"stopwords": copy_of("stop_words", "natural")},
        switches=(switch("stopwords", []),),
        unmodelled={"tokenizer": "give the documents as tokens, or set token_pattern"},
        traps=(
            "An English stop list is on by default, and holds every single letter and digit.",
            "Any letter outside a-z and а-я splits a word: 'café' becomes 'caf'.",
            "A document given as an array skips the stop list.",
        ),
    )
]
