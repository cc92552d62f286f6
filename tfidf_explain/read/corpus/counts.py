"""A table of counts, terms by documents, as a book's exercise gives it."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from tfidf_explain import limits
from tfidf_explain.arrays import Ints, offsets_of, strings, take
from tfidf_explain.errors import InputError
from tfidf_explain.read.columns import (
    DOCUMENT_NAMES,
    ID_NAMES,
    TERM_NAMES,
    TOTAL_NAME,
    folded,
    listed,
    named,
    term_columns,
)
from tfidf_explain.read.corpus.memory import slices
from tfidf_explain.read.corpus.model import Batch, Corpus
from tfidf_explain.read.labels import tidy_labels
from tfidf_explain.read.numerals import is_numeral
from tfidf_explain.read.options import ReadOptions
from tfidf_explain.read.source import excerpt, open_source
from tfidf_explain.read.table import Table, frame_table, is_data_frame, open_table, table_of

_DF = re.compile(r"df_?[ti]?|df_?\(\w\)|n_[ti]|doc(ument)?[_.-]?freq(uency)?(_\(df\))?")
_DERIVED = re.compile(
    r"(.*[\W_])?(tf)?idf_?[ti]?([\W_].*)?|.*/_?df.*|inverse_doc.*|collection_freq.*|cf_?[ti]?|n"
)
_COUNT_NAMES = frozenset({"n", "count", "freq", "frequency"})
_NAME = "<counts>"
_SHAPE_HINT = "give a row to each term and a column to each document, under a header"


def read_counts(
    table: Any,
    n_docs: int | None = None,
    encoding: str | None = None,
    *,
    avg_length: float | None = None,
    no_header: bool = False,
    quotes: str | None = None,
) -> Corpus:
    """Reads a file, a DataFrame, or a mapping from each term to its counts.

    A term's counts are a list, or a mapping from document to count in which `df` may be a key.
    `n_docs` and `avg_length` describe the whole collection, where the table shows part of it.
    """
    if avg_length is not None and not 0 < avg_length <= limits.COUNT:
        raise InputError(
            f"--avg-length {avg_length} is not a length.",
            "give the mean number of tokens in the collection's documents",
        )
    path, options = None, ReadOptions(encoding=encoding, no_header=no_header, quotes=quotes)
    if isinstance(table, str | os.PathLike):
        source = open_source(table, encoding)
        path = source.path
        table = _headed(open_table(source, TERM_NAMES | {"df"}, options), no_header)
    else:
        table = frame_table(table, _NAME) if is_data_frame(table) else _mapping_table(table)
    table = _widened(table)
    header, lines, terms, cells = _split(table)
    documents, df_column, notes = _column_roles(table, header)
    counts = _whole_numbers(table, header, lines, cells, documents)
    if _ends_in_total(counts) and TOTAL_NAME.fullmatch(folded(terms[-1])):
        notes += (f"Left out the row {excerpt(terms[-1])}, which adds up the others.",)
        lines, terms, cells, counts = lines[:-1], terms[:-1], cells[:-1], counts[:-1]
    if df_column is None and (like := _like_df(counts, [header[at] for at in documents], table)):
        index, is_df = like
        what = "each term's df" if is_df else "a document, though it equals each term's df"
        notes += (f"Read the column {excerpt(header[documents[index]])} as {what}.",)
        if is_df:
            df_column, counts = documents.pop(index), np.delete(counts, index, axis=1)
    ids = tidy_labels([header[column] for column in documents])
    _require_distinct(table, terms, lines, ids)
    if _ends_in_total(counts.T) and len(terms) > 2 and not re.search(r"\d", ids[-1]):
        raise InputError(
            f"Column {excerpt(ids[-1])} of {table.origin.name} is the sum of the others.",
            "if it is a total, call it 'total'; if it is a document, put a number in its name",
        )
    if n_docs is not None and not len(ids) <= n_docs <= limits.COUNT:
        raise InputError(
            f"--n-docs is {n_docs}, but {table.origin.name} shows {len(ids)} documents.",
            "give the number of documents in the whole collection",
        )
    given_df = None
    if df_column is not None:
        df = _whole_numbers(table, header, lines, cells, [df_column])[:, 0]
        _require_possible(table, lines, terms, df, np.count_nonzero(counts, axis=1), n_docs)
        if n_docs is not None and df.max() > n_docs:
            highest = excerpt(terms[df.argmax()])
            notes += (f"{highest} has a df of {df.max()}, above N = {n_docs}: one is miscounted.",)
        given_df, n_docs = dict(zip(terms, df.tolist(), strict=True)), n_docs or len(ids)
    in_document, term = np.nonzero(counts.T)
    offsets = offsets_of(np.count_nonzero(counts, axis=0))
    header_lines = np.full(len(ids), table.header_line)
    repeats = counts[term, in_document]
    batch = Batch(take(strings(terms), term), header_lines, offsets, repeats, strings(ids))
    sizes = offsets + np.arange(len(offsets))
    return Corpus(
        table.origin.name,
        partial(slices, batch, sizes),
        int(sizes[-1]),
        path,
        options,
        table.origin.line_word,
        table.notes + notes,
        given_df,
        n_docs,
        is_counts=True,
        given_avg_length=avg_length,
    )


def _headed(table: Table, no_header: bool) -> Table:
    table.require_values()
    if no_header:
        table = table.with_header(False)
        return replace(table, header=["term", *map(str, range(1, len(table.header)))])
    if table.has_header() is False:
        raise InputError(
            f"{table.origin.at(table.header_line)} is not a header.",
            "add --no-header; if it is a header, call its first cell 'term'",
        )
    return table.with_header(True)


def _widened(table: Table) -> Table:
    """A tidy table, with a row for each document and term, as one with a row for each term."""
    header, name = table.header, table.origin.name
    terms, counts = named(header, TERM_NAMES), named(header, _COUNT_NAMES)
    if len(terms) != 1 or len(counts) != 1:
        return table
    keys = named(header, ID_NAMES)[:1]
    if not keys and len(set(table.columns[terms[0]])) < len(table.sample):
        keys = [at for at in range(counts[0]) if at not in terms and header[at]]
    if not keys:
        return table
    rows: dict[str, tuple[int, dict[str, str]]] = {}
    docs: dict[str, None] = {}
    for line, cells in table.filled_rows():
        cells = table.fitted(line, cells, len(header))
        docs[doc := " ".join(cells[at] for at in keys)] = None
        _, row = rows.setdefault(cells[terms[0]], (line, {}))
        if doc in row:
            raise InputError(f"{table.origin.at(line)} repeats a document and term.", "add them up")
        row[doc] = cells[counts[0]]
    if len(docs) * len(rows) > limits.SHEET_CELLS:
        raise InputError(f"{name} has over {limits.SHEET_CELLS:,} cells.", "give the texts")
    body = [
        (line, [term, *(row.get(doc, "") for doc in docs)]) for term, (line, row) in rows.items()
    ]
    note = f"Read a document for each {listed([header[at] for at in keys])}."
    return replace(table, header=["term", *docs], body=body.__iter__, notes=(*table.notes, note))


def _mapping_table(table: Any) -> Table:
    hint = "write {'term': [2, 0]}, or {'term': {'first': 2, 'second': 0, 'df': 1}}"
    if not isinstance(table, Mapping) or "df" in table:
        raise InputError("The counts are not a mapping from each term to its counts.", hint)
    if all(isinstance(row, Mapping) for row in table.values()):
        header = list(dict.fromkeys(key for row in table.values() for key in row))
        rows = [[term, *(row.get(key, "") for key in header)] for term, row in table.items()]
        return table_of(_NAME, "table", ["", *header], rows)
    widths = {
        len(row) if isinstance(row, list | tuple | np.ndarray) else 0 for row in table.values()
    }
    if len(widths) > 1 or widths == {0}:
        raise InputError("Every term needs one count for each document.", hint)
    return table_of(
        _NAME, "table", ["", *range(1, widths.pop() + 1)], ([term, *table[term]] for term in table)
    )


def _split(table: Table) -> tuple[list[str], list[int], list[str], list[list[str]]]:
    """The header above the counts; then each row's line, term and counts."""
    name, header, rows = table.origin.name, table.header, list(table.filled_rows())
    body = [table.fitted(line, cells, len(header)) for line, cells in rows]
    first = next(iter(term_columns(header[:1], list(zip(*body, strict=True)))), None)
    if first is None or not body:
        raise InputError(f"{name} does not have terms and their counts.", _SHAPE_HINT)
    # An unnamed column of row numbers, or an empty one, may come before the terms.
    kept = [at for at, cell in enumerate(header) if at > first or (at < first and cell.strip())]
    corner, header = folded(header[first]), [header[at] for at in kept]
    if corner in DOCUMENT_NAMES or folded(body[-1][first]) == "df":
        raise InputError(f"{name} seems to have a row for each document.", _SHAPE_HINT)
    terms = tidy_labels([row[first] for row in body])
    return header, [line for line, _ in rows], terms, [[row[at] for at in kept] for row in body]


