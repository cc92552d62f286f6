"""R's tidytext: unnest_tokens, count and bind_tf_idf."""

from __future__ import annotations

from typing import Any

from tfidf_explain.formula import readers
from tfidf_explain.formula.values import Cut
from tfidf_explain.presets.preset import (
    Argument,
    Arguments,
    Preset,
    Settings,
    flag,
    not_modelled,
    only,
    switch,
)

_OWN_TOKENS = "give the documents as tokens"


def _locale(value: Any) -> str:
    name = readers.text(value)
    if name.split(".")[0] != "en_US":
        raise not_modelled(
            repr(name), "word boundaries are those of en_US; under C.UTF-8 a full stop splits words"
        )
    return name


def _settings(a: Arguments) -> Settings:
    return Settings(
        {
            "lowercase": a.to_lower,
            "token_pattern": Cut.ICU_WORDS,
            "count_empty_documents": False,
            "tf": "count / length",
        }
    )


PRESETS = [
    Preset(
        name="tidytext",
        library="tidytext",
        summary="R's bind_tf_idf on the words of unnest_tokens",
        checked="tidytext 0.4.3",
        settings=_settings,
        arguments={
            "token": only("words", _OWN_TOKENS),
            "format": only("text", _OWN_TOKENS),
            "to_lower": Argument(True, readers.boolean, "lowercase"),
            "stopwords": only(
                None, "it leaves NA rows in the table; for an anti_join, write stop_words=[...]"
            ),
            "strip_punct": only(True, _OWN_TOKENS),
            "strip_numeric": only(False, _OWN_TOKENS),
            "collapse": only(None, "join the documents beforehand"),
            "drop": flag(True),
            "locale": Argument("en_US.UTF-8", _locale),
        },
        switches=(switch("to_lower", False),),
        unmodelled=dict.fromkeys(["n", "n_min", "pattern"], "only token='words' is"),
        aliases=("bind_tf_idf",),
        traps=(
            "A document without words has no row in the table, so N does not count it.",
            "df counts the table's rows: repeated rows inflate it, even to a negative idf.",
            "R's locale moves word boundaries: under C.UTF-8, 'example.org' is two words.",
        ),
    )
]
