"""Why one term outweighs another in the same document."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from tfidf_explain.commands.explain.two_terms import TwoTerms
from tfidf_explain.report import words
from tfidf_explain.report.blocks import (
    Block,
    Inline,
    Line,
    Paragraph,
    Span,
    Table,
    Verdict,
    listing,
)
from tfidf_explain.report.layout.common import formula
from tfidf_explain.report.layout.equations import equation


def layout(pairs: Sequence[TwoTerms], labels: Sequence[str], document: str) -> Iterator[Block]:
    """A verdict and a table of factors for each formula."""
    for pair, label in zip(pairs, labels, strict=True):
        line = [f"In {document} under ", formula(label), ", ", *_claim(pair), "."]
        yield Verdict(line, " against ".join(pair.terms) + f" ({label})" * (len(pairs) > 1))
        yield _table(pair)
        if pair.ratio and pair.formula.norm:
            same = "Both are divided by the same norm, so it plays no part."
            yield Paragraph(same, is_attached=True)


def _claim(pair: TwoTerms) -> list[Inline]:
    first, second = map(words.quoted, pair.terms)
    if pair.are_equal:
        value = Span(words.number(pair.cells[0].weight), "number")
        return [first, " and ", second, " weigh the same, ", value]
    if pair.ratio:
        times = Span(f"{words.factor(pair.ratio.value)} times", "number")
        tf, idf = (_factor(each.name, each.value) for each in pair.ratio.operands)
        joint = (
            "but"
            if (pair.ratio.operands[0].value < 1) != (pair.ratio.operands[1].value < 1)
            else "and"
        )
        return [first, " weighs ", times, " as much as ", second, f": {tf}, {joint} {idf}"]
    reasons: list[Line] = []
    for term, cell in zip((first, second), pair.cells, strict=True):
        if cell.absence:
            reasons.append([term, f" weighs 0 because {cell.absence.reason}"])
        elif not 0 < cell.idf < float("inf"):
            reasons.append([term, f" has an idf of {words.number(cell.idf)}"])
    return [first, " outweighs ", second, *[": "] * bool(reasons), *listing(reasons, ", and ")]


def _factor(name: str, value: float) -> str:
    what = "its tf (from its count)" if name == "tf" else "its idf (from its rarity)"
    size = words.factor(value)
    return f"{what} is the same" if size == "1" else f"{what} is {size} times as large"


def _table(pair: TwoTerms) -> Block:
    tf, idf = map(equation, pair.ratio.operands) if pair.ratio else ("", "")
    rows: list[list[Line]] = [
        ["count", *(f"{cell.count:,}" for cell in pair.cells), ""],
        ["df", *("not stored" if c.df is None else f"{c.df:,}" for c in pair.cells), ""],
        ["tf", *(words.number(cell.tf) for cell in pair.cells), tf],
        ["idf", *(words.number(cell.idf) for cell in pair.cells), idf],
        [
            "weight",
            *(words.number(cell.weight) for cell in pair.cells),
            equation(pair.ratio) if pair.ratio else "",
        ],
    ]
    header: list[Line] = ["", *map(words.term, pair.terms), "factor" * bool(pair.ratio)]
    return Table(header, rows, numeric=[1, 2])
