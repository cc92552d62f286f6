"""The parts of `diff`'s report that go term by term."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from tfidf_explain.compare.cells import Gap
from tfidf_explain.compare.terms import TermDiff, TermLines
from tfidf_explain.phrases import counted
from tfidf_explain.report import words
from tfidf_explain.report.blocks import (
    Block,
    Heading,
    Inline,
    Line,
    Paragraph,
    Table,
    TermTable,
    listing,
)
from tfidf_explain.report.layout.common import code, faint, formula

_DOCUMENTS_SHOWN = 10


def weights_of(gaps: Sequence[Gap]) -> list[list[Line]]:
    """For each cell its document, both weights and the gap, in digits that tell the two apart."""
    decimals = max((words.decimals_for([g.a, g.b]) for g in gaps if g.gap), default=words.DECIMALS)
    return [
        [str(g.doc), words.number(g.a, decimals), words.number(g.b, decimals), words.rough(g.gap)]
        for g in gaps
    ]


def chosen(each: TermDiff, labels: Sequence[str]) -> Iterator[Block]:
    """The section for one `--term`: where it differs, its weights on both sides, and why."""
    term, total = words.quoted(each.term), counted(each.documents, "document")
    if not each.documents:
        near = listing(map(words.term, each.suggestions), " or ")
        guess = [" Did you mean ", *near, "?"] if near else []
        yield Heading([term, " has no weight on either side.", *guess], each.term)
        return
    how = f"differs in {each.documents_differing:,} of" if each.documents_differing else "agrees in"
    yield Heading([term, f" {how} the {total} with it"], each.term)
    shown = each.cells[:_DOCUMENTS_SHOWN]
    header: list[Line] = ["doc", *map(formula, labels), "gap"]
    yield Table(header, weights_of(shown), numeric=range(4), is_attached=True)
    if rest := each.documents - len(shown):
        yield Paragraph(faint(f"and {rest:,} more, with no larger gap"), is_attached=True)
    lines: list[list[Inline]] = []
    if each.causes:
        names = listing(map(code, each.causes))
        lines.append([f"In document {shown[0].doc} the gap comes from ", *names, "."])
    for label, side in zip(labels, (each.a, each.b), strict=True):
        if side.documents and side.column != each.term:
            lines.append([formula(label), " has it as ", words.quoted(side.column), "."])
        if side.absence:
            where = f"In document {shown[0].doc} it is 0 under "
            lines.append([where, formula(label), f" because {side.absence.reason}."])
    yield from (Paragraph(line, is_attached=True) for line in lines)


def every_term(lines: TermLines, labels: Sequence[str], n_documents: int) -> Block:
    """The table of terms that a page can search and sort."""
    note = "Each term in the document where its two weights are furthest apart."
    if lines.documents < n_documents:
        note += f" These are from {lines.documents:,} of the {n_documents:,} documents."
    if lines.other_terms:
        note += f" {lines.other_terms:,} terms with no larger gap are left out."
    if lines.other_terms or lines.documents < n_documents:
        note += " diff --term looks any word up in every document."
    rows = [
        [
            words.clipped(each.term, 60),
            str(each.documents_differing),
            *map(str, weights_of([Gap(each.term, each.doc, each.a, each.b, each.gap)])[0]),
        ]
        for each in lines.terms
    ]
    header = ["term", "docs that differ", "doc", *labels, "gap"]
    return TermTable("Every term", note, header, rows)
