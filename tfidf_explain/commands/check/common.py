"""Findings that any kind of check can make."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from tfidf_explain.commands.check.result import Finding, Invocation
from tfidf_explain.commands.check.rules import MODEL_FAULT, NOTHING_COMPARED
from tfidf_explain.formula.model import Formula
from tfidf_explain.hazards.rows import nan_weights
from tfidf_explain.hazards.rule import Rule
from tfidf_explain.models.verification import Verification, verify_across
from tfidf_explain.weighting.evaluator import Evaluator
from tfidf_explain.weighting.summary import CorpusSummary


def finding(rule: Rule, message: str, explained_by: Invocation) -> Finding:
    """A finding about a whole corpus, with its rule's own severity and fix."""
    return Finding(
        rule=rule.name,
        severity=rule.severity,
        message=message,
        corpus=explained_by.corpus.name,
        file=explained_by.corpus.name,
        fix=rule.fix,
        explained_by=explained_by,
    )


def no_weights(explained_by: Invocation) -> Finding:
    """The finding that there was nothing but zeros to compare."""
    name = explained_by.corpus.name
    message = f"Nothing was compared: no document of {name} has a weight other than 0."
    return finding(NOTHING_COMPARED, message, explained_by)


def nan_rows(
    evaluator: Evaluator, subject: str, rows: Sequence[int], explained_by: Invocation
) -> Iterator[Finding]:
    """A finding for these rows, counted from 0, which hold NaN. None if there are none."""
    for first in evaluator.documents(row + 1 for row in rows[:1]):
        more = f", and in {len(rows) - 1:,} more" * (len(rows) > 1)
        yield replace(
            finding(nan_weights, f"{subject} has NaN in row {first.number:,}{more}.", explained_by),
            file=first.file,
            line=first.line,
            doc=first.number,
            documents=len(rows),
            share=len(rows) / evaluator.extent.documents,
        )


def faults(corpus: CorpusSummary, verifications: Iterable[Verification]) -> Iterator[Finding]:
    """A finding for each model that departs from its settings."""
    for each in verifications:
        if each.finding:
            explain = Invocation("explain", corpus, {"formula": each.formula})
            yield finding(MODEL_FAULT, f"{each.formula}: {each.finding}.", explain)


def faults_of(evaluator: Evaluator, formula: Formula) -> Iterator[Finding]:
    """Verifies a formula's live model, if it has one, and yields any fault."""
    if verifications := verify_across(evaluator, formula):
        yield from faults(CorpusSummary.of(evaluator), verifications)
