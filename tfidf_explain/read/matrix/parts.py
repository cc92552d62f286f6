"""A table's cells as Arrow strings, a run of rows at a time."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa

from tfidf_explain.arrays import Strings, byte_lengths, concat, strings, take
from tfidf_explain.read.table import Table

Part: TypeAlias = Callable[[Sequence[int]], Strings]
"""A run of rows. Given some columns, it returns their cells, one column after another."""

_PART_CELLS = 2**18
_LARGE_BYTES = 2**18
_BYTES_PER_COLUMN = 2**12


def parts_of(table: Table, headed: bool) -> Iterator[Part]:
    """The filled rows of a table, each with a cell for every name in its header."""
    if (batches := _read_by_arrow(table, headed)) is not None:
        yield from (partial(_from_batch, batch) for batch in batches)
        return
    width = len(table.header)
    rows = (table.fitted(line, cells, width) for line, cells in table.filled_rows())
    while cells := list(chain.from_iterable(islice(rows, _PART_CELLS // width + 1))):
        yield partial(_from_rows, strings(cells), width)


def _from_rows(cells: Strings, width: int, columns: Sequence[int]) -> Strings:
    return take(cells, (np.array(columns)[:, None] + np.arange(0, len(cells), width)).ravel())


def _from_batch(batch: Any, columns: Sequence[int]) -> Strings:
    chosen = [batch.column(at) for at in columns]
    return chosen[0] if len(chosen) == 1 else concat(chosen)


def _read_by_arrow(table: Table, headed: bool) -> list[Any] | None:
    """Ten times as fast on a large, regular file. None for any other, whose faults we can name."""
    file = table.file
    if not file or not file.source.is_plain or file.source.size < _LARGE_BYTES or file.padded:
        return None
    if (
        not file.separator.isascii()
        or file.separator == "\0"
        or {"\r", "\n"} & {*"".join(table.header)}
    ):
        return None
    from pyarrow import csv

    names = list(map(str, range(len(table.header))))
    block = min(max(2**22, _BYTES_PER_COLUMN * len(names)), 2**28)
    try:
        with pa.OSFile(os.fsencode(file.source.path or "")) as stored:
            batches: list[Any] = csv.read_csv(
                stored,
                csv.ReadOptions(
                    column_names=names, skip_rows=table.header_line - 1 + headed, block_size=block
                ),
                csv.ParseOptions(
                    delimiter=file.separator, quote_char=file.quotes != "none" and '"'
                ),
                csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
            ).to_batches()
    except (pa.ArrowException, OSError):
        return None
    # A row of bare separators is no row.
    for batch in batches:
        if not (byte_lengths(batch.column(0)) + byte_lengths(batch.column(len(names) - 1))).all():
            return None
    return batches
