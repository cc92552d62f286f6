"""One formula's working for the documents that are shown: what each term adds, and why not more."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

from tfidf_explain.formula.model import Formula
from tfidf_explain.phrases import EXCERPT_CHARACTERS, shortened
from tfidf_explain.scoring.score_derivation import derive_score, lengths_of
from tfidf_explain.scoring.scorer import ScoredRows, Scorer
from tfidf_explain.weighting.absence import Absence, why_not_counted, why_unweighted
from tfidf_explain.weighting.cell import Cell
from tfidf_explain.weighting.derivation import Derivation
from tfidf_explain.weighting.sample import Sample
from tfidf_explain.weighting.words import Words

SHORT_QUERY = 16
"""Up to this many terms, those that a document lacks are listed too."""


@dataclass(frozen=True)
class TermScore:
    """What one term of the query adds to one document's score."""

    term: str
    contribution: float
    query_weight: float
    document_weight: float
    count: int
    df: int | None
    """Unknown where a fitted model stores only an idf that does not give it away."""
    absence: Absence | None
    """Why the document's weight is 0, for a document that is derived."""


@dataclass(frozen=True)
class Hit:
    """A document's place in a ranking."""

    doc: int
    id: str | None
    text: str
    rank: int
    score: float
    shard: int | None
    terms: tuple[TermScore, ...]
    """The largest contribution first."""
    query_length: Derivation | None = None
    document_length: Derivation | None = None
    tree: Derivation | None = None
    reason: str | None = None
    """Why the score is 0 or not a number, in words that follow "because"."""


def hits_of(
    scorer: Scorer, sample: Sample, ranks: Mapping[int, int], derived: Collection[int]
) -> dict[int, Hit]:
    """The hit for each document of the sample, with its whole working for those `derived`."""
    hits = {}
    for scored in scorer.in_full(scorer.queries[0], sample):
        scores, (_, _, rows) = scored.scores, scored.products
        order = np.argsort(rows, kind="stable")
        by_row = np.split(order, np.searchsorted(rows[order], np.arange(1, len(scores))))
        for row, place in enumerate(scored.places.tolist()):
            document = sample.documents[place]
            is_derived = document.number in derived
            alone = Words(Sample(sample.evaluator, [document])) if is_derived else None
            terms = _terms(scorer, scored, by_row[row].tolist(), alone)
            is_cosine = is_derived and scorer.formula.similarity == "cosine"
            lengths = lengths_of(scored, row) if is_cosine else (None, None)
            hits[document.number] = Hit(
                document.number,
                document.id,
                shortened(document.text, EXCERPT_CHARACTERS),
                ranks[document.number],
                float(scores[row]),
                int(scorer.fits.shards[document.number - 1]) if scorer.formula.shards > 1 else None,
                terms,
                lengths[0],
                lengths[1],
                tree=derive_score(scored, row) if is_derived else None,
                reason=_reason(scored, row, float(scores[row]), terms),
            )
    return hits


def _terms(
    scorer: Scorer, scored: ScoredRows, products: list[int], alone: Words | None
) -> tuple[TermScore, ...]:
    query, weighting = scored.query, scored.documents.weighting
    terms, cells, _ = scored.products
    by_term = {int(terms[each]): each for each in products}
    found = []
    for term in range(len(query.terms)) if len(query.terms) <= SHORT_QUERY else by_term:
        name, product = query.terms[term], by_term.get(term)
        weight, count, contribution, absence = 0.0, 0, 0.0, None
        if product is not None:
            cell, contribution = int(cells[product]), float(scored.contributions[product])
            weight, count = float(weighting.weight[cell]) + 0.0, int(weighting.rows.count[cell])
        if alone and not weight and query.as_document.rows.kept[term]:
            absence = (
                why_unweighted(weighting, cell)
                if count
                else _lacking(name, scorer.fits.plain, alone)
            )
        df = query.as_document.fitted_df(term)
        found.append(
            TermScore(name, contribution, float(query.weights[term]), weight, count, df, absence)
        )
    return tuple(
        sorted(found, key=lambda each: (-np.nan_to_num(abs(each.contribution)), not each.count))
    )


def _lacking(term: str, formula: Formula, alone: Words) -> Absence:
    return why_not_counted(Cell(alone.sample, term, []), formula, alone)


def _reason(scored: ScoredRows, row: int, score: float, terms: tuple[TermScore, ...]) -> str | None:
    query, held = scored.query, [each for each in terms if each.count]
    if not math.isfinite(score):
        odd = (t.term for t in terms if not math.isfinite(t.query_weight * t.document_weight))
        what = next((f'the weight of "{term}"' for term in odd), "a length")
        return f"{what} is not finite, which comes of dividing by 0 or of a logarithm of 0 or less"
    if score:
        return None
    if not query.terms:
        return "no word of the query is left after analysis"
    if (
        not (query.as_document.rows.kept & (query.as_document.rows.of_terms("df") > 0)).any()
        and not held
    ):
        return "no word of the query is in the vocabulary"
    if not held:
        return "it has none of the query's terms"
    if query.formula.match == "all" and scored.found[row] < query.counts.counts.sum():
        lacking = next(term for term in query.terms if term not in {each.term for each in held})
        return f'every word is needed, and it lacks "{lacking}"'
    if any(each.contribution for each in held):
        return "its terms' contributions cancel"
    if held[0].absence:
        return f'"{held[0].term}" weighs 0: {held[0].absence.reason}'
    return "the terms that it shares with the query weigh 0"
