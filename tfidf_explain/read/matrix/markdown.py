"""A Markdown table, as pandas' to_markdown writes it."""

from __future__ import annotations

import re
from dataclasses import replace

import numpy as np

from tfidf_explain.read.corpus.batching import Location
from tfidf_explain.read.matrix.cells import lost_spaces, nan_means_absent
from tfidf_explain.read.matrix.literals import unexpected
from tfidf_explain.read.matrix.model import ObservedMatrix
from tfidf_explain.read.matrix.tables import read_table
from tfidf_explain.read.table import Row, Table

MARKDOWN_RULE = re.compile(r"^ *+\|(?: *+:?-++:? *+\|)++ *+\r?$", re.MULTILINE)


def read_markdown(text: str, name: str) -> ObservedMatrix:
    rows: list[Row] = []
    position = 0
    for number, line in enumerate(text.split("\n"), 1):
        if line.lstrip().startswith("|"):
            if len(rows) != 1 or not MARKDOWN_RULE.match(line):
                if not line.rstrip().endswith("|") or len(line.strip()) < 2:
                    raise unexpected(text, position, name, "a Markdown table")
                rows.append((number, _cells(line)))
        elif rows and line.strip():  # a title may stand above the table
            raise unexpected(text, position, name, "a Markdown table")
        position += len(line) + 1
    if not rows:
        raise unexpected(text, 0, name, "a Markdown table")
    (header_line, header), *body = rows
    table = Table(Location(name, "line"), "Markdown table", "|", header, header_line, body.__iter__)
    matrix = read_table(table, headed=True)
    if not all(header[1:]):
        raise lost_spaces(name)
    for labels in (matrix.row_axis.labels, matrix.column_axis.labels):
        if labels and ("" in labels or len(set(labels)) < len(labels)):
            raise lost_spaces(name)
    return _without_filler(matrix, zeros=sum(cells[1:].count("0") for _, cells in body))


def _without_filler(matrix: ObservedMatrix, zeros: int) -> ObservedMatrix:
    if not nan_means_absent(np.append(matrix.values, np.zeros(zeros))):
        return matrix
    kept = ~np.isnan(matrix.values)
    cells = {part: getattr(matrix, part)[kept] for part in ("rows", "columns", "values", "units")}
    return replace(matrix, form=f"{matrix.form}, with NaN as absent", **cells)


def _cells(line: str) -> list[str]:
    cells = re.split(r"(?<!\\)\|", line.strip()[1:-1])
    return [cell.strip().replace("\\|", "|") for cell in cells]
