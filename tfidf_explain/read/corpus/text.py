"""Text files as corpora. Lines and paragraphs are cut with no Python work for each line."""

from __future__ import annotations

import codecs
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import BinaryIO

import numpy as np
import pyarrow.compute as pc

from tfidf_explain.arrays import Ints, Mask, Strings, strings_from, take, to_numpy
from tfidf_explain.errors import InputError
from tfidf_explain.read.corpus.model import Batch, Block, Corpus
from tfidf_explain.read.options import ReadOptions
from tfidf_explain.read.source import (
    PIECE_BYTES,
    InputFile,
    Location,
    count_line_ends,
    excerpt,
    require_document_size,
    require_text,
    with_line_feeds,
)

_LINE_END = re.compile(rb"\r\n?|\n")
_SEARCH_BYTES = 2**14


def open_text(source: InputFile, options: ReadOptions) -> Corpus:
    """Opens a text file with a document to a line, to a paragraph, or from each marker."""
    blocks: Callable[[int], Iterator[Block]]
    notes: tuple[str, ...] = ()
    if options.split:
        marker = _marker(source, options.split)
        blocks = partial(_marked_blocks, source, marker)
        if not marker.search(next(filter(str.strip, source.lines()), "").rstrip("\r\n")):
            notes = ("The text before the first line that --split matches is document 1.",)
    elif options.input_format == "paragraphs":
        blocks = partial(_paragraph_chunks, source)
    else:
        blocks = partial(_ranges if source.is_plain else _line_chunks, source, options.keep_blank)
    return Corpus(source.name, blocks, source.text_size, source.path, options, notes=notes)


def _marker(source: InputFile, pattern: str) -> re.Pattern[str]:
    try:
        marker = re.compile(pattern)
    except (re.error, RecursionError, OverflowError) as error:
        raise InputError(
            f"--split {excerpt(pattern)} is not a regular expression: {error}.",
            "put a backslash before a sign that stands for itself",
        ) from None
    if not any(marker.search(line.rstrip("\r\n")) for line in source.lines()):
        raise InputError(
            f"No line of {source.name} matches --split {excerpt(pattern)}.",
            "give a pattern for the first line of each document",
        )
    return marker


def _marked_blocks(source: InputFile, marker: re.Pattern[str], size: int) -> Iterator[Block]:
    from tfidf_explain.read.corpus.batching import Record, batches_of

    origin = Location(source.name, "line")

    def records() -> Iterator[Record]:
        held: list[str] = []
        start = length = 0
        for number, line in enumerate((line.rstrip("\r\n") for line in source.lines()), 1):
            if held and marker.search(line):
                yield start, "\n".join(held).rstrip("\n"), None
                held, length = [], 0
            if held or line.strip():
                start = start if held else number
                held.append(line)
                if (length := length + len(line) + 1) > PIECE_BYTES:
                    require_document_size(length, origin.at(start))
        if held:
            yield start, "\n".join(held).rstrip("\n"), None

    return batches_of(origin, records(), size, tokenized=False, named=False)


@dataclass(frozen=True)
class _FileRange:
    """Whole lines of a UTF-8 file, which whoever loads them reads for itself."""

    source: InputFile
    start: int
    stop: int
    keep_blank: bool

    def load(self) -> Batch:
        name = self.source.name
        with self.source.open() as file:
            file.seek(self.start)
            data = file.read(self.stop - self.start)
        if len(data) != self.stop - self.start:
            raise InputError(f"{name} changed while it was being read.", "run the command again")
        require_text(data, name, self._lines_before)
        return _Lines(name, data, self.keep_blank).load()

    def _lines_before(self) -> int:
        lines, last = 0, b""
        with self.source.open() as file:
            while piece := file.read(min(PIECE_BYTES, self.start - file.tell())):
                lines += count_line_ends(last + piece) - count_line_ends(last)
                last = piece[-1:]
        return lines


@dataclass(frozen=True)
class _Lines:
    name: str
    data: bytes
    keep_blank: bool

    def load(self) -> Batch:
        data = with_line_feeds(self.data)
        starts, ends, blank = _find_lines(data)
        kept = np.arange(len(starts)) if self.keep_blank else np.flatnonzero(~blank)
        texts = _cut(data, starts[kept], ends[kept], f"A line of {self.name}")
        return Batch(texts, kept + 1, skipped=len(starts) - len(kept), lines_spanned=len(starts))


@dataclass(frozen=True)
class _Paragraphs:
    name: str
    data: bytes

    def load(self) -> Batch:
        starts, ends, blank = _find_lines(self.data)
        edges = np.flatnonzero(np.diff(blank, prepend=True, append=True))
        first, last = edges[::2], edges[1::2] - 1
        texts = _cut(self.data, starts[first], ends[last], f"A paragraph of {self.name}")
        return Batch(texts, first + 1, lines_spanned=len(starts))


def _ranges(source: InputFile, keep_blank: bool, size: int) -> Iterator[Block]:
    start = len(codecs.BOM_UTF8) if source.head.startswith(codecs.BOM_UTF8) else 0
    with source.open() as file:
        while (left := source.size - start) > 0:
            blocks_left = -(-left // max(size, 1))
            stop = _line_stop(file, start + left // blocks_left - 1, source)
            yield _FileRange(source, start, stop, keep_blank)
            start = stop


def _line_stop(file: BinaryIO, position: int, source: InputFile) -> int:
    """Just past the first line end at or after a position."""
    for start in range(position, source.size, _SEARCH_BYTES):
        require_document_size(start - position, f"A line of {source.name}")
        file.seek(start)
        window = file.read(_SEARCH_BYTES + 1)  # one more, to see the whole of a CRLF
        found = (b"\n" in window or b"\r" in window) and _LINE_END.search(window)
        if found and found.start() < _SEARCH_BYTES:
            return start + found.end()
    return source.size


def _line_chunks(source: InputFile, keep_blank: bool, size: int) -> Iterator[Block]:
    return (_Lines(source.name, chunk, keep_blank) for chunk in source.chunks(size))


def _paragraph_chunks(source: InputFile, size: int) -> Iterator[Block]:
    held = bytearray()
    for chunk in map(with_line_feeds, source.chunks(size)):
        _, ends, blank = _find_lines(chunk)
        if blank.any():
            stop = ends[blank][-1] + 1
            yield _Paragraphs(source.name, bytes(held) + chunk[:stop])
            held = bytearray(chunk[stop:])
        else:
            held += chunk
            require_document_size(len(held) - 1, f"A paragraph of {source.name}")
    if held:
        yield _Paragraphs(source.name, bytes(held))


def _find_lines(data: bytes) -> tuple[Ints, Ints, Mask]:
    """Where each line starts and ends, and whether it is blank."""
    codes = np.frombuffer(data, np.uint8)
    step = 2**18  # the comparison's result then stays in the processor's cache
    found = [np.flatnonzero(codes[at : at + step] == 10) + at for at in range(0, len(data), step)]
    unended = [len(data)] if data and not data.endswith(b"\n") else []
    ends = np.concatenate([*found, np.array(unended, np.int64)])
    bounds = np.minimum(np.append(0, ends + 1), len(data))
    return bounds[:-1], ends, to_numpy(pc.utf8_is_space(strings_from(data, bounds)))


def _cut(data: bytes, starts: Ints, ends: Ints, subject: str) -> Strings:
    require_document_size(int((ends - starts).max(initial=0)), subject)
    bounds = np.append(np.column_stack([starts, ends]), len(data))
    return take(strings_from(data, bounds), np.arange(0, 2 * len(starts), 2))
