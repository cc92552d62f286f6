"""Runs the real library, to set its numbers beside ours."""

from __future__ import annotations

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from tfidf_explain.errors import FormulaError, TfidfExplainError
from tfidf_explain.formula.model import TOKENS, Formula
from tfidf_explain.presets.sklearn import vectorizer_arguments
from tfidf_explain.read.corpus.documents import contents_of
from tfidf_explain.weighting.alignment import Alignment, Tolerance
from tfidf_explain.weighting.evaluator import Evaluator
from tfidf_explain.weighting.matrix import Matrix
from tfidf_explain.weighting.sample import Sample

if TYPE_CHECKING:
    from tfidf_explain.models.runner import Runner

_EXACT = Tolerance(rtol=1e-12, atol=1e-12)
_VERIFIED_DOCUMENTS = 200


@dataclass(frozen=True)
class Verification:
    """Our numbers against those of the real thing."""

    formula: Formula
    library: str
    agrees: bool
    cells_compared: int
    max_error: float
    finding: str | None
    is_modelled: bool
    """Whether our numbers are the object's own, even if they are not what its settings promise."""


def can_run(evaluator: Evaluator, formula: Formula) -> bool:
    """Whether there is a live object, or a TfidfVectorizer to build, that this corpus can go to."""
    if evaluator.corpus.is_counts:
        return False
    return _live_runner(formula) is not None or vectorizer_arguments(formula) is not None


def real_weights(evaluator: Evaluator, formula: Formula) -> tuple[str, Iterator[Matrix]] | None:
    """The installed scikit-learn's version, and its weights for each block of the corpus. None
    for a formula that is not scikit-learn's."""
    if not can_run(evaluator, formula):
        return None
    from tfidf_explain.models.sklearn_models import SklearnRunner

    runner = _runner(formula)
    if not isinstance(runner, SklearnRunner):
        return None

    def blocks() -> Iterator[Matrix]:
        with _guarded(formula, runner):
            transform = runner.transformer(evaluator, formula)
        for batch in evaluator.batches():
            with _guarded(formula, runner):
                block = transform(contents_of(batch, list))
            yield block

    return runner.library, blocks()


def verify(formula: Formula, sample: Sample) -> Verification:
    """Compares a formula with the real library on a sample's documents."""
    runner, tolerance = _runner(formula), _EXACT.for_float32(formula.dtype == "float32")
    with _guarded(formula, runner):
        outputs = [(rows, Alignment.of(*sides)) for rows, *sides in runner.outputs(formula, sample)]
    departures = (_departure(*output, tolerance) for output in outputs)
    departure = next(filter(None, departures), None)
    fault = formula.origin.fault if formula.origin else None
    finding = departure + runner.doubt if departure else fault
    gaps = max((np.nan_to_num(np.abs(each.a - each.b)) for _, each in outputs), key=len)
    largest = float(gaps.max(initial=0))
    return Verification(
        formula, runner.library, not finding, len(gaps), largest, finding, not departure
    )


def verify_models(formulas: Sequence[Formula], sample: Sample) -> tuple[Verification, ...]:
    """The verification of each formula that is a live object, fitted or not."""
    return tuple(
        verify(formula, sample)
        for formula in formulas
        if _live_runner(formula) is not None and can_run(sample.evaluator, formula)
    )


def verify_across(evaluator: Evaluator, formula: Formula) -> tuple[Verification, ...]:
    """The same, on documents spread over the corpus, which are read only if there is an object."""
    if _live_runner(formula) is None:
        return ()
    return verify_models([formula], Sample.spread(evaluator, _VERIFIED_DOCUMENTS))


def _departure(sample: Sample, alignment: Alignment, tolerance: Tolerance) -> str | None:
    differing = np.flatnonzero(alignment.differing(tolerance))
    if not len(differing):
        return None
    worst = differing[[np.nan_to_num(np.abs(alignment.a - alignment.b)[differing]).argmax()]]
    [term], [row], [cell] = alignment.terms_of(worst), alignment.rows_of(worst), worst
    return (
        f'its own transform gives {alignment.b[cell]:.9g} for "{term}" in document '
        f"{sample.documents[row].number}, where its settings give {alignment.a[cell]:.9g}"
    )


def _live_runner(formula: Formula) -> Runner | None:
    """None too once the formula has been changed into something that the object is not."""
    runner: Runner | None = formula.origin.runner if formula.origin else None
    if formula.origin is None or runner is None:
        return None
    free = {*formula.values(TOKENS)} if runner.takes_tokens else set()
    free |= {"fit"} if formula.origin.model is None else set()
    return None if formula.changes.keys() - free else runner


def _runner(formula: Formula) -> Runner:
    if runner := _live_runner(formula):
        return runner
    from tfidf_explain.models.sklearn_models import SklearnRunner

    arguments = vectorizer_arguments(formula)
    assert arguments is not None
    return SklearnRunner.of_arguments(arguments)


@contextmanager
def _guarded(formula: Formula, runner: Runner) -> Iterator[None]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            yield
    except TfidfExplainError:
        raise
    except Exception as error:
        raise FormulaError(f"the installed {runner.package} fails on {formula}: {error}") from error
