"""The report of `diff`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from tfidf_explain.compare.diff import Diff, Identified, Impact
from tfidf_explain.formula.model import Formula
from tfidf_explain.formula.values import Documents, is_opaque
from tfidf_explain.models.saved import is_saved_model
from tfidf_explain.report import words
from tfidf_explain.report.blocks import (
    Block,
    Code,
    Inline,
    Line,
    MarkedDocuments,
    Paragraph,
    Scatter,
    Span,
    Table,
    Verdict,
    Waterfall,
    listing,
)
from tfidf_explain.report.layout import common, rankings
from tfidf_explain.report.layout.common import code, faint, formula

_WORST_SHOWN = 5
_TERMS_SHOWN = 8


def layout(result: Diff) -> Iterator[Block]:
    labels = words.labels_for([result.a, result.b])
    if sum(len(label) + 2 for label in labels) > common.ROOM_FOR_NUMBERS:
        labels = words.labels_for([result.a, result.b], common.ROOM_FOR_NUMBERS // 2 - 2)
    yield _verdict(result, labels)
    yield from common.legend([result.a, result.b], labels)
    yield Paragraph(faint(_tolerance(result)), is_attached=True)
    if result.rankings:
        yield Paragraph(rankings.summary(result.rankings))
        yield from rankings.worst(result.rankings, labels)
    if result.cells_differing:
        for each in result.identified:
            yield from identified(each)
        yield from _causes(result, labels)
        yield from _worst(result, labels)
        yield from _one_sided(result, labels)
        assert result.impact is not None
        yield from _impact(result, result.impact, labels)
    yield Scatter(labels[0], labels[1], result.points, result.worst)
    yield MarkedDocuments(result.marked)
    yield from common.what_was_read(result.corpus)
    yield from common.notes(result.notes)
    yield from common.verifications(result.verifications)
    yield from common.hazards(result.hazards)
    if command := explain_command(result):
        yield Paragraph("To see the worst cell step by step:", "help")
        yield Code(command)
    yield from common.fixes(result.fixes, {str(result.a): labels[0], str(result.b): labels[1]})


def explain_command(result: Diff) -> str | None:
    matches = {each.side: each.match and each.match.formula for each in result.identified}
    sides = [s if isinstance(s, Formula) else matches[s] for s in (result.a, result.b)]
    if not result.worst or result.worst_label is None or not all(sides):
        return None
    if sides[0] == sides[1] or any(side and _is_in_memory_only(side) for side in sides):
        return None
    term, doc = result.worst[0].term, result.worst_label
    return words.command("explain", result.corpus, term=term, doc=doc, formula=sides)


def _is_in_memory_only(side: Formula) -> bool:
    has_documents = any(isinstance(source, Documents) for source in side.fit)
    is_live = has_documents or any(map(is_opaque, side.values().values()))
    return is_live and not is_saved_model(side.text)


def _verdict(result: Diff, labels: Sequence[str]) -> Block:
    both = listing(map(formula, labels))
    if not result.cells_differing and all(each.is_modelled for each in result.verifications):
        cells = words.counted(result.cells_compared, "cell")
        return Verdict([*both, " ", Span("agree", "good"), f" in all {cells}."])
    if not result.cells_differing:
        return Verdict(
            [*both, " agree on paper, but a live model's own numbers ", Span("differ", "bad"), "."]
        )
    line: list[Inline] = [
        *both,
        " ",
        Span("differ", "bad"),
        f" in {result.cells_differing:,} of {words.counted(result.cells_compared, 'cell')}, in "
        f"{result.documents_differing:,} of {words.counted(result.corpus.documents, 'document')}.",
    ]
    return Verdict([*line, " ", *common.causes_sentence(result.causes)] if result.causes else line)


def _tolerance(result: Diff) -> str:
    return (
        f"Largest gap {words.rough(result.max_gap)}, or {words.rough(result.max_relative_gap)} "
        f"relative; tolerance --rtol {result.rtol:g} --atol {result.atol:g}."
    )


def identified(each: Identified) -> Iterator[Block]:
    """What was found behind a side that was given as numbers."""
    if each.match is None:
        opening = (
            " is no one formula."
            if each.findings
            else " matches no formula that was tried, so no cause is named."
        )
        yield Paragraph([formula(each.side), " ".join([opening, *each.findings])])
        return
    but = ", with a mistake:" if each.match.slips else "."
    how = " is " if each.match.fit == "exact" else " is approximately "
    yield Paragraph([formula(each.side), how, formula(each.match.formula), but])
    for slip in each.match.slips:
        yield Paragraph([code(slip.name), f": {slip.advice}"], is_attached=True)


def _causes(result: Diff, labels: Sequence[str]) -> Iterator[Block]:
    steps = [cause for cause in result.causes if cause.share is not None]  # slips are told above
    yield from common.walk(steps, labels, "moves")
    yield from common.set_aside(result.set_aside if steps else ())
    if steps and result.documents_sampled < result.corpus.documents:
        line = (
            f"Proved on {words.counted(result.documents_sampled, 'document')}, the worst among "
            "them; the last step was checked on all."
        )
        yield Paragraph(faint(line), is_attached=True)
    if result.worst_walk:
        names, worst = [labels[0], *(cause.parameter for cause in steps)], result.worst[0]
        title = f"The worst cell, {worst.term} in document {worst.doc}, from {' to '.join(labels)}"
        yield Waterfall(title, list(zip(names, result.worst_walk, strict=True)), labels[1])


def _worst(result: Diff, labels: Sequence[str]) -> Iterator[Block]:
    shown = result.worst[:_WORST_SHOWN]
    decimals = max(words.decimals_for([gap.a, gap.b]) for gap in shown)
    rows: list[list[Line]] = [
        [
            words.term(gap.term),
            str(gap.doc),
            words.number(gap.a, decimals),
            words.number(gap.b, decimals),
            words.rough(gap.gap),
        ]
        for gap in shown
    ]
    yield Table(["worst cells", "doc", *map(formula, labels), "gap"], rows, numeric=[1, 2, 3, 4])
    if rest := result.cells_differing - len(shown):
        yield Paragraph(faint(f"and {rest:,} more"), is_attached=True)


def _one_sided(result: Diff, labels: Sequence[str]) -> Iterator[Block]:
    sides = [
        pair
        for pair in zip(labels, (result.only_in_a, result.only_in_b), strict=True)
        if pair[1].count
    ]
    for place, (label, only) in enumerate(sides):
        terms: list[Line] = [words.term(term) for term in only.examples[:_TERMS_SHOWN]]
        terms += [f"{only.count - len(terms):,} more"] * (only.count > len(terms))
        line = [
            f"{words.counted(only.count, 'term')} only in ",
            formula(label),
            ": ",
            *listing(terms),
        ]
        yield Paragraph(line, is_attached=place > 0)


def _impact(result: Diff, impact: Impact, labels: Sequence[str]) -> Iterator[Block]:
    a, b = map(formula, labels)
    scale: Line = [b, " is not just ", a, " rescaled"]
    if impact.factor is not None:
        scale = [b, " is ", a, f" × {words.number(round(impact.factor, 6) or impact.factor)}"]
    elif impact.rescaled_by_document:
        scale = ["each document of ", b, " is its ", a, " rescaled, so cosines are the same"]
    total, near = result.corpus.documents, impact.neighbours
    neighbours = f"changes for {near.changed:,} of {words.counted(near.documents, 'document')}"
    neighbours += ", an even sample searched among itself" * (near.documents < total)
    if near.example:
        doc, *nearest = near.example
        neighbours += f" (for {doc}: {' → '.join(str(each or 'none') for each in nearest)})"
    yield Table(
        ["Does it matter?", ""],
        [
            ["scale", scale],
            [
                "top term",
                f"changes in {impact.top_term_changes:,} of {words.counted(total, 'document')}",
            ],
            ["nearest by cosine", neighbours],
        ],
    )
