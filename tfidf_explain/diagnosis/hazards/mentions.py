"""The hazards that touch what `explain` and `diff` show."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from tfidf_explain.diagnosis.hazards.passage import Passage, Subject
from tfidf_explain.diagnosis.hazards.rule import ERROR
from tfidf_explain.diagnosis.hazards.scan import HAZARDS, prepared
from tfidf_explain.diagnosis.sample import Sample
from tfidf_explain.formula.model import Formula


@dataclass(frozen=True)
class Mention:
    rule: str
    formula: Formula
    message: str
    """Continues "Under sklearn, ..."."""


def mentions(formulas: Sequence[Formula], shown: Sample) -> tuple[Mention, ...]:
    passage, found = Passage(shown.tokenizer.text), []
    errors = [rule for rule in HAZARDS if rule.severity == ERROR]
    for formula in dict.fromkeys(formulas):
        for rule, hazard in prepared(Subject(shown.evaluator, formula, passage), errors):
            hits = hazard.spot(passage)
            if len(hits.rows):
                claim = hazard.claim(hits.words.to_pylist(), hits.clues)
                found.append(Mention(rule.name, formula, claim.message))
    return tuple(found)
