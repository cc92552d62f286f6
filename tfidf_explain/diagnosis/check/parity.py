"""The check that two sides give the same weights."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from tfidf_explain.diagnosis.check.common import faults, finding, nothing_compared
from tfidf_explain.diagnosis.check.result import Finding, Invocation, Outcome
from tfidf_explain.diagnosis.check.rules import PARITY
from tfidf_explain.diagnosis.diff import Diff, diff
from tfidf_explain.diagnosis.pairing import Tolerance
from tfidf_explain.formula.model import Formula
from tfidf_explain.observed.model import ObservedMatrix
from tfidf_explain.weighting.evaluator import Evaluator

PAST_FLOAT32 = Tolerance(rtol=1e-5, atol=1e-7)


def check_parity(
    evaluator: Evaluator,
    a: Formula | ObservedMatrix,
    b: Formula | ObservedMatrix,
    tolerance: Tolerance,
    vocabulary: Sequence[str] | None = None,
    vocabulary_file: str | None = None,
) -> Outcome:
    result = diff(evaluator, a, b, tolerance, vocabulary)
    flags = ["--rtol", repr(tolerance.rtol), "--atol", repr(tolerance.atol)]
    flags += ["--vocabulary", vocabulary_file] if vocabulary_file else []
    again = Invocation("diff", result.corpus, (*map(_as_argument, (a, b)), *flags))
    findings = list(faults(result.corpus, result.verifications))
    if result.cells_differing:
        findings.append(_difference(evaluator, result, again))
    elif not result.cells_compared:
        findings.append(nothing_compared(result.corpus, again))
    summary = f"{result.cells_compared:,} cells, rtol {tolerance.rtol:g}, atol {tolerance.atol:g}"
    return Outcome.of("parity", result.corpus, f"{result.a} and {result.b}", summary, *findings)


def _as_argument(side: Formula | ObservedMatrix) -> object:
    if isinstance(side, Formula):
        return side
    looks_like_file = re.search(r"[./\\]", side.name) and not side.name.startswith("-")
    return side.name if looks_like_file else f"./{side.name}"


def _difference(evaluator: Evaluator, result: Diff, again: Invocation) -> Finding:
    slips = [slip.name for each in result.identified if each.match for slip in each.match.slips]
    causes = (*(cause.parameter for cause in result.causes), *slips)
    worst = result.worst[0]
    [document] = evaluator.survey.documents([worst.doc])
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
