"""A folder, with a document to a file."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tfidf_explain.arrays import offsets_of, strings, strings_from
from tfidf_explain.errors import InputError
from tfidf_explain.read.corpus.columns import listed, refuse_columns
from tfidf_explain.read.corpus.memory import spans
from tfidf_explain.read.corpus.model import Batch, Block, Corpus
from tfidf_explain.read.options import ReadOptions
from tfidf_explain.read.source import open_source, reading, require_document_size, with_line_feeds

_SYSTEM_NAMES = frozenset({"thumbs.db", "desktop.ini", "__macosx"})


@dataclass(frozen=True)
class _Files:
    name: str
    root: str
    files: tuple[str, ...]
    encoding: str | None

    def load(self) -> Batch:
        texts = [self._read(file) for file in self.files]
        lengths = np.fromiter(map(len, texts), np.int64, len(texts))
        # A name need not be valid in the locale's encoding, nor be UTF-8.
        ids = [os.fsencode(file).decode(errors="backslashreplace") for file in self.files]
        return Batch(
            strings_from(b"".join(texts), offsets_of(lengths)),
            np.ones(len(texts), np.int64),
            ids=strings(ids),
            files=tuple(str(Path(self.name, file)) for file in ids),
        )

    def _read(self, file: str) -> bytes:
        source = open_source(Path(self.root, file), self.encoding)
        text = bytearray()
        for chunk in source.chunks():
            text += with_line_feeds(chunk)
            require_document_size(len(text) - 1, source.name)
        return bytes(text).removesuffix(b"\n")


def open_folder(name: str, options: ReadOptions) -> Corpus:
    refuse_columns(f"the folder {name}", options)
    if options.input_format:
        raise InputError(
            f"{name} is a folder, which is always read with a document to a file.",
            "leave out --input-format, or name one file",
        )
    root = Path(name).resolve()
    sizes: dict[str, int] = {}
    left_out: list[str] = []
    with reading(name):
        _walk(root, sizes, left_out)
    files = sorted(sizes, key=os.fsencode)
    offsets = offsets_of(np.array([sizes[file] + 1 for file in files], np.int64))

    def blocks(size: int) -> Iterator[Block]:
        for start, stop in spans(offsets, size):
            yield _Files(name, str(root), tuple(files[start:stop]), options.encoding)

    note = f"Left out as hidden, or not plain files: {listed(sorted(left_out))}."
    notes = (note,) if left_out else ()
    return Corpus(name, blocks, int(offsets[-1]), str(root), options, notes=notes)


def _walk(root: Path, sizes: dict[str, int], left_out: list[str]) -> None:
    """Links to folders are left out, as they can loop."""
    prefixes = [""]
    for prefix in prefixes:
        with os.scandir(root / prefix) as entries:
            for entry in entries:
                hidden = entry.name.startswith(".") or entry.name.lower() in _SYSTEM_NAMES
                if not hidden and entry.is_dir(follow_symlinks=False):
                    prefixes.append(f"{prefix}{entry.name}/")
                elif not hidden and entry.is_file():
                    sizes[prefix + entry.name] = entry.stat().st_size
                else:
                    left_out.append(prefix + entry.name)
