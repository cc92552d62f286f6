"""Says whether a formula really gives the observed numbers, and whether luck could explain it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from tfidf_explain.arrays import Floats, Ints
from tfidf_explain.commands.identify.evidence import GAP_BITS
from tfidf_explain.commands.identify.probe import Probe
from tfidf_explain.compare.match import APPROXIMATE, EXACT, NONE
from tfidf_explain.formula.expression import Expression, Number, Operation
from tfidf_explain.formula.model import Formula
from tfidf_explain.presets.arguments import respelled
from tfidf_explain.weighting.stages import Weighting

CLAIMED_BELOW = 0.02
"""A match is not claimed if luck would give one as simple more often than this."""

DEFAULT, SWITCHED, CUSTOM, SLIPPED, SOLVED = range(5)

_BOOKS_ARE_OFF_BY = 1.5  # units in the last digit; printed tables often are
_ROUNDING_BITS = 1.0
_COARSE_ROUNDING_BITS = 5.0
_FLOAT32_BITS = 3.0
_NEAR = 0.2
_HALVES = (1 - 1e-9, 1 + 1e-9)  # people round a half up, and Python to the even digit


@dataclass(frozen=True, eq=False)
class Candidate:
    formula: Formula
    probe: Probe
    bits: float
    slips: tuple[str, ...] = ()
    solved: tuple[str, ...] = ()
    is_round: bool = True
    """Whether the constants solved for are such as a person would choose."""
    fit: str = NONE
    max_error: float = np.inf
    allowed: Floats | None = None
    """The error that its fit allows in each cell."""
    misfit: float = 0.0
    is_loose: bool = False
    """Exact only if float32 may have rounded a little otherwise than we do."""

    @property
    def tier(self) -> int:
        if self.solved and (self.formula.changes or not self.is_round):
            return SOLVED
        if set(self.slips) - {"float32", "rounding"} or not self.probe.evidence.reading.is_plain:
            return SLIPPED
        if self.formula.changes:
            return CUSTOM
        arguments = self.formula.origin.arguments if self.formula.origin else {}
        return SWITCHED if arguments.keys() - {"fit"} else DEFAULT

    @property
    def chance(self) -> float:
        evidence = self.probe.evidence
        allowed = evidence.allowance if self.allowed is None else self.allowed
        cells = evidence.distinct
        widths = np.minimum(2 * allowed[cells] / np.abs(evidence.values[cells]), 1)
        bits = self.bits + np.log2(np.sort(widths)[len(self.solved) :]).sum()
        bits -= bool(evidence.is_zero.any())
        if evidence.columns is not None and evidence.columns_are_all:
            bits -= 8 + len(evidence.columns)
        return float(2.0 ** np.clip(bits, -1000, 0))

    @property
    def is_claimed(self) -> bool:
        return self.fit != NONE and self.chance < CLAIMED_BELOW


def judge(candidate: Candidate, in_depth: bool) -> Candidate:
    """`in_depth` also tries the ways in which a near miss could be the formula after all."""
    probe, formula = candidate.probe, candidate.formula
    evidence = probe.evidence
    weighting, cells = probe.weigh(formula)
    errors = evidence.errors(probe.read(weighting, cells))
    gap = probe.vocabulary_gap(formula)
    sizes = evidence.sizes
    single = evidence.loose_allowance
    misfit = float(evidence.misfit(errors)) + GAP_BITS * gap
    judged = replace(candidate, max_error=float(errors.max(initial=0)) or gap, misfit=misfit)
    if gap or evidence.reading.n_docs not in (None, formula.n_docs):
        return judged
    if (errors <= evidence.allowance).all():
        return replace(judged, fit=EXACT, allowed=evidence.allowance)
    if formula.dtype == "float32" and (errors <= single).all():
        return replace(judged, fit=EXACT, allowed=single, is_loose=True)
    if (
        formula.dtype == "float64"
        and (errors <= single).all()
        and (evidence.units < sizes * 1e-5).any()
    ):
        in_single = replace(
            candidate,
            formula=respelled(formula, {"dtype": "float32"}),
            bits=candidate.bits + _FLOAT32_BITS,
            slips=(*candidate.slips, "float32"),
        )
        if (found := judge(in_single, in_depth=False)).fit == EXACT:
            return found
    if candidate.solved:
        return judged
    rounded = replace(judged, fit=APPROXIMATE, slips=(*candidate.slips, "rounding"))
    bound = evidence.allowance + _rounding_bound(weighting, cells, evidence.units)
    if (errors <= bound).all():
        return replace(rounded, allowed=bound, bits=candidate.bits + _ROUNDING_BITS)
    if in_depth and (errors <= _NEAR * sizes + bound).all() and evidence.units.any():
        for pair in zip(*(_coarsely_rounded(formula, nudge) for nudge in _HALVES), strict=True):
            down, up = (probe.read(replace(weighting, formula=each), cells) for each in pair)
            if (
                np.minimum(evidence.errors(down), evidence.errors(up)) <= 2 * evidence.allowance
            ).all():
                bits = candidate.bits + _COARSE_ROUNDING_BITS
                return replace(rounded, allowed=2 * evidence.allowance, bits=bits)
    return judged


def _rounding_bound(weighting: Weighting, cells: Ints, units: Floats) -> Floats:
    """How far a weight moves if tf, idf, raw weight and norm are each rounded to its own digits."""
    tf, idf, weight = (
        np.abs(each[cells]) for each in (weighting.tf, weighting.idf, weighting.weight)
    )
    norm = np.abs(weighting.norm[weighting.rows.counts.rows[cells]])
    with np.errstate(all="ignore"):
        spread = tf + idf * (tf != np.round(tf))
        if weighting.formula.norm:
            spread = (spread + 1 + weight) / norm
    spread = np.nan_to_num(spread, posinf=0) * (weight != 0)
    bound: Floats = units * np.maximum(spread / 2, _BOOKS_ARE_OFF_BY - 0.5) * (units < 1)
    return bound


def _coarsely_rounded(formula: Formula, nudge: float) -> Iterator[Formula]:
    """With intermediate values kept to fewer digits than the result was printed with."""
    for decimals in (2, 3, 4, 1):
        rounded = {
            name: Expression(
                Operation("round", (Operation("*", (value.root, Number(nudge))), Number(decimals)))
            )
            for name in ("idf", "tf", "norm")
            if isinstance(value := getattr(formula, name), Expression)
        }
        for how_many in range(1, len(rounded) + 1):
            yield formula.replace(**dict(list(rounded.items())[:how_many]))
