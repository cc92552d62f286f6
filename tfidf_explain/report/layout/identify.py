"""The report of `identify`."""

from __future__ import annotations

import math
from collections.abc import Iterator

from tfidf_explain.commands.identify.result import CheckedValue, Identification
from tfidf_explain.compare.match import APPROXIMATE, EXACT, NONE, Match
from tfidf_explain.report import words
from tfidf_explain.report.blocks import (
    Block,
    Inline,
    Line,
    MarkedDocuments,
    Paragraph,
    Span,
    Table,
    Verdict,
    listing,
)
from tfidf_explain.report.layout import common
from tfidf_explain.report.layout.common import code, faint, formula


def layout(result: Identification) -> Iterator[Block]:
    best = result.matches[0]
    labels = words.labels_for([best.formula, result.expected])
    labels[0] = labels[0] if labels[0] == best.formula.text else "the match"
    yield _verdict(result, best)
    for slip in best.slips if best.fit != NONE else ():
        yield Paragraph([code(slip.name), f": {slip.advice}"], is_attached=True)
    yield from _qualifications(result, best)
    yield from _checked(result, labels[0])
    yield from _alternatives(result)
    if result.walk:
        walk = result.walk
        title = walk.of
        if walk.term is not None:
            title = words.clipped(walk.term, 12) + (f"@{walk.doc}" if walk.doc else " idf")
        yield from common.walk(walk.causes, labels, title, walk.start)
        yield from common.legend([result.expected], labels[1:])
        yield from common.set_aside(walk.set_aside)
        title = f"{title}, from {' to '.join(labels)}"
        yield from common.waterfall(title, labels, walk.start, walk.causes)
    yield MarkedDocuments(result.marked)
    yield from common.what_was_read(result.corpus)
    yield from common.notes([*best.assumptions, *result.notes])
    names = {best.formula.text: labels[0], result.expected.text: labels[1]}
    yield from common.fixes(result.fixes, names)
    if result.verdict == NONE and best.fit == NONE:
        line = (
            "Check the document numbers (from 1) and that this is the whole corpus. If the model "
            "was fitted on other documents, give them with --fit."
        )
        yield Paragraph(line, "help")


def _verdict(result: Identification, best: Match) -> Block:
    given = words.counted(result.values, "value" if result.checked else "term")
    every = f"all {given}" if result.values > 1 else "the one " + given.removeprefix("1 ")
    name = formula(best.formula)
    slipped = f", with {words.counted(len(best.slips), 'slip', in_words=True)}," * bool(best.slips)
    if result.verdict == EXACT:
        how = f" to {'their' if result.values > 1 else 'its'} printed digits."
        if not result.checked:
            return Verdict([Span("exact: ", "good"), "the tokens of ", name, f" give {every}."])
        return Verdict([Span("exact: ", "good"), name, f"{slipped} gives {every}{how}"])
    gap = words.rough(best.max_error)
    if result.verdict == APPROXIMATE:
        rest = f" gives {every} to within {gap}, which rounding along the way explains."
        return Verdict([Span("approximate: ", "warning"), name, rest])
    if best.fit != NONE:
        rest = f" fits {every}, but the evidence is too thin: so would many a formula, by chance."
        return Verdict([Span("none: ", "bad"), name, rest])
    opening = f"no formula that was tried gives {every}. The nearest is "
    gap = f"off by up to {gap}" if result.checked else f"{words.percent(best.max_error)} different"
    return Verdict([Span("none: ", "bad"), opening, name, f", {gap}."])


def _qualifications(result: Identification, best: Match) -> Iterator[Block]:
    lines: list[list[Inline]] = []
    if result.verdict != NONE:
        if best.solved:
            lines.append(["Solved for ", *listing(map(code, best.solved)), "."])
        if best.equals:
            is_whole = result.documents_tried == result.corpus.documents
            where = "this corpus" if is_whole else f"the {result.documents_tried:,} documents tried"
            lines.append([f"On {where} it equals ", *listing(map(formula, best.equals)), "."])
        if result.departures:
            changed = listing(map(code, result.departures))
            lines.append(["It departs from ", formula(result.expected), " in ", *changed, "."])
        elif best.formula != result.expected and result.expected not in best.equals:
            lines.append([formula(result.expected), " is the same formula as far as these go."])
    if result.thin_evidence and best.fit != NONE:
        lines.append(
            [Span("The evidence is thin. ", "warning"), "More values, or digits, would settle it."]
        )
    for line in lines:
        yield Paragraph(line, is_attached=True)


def _checked(result: Identification, label: str) -> Iterator[Block]:
    if not result.checked:
        return
    rows: list[list[Line]] = [
        [
            words.term(each.term),
            "idf" if each.doc is None else str(each.doc),
            _as_printed(each),
            words.number(each.predicted, max(words.DECIMALS, min(_decimals(each) + 1, 12))),
            Span("fits", "good") if each.fits else Span("off", "warning"),
        ]
        for each in result.checked
    ]
    yield Table(["term", "doc", "you have", formula(label), ""], rows, numeric=[1, 2, 3])
    if rest := result.values - len(rows):
        yield Paragraph(faint(f"and {rest:,} more"), is_attached=True)


def _decimals(value: CheckedValue) -> int:
    return max(0, round(-math.log10(value.unit))) if value.unit else 0


def _as_printed(value: CheckedValue) -> str:
    if not value.unit or _decimals(value) > 11:
        return words.number(value.observed)
    return f"{value.observed:.{_decimals(value)}f}"


def _alternatives(result: Identification) -> Iterator[Block]:
    cell = result.next_cell
    if cell is None:
        return
    opening = "Several formulas fit. To tell them apart, look up "
    yield Paragraph([opening, words.term(cell.term), f" in document {cell.doc}:"])
    decimals = words.decimals_for(cell.weights)
    rows: list[list[Line]] = [
        [
            words.number(weight, decimals),
            [formula(m.formula), *(faint(f" {s.name}") for s in m.slips)],
        ]
        for weight, m in zip(cell.weights, result.matches, strict=True)
    ]
    yield Table(["if it is", "the formula is"], rows, numeric=[0], is_attached=True)
