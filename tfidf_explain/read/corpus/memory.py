"""Documents that are already Python values: lists, mappings, arrays, and pandas' own."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import replace
from functools import partial
from itertools import starmap
from typing import Any

import numpy as np

from tfidf_explain.arrays import Ints, concat, offsets_of
from tfidf_explain.errors import InputError
from tfidf_explain.read.columns import (
    SAMPLE_ROWS,
    Columns,
    choose_columns,
    folded,
    is_token_list,
    listed,
    named,
)
from tfidf_explain.read.corpus.batching import checked_batch, joined, size_of, with_distinct_ids
from tfidf_explain.read.corpus.model import Batch, Corpus
from tfidf_explain.read.corpus.records import record_reader, require_tokens
from tfidf_explain.read.options import ReadOptions
from tfidf_explain.read.source import Location, excerpt
from tfidf_explain.read.table import is_data_frame


def open_values(values: Any, options: ReadOptions, name: str = "<documents>") -> Corpus:
    """Opens a list, a mapping from ids, a Series or a DataFrame as a corpus."""
    origin = Location(name, "item")
    if is_data_frame(values):
        return _open_frame(Location(name, "row"), values, options)
    if isinstance(values, Mapping) and (records := _column_records(name, values, options)):
        values = records
    ids = None
    notes: tuple[str, ...] = ()
    if hasattr(values, "iloc"):
        values, (ids, notes) = values.tolist(), _index_ids(values.index)
    elif isinstance(values, Mapping):
        ids, values = list(values), list(values.values())
        lists = f"lists {listed(list(map(str, ids)))}"
        if not options.column:
            require_tokens(name, values[:SAMPLE_ROWS], "give --column the one to read", lists)
    documents = _listed(values)
    read, columns = record_reader(origin, documents[:SAMPLE_ROWS], options)
    if columns.text:
        _, documents, own_ids = map(list, zip(*starmap(read, enumerate(documents, 1)), strict=True))
        ids = ids if columns.id is None else own_ids
    return _corpus(origin, documents, ids, options, replace(columns, notes=notes + columns.notes))


def _column_records(name: str, table: Mapping[Any, Any], options: ReadOptions) -> list[Any]:
    """The rows of a mapping whose keys name columns. None of them, if its keys are ids."""
    header = list(map(str, table))
    asked = {folded(each) for each in options.column}
    if not named(header, asked or {"text"}):
        return []
    wanted = named(header, (asked or {"text"}) | {folded(str(options.id_column))})
    columns = {header[at]: cells for at, cells in enumerate(table.values()) if at in wanted}
    if all(isinstance(cells, str) for cells in columns.values()):
        return [columns] if asked else []
    lists = [
        _listed(cells.values() if isinstance(cells, Mapping) else cells)
        for cells in columns.values()
    ]
    if len(set(map(len, lists))) > 1:
        raise InputError(
            f"The columns {listed(list(columns))} of {name} differ in length.", "pick one of them"
        )
    return [dict(zip(columns, row, strict=True)) for row in zip(*lists, strict=True)]


def _listed(values: Any) -> list[Any]:
    kind = type(values).__name__
    if isinstance(values, Set) and not hasattr(values, "mapping"):
        raise InputError(f"A {kind} of documents has no order.", "pass a list")
    if hasattr(values, "to_pylist"):
        values = values.to_pylist()
    elif hasattr(values, "to_dicts"):  # Polars
        values = values.to_dicts()
    elif isinstance(values, np.ndarray):
        values = values.tolist()
    if isinstance(values, str | bytes | bytearray) or not isinstance(values, Iterable):
        raise InputError(
            f"Expected a path or a list of documents, found {excerpt(values)}.",
            "pass a list of strings, or a list of lists of tokens",
        )
    if hasattr(values, "columns"):
        raise InputError(f"Cannot read this kind of {kind}.", "pass its column of texts")
    return list(values)


def _open_frame(origin: Location, frame: Any, options: ReadOptions) -> Corpus:
    header = [str(label) for label in frame.columns]
    sample = [frame.iloc[:SAMPLE_ROWS, at].tolist() for at in range(len(header))]
    columns = choose_columns(origin.name, header, sample, options)
    texts = [frame.iloc[:, at].tolist() for at in columns.text]
    documents = (
        texts[0] if len(texts) == 1 else [joined([*row]) for row in zip(*texts, strict=True)]
    )
    ids, notes = _index_ids(frame.index)
    if columns.id is not None:
        own = frame.iloc[:, columns.id]
        ids, notes = own.astype(object).where(own.notna(), None).tolist(), ()
    return _corpus(origin, documents, ids, options, replace(columns, notes=columns.notes + notes))


def _index_ids(index: Any) -> tuple[list[Any] | None, tuple[str, ...]]:
    """A pandas index as ids, and a note if it cannot serve."""
    if not index.is_unique:  # usual after pandas.concat, and no reason to stop
        return None, ("The index has repeats, so documents are numbered from 1.",)
    ids = index.tolist()
    return None if ids == list(range(len(ids))) else ids, ()


def _corpus(
    origin: Location,
    documents: Sequence[Any],
    ids: Sequence[Any] | None,
    options: ReadOptions,
    columns: Columns,
) -> Corpus:
    lines = np.arange(1, len(documents) + 1)
    tokenized = bool(documents) and is_token_list(documents[0])
    [whole] = with_distinct_ids(origin, [checked_batch(origin, documents, lines, tokenized, ids)])
    ends = offsets_of(np.fromiter(map(size_of, documents), np.int64, len(documents)))
    blocks = partial(slices, whole, ends)
    corpus = Corpus(origin.name, blocks, int(ends[-1]), None, options, origin.line_word)
    return replace(corpus, notes=columns.notes, column=columns.chosen)


def spans(offsets: Ints, size: int) -> Iterator[tuple[int, int]]:
    """Runs of items of nearly equal size, given where each item starts and the last one ends."""
    count, total = len(offsets) - 1, int(offsets[-1])
    start = 0
    while start < count:
        left = max(total - int(offsets[start]), 1)
        share = left // -(-left // max(size, 1))
        stop = min(int(np.searchsorted(offsets, offsets[start] + share)), count)
        yield start, stop
        start = stop


def slices(whole: Batch, offsets: Ints, size: int) -> Iterator[Batch]:
    """A batch in parts, each with its own copy of the text: a pickled view carries all of it."""
    for start, stop in spans(offsets, size):
        if stop - start == len(whole):
            yield whole
            return
        tokens = None if whole.token_offsets is None else whole.token_offsets[start : stop + 1]
        part = slice(start, stop) if tokens is None else slice(int(tokens[0]), int(tokens[-1]))
        yield Batch(
            concat([whole.strings[part]]),
            whole.lines[start:stop],
            None if tokens is None else tokens - tokens[0],
            None if whole.repeats is None else whole.repeats[part],
            None if whole.ids is None else concat([whole.ids[start:stop]]),
        )
