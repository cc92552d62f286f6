"""Each query's best documents under several formulas, found a block at a time."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np

from tfidf_explain.arrays import Floats, Ints
from tfidf_explain.counting.counts import Counts
from tfidf_explain.scoring.scorer import Scorer
from tfidf_explain.weighting.alignment import Tolerance
from tfidf_explain.weighting.evaluator import Evaluator

_TIED = Tolerance().for_float32()


def best_first(merit: Floats, top: int) -> Ints:
    """The places of the highest values. A tie goes to the earlier place, and NaN comes last."""
    keys = np.nan_to_num(-merit, nan=np.inf, posinf=np.inf, neginf=-np.inf)
    places = np.arange(len(keys))
    if top < len(keys):
        last = np.partition(keys, top - 1)[top - 1]
        places = np.concatenate([places[keys < last], places[keys == last][:top]])
    return places[np.argsort(keys[places], kind="stable")[:top]]


def same_order(a: Floats, b: Floats, top: int) -> bool:
    """Whether two sets of merits put the same documents on top, in the same order but for ties."""
    first, second = best_first(a, top), best_first(b, top)
    return not any(_TIED.differ(merit[first], merit[second]).any() for merit in (a, b))


@dataclass(frozen=True, eq=False)
class Leaders:
    """The documents that are among the best for one query under any of the formulas."""

    numbers: Ints
    merits: Floats
    """By [formula, document]: the score, with the sign that makes higher better."""

    def ranked(self, formula: int, top: int) -> list[int]:
        """The numbers of one formula's best documents, in order."""
        return list(self.numbers[best_first(self.merits[formula], top)].tolist())

    def cut_to(self, top: int) -> Leaders:
        """Without the documents that no formula has among its best."""
        if top >= len(self.numbers):
            return self
        kept = np.unique(np.concatenate([best_first(each, top) for each in self.merits]))
        return Leaders(self.numbers[kept], self.merits[:, kept])


def leaders(evaluator: Evaluator, scorers: Sequence[Scorer], top: int) -> list[Leaders]:
    """For each query of these scorers, which must have the same ones."""
    evaluator.prepare([scorer.fits.plain for scorer in scorers], all_rows=True)
    for scorer in scorers:
        scorer.fits.prepare()

    def of_block(first_row: int, *counts: Counts) -> list[Leaders]:
        numbers = first_row + 1 + np.arange(counts[0].n_rows)
        signs = np.array([[scorer.sign] for scorer in scorers])
        each = (scorer.scores(numbers, own) for scorer, own in zip(scorers, counts, strict=True))
        return [Leaders(numbers, signs * np.array(s)).cut_to(top) for s in zip(*each, strict=True)]

    def joined(a: Leaders, b: Leaders) -> Leaders:
        return Leaders(np.append(a.numbers, b.numbers), np.hstack([a.merits, b.merits])).cut_to(top)

    blocks = evaluator.over_counts([scorer.analyzer for scorer in scorers], of_block)
    return reduce(lambda so_far, block: list(map(joined, so_far, block)), blocks)
