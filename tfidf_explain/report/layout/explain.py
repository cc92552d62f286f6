"""The report of `explain`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from tfidf_explain.commands.explain.explanation import ExplainedCell, ExplainedTerm, Explanation
from tfidf_explain.formula.model import PARAMETERS
from tfidf_explain.phrases import counted
from tfidf_explain.presets import find_preset
from tfidf_explain.presets.sklearn import is_sklearn
from tfidf_explain.report import words
from tfidf_explain.report.blocks import (
    Block,
    Code,
    Controls,
    Heading,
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
from tfidf_explain.report.layout import causes, common, two_terms, working
from tfidf_explain.report.layout.common import code, faint, formula
from tfidf_explain.report.layout.glossary import glossary

_NORMS = ("l2", "l1", None)


def layout(result: Explanation) -> Iterator[Block]:
    """Each cell's verdict, working and causes, and at the end how to make the formulas agree."""
    labels = words.labels_for(result.formulas)
    leading = result.hazards if _may_be_of_tokens(result) else ()
    yield from common.hazards(leading)
    if not result.terms:
        yield Verdict("These documents have no terms to explain.")
    if result.two_terms:
        name = words.document(result.cells[0].doc, result.cells[0].id)
        yield from two_terms.layout(result.two_terms, labels, name)
    told: set[str] = set()
    for term in result.terms:
        if not term.is_found:
            yield _not_found(term)
        in_full = term.cells[: 3 if result.documents_were_asked else 1]
        for cell in in_full:
            yield from _cell(result, cell, labels, told)
        yield from _other_documents(term, term.cells[len(in_full) :], labels)
    yield MarkedDocuments(result.marked)
    yield from _as_queries(result)
    yield from common.what_was_read(result.corpus)
    yield from common.notes(result.notes)
    yield from common.verifications(result.verifications)
    yield from common.hazards(result.hazards[len(leading) :])
    yield from common.fixes(result.fixes, dict(zip(map(str, result.formulas), labels, strict=True)))


def _may_be_of_tokens(result: Explanation) -> bool:
    """Whether a hazard could explain the result: not if only the weighting differs."""
    worked = [each for cell in result.cells for each in cell.derivations]
    found = [cause for each in worked for cause in each.causes]
    return not found or causes.is_of_terms(found) or any(not each.count for each in worked)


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


def _cell(
    result: Explanation, cell: ExplainedCell, labels: Sequence[str], told: set[str]
) -> Iterator[Block]:
    """One cell's blocks. `told` gathers what has been explained, so that each thing is said
    once."""
    reference, *others = cell.derivations
    decimals = words.decimals_for(d.weight for d in (reference, *(o for o in others if o.causes)))
    title = f"{cell.term} in document {cell.doc}"
    yield Verdict(_verdict(cell, labels, decimals), title)
    yield Quote(cell.text)
    yield from common.legend(result.formulas, labels)
    if any(each.count or each.idf for each in cell.derivations) and "symbols" not in told:
        told.add("symbols")
        yield from glossary(result.formulas)
    yield from working.tables(cell.derivations, labels, cell.term, decimals)
    for label, other in zip(labels[1:], others, strict=True):
        yield from common.walk(other.causes, [labels[0], label], "weight", reference.weight, told)
        if other.causes or (len(others) == 1 and other.count):
            yield from common.set_aside(other.set_aside)
        told.update(cause.parameter for cause in other.causes)
        whole = f"{title}, from {labels[0]} to {label}"
        yield from common.waterfall(whole, [labels[0], label], reference.weight, other.causes)
    if _is_about_sklearn(result) and len(cell.switches) > 1:
        yield from _switches(cell)
        yield _range(cell, labels)
    if cell.grid.values > 1:
        yield Controls(title, cell.combinations)


def _is_about_sklearn(result: Explanation) -> bool:
    """Whether to show scikit-learn's switches, which say nothing about another library."""
    presets = [each.origin.preset for each in result.formulas if each.origin]
    books = [name for name in presets if find_preset(name).is_book]
    return len(books) + sum(map(is_sklearn, result.formulas)) == len(result.formulas)


def _verdict(cell: ExplainedCell, labels: Sequence[str], decimals: int) -> list[Inline]:
    others, zeros = cell.derivations[1:], list(_zeros(cell, labels))
    line: list[Inline] = [words.term(cell.term), f" in {words.document(cell.doc, cell.id)} is "]
    values = [Span(words.number(d.weight, decimals), "number") for d in cell.derivations]
    if others and not any(other.causes for other in others):
        return [
            *line,
            values[0],
            " under ",
            *listing(map(formula, labels)),
            ". They agree.",
            *zeros,
        ]
    line += listing([v, " under ", formula(label)] for v, label in zip(values, labels, strict=True))
    if not others and (absence := cell.derivations[0].absence):
        return [*line, f", because {absence.reason}."]
    line.append(".")
    if len(others) == 1:
        return [*line, " ", *causes.named(others[0].causes, others[0].largest_cause), *zeros]
    for label, other in zip(labels[1:], others, strict=True):
        if other.causes:
            how = " most of all in " if other.largest_cause else " in "
            names = (
                [other.largest_cause]
                if other.largest_cause
                else [c.parameter for c in other.causes]
            )
            line += [" ", formula(label), " departs from ", formula(labels[0]), how]
            line += [*listing(map(code, names)), "."]
    return [*line, *zeros]


def _zeros(cell: ExplainedCell, labels: Sequence[str]) -> Iterator[Inline]:
    under: dict[str, list[Line]] = {}
    for label, each in zip(labels, cell.derivations, strict=True):
        if each.absence:
            under.setdefault(each.absence.reason, []).append(formula(label))
    for reason, names in under.items():
        yield from (" It is 0 under ", *listing(names), f" because {reason}.")


def _range(cell: ExplainedCell, labels: Sequence[str]) -> Block:
    span = cell.grid
    line: list[Inline] = [
        f"Over the {span.combinations:,} combinations that ",
        code("grid"),
        " tries",
    ]
    if len({(d.count, d.df) for d in cell.derivations}) > 1:
        line += [" on the tokens of ", formula(labels[-1])]
    return Paragraph([*line, ", it ", *common.spread(span), "."], is_attached=True)


def _switches(cell: ExplainedCell) -> Iterator[Block]:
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
    different = counted(len(cell.switches), "value")
    yield Heading(f"scikit-learn's {total} switch combinations give it {different}", "Switches")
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
        more = counted(term.other_documents, "more document")
        yield Paragraph(f"It is in {more}; --doc shows any of them.", is_attached=bool(cells))
