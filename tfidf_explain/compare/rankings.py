"""Whether two formulas rank documents alike, and the proved causes where they do not."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from tfidf_explain.arrays import Floats
from tfidf_explain.compare.proof import Cause, Proof
from tfidf_explain.formula.model import Formula
from tfidf_explain.scoring.query import Query
from tfidf_explain.scoring.ranking import Leaders, leaders, same_order
from tfidf_explain.scoring.scorer import Scorer
from tfidf_explain.weighting.evaluator import Evaluator
from tfidf_explain.weighting.sample import Sample

TOP = 10
"""How many of the best documents make a ranking, unless the user says otherwise."""
_WORST_SHOWN = 5
RIVALS = 200
"""How many documents, beside the best, the causes of an order are proved on."""


@dataclass(frozen=True)
class ChangedRanking:
    """One query's best documents under A and under B."""

    number: int
    """The query's place in its list, from 1."""
    query: str
    a: tuple[int, ...]
    b: tuple[int, ...]
    first_change: int
    """The first rank at which they differ."""
    shared: int
    """How many documents are in both."""


@dataclass(frozen=True)
class RankingChanges:
    """How many queries are ranked differently by two formulas."""

    queries: int
    answered: int
    """The queries for which some document has a score other than 0."""
    top: int
    changed: int
    best_changed: int
    """The queries whose very best document is another."""
    worst: tuple[ChangedRanking, ...]
    causes: tuple[Cause, ...]
    """Of the worst query's order."""


def compare_rankings(
    evaluator: Evaluator, a: Formula, b: Formula, queries: Sequence[Query], top: int = TOP
) -> RankingChanges:
    """Ranks the whole corpus for each query under both formulas."""
    found = leaders(evaluator, [Scorer(evaluator, each, queries) for each in (a, b)], top)
    changed = [
        _changed(number, query, best, top)
        for number, (query, best) in enumerate(zip(queries, found, strict=True), 1)
        if not same_order(best.merits[0], best.merits[1], top)
    ]
    changed.sort(
        key=lambda each: (each.first_change, each.shared / max(len(each.a), len(each.b), 1))
    )
    causes: tuple[Cause, ...] = ()
    if changed:
        place = changed[0].number - 1
        rivals = Sample.spread(evaluator, RIVALS, found[place].numbers.tolist())
        causes = order_causes(a, b, queries[place], rivals, top)
    return RankingChanges(
        queries=len(queries),
        answered=sum(bool(best.merits.any()) for best in found),
        top=top,
        changed=len(changed),
        best_changed=sum(each.first_change == 1 for each in changed),
        worst=tuple(changed[:_WORST_SHOWN]),
        causes=causes,
    )


def order_causes(
    a: Formula, b: Formula, query: Query, sample: Sample, top: int
) -> tuple[Cause, ...]:
    """The parameters that take A's order to B's, among a sample's documents."""

    def merits(formula: Formula) -> Floats:
        scorer = Scorer(sample.evaluator, formula, [query])
        signed: Floats = scorer.sign * scorer.on_sample(sample)[0]
        return signed

    return tuple(Proof(a, b, merits, lambda x, y, _: same_order(x, y, top), scoring=True).causes())


def _changed(number: int, query: Query, best: Leaders, top: int) -> ChangedRanking:
    def listed(side: int) -> tuple[int, ...]:
        has_score = set(best.numbers[best.merits[side] != 0].tolist())
        return tuple(doc for doc in best.ranked(side, top) if doc in has_score)

    a, b = listed(0), listed(1)
    first = next(n for n in range(1, top + 1) if not same_order(best.merits[0], best.merits[1], n))
    return ChangedRanking(number, query.document.text, a, b, first, len({*a} & {*b}))
