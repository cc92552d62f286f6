"""Notices a corpus that changes between one reading and the next."""

from __future__ import annotations

import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

from tfidf_explain import arrays
from tfidf_explain.errors import InputError
from tfidf_explain.read.corpus.model import Batch, Block

R = TypeVar("R")


class Checksums:
    """What each block of a corpus held when it was first read."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._first: dict[int, int] = {}
        """At a block's place its checksum, and at minus that whether the corpus ends before it."""

    def watched(self, blocks: Iterable[Block]) -> Iterator[Block]:
        """The same blocks, each of which is checked whenever it is loaded."""
        place = 0
        for place, block in enumerate(blocks, 1):
            self._require_end(place, False)
            yield _Watched(block, place, self)
        self._require_end(place + 1, True)

    def checked(self, results: Iterable[tuple[int, R]]) -> Iterator[R]:
        """What `with_checksum` returned for each block elsewhere, checked in the same way."""
        place = 0
        for place, (checksum, result) in enumerate(results, 1):
            self._require_end(place, False)
            self.require(place, checksum)
            yield result
        self._require_end(place + 1, True)

    def require(self, place: int, checksum: int) -> None:
        """Raises unless the block at this place is as it was."""
        if self._first.setdefault(place, checksum) != checksum:
            raise InputError(
                f"{self._name} changed while it was being read.",
                "run it again, on a copy if something is still writing to it",
            )

    def _require_end(self, place: int, is_end: bool) -> None:
        self.require(-place, is_end)


def with_checksum(job: Callable[[Block], R], block: Block) -> tuple[int, R]:
    """A block's checksum, and a job's result on the same reading of it."""
    batch = block.load()
    return _checksum(batch), job(batch)


@dataclass(frozen=True)
class _Watched:
    block: Block
    place: int
    checksums: Checksums

    def load(self) -> Batch:
        batch = self.block.load()
        self.checksums.require(self.place, _checksum(batch))
        return batch


def _checksum(batch: Batch) -> int:
    parts: list[Any] = [batch.lines, batch.token_offsets, batch.repeats]
    for strings in (batch.strings, batch.ids):
        if strings is not None:
            parts += [arrays.bytes_in(strings), arrays.byte_lengths(strings)]
    checksum = 0
    for part in parts:
        if part is not None:
            checksum = zlib.crc32(part.ravel().data, checksum)
    return checksum
