"""The whole exercise as a book would print it: counts, tf, df, idf, raw weights, norms, weights."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tfidf_explain import arrays
from tfidf_explain.analysis.analyzer import Analyzer
from tfidf_explain.commands.explain.keywords import heaviest
from tfidf_explain.errors import InputError
from tfidf_explain.formula.model import Formula
from tfidf_explain.phrases import EXCERPT_CHARACTERS, shortened
from tfidf_explain.weighting.derivation import Derivation
from tfidf_explain.weighting.evaluator import Evaluator
from tfidf_explain.weighting.matrix import Matrix
from tfidf_explain.weighting.sample import Sample
from tfidf_explain.weighting.stages import Weighting
from tfidf_explain.weighting.weight_derivation import LISTED_TERMS, CellDerivations

# An exercise up to the first size is shown whole, and a larger one is cut to the second.
_WHOLE_DOCUMENTS, _CUT_DOCUMENTS = 15, 5
_WHOLE_TERMS, _CUT_TERMS = 100, 30
_MOST_DOCUMENTS, _MOST_TERMS = 30, 200


@dataclass(frozen=True)
class StepTerm:
    """A row of the tables: one term, with a value for each document shown."""

    term: str
    df: int | None
    """Unknown where a fitted model stores only the idf."""
    idf: Derivation | None
    """None where it depends on the document."""
    counts: tuple[int, ...]
    tf: tuple[float, ...]
    idfs: tuple[float, ...]
    raw: tuple[float, ...]
    weights: tuple[float, ...]


@dataclass(frozen=True)
class StepDocument:
    """A column of the tables: one document."""

    doc: int
    id: str | None
    text: str
    measures: tuple[Derivation, ...]
    """What tf and idf read of the document as a whole, such as its length."""
    norm: Derivation | None
    """None for a document without terms."""


@dataclass(frozen=True)
class Example:
    """One cell of the tables, worked out in full."""

    term: str
    doc: int
    tf: Derivation
    idf: Derivation
    raw: Derivation
    weight: Derivation


@dataclass(frozen=True)
class Steps:
    """Every stage of a formula, for some or all of the terms and documents."""

    n_docs: int | None
    documents: tuple[StepDocument, ...]
    terms: tuple[StepTerm, ...]
    other_terms: int
    """How many more terms these documents have."""
    example: Example | None


def steps(evaluator: Evaluator, formula: Formula, docs: Sequence[int], top: int | None) -> Steps:
    """The tables for `docs`, or else the first documents, and each one's `top` terms or all."""
    if len(docs) > _MOST_DOCUMENTS:
        raise InputError(f"--steps takes up to {_MOST_DOCUMENTS} documents, not {len(docs):,}.")
    total = evaluator.extent.documents
    first = range(1, (total if total <= _WHOLE_DOCUMENTS else _CUT_DOCUMENTS) + 1)
    sample = Sample(evaluator, evaluator.documents(docs or first))
    terms, n_terms = _terms(sample.matrix(formula), top, np.sign(formula.boost))
    n_rows = len(sample.documents)
    counts, cells = sample.counts(Analyzer.of(formula)).with_cells(
        np.tile(np.arange(n_rows), len(terms)), [term for term in terms for _ in range(n_rows)]
    )
    weighting, cells = evaluator.weigh(formula, counts), cells.reshape(len(terms), n_rows)
    listed = _WHOLE_TERMS if len(terms) == n_terms else LISTED_TERMS
    documents = []
    for row, document in enumerate(sample.documents):
        start, stop = counts.offsets[row : row + 2].tolist()
        each = CellDerivations(weighting, start, listed, puts_own_first=False)
        has_terms = weighting.rows.listed[start:stop].any()
        documents.append(
            StepDocument(
                document.number,
                document.id,
                shortened(document.text, EXCERPT_CHARACTERS),
                each.measures() if has_terms else (),
                each.norm() if has_terms else None,
            )
        )
    return Steps(
        weighting.fitted_n_docs,
        tuple(documents),
        tuple(_row(weighting, term, own) for term, own in zip(terms, cells, strict=True)),
        n_terms - len(terms),
        _example(weighting, terms, cells, sample.numbers) if terms else None,
    )


def _terms(matrix: Matrix, top: int | None, sign: float) -> tuple[list[str], int]:
    """The terms to show, sorted, and how many the documents have."""
    matrix = matrix.renumbered(*_sorted(matrix))
    held = np.unique(matrix.columns)
    most = _MOST_TERMS if top or matrix.n_rows == 1 else _WHOLE_TERMS
    ranks = np.full(len(matrix.terms), len(held))  # each term's best rank in any document
    for row in range(matrix.n_rows):
        one = matrix.between(row, row + 1)
        columns = one.columns[heaviest(one.values, top or len(held), sign)[0]]
        ranks[columns] = np.minimum(ranks[columns], np.arange(len(columns)))
    wanted = np.flatnonzero(ranks < len(held))
    if len(wanted) > most:
        wanted = np.sort(np.argsort(ranks, kind="stable")[: most if top else _CUT_TERMS])
    return list(arrays.take(matrix.terms, wanted).to_pylist()), len(held)


def _sorted(matrix: Matrix) -> tuple[arrays.Strings, arrays.Ints]:
    order = arrays.sort_order(matrix.terms)
    return arrays.take(matrix.terms, order), np.argsort(order)


def _row(weighting: Weighting, term: str, cells: arrays.Ints) -> StepTerm:
    rows, formula = weighting.rows, weighting.formula
    held = int(cells[rows.count[cells].argmax()])
    stages = (weighting.tf, weighting.idf, weighting.raw, weighting.weight)
    return StepTerm(
        term,
        weighting.fitted_df(held),
        None if formula.uses("doc_max_df") else CellDerivations(weighting, held).idf(),
        tuple(rows.count[cells].tolist()),
        *(tuple((stage[cells] + 0.0).tolist()) for stage in stages),
    )


def _example(
    weighting: Weighting, terms: Sequence[str], cells: arrays.Ints, numbers: Sequence[int]
) -> Example:
    """The most repeated term that has a weight, since a count of 1 hides what tf does."""
    counts = weighting.rows.count[cells]
    merits = counts + counts.max() * (counts > 0) * (weighting.weight[cells] != 0)
    term, row = np.unravel_index(merits.argmax(), cells.shape)
    each = CellDerivations(weighting, int(cells[term, row]))
    return Example(terms[term], numbers[row], each.tf(), each.idf(), each.raw(), each.weight())
