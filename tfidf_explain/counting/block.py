"""The counting of one block, on this machine and on a cluster alike."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import numpy as np
import pyarrow.compute as pc

from tfidf_explain import arrays
from tfidf_explain.analysis.analyzer import Analyzer
from tfidf_explain.analysis.memo import NO_MEMO, Memo
from tfidf_explain.analysis.pieces import SplitBatch
from tfidf_explain.analysis.steps import Step
from tfidf_explain.arrays import Ints, Strings
from tfidf_explain.counting.counter import TermCounter
from tfidf_explain.counting.counts import Counts
from tfidf_explain.counting.statistics import Statistics
from tfidf_explain.counting.term_documents import TermDocuments, TermSpellings
from tfidf_explain.read.corpus.model import Batch, Block

R = TypeVar("R")


@dataclass(frozen=True)
class Extent:
    """How much lies in a block, or before one."""

    documents: int = 0
    lines: int = 0
    skipped: int = 0
    size: int = 0
    has_tokens: bool = False

    def __add__(self, other: Extent) -> Extent:
        return Extent(
            self.documents + other.documents,
            self.lines + other.lines,
            self.skipped + other.skipped,
            self.size + other.size,
            self.has_tokens or other.has_tokens,
        )


class KeptBlock:
    """A block that is read and split only once."""

    def __init__(self, block: Block, memo: Memo = NO_MEMO) -> None:
        self._block, self._memo = block, memo
        self._text: SplitBatch | None = None

    def text(self) -> SplitBatch:
        """The block's documents, with whatever has been worked out about them."""
        self._text = self._text or SplitBatch(self._block.load(), self._memo)
        return self._text

    def load(self) -> Batch:
        """The block's documents."""
        return self.text().batch


def text_of(block: Block) -> SplitBatch:
    """A block's documents, ready for analysis."""
    return block.text() if isinstance(block, KeptBlock) else SplitBatch(block.load())


def measure_and_run(job: Callable[[SplitBatch], R], block: Block) -> tuple[Extent, R]:
    """A block's extent, and a job's result on it."""
    text = text_of(block)
    batch = text.batch
    size = len(arrays.bytes_in(batch.strings))
    has_tokens = batch.token_offsets is not None
    return Extent(len(batch), batch.lines_spanned, batch.skipped, size, has_tokens), job(text)


@dataclass(frozen=True)
class BlockResult:
    """What one pass learns from one block."""

    statistics: dict[Analyzer, Statistics]
    found: list[TermDocuments]
    rows_changed: dict[str, Ints]
    """For each Unicode form that an analyzer asked for, the rows that were not in it already."""
    rows_not_ascii: Ints
    size_not_ascii: int


def counts_of(analyzers: Sequence[Analyzer], keep: bool, text: SplitBatch) -> list[Counts]:
    """A block's counts under each analyzer. With `keep`, a later pass finds them made."""
    return list(map(TermCounter(text, keep).counts, analyzers))


def count_block(
    analyzers: Sequence[Analyzer],
    known: Collection[Analyzer],
    terms_sought: Sequence[TermSpellings],
    keep_counts: bool,
    text: SplitBatch,
) -> BlockResult:
    """Counts a block under each analyzer, and notes where the terms sought are.

    The statistics of `known` analyzers are not needed.
    """
    counter = TermCounter(text, keep_counts)
    counts = {analyzer: counter.counts(analyzer) for analyzer in analyzers}
    inputs = {
        analyzer: (counts[analyzer], analyzer.hashing)
        for analyzer in analyzers
        if analyzer not in known
    }
    statistics = {each: Statistics.of(*each) for each in set(inputs.values())}
    forms = filter(None, {analyzer.value("unicode_form") for analyzer in analyzers})
    changed_by = counter.chain.rows_changed_by
    return BlockResult(
        {analyzer: statistics[each] for analyzer, each in inputs.items()},
        TermDocuments.of_each(terms_sought, counts),
        {
            form: text.memo.once(form, partial(changed_by, Step("unicode_form", form)))
            for form in forms
        },
        *text.memo.once("not ASCII", partial(_not_ascii, text.batch.strings)),
    )


def _not_ascii(texts: Strings) -> tuple[Ints, int]:
    rows = np.flatnonzero(~arrays.to_numpy(pc.string_is_ascii(texts)))
    return rows, int(arrays.byte_lengths(texts)[rows].sum())
