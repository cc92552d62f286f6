"""The derivation of one document's score: a sum with a contribution for each term."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from tfidf_explain import arrays
from tfidf_explain.arrays import Floats
from tfidf_explain.scoring.query import QueryVector
from tfidf_explain.scoring.scorer import ScoredRows
from tfidf_explain.weighting.derivation import Derivation
from tfidf_explain.weighting.stages import Weighting
from tfidf_explain.weighting.weight_derivation import (
    LISTED_TERMS,
    REST,
    CellDerivations,
    largest_in_row,
)


def derive_score(scored: ScoredRows, row: int) -> Derivation:
    """The largest contributions in full, and any others as one operand."""
    terms, cells, rows = scored.products
    own = np.flatnonzero(rows == row)
    own = own[
        np.argsort(-np.nan_to_num(np.abs(scored.contributions[own]), nan=np.inf), kind="stable")
    ]
    shown, others = own[:LISTED_TERMS], own[LISTED_TERMS:]
    expression, factors = _factors(scored, row)
    operands = [
        Derivation.of(
            scored.query.terms[terms[each]],
            scored.contributions[each],
            "the term's contribution",
            expression,
            replace(query_weight(scored.query, terms[each]), name="query_weight"),
            replace(
                CellDerivations(scored.documents.weighting, cells[each]).weight(),
                name="document_weight",
            ),
            *factors,
        )
        for each in shown.tolist()
    ]
    if len(others):
        total = float(scored.contributions[others].sum())
        operands.append(Derivation(REST, total, "their contributions", stands_for=len(others)))
    meaning = "the cosine" if scored.query.formula.similarity == "cosine" else "the score"
    return Derivation("score", float(scored.scores[row]), meaning, "sum", tuple(operands))


def query_weight(query: QueryVector, term: int) -> Derivation:
    """The derivation of one term's weight in the query."""
    weight = CellDerivations(query.weighting, term).weight()
    if query.formula.query in ("count", "binary"):
        meaning = (
            "its count in the query" if query.formula.query == "count" else "it is in the query"
        )
        weight = Derivation("weight", weight.value, meaning)
    if not (query.formula.query_norm and query.idf_length):
        return weight
    idfs = np.repeat(query.as_document.bare_idf, query.counts.counts).tolist()
    names = np.repeat(query.terms, query.counts.counts).tolist()
    operands = tuple(
        Derivation(name, idf, "its idf") for name, idf in zip(names, idfs, strict=True)
    )
    length = Derivation("idf_length", query.idf_length, "1 / queryNorm", "l2", operands)
    idf, value = CellDerivations(query.as_document, term).idf(), query.weights[term]
    return Derivation.of(
        "weight", value, "the weight", "weight * idf / idf_length", weight, idf, length
    )


def lengths_of(scored: ScoredRows, row: int) -> tuple[Derivation, Derivation]:
    """The two lengths that a cosine divides by."""
    query, documents = scored.query, scored.documents
    weights = documents.weighting.rows.members_only(documents.weighting.weight)
    return (
        _length("query", query.length, query.weighting, 0, query.weights),
        _length("document", float(documents.lengths[row]), documents.weighting, row, weights),
    )


def _length(
    whose: str, value: float, weighting: Weighting, row: int, weights: Floats
) -> Derivation:
    cells, rest = largest_in_row(weighting, row, weights, "l2")
    terms = arrays.take(weighting.rows.counts.terms, weighting.rows.counts.columns[cells])
    entries = map(Derivation, terms.to_pylist(), weights[cells].tolist())
    meaning = f"the Euclidean length of the {whose}'s weights"
    return Derivation(f"{whose}_length", value, meaning, "l2", (*entries, *rest))


def _factors(scored: ScoredRows, row: int) -> tuple[str, list[Derivation]]:
    formula, expression = scored.query.formula, "query_weight * document_weight"
    factors: list[Derivation] = []
    found = Derivation("found", float(scored.found[row]), "the query's words that the document has")
    words = Derivation("words", float(scored.query.counts.counts.sum()), "the query's words")
    if formula.similarity == "cosine" and all(x.value for x in lengths_of(scored, row)):
        expression += " / (query_length * document_length)"
        factors += lengths_of(scored, row)
    if formula.coord and words.value:
        expression += " * coord"
        share, meaning = found.value / words.value, "the share of the query's words that it has"
        factors.append(Derivation.of("coord", share, meaning, "found / words", found, words))
    if formula.match == "all" and found.value < words.value:
        expression += " * matches"
        factors.append(Derivation("matches", 0.0, "it lacks a word, and all are needed"))
    return expression, factors
