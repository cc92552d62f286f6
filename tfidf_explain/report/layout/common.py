"""Blocks that several reports share: the walk, the fix, and the closing notes."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

from tfidf_explain.commands.explain.combinations import Range
from tfidf_explain.compare.fixes import Fix
from tfidf_explain.compare.proof import Cause, SetAside
from tfidf_explain.formula.model import PARAMETERS, Formula
from tfidf_explain.hazards.mentions import Mention
from tfidf_explain.models.verification import Verification
from tfidf_explain.report import words
from tfidf_explain.report.blocks import (
    Bar,
    Block,
    Code,
    Inline,
    Line,
    Paragraph,
    Span,
    Table,
    Waterfall,
    listing,
)
from tfidf_explain.weighting.summary import CorpusSummary

ROOM_FOR_NUMBERS = 46
"""Of 80 columns, what a table can give to weights under their formulas' names."""

_PASTED_CHARACTERS = 10_000  # room for a stop list, but not for a vocabulary
# They matter only with `fit` or with tokens, and otherwise would be named in most reports.
_SELDOM_IN_PLAY = ("unseen", "stop_given_tokens", "lowercase_given_tokens")


def formula(name: object) -> Span:
    return Span(words.clipped(str(name), 300), "formula")


def code(text: str) -> Span:
    return Span(text, "code")


def faint(text: str) -> Span:
    return Span(text, "faint")


def weighted(term: str, value: str, role: str) -> Span:
    """Kept on one line, unless a column would then have to fold the number."""
    return Span(f"{words.term(term).text} {value}", role, is_unbroken=len(term) <= 9)


def legend(sides: Sequence[Formula | str], labels: Sequence[str]) -> Iterator[Block]:
    for side, label in zip(sides, labels, strict=True):
        if label != str(side):
            yield Paragraph([formula(label), " is ", formula(side)], is_attached=True)


def bars(values: Sequence[float]) -> list[Bar]:
    sizes = [abs(value) if math.isfinite(value) else 0 for value in values]
    return [Bar(size / max(sizes) if size else 0) for size in sizes]


def spread(span: Range) -> list[Inline]:
    lowest, highest = (Span(words.number(end), "number") for end in (span.lowest, span.highest))
    if span.values <= 1:
        return ["is ", lowest]
    return [f"takes {span.values:,} values, from ", lowest, " to ", highest]


def causes_sentence(causes: Sequence[Cause]) -> list[Inline]:
    if len(causes) == 1:
        return ["One parameter causes it: ", code(causes[0].parameter), "."]
    return [f"{words.counted(len(causes), 'parameter', in_words=True).capitalize()} cause it."]


def walk(
    causes: Sequence[Cause], sides: Sequence[str], title: str, start: float | None = None
) -> Iterator[Block]:
    """A row for each step: its weight, given a `start`, or else the share of cells it moves."""
    if not causes:
        return
    if start is None:
        values = [cause.share or 0.0 for cause in causes]
        shown, drawn = list(map(words.percent, values)), list(map(Bar, values))
    else:
        values = [cause.weight or 0.0 for cause in causes]
        decimals = words.decimals_for([start, *values])
        shown, drawn = [words.number(value, decimals) for value in values], bars(values)
    libraries = list(dict.fromkeys(each.library for cause in causes for each in cause.wordings))
    changes = [f"{words.clipped(c.before, 90)} → {words.clipped(c.after, 90)}" for c in causes]
    # With two libraries' words as well, a row would not fit 80 columns.
    is_roomy = all(len(cause.wordings) <= 1 for cause in causes)
    yield Paragraph(
        [Span("From ", "strong"), formula(sides[0]), Span(" to ", "strong"), formula(sides[1])]
    )
    header: list[Line] = ["step", "change", title, ""]
    rows: list[list[Line]] = [
        [code(cause.parameter), change, value, bar]
        for cause, change, value, bar in zip(causes, changes, shown, drawn, strict=True)
    ]
    if libraries and is_roomy:
        header.append(f"in {libraries[0]}")
        for row, cause in zip(rows, causes, strict=True):
            row += _wordings(cause)
    yield Table(header, rows, numeric=[2], is_attached=True)
    before = [0.0] * len(values) if start is None else [start, *values[:-1]]
    steps = zip(causes, before, values, strict=True)
    if still := [code(c.parameter) for c, a, b in steps if math.isclose(a, b, rel_tol=1e-13)]:
        later = f" matter{'s' * (len(still) == 1)} only once a later step is taken."
        yield Paragraph([*listing(still), later], is_attached=True)
    if not is_roomy:
        yield Table(
            ["to match the other", *map(formula, sides)],
            [[code(cause.parameter), *_wordings(cause)] for cause in causes],
        )


