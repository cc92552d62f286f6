"""The report of `identify`."""

from __future__ import annotations

import math
from collections.abc import Iterator

from tfidf_explain.commands.identify.result import ESTABLISHED, CheckedValue, Identification
from tfidf_explain.compare.match import APPROXIMATE, EXACT, NONE, Match
from tfidf_explain.phrases import counted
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

_EQUALS_SHOWN = 4


def layout(result: Identification) -> Iterator[Block]:
    """The verdict, each stage, the numbers beside the match's, and the walk to the expected."""
    best = result.matches[0] if result.matches else None
    labels = words.labels_for([best.formula if best else result.expected, result.expected])
    labels[0] = labels[0] if best and labels[0] == best.formula.text else "yours"
    yield _verdict(result, best)
    for line in _qualifications(result, best):
        yield Paragraph(line, is_attached=True)
    yield from _stages(result)
    yield from _checked(result, labels[0] if result.verdict != NONE else "the formula")
    yield from _alternatives(result)
    if walk := result.walk:
        title = walk.of
        if walk.of == "score":
            title = f"doc {walk.doc}"
        elif walk.term is not None:
            title = words.clipped(walk.term, 12) + (f"@{walk.doc}" if walk.doc else " idf")
        yield from common.walk(walk.causes, labels, title, walk.start)
        yield from common.legend([result.expected], labels[1:])
        yield from common.set_aside(walk.set_aside)
        yield from common.waterfall(
            f"{title}, from {' to '.join(labels)}", labels, walk.start, walk.causes
        )
    yield MarkedDocuments(result.marked)
    yield from common.what_was_read(result.corpus)
    yield from common.notes([*(best.assumptions if best else ()), *result.notes])
    names = (
        {each.text: labels[0] for each in (best.formula, best.nearest_expected) if each}
        if best
        else {}
    )
    yield from common.fixes(result.fixes, names | {result.expected.text: labels[1]})
    if result.verdict == NONE and not result.weighting and not (best and result.findings):
        line = (
            "Check the document numbers (from 1) and that this is the whole corpus. If the model "
            "was fitted on other documents, give them with --fit. If you can run the code, run it "
            "on the documents that tfidf-explain probe prints."
        )
        yield Paragraph(line, "help")


def _verdict(result: Identification, best: Match | None) -> Block:
    given = counted(result.values, "value" if result.checked or not best else "term")
    every = f"all {given}" if result.values > 1 else "the one " + given.removeprefix("1 ")
    if best is None or best.fit == NONE:
        line: list[Inline] = [Span("none: ", "bad"), f"no formula that was tried gives {every}."]
        if best and not result.findings:
            gap = (
                f"off by up to {words.rough(best.max_error)}"
                if result.checked
                else f"{words.percent(best.max_error)} different"
            )
            line += [" The nearest is ", formula(best.formula), f", {gap}."]
        return Verdict(line)
    name = formula(best.formula)
    slipped = f", with {counted(len(best.slips), 'mistake', in_words=True)}," * bool(best.slips)
    label = Span(f"{result.verdict}: ", {EXACT: "good", NONE: "bad"}.get(result.verdict, "warning"))
    if result.thin_evidence or result.verdict == NONE:
        subject = f"{every} {'are' if result.values > 1 else 'is'} consistent with "
        return Verdict(
            [label, subject, name, f"{slipped.removesuffix(',')}, but the evidence is thin."]
        )
    if result.verdict == APPROXIMATE:
        gap = words.rough(best.max_error)
        rest = f" gives {every} to within {gap}, which rounding along the way explains."
        return Verdict([label, name, rest])
    if not result.checked:
        return Verdict([label, "the tokens of ", name, f" give {every}."])
    return Verdict([label, name, f"{slipped} gives {every} to their printed digits."])


def _qualifications(result: Identification, best: Match | None) -> Iterator[Line]:
    yield from result.findings
    for slip in best.slips if best else ():
        yield [code(slip.name), f": {slip.advice}"]
    if best is None or result.verdict == NONE:
        return
    if best.solved:
        yield ["Solved for ", *listing(map(code, best.solved)), "."]
    if best.equals:
        is_whole = result.documents_tried == result.corpus.documents
        where = "this corpus" if is_whole else f"the {result.documents_tried:,} documents tried"
        yield [
            f"On {where} it gives the same numbers as ",
            *listing(map(formula, best.equals[:_EQUALS_SHOWN])),
            ".",
        ]
    if result.departures:
        changed = listing(map(code, result.departures))
        yield ["It departs from ", formula(result.expected), " in ", *changed, "."]
    elif best.formula != result.expected and result.expected not in best.equals:
        yield [formula(result.expected), " is the same formula as far as these go."]


def _stages(result: Identification) -> Iterator[Block]:
    rows: list[list[Line]] = []
    for name, stage in result.stages.items():
        line: list[Inline] = [code(stage.name)] if stage.name else []
        said = [stage.note] * bool(stage.note)
        if not stage.name and len(stage.measured) > 1:
            at = {"tf": "count", "idf": "df"}.get(name, "document")
            said.insert(
                0,
                ", ".join(f"{at} {p.at} → {words.number(p.value, 4)}" for p in stage.measured[:6])
                + " times the first",
            )
        line += [
            faint(f"{' ' * bool(line)}({'; '.join(said)})") if line else "; ".join(said)
        ] * bool(said)
        status = (
            stage.status if stage.status == ESTABLISHED or not stage.name else "consistent with"
        )
        rows.append(
            [name, Span(status, "good" if stage.status == ESTABLISHED else "warning"), line]
        )
    if any(stage.status == ESTABLISHED or stage.measured for stage in result.stages.values()):
        yield Table(["", "", ""], rows)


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
    yield Table(
        ["term" if result.marked else "against", "doc", "you have", formula(label), ""],
        rows,
        numeric=[1, 2, 3],
    )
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
    is_one = len(result.matches) == 1
    opening = (
        "To test it, look up " if is_one else "Several formulas fit. To tell them apart, look up "
    )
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
