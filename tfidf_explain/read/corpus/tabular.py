"""CSV, TSV and xlsx corpora, with a document to a row."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tfidf_explain.errors import InputError
from tfidf_explain.read.corpus.batching import Record, batches_of, with_distinct_ids
from tfidf_explain.read.corpus.columns import TEXT_NAMES, TOTAL_NAME, choose_columns, folded
from tfidf_explain.read.corpus.model import Batch, Corpus
from tfidf_explain.read.options import ReadOptions
from tfidf_explain.read.source import InputFile, excerpt
from tfidf_explain.read.table import Table, open_table


def open_tabular(source: InputFile, options: ReadOptions, workbook: bool) -> Corpus:
    asked = {folded(name) for name in (options.column, options.id_column) if name}
    table = open_table(source, TEXT_NAMES | asked, workbook)
    header = table.header
    sample = [(cells + [""] * len(header))[: len(header)] for cells in table.sample()]
    columns = choose_columns(table.origin.name, header, sample, options)
    if options.column is None:
        _require_name(table, header[columns.text])
    needed = max(columns.text, columns.id or 0) + 1

    def records() -> Iterator[Record | None]:
        for line, cells in table.body():
            if not cells:
                yield (line, "", None) if options.keep_blank else None
                continue
            cells = table.fitted(line, cells, len(header), needed)
            if cells == header and len(header) > 1:
                raise InputError(f"{table.origin.at(line)} repeats the header.", "remove that row")
            if not cells[columns.text] and TOTAL_NAME.fullmatch(folded(cells[0])):
                raise InputError(
                    f"{table.origin.at(line)} could be a row of totals or an empty document.",
                    f"remove the row, or change its first cell from {excerpt(cells[0])}",
                )
            yield line, cells[columns.text], None if columns.id is None else cells[columns.id]

    def blocks(size: int) -> Iterator[Batch]:
        batches = batches_of(table.origin, records(), size, False, columns.id is not None)
        return with_distinct_ids(table.origin, batches)

    word, notes = table.origin.line_word, table.notes + columns.notes
    return Corpus(source.name, blocks, source.text_size, source.path, options, word, notes)


def _require_name(table: Table, cell: str) -> None:
    """Taking the first document for a header would change N, and so every idf."""
    words = folded(cell).split("_")
    one_word = re.fullmatch(r"\w([\w.-]{0,38}\w)?", cell.strip())
    known = len(words) <= 3 and TEXT_NAMES.intersection(words) and cell.strip()[-1].isalnum()
    beside_number = any(other.strip().isdecimal() for other in table.header)
    if not known and (beside_number or not one_word):
        raise InputError(
            f"{table.origin.at(table.header_line)}: {excerpt(cell)} could be a column's name "
            "or the first document.",
            "if it is a name, give it to --column; otherwise add a header row"
            + (", or use --input-format lines" if len(table.header) == 1 else ""),
        )
