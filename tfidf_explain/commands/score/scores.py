"""Each formula's ranking for a query, and why the scores and the order differ between them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from tfidf_explain.arrays import Floats
from tfidf_explain.commands.score.hits import Hit, hits_of
from tfidf_explain.commands.score.pairs import Pair, compare_hits
from tfidf_explain.commands.score.query_words import UnusedWord, unused_words
from tfidf_explain.compare.proof import Cause, Proof, SetAside, likely_hybrids
from tfidf_explain.compare.rankings import RIVALS, order_causes
from tfidf_explain.formula.model import Formula
from tfidf_explain.hazards.mentions import Mention, mentions
from tfidf_explain.models.verification import Verification, verify_models
from tfidf_explain.presets import find_preset
from tfidf_explain.scoring.query import Query
from tfidf_explain.scoring.ranking import Leaders, best_first, leaders, same_order
from tfidf_explain.scoring.scorer import Scorer
from tfidf_explain.weighting.alignment import Tolerance
from tfidf_explain.weighting.evaluator import Evaluator
from tfidf_explain.weighting.refusals import refuse_as_library
from tfidf_explain.weighting.sample import Sample
from tfidf_explain.weighting.summary import CorpusSummary, notes_on

_DERIVED = 3


@dataclass(frozen=True)
class ScoreCause(Cause):
    """A step of a walk whose `weight` is one document's score."""


@dataclass(frozen=True)
class Ranking:
    """One formula's hits. Any formula after the first is compared with the first."""

    formula: Formula
    hits: tuple[Hit, ...]
    """The documents asked for, or else the best."""
    derived: tuple[Hit, ...]
    """The documents whose working is shown, which are the same under every formula."""
    unused_words: tuple[UnusedWord, ...]
    pair: Pair | None
    same_scores: bool = True
    causes: tuple[ScoreCause, ...] = ()
    """Of the different scores, with that of the document `walk_doc` after each step."""
    set_aside: tuple[SetAside, ...] = ()
    walk_doc: int | None = None
    walk_start: float | None = None
    factor: float | None = None
    """The one number by which every score shown is the first formula's multiplied, if any."""
    same_order: bool = True
    order_causes: tuple[Cause, ...] = ()


@dataclass(frozen=True)
class Scores:
    """What `score` answers for a query, or for a document taken as the query."""

    corpus: CorpusSummary
    query: str
    like: int | None
    rankings: tuple[Ranking, ...]
    documents_were_asked: bool
    verifications: tuple[Verification, ...]
    hazards: tuple[Mention, ...]
    notes: tuple[str, ...]


def prepare(evaluator: Evaluator, formulas: Sequence[Formula]) -> list[Formula]:
    """Counts in one pass what the formulas need. With none, they are the textbook and sklearn."""
    chosen = list(formulas) or [find_preset(name).default for name in ("textbook", "sklearn")]
    plain = [Scorer(evaluator, formula, []).fits.plain for formula in chosen]
    alike = [other for other in plain[1:] if other.unicode_form == plain[0].unicode_form]
    hybrids = [each for other in alike for each in likely_hybrids(plain[0], other)]
    evaluator.prepare([*plain, *hybrids], all_rows=True)
    for formula in plain if formulas else ():
        refuse_as_library(evaluator, formula)
    return chosen


