"""Findings that any kind of check can make."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from tfidf_explain.commands.check.result import Finding, Invocation
from tfidf_explain.commands.check.rules import MODEL_FAULT, NOTHING_COMPARED
from tfidf_explain.formula.model import Formula
from tfidf_explain.hazards.rule import Rule
from tfidf_explain.models.verification import Verification, verify_across
from tfidf_explain.weighting.evaluator import Evaluator
from tfidf_explain.weighting.summary import CorpusSummary


def finding(rule: Rule, message: str, explained_by: Invocation) -> Finding:
    return Finding(
        rule=rule.name,
        severity=rule.severity,
        message=message,
        corpus=explained_by.corpus.name,
        file=explained_by.corpus.name,
        fix=rule.fix,
        explained_by=explained_by,
    )


def nothing_compared(corpus: CorpusSummary, explained_by: Invocation) -> Finding:
    message = f"Nothing was compared: no document of {corpus.name} has a weight."
    return finding(NOTHING_COMPARED, message, explained_by)


def faults(corpus: CorpusSummary, verifications: Iterable[Verification]) -> Iterator[Finding]:
    for each in verifications:
        if each.finding:
            explain = Invocation("explain", corpus, {"formula": each.formula})
            yield finding(MODEL_FAULT, f"{each.formula}: {each.finding}.", explain)


def faults_of(evaluator: Evaluator, formula: Formula) -> Iterator[Finding]:
    if verifications := verify_across(evaluator, formula):
        yield from faults(CorpusSummary.of(evaluator), verifications)
