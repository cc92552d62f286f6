"""One document's score under one formula: each term's contribution, and the weights behind it."""

from __future__ import annotations

from collections.abc import Iterator

from tfidf_explain.commands.score.hits import Hit, TermScore
from tfidf_explain.report import words
from tfidf_explain.report.blocks import Block, Heading, Line, Paragraph, Quote, Span, Table
from tfidf_explain.report.layout import working
from tfidf_explain.report.layout.common import faint, formula
from tfidf_explain.report.layout.equations import equation
from tfidf_explain.weighting.derivation import Derivation


def worked_score(hit: Hit, label: str, terms_worked: int, is_first: bool) -> Iterator[Block]:
    """A row for each term, adding up to the score, and then the working of the largest."""
    assert hit.tree is not None
    name, parts = words.document(hit.doc, hit.id), hit.tree.operands
    shard = f", on shard {hit.shard}" * (hit.shard is not None)
    score = Span(words.number(hit.score), "number")
    title: Line = [f"D{name[1:]} under ", formula(label), f"{shard}: {hit.tree.meaning} is ", score]
    yield Heading(title, f"Document {hit.doc}")
    if is_first:
        yield Quote(hit.text)
    if hit.reason:
        yield Paragraph(f"That is because {hit.reason}.", is_attached=True)
    if parts:
        yield from _contributions(hit, hit.tree)
    for each in hit.terms:
        absence = each.absence
        if absence and absence.parameter and absence.reason not in (hit.reason or ""):
            line: Line = [words.quoted(each.term), f" weighs 0 here because {absence.reason}."]
            yield Paragraph(line, is_attached=True)
    lengths = _lengths(hit) if parts else {}
    for part in [part for part in parts[:terms_worked] if part.value] or parts[:1]:
        yield from _term(part, lengths)
        lengths = {}


def _contributions(hit: Hit, tree: Derivation) -> Iterator[Block]:
    shown = [each for each in hit.terms if tree.operand(each.term) or not each.count]
    rows = [_row(each) for each in shown if each.query_weight or each.count]
    for part in tree.operands:
        if part.stands_for:
            rows.append(
                [faint(f"{part.stands_for:,} more"), "", "", "", "", words.number(part.value)]
            )
    header = ["term", "count", "df", "query weight", "document weight", "adds"]
    yield Table(header, rows, numeric=[1, 2, 3, 4, 5])
    if len(tree.operands) > 1:
        yield Paragraph(["Together: ", equation(tree)], is_attached=True)


def _row(each: TermScore) -> list[Line]:
    numbers = (each.query_weight, each.document_weight, each.contribution)
    df = "" if each.df is None else f"{each.df:,}"
    return [words.term(each.term), f"{each.count:,}", df, *map(words.number, numbers)]


def _lengths(hit: Hit) -> dict[str, Line]:
    """Each side's length, where the score is a cosine."""
    return {
        side: "1, after the norm"
        if words.number(length.value) in ("1", "1.000000")
        else equation(length)
        for side, length in (("query", hit.query_length), ("document", hit.document_length))
        if length
    }


def _term(part: Derivation, lengths: dict[str, Line]) -> Iterator[Block]:
    term = words.quoted(part.name)
    weights = {side: part.operand(f"{side}_weight") for side in ("document", "query")}
    columns = {
        side: _stages(weight) | {"vector length": lengths.get(side, "")}
        for side, weight in weights.items()
        if weight and (weight.operation or side in lengths)
    }
    if columns:
        header: list[Line] = [term, *(f"in the {side}" for side in columns)]
        yield working.side_by_side(header, list(columns.values()))
    if coord := part.operand("coord"):
        found = "coord, the share of the query's words that the document has, is "
        yield Paragraph([found, equation(coord), "."], is_attached=True)
    rule = "query weight × document weight"
    rule += ", over the two lengths" * bool(part.operand("query_length"))
    rule += ", times coord" * bool(coord)
    rule += ", times 0 as a word is missing" * bool(part.operand("matches"))
    yield Paragraph([term, f" adds {rule}: ", equation(part)], is_attached=bool(columns))


def _stages(weight: Derivation) -> dict[str, Line]:
    """A weight's working, under the names of the rows that show it."""
    raw = weight.operand("raw") or weight
    tf, idf, length = raw.operand("tf"), raw.operand("idf"), weight.operand("idf_length")
    norm = weight.operand("norm")
    return {
        "tf": working.stage(tf) if tf else "",
        "idf": working.stage(idf) if idf else "",
        "length of idfs": equation(length) if length else "",
        "raw weight": equation(raw) if norm else "",
        "norm": working.stage(norm) if norm else "",
        "weight": equation(weight),
    }
