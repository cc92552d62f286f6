"""The report of `score --explanation`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from tfidf_explain.commands.score.engine.result import (
    EngineClause,
    EngineDifference,
    EngineExplanation,
    EngineExplanations,
)
from tfidf_explain.commands.score.engine.wording import brief, numbers
from tfidf_explain.phrases import counted
from tfidf_explain.report import words
from tfidf_explain.report.blocks import (
    Block,
    Heading,
    Inline,
    Line,
    Paragraph,
    Span,
    Table,
    Verdict,
    Waterfall,
    listing,
)
from tfidf_explain.report.layout.common import code, faint, formula
from tfidf_explain.report.layout.equations import equation
from tfidf_explain.weighting.derivation import Derivation

_HITS, _WORKED_HITS, _CLAUSES, _WORKED_TERMS, _TOTALS, _FINDINGS = 10, 2, 40, 8, 12, 20
_COUNTS = ("count", "length", "avg_length", "df", "N")
_WARNINGS = ("does-not-add-up", "score-not-explained", "per-shard-statistics")
_NOTES = {
    "counted": "",
    "lost to max": "lost to a max",
    "lost to min": "lost to a min",
    "inside trusted": "in the part above",
    "trusted": "taken on trust",
    "filter": "only filters",
    "multiplier": "multiplies",
}


def layout(result: EngineExplanations) -> Iterator[Block]:
    """The verdict, why the scores differ, each score's clauses and working, then the findings."""
    explanations = result.explanations
    shown, is_alone = explanations[:_HITS], len(explanations) == 1
    yield Verdict(_verdict_of_one(explanations[0]) if is_alone else _verdict_of_several(result))
    if not is_alone:
        yield _ranking(shown)
        yield from _left_out(len(explanations) - _HITS, "explanation")
    for difference in result.differences[: _HITS - 1]:
        yield from _difference(difference, explanations)
    for place, each in enumerate(shown):
        if each.clauses and not is_alone:
            yield Heading(_opening(each.label))
        yield from _clauses(each)
        if place < (_WORKED_HITS if len(explanations) <= _WORKED_HITS else 1):
            yield from _working(each)
    for finding in result.findings[:_FINDINGS]:
        label = "warning" if finding.name in _WARNINGS else "note"
        yield Paragraph([code(finding.name), ": ", finding.message], label)
        if finding.fix:
            yield Paragraph(finding.fix, "help", is_attached=True)
    yield from _left_out(len(result.findings) - _FINDINGS, "finding")


def _opening(label: str) -> str:
    return label[0].upper() + label[1:]


def _number(value: float) -> Span:
    return Span(words.number(value), "number")


def _short(value: float) -> str:
    text = words.number(value)
    return text.rstrip("0").removesuffix(".") if "." in text and "e" not in text else text


def _left_out(how_many: int, noun: str) -> Iterator[Block]:
    if how_many > 0:
        line = f"Not shown: {counted(how_many, noun)}. The JSON has them all."
        yield Paragraph(faint(line), is_attached=True)


def _verdict_of_one(each: EngineExplanation) -> list[Inline]:
    line: list[Inline] = [_opening(each.label), " scores ", _number(each.score)]
    if not each.agrees:
        line += [", but its explanation ", Span("does not add up", "bad")]
        if each.recomputed is not None:
            line += [". Its counts give ", _number(each.recomputed)]
    elif not each.matched:
        line.append(", because it does not match the query")
    elif each.recomputed is None or (each.trusted and not each.formula):
        line.append(", which is taken on trust: it cannot be recomputed from what is shown")
    else:
        line.append(
            f", and its {'counts' if each.formula else 'clauses'} give the same, within rounding"
        )
        if each.trusted:
            line.append(f", with {counted(len(each.trusted), 'part', True)} taken on trust")
    return [*line, ".", *_formulas([each])]


def _verdict_of_several(result: EngineExplanations) -> list[Inline]:
    explanations = result.explanations
    a, b = explanations[:2]
    line: list[Inline] = [_opening(a.label), " scores ", _number(a.score)]
    line += [f" and {b.label} scores ", _number(b.score)]
    if main := result.differences[0].main_reason:
        line += [". The main reason is ", code(main.name), f": {main.detail}"]
    if any(finding.name == "per-shard-statistics" for finding in result.findings):
        line += [". The hits were scored with ", Span("different statistics", "warning")]
    if wrong := sum(not each.agrees for each in explanations):
        verb = "does" if wrong == 1 else "do"
        line += [". ", Span(f"{wrong} of the {len(explanations)} {verb} not add up", "bad")]
    elif any(each.trusted for each in explanations):
        line.append(". Some parts are taken on trust, and the rest follows from the counts")
    else:
        line.append(". Each score follows from its counts")
    return [*line, ".", *_formulas(explanations)]


