"""Blocks that several reports share: the walk, the fix, and the closing notes."""

from __future__ import annotations

import math
import re
from collections.abc import Collection, Iterator, Sequence
from itertools import compress, pairwise

from tfidf_explain.commands.explain.combinations import Range
from tfidf_explain.compare.advice.wordings import Wording
from tfidf_explain.compare.fixes import Fix
from tfidf_explain.compare.proof import Cause, SetAside
from tfidf_explain.formula.model import Formula
from tfidf_explain.hazards.mentions import Mention
from tfidf_explain.models.idf_moves import IdfMove
from tfidf_explain.models.verification import Verification
from tfidf_explain.phrases import counted
from tfidf_explain.report import meanings, words
from tfidf_explain.report.blocks import (
    Bar,
    Block,
    Code,
    Heading,
    Inline,
    Line,
    Paragraph,
    Span,
    Table,
    Waterfall,
    listing,
)
from tfidf_explain.report.layout.causes import described
from tfidf_explain.weighting.summary import CorpusSummary

ROOM_FOR_NUMBERS = 46
"""Of 80 columns, what a table can give to weights under their formulas' names."""

_PASTED_CHARACTERS = 10_000  # room for a stop list, but not for a vocabulary
_TERMS_NAMED = 3
_STRING = r"""r?'(?:[^'\\]|\\.)*'|r?"(?:[^"\\]|\\.)*\""""
_LONG_VALUE = re.compile(rf"(?:{_STRING})(?:, (?:{_STRING}))*")
# They matter only with `fit` or with tokens, and otherwise would be named in most reports.
_SELDOM_IN_PLAY = ("unseen", "stop_given_tokens", "lowercase_given_tokens")


def formula(name: object) -> Span:
    """A formula's text or label."""
    return Span(words.clipped(str(name), 300), "formula")


def code(text: str) -> Span:
    """A name or value as it is typed."""
    return Span(text, "code")


def faint(text: str) -> Span:
    """Text of less importance."""
    return Span(text, "faint")


def legend(sides: Sequence[Formula | str], labels: Sequence[str]) -> Iterator[Block]:
    """What each short label stands for."""
    for side, label in zip(sides, labels, strict=True):
        if label != str(side):
            yield Paragraph([formula(label), " is ", formula(side)], is_attached=True)


def bars(values: Sequence[float]) -> list[Bar]:
    """A bar for each value, in proportion to the largest."""
    sizes = [abs(value) if math.isfinite(value) else 0 for value in values]
    return [Bar(size / max(sizes) if size else 0) for size in sizes]


def spread(span: Range) -> list[Inline]:
    """The words for a range of weights."""
    lowest, highest = (Span(words.number(end), "number") for end in (span.lowest, span.highest))
    if span.values <= 1:
        return ["is ", lowest]
    return [f"takes {span.values:,} values, from ", lowest, " to ", highest]


def walk(
    causes: Sequence[Cause],
    sides: Sequence[str],
    title: str = "weight",
    start: float | None = None,
    told: Collection[str] = (),
) -> Iterator[Block]:
    """The steps from one formula to the other, what each cause does, and each library's switches.

    Given a `start`, a step shows its value under `title`, and otherwise the share of cells that it
    changes. Causes that are `told` already get no sentence.
    """
    if not causes:
        return
    rows: list[list[Line]] = [
        [
            code(c.parameter),
            listing((code(words.clipped(v, 90)) for v in (c.before, c.after)), " → "),
        ]
        for c in causes
    ]
    if start is None:
        title, values = "cells changed", [cause.share or 0.0 for cause in causes]
        shown, drawn = list(map(words.percent, values)), list(map(Bar, values))
        is_still = [not share for share in values]
    else:
        values = [start, *(cause.weight or 0.0 for cause in causes)]
        shown = [words.number(value, words.decimals_for(values)) for value in values]
        is_still = [math.isclose(a, b, rel_tol=1e-13) for a, b in pairwise(values)]
        rows, drawn = [[faint("start"), formula(sides[0])], *rows], bars(values)
    stepwise = ", one change at a time" * (len(causes) > 1)
    yield Heading(["From ", formula(sides[0]), " to ", formula(sides[1]), stepwise], "Causes")
    rows = [[*row, value, bar] for row, value, bar in zip(rows, shown, drawn, strict=True)]
    yield Table(["step", "change", title, ""], rows, numeric=[2], is_attached=True)
    if still := [code(cause.parameter) for cause in compress(causes, is_still)]:
        later = f" matter{'s' * (len(still) == 1)} only once a later step is taken."
        yield Paragraph([*listing(still), later], is_attached=True)
    yield from described([cause for cause in causes if cause.parameter not in told])
    yield from _switches(causes, sides)


def _switches(causes: Sequence[Cause], sides: Sequence[str]) -> Iterator[Block]:
    """For each library, what would give it the other side's value at each step."""
    columns = [
        column
        for column in zip(*(cause.wordings for cause in causes), strict=True)
        if any(wording.setting for wording in column)
    ]
    if not columns:
        return
    room = (76 - max(len(cause.parameter) for cause in causes)) // len(columns) - 2
    header: list[Line] = ["cause"]
    for place, column in enumerate(columns):
        here, there = sides if column[0].is_forward else reversed(sides)
        header.append(["or " * place + "in ", formula(here), ", to match ", formula(there)])
    rows: list[list[Line]] = [
        [code(cause.parameter), *(_wording(column[row], room) for column in columns)]
        for row, cause in enumerate(causes)
        if any(column[row].setting for column in columns)
    ]
    yield Table(header, rows)


