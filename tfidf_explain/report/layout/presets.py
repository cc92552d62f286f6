"""The report of `formulas`."""

from __future__ import annotations

from collections.abc import Iterator

from tfidf_explain.formula.expression import Expression
from tfidf_explain.formula.model import Formula
from tfidf_explain.formula.notation import Notation, literal
from tfidf_explain.formula.values import Cut
from tfidf_explain.presets.description import Description, Formulas
from tfidf_explain.report.blocks import Block, Heading, Line, Paragraph, Table, Verdict
from tfidf_explain.report.layout.common import code, faint, formula

_ALTERNATIVES_SHOWN = 5


def layout(result: Formulas) -> Iterator[Block]:
    """A table of all presets, or one of them in detail."""
    if result.in_detail:
        yield from _detail(result.formulas[0])
        return
    rows: list[list[Line]] = [
        [formula(each.name), *map(code, weighting_of(each.formula))] for each in result.formulas
    ]
    yield Table(["formula", "tf", "idf", "norm"], rows)
    line: Line = [code("tfidf-explain formulas NAME"), " shows one's tokens, arguments and traps."]
    yield Paragraph(line, "help")


def weighting_of(each: Formula) -> tuple[str, str, str]:
    """A formula's tf, idf and norm, short enough for a table: BM25's tf goes by its name."""
    notation = Notation(each.log_base)
    tf = f"BM25, k1={each.k1:g}" if each.uses("k1") else notation.write(each.tf)
    tf += f", ×{literal(each.boost)}" * (each.boost != 1)
    idf = notation.write(each.idf) if isinstance(each.idf, Expression) else "none"
    idf += f" + {literal(each.idf_offset)}" * bool(each.idf and each.idf_offset)
    norm = notation.write(each.norm) if each.norm else "none"
    return tf, idf + ", floored" * bool(each.idf_floor), norm + " of tf" * each.norm_before_idf


def _detail(each: Description) -> Iterator[Block]:
    yield Verdict([formula(each.formula), f": {each.summary}."])
    yield Paragraph(faint(f"Checked against: {each.checked}."), is_attached=True)
    cut = each.formula.token_pattern
    rows: list[list[Line]] = []
    for place, step in enumerate(each.pipeline):
        is_first = not place or each.pipeline[place - 1].stage != step.stage
        meaning = (
            cut.value
            if step.parameter == "token_pattern" and isinstance(cut, Cut)
            else step.meaning
        )
        rows.append([step.stage * is_first, step.parameter, code(step.value), faint(meaning)])
    yield Table(["stage", "parameter", "value", ""], rows)
    if each.arguments:
        rows = []
        for argument in each.arguments:
            usual = argument.alternatives[:_ALTERNATIVES_SHOWN]
            more = ", …" * (len(argument.alternatives) > len(usual))
            rows.append([argument.name, code(argument.default), faint(", ".join(usual) + more)])
        yield Table(["argument", "default", "for example"], rows)
    if each.refused:
        yield Paragraph(f"Not modelled, and refused: {', '.join(each.refused)}.")
    yield Heading("Traps")
    for trap in each.traps:
        yield Paragraph(trap, "note", is_attached=True)
