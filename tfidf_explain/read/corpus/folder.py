"""Folders as corpora: a document to a file, or the part files that a cluster job writes."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from tfidf_explain.arrays import offsets_of, strings, strings_from
from tfidf_explain.errors import InputError
from tfidf_explain.read.columns import listed
from tfidf_explain.read.corpus.batching import with_distinct_ids
from tfidf_explain.read.corpus.memory import spans
from tfidf_explain.read.corpus.model import Batch, Block, Corpus
from tfidf_explain.read.corpus.opening import SUFFIX_FORMATS, has_documents, open_file
from tfidf_explain.read.options import ReadOptions
from tfidf_explain.read.source import (
    InputFile,
    Location,
    open_source,
    reading,
    require_document_size,
    suffix_of,
    with_line_feeds,
)

_SYSTEM_NAMES = frozenset({"thumbs.db", "desktop.ini", "__macosx"})
_JOB_FILE = re.compile(r"_(SUCCESS|metadata|common_metadata|(started|committed)_.*)")
_PART = re.compile(r"part-(\w-)?[0-9]{5}|[0-9]+\.part$|.*-[0-9]{5}-of-[0-9]{5}")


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
    """Opens a folder with a document to a file, or one whose files are parts of one corpus."""
    root = Path(name).resolve()
    sizes: dict[str, int] = {}
    left_out: list[str] = []
    with reading(name):
        if not root.is_dir() and root.stat():
            raise InputError(f"{name} is not a folder.", "leave out --input-format files")
        _walk(root, sizes, left_out)
    note = f"Left out as hidden, or not plain files: {listed(sorted(left_out))}."
    notes = (note,) if left_out else ()
    if options.input_format != "files" and (parts := _parts(name, list(sizes), options)):
        sources = [open_source(Path(name, file), options.encoding) for file in parts if sizes[file]]
        note = "Read each file as a part of the corpus; --input-format files makes each a document."
        return _join(name, sources, options, (note, *notes))
    options.refuse(f"each file of {name} is one document", "column", "id_column", "split")
    files = sorted(sizes, key=os.fsencode)
    offsets = offsets_of(np.array([sizes[file] + 1 for file in files], np.int64))

    def blocks(size: int) -> Iterator[Block]:
        for start, stop in spans(offsets, size):
            yield _Files(name, str(root), tuple(files[start:stop]), options.encoding)

    return Corpus(name, blocks, int(offsets[-1]), str(root), options, notes=notes)


def _parts(name: str, files: list[str], options: ReadOptions) -> list[str]:
    """The files in order, if each holds many documents, as Spark, Dask and Hadoop write them."""
    data = [file for file in files if not _JOB_FILE.fullmatch(Path(file).name)]
    formats = {file: SUFFIX_FORMATS.get(suffix_of(file)) for file in data}
    kinds = set(formats.values())
    asked = options.input_format or options.split or (options.column and None not in kinds)
    are_tables = len(kinds) == 1 and not kinds & {None, "json"}
    is_job = len(data) < len(files)
    if asked or are_tables or is_job or all(_PART.match(Path(file).name) for file in data):
        return sorted(data, key=lambda file: re.sub(r"[0-9]+", lambda n: n[0].zfill(20), file))
    if tables := [file for file in sorted(data) if formats[file]]:
        fix = "name that file, or move it out" if None in kinds else "pick the text with --column"
        raise InputError(
            f"{Path(name, tables[0])} would be read as prose, as one document.",
            f"{fix}; with --input-format files, each whole file is a document",
        )
    return []


def _join(
    name: str,
    sources: list[InputFile],
    options: ReadOptions,
    notes: tuple[str, ...],
) -> Corpus:
    """One corpus of the parts' documents, all from the column that is chosen in the first."""
    parts: list[Corpus] = []
    for source in sources:
        own = replace(options, column=parts[0].column if parts else options.column)
        if not options.input_format and not options.split and _PART.match(Path(source.name).name):
            form = SUFFIX_FORMATS.get(source.suffix)
            own = replace(own, input_format="jsonl" if form == "json" else form)
        part = open_file(source, own)
        parts += [part] * has_documents(part)
    word = parts[0].line_word if parts else "line"

    def batches(size: int) -> Iterator[Batch]:
        tokenized = set()
        for part in parts:
            before = 0
            for batch in (block.load() for block in part.blocks(size)):
                tokenized.add(batch.token_offsets is not None)
                if len(tokenized) > 1:
                    raise InputError(f"{name} mixes texts and lists of tokens.", "keep one kind")
                files = (part.name,) * len(batch)
                yield replace(batch, lines=batch.lines + before, files=files, lines_spanned=0)
                before += batch.lines_spanned

    def blocks(size: int) -> Iterator[Batch]:
        return with_distinct_ids(Location(name, word), batches(size))

    notes += tuple(dict.fromkeys(note for part in parts for note in part.notes))
    size = sum(part.size for part in parts)
    return Corpus(name, blocks, size, str(Path(name).resolve()), options, word, notes)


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
