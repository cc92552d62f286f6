"""The first rows of a matrix, for the eye."""

from __future__ import annotations

from collections.abc import Iterator

from tfidf_explain.commands.explain.weights import Weights
from tfidf_explain.report import words
from tfidf_explain.report.blocks import Block, Line, Paragraph, Table, Verdict, listing
from tfidf_explain.report.layout import common
from tfidf_explain.report.layout.common import code, faint, formula

_DOCUMENTS_SHOWN = 20
_TERMS_SHOWN = 24


def layout(result: Weights) -> Iterator[Block]:
    matrix = result.matrix
    yield Verdict(
        [
            formula(result.formula),
            f" gives {words.counted(len(matrix.values), 'weight')}: "
            f"{words.counted(matrix.n_rows, 'document')} by "
            f"{words.counted(len(matrix.terms), 'term')}.",
        ]
    )
    rows: list[list[Line]] = []
    for row, weights in enumerate(matrix.between(0, _DOCUMENTS_SHOWN).documents()):
        ranked = sorted(weights.items(), key=lambda item: -abs(item[1]))[:_TERMS_SHOWN]
        pairs = [common.weighted(term, words.number(w), "term") for term, w in ranked]
        rest = f" and {len(weights) - len(ranked):,} more" * (len(weights) > len(ranked))
        label = words.clipped(result.ids[row], 24) if result.ids else str(row + 1)
        rows.append([label, [*listing(pairs or [faint("no terms")], ", "), faint(rest)]])
    yield Table(["doc", "weights, largest first"], rows, numeric=[0])
    if hidden := matrix.n_rows - len(rows):
        yield Paragraph(faint(f"and {words.counted(hidden, 'more document')}"), is_attached=True)
    yield from common.what_was_read(result.corpus)
    yield from common.notes(result.notes)
    line: Line = [
        "For every cell, add ",
        code("-o weights.csv"),
        " (or .json or .npz).",
    ]
    yield Paragraph(line, "help")
