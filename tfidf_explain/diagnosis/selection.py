"""Chooses the cells to show: the terms and documents asked for, or else those that teach most."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tfidf_explain.counting.analyzer import Analyzer
from tfidf_explain.counting.documents import Document
from tfidf_explain.counting.holders import Holders, Probe
from tfidf_explain.counting.transforms import fold, respell
from tfidf_explain.diagnosis.pairing import Pairing
from tfidf_explain.diagnosis.sample import Sample, document_numbers, spread_out
from tfidf_explain.diagnosis.terms import check_term, column_for, documents_showing, near_spellings
from tfidf_explain.formula.model import DEFAULTS, WEIGHTING, Formula
from tfidf_explain.formula.values import Source
from tfidf_explain.weighting.evaluator import Evaluator
from tfidf_explain.weighting.vocabulary import POOL

_DOCUMENTS_PER_TERM = 3
_TELLING_TERMS = 3


@dataclass(frozen=True)
class Choice:
    term: str
    documents: tuple[Document, ...]
    holders: Holders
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
    """Finding the documents is part of the one pass that counts the corpus."""
    terms = list(dict.fromkeys(map(check_term, terms)))
    analyzers = list(dict.fromkeys(Analyzer.of(formula).unhashed for formula in formulas))
    counted = [Analyzer.of(f) for f in (*formulas, *also_count) if Source.CORPUS in f.fit]
    probes = [tuple((a, respell(term, a)) for a in analyzers) for term in terms]
    holders = evaluator.survey.scan([*analyzers, *counted], probes)
    evaluator.prepare(formulas)
    # A library's refusals are for formulas that the user chose, unless none has any terms.
    are_empty = not any(evaluator.vocabulary(formula).size for formula in formulas)
    for formula in formulas if were_chosen or are_empty else ():
        evaluator.accept(formula)
    asked = list(dict.fromkeys(document_numbers(evaluator, docs))) if docs else []
    if not terms:
        return _telling_cells(evaluator, formulas, asked)
    respelled: list[Probe] = [
        tuple((a, column_for(term, a, evaluator, None)) for a in analyzers) for term in terms
    ]
    if respelled != probes:
        holders = evaluator.survey.scan([], respelled)
    return [
        _choice(evaluator, term, found, asked, analyzers[0])
        for term, found in zip(terms, holders, strict=True)
    ]


def _choice(
    evaluator: Evaluator, term: str, holders: Holders, asked: list[int], analyzer: Analyzer
) -> Choice:
    rows = [holders.most[1], holders.disputed] if holders.most else []
    rows += sorted(row for first in holders.first.values() for row in first)
    numbers = [row + 1 for row in dict.fromkeys(rows) if row is not None][:_DOCUMENTS_PER_TERM]
    if not numbers:
        # A table can give the df of a term that none of its own documents has.
        is_known = fold(term) in map(fold, evaluator.survey.corpus.given_df or ())
        numbers = [1] if term == POOL or is_known else documents_showing(term, evaluator, at_most=1)
    documents = tuple(evaluator.survey.documents(asked or numbers))
    if numbers:
        return Choice(term, documents, holders)
    suggestions = near_spellings(term, evaluator.survey.statistics(analyzer))
    return Choice(term, documents, holders, suggestions, is_found=False)


def _telling_cells(
    evaluator: Evaluator, formulas: Sequence[Formula], asked: list[int]
) -> list[Choice]:
    """One cell of each kind that surprises people, as far as the documents have them."""
    numbers = asked or spread_out(evaluator, most_documents=100, most_bytes=100_000)
    sample = Sample.of_numbers(evaluator, numbers)
    sides = (formulas[0], formulas[-1])
    pairing = Pairing.of(*map(sample.matrix, sides))
    # The same cells again, with each one's count in place of its weight.
    plain = {name: DEFAULTS[name] for name in formulas[0].values(WEIGHTING)} | {"idf": None}
    counts = Pairing.of(*(sample.matrix(side.replace(**plain)) for side in sides))
    if not len(pairing.a):
        return []
    every = np.arange(len(pairing.a))
    terms, rows, in_a, in_b = pairing.terms_of(every), pairing.rows_of(every), counts.a, counts.b
    gap = np.nan_to_num(np.abs(pairing.a - pairing.b)) + 1e-9 * np.nan_to_num(np.abs(pairing.b))
    on_both, is_word = (in_a > 0) & (in_b > 0), np.array([term[:1].isalpha() for term in terms])
    kinds = [
        on_both & (in_b > 1),  # repeated, so that tf shows
        on_both & ((pairing.a == 0) != (pairing.b == 0)),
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
            chosen[fold(terms[best])] = Choice(terms[best], tuple(ordered), Holders())
    return list(chosen.values())
