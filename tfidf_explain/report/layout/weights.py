"""The report of `weights`: the first rows of the matrix, its keywords, or its worked tables."""

from __future__ import annotations

from collections.abc import Iterator

from tfidf_explain.commands.explain.keywords import DocumentKeywords, Keywords
from tfidf_explain.commands.explain.weights import Weights
from tfidf_explain.phrases import counted
from tfidf_explain.report import words
from tfidf_explain.report.blocks import (
    Block,
    Heading,
    Inline,
    Line,
    Paragraph,
    Span,
    Table,
    Verdict,
    listing,
)
from tfidf_explain.report.layout import common, steps
from tfidf_explain.report.layout.common import code, faint, formula

_DOCUMENTS_SHOWN = 20
_TERMS_SHOWN = 24


def layout(result: Weights) -> Iterator[Block]:
    """The views that were asked for, or else the first rows."""
    yield from common.hazards(result.hazards)
    if result.steps:
        yield from steps.layout(result, result.steps)
    if result.keywords and result.keywords.documents:
        for each in result.keywords.documents:
            yield from _of_document(result, each)
    elif result.keywords:
        yield from _of_corpus(result, result.keywords)
    if is_plain := not (result.steps or result.keywords):
        yield from _first_rows(result)
    yield from common.what_was_read(result.corpus)
    yield from common.notes(result.notes)
    if is_plain:
        every: list[Inline] = [
            "For every cell, add ",
            code("-o weights.csv"),
            " (or .json or .npz). ",
        ]
        yield Paragraph([*every, "For the working, add ", code("--steps"), "."], "help")


def _first_rows(result: Weights) -> Iterator[Block]:
    matrix = result.matrix
    yield Verdict(
        [
            formula(result.formula),
            f" gives {counted(len(matrix.values), 'weight')}: "
            f"{counted(matrix.n_rows, 'document')} by "
            f"{counted(len(matrix.terms), 'term')}.",
        ]
    )
    rows: list[list[Line]] = []
    for row, weights in enumerate(matrix.between(0, _DOCUMENTS_SHOWN).documents()):
        ranked = sorted(weights.items(), key=lambda item: -abs(item[1]))[:_TERMS_SHOWN]
        pairs = [
            Span(f"{words.term(term).text} {words.number(weight)}", "term", is_unbroken=True)
            for term, weight in ranked
        ]
        rest = f" and {len(weights) - len(ranked):,} more" * (len(weights) > len(ranked))
        label = words.clipped(result.ids[row], 24) if result.ids else str(result.number_of(row))
        rows.append([label, [*listing(pairs or [faint("no terms")], ", "), faint(rest)]])
    yield Table(["doc", "weights, largest first"], rows, numeric=[0])
    if hidden := matrix.n_rows - len(rows):
        yield Paragraph(faint(f"and {counted(hidden, 'more document')}"), is_attached=True)


def _opening(result: Weights, how_many: int, whose: str, how: str) -> Block:
    terms = "heaviest term" if how_many == 1 else f"{how_many:,} heaviest terms"
    line: Line = [f"The {terms} of {whose} under ", formula(result.formula), how]
    return Heading(line, "Keywords") if result.steps else Verdict(line, whose)


def _of_corpus(result: Weights, keywords: Keywords) -> Iterator[Block]:
    total = counted(result.corpus.documents, "document")
    how = f", by the sum of each term's weights over all {total}."
    yield _opening(result, len(keywords.terms), "the corpus", how)
    bars = common.bars([each.sum for each in keywords.terms])
    rows: list[list[Line]] = [
        [words.term(k.term), words.number(k.sum), bar, words.number(k.mean), f"{k.documents:,}"]
        for k, bar in zip(keywords.terms, bars, strict=True)
    ]
    yield Table(["term", "sum", "", "mean", "in documents"], rows, numeric=[1, 3, 4])
    yield from _tied(keywords.tied)
    yield Paragraph(
        [
            "The mean is over all documents, with 0 for those that lack the term, so it gives the "
            "same order. For one document's keywords, add ",
            code("--doc"),
            ".",
        ]
    )


def _of_document(result: Weights, keywords: DocumentKeywords) -> Iterator[Block]:
    whose = words.document(keywords.doc, keywords.id)
    if not keywords.weights:
        yield Verdict(
            [f"There are no terms in {whose} under ", formula(result.formula), "."], whose
        )
        return
    yield _opening(result, len(keywords.weights), whose, ", by weight.")
    bars = common.bars(list(keywords.weights.values()))
    rows: list[list[Line]] = [
        [words.term(term), words.number(weight), bar]
        for (term, weight), bar in zip(keywords.weights.items(), bars, strict=True)
    ]
    yield Table(["term", "weight", ""], rows, numeric=[1])
    yield from _tied(keywords.tied)


def _tied(how_many: int) -> Iterator[Block]:
    if how_many:
        line = f"The last of these ties with {counted(how_many, 'more term')}, not shown."
        yield Paragraph(line, is_attached=True)
