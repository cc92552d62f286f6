"""Passes over a corpus, block by block, and remembers what they found."""

from __future__ import annotations

import dataclasses
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Generic, TypeVar

from tfidf_explain import arrays
from tfidf_explain.corpus.model import Batch, Block, Corpus
from tfidf_explain.counting.analyzer import Analyzer
from tfidf_explain.counting.counts import Counts
from tfidf_explain.counting.documents import Document, document_at
from tfidf_explain.counting.holders import Holders, Probe
from tfidf_explain.counting.pieces import Text
from tfidf_explain.counting.statistics import Statistics
from tfidf_explain.counting.tokenizer import Tokenizer
from tfidf_explain.counting.workers import Workers
from tfidf_explain.errors import FormulaError, InputError

R = TypeVar("R")
Part = TypeVar("Part", Counts, Statistics)

BLOCK_BYTES = 4 << 20
_SMALLEST_BLOCK_BYTES = 256 << 10
_KEPT_BYTES = 48 << 20  # a corpus up to this size is read and split only once
_MERGE_AFTER_TERMS = 1 << 19


@dataclass(frozen=True)
class Extent:
    """How much lies in a block, or before one."""

    documents: int = 0
    lines: int = 0
    skipped: int = 0
    size: int = 0

    def __add__(self, other: Extent) -> Extent:
        return Extent(*map(sum, zip(*map(dataclasses.astuple, (self, other)), strict=True)))


class _KeptBlock:
    def __init__(self, block: Block) -> None:
        self._block = block
        self._text: Text | None = None

    def text(self) -> Text:
        self._text = self._text or Text(self._block.load())
        return self._text

    def load(self) -> Batch:
        return self.text().batch


def _visit(job: Callable[[Text], R], block: Block) -> tuple[Extent, R]:
    text = block.text() if isinstance(block, _KeptBlock) else Text(block.load())
    batch = text.batch
    size = len(arrays.bytes_in(batch.strings))
    return Extent(len(batch), batch.lines_spanned, batch.skipped, size), job(text)


def count_block(
    analyzers: Sequence[Analyzer], probes: Sequence[Probe], text: Text
) -> tuple[dict[Analyzer, Statistics], list[Holders]]:
    """The counting function, on this machine and on a cluster alike."""
    tokenizer = Tokenizer(text)
    counts = {analyzer: tokenizer.counts(analyzer) for analyzer in analyzers}
    inputs = {analyzer: (counts[analyzer], analyzer.n_features) for analyzer in analyzers}
    statistics = {each: Statistics.of(*each) for each in set(inputs.values())}
    by_analyzer = {analyzer: statistics[each] for analyzer, each in inputs.items()}
    return by_analyzer, [Holders.of(probe, counts) for probe in probes]


def _matrices_of_block(analyzers: Sequence[Analyzer], text: Text) -> dict[Analyzer, Counts]:
    tokenizer = Tokenizer(text)
    return {analyzer: tokenizer.counts(analyzer) for analyzer in analyzers}


class _Parts(Generic[Part]):
    """Each analyzer's results so far. Analyzers that have shared every part share the whole."""

    def __init__(self, join: Callable[[Sequence[Part]], Part], workers: Workers) -> None:
        self._join: Callable[[Sequence[Part]], Part] = join
        self._workers = workers
        self._parts: dict[Analyzer, tuple[Part, ...]] = {}

    def add(self, results: Mapping[Analyzer, Part]) -> None:
        for analyzer, part in results.items():
            self._parts[analyzer] = (*self._parts.get(analyzer, ()), part)

    def is_piling_up(self) -> bool:
        return any(
            sum(len(part.terms) for part in rest) > max(len(first.terms), _MERGE_AFTER_TERMS)
            for first, *rest in self._parts.values()
        )

    def joined(self) -> dict[Analyzer, Part]:
        distinct = list(set(self._parts.values()))
        small = all(len(parts) == 1 for parts in distinct)
        run = map if small else self._workers.map
        wholes = dict(zip(distinct, run(self._join, distinct), strict=True))
        self._parts = {analyzer: (wholes[parts],) for analyzer, parts in self._parts.items()}
        return {analyzer: whole for analyzer, (whole,) in self._parts.items()}


