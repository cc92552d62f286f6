"""The report of `explain`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from tfidf_explain.commands.explain.explanation import ExplainedCell, ExplainedTerm, Explanation
from tfidf_explain.formula.model import PARAMETERS
from tfidf_explain.report import words
from tfidf_explain.report.blocks import (
    Block,
    Code,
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
from tfidf_explain.report.layout import common, working
from tfidf_explain.report.layout.common import code, faint, formula

_NORMS = ("l2", "l1", None)


def layout(result: Explanation) -> Iterator[Block]:
    labels = words.labels_for(result.formulas)
    if not result.terms:
        yield Verdict("These documents have no terms to explain.")
    for term in result.terms:
        if not term.is_found:
            yield _not_found(term)
        in_full = term.cells[: 3 if result.documents_were_asked else 1]
        for cell in in_full:
            yield from _cell(result, cell, labels)
        yield from _other_documents(term, term.cells[len(in_full) :], labels)
    yield MarkedDocuments(result.marked)
    yield from _as_queries(result)
    yield from common.what_was_read(result.corpus)
    yield from common.notes(result.notes)
    yield from common.verifications(result.verifications)
    yield from common.hazards(result.hazards)
    yield from common.fixes(result.fixes, dict(zip(map(str, result.formulas), labels, strict=True)))


def _is_query(term: ExplainedTerm) -> bool:
    """Whether it is several words that no formula counts as one term."""
    is_counted = any(each.count for cell in term.cells for each in cell.derivations)
    return len(term.term.split()) > 1 and not (is_counted or term.other_documents)


def _as_queries(result: Explanation) -> Iterator[Block]:
    for term in filter(_is_query, result.terms):
        yield Paragraph("To score these words as a query, one by one:", "help")
        yield Code(words.command("score", result.corpus, query=term.term, formula=result.formulas))


def _not_found(term: ExplainedTerm) -> Block:
    if _is_query(term):
        return Verdict(
            [words.term(term.term), " is several words, and no document has them as one term."]
        )
    line: list[Inline] = [words.term(term.term), " is in no document, so it weighs 0 everywhere."]
    if term.suggestions:
        line += [" Did you mean ", *listing(map(words.term, term.suggestions), " or "), "?"]
    return Verdict(line)


def _cell(result: Explanation, cell: ExplainedCell, labels: Sequence[str]) -> Iterator[Block]:
    reference, *others = cell.derivations
    decimals = words.decimals_for(d.weight for d in (reference, *(o for o in others if o.causes)))
    yield _verdict(cell, labels, decimals)
    yield Quote(cell.text)
    yield from common.legend(result.formulas, labels)
    yield from working.tables(cell.derivations, labels, cell.term, decimals)
    zeros = [
        (label, d.absence) for label, d in zip(labels, cell.derivations, strict=True) if d.absence
    ]
    for place, (label, absence) in enumerate(zeros):
        line: list[Inline] = ["It is 0 under ", formula(label), f" because {absence.reason}."]
        yield Paragraph(line, is_attached=place > 0)
    for label, other in zip(labels[1:], others, strict=True):
        yield from common.walk(other.causes, [labels[0], label], "weight", reference.weight)
        if other.causes or (len(others) == 1 and other.count):
            yield from common.set_aside(other.set_aside)
        title = f"{cell.term} in document {cell.doc}, from {labels[0]} to {label}"
        yield from common.waterfall(title, [labels[0], label], reference.weight, other.causes)
    yield from _switches(cell)
    span = cell.grid
    line = [f"Over the grid's {span.combinations:,} combinations"]
    if len({(d.count, d.df) for d in cell.derivations}) > 1:
        line += [", on the tokens of ", formula(labels[-1]), ","]
    yield Paragraph([*line, " it ", *common.spread(span), "."], is_attached=bool(cell.switches))


def _verdict(cell: ExplainedCell, labels: Sequence[str], decimals: int) -> Block:
    others = cell.derivations[1:]
    line: list[Inline] = [words.term(cell.term), f" in {words.document(cell.doc, cell.id)} is "]
    values = [Span(words.number(d.weight, decimals), "number") for d in cell.derivations]
    if others and not any(other.causes for other in others):
        line += [values[0], " under ", *listing(map(formula, labels)), ". They agree."]
        return Verdict(line)
    line += listing([v, " under ", formula(label)] for v, label in zip(values, labels, strict=True))
    line += [". ", *common.causes_sentence(others[0].causes)] if len(others) == 1 else ["."]
    return Verdict(line)


def _switches(cell: ExplainedCell) -> Iterator[Block]:
    if not cell.switches:
        return
    decimals = words.decimals_for(group.weight for group in cell.switches)
    by_switches: dict[tuple[str, str], dict[object, str]] = {}
    for group in cell.switches:
        for s in group.settings:
            tf = "binary" if s["binary"] else "sublinear_tf" if s["sublinear_tf"] else ""
            idf = (
                "use_idf=False" if not s["use_idf"] else "smooth_idf=False" * (not s["smooth_idf"])
            )
            by_switches.setdefault((tf, idf), {})[s["norm"]] = words.number(group.weight, decimals)
    alike: dict[tuple[str, ...], list[str]] = {}
    for tf in ("", "sublinear_tf", "binary"):
        for idf in ("", "smooth_idf=False", "use_idf=False"):
            values = tuple(by_switches[tf, idf][norm] for norm in _NORMS)
            alike.setdefault(values, []).append(", ".join(filter(None, (tf, idf))) or "defaults")
    total = sum(len(group.settings) for group in cell.switches)
    different = words.counted(len(cell.switches), "value")
    yield Paragraph(
        Span(f"scikit-learn's {total} switch combinations give it {different}", "strong")
    )
    if len(cell.switches) > 1:
        rows: list[list[Line]] = [
            [[names[0], faint(f" (and {len(names) - 1} alike)" * (len(names) > 1))], *values]
            for values, names in alike.items()
        ]
        header = ["", *(f"norm={norm!r}" for norm in _NORMS)]
        yield Table(header, rows, numeric=[1, 2, 3], is_attached=True)


def _side_by_side(labels: Sequence[str]) -> list[list[int]]:
    """As many formulas to a table as fit, since a column of numbers never wraps."""
    tables: list[list[int]] = [[]]
    for place in range(len(labels)):
        if sum(max(len(labels[n]), 9) + 2 for n in (*tables[-1], place)) > common.ROOM_FOR_NUMBERS:
            tables.append([])
        tables[-1].append(place)
    return tables


def _other_documents(
    term: ExplainedTerm, cells: Sequence[ExplainedCell], labels: Sequence[str]
) -> Iterator[Block]:
    for some in _side_by_side(labels) if cells else ():
        has_causes = some != [0]
        rows: list[list[Line]] = []
        for cell in cells:
            shown = [cell.derivations[place] for place in some]
            causes = {cause.parameter for d in shown for cause in d.causes}
            decimals = words.decimals_for(
                d.weight for d in (cell.derivations[0], *(each for each in shown if each.causes))
            )
            weights = [words.number(d.weight, decimals) for d in shown]
            why = listing((code(name) for name in PARAMETERS if name in causes), ", ")
            row: list[Line] = [words.document(cell.doc, cell.id), *weights]
            rows.append(row + [why or faint("none")] * has_causes)
        header: list[Line] = [[words.term(term.term), " in"], *(formula(labels[n]) for n in some)]
        yield Table(header + ["causes"] * has_causes, rows, numeric=range(1, len(some) + 1))
    if term.other_documents:
        more = words.counted(term.other_documents, "more document")
        yield Paragraph(f"It is in {more}; --doc shows any of them.", is_attached=bool(cells))
