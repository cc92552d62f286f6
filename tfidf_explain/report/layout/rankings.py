"""How many rankings change between two formulas, and the worst of them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from tfidf_explain.compare.rankings import RankingChanges
from tfidf_explain.phrases import counted
from tfidf_explain.report import words
from tfidf_explain.report.blocks import Block, Inline, Line, Paragraph, Span, Table, listing
from tfidf_explain.report.layout.common import code, formula

_RANKS_SHOWN = 5


def summary(changes: RankingChanges) -> list[Inline]:
    """One sentence that says whether any ranking changes."""
    queries = counted(changes.queries, "query")
    if not changes.answered:
        return [f"No document matches any of the {queries}, so there is no ranking to compare."]
    if not changes.changed:
        return [
            Span("No ranking changes", "good"),
            f": the top {changes.top} documents are the same for {queries}.",
        ]
    best = f", and the best document for {changes.best_changed:,}."
    best = best if changes.best_changed else ", but never the best one."
    return [
        f"The top {changes.top} documents ",
        Span("change", "bad"),
        f" for {changes.changed:,} of {queries}{best}",
    ]


def worst(changes: RankingChanges, labels: Sequence[str]) -> Iterator[Block]:
    """The queries whose rankings part soonest, and the causes for the first."""
    rows: list[list[Line]] = [
        [
            words.clipped(each.query, 60),
            str(each.first_change),
            *(
                ", ".join(map(str, side[each.first_change - 1 :][:_RANKS_SHOWN])) or "no more"
                for side in (each.a, each.b)
            ),
        ]
        for each in changes.worst
    ]
    if rows:
        a, b = map(formula, labels)
        header: list[Line] = ["query", "from rank", ["documents under ", a], ["and under ", b]]
        yield Table(header, rows, numeric=[1])
    if changes.causes:
        names = listing(code(cause.parameter) for cause in changes.causes)
        yield Paragraph(["The first of these changes because of ", *names, "."], is_attached=True)
