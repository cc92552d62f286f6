"""Parquet corpora, which stay in Arrow from the file to the batch."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from tfidf_explain import limits
from tfidf_explain.arrays import offsets_in
from tfidf_explain.errors import InputError
from tfidf_explain.read.columns import SAMPLE_ROWS, choose_columns
from tfidf_explain.read.corpus.batching import (
    checked_batch,
    id_strings,
    joined,
    require_document,
    with_distinct_ids,
    within_limits,
)
from tfidf_explain.read.corpus.model import Batch, Corpus
from tfidf_explain.read.options import ReadOptions
from tfidf_explain.read.source import PIECE_BYTES, InputFile, Location, excerpt, parsing

# A dictionary page hides how large its rows are, so their number is capped as well.
_BATCH_ROWS = 2**14


def open_parquet(source: InputFile, options: ReadOptions) -> Corpus:
    """Opens a Parquet file with a text or a list of tokens in each row."""
    origin = Location(source.name, "row")
    with parquet_file(source) as file:
        schema, metadata = file.schema_arrow, file.metadata
        size = modest_size(source, metadata)
        header = schema.names
        textual = [field.name for field in schema if _holds_text(field.type)]
        first = next(file.iter_batches(SAMPLE_ROWS, columns=textual), None) if textual else None
        rows = first.to_pylist() if first else []
    sample = [[row.get(name) for row in rows] for name in header]
    columns = choose_columns(source.name, header, sample, options)
    texts = [header[at] for at in columns.text]
    ids = None if columns.id is None else header[columns.id]
    for at in columns.text:
        if header[at] not in textual:
            raise InputError(
                f"Column {excerpt(header[at])} of {source.name} holds {schema[at].type}, not text.",
                "give --column a column of strings, or of lists of strings",
            )
    wanted = list(dict.fromkeys([*texts, ids or texts[0]]))

    def batches(block_size: int) -> Iterator[Batch]:
        rows = min(max(block_size * metadata.num_rows // max(size, 1), 1), _BATCH_ROWS)
        start = 1
        with parquet_file(source) as file:
            for part in checked_parts(source, file, rows, wanted):
                yield _batch(
                    origin,
                    start,
                    [part[text] for text in texts],
                    None if ids is None else part[ids],
                )
                start += len(part)

    def blocks(block_size: int) -> Iterator[Batch]:
        return with_distinct_ids(origin, batches(block_size))

    return Corpus(
        source.name, blocks, size, source.path, options, "row", columns.notes, column=columns.chosen
    )


@contextmanager
def parquet_file(source: InputFile) -> Iterator[Any]:
    """The file, opened with Arrow."""
    with (
        parsing(source.name, "Parquet"),
        pa.OSFile(os.fsencode(source.path))
        if source.path
        else pa.BufferReader(source.data) as file,
    ):
        yield pq.ParquetFile(file, buffer_size=PIECE_BYTES, pre_buffer=False)


def modest_size(source: InputFile, metadata: Any) -> int:
    """The unpacked size that the file states, which must be within the limit."""
    size: int = sum(metadata.row_group(at).total_byte_size for at in range(metadata.num_row_groups))
    source.require_expansion(size, "write it with compression=None")
    return size


def checked_parts(
    source: InputFile, file: Any, rows: int, columns: list[str] | None = None
) -> Iterator[Any]:
    """The file's rows, so many at a time, validated and within the limit on expansion."""
    expanded = 0
    for part in file.iter_batches(rows, columns=columns, use_threads=False):
        expanded += part.nbytes
        source.require_expansion(expanded, "save it as CSV", limits.PARQUET_REPEATS_BYTES)
        part.validate(full=True)
        yield part


def _is_list(kind: Any) -> bool:
    return bool(pa.types.is_list(kind) or pa.types.is_large_list(kind))


def _holds_text(kind: Any) -> bool:
    if _is_list(kind) or pa.types.is_dictionary(kind):
        kind = kind.value_type
    return kind in (pa.string(), pa.large_string(), pa.string_view())


def _batch(origin: Location, start: int, columns: list[Any], ids: Any) -> Batch:
    documents = columns[0]
    lines = np.arange(start, start + len(documents))
    tokenized = _is_list(documents.type)
    names = None if ids is None else ids.cast("large_string").to_pylist()
    if len(columns) > 1:
        rows = zip(*(column.to_pylist() for column in columns), strict=True)
        return checked_batch(origin, [joined([*row]) for row in rows], lines, tokenized, names)
    texts = documents.flatten() if tokenized else documents
    if documents.null_count or texts.null_count:
        for line, document in enumerate(documents.to_pylist(), start):
            require_document(document, tokenized, origin.at(line))
    offsets = None
    if tokenized:
        offsets = offsets_in(documents).astype(np.int64)
        offsets -= offsets[0]
    names = names and id_strings(origin, names, lines)
    return within_limits(origin, Batch(texts.cast("large_string"), lines, offsets, ids=names))
