"""Files to documents, each knowing its file and line. Names load on first use, for fast help."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

from tfidf_explain.read.options import INPUT_FORMATS, ReadOptions

if TYPE_CHECKING:
    from tfidf_explain.read.corpus.counts import read_counts
    from tfidf_explain.read.corpus.model import Batch, Block, Corpus
    from tfidf_explain.read.corpus.opening import open_corpus

__all__ = ["INPUT_FORMATS", "Batch", "Block", "Corpus", "ReadOptions", "open_corpus", "read_counts"]

_HOMES = {
    "Batch": "model",
    "Block": "model",
    "Corpus": "model",
    "open_corpus": "opening",
    "read_counts": "counts",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
