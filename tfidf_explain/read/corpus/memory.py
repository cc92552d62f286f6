"""Documents that are already Python values: lists, mappings, arrays, and pandas' own."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from functools import partial
from itertools import chain, islice
from typing import Any

import numpy as np

from tfidf_explain.arrays import Ints, concat, offsets_of
from tfidf_explain.errors import InputError
from tfidf_explain.read.corpus.batching import (
    Location,
    Record,
    batch_of,
    is_token_list,
    size_of,
    with_distinct_ids,
)
from tfidf_explain.read.corpus.columns import SAMPLE_ROWS, Columns, choose_columns, refuse_columns
from tfidf_explain.read.corpus.model import Batch, Corpus
from tfidf_explain.read.options import ReadOptions
from tfidf_explain.read.source import excerpt


def is_data_frame(value: object) -> bool:
    """Asked without importing pandas."""
    return hasattr(value, "columns") and hasattr(value, "iloc")


def open_values(values: Any, options: ReadOptions, name: str = "<documents>") -> Corpus:
    origin = Location(name, "item")
    if is_data_frame(values):
        return _open_frame(Location(name, "row"), values, options)
    if hasattr(values, "iloc"):
        refuse_columns(name, options)
        return _open_series(origin, values, options, ())
    if isinstance(values, Mapping):
        refuse_columns(name, options)
        return _corpus(origin, list(values.values()), list(values), options, ())
    items = _listed(values)
    if not items or not isinstance(items[0], Mapping):
        refuse_columns(name, options)
        return _corpus(origin, items, None, options, ())
    keys, columns = choose_keys(name, items, options)
    records = [pick(origin, line, item, keys, columns) for line, item in enumerate(items, 1)]
    _, documents, ids = zip(*records, strict=True)
    return _corpus(origin, documents, None if columns.id is None else ids, options, columns.notes)


def choose_keys(name: str, items: Iterable[Any], options: ReadOptions) -> tuple[list[Any], Columns]:
    """The keys of records, taken as the columns of a table."""
    sample = [item for item in islice(items, SAMPLE_ROWS) if isinstance(item, Mapping)]
    keys = list(dict.fromkeys(chain.from_iterable(sample)))
    rows = [[item.get(key) for key in keys] for item in sample]
    return keys, choose_columns(name, [str(key) for key in keys], rows, options)


def pick(origin: Location, line: int, item: Any, keys: list[Any], columns: Columns) -> Record:
    try:
        document = item[keys[columns.text]]
    except (LookupError, TypeError):
        raise InputError(
            f"{origin.at(line)} has no {excerpt(keys[columns.text])}.",
            'give every record that key, with "" for an empty document',
        ) from None
    return line, document, None if columns.id is None else item.get(keys[columns.id])


def _listed(values: Any) -> list[Any]:
    kind = type(values).__name__
    if isinstance(values, Set) and not hasattr(values, "mapping"):
        raise InputError(f"A {kind} of documents has no order.", "pass a list")
    if hasattr(values, "to_pylist"):
        values = values.to_pylist()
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
    sample = list(frame.iloc[:SAMPLE_ROWS].itertuples(index=False, name=None))
    columns = choose_columns(origin.name, header, sample, options)
    texts = frame.iloc[:, columns.text]
    if columns.id is None:
        return _open_series(origin, texts, options, columns.notes)
    ids = frame.iloc[:, columns.id]
    present = ids.astype(object).where(ids.notna(), None)
    return _corpus(origin, texts.tolist(), present.tolist(), options, columns.notes)


def _open_series(
    origin: Location, series: Any, options: ReadOptions, notes: tuple[str, ...]
) -> Corpus:
    ids = series.index.tolist()
    if ids == list(range(len(ids))):
        ids = None
    elif not series.index.is_unique:
        # Usual after pandas.concat, and no reason to stop.
        ids, notes = None, (*notes, "The index has repeats, so documents are numbered from 1.")
    return _corpus(origin, series.tolist(), ids, options, notes)


def _corpus(
    origin: Location,
    documents: Sequence[Any],
    ids: Sequence[Any] | None,
    options: ReadOptions,
    notes: tuple[str, ...],
) -> Corpus:
    lines = np.arange(1, len(documents) + 1)
    tokenized = bool(documents) and is_token_list(documents[0])
    [whole] = with_distinct_ids(origin, [batch_of(origin, documents, lines, tokenized, ids)])
    ends = offsets_of(np.fromiter(map(size_of, documents), np.int64, len(documents)))
    blocks = partial(slices, whole, ends)
    return Corpus(origin.name, blocks, int(ends[-1]), None, options, origin.line_word, notes)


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
