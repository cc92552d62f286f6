"""`identify`, and its result."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any, Unpack

from tfidf_explain.api import inputs
from tfidf_explain.api.inputs import CorpusLike, FormulaLike, Options, Terms
from tfidf_explain.api.results import Report
from tfidf_explain.commands.identify import answer, result
from tfidf_explain.commands.identify.readings import Given
from tfidf_explain.errors import InputError
from tfidf_explain.read import matrix as observed


class Identification(Report, result.Identification):
    _layout = "identify"


def identify(
    corpus: CorpusLike,
    saw: Terms = None,
    *,
    matrix: Any = None,
    idf: Terms | Mapping[str, object] = None,
    vocabulary: Any = None,
    fit: CorpusLike | None = None,
    formula: FormulaLike = "sklearn",
    **options: Unpack[Options],
) -> Identification:
    """Finds the formula behind observed numbers, and walks from it to the expected `formula`.

    `saw` holds texts such as `'không@5=0.755'` and `idf` such as `'không=1.693'`: text, since a
    value is as exact as its last digit. `fit` is other documents that may have supplied N and df.
    """
    if isinstance(idf, Mapping):
        idf = [f"{term}={value}" for term, value in idf.items()]
    texts = inputs.several(saw), inputs.several(idf)
    if not all(isinstance(text, str) for some in texts for text in some):
        raise InputError("each value must be text, as in 'term@3=0.25', to show its digits.")
    if fit is not None and not isinstance(fit, str | os.PathLike | list | tuple):
        fit = list(fit)  # type: ignore[arg-type]
    given = Given(
        typed=(*map(observed.parse_weight, texts[0]), *map(observed.parse_idf, texts[1])),
        matrix=None if matrix is None else inputs.as_matrix(matrix, options),
        vocabulary=inputs.as_vocabulary(vocabulary, options),
        fit=fit,
    )
    expected = inputs.as_formula(formula, options)
    with inputs.evaluating(corpus, options) as evaluator:
        return Identification.of(answer.identify(evaluator, given, expected))
