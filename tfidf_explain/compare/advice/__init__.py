"""Advice in each library's own language. No module here imports the library that it is about."""

from __future__ import annotations

from importlib import import_module

from tfidf_explain.compare.advice.library import Library

_MODULES = {
    "sklearn": ("sklearn",),
    "gensim": ("gensim", "gensim_bm25"),
    "spark": ("spark", "spark_hashing"),
    "r_packages": ("tm", "quanteda", "tidytext", "text2vec"),
    "python_packages": ("nltk", "rank_bm25", "bm25s", "textacy", "river", "keras", "keras_legacy"),
    "other_languages": (
        *("lucene_classic", "lucene_bm25", "elasticsearch", "sqlite_fts5", "weka", "natural"),
    ),
}


def library_called(preset: str) -> Library:
    """How to advise on a preset. One that is not listed gets its arguments, and no code."""
    for module, presets in _MODULES.items():
        if preset in presets:
            library: Library = import_module(f"{__name__}.{module}").LIBRARIES[preset]
            return library
    return Library("python", lambda call, wanted: None)
