"""Who does the work, and who hears how far it has got."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, TypeVar

from tfidf_explain.errors import require_count

T = TypeVar("T")
R = TypeVar("R")

BLOCK_BYTES = 2 << 20
_SMALLEST_BLOCK_BYTES = 256 << 10

Progress = Callable[[str, float], None]
"""Told what is being done, and the share of it that is finished."""


def _silent(task: str, done: float) -> None:
    pass


@dataclass(frozen=True)
class Workers:
    """The threads or the cluster that a run may use."""

    jobs: int | None = None
    """Threads on this machine. By default, one for each core, up to 8."""
    client: Any = None
    """A Dask client, whose cluster then counts the corpus."""
    block_size: int | None = None
    progress: Progress = _silent

    def __post_init__(self) -> None:
        for name, value in (("jobs", self.jobs), ("block_size", self.block_size)):
            if value is not None:
                require_count(name, value)

    @property
    def threads(self) -> int:
        """How many threads to use on this machine."""
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        return self.jobs or min(cores or 1, 8)

    def block_size_for(self, size: int) -> int:
        """The bytes to a block that give each thread an even share of a corpus of this size."""
        n_blocks = self.threads * (size // (self.threads * BLOCK_BYTES) + 1)
        return self.block_size or max(_SMALLEST_BLOCK_BYTES, size // n_blocks + 1)

    def map(self, function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
        """The results in order, from threads: Arrow and NumPy let go of the interpreter's lock."""
        items = iter(items)
        head = list(islice(items, 2))
        if self.threads == 1 or len(head) < 2:
            yield from map(function, chain(head, items))
            return
        pool = ThreadPoolExecutor(self.threads)
        try:
            # The caller's context holds NumPy's settings for floating-point warnings.
            submitted = (pool.submit(copy_context().run, function, x) for x in chain(head, items))
            yield from _in_order(submitted, ahead=self.threads + 1)
        finally:
            pool.shutdown(cancel_futures=True)


def _in_order(futures: Iterator[Future[R]], ahead: int) -> Iterator[R]:
    """Results in order, with only so many under way, which is what bounds memory."""
    waiting = deque(islice(futures, ahead))
    while waiting:
        result = waiting.popleft().result()
        waiting.extend(islice(futures, 1))
        yield result
