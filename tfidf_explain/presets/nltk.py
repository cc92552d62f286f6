"""NLTK's TextCollection."""

from __future__ import annotations

from tfidf_explain.presets import given_tokens
from tfidf_explain.presets.preset import Preset, Settings

PRESETS = [
    Preset(
        name="nltk",
        library="NLTK",
        summary="TextCollection.tf_idf",
        checked="NLTK 3.10.4",
        settings=lambda _: Settings(
            given_tokens.SPLIT | {"unseen": "zero", "tf": "count / length"}
        ),
        unmodelled={"raw": "given strings instead of tokens, NLTK counts substrings"},
        data_arguments={"source": {}},
        aliases=("TextCollection",),
        traps=(
            given_tokens.TRAP,
            "Given strings, it counts substrings and divides by characters, with no warning.",
            "Asking about an empty document raises, but that document still counts in N.",
        ),
    )
]