class Survey:
    def __init__(self, corpus: Corpus, workers: Workers) -> None:
        self.corpus = corpus
        self._workers = workers
        share = max(_SMALLEST_BLOCK_BYTES, corpus.size // workers.threads + 1)
        self._block_size = workers.block_size or min(BLOCK_BYTES, share)
        self._kept_blocks: list[Block] | None = None
        self._extents: list[Extent] = []
        """Before each block, and last the whole."""
        self._statistics: dict[Analyzer, Statistics] = {}
        self._counts: dict[Analyzer, Counts] = {}

    @property
    def extent(self) -> Extent:
        if not self._extents:
            self.scan([])
        return self._extents[-1]

    def visit(
        self, job: Callable[[Text], R], task: str, analyzers: Iterable[Analyzer] = ()
    ) -> Iterator[tuple[int, R]]:
        """Runs a job on every block. Yields in order the documents before it, and its result."""
        workers, visit = self._workers, partial(_visit, job)
        if workers.client is not None:
            from tfidf_explain.counting.cluster import map_on_cluster

            results = map_on_cluster(workers.client, visit, self.corpus.blocks(self._block_size))
        elif any(analyzer.has_callbacks for analyzer in analyzers):
            results = map(visit, self._blocks())  # the user's functions may not be thread-safe
        else:
            results = workers.map(visit, self._blocks())
        extents = [Extent()]
        for extent, result in results:
            before = extents[-1]
            extents.append(before + extent)
            workers.progress(task, min(1.0, extents[-1].size / max(self.corpus.size, 1)))
            yield before.documents, result
        if not extents[-1].documents:
            raise InputError(f"{self.corpus.name} holds no documents.")
        if self._extents and self._extents != extents:
            raise InputError(f"{self.corpus.name} changed while it was being read.", "run it again")
        self._extents = extents

    def scan(self, analyzers: Iterable[Analyzer], probes: Sequence[Probe] = ()) -> list[Holders]:
        """One pass for all the statistics that are still lacking, in memory for the vocabulary."""
        wanted = [
            a for a in analyzers if a not in self._statistics and a.unhashed not in self._counts
        ]
        wanted = list(dict.fromkeys([*wanted, *(a for probe in probes for a, _ in probe)]))
        holders = [Holders() for _ in probes]
        if not wanted and self._extents:
            return holders
        parts = _Parts(Statistics.merge, self._workers)
        job = partial(count_block, wanted, probes)
        for before, (statistics, found) in self.visit(job, "Counting", wanted):
            parts.add(statistics)
            if parts.is_piling_up():
                parts.joined()
            holders = [so_far.then(new, before) for so_far, new in zip(holders, found, strict=True)]
        for analyzer, whole in parts.joined().items():
            self._statistics.setdefault(analyzer, self._as_given(whole, analyzer))
        return holders

    def scan_matrices(self, analyzers: Iterable[Analyzer]) -> None:
        """One pass that keeps every count."""
        wanted = list(
            dict.fromkeys(a.unhashed for a in analyzers if a.unhashed not in self._counts)
        )
        if wanted:
            parts = _Parts(Counts.stack, self._workers)
            for _, counts in self.visit(partial(_matrices_of_block, wanted), "Counting", wanted):
                parts.add(counts)
            self._counts |= parts.joined()

    def statistics(self, analyzer: Analyzer) -> Statistics:
        self.scan([analyzer])
        if analyzer not in self._statistics:
            counted = Statistics.of(self._counts[analyzer.unhashed], analyzer.n_features)
            self._statistics[analyzer] = self._as_given(counted, analyzer)
        return self._statistics[analyzer]

    def counts(self, analyzer: Analyzer) -> Counts:
        self.scan_matrices([analyzer])
        return self._counts[analyzer.unhashed]

    def chunks(self, analyzer: Analyzer) -> Iterator[Counts]:
        """All the counts, a part at a time, without keeping any that are not kept already."""
        if analyzer.unhashed in self._counts:
            return self._counts[analyzer.unhashed].chunks()
        passing = self.visit(partial(_matrices_of_block, [analyzer]), "Counting", [analyzer])
        return (counts[analyzer] for _, counts in passing)

    def documents(self, numbers: Iterable[int]) -> list[Document]:
        """By number, from 1, in the order asked."""
        numbers = list(numbers)
        for number in numbers:
            if not 1 <= number <= self.extent.documents:
                raise InputError(
                    f"there is no document {number} in {self.corpus.name}.",
                    f"documents are numbered from 1 to {self.extent.documents:,}",
                )
        pending, found = sorted(set(numbers)), {}
        for block, before, after in zip(
            self._blocks(), self._extents, self._extents[1:], strict=False
        ):
            if not pending:
                break
            here = bisect_left(pending, after.documents + 1)
            if here:
                batch = block.load()
                for number in pending[:here]:
                    index = number - 1 - before.documents
                    found[number] = document_at(
                        batch, index, number, self.corpus.name, before.lines
                    )
                del pending[:here]
        return [found[number] for number in numbers]

    def batches(self) -> Iterator[Batch]:
        return (block.load() for block in self._blocks())

    def numbers_of(self, ids: Sequence[str]) -> dict[str, int]:
        """The numbers of the documents that have these ids. Empty if the corpus has no ids."""
        found: dict[str, int] = {}
        wanted, before = arrays.strings(ids), 0
        for batch in self.batches():
            if batch.ids is None and len(batch):
                break
            if len(batch):
                for name, index in zip(ids, arrays.find(wanted, batch.ids).tolist(), strict=True):
                    if index >= 0:
                        found.setdefault(name, before + index + 1)
            before += len(batch)
        return found

    def _blocks(self) -> Iterable[Block]:
        if self.corpus.size > _KEPT_BYTES:
            return self.corpus.blocks(self._block_size)
        if self._kept_blocks is None:
            self._kept_blocks = list(map(_KeptBlock, self.corpus.blocks(self._block_size)))
        return self._kept_blocks

    def _as_given(self, statistics: Statistics, analyzer: Analyzer) -> Statistics:
        df, n_docs = self.corpus.given_df, self.corpus.given_n_docs
        if df and analyzer.n_features:
            raise FormulaError("hashing needs the df of each column, and the table gives terms'.")
        return statistics.as_given(df, n_docs) if df or n_docs else statistics
