"""One document's score under one formula: each term's contribution, and the weights behind it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from tfidf_explain.commands.score.hits import Hit, TermScore
from tfidf_explain.report import words
from tfidf_explain.report.blocks import Block, Inline, Line, Paragraph, Span, Table
from tfidf_explain.report.layout.common import faint, formula
from tfidf_explain.report.layout.equations import equation
from tfidf_explain.weighting.derivation import Derivation


def working(hit: Hit, label: str, terms_worked: int) -> Iterator[Block]:
    """A row for each term, adding up to the score, and then the working of the largest."""
    assert hit.tree is not None
    shard = f", on shard {hit.shard}" * (hit.shard is not None)
    because = f", because {hit.reason}" if hit.reason else ""
    score = Span(words.number(hit.score), "number")
    yield Paragraph(
        ["Under ", formula(label), f"{shard}, {hit.tree.meaning} is ", score, f"{because}."]
    )
    parts = hit.tree.operands
    shown = [each for each in hit.terms if hit.tree.operand(each.term) or not each.count]
    rows = [_row(each) for each in shown if each.query_weight or each.count]
    rows += [
        [faint(f"{p.stands_for:,} more"), "", "", "", "", words.number(p.value)]
        for p in parts
        if p.stands_for
    ]
    if parts:
        total: list[Line] = [Span("sum", "strong"), "", "", "", "", score]
        header = ["term", "count", "df", "query weight", "document weight", "contribution"]
        yield Table(header, [*rows, total], numeric=[1, 2, 3, 4, 5], is_attached=True)
        yield Table(["", ""], list(_steps(hit, parts, terms_worked)))
    for each in hit.terms:
        if (
            each.absence
            and each.absence.parameter
            and each.absence.reason not in (hit.reason or "")
        ):
            yield Paragraph(
                [words.term(each.term), f" weighs 0 here because {each.absence.reason}."],
                is_attached=True,
            )


def _row(each: TermScore) -> list[Line]:
    numbers = (each.query_weight, each.document_weight, each.contribution)
    df = "" if each.df is None else f"{each.df:,}"
    return [words.term(each.term), f"{each.count:,}", df, *map(words.number, numbers)]


def _steps(hit: Hit, parts: tuple[Derivation, ...], terms_worked: int) -> Iterator[list[Line]]:
    for length in filter(None, (hit.query_length, hit.document_length)):
        is_unit = words.number(length.value) in ("1", "1.000000")
        yield [
            length.name.replace("_", " "),
            "1, as its weights are normalised" if is_unit else equation(length),
        ]
    shared = {node.name: node for part in parts for node in _shared(part)}
    for name, node in shared.items():
        yield [name, equation(node)]
    for part in parts[:terms_worked]:
        for side in ("query", "document"):
            weight = part.operand(f"{side}_weight")
            if weight and weight.operation:
                yield [
                    [words.term(part.name), f" in the {side}"],
                    _weight(weight, side == "document"),
                ]
        yield [[words.term(part.name), " adds"], equation(part)]


def _shared(part: Derivation) -> Iterator[Derivation]:
    """What every term's contribution has in common, by the name that it is shown under."""
    for side in ("query", "document"):
        weight = part.operand(f"{side}_weight")
        for node in weight.operands if weight else ():
            if node.name in ("norm", "idf_length") and node.operation:
                yield replace(node, name=f"{side} norm")
    yield from filter(None, [part.operand("coord")])


def _weight(weight: Derivation, with_idf: bool) -> list[Inline]:
    raw = weight.operand("raw") or weight
    line: list[Inline] = []
    for stage in raw.operands:
        is_worked = stage.name == "tf" or (stage.name == "idf" and with_idf)
        if is_worked:
            line += [faint(f"{stage.name} "), equation(stage), "; "]
    line.append(equation(raw))
    return line if raw is weight else [*line, "; ", equation(weight)]
