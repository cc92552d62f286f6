"""One cell under several formulas, side by side, with the numbers substituted."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from tfidf_explain.analysis.trace import Trace
from tfidf_explain.commands.explain.worked_cell import WorkedCell
from tfidf_explain.report import words
from tfidf_explain.report.blocks import Block, Inline, Line, Span, Table, listing
from tfidf_explain.report.layout.common import faint, formula, weighted
from tfidf_explain.report.layout.equations import Show, equation
from tfidf_explain.weighting.derivation import Derivation

_SIDE_BY_SIDE = 2
_TOKENS_SHOWN = 6


def tables(
    cells: Sequence[WorkedCell], labels: Sequence[str], term: str, decimals: int
) -> Iterator[Block]:
    """A column for each formula, and a row for each stage."""
    show = partial(words.number, decimals=decimals)
    for start in range(0, len(cells), _SIDE_BY_SIDE):
        some = slice(start, start + _SIDE_BY_SIDE)
        columns = [_column(cell, term, show) for cell in cells[some]]
        rows = [
            [name, *(column[name] for column in columns)]
            for name in columns[0]
            if any(column[name] for column in columns)
        ]
        yield Table(["", *map(formula, labels[some])], rows)


def way_of(trace: Trace) -> list[Inline]:
    """A word and what each step that changed it left, as in Baker's → baker's → baker."""
    line: list[Inline] = [words.term(trace.word)]
    for output in trace.changes:
        tokens: list[Line] = [words.term(token) for token in output.tokens[:_TOKENS_SHOWN]]
        tokens += ["…"] * (len(output.tokens) > len(tokens))
        line += [" → ", *listing(tokens or ["dropped"], ", ")]
    return [*line, faint(f" (by {', '.join(output.parameter for output in trace.changes)})")]


def _column(cell: WorkedCell, term: str, show: Show) -> dict[str, Line]:
    stages = cell.stages
    return {
        "word": way_of(cell.trace) if cell.trace else "",
        "same stem": listing(map(words.term, cell.same_stem), ", "),
        "count": _count(cell, term),
        "df": _df(cell),
        "tf": equation(stages["tf"], show),
        "idf": _given_or_worked(stages["idf"], show),
        "raw weight": equation(stages["raw"], show),
        "norm": _given_or_worked(stages["norm"], show),
        "in the norm": _entries(cell),
        "weight": equation(stages["weight"], show) if cell.formula.norm else show(cell.weight),
    }


def _count(cell: WorkedCell, term: str) -> Line:
    line: list[Inline] = [f"{cell.count:,}"]
    if cell.column != term and cell.count:
        line += [", as ", words.term(cell.column)]
    if cell.collides_with:
        line += [" in its column, shared with ", *listing(map(words.term, cell.collides_with))]
    return line


def _df(cell: WorkedCell) -> Line:
    if cell.df is None:
        return faint("not stored")
    numbers = ", ".join(map(str, cell.df_documents))
    where = f" (document{'s' * (cell.df > 1)} {numbers})" if numbers else ""
    return [f"{cell.df:,} of {cell.n_docs:,}", faint(where * (cell.df != cell.n_docs))]


def _given_or_worked(stage: Derivation, show: Show) -> Line:
    if stage.replaces:
        return [equation(stage.replaces, show), f"; {stage.meaning}, so {show(stage.value)}"]
    if stage.operation:
        return equation(stage, show)
    is_plain = stage.meaning in ("none", "no column")
    return stage.meaning if is_plain else f"{show(stage.value)}, {stage.meaning}"


def _entries(cell: WorkedCell) -> Line:
    vectors = (node for node in cell.stages["norm"].nodes() if node.operation in ("l1", "l2"))
    pairs = [
        Span(f"{entry.stands_for:,} more", "faint", is_unbroken=True)
        if entry.stands_for
        else weighted(entry.name, words.number(entry.value, 3), "faint")
        for entry in next((vector.operands for vector in vectors), ())
    ]
    return (
        [faint("tf alone: " * cell.formula.norm_before_idf), *listing(pairs, ", ")] if pairs else ""
    )
