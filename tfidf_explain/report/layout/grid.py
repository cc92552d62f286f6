"""The report of `grid`."""

from __future__ import annotations

from collections.abc import Iterator

from tfidf_explain.commands.explain.grid import Grid, GridCell, Group
from tfidf_explain.report import words
from tfidf_explain.report.blocks import (
    Block,
    HeatMap,
    Inline,
    Line,
    MarkedDocuments,
    Paragraph,
    Quote,
    Span,
    Table,
    Verdict,
    listing,
)
from tfidf_explain.report.layout import common
from tfidf_explain.report.layout.common import code, faint, formula

_LARGEST_GROUPS = 3


def layout(result: Grid) -> Iterator[Block]:
    if not result.cells:
        yield Verdict("These documents have no terms to weigh.")
    for cell in result.cells:
        yield from _cell(result, cell)
    yield MarkedDocuments(result.marked)
    yield from common.what_was_read(result.corpus)
    yield from common.notes(result.notes)
    yield Paragraph(
        ["Every combination, with its formula, is in ", code("--format json"), "."], "help"
    )


def _cell(result: Grid, cell: GridCell) -> Iterator[Block]:
    span, strongest = cell.range, cell.influences[0]
    most: list[Inline] = [" ", code(strongest.parameter), " moves it most."]
    yield Verdict(
        [
            words.term(cell.term),
            f" in {words.document(cell.doc, cell.id)} ",
            *common.spread(span),
            f", over {span.combinations:,} combinations",
            f" ({span.undefined:,} give no finite number)" * bool(span.undefined),
            ". It is ",
            Span(words.number(cell.weight), "number"),
            " under ",
            formula(result.formula),
            ", whose tokens are used throughout.",
            *(most if strongest.share else []),
        ]
    )
    yield Quote(words.clipped(cell.text, 140))
    if len(cell.groups) == 1:
        yield Paragraph(["No weighting changes it: ", code("explain"), " shows why."])
        return
    yield _influences(result, cell)
    yield HeatMap(result, cell)
    yield from _groups(cell)


def _influences(result: Grid, cell: GridCell) -> Block:
    rows: list[list[Line]] = []
    drawn = common.bars([each.factor - 1 for each in cell.influences])
    for each, bar in zip(cell.influences, drawn, strict=True):
        alone = sorted(weight for _, weight in each.alone if weight == weight)
        ends = " to ".join(dict.fromkeys(words.number(end) for end in alone[:1] + alone[-1:]))
        choices = str(len(result.axes[each.parameter]))
        rows.append([code(each.parameter), choices, f"×{words.rough(each.factor)}", bar, ends])
    return Table(["parameter", "choices", "typical spread", "", "changed alone"], rows, [1, 2])


def _groups(cell: GridCell) -> Iterator[Block]:
    largest = sorted(cell.groups, key=lambda group: -group.size)[:_LARGEST_GROUPS]
    shown = [group for group in cell.groups if group.presets or group in largest]
    decimals = words.decimals_for(group.weight for group in shown)
    rows: list[list[Line]] = [
        [words.number(group.weight, decimals), f"{group.size:,}", _who(group)] for group in shown
    ]
    yield Table(
        ["weight", "combinations", "presets that weigh so, or an example"], rows, numeric=[0, 1]
    )
    if hidden := len(cell.groups) - len(shown):
        yield Paragraph(faint(f"and {words.counted(hidden, 'more value')}"), is_attached=True)


def _who(group: Group) -> Line:
    if group.presets:
        return listing(map(formula, group.presets), ", ")
    return faint(", ".join(f"{name} {value}" for name, value in group.example.items()))
