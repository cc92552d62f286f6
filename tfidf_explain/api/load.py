"""`load`, which reads a corpus once for many questions."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

from tfidf_explain.api.inputs import CorpusLike
from tfidf_explain.counting.loaded import LoadedCorpus, stamp_of
from tfidf_explain.counting.workers import Workers
from tfidf_explain.read.corpus.opening import open_corpus
from tfidf_explain.read.options import ReadOptions


def load(
    corpus: CorpusLike,
    *,
    input_format: str | None = None,
    column: str | int | Sequence[str | int] | None = None,
    id_column: str | int | None = None,
    no_header: bool = False,
    quotes: str | None = None,
    split: str | None = None,
    encoding: str | None = None,
    keep_blank: bool = False,
) -> LoadedCorpus:
    """Reads a corpus into memory, where it keeps its counts from one call to the next.

    The result goes wherever a corpus does, and gives the same answers. A list is copied. If a file
    or folder changes afterwards, a question raises InputError until it is loaded again.
    """
    given = {name: value for name, value in locals().items() if name != "corpus"}
    options = ReadOptions(**given)
    if isinstance(corpus, LoadedCorpus):
        corpus.require_as_loaded(options)
        return corpus
    stamp = None
    if isinstance(corpus, str | os.PathLike) and corpus != "-":
        place = str(Path(corpus).absolute())
        stamp = place, stamp_of(place)  # before the reading, so that a change during it shows
    opened = open_corpus(corpus, options)
    return LoadedCorpus.of(opened, Workers().block_size_for(opened.size), stamp)
