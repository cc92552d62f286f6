"""Keras's TextVectorization layer, and the Tokenizer that came before it."""

from __future__ import annotations

from typing import Any

from tfidf_explain.errors import FormulaError
from tfidf_explain.formula import readers
from tfidf_explain.presets.preset import (
    Argument,
    Arguments,
    Preset,
    Settings,
    choice,
    flag,
    inert,
    not_modelled,
    only,
    switch,
)

_IDF = "log(1 + N/(df+1))"
_ASCII_PUNCTUATION = r"[!-/:-@\[-`{-~]"
_EACH_CHARACTER = r"[\s\S]"
_SPLITS = {"whitespace": r"[^ \t\n\r\f\v]+", "character": _EACH_CHARACTER}
_MODES = {
    "tf_idf": ("count", _IDF),
    "tf-idf": ("count", _IDF),
    "count": ("count", None),
    "multi_hot": ("1", None),
    "binary": ("1", None),
}

_FILTERS = '!"#$%&()*+,-./:;<=>?@[\\]^_`{|}~\t\n'
_LEGACY_MODES = {
    "tfidf": ("1 + log(count)", _IDF),
    "count": ("count", None),
    "freq": ("count / length", None),
    "binary": ("1", None),
}


def _ngrams(value: Any) -> tuple[int, int]:
    if not isinstance(value, tuple | list):
        return readers.ngram_range((1, 1 if value is None else readers.whole(1)(value)))
    widths = sorted(map(readers.whole(1), value))
    if not widths or widths != list(range(widths[0], widths[0] + len(widths))):
        raise not_modelled(repr(value), "the lengths must be consecutive, each given once")
    return readers.ngram_range((widths[0], widths[-1]))


def _layer(a: Arguments) -> Settings:
    if a.pad_to_max_tokens and a.max_tokens is None:
        raise FormulaError("Keras refuses pad_to_max_tokens=True without max_tokens.")
    standardize = a.standardize or ""
    tf, idf = _MODES[a.output_mode]
    return Settings(
        {
            "lowercase": "ascii" if "lower" in standardize else False,
            "delete_pattern": _ASCII_PUNCTUATION if "punctuation" in standardize else None,
            "token_pattern": _SPLITS[a.split],
            "ngram_range": a.ngrams,
            "max_features": a.max_tokens and a.max_tokens - 1,  # one column is [UNK]
            "ties": "descending",
            "unseen": "pool",
            "tf": tf,
            "idf": idf,
            "dtype": "float32",
            "rounding": "every_stage",
        }
    )


def _separator(value: object) -> str:
    if len(readers.text(value)) != 1:
        raise not_modelled(repr(value), "the separator must be a single character")
    return readers.text(value)


def _runs_without(characters: str) -> str:
    def escaped(character: str) -> str:
        if character in "\\[]^-":
            return "\\" + character
        return character if character.isprintable() else ascii(character)[1:-1]

    return f"[^{''.join(map(escaped, sorted(set(characters))))}]+"


def _legacy(a: Arguments) -> Settings:
    tf, idf = _LEGACY_MODES[a.mode]
    parameters = {
        "lowercase": a.lower,
        "lowercase_given_tokens": True,
        "token_pattern": _EACH_CHARACTER if a.char_level else _runs_without(a.split + a.filters),
        "max_features": a.num_words - 1 if a.num_words else None,  # column 0 is reserved
        "ties": "first_seen",
        "tf": tf,
        "idf": idf,
    }
    if a.char_level and (a.filters, a.split) != (_FILTERS, " "):
        return Settings(parameters, notes=("Keras does not use filters or split with char_level.",))
    return Settings(parameters)


_ADAPTED = "only a layer that adapts to a corpus is modelled; see fit="

PRESETS = [
    Preset(
        name="keras",
        library="Keras",
        summary="TextVectorization with output_mode='tf_idf'",
        checked="Keras 3.16.0",
        settings=_layer,
        arguments={
            "max_tokens": Argument(None, readers.optional(readers.whole(2))),
            "standardize": choice(
                "lower_and_strip_punctuation", "lower", "strip_punctuation", None
            ),
            "split": choice(*_SPLITS),
            "ngrams": Argument(None, _ngrams),
            "output_mode": choice(*_MODES),
            "output_sequence_length": only(None, "Keras takes it only for sequences of numbers"),
            "pad_to_max_tokens": flag(False),
            "vocabulary": only(None, _ADAPTED),
            "idf_weights": only(None, _ADAPTED),
            "sparse": flag(False),
            "ragged": only(False, "Keras takes it only for sequences of numbers"),
            "encoding": only("utf-8", "--encoding reads the corpus"),
            "name": inert(None),
        },
        switches=(
            switch("output_mode", "count", "multi_hot"),
            switch("standardize", "lower", "strip_punctuation", None),
            switch("ngrams", 2, 3, (2,)),
        ),
        suggestions=lambda target: [
            {"max_tokens": target.max_features and target.max_features + 1},
            {"ngrams": tuple(range(target.ngram_range[0], target.ngram_range[1] + 1))},
        ],
        aliases=("TextVectorization",),
        traps=(
            "Only A to Z are lower-cased, so É stays É.",
            "ASCII punctuation is deleted, not split at: 3.50 becomes 350.",
            "Unknown terms pool in the column [UNK], at the mean idf; max_tokens counts it.",
            "Weights are float32.",
        ),
    ),
    Preset(
        name="keras_legacy",
        library="Keras",
        summary="Tokenizer.texts_to_matrix with mode='tfidf'",
        checked="Keras 3.16.0 and Keras-Preprocessing 1.1.2",
        settings=_legacy,
        arguments={
            "num_words": Argument(None, readers.optional(readers.whole(0))),
            "filters": Argument(_FILTERS, readers.text),
            "lower": Argument(True, readers.boolean, "lowercase"),
            "split": Argument(" ", _separator),
            "char_level": flag(False),
            "oov_token": only(None, "it pools unknown terms in a column whose df is 0"),
            "document_count": only(0, "it is added to N; n_docs sets N itself"),
            "analyzer": only(None, "give the documents as lists of tokens"),
            "mode": choice(*_LEGACY_MODES),
        },
        switches=(
            switch("mode", "count", "freq", "binary"),
            switch("lower", False),
            switch("filters", ""),
        ),
        suggestions=lambda target: [{"num_words": target.max_features and target.max_features + 1}],
        traps=(
            "Its tf is 1 + log(count); TextVectorization's is the count.",
            "Punctuation splits words, except the apostrophe. A carriage return does not.",
            "num_words=k keeps k - 1 terms.",
        ),
    ),
]
