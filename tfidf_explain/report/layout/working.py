"""One cell under several formulas, side by side, with the numbers substituted."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from tfidf_explain.analysis.trace import Trace
from tfidf_explain.commands.explain.worked_cell import WorkedCell
from tfidf_explain.report import words
from tfidf_explain.report.blocks import Block, Inline, Line, Maths, Paragraph, Table, listing
from tfidf_explain.report.layout.common import faint, formula
from tfidf_explain.report.layout.equations import Show, equation, expression
from tfidf_explain.weighting.derivation import Derivation

_SIDE_BY_SIDE = 2
_TOKENS_SHOWN = 6


def tables(
    cells: Sequence[WorkedCell], labels: Sequence[str], term: str, decimals: int
) -> Iterator[Block]:
    """A column for each formula and a row for each stage, and then what goes into each norm."""
    show = partial(words.number, decimals=decimals)
    for start in range(0, len(cells), _SIDE_BY_SIDE):
        some = slice(start, start + _SIDE_BY_SIDE)
        columns = [_column(cell, term, show) for cell in cells[some]]
        yield side_by_side(["", *map(formula, labels[some])], columns)
    for cell, label in zip(cells, labels, strict=True):
        if cell.raw:
            yield from _norm(cell.stages["norm"], label, show)


def side_by_side(header: Sequence[Line], columns: Sequence[Mapping[str, Line]]) -> Table:
    """A table of these columns, with a row for each name that any of them has."""
    names = dict.fromkeys(name for column in columns for name in column)
    rows = [[name, *(column.get(name, "") for column in columns)] for name in names]
    return Table(header, [row for row in rows if any(row[1:])])


def _trace_line(trace: Trace) -> list[Inline]:
    """A word's trace through the steps that changed it, as in Baker's → baker's → baker."""
    line: list[Inline] = [words.term(trace.word)]
    for output in trace.changes:
        tokens: list[Line] = [words.term(token) for token in output.tokens[:_TOKENS_SHOWN]]
        tokens += ["…"] * (len(output.tokens) > len(tokens))
        line += [" → ", *listing(tokens or ["dropped"], ", ")]
    return [*line, faint(f" (by {', '.join(output.parameter for output in trace.changes)})")]


def stage(node: Derivation, show: Show = words.number, symbols: bool = True) -> list[Inline]:
    """A tf, an idf or a norm: its equation, or its value and where that came from."""
    if node.replaces:
        worked = equation(node.replaces, show, symbols)
        return [worked, f"; {node.meaning}, so {show(node.value)}"]
    if node.operation:
        return [equation(node, show, symbols)]
    is_plain = node.meaning in ("none", "no column")
    return [node.meaning if is_plain else f"{show(node.value)}, {node.meaning}"]


def vector_in(norm: Derivation) -> Derivation | None:
    """The l1 or l2 that a norm is made of, if it has terms."""
    return next((n for n in norm.nodes() if n.operation in ("l1", "l2") and n.operands), None)


def is_bare(norm: Derivation, vector: Derivation) -> bool:
    """Whether the norm is that l1 or l2 and nothing more."""
    return norm.operands == (vector,) and expression(norm).text == vector.name


def _column(cell: WorkedCell, term: str, show: Show) -> dict[str, Line]:
    stages, norm = cell.stages, cell.stages["norm"]
    has_stages = stages["raw"].operation is not None  # a term that is not counted has no tf
    vector = vector_in(norm)
    worked: dict[str, Line] = {
        "tf": stage(stages["tf"], show),
        "idf": stage(stages["idf"], show),
        "raw weight": equation(stages["raw"], show),
        "norm": [Maths(*[f"{vector.name} = {show(norm.value)}"] * 2), faint(" (see below)")]
        if vector and is_bare(norm, vector)
        else stage(norm, show),
    }
    if not cell.raw:
        worked["norm"] = ""
    if not has_stages:
        has_idf = stages["idf"].operation or cell.idf
        worked = dict.fromkeys(worked, "") | {"idf": worked["idf"] if has_idf else ""}
    return {
        "word": _trace_line(cell.trace) if cell.trace else "",
        "same stem": listing(map(words.term, cell.same_stem), ", "),
        "count": _count(cell, term),
        "df": _df(cell),
        **worked,
        "weight": equation(stages["weight"], show)
        if cell.formula.norm and cell.raw
        else show(cell.weight),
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


def _norm(norm: Derivation, label: str, show: Show) -> Iterator[Block]:
    vector = vector_in(norm)
    if vector is None:
        return
    is_raw = any(entry.operation for entry in vector.operands)
    what = "tf × idf" if is_raw else "the tf"
    opening = f" takes in {what} of every term in the document:"
    yield Paragraph(["The norm under ", formula(label), opening])
    alike: dict[Maths, list[Line]] = {}
    rest: list[list[Line]] = []
    for entry in vector.operands:
        if entry.stands_for:
            how = "√(the sum of their squares)" if vector.operation == "l2" else "their sum"
            rest.append([faint(f"{entry.stands_for:,} smaller"), f"{how} is {show(entry.value)}"])
        else:
            alike.setdefault(equation(entry, show), []).append(words.term(entry.name))
    rows: list[list[Line]] = [[listing(terms, ", "), worked] for worked, terms in alike.items()]
    total: list[Line] = [faint(f"together ({vector.name})"), equation(vector, show)]
    yield Table(["", ""], [*rows, *rest, total], is_attached=True)
