"""The check of a corpus for hazards under a formula."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from tfidf_explain.diagnosis.check.amending import amended
from tfidf_explain.diagnosis.check.common import faults_of
from tfidf_explain.diagnosis.check.result import Finding, Invocation, Outcome
from tfidf_explain.diagnosis.hazards.passage import Subject
from tfidf_explain.diagnosis.hazards.rule import ERROR, EXAMPLES, LONGEST_EXAMPLE, Rule, shortened
from tfidf_explain.diagnosis.hazards.scan import Sighting, scan
from tfidf_explain.diagnosis.summary import CorpusSummary
from tfidf_explain.errors import FormulaError
from tfidf_explain.formula.model import Formula
from tfidf_explain.formula.text import parse_formula
from tfidf_explain.weighting.evaluator import Evaluator

_LONGEST_NAME = 120


def check_hazards(evaluator: Evaluator, formula: Formula, rules: Sequence[Rule]) -> Outcome:
    sightings = list(scan(Subject(evaluator, formula), rules))
    is_refused = False
    try:
        evaluator.accept(formula)
    except FormulaError:
        # A hazard that empties the vocabulary says more than the library's refusal would.
        if not any(each.severity == ERROR for each in sightings):
            raise
        is_refused = True
    corpus = CorpusSummary.of(evaluator)
    findings = [_finding(each, corpus, formula, is_refused) for each in sightings]
    summary = f"{len(rules)} rule{'s' * (len(rules) > 1)}"
    return Outcome.of(
        "hazards", corpus, formula.text, summary, *faults_of(evaluator, formula), *findings
    )


def _finding(seen: Sighting, corpus: CorpusSummary, formula: Formula, is_refused: bool) -> Finding:
    claim, example = seen.claim, seen.example
    fixed = _cured(formula, seen)
    arguments: list[object] = []
    if claim.examples and len(claim.examples[0]) <= LONGEST_EXAMPLE:
        arguments += ["--term", claim.examples[0]]
    arguments += ["--doc", example.label] if example else []
    shown = [*[formula] * (not is_refused), *filter(None, [fixed])]
    arguments += [word for each in shown for word in ("-f", each)]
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
        examples=tuple(map(shortened, claim.examples[:EXAMPLES])),
        fix=claim.fix,
        fixed_formula=fixed,
        explained_by=Invocation("explain", corpus, tuple(arguments))
        if shown
        else Invocation("check", corpus, ("-f", formula)),
    )


def _cured(formula: Formula, seen: Sighting) -> Formula | None:
    """None where formula text cannot say it, as for a fitted model, which must be fitted again."""
    with suppress(FormulaError):
        if seen.claim.cure:
            return parse_formula(amended(formula, seen.claim.cure).text)
    return None
