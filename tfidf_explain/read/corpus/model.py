"""What every reader hands on: a corpus is a series of blocks, and a block loads as a batch."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Protocol

from tfidf_explain.arrays import Ints, Strings
from tfidf_explain.read.options import ReadOptions


@dataclass(frozen=True)
class Batch:
    """Consecutive documents, held in Arrow.

    `strings` has one text for each document or, where the user gave tokens, all the tokens end to
    end, with `token_offsets` saying where each document starts.
    """

    strings: Strings
    lines: Ints
    """Each document's first line (or row, or item) in its file, counted from 1."""
    token_offsets: Ints | None = None
    repeats: Ints | None = None
    """For a table of counts, how many times each token occurs."""
    ids: Strings | None = None
    files: tuple[str, ...] | None = None
    """Each document's own file, in a folder."""
    skipped: int = 0
    """Blank lines and wholly empty rows that were not made documents."""
    lines_spanned: int = 0
    """Where `lines` count from the block's start, what later blocks must add to theirs."""

    def __len__(self) -> int:
        return len(self.lines)

    def load(self) -> Batch:
        """The batch itself, so that it can serve as a block."""
        return self


class Block(Protocol):
    """A picklable part of a corpus. Loading it twice gives the same batch."""

    def load(self) -> Batch:
        """Reads the block's documents."""


@dataclass(frozen=True)
class Corpus:
    """Documents that can be read in order, any number of times, and how they were read."""

    name: str
    """The path as typed, `<stdin>` or `<documents>`."""
    blocks: Callable[[int], Iterator[Block]]
    """The blocks in order, each of about the given number of bytes. Can be called again."""
    size: int
    """Roughly the bytes of text, for choosing a block size and for showing progress."""
    path: str | None = None
    options: ReadOptions = field(default_factory=ReadOptions)
    line_word: str = "line"
    """What `Batch.lines` count: line, row or item."""
    notes: tuple[str, ...] = ()
    """Each choice made for the user, such as the text column, with the flag that overrides it."""
    given_df: Mapping[str, int] | None = field(default=None)
    """From a table of counts with a df column."""
    given_n_docs: int | None = None
    is_counts: bool = False
    given_avg_length: float | None = None
    """The average length of the whole collection's documents, given with a table of counts."""
    column: tuple[str, ...] = ()
    """The columns that the text was read from, as `--column` takes them."""
    texts: tuple[str, ...] = ()
    """The documents, if they were given with `--text`."""
