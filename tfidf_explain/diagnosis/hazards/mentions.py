"""The hazards that touch what `explain` and `diff` show."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from tfidf_explain.diagnosis.sample import Sample
from tfidf_explain.formula.model import Formula


@dataclass(frozen=True)
class Mention:
    rule: str
    formula: Formula
    message: str


def mentions(formulas: Sequence[Formula], shown: Sample) -> tuple[Mention, ...]:
    return ()
