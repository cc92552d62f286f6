"""scikit-learn's HashingVectorizer."""

from __future__ import annotations

from tfidf_explain.formula import readers
from tfidf_explain.presets import sklearn
from tfidf_explain.presets.preset import Argument, Arguments, Preset, Settings, flag, switch

_TFIDF = sklearn.PRESETS[0]
_OF_A_VOCABULARY = ("max_df", "min_df", "max_features", "vocabulary")
_OF_A_TRANSFORMER = ("use_idf", "smooth_idf", "sublinear_tf")
_LACKING = {name: _TFIDF.arguments[name] for name in (*_OF_A_VOCABULARY, *_OF_A_TRANSFORMER)}


def _settings(a: Arguments) -> Settings:
    defaults = {name: each.reader(each.default) for name, each in _LACKING.items()}
    counting = _TFIDF.settings(Arguments(**vars(a), **defaults | {"use_idf": False}))
    hashing = {
        "n_features": a.n_features,
        "hash_seed": 0,
        # binary puts 1 in every column that was touched, whatever the signs came to.
        "hash_sign": "alternate" if a.alternate_sign and not a.binary else "dropped",
        "unseen": "keep",
        "idf_offset": 0,
    }
    return Settings({**counting.parameters, **hashing}, notes=counting.notes)


PRESETS = [
    Preset(
        name="sklearn_hashing",
        library=_TFIDF.library,
        summary="HashingVectorizer",
        checked=_TFIDF.checked,
        settings=_settings,
        arguments={
            **{name: each for name, each in _TFIDF.arguments.items() if name not in _LACKING},
            "n_features": Argument(2**20, readers.whole(1), "n_features"),
            "alternate_sign": flag(True),
        },
        switches=(
            switch("alternate_sign", False),
            switch("binary", True),
            switch("norm", None, "l1"),
        ),
        unmodelled=dict.fromkeys(_OF_A_VOCABULARY, "a HashingVectorizer has no vocabulary")
        | dict.fromkeys(
            _OF_A_TRANSFORMER,
            "it belongs to a TfidfTransformer; give the Pipeline of both, or idf= as an expression",
        ),
        aliases=("HashingVectorizer",),
        traps=(
            "It applies no idf: that takes a TfidfTransformer after it.",
            "Half of the terms count as negative, so two that share a column can cancel.",
            "Rows are divided by their Euclidean length before any TfidfTransformer sees them.",
        ),
    )
]
