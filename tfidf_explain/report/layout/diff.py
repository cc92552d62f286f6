"""The report of `diff`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from tfidf_explain.compare.diff import Diff, Identified, Impact
from tfidf_explain.compare.neighbours import Neighbours
from tfidf_explain.formula.model import Formula
from tfidf_explain.formula.values import Documents, is_opaque
from tfidf_explain.models.saved import is_saved_model
from tfidf_explain.phrases import counted
from tfidf_explain.report import words
from tfidf_explain.report.blocks import (
    Block,
    Code,
    Heading,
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
from tfidf_explain.report.layout import causes, common, diff_terms, rankings
from tfidf_explain.report.layout.common import code, faint, formula
from tfidf_explain.report.layout.glossary import glossary

_WORST_SHOWN = 5
_TERMS_SHOWN = 8


def layout(result: Diff) -> Iterator[Block]:
    """The verdict, whether it matters, the causes and the evidence, and last the fixes."""
    labels = words.labels_for([result.a, result.b])
    if sum(len(label) + 2 for label in labels) > common.ROOM_FOR_NUMBERS:
        labels = words.labels_for([result.a, result.b], common.ROOM_FOR_NUMBERS // 2 - 2)
    leading = result.hazards if causes.is_of_terms(result.causes) else ()
    yield from common.hazards(leading)
    yield _verdict(result, labels)
    yield from common.legend([result.a, result.b], labels)
    if not result.cells_differing:
        yield Paragraph(_tolerance(result), is_attached=True)
    for each in result.identified if result.cells_differing else ():
        yield from identified(each)
    for term in result.terms:
        yield from diff_terms.chosen(term, labels)
    yield from _does_it_matter(result, labels)
    if result.cells_differing:
        yield from _causes(result, labels)
        yield from common.idf_moves(result.idf_moves, labels)
        yield from _worst(result, labels)
        yield from _one_sided(result, labels)
    yield Scatter(labels[0], labels[1], result.points, result.worst)
    if result.by_term:
        yield diff_terms.every_term(result.by_term, labels, result.corpus.documents)
    yield MarkedDocuments(result.marked)
    yield from common.what_was_read(result.corpus)
    yield from common.notes(result.notes)
    yield from common.verifications(result.verifications)
    yield from common.hazards(result.hazards[len(leading) :])
    if command := explain_command(result):
        yield Paragraph("To see the worst cell step by step:", "help")
        yield Code(command)
    yield from common.fixes(result.fixes, {str(result.a): labels[0], str(result.b): labels[1]})


def explain_command(result: Diff) -> str | None:
    """The command that derives the worst cell, if both sides can be typed."""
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
        cells = counted(result.cells_compared, "cell")
        return Verdict([*both, " ", Span("agree", "good"), f" in all {cells}."])
    if not result.cells_differing:
        return Verdict(
            [*both, " agree on paper, but a live model's own numbers ", Span("differ", "bad"), "."]
        )
    line: list[Inline] = [
        *both,
        " ",
        Span("differ", "strong" if _is_rescaled(result) else "bad"),
        " only in scale," * _is_rescaled(result),
        f" in {result.cells_differing:,} of {counted(result.cells_compared, 'cell')}, in "
        f"{result.documents_differing:,} of {counted(result.corpus.documents, 'document')}.",
    ]
    if result.causes:
        line += [" ", *causes.named(result.causes, result.largest_cause, "the weights")]
    return Verdict(line)


def _is_rescaled(result: Diff) -> bool:
    """Whether B is only A on another scale, with no ranking known to change."""
    impact = result.impact
    if not impact or impact.matters or (result.rankings and result.rankings.changed):
        return False
    return impact.rescaled_by_document or impact.factor is not None


def _tolerance(result: Diff) -> list[Inline]:
    gap = f"The largest gap is {words.rough(result.max_gap)}. "
    return [
        faint(f"{gap}Two weights count as equal within {result.rtol:g} of their size ("),
        code("--rtol"),
        faint(f") plus {result.atol:g} ("),
        code("--atol"),
        faint(")."),
    ]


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
    yield from common.walk(steps, labels)
    yield from common.set_aside(result.set_aside if steps else ())
    if steps and result.documents_sampled < result.corpus.documents:
        line = (
            f"Proved on {counted(result.documents_sampled, 'document')}, the worst among "
            "them; the last step was checked on all."
        )
        yield Paragraph(faint(line), is_attached=True)
    formulas = [side for side in (result.a, result.b) if isinstance(side, Formula)]
    yield from glossary(formulas or [steps[-1].formula]) if steps else ()
    if result.worst_walk:
        names, worst = [labels[0], *(cause.parameter for cause in steps)], result.worst[0]
        title = (
            f'The worst cell, "{worst.term}" in document {worst.doc}, from {" to ".join(labels)}'
        )
        yield Waterfall(title, list(zip(names, result.worst_walk, strict=True)), labels[1])


def _worst(result: Diff, labels: Sequence[str]) -> Iterator[Block]:
    shown = result.worst[:_WORST_SHOWN]
    cells = zip(shown, diff_terms.weights_of(shown), strict=True)
    rows: list[list[Line]] = [[words.term(gap.term), *weights] for gap, weights in cells]
    yield Heading("The worst cells (a cell is one term in one document)", "Worst cells")
    header: list[Line] = ["term", "doc", *map(formula, labels), "gap"]
    yield Table(header, rows, numeric=[1, 2, 3, 4], is_attached=True)
    rest = result.cells_differing - len(shown)
    more = f"{counted(rest, 'more cell')} differ{'s' * (rest == 1)}. " * bool(rest)
    yield Paragraph([faint(more), *_tolerance(result)], is_attached=True)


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
            f"{counted(only.count, 'term')} only in ",
            formula(label),
            ": ",
            *listing(terms),
        ]
        yield Paragraph(line, is_attached=place > 0)


def _does_it_matter(result: Diff, labels: Sequence[str]) -> Iterator[Block]:
    impact, changes = result.impact, result.rankings
    if not (impact or changes):
        return
    yield Heading("Does it matter?")
    matters = (impact and impact.matters) or (changes and changes.changed)
    line: list[Inline] = [Span("Yes.", "bad") if matters else Span("No.", "good")]
    line += [" ", *rankings.summary(changes)] if changes else []
    line += [" ", *_impact(result, impact, labels)] if impact else []
    is_for_search = any(
        isinstance(s, Formula) and s.similarity == "dot" for s in (result.a, result.b)
    )
    if impact and impact.factor is None and is_for_search and not (matters or changes):
        line += [" Search rankings can still change: ", code("--queries FILE"), " compares them."]
    yield Paragraph(line, is_attached=True)
    yield from rankings.worst(changes, labels) if changes else ()


def _impact(result: Diff, impact: Impact, labels: Sequence[str]) -> list[Inline]:
    a, b = map(formula, labels)
    same = "so every cosine and each document's top term stay the same."
    if impact.factor is not None and not impact.matters:
        if (factor := words.number(round(impact.factor, 6) or impact.factor)) == "1":
            return ["The weights agree to about six digits, which is as far as float32 goes."]
        return [b, " is ", a, f" × {factor} throughout, {same}"]
    if impact.rescaled_by_document:
        return [
            f"All of a document's weights change by one factor, {same} Only their sizes differ."
        ]
    changed, total = impact.top_term_changes, counted(result.corpus.documents, "document")
    near = _neighbours(impact.neighbours, result.corpus.documents, a, b)
    if changed:
        return [f"The top term changes in {changed:,} of {total}. ", *near]
    caveat = " The cosines themselves can differ." * (not impact.matters)
    return [*near, f" Every document keeps its top term.{caveat}"]


def _neighbours(near: Neighbours, n_documents: int, a: Span, b: Span) -> list[Inline]:
    among = counted(near.documents, "document")
    if near.documents < n_documents:
        among += ", taken evenly from the corpus and compared only with each other"
    opening = "The most similar document (by cosine)"
    if near.example is None:
        return [f"{opening} stays the same for all {among}."]
    doc, *nearest = near.example
    first, second = (f"document {each}" if each else "none" for each in nearest)
    example = f"For document {doc} it is {first} under "
    return [
        f"{opening} changes for {near.changed:,} of {among}. {example}",
        a,
        f", but {second} under ",
        b,
        ".",
    ]
