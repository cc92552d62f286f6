"""`identify`, its result, and the probe corpus."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import Any, Unpack

from tfidf_explain.api import inputs
from tfidf_explain.api.functions import matrix_of, probed
from tfidf_explain.api.inputs import CorpusLike, FormulaLike, Options, Terms
from tfidf_explain.api.queries import query_of
from tfidf_explain.api.results import Report
from tfidf_explain.commands.identify import answer, given, result, scores
from tfidf_explain.commands.identify.evidence import Evidence
from tfidf_explain.commands.identify.search import Search
from tfidf_explain.errors import InputError
from tfidf_explain.formula.model import read_parameters
from tfidf_explain.formula.values import FitSource, Source
from tfidf_explain.read import matrix as observed
from tfidf_explain.read.matrix.typed_values import parse_score
from tfidf_explain.weighting.sample import document_numbers


class Identification(Report, result.Identification):
    """The formula behind some numbers, or as much of it as they establish."""

    _layout = "identify"


def identify(
    corpus: CorpusLike | None = None,
    saw: Terms = None,
    *,
    matrix: Any = None,
    idf: Terms | Mapping[str, object] = None,
    vocabulary: Any = None,
    query: str | Sequence[str] | None = None,
    like: int | str | None = None,
    score: Terms | Mapping[Any, object] = None,
    similarities: Any = None,
    fit: CorpusLike | None = None,
    formula: FormulaLike = "sklearn",
    **options: Unpack[Options],
) -> Identification:
    """Finds the formula behind observed numbers, and walks from it to the expected `formula`.

    `saw` holds texts such as `'không@5=0.755'`, `idf` such as `'không=1.693'`, and `score`, for a
    `query` or the document `like`, such as `'5=0.312'`: text, since a value is as exact as its
    last digit. `matrix` may be a function from documents to their weights. `fit` is other
    documents that may have supplied N and df.
    """
    weights, idfs, typed_scores = map(_texts, (saw, idf, score))
    kinds = [weights or idfs, typed_scores, matrix is not None, similarities is not None]
    if sum(map(bool, kinds)) > 1:
        raise InputError("give one of: single weights and idfs, scores, a matrix, or similarities.")
    if not any(kinds) and vocabulary is None:
        raise InputError(
            "there is nothing to identify.",
            "give --saw 'TERM@DOC=VALUE', --idf, --matrix, --vocabulary, --score or --similarities",
        )
    if bool(typed_scores) != ((query is None) != (like is None)) or None not in (query, like):
        raise InputError("--score DOC=VALUE goes with either --query TEXT or --like DOC.")
    typed = [*map(observed.parse_weight, weights), *map(observed.parse_idf, idfs)]
    table = next(
        (inputs.as_matrix(x, options) for x in (matrix, similarities) if x is not None), None
    )
    terms, expected = inputs.as_vocabulary(vocabulary, options), inputs.as_formula(formula, options)
    with inputs.evaluating(corpus, options, [expected]) as evaluator:
        search = Search(evaluator, expected, _fits(fit))
        evaluator.prepare([search.counted_first])
        readings: Sequence[Evidence]
        if typed_scores:
            asked, parsed = query_of(evaluator, query, like), list(map(parse_score, typed_scores))
            docs = document_numbers(evaluator, [str(each.doc) for each in parsed])
            readings = scores.readings_of(
                evaluator, [(asked, d, x.value, x.unit) for d, x in zip(docs, parsed, strict=True)]
            )
        elif table is None:
            readings = given.of_typed(evaluator, typed, terms)
        else:
            read = given.as_rounded(matrix_of(evaluator, table))
            if similarities is None and not scores.looks_like_similarities(evaluator, read):
                readings = given.of_matrix(evaluator, read, terms, expected, _fits(fit))
                return Identification.of(
                    answer.identify(
                        search, readings, probed(evaluator, table, search.counted_first)
                    )
                )
            readings = scores.readings_of(evaluator, scores.similarities_in(evaluator, read))
        return Identification.of(answer.identify(search, readings))


def _texts(values: Terms | Mapping[Any, object]) -> list[str]:
    texts = (
        [f"{k}={v}" for k, v in values.items()]
        if isinstance(values, Mapping)
        else inputs.several(values)
    )
    if not all(isinstance(text, str) for text in texts):
        raise InputError("each value must be text, as in 'term@3=0.25', to show its digits.")
    if len(texts) > given.MOST_VALUES:
        raise InputError(
            f"at most {given.MOST_VALUES:,} single values are taken.", "give them as a --matrix"
        )
    return texts


def _fits(fit: Any) -> list[tuple[FitSource, ...]]:
    """The other documents alone, and together with the corpus."""
    if fit is None:
        return []
    documents = fit if isinstance(fit, str | os.PathLike | list | tuple) else list(fit)
    [source] = read_parameters({"fit": [documents]})["fit"]
    return [(source,), (source, Source.CORPUS)]


def probe() -> list[str]:
    """A small corpus on which any two known tokenizers or weightings give different matrices."""
    from tfidf_explain.commands.identify.probe import probe_corpus

    return list(probe_corpus())
