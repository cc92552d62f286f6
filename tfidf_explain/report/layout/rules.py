"""The report of `rules`."""

from __future__ import annotations

from collections.abc import Iterator

from tfidf_explain.commands.check.rules import Rules
from tfidf_explain.hazards.rule import ERROR
from tfidf_explain.report.blocks import Block, Line, Paragraph, Table, Verdict
from tfidf_explain.report.layout.common import code, faint

_BY_SHARE = "Where a hazard of the text touches only a stray line, it is a note."


def layout(result: Rules) -> Iterator[Block]:
    """A table of the rules, or one rule with its explanation and fix."""
    if result.in_detail:
        [rule] = result.rules
        yield Verdict([code(rule.name), f" ({rule.severity}): {rule.summary}"])
        yield Paragraph(rule.explanation)
        yield Paragraph(rule.fix, "help")
        return
    rows: list[list[Line]] = [[code(r.name), r.severity, r.summary] for r in result.rules]
    yield Table(["rule", "severity", ""], rows)
    yield Paragraph(faint(f"Only an {ERROR} fails a check. {_BY_SHARE}"))
    yield Paragraph([code("tfidf-explain rules NAME"), " explains one, with its fix."], "help")
