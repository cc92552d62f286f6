"""Measures a matrix's idf against df, and its tf against count, before anything is named.

Weights factorise. In one row, cells of equal count differ only by idf; with idf divided out, the
rest differ only by tf. Neither needs the other, nor the norm, to be known.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tfidf_explain.arrays import Floats, Ints, Mask
from tfidf_explain.commands.identify.evidence import Counted
from tfidf_explain.commands.identify.expressions import matching
from tfidf_explain.commands.identify.stages import IDF, TF, Option, option_for
from tfidf_explain.formula.expression import Expression, Number, Operation
from tfidf_explain.weighting.axes import VARIANTS

AGREEING = 0.8
"""A curve holds if this share of ratios agrees with it, so that a wrong cell cannot hide it."""
_RATIOS_NAMED = 4
_LARGEST = {TF: 8, IDF: 10}
_BITS_PER_NODE = 1.7  # each node makes about this many times more expressions, as a logarithm


@dataclass(frozen=True, eq=False)
class Ratios:
    """The ratios of pairs of cells, each with its relative error."""

    left: Ints
    right: Ints
    ratio: Floats
    error: Floats

    def __len__(self) -> int:
        return len(self.ratio)

    def agree_with(self, of_left: Floats, of_right: Floats) -> Mask:
        """Where a stage's values at the two cells have that ratio."""
        agrees: Mask = np.abs(of_left / of_right / self.ratio - 1) <= self.error
        return agrees

    def share_agreeing(self, values: Floats) -> float:
        """Given a stage's value at every cell."""
        return (
            float(self.agree_with(values[self.left], values[self.right]).mean())
            if len(self)
            else 1.0
        )

    def take(self, which: Ints | Mask) -> Ratios:
        """Some of the ratios."""
        return Ratios(self.left[which], self.right[which], self.ratio[which], self.error[which])

    def by_vote(self, keys: Sequence[Ints | Floats]) -> tuple[Ratios, Ints, float]:
        """Of ratios that should be equal, as their cells have the same `keys`: the middle one of
        each kind, how many agree with it, and the share of all that agree with theirs."""
        table = np.stack([key[cells] for key in keys for cells in (self.left, self.right)])
        kind = np.unique(table, axis=1, return_inverse=True)[1].ravel()
        order, sizes = np.lexsort((self.ratio, kind)), np.bincount(kind)
        middle = self.take(order[np.cumsum(sizes) - (sizes + 1) // 2])
        agrees = np.abs(self.ratio / middle.ratio[kind] - 1) <= self.error + middle.error[kind]
        votes = np.bincount(kind, agrees).astype(np.int64)
        return (
            middle,
            votes,
            float((votes - 1).sum() / (sizes - 1).sum()) if (sizes > 1).any() else 1.0,
        )


class Measurement:
    """The observed cells of some rows, taken apart. Cells are indexes into those rows."""

    def __init__(self, counted: Counted) -> None:
        evidence, rows = counted.evidence, counted.rows
        usable = (evidence.sizes > evidence.allowance) & (rows.count[counted.cells] > 0)
        self.counted, self.cells = counted, counted.cells[usable]
        self.value, self.error = np.zeros((2, len(rows.count)))
        self.value[self.cells] = evidence.values[usable]
        self.error[self.cells] = (evidence.single_allowance / evidence.sizes)[usable]
        self.row, self.count, self.df = rows.counts.rows, rows.count, rows.of_terms("df")

    def neighbours(
        self, within: Sequence[Ints], along: Ints, values: Floats, errors: Floats
    ) -> Ratios:
        """The ratio of each cell to the one before it, among cells that are alike `within`."""
        cells = self.cells[values[self.cells] != 0]
        cells = cells[np.lexsort([key[cells] for key in (along, *within)])]
        is_pair = np.all([key[cells[1:]] == key[cells[:-1]] for key in within], axis=0)
        left, right = cells[1:][is_pair], cells[:-1][is_pair]
        return Ratios(
            left, right, values[left] / values[right], 1.1 * (errors[left] + errors[right])
        )

    @cached_property
    def odd_cells(self) -> int:
        """How many cells are only seen or only counted, apart from those that may weigh 0."""
        counted = self.counted
        is_seen = np.isin(np.arange(len(self.count)), counted.cells)
        is_common = self.df >= counted.rows.vocabulary.n_docs - 1
        is_odd = (is_seen != (counted.rows.member & (self.count > 0))) & ~(is_common & ~is_seen)
        return int(is_odd.sum())

    @cached_property
    def has_the_tokens(self) -> bool:
        """Whether a chain gives the observed cells, or nearly."""
        return not self.counted.by_hand and self.odd_cells <= (1 - AGREEING) * len(self.cells)

    @cached_property
    def idf_ratios(self) -> Ratios:
        """Between cells of one row that have the same count."""
        return self.neighbours([self.row, self.count], self.df, self.value, self.error)

    @cached_property
    def idf_follows_df(self) -> bool:
        """Whether terms with the same df have the same idf."""
        ratios = self.idf_ratios
        same = ratios.take(self.df[ratios.left] == self.df[ratios.right])
        return (
            min(
                same.share_agreeing(np.ones(len(self.value))),
                ratios.by_vote([self.df])[2] if len(ratios) else 1,
            )
            >= AGREEING
        )

    @cached_property
    def regularity(self) -> float:
        """How well the counts and dfs account for which cells of a row are equal: 1 at best."""
        ratios = self.idf_ratios
        alike = ratios.by_vote([self.df])[1].sum() if len(ratios) else 0
        is_same = self.df[ratios.left] == self.df[ratios.right]
        return float(
            alike
            / max(len(ratios), 1)
            * ratios.take(is_same).share_agreeing(np.ones(len(self.value)))
        )

    @cached_property
    def idf_steps(self) -> Ratios:
        """One ratio for each pair of different dfs, the surest first."""
        ratios = self.idf_ratios.take(
            self.df[self.idf_ratios.left] != self.df[self.idf_ratios.right]
        )
        if not len(ratios):
            return ratios
        middle, votes, _ = ratios.by_vote([self.df])
        return middle.take(np.lexsort((middle.error, -votes)))

    @cached_property
    def idf_curve(self) -> dict[int, tuple[float, float]]:
        """For each df that ratios link to the lowest: its idf over that one's, and the error."""
        steps, links = self.idf_steps, defaultdict(list)
        for a, b, ratio, error in zip(
            self.df[steps.left].tolist(),
            self.df[steps.right].tolist(),
            steps.ratio,
            steps.error,
            strict=True,
        ):
            links[b].append((a, ratio, error))
            links[a].append((b, 1 / ratio, error))
        waiting = [int(self.df[self.cells].min())] if len(self.cells) else []
        curve = dict.fromkeys(waiting, (1.0, 0.0))
        for df in waiting:
            for other, ratio, error in links[df]:
                if other not in curve:
                    curve[other] = (curve[df][0] * float(ratio), curve[df][1] + float(error))
                    waiting.append(other)
        return dict(sorted(curve.items()))

    @cached_property
    def tf_steps(self) -> Ratios:
        """Between cells of one row that have different counts, with the idf divided out."""
        known = [self.idf_curve.get(df, (np.inf, 0.0)) for df in self.df.tolist()]
        idf, error = np.array(known).reshape(-1, 2).T
        ratios = self.neighbours([self.row], self.count, self.value / idf, self.error + error)
        return ratios.take(self.count[ratios.left] != self.count[ratios.right])

    def steps(self, stage: int) -> Ratios:
        """The ratios that measure tf or idf."""
        return self.tf_steps if stage == TF else self.idf_steps

    def agreeing(self, stage: int, options: Sequence[Option]) -> list[Option]:
        """The options that give the measured ratios of a stage, the plainest first."""
        weighed = self.counted.weigh((list(options),))[0]
        shares = [
            self.steps(stage).share_agreeing(each.tf if stage == TF else each.idf)
            for each in weighed
        ]
        least = max(AGREEING, *shares) if shares else 1
        return sorted(
            (o for o, share in zip(options, shares, strict=True) if share >= least),
            key=lambda o: o.bits,
        )

    def enumerated(self, stage: int) -> Iterator[list[Option]]:
        """Options from small expressions that give those ratios, a size and a base at a time."""
        steps = self.steps(stage)
        some = steps.take(
            np.arange(len(steps))[:: len(steps) // _RATIOS_NAMED + 1]
            if stage == TF
            else np.arange(len(steps))[:_RATIOS_NAMED]
        )
        cells, back = np.unique(np.append(some.left, some.right), return_inverse=True)
        rows = self.counted.rows
        points = {"N": np.full(len(cells), rows.vocabulary.n_docs), "df": self.df[cells]}
        if stage == TF:
            points = {"count": self.count[cells]} | {
                n: rows.of_rows(n)[self.row[cells]] for n in ("length", "max_count")
            }
        table, place = np.unique(np.stack(list(points.values())), axis=1, return_inverse=True)
        left, right = np.split(place.ravel()[back], 2)

        def fits(values: Floats) -> Mask:
            either = [
                some.agree_with(values[:, left] ** p, values[:, right] ** p).all(axis=1)
                for p in (1, 2)
            ]
            return np.any(either, axis=0) if len(some) else np.zeros(len(values), np.bool_)

        for base in VARIANTS["log_base"] if len(some) else ():
            for size, found in matching(
                dict(zip(points, table.astype(float), strict=True)), fits, base, _LARGEST[stage]
            ):
                squares = [Expression(Operation("**", (each.root, Number(2)))) for each in found]
                options = [
                    option_for(stage, each, float(base), _BITS_PER_NODE * size + 3)
                    for each in (*found, *squares)
                ]
                if agreeing := self.agreeing(stage, options):
                    yield agreeing
