"""Passes over a corpus, block by block, and remembers what they found."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise, takewhile
from typing import TypeVar

import numpy as np

from tfidf_explain import arrays
from tfidf_explain.analysis.analyzer import Analyzer
from tfidf_explain.analysis.memo import NO_MEMO, Memo
from tfidf_explain.analysis.pieces import SplitBatch
from tfidf_explain.arrays import Ints, Strings
from tfidf_explain.counting.backtracking import may_backtrack
from tfidf_explain.counting.block import (
    Extent,
    KeptBlock,
    count_block,
    counts_of,
    measure_and_run,
    text_of,
)
from tfidf_explain.counting.checksums import Checksums, with_checksum
from tfidf_explain.counting.counter import TermCounter
from tfidf_explain.counting.loaded import LoadedCorpus
from tfidf_explain.counting.merging import Merger
from tfidf_explain.counting.statistics import Statistics
from tfidf_explain.counting.stored import StoredCorpus
from tfidf_explain.counting.term_documents import TermDocuments, TermSpellings
from tfidf_explain.counting.workers import Workers
from tfidf_explain.errors import FormulaError, InputError
from tfidf_explain.read.corpus.documents import Document, batch_of, document_at
from tfidf_explain.read.corpus.model import Batch, Block, Corpus

T = TypeVar("T")
R = TypeVar("R")

_KEPT_BYTES = 48 << 20  # a corpus up to this size is read and split only once
_FEW_DOCUMENTS, _FEW_BYTES = 3_000, 4 << 20


class CorpusScanner:
    """Reads and counts one corpus, in as few passes as the questions allow."""

    def __init__(self, corpus: Corpus, workers: Workers) -> None:
        self.corpus = corpus
        self._workers = workers
        self._block_size = workers.block_size_for(corpus.size)
        self._kept_blocks: list[Block] | None = None
        self._lasting = NO_MEMO
        """Statistics from earlier questions about a loaded corpus."""
        if isinstance(corpus, LoadedCorpus):
            self._kept_blocks = list(map(KeptBlock, corpus.blocks(self._block_size), corpus.memos))
            self._lasting = corpus.statistics
        self._checksums = Checksums(corpus.name)
        self._extents: list[Extent] = []
        """Before each block, and last the whole."""
        self._statistics: dict[Analyzer, Statistics] = {}
        self._counters: dict[tuple[int, ...], TermCounter] = {}
        self._amended: dict[Analyzer, Statistics] = {}
        self._not_in_form: dict[str, list[int]] = {}
        """For a Unicode form, the documents that it changes, if they are few."""
        self._not_ascii: list[int] | None = None
        """The documents that are not all ASCII, if they are few."""
        self._recent_documents = Memo(8)  # a huge one is slow to decode

    @property
    def extent(self) -> Extent:
        """How many documents, lines and bytes the corpus has."""
        self.scan([])
        return self._extents[-1]

    def scan(
        self,
        analyzers: Iterable[Analyzer],
        terms_sought: Sequence[TermSpellings] = (),
        keep_counts: bool = False,
    ) -> list[TermDocuments]:
        """One pass for all the statistics that are still lacking, in memory for the vocabulary."""
        if isinstance(self.corpus, StoredCorpus):
            return []
        lacking = [
            analyzer for analyzer in analyzers if self._key(analyzer) not in self._statistics
        ]
        wanted = list(
            dict.fromkeys([*lacking, *(a for spellings in terms_sought for a, _ in spellings)])
        )
        found = [TermDocuments() for _ in terms_sought]
        if self._extents and not wanted:
            return found
        earlier = {a: whole for a in wanted if (whole := self._lasting.get(a))}
        known = {*earlier, *(a for a in wanted if self.has_counted(a))}
        count = partial(count_block, wanted, known, terms_sought, keep_counts)
        job = partial(measure_and_run, count)
        results = self._on_cluster(job, wanted) or self._map(job, self._blocks(), wanted)
        merger, extents = Merger(self._workers), [Extent()]
        changed: dict[str, list[int]] = {}
        not_ascii, size_not_ascii = list[int](), 0
        for extent, counted in results:
            merger.add(counted.statistics)
            before = extents[-1].documents
            found = [old.then(new, before) for old, new in zip(found, counted.found, strict=True)]
            for form, rows in counted.rows_changed.items():
                numbers = changed.setdefault(form, [])
                numbers += (rows[: _FEW_DOCUMENTS - len(numbers)] + before + 1).tolist()
            size_not_ascii += counted.size_not_ascii
            if size_not_ascii <= _FEW_BYTES:
                not_ascii += (counted.rows_not_ascii + before + 1).tolist()
            extents.append(extents[-1] + extent)
            self._workers.progress("Counting", min(1, extents[-1].size / max(self.corpus.size, 1)))
        if not extents[-1].documents:
            raise InputError(f"{self.corpus.name} holds no documents.")
        self._extents = extents
        are_few = size_not_ascii <= min(_FEW_BYTES, extents[-1].size // 8)
        self._not_ascii = not_ascii if are_few and not extents[-1].has_tokens else None
        self._not_in_form |= {
            form: few for form, few in changed.items() if len(few) < _FEW_DOCUMENTS
        }
        for analyzer, whole in (merger.merged() | earlier).items():
            if not analyzer.has_callbacks:
                self._lasting.put(analyzer, whole)
            self._statistics.setdefault(self._key(analyzer), self._as_given(whole, analyzer))
        return found

    def statistics(self, analyzer: Analyzer, in_order: bool = False) -> Statistics:
        """The corpus's statistics. `in_order` insists on terms in order of first appearance."""
        if isinstance(self.corpus, StoredCorpus):
            return self.corpus.statistics
        analyzer = self._key(analyzer)
        if analyzer not in self._statistics and not in_order and (amended := self._amend(analyzer)):
            return amended
        self.scan([analyzer])
        return self._statistics[self._key(analyzer)]

    def has_counted(self, analyzer: Analyzer) -> bool:
        """Whether the analyzer's statistics are at hand."""
        return self._key(analyzer) in self._statistics

    def is_in_form(self, unicode_form: str | None) -> bool:
        """Whether a pass has shown that this form changes no document."""
        return unicode_form is None or self._not_in_form.get(unicode_form) == []

    def _key(self, analyzer: Analyzer) -> Analyzer:
        is_text = self._extents and not self._extents[-1].has_tokens
        return analyzer.for_text if is_text else analyzer

    def _amend(self, analyzer: Analyzer) -> Statistics | None:
        """Statistics from those of an analyzer that differs on few documents, without a pass."""
        if analyzer not in self._amended and (nearest := next(self._near(analyzer), None)):
            other, numbers = nearest
            whole = self._statistics[other]
            if numbers:
                count = self.counter_of(self.documents(numbers)).counts
                old, new = (Statistics.of(count(a), a.hashing) for a in (other, analyzer))
                whole = whole.exchanging(old, new)
            self._amended[analyzer] = whole
        return self._amended.get(analyzer)

    def _near(self, analyzer: Analyzer) -> Iterator[tuple[Analyzer, list[int]]]:
        """Counted analyzers, each with the only documents on which it can differ from this one.

        Most text is in NFC but for a few documents, and much is in ASCII but for a few."""
        for form, numbers in self._not_in_form.items():
            plain, normalising = analyzer.in_form(None), analyzer.in_form(form)
            other = normalising if analyzer == plain else plain
            if analyzer in (plain, normalising) and other in self._statistics:
                yield other, numbers
        if self._not_ascii is not None:
            alike = (other for other in self._statistics if other.on_ascii == analyzer.on_ascii)
            yield from ((other, self._not_ascii) for other in alike)

    def over_texts(
        self, job: Callable[[int, SplitBatch], R], task: str, analyzers: Iterable[Analyzer] = ()
    ) -> Iterator[R]:
        """Calls `job(first_row, text)` on each block that has documents, and yields in order."""
        places = (
            (before.documents, block)
            for block, before, after in self._placed_blocks()
            if after.documents > before.documents
        )
        results = self._map(lambda place: job(place[0], text_of(place[1])), places, analyzers)
        for done, result in enumerate(results, 1):
            self._workers.progress(task, done / (len(self._extents) - 1))
            yield result

    def over_counts(
        self, analyzers: Sequence[Analyzer], job: Callable[..., R], task: str, keep: bool = False
    ) -> Iterator[R]:
        """Calls `job(first_row, *counts)` on each block, and yields in order."""
        count = partial(counts_of, analyzers, keep)
        if counted := self._on_cluster(partial(measure_and_run, count), analyzers):
            self.scan([])
            placed = zip(self._extents[:-1], counted, strict=True)
            return (job(before.documents, *c) for before, (own, c) in placed if own.documents)
        return self.over_texts(lambda first, text: job(first, *count(text)), task, analyzers)

    def documents(self, numbers: Iterable[int]) -> list[Document]:
        """The documents with these numbers, which count from 1, in the order asked."""
        numbers, total = list(numbers), self.extent.documents
        for number in numbers:
            if not 1 <= number <= total:
                raise InputError(
                    f"there is no document {number} in {self.corpus.name}.",
                    f"documents are numbered from 1 to {total:,}",
                )
        pending, found, name = sorted(set(numbers)), {}, self.corpus.name
        for block, before, after in self._placed_blocks() if pending else ():
            if here := bisect_left(pending, after.documents + 1):
                batch = block.load()
                for number in pending[:here]:
                    index = number - 1 - before.documents
                    read = partial(document_at, batch, index, number, name, before.lines)
                    found[number] = self._recent_documents.once(number, read)
                del pending[:here]
            if not pending:
                break
        return [found[number] for number in numbers]

    def counter_of(self, documents: Sequence[Document]) -> TermCounter:
        """A counter for some documents, which reuses any counts already made of just those."""
        numbers = tuple(document.number for document in documents)
        if numbers not in self._counters:
            whole = (
                text_of(block)
                for block, before, after in (self._placed_blocks() if self._kept_blocks else ())
                if after.documents - before.documents == len(numbers) == 1
                and numbers == (after.documents,)
            )
            self._counters[numbers] = TermCounter(
                next(whole, None) or SplitBatch(batch_of(documents))
            )
        return self._counters[numbers]

    def batches(self) -> Iterator[Batch]:
        """All the documents, a block at a time."""
        return filter(len, (block.load() for block in self._blocks()))

    def ids(self) -> Strings | None:
        """The user's own names for the documents, if there are any."""
        parts = list(takewhile(lambda ids: ids is not None, (b.ids for b in self.batches())))
        return arrays.concat(parts) if parts else None

    def lines(self) -> Ints:
        """Each document's line in its file."""
        placed = self._placed_blocks()
        return np.concatenate([block.load().lines + before.lines for block, before, _ in placed])

    def _on_cluster(
        self, job: Callable[[Block], R], analyzers: Sequence[Analyzer]
    ) -> Iterator[R] | None:
        """None without a cluster, and for the user's own functions, whose copies are not equal."""
        if self._workers.client is None or any(analyzer.has_callbacks for analyzer in analyzers):
            return None
        from tfidf_explain.counting.cluster import map_on_cluster

        blocks, job_and_checksum = self.corpus.blocks(self._block_size), partial(with_checksum, job)
        return self._checksums.checked(
            map_on_cluster(self._workers.client, job_and_checksum, blocks)
        )

    def _map(
        self, job: Callable[[T], R], items: Iterable[T], analyzers: Iterable[Analyzer]
    ) -> Iterator[R]:
        # The user's own functions may not be thread-safe, and Ctrl-C must reach a slow pattern.
        if any(analyzer.has_callbacks or may_backtrack(analyzer) for analyzer in analyzers):
            return map(job, items)
        return self._workers.map(job, items)

    def _blocks(self) -> Iterable[Block]:
        if self._kept_blocks is None:
            blocks = self._checksums.watched(self.corpus.blocks(self._block_size))
            if self.corpus.size > _KEPT_BYTES:
                return blocks
            self._kept_blocks = list(map(KeptBlock, blocks))
        return self._kept_blocks

    def _placed_blocks(self) -> Iterator[tuple[Block, Extent, Extent]]:
        self.scan([])
        for block, (before, after) in zip(self._blocks(), pairwise(self._extents), strict=True):
            yield block, before, after

    def _as_given(self, statistics: Statistics, analyzer: Analyzer) -> Statistics:
        df, n_docs = self.corpus.given_df, self.corpus.given_n_docs
        if df and analyzer.hashing:
            raise FormulaError("hashing needs the df of each column, and the table gives terms'.")
        if df and analyzer.value("stem"):
            raise FormulaError("stemming needs the df of each stem, and the table gives words'.")
        if self.corpus.given_avg_length:
            statistics = replace(statistics, given_avg_length=self.corpus.given_avg_length)
        return statistics.as_given(df, n_docs) if df or n_docs else statistics
