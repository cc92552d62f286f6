"""A function for each command that diagnoses a corpus."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import Any, Unpack

from tfidf_explain.api import inputs, results
from tfidf_explain.api.inputs import CorpusLike, FormulaLike, Options
from tfidf_explain.diagnosis import diff as diffing
from tfidf_explain.diagnosis import explain as explaining
from tfidf_explain.diagnosis import grid as gridding
from tfidf_explain.diagnosis import presets
from tfidf_explain.diagnosis import weights as weighing
from tfidf_explain.diagnosis.pairing import Tolerance
from tfidf_explain.errors import InputError

Terms = str | Iterable[str] | None
Docs = int | str | Iterable[int | str] | None


def explain(
    corpus: CorpusLike,
    terms: Terms = None,
    docs: Docs = None,
    formulas: FormulaLike | Iterable[FormulaLike] = None,
    *,
    verify: bool = False,
    **options: Unpack[Options],
) -> results.Explanation:
    """Derives each term's weight under each formula, and proves why they differ.

    Documents are numbered from 1. Without `terms` or `docs`, telling ones are chosen. The formulas
    are `textbook` and `sklearn` unless given, and the first is the reference.
    """
    named = inputs.several(formulas) or ["textbook", "sklearn"]
    chosen = [inputs.as_formula(formula, options) for formula in named]
    with inputs.evaluating(corpus, options) as evaluator:
        cells = inputs.several(terms), inputs.several(docs)
        return results.Explanation.of(explaining.explain(evaluator, *cells, chosen, verify))


def grid(
    corpus: CorpusLike,
    terms: Terms = None,
    docs: Docs = None,
    formula: FormulaLike = "sklearn",
    **options: Unpack[Options],
) -> results.Grid:
    """Weighs a cell under every combination of tf, log base, idf, offset and norm.

    `formula` supplies the tokens and the vocabulary.
    """
    base = inputs.as_formula(formula, options)
    with inputs.evaluating(corpus, options) as evaluator:
        cells = inputs.several(terms), inputs.several(docs)
        return results.Grid.of(gridding.grid(evaluator, *cells, base))


def diff(
    corpus: CorpusLike,
    a: Any,
    b: Any,
    *,
    rtol: float = Tolerance.rtol,
    atol: float = Tolerance.atol,
    vocabulary: Any = None,
    **options: Unpack[Options],
) -> results.Diff:
    """Compares every cell of two sides, and proves the causes of any difference.

    A side is a formula or a matrix: a file, an array, a sparse matrix or a DataFrame. `vocabulary`
    names the columns of a matrix that has no names.
    """
    tolerance = Tolerance(rtol, atol)
    first, second = inputs.as_side(a, options), inputs.as_side(b, options)
    terms = inputs.as_vocabulary(vocabulary, options)
    with inputs.evaluating(corpus, options) as evaluator:
        return results.Diff.of(diffing.diff(evaluator, first, second, tolerance, terms))


def identify(
    corpus: CorpusLike,
    saw: Terms = None,
    *,
    matrix: Any = None,
    idf: Terms = None,
    vocabulary: Any = None,
    fit: CorpusLike | None = None,
    formula: FormulaLike = "sklearn",
    **options: Unpack[Options],
) -> results.Identification:
    """Finds the formula behind observed numbers, and walks from it to the expected `formula`.

    `saw` holds texts such as `'không@5=0.755'` and `idf` such as `'không=1.693'`: text, since a
    value is as exact as its last digit. `fit` is other documents that may have supplied N and df.
    """
    from tfidf_explain import observed
    from tfidf_explain.diagnosis.identify.answer import Given, identify

    texts = inputs.several(saw), inputs.several(idf)
    if not all(isinstance(text, str) for some in texts for text in some):
        raise InputError("each value must be text, as in 'term@3=0.25', to show its digits.")
    if fit is not None and not isinstance(fit, str | os.PathLike | list | tuple):
        fit = list(fit)  # type: ignore[arg-type]
    given = Given(
        sightings=(*map(observed.parse_sighting, texts[0]), *map(observed.parse_idf, texts[1])),
        matrix=None if matrix is None else inputs.as_matrix(matrix, options),
        vocabulary=inputs.as_vocabulary(vocabulary, options),
        fit=fit,
    )
    expected = inputs.as_formula(formula, options)
    with inputs.evaluating(corpus, options) as evaluator:
        return results.Identification.of(identify(evaluator, given, expected))


def weights(
    corpus: CorpusLike, formula: FormulaLike = "sklearn", **options: Unpack[Options]
) -> results.Weights:
    """The whole matrix under one formula."""
    chosen = inputs.as_formula(formula, options)
    with inputs.evaluating(corpus, options) as evaluator:
        return results.Weights.of(weighing.weights(evaluator, chosen))


def formulas(name: FormulaLike = None, *, trust_pickle: bool = False) -> results.Formulas:
    """All the presets, or one formula in detail."""
    only = None if name is None else inputs.as_formula(name, {"trust_pickle": trust_pickle})
    return results.Formulas.of(presets.formulas(only))
