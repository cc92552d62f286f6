"""A formula's whole matrix, and on request its keywords and its worked tables."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tfidf_explain.commands.explain import keywords
from tfidf_explain.commands.explain.keywords import Keywords
from tfidf_explain.commands.explain.steps import Steps, steps
from tfidf_explain.errors import FormulaError, require_count
from tfidf_explain.formula.model import Formula
from tfidf_explain.hazards.mentions import Mention, mentions
from tfidf_explain.models.verification import verify_across
from tfidf_explain.weighting.evaluator import Evaluator
from tfidf_explain.weighting.matrix import Matrix, whole_matrix
from tfidf_explain.weighting.sample import Sample, document_numbers
from tfidf_explain.weighting.summary import CorpusSummary, notes_on

_DOCUMENTS_INSPECTED = 20


@dataclass(frozen=True)
class Weights:
    """The weights of every document, or of those asked for."""

    corpus: CorpusSummary
    formula: Formula
    notes: tuple[str, ...]
    ids: tuple[str, ...] | None
    matrix: Matrix
    docs: tuple[int, ...] | None = None
    """The number of each row's document, if only some were asked for."""
    keywords: Keywords | None = None
    steps: Steps | None = None
    hazards: tuple[Mention, ...] = ()
    """What spoils the keywords or the steps."""

    def number_of(self, row: int) -> int:
        """The number of a row's document, which counts from 1."""
        return self.docs[row] if self.docs else row + 1


def weights(
    evaluator: Evaluator,
    formula: Formula,
    docs: Sequence[int | str] = (),
    top: int | None = None,
    with_steps: bool = False,
) -> Weights:
    """Weighs the corpus. `docs` narrows the result, but never the statistics."""
    if top is not None:
        require_count("--top", top)
    matrix = whole_matrix(evaluator, formula)
    notes = notes_on(evaluator, [formula])
    for check in verify_across(evaluator, formula):
        if not check.is_modelled:
            raise FormulaError(f"{formula} is not modelled: {check.finding}.")
        if check.finding:
            notes += (f"{formula}: {check.finding}.",)
    ids = evaluator.ids()
    names = None if ids is None else tuple(ids.to_pylist())
    numbers = list(dict.fromkeys(document_numbers(evaluator, docs)))
    if numbers:
        evaluator.documents(numbers)  # refuses a number that is out of range
        matrix = matrix.pick(np.array(numbers) - 1)
        names = names and tuple(names[number - 1] for number in numbers)
    hazards: tuple[Mention, ...] = ()
    if top or with_steps:
        shown = Sample.spread(evaluator, 0 if numbers else _DOCUMENTS_INSPECTED, numbers)
        hazards = mentions([formula], shown)
    return Weights(
        CorpusSummary.of(evaluator),
        formula,
        notes,
        names,
        matrix,
        tuple(numbers) or None,
        _keywords(matrix, numbers, names, top, np.sign(formula.boost)) if top else None,
        steps(evaluator, formula, numbers, top) if with_steps else None,
        hazards,
    )


def _keywords(
    matrix: Matrix, numbers: Sequence[int], ids: Sequence[str] | None, top: int, sign: float
) -> Keywords:
    if not numbers:
        return keywords.of_corpus(matrix, top, sign)
    documents = (
        keywords.of_document(
            matrix.between(row, row + 1), doc, ids[row] if ids else None, top, sign
        )
        for row, doc in enumerate(numbers)
    )
    return Keywords(top, "weight", documents=tuple(documents))
