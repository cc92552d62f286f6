"""Runs the installed scikit-learn, to set its numbers beside ours."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from tfidf_explain import arrays
from tfidf_explain.errors import FormulaError, TfidfExplainError
from tfidf_explain.formula.model import Formula
from tfidf_explain.presets.sklearn import vectorizer_arguments
from tfidf_explain.read.corpus.documents import contents_of
from tfidf_explain.weighting.alignment import Alignment, Tolerance
from tfidf_explain.weighting.evaluator import Evaluator
from tfidf_explain.weighting.matrix import Matrix
from tfidf_explain.weighting.sample import Sample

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


def library_version() -> str:
    import sklearn

    return f"scikit-learn {sklearn.__version__}"


def can_run(evaluator: Evaluator, formula: Formula) -> bool:
    if evaluator.corpus.is_counts:
        return False
    return _fitted_model(formula) is not None or vectorizer_arguments(formula) is not None


def real_transform(evaluator: Evaluator, formula: Formula) -> Callable[[Iterable[Any]], Matrix]:
    """The user's own fitted object, or else a real TfidfVectorizer, fitted here."""
    from tfidf_explain.models.live import parts_of

    model = _fitted_model(formula) or _guarded(formula, lambda: _fit(evaluator, formula))
    columns = parts_of(model)[0].vocabulary_
    terms = arrays.strings(sorted(columns, key=columns.__getitem__))

    def transform(contents: Iterable[Any]) -> Matrix:
        from scipy import sparse

        result = sparse.csr_array(_guarded(formula, lambda: model.transform(list(contents))))
        if result.shape[1] != len(terms):
            raise FormulaError(f"{formula} returns columns that are not its vocabulary's.")
        return Matrix(terms, result.indptr, result.indices, result.data)

    return transform


def verify(formula: Formula, sample: Sample) -> Verification:
    contents = [
        d.content if isinstance(d.content, str) else list(d.content) for d in sample.documents
    ]
    theirs = real_transform(sample.evaluator, formula)(contents)
    alignment = Alignment.of(sample.matrix(formula), theirs)
    differing = alignment.differing(_EXACT.for_float32(formula.dtype == "float32"))
    gaps = np.nan_to_num(np.abs(alignment.a - alignment.b))
    finding = formula.origin.fault if formula.origin else None
    if differing.any():
        worst = np.flatnonzero(differing)[[gaps[differing].argmax()]]
        [term], [row], [cell] = alignment.terms_of(worst), alignment.rows_of(worst), worst
        finding = (
            f'its own transform gives {alignment.b[cell]:.9g} for "{term}" in document '
            f"{sample.documents[row].number}, where its settings give {alignment.a[cell]:.9g}"
        )
    largest = float(gaps.max(initial=0))
    version, is_modelled = library_version(), not differing.any()
    return Verification(formula, version, not finding, len(gaps), largest, finding, is_modelled)


def verify_models(formulas: Sequence[Formula], sample: Sample) -> tuple[Verification, ...]:
    """A live, fitted object is always asked for its own numbers."""
    return tuple(
        verify(formula, sample)
        for formula in formulas
        if _fitted_model(formula) is not None and can_run(sample.evaluator, formula)
    )


def verify_across(evaluator: Evaluator, formula: Formula) -> tuple[Verification, ...]:
    """The same, on documents spread over the corpus, which are read only if there is an object."""
    if _fitted_model(formula) is None:
        return ()
    return verify_models([formula], Sample.spread(evaluator, _VERIFIED_DOCUMENTS))


def _fitted_model(formula: Formula) -> Any:
    return formula.origin.model if formula.origin and not formula.changes else None


def _fit(evaluator: Evaluator, formula: Formula) -> Any:
    from sklearn.feature_extraction.text import TfidfVectorizer

    def contents() -> Iterator[Any]:
        for source in formula.fit:
            for batch in evaluator.batches(source):
                yield from contents_of(batch, list)

    arguments = vectorizer_arguments(formula)
    assert arguments is not None
    arguments["dtype"] = np.dtype(arguments.get("dtype", "float64")).type
    if next(evaluator.batches()).token_offsets is not None:
        as_given = {"preprocessor": list, "tokenizer": list}
        arguments |= {name: arguments.get(name) or own for name, own in as_given.items()}
    return TfidfVectorizer(**arguments).fit(contents())


def _guarded(formula: Formula, call: Callable[[], Any]) -> Any:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return call()
    except TfidfExplainError:
        raise
    except Exception as error:
        raise FormulaError(f"the installed scikit-learn fails on {formula}: {error}") from error
