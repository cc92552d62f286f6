"""The check of a corpus for hazards under a formula."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from tfidf_explain.commands.check.common import faults_of
from tfidf_explain.commands.check.result import Finding, Invocation, Outcome
from tfidf_explain.errors import FormulaError
from tfidf_explain.formula.model import Formula
from tfidf_explain.hazards.rows import empty_documents
from tfidf_explain.hazards.rule import ERROR, EXAMPLES, LONGEST_EXAMPLE, Rule
from tfidf_explain.hazards.scan import Detection, scan
from tfidf_explain.hazards.subject import Subject
from tfidf_explain.phrases import counted, shortened
from tfidf_explain.presets.amending import amended
from tfidf_explain.presets.parsing import parse_formula
from tfidf_explain.weighting.evaluator import Evaluator
from tfidf_explain.weighting.refusals import refuse_as_library
from tfidf_explain.weighting.summary import CorpusSummary, notes_on

_LONGEST_NAME = 120


def check_hazards(evaluator: Evaluator, formula: Formula, rules: Sequence[Rule]) -> Outcome:
    """Fails where one of the rules finds an error."""
    detections = list(scan(Subject(evaluator, formula), rules))
    is_refused = False
    try:
        refuse_as_library(evaluator, formula)
    except FormulaError:
        # A hazard that empties the vocabulary says more than the library's refusal would.
        if not any(each.severity == ERROR and each.rule != empty_documents for each in detections):
            raise
        is_refused = True
    corpus = CorpusSummary.of(evaluator)
    findings = [_finding(each, corpus, formula, is_refused) for each in detections]
    summary = counted(len(rules), "rule")
    outcome = Outcome.of(
        "hazards", corpus, formula.text, summary, *faults_of(evaluator, formula), *findings
    )
    return replace(outcome, notes=notes_on(evaluator, [formula]))


def _finding(seen: Detection, corpus: CorpusSummary, formula: Formula, is_refused: bool) -> Finding:
    claim, example = seen.claim, seen.example
    fixed = _fixed(formula, seen)
    term = next((each for each in claim.examples[:1] if len(each) <= LONGEST_EXAMPLE), None)
    shown = [*[formula] * (not is_refused), *filter(None, [fixed])]
    cell = {"term": term, "doc": example and example.label, "formula": shown}
    name = formula.text if len(formula.text) <= _LONGEST_NAME else "this formula"
    return Finding(
        rule=seen.rule.name,
        severity=seen.severity,
        message=f"Under {name}, {claim.message}",
        corpus=corpus.name,
        file=example.file if example else corpus.name,
        line=example.line if example else None,
        doc=example.number if example else None,
        documents=seen.documents,
        share=seen.documents / corpus.documents,
        examples=tuple(shortened(each, LONGEST_EXAMPLE) for each in claim.examples[:EXAMPLES]),
        fix=claim.fix,
        fixed_formula=fixed,
        explained_by=Invocation("explain", corpus, cell)
        if shown
        else Invocation("check", corpus, {"formula": formula}),
    )


def _fixed(formula: Formula, seen: Detection) -> Formula | None:
    """The formula with the hazard's fix applied. None if there is no fix, or no text for it."""
    with suppress(FormulaError):
        if seen.claim.parameters:
            return parse_formula(amended(formula, seen.claim.parameters).text)
    return None
