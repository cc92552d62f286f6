"""Proves the causes of a difference between two whole matrices."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from tfidf_explain.compare.cells import compare, gaps_of
from tfidf_explain.compare.fixes import FIX_DOCUMENTS, Fix, fixes
from tfidf_explain.compare.proof import Cause, Proof, SetAside
from tfidf_explain.compare.step_sizes import largest_step
from tfidf_explain.formula.model import DEFAULTS, Formula
from tfidf_explain.weighting.alignment import Alignment, Tolerance
from tfidf_explain.weighting.evaluator import Evaluator
from tfidf_explain.weighting.sample import Sample

SAMPLE_DOCUMENTS = 1_000


@dataclass(frozen=True)
class MatrixWalk:
    """The proved causes of a difference between two matrices, and how to undo them."""

    causes: tuple[Cause, ...] = ()
    set_aside: tuple[SetAside, ...] = ()
    fixes: tuple[Fix, ...] = ()
    documents_sampled: int = 0
    largest_cause: str | None = None
    """Of several causes, the one whose step moves the weights furthest in all."""


def _are_one(evaluator: Evaluator, a: Formula, b: Formula) -> bool:
    """Without a pass over the corpus: they differ only in what is known to have no part in it."""
    idle = set()
    if all(f.fit == DEFAULTS["fit"] and evaluator.is_in_form(f.unicode_form) for f in (a, b)):
        idle = {"unicode_form", "unseen"}
    return set(a.differences(b)) <= idle


def walk_matrix(
    evaluator: Evaluator, a: Formula, b: Formula, tolerance: Tolerance, worst: Sequence[int] = ()
) -> MatrixWalk:
    """Proves the causes on a sample with the `worst` documents, widened until they hold for all."""
    telling = list(worst)
    while True:
        sample = Sample.spread(evaluator, SAMPLE_DOCUMENTS, telling)
        proof = Proof(a, b, sample.matrix, tolerance.same_matrix)
        causes = proof.causes()
        if not causes and telling and a.differences(b):
            # The difference is within float32's noise, but the user's tolerance asks about it.
            proof = Proof(a, b, sample.matrix, lambda x, y, _: tolerance.same_matrix(x, y))
            causes = proof.causes()
        last = causes[-1].formula if causes else a
        if _are_one(evaluator, last, b) or sample.is_whole:
            break
        landing = tolerance.for_float32(last.dtype == b.dtype == "float32")
        missed = {gap.doc for gap in compare(evaluator, last, b, landing, in_depth=False).worst}
        if missed <= set(telling):
            break
        telling += sorted(missed)
    shares, sizes, before = [], [], proof.value(a)
    for cause in causes:
        after = proof.value(cause.formula)
        step = Alignment.of(before, after)
        moved = step.differing(tolerance)
        sizes.append(float(gaps_of(step, moved).sum()))
        shares.append(replace(cause, share=int(np.count_nonzero(moved)) / max(len(moved), 1)))
        before = after
    evidence = Sample.spread(evaluator, FIX_DOCUMENTS, telling)
    advice = fixes(a, b, [cause.parameter for cause in causes], evidence)
    largest = largest_step(causes, sizes)
    return MatrixWalk(tuple(shares), proof.set_aside(), advice, len(sample.documents), largest)
