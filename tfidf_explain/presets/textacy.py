"""textacy's Vectorizer."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from tfidf_explain.errors import FormulaError
from tfidf_explain.formula import readers
from tfidf_explain.formula.values import DfLimit, TermList
from tfidf_explain.presets import bm25, given_tokens
from tfidf_explain.presets.preset import (
    Argument,
    Arguments,
    Preset,
    Settings,
    choice,
    not_modelled,
    switch,
)
from tfidf_explain.presets.sklearn import SMOOTH_IDF

_TF = {
    "linear": "count",
    "binary": "1",
    "sqrt": "floor(sqrt(count))",  # the root is written back into a matrix of integers
    "bm25": bm25.SCALED_SATURATION,
}
_IDF: dict[str | None, dict[str, Any]] = {
    None: {"idf": None},
    "standard": {"idf": "log(N/df)", "idf_offset": 1},
    "smooth": {"idf": SMOOTH_IDF, "idf_offset": 1},
    "bm25": {"idf": bm25.ROBERTSON_IDF},
}
# The "length" is the sum of the weights, which is l1 as long as none is negative.
_LENGTH_NORM = {None: None, "linear": "l1", "sqrt": "sqrt(l1)", "log": "log(l1) + 1"}


def _min_df(value: Any) -> DfLimit:
    return readers.df_limit(0.0 if value == 0 else value)


def _vocabulary(value: Any) -> TermList:
    given = readers.vocabulary(value)
    return given if isinstance(value, Mapping) else TermList(tuple(sorted(given.terms)))


def _pruning(a: Arguments) -> tuple[dict[str, Any], list[str]]:
    limits = (a.min_df.amount, a.max_df.amount, a.max_n_terms)
    if limits == (1, 1, None):
        # Python's 1 == 1.0 makes textacy take both for the defaults.
        is_surprise = a.min_df.is_share or not a.max_df.is_share
        notes = ["textacy prunes nothing when min_df and max_df both equal 1."] * is_surprise
        return {"vocabulary": a.vocabulary_terms}, notes
    if a.vocabulary_terms:
        return {"vocabulary": a.vocabulary_terms}, ["textacy does not prune vocabulary_terms."]
    parameters = {
        "min_df": a.min_df,
        "floor_min_df": True,
        "max_df": a.max_df,
        "max_features": a.max_n_terms,
        "ties": "numpy_first_seen",
    }
    return parameters, []


def _lengths(a: Arguments) -> dict[str, Any]:
    if a.tf_type == "bm25":
        if a.dl_type in ("sqrt", "log"):
            raise not_modelled(
                f"dl_type={a.dl_type!r} with tf_type='bm25'",
                f"it needs the mean {a.dl_type} of the documents' lengths",
            )
        return {"k1": 1.6, "b": 0.75 if a.dl_type else 0, "norm": a.norm}
    if a.dl_type and a.idf_type == "bm25":
        raise not_modelled(
            f"dl_type={a.dl_type!r} with idf_type='bm25'",
            "it divides by a sum of weights that may be negative",
        )
    return {"norm": a.norm or _LENGTH_NORM[a.dl_type]}  # a norm cancels any positive divisor


def _settings(a: Arguments) -> Settings:
    if a.tf_type == "log":
        raise FormulaError(
            "textacy raises on tf_type='log': it adds 1.0 to a matrix of integers.",
            "for what it means to do, write textacy(tf='1 + log(count)')",
        )
    pruning, notes = _pruning(a)
    weighting = {"tf": _TF[a.tf_type], **_IDF[a.idf_type], **_lengths(a)}
    return Settings(given_tokens.SPLIT | pruning | weighting, notes=tuple(notes))


PRESETS = [
    Preset(
        name="textacy",
        library="textacy",
        summary="Vectorizer",
        checked="textacy 0.13.0",
        settings=_settings,
        arguments={
            "tf_type": choice(*_TF, "log"),
            "idf_type": choice(*_IDF),
            "dl_type": choice(*_LENGTH_NORM),
            "norm": choice(None, "l1", "l2"),
            "min_df": Argument(1, _min_df, "min_df"),
            "max_df": Argument(1.0, readers.df_limit, "max_df"),
            "max_n_terms": Argument(None, readers.optional(readers.whole(1)), "max_features"),
            "vocabulary_terms": Argument(None, readers.optional(_vocabulary), "vocabulary"),
        },
        switches=(
            switch("tf_type", "binary", "sqrt", "bm25"),
            switch("idf_type", "smooth", "standard", "bm25"),
            switch("norm", "l2", "l1") + switch("dl_type", "linear", "sqrt", "log"),
        ),
        traps=(
            given_tokens.TRAP,
            "With no arguments it gives plain counts: there is no idf until idf_type asks for one.",
            "tf_type='sqrt' rounds the root down, and tf_type='log' raises.",
            "Outside BM25, dl_type measures the sum of a document's weights, not its tokens.",
            "A share for min_df is rounded down, so it keeps more than scikit-learn's.",
        ),
    )
]
