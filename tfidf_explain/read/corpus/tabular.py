"""CSV, TSV and xlsx corpora, with a document to a row."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from tfidf_explain.errors import InputError
from tfidf_explain.read.columns import (
    TEXT_NAMES,
    TOTAL_NAME,
    choose_columns,
    folded,
    is_prose,
    named,
)
from tfidf_explain.read.corpus.batching import Record, batches_of, with_distinct_ids
from tfidf_explain.read.corpus.model import Batch, Corpus
from tfidf_explain.read.header import is_usual_name
from tfidf_explain.read.numerals import is_index
from tfidf_explain.read.options import ReadOptions
from tfidf_explain.read.source import InputFile, excerpt
from tfidf_explain.read.table import Table, open_table


def open_tabular(source: InputFile, options: ReadOptions) -> Corpus:
    """Opens a table as a corpus, joining with a space the columns that hold its text."""
    given = [str(name) for name in (*options.column, options.id_column) if name]
    asked = {folded(name) for name in given if not is_index(name)}
    table = open_table(source, TEXT_NAMES | asked, options)
    if options.no_header:
        table = table.with_header(False)
    elif not _has_header(table, asked):
        note = f"Read {table.origin.line_word} {table.header_line} as a document, not a header."
        table = replace(table.with_header(False), notes=(*table.notes, note))
    header = table.header
    columns = choose_columns(table.origin.name, header, table.columns, options)
    table.require_values([*columns.text, columns.id])
    needed = max(*columns.text, columns.id or 0) + 1
    first, *others = columns.text

    def records() -> Iterator[Record | None]:
        for line, cells in table.body():
            if not cells:
                yield (line, "", None) if options.keep_blank else None
                continue
            cells = table.fitted(line, cells, needed, table.unnamed)
            text = (
                " ".join(filter(None, (cells[at] for at in columns.text)))
                if others
                else cells[first]
            )
            if cells == header and len(header) > 1:
                raise InputError(f"{table.origin.at(line)} repeats the header.", "remove that row")
            if not text and TOTAL_NAME.fullmatch(folded(cells[0])):
                raise InputError(
                    f"{table.origin.at(line)} could be a row of totals or an empty document.",
                    f"remove the row, or change its first cell from {excerpt(cells[0])}",
                )
            yield line, text, None if columns.id is None else cells[columns.id]

    def blocks(size: int) -> Iterator[Batch]:
        batches = batches_of(table.origin, records(), size, False, columns.id is not None)
        return with_distinct_ids(table.origin, batches)

    word, notes = table.origin.line_word, table.notes + columns.notes
    corpus = Corpus(source.name, blocks, source.text_size, source.path, options, word, notes)
    return replace(corpus, column=columns.chosen)


def _has_header(table: Table, asked: set[str]) -> bool:
    """Stops where it is in doubt: a document taken for a header changes N, and so every idf."""
    headed, header, place = table.has_header(), table.header, table.origin.at(table.header_line)
    prose = [at for at, cell in enumerate(header) if is_prose(cell)]
    picked = named(header, asked)
    if headed is False and (taken := set(picked) & set(prose)):
        raise InputError(
            f"{place} is like the rows below it, so {excerpt(header[min(taken)])} is a document "
            "and not a column's name.",
            f"give --no-header --column {min(taken) + 1}",
        )
    if headed or picked:
        return True
    in_doubt = table.has_title or len(header) == 1 or any(map(is_usual_name, header))
    if headed is False and prose and not in_doubt:
        return False
    longest = max(range(len(header)), key=lambda at: sum(map(len, table.columns[at])))
    raise InputError(
        f"{place}: {excerpt(header[longest])} could be a column's name or the first document.",
        "if it is a document, add --no-header; if it is a name, give it to --column",
    )
