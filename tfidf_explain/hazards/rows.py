"""Rules for documents whose whole row is useless: all zeros, or not a number."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from tfidf_explain.formula.notation import text_of
from tfidf_explain.hazards.rule import ERROR, Claim, Hazard, rule
from tfidf_explain.hazards.subject import NO_HITS, DocumentBatch, Hits, Subject
from tfidf_explain.weighting.matrix import Matrix

_REMOVE_OR_KEEP = "Remove these documents, or loosen whatever drops their words."
_POSITIVE_TFS = ("count", "1")
_DEFINE_IT = "Smooth the idf, or remove the documents or terms that make it 0 or infinite."


@rule(
    "empty-documents",
    ERROR,
    "Documents are left with a row of zeros.",
    "They have no terms, or only terms that weigh 0. So they are similar to nothing, and a model "
    "predicts the same for all of them. Under most formulas they still count in N. It is a note "
    "unless they are more than half of the corpus.",
    _REMOVE_OR_KEEP,
)
def empty_documents(subject: Subject) -> Hazard | None:
    """Finds the documents without a weight other than 0. Only a whole corpus can have too many."""
    if subject.only:
        return None

    every_term_weighs = subject.term_stats.kept.all() and _is_plainly_positive(subject)

    def spot(batch: DocumentBatch) -> Hits:
        if every_term_weighs:
            sizes = np.diff(batch.counts(subject.analyzer).offsets)
            return replace(NO_HITS, rows=np.flatnonzero(sizes == 0))
        return replace(NO_HITS, rows=Matrix.of(subject.weigh(batch)).zero_rows())

    message = (
        "some documents have a row of zeros: they have no terms, or none that weighs anything."
    )
    return Hazard(spot, lambda *_: Claim(message, (), _REMOVE_OR_KEEP), fails_above=0.5)


@rule(
    "nan-weights",
    ERROR,
    "Weights are not numbers.",
    "NaN comes of 0 / 0, of infinity over infinity or of the logarithm of a negative number, and a "
    "norm spreads it over the row. Parity and drift fail on it too, even where both sides have it.",
    _DEFINE_IT,
)
def nan_weights(subject: Subject) -> Hazard | None:
    """Finds the documents that have a weight of NaN."""
    if subject.only or _is_plainly_positive(subject):
        return None

    def spot(batch: DocumentBatch) -> Hits:
        return replace(NO_HITS, rows=Matrix.of(subject.weigh(batch)).nan_rows())

    claim = Claim("some documents have weights that are NaN.", (), _DEFINE_IT)
    return Hazard(spot, lambda *_: claim, fails_above=0)


def _is_plainly_positive(subject: Subject) -> bool:
    """Whether the idf alone shows each kept term's weights to be positive, which spares the
    commonest formulas the weighing of every cell."""
    formula = subject.formula
    is_simple = (
        text_of(formula.tf) in _POSITIVE_TFS
        and (formula.norm is None or text_of(formula.norm) in ("l1", "l2"))
        and formula.boost == 1
        and not (formula.n_features or formula.uses("doc_max_df") or formula.unseen == "pool")
    )
    if not is_simple or subject.evaluator.corpus.is_counts:  # a table can list a count of 0
        return False
    idf = subject.idf[subject.term_stats.kept]
    return bool(((idf > 1e-9) & (idf < 1e9)).all())
