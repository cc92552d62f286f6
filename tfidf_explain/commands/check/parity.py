"""The checks that two sides give the same weights, or the same rankings."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import numpy as np

from tfidf_explain.commands.check.common import faults, faults_of, finding, nan_rows, no_weights
from tfidf_explain.commands.check.result import Finding, Invocation, Outcome
from tfidf_explain.commands.check.rules import NOTHING_COMPARED, PARITY
from tfidf_explain.compare.diff import Diff, diff
from tfidf_explain.compare.rankings import RankingChanges
from tfidf_explain.compare.side import Side
from tfidf_explain.formula.model import Formula
from tfidf_explain.phrases import counted
from tfidf_explain.scoring.fits import Fits
from tfidf_explain.weighting.alignment import Tolerance
from tfidf_explain.weighting.evaluator import Evaluator
from tfidf_explain.weighting.matrix import Matrix
from tfidf_explain.weighting.refusals import refuse_as_library
from tfidf_explain.weighting.summary import CorpusSummary, notes_on

PAST_FLOAT32 = Tolerance(rtol=1e-5, atol=1e-7)


def check_parity(
    evaluator: Evaluator, a: Side, b: Side, tolerance: Tolerance, vocabulary_file: str | None
) -> Outcome:
    """Fails where a cell of the two sides differs or is NaN, or where no cell has a weight."""
    result = diff(evaluator, a, b, tolerance)
    keywords = {**vars(tolerance), "vocabulary": vocabulary_file}
    again = Invocation("diff", result.corpus, keywords, (_as_argument(a), _as_argument(b)))
    findings = [*faults(result.corpus, result.verifications), *_other_order(a, b, again)]
    if result.has_nan:
        findings += _nans(evaluator, (a, b), again)
    if result.cells_differing:
        findings.append(_difference(evaluator, result, again))
    elif not any(map(any, result.points)) and not any(
        block.values.any() for block in _blocks(evaluator, a)
    ):
        findings.append(no_weights(again))
    summary = f"{result.cells_compared:,} cells, rtol {tolerance.rtol:g}, atol {tolerance.atol:g}"
    outcome = Outcome.of("parity", result.corpus, f"{result.a} and {result.b}", summary, *findings)
    return replace(outcome, notes=result.notes)


def check_rankings(
    evaluator: Evaluator, a: Formula, b: Formula, changes: RankingChanges, queries_file: str
) -> Outcome:
    """Fails where a query's best documents differ, or where no query matches any document."""
    plain = [Fits(evaluator, each).plain for each in (a, b)]
    for formula in plain:
        refuse_as_library(evaluator, formula)
    corpus = CorpusSummary.of(evaluator)
    again = Invocation("diff", corpus, {"queries": queries_file}, (a, b))
    findings = [fault for formula in plain for fault in faults_of(evaluator, formula)]
    findings += _nans(evaluator, tuple(map(Side.of, plain)), again)
    queries = counted(changes.queries, "query")
    if not changes.answered:
        message = f"Nothing was compared: no document of {corpus.name} matches any query."
        findings.append(finding(NOTHING_COMPARED, message, again))
    elif changes.changed:
        message = (
            f"{a} and {b} list another top {changes.top} for {changes.changed:,} of {queries}, "
            f"and another best document for {changes.best_changed:,}."
        )
        found = replace(
            finding(PARITY, message, again),
            examples=tuple(each.query for each in changes.worst),
            causes=tuple(cause.parameter for cause in changes.causes),
            fix="Make one side match the other in what changes the order.",
            rankings=changes,
        )
        findings.append(found)
    unmatched = changes.queries - changes.answered
    notes = [f"No document matches {unmatched:,} of the {queries}."] * (
        0 < unmatched < changes.queries
    )
    summary = f"the top {changes.top} for {queries}, whatever the scores"
    outcome = Outcome.of("parity", corpus, f"{a} and {b}", summary, *findings)
    return replace(outcome, notes=(*notes, *notes_on(evaluator, plain)))


def _as_argument(side: Side) -> object:
    if isinstance(side.name, Formula):
        return side.name
    looks_like_file = re.search(r"[./\\]", side.name) and not side.name.startswith("-")
    return side.name if looks_like_file else f"./{side.name}"


def _blocks(evaluator: Evaluator, side: Side) -> Iterator[Matrix]:
    if isinstance(side.numbers, Matrix):
        return iter([side.numbers])
    return evaluator.over_corpus([side.numbers], lambda _, weighting: Matrix.of(weighting))


def _nans(evaluator: Evaluator, sides: tuple[Side, ...], again: Invocation) -> list[Finding]:
    def of_side(side: Side) -> Iterator[Finding]:
        rows, first_row = list[int](), 0
        for block in _blocks(evaluator, side):
            rows += (block.nan_rows() + first_row).tolist()
            first_row += block.n_rows
        return nan_rows(evaluator, str(side.name), rows, again)

    return list(chain.from_iterable(map(of_side, sides)))


def _other_order(a: Side, b: Side, again: Invocation) -> Iterator[Finding]:
    for side, other in ((a, b), (b, a)):
        if side.column_order:
            message = (
                f"The columns of {side.name} are not in the order of {other.name}: its numbers "
                f"agree only with the columns {side.column_order}."
            )
            fix = "Export the columns in the formula's order, or name them with --vocabulary FILE."
            yield replace(finding(PARITY, message, again), fix=fix)


def _difference(evaluator: Evaluator, result: Diff, again: Invocation) -> Finding:
    slips = [slip.name for each in result.identified if each.match for slip in each.match.slips]
    causes = (*(cause.parameter for cause in result.causes), *slips)
    worst = result.worst[0]
    [document] = evaluator.documents([worst.doc])
    gap = f", by up to {result.max_gap:.3g}" if np.isfinite(result.max_gap) else ""
    message = (
        f"{result.a} and {result.b} differ in {result.cells_differing:,} of "
        f"{result.cells_compared:,} cells{gap}. "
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