def _column_roles(table: Table, header: list[str]) -> tuple[list[int], int | None, tuple[str, ...]]:
    documents, df, notes = [], [], []
    for column, name in enumerate(folded(cell[:100]) for cell in header):
        if _DF.fullmatch(name):
            df.append(column)
        elif _DERIVED.fullmatch(name) or TOTAL_NAME.fullmatch(name):
            notes.append(f"Left out the column {excerpt(header[column])}: it is not a document.")
        else:
            documents.append(column)
    if len(df) > 1 or not documents:
        problem = "more than one df column" if documents else "no column for a document"
        raise InputError(f"{table.origin.name} has {problem}.", _SHAPE_HINT)
    return documents, df[0] if df else None, tuple(notes)


def _whole_numbers(
    table: Table, header: list[str], lines: list[int], cells: list[list[str]], columns: list[int]
) -> Ints:
    known = {"": 0, "-": 0, "–": 0}
    for line, row in zip(lines, cells, strict=True):
        for column in columns:
            if row[column] not in known:
                place = f"{table.origin.at(line)}, column {excerpt(header[column])}"
                known[row[column]] = _whole_number(row[column].strip() or "0", place)
    return np.array([[known[row[column]] for column in columns] for row in cells], np.int64)


def _whole_number(text: str, place: str) -> int:
    if re.fullmatch(r"[1-9][0-9]{0,2}[.,][0-9]{3}", text):
        raise InputError(
            f"{place}: {excerpt(text)} could hold a decimal mark or a thousands separator.",
            "write counts in plain digits",
        )
    value = float(text.replace(",", ".").replace("−", "-")) if is_numeral(text) else -1.0
    if not (value.is_integer() and 0 <= value <= limits.COUNT):
        raise InputError(
            f"{place}: {excerpt(text)} is not a count.",
            f"a count is a whole number from 0 to {limits.COUNT:,}; for weights, use --matrix",
        )
    return int(value)


