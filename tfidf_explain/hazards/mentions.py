"""The hazards that touch what `explain` and `diff` show."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from tfidf_explain.formula.model import Formula
from tfidf_explain.hazards.rule import ERROR
from tfidf_explain.hazards.scan import HAZARDS, prepared
from tfidf_explain.hazards.subject import DocumentBatch, Subject
from tfidf_explain.weighting.sample import Sample


@dataclass(frozen=True)
class Mention:
    """A hazard as one line in the report of another command."""

    rule: str
    formula: Formula
    message: str
    """Continues "Under sklearn, ..."."""


def mentions(formulas: Sequence[Formula], shown: Sample) -> tuple[Mention, ...]:
    """The hazards of severity error that touch the documents shown."""
    batch, found = DocumentBatch(shown.counter.text), []
    errors = [rule for rule in HAZARDS if rule.severity == ERROR]
    for formula in dict.fromkeys(formulas):
        for rule, hazard in prepared(Subject(shown.evaluator, formula, batch), errors):
            hits = hazard.spot(batch)
            if len(hits.rows):
                claim = hazard.claim(hits.words.to_pylist(), hits.clues)
                found.append(Mention(rule.name, formula, claim.message))
    return tuple(found)
