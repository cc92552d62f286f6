"""A DataFrame with a row for each cell, as pandas prints it, perhaps with a gap."""

from __future__ import annotations

import re
from dataclasses import replace

from tfidf_explain.read.corpus.batching import Location
from tfidf_explain.read.matrix.frames import FOOTER, is_gap
from tfidf_explain.read.matrix.model import ObservedMatrix
from tfidf_explain.read.matrix.tables import read_long_table
from tfidf_explain.read.numerals import is_word
from tfidf_explain.read.table import Table


def read_long_frame(text: str, name: str) -> ObservedMatrix | None:
    """None if the text is laid out otherwise."""
    footer = FOOTER.search(text)
    lines = enumerate((text[: footer.start()] if footer else text).split("\n"), 1)
    filled = [(number, line.strip()) for number, line in lines if line.strip()]
    shown = [(number, line) for number, line in filled if not all(map(is_gap, line.split()))]
    if len(shown) < 2:
        return None
    (header_line, heading), *body = shown
    rows = [(number, _cells(line)) for number, line in body]
    width = len(rows[0][1])
    fitting = [
        names for names in (heading.split(), _cells(heading)) if width - len(names) in (0, 1)
    ]
    if not fitting or any(len(cells) != width for _, cells in rows):
        return None
    # A wide matrix has words only in its index, where none repeats.
    words = any(is_word(cell) and not is_gap(cell) for _, cells in rows for cell in cells[1:])
    if not words and len({cells[0] for _, cells in rows}) == len(rows):
        return None
    header = [""] * (width - len(fitting[0])) + fitting[0]
    table = Table(Location(name, "line"), "table", None, header, header_line, rows.__iter__)
    complete = len(shown) == len(filled) and (not footer or int(footer[1]) == len(rows))
    matrix = read_long_table(table, complete)
    return matrix and replace(matrix, form="long pandas console output")


def _cells(line: str) -> list[str]:
    """A term may hold one space. A minus sign takes the place of the second between cells."""
    return re.split(r"\s{2,}+|\t| (?=-[0-9]++\.[0-9])", line)