def _like_df(counts: Ints, names: list[str], table: Table) -> tuple[int, bool] | None:
    """A column that says how many of the others have each term, and whether it is surely df."""
    others = np.count_nonzero(counts, axis=1)[:, None] - (counts > 0)
    like = np.flatnonzero((counts == others).all(axis=0) & counts.any(axis=0)).tolist()
    if not like or len(names) < 3:
        return None
    plain = [at for at, name in enumerate(names) if not re.search(r"\d", name)]
    index = next((at for at in like if at in plain), like[0])
    if len(plain) > 1 and index in plain and np.ptp(counts[:, index]):
        raise InputError(
            f"Column {excerpt(names[index])} of {table.origin.name} equals each term's df.",
            "if it is the df, call it 'df'; if it is a document, put a number in its name",
        )
    return index, plain == [index]


def _ends_in_total(counts: Ints) -> bool:
    return len(counts) > 2 and np.array_equal(counts[:-1].sum(axis=0), counts[-1])


def _require_distinct(table: Table, terms: list[str], lines: list[int], ids: list[str]) -> None:
    places = {"term": lines, "document": [table.header_line] * len(ids)}
    for kind, labels in (("term", terms), ("document", ids)):
        seen = {""}
        for line, label in zip(places[kind], labels, strict=True):
            if label in seen:
                problem = f"repeats the {kind} {excerpt(label)}" if label else f"lacks a {kind}"
                raise InputError(
                    f"{table.origin.at(line)} {problem}.", f"give each {kind} a name of its own"
                )
            seen.add(label)


def _require_possible(
    table: Table, lines: list[int], terms: list[str], df: Ints, shown: Ints, n_docs: int | None
) -> None:
    for line, term, given, seen in zip(lines, terms, df, shown, strict=True):
        claim = f"{table.origin.at(line)}: {excerpt(term)} has a df of {given}"
        if given < seen:
            raise InputError(
                f"{claim}, but the table shows it in {seen} documents.", "correct the df column"
            )
        if n_docs is None and given > seen:
            raise InputError(
                f"{claim}, but the table shows it in only {seen}, so there are more documents.",
                "give the size of the whole collection with --n-docs",
            )
