"""Chooses the cells to show: the terms and documents asked for, or else those that teach most."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from tfidf_explain.analysis.analyzer import Analyzer
from tfidf_explain.analysis.transforms import fold
from tfidf_explain.counting.term_documents import TermDocuments, TermSpellings
from tfidf_explain.formula.model import DEFAULTS, WEIGHTING, Formula
from tfidf_explain.formula.values import Source
from tfidf_explain.read.corpus.documents import Document
from tfidf_explain.weighting.alignment import Alignment
from tfidf_explain.weighting.cell import must_follow
from tfidf_explain.weighting.evaluator import Evaluator
from tfidf_explain.weighting.pooling import POOL
from tfidf_explain.weighting.refusals import refuse_as_library
from tfidf_explain.weighting.sample import Sample, document_numbers
from tfidf_explain.weighting.terms import (
    check_term,
    column_for,
    documents_showing,
    near_spellings,
    spellings_of,
)
from tfidf_explain.weighting.words import Words, bare_words

_DOCUMENTS_PER_TERM = 3
_TELLING_TERMS = 3


@dataclass(frozen=True)
class Choice:
    """A term, and the documents in which to show it."""

    term: str
    documents: tuple[Document, ...]
    occurrences: TermDocuments
    suggestions: tuple[str, ...] = ()
    """Near spellings, where no document has the term."""
    is_found: bool = True


def choose(
    evaluator: Evaluator,
    formulas: Sequence[Formula],
    terms: Sequence[str],
    docs: Sequence[int | str],
    also_count: Sequence[Formula] = (),
    were_chosen: bool = True,
) -> list[Choice]:
    """Chooses each term's documents, in the same pass that counts the corpus."""
    terms = list(dict.fromkeys(map(check_term, terms)))
    analyzers = list(dict.fromkeys(Analyzer.of(formula).unhashed for formula in formulas))
    counted = [Analyzer.of(f) for f in (*formulas, *also_count) if Source.CORPUS in f.fit]
    spellings = {a: spellings_of(terms, a, must_follow(formulas)) for a in analyzers}
    terms_sought = [tuple((a, spellings[a][n][0]) for a in analyzers) for n in range(len(terms))]
    occurrences = evaluator.find_terms(terms_sought, [*analyzers, *counted])
    evaluator.prepare(formulas)
    # A library's refusals are for formulas that the user chose, unless none has any terms.
    are_empty = not any(evaluator.vocabulary(formula).size for formula in formulas)
    for formula in formulas if were_chosen or are_empty else ():
        refuse_as_library(evaluator, formula)
    asked = list(dict.fromkeys(document_numbers(evaluator, docs))) if docs else []
    if not terms:
        return _telling_cells(evaluator, formulas, asked)
    respelled: list[TermSpellings] = [
        tuple((a, column_for(spellings[a][n], partial(evaluator.statistics, a))) for a in analyzers)
        for n in range(len(terms))
    ]
    if respelled != terms_sought:
        occurrences = evaluator.find_terms(respelled)
    return [
        _choice(evaluator, term, found, asked, analyzers[0])
        for term, found in zip(terms, occurrences, strict=True)
    ]


def _choice(
    evaluator: Evaluator,
    term: str,
    occurrences: TermDocuments,
    asked: list[int],
    analyzer: Analyzer,
) -> Choice:
    rows = [occurrences.most[1], occurrences.disputed] if occurrences.most else []
    rows += sorted(row for first in occurrences.first.values() for row in first)
    numbers = [row + 1 for row in dict.fromkeys(rows) if row is not None][:_DOCUMENTS_PER_TERM]
    if not numbers:
        # A table can give the df of a term that none of its own documents has.
        is_known = fold(term) in map(fold, evaluator.corpus.given_df or ())
        numbers = [1] if term == POOL or is_known else documents_showing(term, evaluator, at_most=1)
    documents = tuple(evaluator.documents(asked or numbers))
    if numbers:
        return Choice(term, documents, occurrences)
    suggestions = near_spellings(term, evaluator.statistics(analyzer))
    return Choice(term, documents, occurrences, suggestions, is_found=False)


def _telling_cells(
    evaluator: Evaluator, formulas: Sequence[Formula], asked: list[int]
) -> list[Choice]:
    """One cell of each kind that surprises people, as far as the documents have them."""
    sample = Sample.of_numbers(evaluator, asked) if asked else Sample.spread(evaluator, 100)
    sides = (formulas[0], formulas[-1])
    alignment = Alignment.of(*map(sample.matrix, sides))
    # The same cells again, with each one's count in place of its weight.
    plain = {name: DEFAULTS[name] for name in formulas[0].values(WEIGHTING)} | {"idf": None}
    counts = Alignment.of(*(sample.matrix(side.replace(**plain)) for side in sides))
    if not len(alignment.a):
        return []
    every = np.arange(len(alignment.a))
    terms = alignment.terms_of(every)
    rows = alignment.rows_of(every)
    in_a = counts.a
    in_b = counts.b
    gap = np.nan_to_num(np.abs(alignment.a - alignment.b)) + 1e-9 * np.nan_to_num(
        np.abs(alignment.b)
    )
    on_both, is_word = (in_a > 0) & (in_b > 0), np.array([term[:1].isalpha() for term in terms])
    kinds = [
        on_both & (in_b > 1),  # repeated, so that tf shows
        on_both & ((alignment.a == 0) != (alignment.b == 0)),
        ~on_both & is_word,
        *[on_both] * _TELLING_TERMS,
        np.ones(len(gap), np.bool_),
    ]
    chosen: dict[str, Choice] = {}
    for kind in kinds:
        cells = np.flatnonzero(kind)
        ranked = cells[np.argsort(-gap[cells], kind="stable")].tolist()
        best = next((cell for cell in ranked if fold(terms[cell]) not in chosen), None)
        if best is not None and len(chosen) < _TELLING_TERMS:
            documents = sample.documents if asked else (sample.documents[rows[best]],)
            ordered = sorted(documents, key=lambda d: d is not sample.documents[rows[best]])
            term = _as_written(terms[best], Sample(evaluator, ordered[:1]), sides)
            chosen[fold(terms[best])] = Choice(term, tuple(ordered), TermDocuments())
    return list({choice.term: choice for choice in chosen.values()}.values())


def _as_written(column: str, document: Sample, formulas: Sequence[Formula]) -> str:
    """For a stem, a word that the document has, which every formula can then look up."""
    sources = [w for each in formulas for w in Words(document).sources(Analyzer.of(each), column)]
    words = bare_words(sources)
    return words[0] if words and column not in words else column
