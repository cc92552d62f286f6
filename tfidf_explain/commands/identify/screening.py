"""Tries every tf with every idf and every norm at once, on a few cells, and keeps the likely."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from tfidf_explain.arrays import Floats
from tfidf_explain.commands.identify.catalog import IDF, NORM, TF, Option, Options, catalog
from tfidf_explain.commands.identify.evidence import GAP_BITS, SCREENED, Evidence
from tfidf_explain.commands.identify.grounds import Counting, Ground
from tfidf_explain.weighting.sweep import sweep

CUSTOM_BITS = 10.0
_MIXED_BASES_BITS = 3.0
_PER_COUNTING = 3
_PER_GROUND = 6


@dataclass(frozen=True, eq=False)
class Hit:
    ground: Ground
    options: tuple[Option, Option, Option]
    bits: float
    misfit: float
    """In bits: how much coarser the observed numbers would have to be for it to fit."""
    counting: Counting | None = None
    weighting: int = 0
    """With `counting`, the preset's own weighting that this is."""

    @property
    def rank(self) -> tuple[bool, float]:
        return self.misfit > 0, self.bits + self.misfit


class Screen:
    def __init__(self, ground: Ground, options: Options) -> None:
        self.ground, self.options = ground, options
        self.evidence: Evidence = ground.probe.evidence

    @cached_property
    def weights(self) -> Floats:
        """By [tf, idf, norm, cell]."""
        rows, cells = self.ground.rows, self.ground.cells[SCREENED]
        tfs, idfs, norms = (list(map(self.ground.weigh, stage)) for stage in self.options)
        if not len(cells):
            return np.zeros((len(tfs), len(idfs), len(norms), 0))
        weights = sweep(cells, tfs, idfs, norms)
        is_idf = self.evidence.is_idf[SCREENED]
        if is_idf.any():
            idf = np.stack([each.idf[cells[is_idf]] for each in idfs])
            weights[..., is_idf] = np.where(rows.kept[cells[is_idf]], idf, 0)[None, :, None, :]
        return weights

    def misfit(self, weights: Floats) -> Floats:
        misfit = self.evidence.misfit(self.evidence.errors(weights, SCREENED))
        return misfit + GAP_BITS * self.ground.vocabulary_gap

    def rescaled(self, weights: Floats) -> tuple[Floats, Floats]:
        """Each set of weights times the factor that brings it nearest, and the factors."""
        evidence = self.evidence
        telling = evidence.distinct[evidence.distinct < weights.shape[-1]]
        if not len(telling):
            return weights, np.ones(weights.shape[:-1])
        finest = telling[np.argmax(np.abs(evidence.values[telling]) / evidence.allowance[telling])]
        with np.errstate(all="ignore"):
            factors = evidence.values[finest] / weights[..., finest]
            return weights * factors[..., None], factors

    @cached_property
    def custom_bits(self) -> Floats:
        tf, idf, norm = (
            np.array([bits[option.index] + option.bits for option in stage])
            for bits, stage in zip(catalog().bits, self.options, strict=True)
        )
        tf_base, idf_base = (
            np.array([_log_base(option, stage) for option in self.options[stage]])
            for stage in (TF, IDF)
        )
        is_mixed = np.outer(tf_base, idf_base).astype(bool) & (tf_base[:, None] != idf_base)
        pairs = tf[:, None] + idf + _MIXED_BASES_BITS * is_mixed
        total: Floats = pairs[..., None] + norm + CUSTOM_BITS + self.ground.countings[0].bits
        return total

    def hits(self, misfit: Floats | None = None) -> list[Hit]:
        """The best of each library's own weightings, and the best of all the rest."""
        misfit = self.misfit(self.weights) if misfit is None else misfit
        scores = (self.custom_bits + misfit + 1000 * (misfit > 0)).ravel()
        best = np.argpartition(scores, min(_PER_GROUND, len(scores) - 1))[:_PER_GROUND]
        places = zip(*np.unravel_index(best, misfit.shape), strict=True)
        custom = [Hit(self.ground, self._at(p), self.custom_bits[p], misfit[p]) for p in places]
        return [*custom, *self._own_hits(misfit)]

    def _at(self, place: Any) -> tuple[Option, Option, Option]:
        return (
            self.options[TF][place[TF]],
            self.options[IDF][place[IDF]],
            self.options[NORM][place[NORM]],
        )

    def _own_hits(self, misfit: Floats) -> Iterator[Hit]:
        best_of: dict[int, list[tuple[Any, int, float, float]]] = {}
        for counting in self.ground.countings:
            family = counting.family
            if id(family.stages) not in best_of:  # the families of a preset share their weightings
                best_of[id(family.stages)] = self._best_weightings(counting, misfit)
            for place, weighting, bits, wrong in best_of[id(family.stages)]:
                yield Hit(
                    self.ground, self._at(place), counting.bits + bits, wrong, counting, weighting
                )

    @cached_property
    def _places(self) -> list[Any]:
        """For each stage, a table from the catalog's index to the places of options made from it,
        padded with -1."""
        tables = []
        for known, stage in zip(catalog().options, self.options, strict=True):
            indexes = np.array([option.index for option in stage])
            order = np.argsort(indexes, kind="stable")
            nth = np.arange(len(order)) - np.searchsorted(indexes[order], indexes[order])
            table = np.full((len(known), nth.max() + 1), -1)
            table[indexes[order], nth] = order
            tables.append(table)
        return tables

    @cached_property
    def _extra_bits(self) -> list[Floats]:
        return [np.array([option.bits for option in stage]) for stage in self.options]

    def _best_weightings(
        self, counting: Counting, misfit: Floats
    ) -> list[tuple[Any, int, float, float]]:
        family = counting.family
        tf, idf, norm = (table[family.stages[:, s]] for s, table in enumerate(self._places))
        is_there = (
            (tf >= 0)[:, :, None, None] & (idf >= 0)[:, None, :, None] & (norm >= 0)[:, None, None]
        )
        weightings, *nth = np.nonzero(is_there)
        places = tf[weightings, nth[TF]], idf[weightings, nth[IDF]], norm[weightings, nth[NORM]]
        wrong = misfit[places]
        if any(family.is_rescaled) and self.weights.shape[-1] > 2:
            free = np.array(family.is_rescaled)[weightings]
            # They are judged for real later. Until then, one that is not needed must not crowd in.
            freely = self.misfit(self.rescaled(self.weights[places][free])[0])
            wrong[free] = np.where(wrong[free] > 0, freely, np.inf)
        bits = family.weighting_bits[weightings] + sum(
            extra[at] for extra, at in zip(self._extra_bits, places, strict=True)
        )
        best = np.argsort(bits + wrong + 1000 * (wrong > 0), kind="stable")[:_PER_COUNTING].tolist()
        return [
            (
                [at[each] for at in places],
                int(weightings[each]),
                float(bits[each]),
                float(wrong[each]),
            )
            for each in best
        ]


def _log_base(option: Option, stage: int) -> float:
    """0 where the stage takes no logarithm."""
    expression: Any = option.formula.tf if stage == TF else option.formula.idf
    return option.formula.log_base if expression and expression.uses_log_base else 0.0
