"""A matrix in a Parquet file, wide or long, read without pandas."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pyarrow as pa

from tfidf_explain.errors import InputError
from tfidf_explain.read.columns import folded
from tfidf_explain.read.corpus.parquet import checked_parts, modest_size, parquet_file
from tfidf_explain.read.delimited import Row
from tfidf_explain.read.matrix.model import ObservedMatrix
from tfidf_explain.read.matrix.tables import HEADER_NAMES, read_table
from tfidf_explain.read.source import InputFile, Location, excerpt
from tfidf_explain.read.table import Table

_PART_CELLS = 2**20


def read_parquet(source: InputFile) -> ObservedMatrix:
    """Reads a wide or a long table of weights, with pandas' index as the rows' names."""
    with parquet_file(source) as file:
        modest_size(source, file.metadata)
        schema = file.schema_arrow
        _require_flat(source.name, schema)
        stored, numbers = _pandas_index(schema, file.metadata.num_rows)
        order = stored + [at for at in range(len(schema)) if at not in stored]
        names = schema.names
        # Without its name, an index of numbers cannot pass for a term's weights.
        header = [""] * bool(numbers) + [
            "" if at in stored and folded(names[at]) not in HEADER_NAMES else names[at]
            for at in order
        ]

    def body() -> Iterator[Row]:
        line = 0
        with parquet_file(source) as file:
            for part in checked_parts(source, file, _PART_CELLS // len(header) + 1):
                for cells in zip(*(_texts(part.column(at)) for at in order), strict=True):
                    index = [str(numbers[line])] if numbers else []
                    line += 1
                    yield line, [*index, *cells]

    table = Table(Location(source.name, "row"), "Parquet", header, 0, body)
    matrix = read_table(table, headed=True, exact=True)
    single = pa.float32() in schema.types and pa.float64() not in schema.types
    return replace(matrix, float32=single)


def _require_flat(name: str, schema: Any) -> None:
    hint = "write a column for each term, or the columns doc, term and weight"
    if not len(schema):
        raise InputError(f"{name} has no columns.", hint)
    for field in schema:
        if pa.types.is_nested(field.type):
            raise InputError(
                f"Column {excerpt(field.name)} of {name} holds {field.type}, not numbers.", hint
            )


def _pandas_index(schema: Any, height: int) -> tuple[list[int], range | None]:
    """The columns that hold the index, or the range that pandas stores in their place."""
    levels = (schema.pandas_metadata or {}).get("index_columns", [])
    for level in levels:
        if isinstance(level, dict):
            numbers = range(level["start"], level["stop"], level["step"])
            return [], numbers if len(numbers) == height and numbers != range(height) else None
    return [schema.names.index(level) for level in levels if level in schema.names], None


def _texts(column: Any) -> list[str]:
    """Python's digits give a float back exactly, and keep the point that marks it as a weight."""
    plain = column if pa.types.is_floating(column.type) else column.cast("large_string")
    return ["" if value is None else str(value) for value in plain.to_pylist()]