def _wording(wording: Wording, room: int) -> Line:
    """A library's setting as a table cell. A long value is elided, since it must not be broken."""
    setting = wording.setting
    if len(setting) > room:
        setting = _LONG_VALUE.sub(lambda m: "…" if len(m[0]) > room // 2 else m[0], setting)
    role = "code" if wording.has_switch else "faint"
    return [
        Span(setting, role, len(setting) <= room),
        faint(f" ({wording.caveat})" * bool(wording.caveat)),
    ]


def waterfall(
    title: str, sides: Sequence[str], start: float, causes: Sequence[Cause]
) -> Iterator[Block]:
    """The walk as a figure."""
    if causes:
        steps = [(cause.parameter, cause.weight or 0.0) for cause in causes]
        yield Waterfall(title, [(sides[0], start), *steps], sides[1])


def set_aside(idle: Sequence[SetAside]) -> Iterator[Block]:
    """The parameters that differ to no effect."""
    plain: list[Line] = []
    cancelled: dict[str, list[Span]] = {}
    for each in idle:
        if each.repeats or each.parameter in _SELDOM_IN_PLAY:
            continue
        if each.cancelled_by:
            cancelled.setdefault(each.cancelled_by, []).append(code(each.parameter))
        else:
            plain.append([code(each.parameter), f" ({meanings.phrase(each.parameter)})"])
    plain += [[*listing(names), f" (cancelled by {cause})"] for cause, names in cancelled.items()]
    if plain:
        last = ", and " if any(len(names) > 1 for names in cancelled.values()) else " and "
        line = ["Also different, with no effect here: ", *listing(plain, last), "."]
        yield Paragraph(line)
    for each in idle:
        if each.repeats:
            line = [
                code(each.parameter),
                " would only do what ",
                code(each.repeats),
                " already does.",
            ]
            yield Paragraph(line, is_attached=bool(plain))


def fixes(found: Sequence[Fix], labels: dict[str, str]) -> Iterator[Block]:
    """Each fix with its code, or a note that none was found."""
    for fix in found:
        if fix.side.text == fix.target.text:
            continue  # two fitted models: only fitting them alike can help, as the causes say
        side, target = (formula(labels.get(f.text, f.text)) for f in (fix.side, fix.target))
        lacking = listing(map(code, fix.no_switch), " or ")
        why = [f"{fix.library} has no switch for ", *lacking, ". "] if lacking else []
        if not (fix.formula or fix.snippet):
            line = [*why, "No way was found to get the numbers of ", target, " from ", side, "."]
            yield Paragraph(line, "note")
            continue
        opening = why if fix.code and not fix.formula else []
        yield Paragraph([*opening, *_promise(fix, side, target)], "help")
        if fix.snippet and len(fix.snippet) <= _PASTED_CHARACTERS:
            yield Code(fix.snippet, fix.language or "python")


def _promise(fix: Fix, side: Span, target: Span) -> list[Inline]:
    left = [code(name) for name in fix.left_to_do if name != "fit"]
    steps: list[Line] = []
    if fix.terms_missed:
        shown: list[Line] = [['"', words.term(t), '"'] for t in fix.terms_missed[:_TERMS_NAMED]]
        more = len(fix.terms_missed) - len(shown)
        missed = listing([*shown, *[f"{more:,} more"] * bool(more)])
        line: list[Inline] = [
            "This gives ",
            side,
            " the numbers of ",
            target,
            " for every term tried but ",
        ]
        return [*line, *missed, ", where ", *listing(left), " would have to change too:"]
    if "fit" in fix.provided:
        steps.append("fit it on the same documents")
    if left:
        steps.append(["match ", *listing(left), " yourself"])
    if fix.snippet and len(fix.snippet) > _PASTED_CHARACTERS:
        steps.append(["use the ", code("snippet"), " of --format json, which is too long to show."])
    else:
        steps.append("use this:" if fix.snippet else "leave its arguments as they are.")
    return ["To get the numbers of ", target, " from ", side, ", ", *listing(steps)]


def idf_moves(moves: Sequence[IdfMove], labels: Sequence[str]) -> Iterator[Block]:
    """The terms whose idf differs most, with the df behind each value where it is known."""

    def cell(idf: float, df: int | None, n_docs: int | None) -> Line:
        return [words.number(idf), faint("" if df is None else f" (df {df:,} of {n_docs:,})")]

    rows: list[list[Line]] = [
        [words.term(move.term), *map(cell, move.idf, move.df, move.n_docs)] for move in moves
    ]
    if rows:
        yield Table(["idf moved most for", *map(formula, labels)], rows)


def verifications(checks: Sequence[Verification]) -> Iterator[Block]:
    """What running the real library showed."""
    for check in checks:
        if check.finding:
            yield Paragraph([formula(check.formula), f": {check.finding}."], "error")
        else:
            cells = counted(check.cells_compared, "cell")
            yield Paragraph(
                [
                    Span("Verified: ", "good"),
                    f"the installed {check.library} agrees with ",
                    formula(check.formula),
                    f" on {cells}; the largest gap is {words.rough(check.max_error)}.",
                ]
            )


def hazards(found: Sequence[Mention]) -> Iterator[Block]:
    """A warning for each hazard."""
    for each in found:
        line: Line = [
            "Under ",
            formula(each.formula),
            f", {each.message} ",
            faint(f"[{each.rule}]"),
        ]
        yield Paragraph(line, "warning")


def notes(lines: Sequence[str]) -> Iterator[Block]:
    """A note for each line."""
    for place, line in enumerate(lines):
        yield Paragraph(line, "note", is_attached=place > 0)


def what_was_read(corpus: CorpusSummary) -> Iterator[Block]:
    """The line that says how the corpus was read."""
    yield Paragraph(faint(words.what_was_read(corpus)))
