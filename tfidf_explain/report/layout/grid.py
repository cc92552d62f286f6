"""The report of `grid`."""

from __future__ import annotations

import math
from collections.abc import Iterator

from tfidf_explain.commands.explain.grid import Grid, GridCell, Influence
from tfidf_explain.report import meanings, words
from tfidf_explain.report.blocks import (
    Block,
    Controls,
    EveryWeight,
    Heading,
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
from tfidf_explain.report.layout.glossary import glossary


def layout(result: Grid) -> Iterator[Block]:
    """Any hazard, and then for each cell what moves it and what each library gives."""
    yield from common.hazards(result.hazards)
    if not result.cells:
        yield Verdict("These documents have no terms to weigh.")
    for cell in result.cells:
        yield from _cell(result, cell)
    yield MarkedDocuments(result.marked)
    if does_vary := any(len(cell.groups) > 1 for cell in result.cells):
        yield from glossary(
            [result.formula], also=("length", "max_count", "mean_count", "l1", "l2")
        )
    yield from common.what_was_read(result.corpus)
    yield from common.notes(result.notes)
    if does_vary:
        formats = listing(code(f"--format {name}") for name in ("html", "json"))
        yield Paragraph(["Every combination is in ", *formats, "."], "help")


def _cell(result: Grid, cell: GridCell) -> Iterator[Block]:
    influences = sorted(cell.influences, key=lambda each: -each.reach)
    title = f"{cell.term} in document {cell.doc}"
    yield Verdict(_verdict(result, cell, influences[0]), title)
    yield Quote(words.clipped(cell.text, 140))
    if len(cell.groups) > 1:
        yield Heading("Changing one parameter, and keeping the other four", "One at a time")
        yield _influences(influences)
        yield Controls(title, cell.combinations)
        yield HeatMap(result, cell)
    if len(cell.groups) > 1 or any(cell.presets.values()):
        yield from _presets(result, cell)
    if len(cell.groups) > 1:
        yield EveryWeight(title, cell.combinations)


def _verdict(result: Grid, cell: GridCell, strongest: Influence) -> list[Inline]:
    span = cell.range
    line: list[Inline] = [
        words.term(cell.term),
        f" in {words.document(cell.doc, cell.id)} is ",
        Span(words.number(cell.weight), "number"),
        " under ",
        formula(result.formula),
        f", because {cell.absence.reason}. " if cell.absence else ". ",
    ]
    if len(cell.groups) == 1:
        return [*line, "No choice of tf, idf or norm changes that."]
    line += [
        f"On the same tokens, over {span.combinations:,} combinations of five parameters, it ",
        *common.spread(span),
        f" ({span.undefined:,} give no finite number)" * bool(span.undefined),
        ".",
    ]
    if strongest.reach:
        phrase = meanings.phrase(strongest.parameter)
        line += [" Changed alone, ", code(strongest.parameter), f" ({phrase}) moves it most."]
    return line


def _influences(influences: list[Influence]) -> Block:
    rows: list[list[Line]] = []
    for each in influences:
        cells: list[Line] = [faint("no effect"), ""]
        if each.reach:
            # Rounded, so that of equal weights the commonest choice is named.
            finite = {label: float(f"{w:.12g}") for label, w in each.alone if math.isfinite(w)}
            ends = (pick(finite, key=finite.__getitem__) for pick in (min, max))
            cells = [[words.number(finite[label]), faint(" with "), code(label)] for label in ends]
        rows.append([code(each.parameter), *cells])
    return Table(["parameter", "lowest", "highest"], rows, is_attached=True)


def _presets(result: Grid, cell: GridCell) -> Iterator[Block]:
    by_weight: dict[str, list[Line]] = {}
    for name, weight in sorted(cell.presets.items(), key=lambda item: item[1]):
        by_weight.setdefault(words.number(weight), []).append(formula(name))
    if by_weight:
        yield Heading("What each library or book gives, with its own defaults", "Libraries")
        rows: list[list[Line]] = [[w, listing(names, ", ")] for w, names in by_weight.items()]
        yield Table(["", ""], rows, numeric=[0], is_attached=True)
    if result.presets_not_run:
        line = (
            f"Left out: {result.presets_not_run} that cut the text in other ways, and would each "
            "have to count this large corpus again. "
        )
        yield Paragraph([faint(line), code("explain -f NAME"), faint(" runs any of them.")])
