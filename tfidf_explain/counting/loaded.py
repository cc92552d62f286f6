"""A corpus in memory that keeps its counts from one question to the next."""

from __future__ import annotations

import os
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from tfidf_explain.analysis.memo import Memo
from tfidf_explain.errors import InputError
from tfidf_explain.phrases import counted
from tfidf_explain.read.corpus.model import Corpus
from tfidf_explain.read.options import ReadOptions

_RESULTS_PER_BLOCK = 12
_STATISTICS = 32


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class LoadedCorpus(Corpus):
    """Documents read once by `load`, with the counts of the analyzers that were last used.

    Only what follows from the text and an analyzer is kept. Each question still makes all its own
    decisions, so its answer does not depend on the questions before it.
    """

    n_docs: int
    memos: tuple[Memo, ...]
    """For each block, its pieces and its counts."""
    statistics: Memo = field(default_factory=lambda: Memo(_STATISTICS))
    stamp: tuple[str, object] | None = None
    """Where its files are, and their sizes and times when they were read."""

    @classmethod
    def of(cls, corpus: Corpus, block_size: int, stamp: tuple[str, object] | None) -> LoadedCorpus:
        """Reads all of a corpus."""
        batches = [block.load() for block in corpus.blocks(block_size)]
        return cls(
            **vars(replace(corpus, blocks=lambda _: iter(batches))),
            n_docs=sum(map(len, batches)),
            memos=tuple(Memo(_RESULTS_PER_BLOCK) for _ in batches),
            stamp=stamp,
        )

    def require_as_loaded(self, options: ReadOptions) -> None:
        """Raises if its files have changed since, or if the options would read them otherwise."""
        for name, value in vars(options).items():
            own = [getattr(self.options, name), *[self.column] * (name == "column")]
            if value and value not in own and name != "encoding":  # a matrix has one too
                raise InputError(
                    f"{name} was given, but {self.name} is already loaded.", "give it to load()"
                )
        if self.stamp and stamp_of(self.stamp[0]) not in (self.stamp[1], {}):
            raise InputError(f"{self.name} has changed since it was loaded.", "load it again")

    def __repr__(self) -> str:
        return f"<loaded corpus {self.name}: {counted(self.n_docs, 'document')}>"


def stamp_of(path: str) -> dict[str, tuple[int, ...]]:
    """The size and times of a file, or of each one in a folder. Empty for a pipe or no file."""
    stamp: dict[str, tuple[int, ...]] = {}
    with suppress(OSError, ValueError):
        inside = (Path(folder, name) for folder, _, names in os.walk(path) for name in names)
        for file in filter(Path.is_file, [Path(path), *inside]):
            status = file.stat()
            stamp[str(file)] = status.st_size, status.st_mtime_ns, status.st_ctime_ns
    return stamp