def _formulas(explanations: Sequence[EngineExplanation]) -> list[Inline]:
    names = list(dict.fromkeys(each.formula for each in explanations if each.formula))
    if not names:
        return []
    opening = " The formulas include " if names[1:] else " The formula is "
    return [opening, *listing(map(formula, names[:3])), "."]


def _ranking(explanations: Sequence[EngineExplanation]) -> Table:
    has_sources = len({each.source for each in explanations}) > 1
    rows = [
        [
            each.label,
            words.number(each.score),
            "on trust" if each.recomputed is None else words.number(each.recomputed),
            words.clipped(" ".join(filter(None, [each.source * has_sources, each.shard])), 120),
        ]
        for each in explanations
    ]
    return Table(["", "score", "recomputed", "from" * any(row[3] for row in rows)], rows, (1, 2))


def _difference(
    difference: EngineDifference, explanations: Sequence[EngineExplanation]
) -> Iterator[Block]:
    a, b = explanations[difference.a].label, explanations[difference.b].label
    if not difference.reasons:
        yield Paragraph(f"{_opening(a)} and {b} come to the same score.")
        return
    yield Heading(f"From {a} to {b}")
    rows: list[list[Line]] = [["", faint(a), "", words.number(difference.start)]]
    for reason in difference.reasons:
        change = "+" * (reason.change > 0) + words.number(reason.change)
        rows.append([code(reason.name), reason.detail, change, words.number(reason.score)])
    yield Table(["reason", "what differs", "change", "score"], rows, (2, 3), is_attached=True)
    if difference.a == 0:
        if difference.reasons[1:]:
            yield Paragraph(faint("The sizes depend on the order of the steps."), is_attached=True)
        steps = [(reason.name, reason.score) for reason in difference.reasons]
        yield Waterfall("score", [(a, difference.start), *steps], b)


def _clauses(each: EngineExplanation) -> Iterator[Block]:
    if not each.matched and not any(clause.kind == "term" for clause in each.clauses):
        return
    kept = {id(c) for c in sorted(each.clauses, key=lambda c: -abs(c.contribution))[:_CLAUSES]}
    rows: list[list[Line]] = [_row(clause) for clause in each.clauses if id(clause) in kept]
    if each.recomputed is not None and len(rows) > 1:
        rows.append(["", faint("score"), "", _number(each.recomputed), ""])
    yield Table(["field", "term", "weight", "adds", ""], rows, (2, 3))
    yield from _left_out(len(each.clauses) - _CLAUSES, "smaller clause")


def _row(clause: EngineClause) -> list[Line]:
    is_term, is_multiplier = clause.kind == "term", clause.kind == "multiplier"
    notes = [clause.outcome] if is_term else [clause.kind, clause.outcome]
    if clause.kind == "no match":
        notes = []
    if is_term and not clause.formula:
        notes.insert(0, "trusted")
    return [
        brief(clause.field, 30),
        words.term(clause.term) if is_term else brief(clause.term),
        "× " * is_multiplier + words.number(clause.value),
        "" if is_multiplier else words.number(clause.contribution),
        faint(", ".join(filter(None, (_NOTES.get(note, note) for note in notes)))),
    ]


def _working(each: EngineExplanation) -> Iterator[Block]:
    terms = [clause for clause in each.clauses if clause.formula]
    distinct = {(c.field, c.term, c.value): c for c in sorted(terms, key=lambda c: -c.contribution)}
    for clause in list(distinct.values())[:_WORKED_TERMS]:
        counts = clause.counts or {}
        given = ", ".join(f"{name} {numbers(counts[name])}" for name in _COUNTS if name in counts)
        label = ":".join(filter(None, [clause.field, clause.term]))
        yield Paragraph([words.term(label), " has ", given])
        if clause.working:
            yield _equations(_steps(clause.working))
    yield from _left_out(len(distinct) - _WORKED_TERMS, "smaller term")
    totals = [total for total in each.totals[-_TOTALS:] if len(total.operands) <= _CLAUSES]
    if totals:
        yield Paragraph("The clauses together")
        names = ["score" if total is each.totals[-1] else "" for total in totals]
        yield _equations(list(zip(names, totals, strict=True)))


def _steps(weight: Derivation) -> list[tuple[str, Derivation]]:
    steps: dict[tuple[str, float], Derivation] = {}
    for factor in weight.operands:
        parts = factor.operands[:_WORKED_TERMS] if factor.operation == "sum" else ()
        steps |= {(step.name, step.value): step for step in (*parts, factor) if step.operation}
    return [*((step.name, step) for step in steps.values()), ("weight", weight)]


def _equations(steps: Sequence[tuple[str, Derivation]]) -> Table:
    rows: list[list[Line]] = []
    for name, step in steps:
        symbols = " × ".join(operand.name for operand in step.operands) + " = "
        rows.append([faint(name), [symbols * (name == "weight"), equation(step, _short)]])
    return Table(["", ""], rows, is_attached=True)