def score(
    evaluator: Evaluator, query: Query, docs: Sequence[int], top: int, formulas: Sequence[Formula]
) -> Scores:
    """Ranks the whole corpus, and derives the scores of the `docs` or of the best document."""
    scorers = [Scorer(evaluator, formula, [query]) for formula in formulas]
    evaluator.documents(docs)  # refuses a number that is out of range
    needs_all = docs or len(formulas) > 1  # for the rank of a document that is not among the best
    [best] = leaders(evaluator, scorers, evaluator.extent.documents if needs_all else top)
    listed = [list(docs) or best.ranked(place, top) for place in range(len(formulas))]
    shown = Sample.of_numbers(evaluator, (doc for each in listed for doc in each))
    like = query.document.number or None
    pair = tuple(docs) if len(docs) == 2 else () if docs else _first_swap(listed, best, top)
    derived = list(docs[:_DERIVED]) or [next((d for d in listed[0] if d != like), listed[0][0])]
    rankings = []
    for place, scorer in enumerate(scorers):
        order = best.numbers[best_first(best.merits[place], len(best.numbers))]
        at = np.flatnonzero(np.isin(order, shown.numbers))
        ranks = dict(zip(order[at].tolist(), (at + 1).tolist(), strict=True))
        hits = hits_of(scorer, shown, ranks, {*derived, *pair})
        rankings.append(
            Ranking(
                scorer.formula,
                tuple(hits[doc] for doc in listed[place]),
                tuple(hits[doc] for doc in derived),
                unused_words(evaluator, scorer),
                compare_hits(hits[pair[0]], hits[pair[1]]) if pair else None,
                **_against(scorers[0], scorer, shown, derived, len(docs) or top, bool(docs))
                if place
                else {},
            )
        )
    plain = [scorer.fits.plain for scorer in scorers]
    worked = Sample.of_numbers(evaluator, derived)
    return Scores(
        corpus=CorpusSummary.of(evaluator),
        query=query.document.text,
        like=like,
        rankings=tuple(rankings),
        documents_were_asked=bool(docs),
        verifications=verify_models(plain, worked),
        hazards=mentions(plain, worked),
        notes=notes_on(evaluator, plain),
    )


def _first_swap(listed: Sequence[list[int]], best: Leaders, top: int) -> tuple[int, ...]:
    """The two documents at the first rank where the first two formulas really part."""
    for rank in range(1, len(listed[0]) + 1) if len(listed) > 1 else ():
        if not same_order(best.merits[0], best.merits[1], rank):
            pair = listed[0][rank - 1], listed[1][rank - 1]
            return pair if pair[0] != pair[1] else ()
    return ()


def _against(
    first: Scorer, other: Scorer, shown: Sample, derived: Sequence[int], top: int, were_asked: bool
) -> dict[str, Any]:
    """The fields of a ranking that compare it with the first."""
    evaluator, [query], tolerance = shown.evaluator, first.queries, Tolerance()

    def scores(formula: Formula) -> Floats:
        values: Floats = Scorer(evaluator, formula, [query]).on_sample(shown)[0]
        return values

    def same(a: Floats, b: Floats, float32: bool) -> bool:
        return not tolerance.for_float32(float32).differ(a, b).any()

    proof = Proof(first.formula, other.formula, scores, same, scoring=True)
    a, b = proof.value(first.formula), proof.value(other.formula)
    differing = [
        d for d, differs in zip(shown.numbers, tolerance.differ(a, b), strict=True) if differs
    ]
    doc = next((each for each in (*derived, *differing) if each in differing), derived[0])
    at = shown.numbers.index(doc)
    causes = tuple(
        replace(ScoreCause(**vars(cause)), weight=float(proof.value(cause.formula)[at]))
        for cause in proof.causes()
    )
    ratios = b[a != 0] / a[a != 0]
    is_rescaled = len(ratios) > 1 and same(b, a * ratios[0], True)
    is_same_order = same_order(first.sign * a, other.sign * b, top)
    rivals = shown if were_asked else Sample.spread(evaluator, RIVALS, shown.numbers)
    return {
        "same_scores": not causes,
        "causes": causes,
        "set_aside": proof.set_aside(),
        "walk_doc": doc,
        "walk_start": float(a[at]),
        "factor": float(ratios[0]) if causes and is_rescaled else None,
        "same_order": is_same_order,
        "order_causes": ()
        if is_same_order
        else order_causes(first.formula, other.formula, query, rivals, top),
    }