def _wordings(cause: Cause) -> list[Line]:
    return [(code if w.has_switch else faint)(words.clipped(w.text, 90)) for w in cause.wordings]


def waterfall(
    title: str, sides: Sequence[str], start: float, causes: Sequence[Cause]
) -> Iterator[Block]:
    if causes:
        steps = [(cause.parameter, cause.weight or 0.0) for cause in causes]
        yield Waterfall(title, [(sides[0], start), *steps], sides[1])


def set_aside(idle: Sequence[SetAside]) -> Iterator[Block]:
    plain: list[Line] = []
    cancelled: dict[str, list[Span]] = {}
    for each in idle:
        if each.repeats or each.parameter in _SELDOM_IN_PLAY:
            continue
        if each.cancelled_by:
            cancelled.setdefault(each.cancelled_by, []).append(code(each.parameter))
        else:
            plain.append([code(each.parameter), f" ({PARAMETERS[each.parameter].meaning})"])
    plain += [[*listing(names), f" (cancelled by {cause})"] for cause, names in cancelled.items()]
    if plain:
        last = ", and " if any(len(names) > 1 for names in cancelled.values()) else " and "
        line = ["Also different, with no effect here: ", *listing(plain, last), "."]
        yield Paragraph(line, is_attached=True)
    for each in idle:
        if each.repeats:
            line = [
                code(each.parameter),
                " would only do what ",
                code(each.repeats),
                " already does.",
            ]
            yield Paragraph(line, is_attached=True)


def fixes(found: Sequence[Fix], labels: dict[str, str]) -> Iterator[Block]:
    for fix in found:
        if fix.side.text == fix.target.text:
            continue  # two fitted models: only fitting them alike can help, as the causes say
        side, target = (formula(labels.get(f.text, f.text)) for f in (fix.side, fix.target))
        lacking = listing(map(code, fix.no_switch), " or ")
        if fix.formula:
            steps: list[Line] = []
            if fix.arguments:
                steps.append(["set ", code(words.clipped(fix.arguments, 200))])
            if "fit" in fix.provided:
                steps.append("fit it on the same documents")
            if others := [code(name) for name in fix.provided if name != "fit"]:
                steps.append(["prepare its input the same way (", *listing(others), ")"])
            steps = steps or ["use its own arguments alone"]
            opening: list[Inline] = ["To get the numbers of ", target, " from ", side, ", "]
            yield Paragraph([*opening, *listing(steps), ":"], "help")
            yield Code(words.clipped(fix.formula.text, _PASTED_CHARACTERS), "python")
        elif fix.code:
            opening = [f"{fix.library} has no switch for ", *lacking, ". "] if lacking else []
            yield Paragraph([*opening, "This gives the numbers of ", target, ":"], "help")
            yield Code(fix.code, "python")
        else:
            why = [f": {fix.library} has no switch for ", *lacking] if lacking else []
            line = ["No setting of ", side, " gives the numbers of ", target, *why, "."]
            yield Paragraph(line, "help")


def verifications(checks: Sequence[Verification]) -> Iterator[Block]:
    for check in checks:
        if check.finding:
            yield Paragraph([formula(check.formula), f": {check.finding}."], "error")
        else:
            cells = words.counted(check.cells_compared, "cell")
            yield Paragraph(
                [
                    Span("Verified: ", "good"),
                    f"the installed {check.library} agrees with ",
                    formula(check.formula),
                    f" on {cells}; the largest gap is {words.rough(check.max_error)}.",
                ]
            )


def hazards(found: Sequence[Mention]) -> Iterator[Block]:
    for each in found:
        line: Line = [
            "Under ",
            formula(each.formula),
            f", {each.message} ",
            faint(f"[{each.rule}]"),
        ]
        yield Paragraph(line, "warning")


def notes(lines: Sequence[str]) -> Iterator[Block]:
    for place, line in enumerate(lines):
        yield Paragraph(line, "note", is_attached=place > 0)


def what_was_read(corpus: CorpusSummary) -> Iterator[Block]:
    yield Paragraph(faint(words.what_was_read(corpus)))
