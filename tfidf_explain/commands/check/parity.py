"""The check that two sides give the same weights."""

from __future__ import annotations

import re
from dataclasses import replace

from tfidf_explain.commands.check.common import faults, finding, nothing_compared
from tfidf_explain.commands.check.result import Finding, Invocation, Outcome
from tfidf_explain.commands.check.rules import PARITY
from tfidf_explain.compare.diff import Diff, diff
from tfidf_explain.compare.side import Side
from tfidf_explain.formula.model import Formula
from tfidf_explain.weighting.alignment import Tolerance
from tfidf_explain.weighting.evaluator import Evaluator

PAST_FLOAT32 = Tolerance(rtol=1e-5, atol=1e-7)


def check_parity(
    evaluator: Evaluator, a: Side, b: Side, tolerance: Tolerance, vocabulary_file: str | None
) -> Outcome:
    """Fails where any cell of the two sides differs, or where there is no cell to compare."""
    result = diff(evaluator, a, b, tolerance)
    keywords = {**vars(tolerance), "vocabulary": vocabulary_file}
    again = Invocation("diff", result.corpus, keywords, (_as_argument(a), _as_argument(b)))
    findings = list(faults(result.corpus, result.verifications))
    if result.cells_differing:
        findings.append(_difference(evaluator, result, again))
    elif not result.cells_compared:
        findings.append(nothing_compared(result.corpus, again))
    summary = f"{result.cells_compared:,} cells, rtol {tolerance.rtol:g}, atol {tolerance.atol:g}"
    return Outcome.of("parity", result.corpus, f"{result.a} and {result.b}", summary, *findings)


def _as_argument(side: Side) -> object:
    if isinstance(side.name, Formula):
        return side.name
    looks_like_file = re.search(r"[./\\]", side.name) and not side.name.startswith("-")
    return side.name if looks_like_file else f"./{side.name}"


def _difference(evaluator: Evaluator, result: Diff, again: Invocation) -> Finding:
    slips = [slip.name for each in result.identified if each.match for slip in each.match.slips]
    causes = (*(cause.parameter for cause in result.causes), *slips)
    worst = result.worst[0]
    [document] = evaluator.documents([worst.doc])
    message = (
        f"{result.a} and {result.b} differ in {result.cells_differing:,} of "
        f"{result.cells_compared:,} cells, by up to {result.max_gap:.3g}. "
        + (f"Caused by {', '.join(causes)}." if causes else "No parameter accounts for it.")
    )
    return replace(
        finding(PARITY, message, again),
        file=document.file,
        line=document.line,
        doc=worst.doc,
        documents=result.documents_differing,
        share=result.documents_differing / result.corpus.documents,
        examples=tuple(dict.fromkeys(gap.term for gap in result.worst[:5])),
        causes=causes,
        fix="Make one side match the other, or widen --rtol if the gap is only rounding.",
        diff=result,
    )
