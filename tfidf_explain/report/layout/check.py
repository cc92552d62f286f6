"""The report of `check`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import compress

from tfidf_explain.commands.check.result import (
    COULD_NOT_RUN,
    FAILED,
    PASSED,
    Check,
    Finding,
    Invocation,
    Move,
    Outcome,
)
from tfidf_explain.formula.model import Formula
from tfidf_explain.hazards.rule import ERROR, NOTE
from tfidf_explain.phrases import counted
from tfidf_explain.report import words
from tfidf_explain.report.blocks import (
    Block,
    Code,
    Heading,
    Inline,
    Line,
    Paragraph,
    Span,
    Table,
    Verdict,
    listing,
)
from tfidf_explain.report.layout import common, rankings
from tfidf_explain.report.layout.common import code, faint, formula
from tfidf_explain.report.layout.diff import identified

_STATUS = {
    PASSED: Span("passed", "good"),
    FAILED: Span("failed", "bad"),
    COULD_NOT_RUN: Span("could not run", "warning"),
}


def layout(result: Check) -> Iterator[Block]:
    """The verdict, each check with findings in full, and then a line for each other one."""
    yield Verdict(verdict(result))
    is_quiet = [each.status == PASSED and not each.findings for each in result.checks]
    for outcome, quiet in zip(result.checks, is_quiet, strict=True):
        if not quiet:
            yield from outcome_blocks(outcome)
    for place, outcome in enumerate(compress(result.checks, is_quiet)):
        assert outcome.read is not None
        documents = counted(outcome.read.documents, "document")
        read = [words.what_was_read(outcome.read)] if outcome.read.skipped else outcome.read.notes
        what = " ".join([f"({documents}, {outcome.summary})", *read, *outcome.notes])
        yield Paragraph([*_title(outcome), " ", faint(what)], is_attached=place > 0)


def _title(outcome: Outcome) -> list[Inline]:
    start = f"{outcome.corpus}: {outcome.kind} of "
    return [start, formula(outcome.subject), " ", _STATUS[outcome.status]]


def verdict(result: Check) -> list[Span]:
    """The sentence that sums up all the checks. It holds none of the user's text."""
    total = counted(len(result.checks), "check")
    status = next((each for each in (COULD_NOT_RUN, FAILED) if result.having(each)), PASSED)
    how_many = len(result.having(status))
    subject = total if how_many == len(result.checks) else f"{how_many:,} of {total}"
    severities = [each.severity for each in result.findings]
    found = [counted(severities.count(s), s) for s in (ERROR, NOTE) if s in severities]
    ending = f", with {' and '.join(found)}." if found else "."
    return [Span(f"{subject} ", "strong"), _STATUS[status], Span(ending, "strong")]


def outcome_blocks(outcome: Outcome) -> Iterator[Block]:
    """One check's heading, what it read and assumed, and its findings."""
    yield Heading(_title(outcome))
    if outcome.read is None:
        yield Paragraph(outcome.summary, "error", is_attached=True)
        yield from [Paragraph(outcome.hint, "help", is_attached=True)] * bool(outcome.hint)
        return
    read = words.what_was_read(outcome.read)
    yield Paragraph(
        faint(" ".join([f"{outcome.summary}.", read, *outcome.notes])), is_attached=True
    )
    for finding in outcome.findings:
        yield from _finding(finding, outcome)


def command_line(invocation: Invocation) -> str:
    """The command that makes the same call."""
    return words.command(
        invocation.name, invocation.corpus, *invocation.sides, **invocation.keywords
    )


def extent(finding: Finding, outcome: Outcome) -> str:
    """A sentence on how many documents a finding touches, and where."""
    if not finding.documents or finding.share is None or outcome.read is None:
        return ""
    place = f"{finding.file}:{finding.line}"
    if outcome.read.line_word != "line":
        place = f"{outcome.read.line_word} {finding.line} of {finding.file}"
    total = counted(outcome.read.documents, "document")
    return f"In {finding.documents:,} of {total} ({words.percent(finding.share)}), as at {place}."


def _finding(finding: Finding, outcome: Outcome) -> Iterator[Block]:
    yield Paragraph([finding.message, " ", faint(f"[{finding.rule}]")], finding.severity)
    if evidence := _evidence(finding, outcome):
        yield Paragraph(evidence, is_attached=True)
    if finding.severity != ERROR:
        fixed: list[Inline] = [" ", code(_fixed(finding))] if finding.fixed_formula else []
        yield Paragraph([finding.fix, *fixed], is_attached=True)
        if finding.accepted_by:
            yield Code(command_line(finding.accepted_by))
        return
    if finding.diff:
        labels = words.labels_for([finding.diff.a, finding.diff.b])
        for each in finding.diff.identified:
            yield from identified(each)
        yield from common.walk(finding.diff.causes, labels)
        yield from common.idf_moves(finding.diff.idf_moves, labels)
    if finding.rankings:
        sides = [side for side in finding.explained_by.sides if isinstance(side, Formula)]
        yield from rankings.worst(finding.rankings, words.labels_for(sides, 20))
    yield from _moves(finding.moves)
    has_table = finding.diff or finding.rankings or finding.moves
    yield Paragraph(finding.fix, "help", is_attached=not has_table)
    if finding.fixed_formula:
        yield Code(_fixed(finding), "python")
    if finding.accepted_by:
        yield Code(command_line(finding.accepted_by))
    yield Paragraph("To see it on your own machine:", "help", is_attached=True)
    yield Code(command_line(finding.explained_by))


def _fixed(finding: Finding) -> str:
    return words.clipped(str(finding.fixed_formula), 2000)


def _evidence(finding: Finding, outcome: Outcome) -> list[Inline]:
    line: list[Inline] = list(filter(None, [extent(finding, outcome)]))
    unnamed = finding.examples if finding.diff else finding.examples[1:]
    others = [each for each in unnamed if f'"{each}"' not in finding.message]
    if line and others:
        lead = "Worst: " if finding.diff else "Also: "
        line += [f" {lead}", *listing(map(words.term, others), ", "), "."]
    return line


def _moves(moves: Sequence[Move]) -> Iterator[Block]:
    if not moves:
        return
    decimals = max(words.decimals_for([move.before, move.after]) for move in moves)
    rows: list[list[Line]] = [
        [
            faint("(no longer in the corpus)") if move.term is None else words.term(move.term),
            *(words.number(total, decimals) for total in (move.before, move.after)),
        ]
        for move in moves
    ]
    yield Table(["total weight of", "baseline", "now"], rows, numeric=[1, 2])
