"""An account of the numbers: a formula with any slips, how well it fits, and if that is luck."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tfidf_explain.arrays import Floats
from tfidf_explain.commands.identify.countings import CHANGE_BITS
from tfidf_explain.commands.identify.evidence import Counted
from tfidf_explain.commands.identify.measuring import AGREEING
from tfidf_explain.commands.identify.weights import ObservedWeights
from tfidf_explain.compare.cells import Tally
from tfidf_explain.compare.match import APPROXIMATE, EXACT, NONE
from tfidf_explain.formula.expression import Expression, Number, Operation
from tfidf_explain.formula.model import Formula
from tfidf_explain.presets.arguments import respelled

CLAIMED_BELOW, THIN_ABOVE = 0.02, 0.002
"""An account is not claimed, or is called thin, if luck would give one as plain this often."""
NEAR = 0.1
"""An account that does not fit is near if most values fit, or if all are within this share."""
_HALVES = (1 - 1e-9, 1 + 1e-9)  # people round a half up, and Python to the even digit


@dataclass(frozen=True, eq=False)
class Account:
    """A formula that is tried on some evidence. `judge` fills in how it fares."""

    formula: Formula
    counted: Counted
    bits: float
    choices: int
    """How many settings, stages, slips and constants had to be chosen to fit."""
    is_plain: bool = False
    """Whether it is nobody's formula, so that it is still to be spelled."""
    slips: tuple[str, ...] = ()
    solved: tuple[str, ...] = ()
    fit: str = NONE
    predicted: Floats | None = None
    allowed: Floats | None = None
    share_off: float = 1.0
    """The share of values that do not fit."""
    is_close: bool = False
    """Whether every value is near."""
    misfit: float = 0.0
    on_whole: Tally | None = None
    """How it compares with every cell of a matrix, once that was tried."""

    @cached_property
    def all_slips(self) -> tuple[str, ...]:
        """Its own slips, and those of the way that the numbers were taken."""
        return tuple(dict.fromkeys([*self.counted.interpretation.slips, *self.slips]))

    @cached_property
    def chance(self) -> float:
        """About how likely it is that an account this plain would fit by luck."""
        if self.fit == NONE or self.allowed is None:
            return 1.0
        return self.counted.evidence.chance(self.bits, self.allowed, len(self.solved))

    @cached_property
    def spare_values(self) -> int:
        """How many more independent values agree with it than it took to choose it."""
        return self.counted.independent - self.choices

    @cached_property
    def is_claimed(self) -> bool:
        """Whether it is the answer. One choice may rest on a single precise value; more may not."""
        return self.chance < CLAIMED_BELOW and (self.spare_values > 0 or self.choices <= 1)

    @cached_property
    def is_thin(self) -> bool:
        """Whether the numbers are only consistent with it."""
        return self.chance > THIN_ABOVE or self.spare_values < 1 + (not self.choices)

    @cached_property
    def is_only_damaged(self) -> bool:
        """Whether the cells of a matrix that it misses are few, or all in one row."""
        if not (self.on_whole and self.is_near):
            return False
        return self.share_off < 1 - AGREEING or self.on_whole.documents_differing == 1

    @cached_property
    def is_near(self) -> bool:
        """Whether it is worth showing, even if it is not the answer."""
        if self.fit != NONE:
            return self.is_claimed or not self.choices or (self.choices == 1 and self.chance < 1)
        is_telling = self.spare_values * (1 - self.share_off) > 0.5 * self.choices
        return (self.share_off < 0.5 and is_telling) or (
            self.is_close and not self._is_close_by_luck
        )

    @cached_property
    def _is_close_by_luck(self) -> bool:
        evidence = self.counted.evidence
        assert self.predicted is not None
        errors = evidence.errors(self.predicted) + evidence.allowance
        return (
            self.choices > 1
            or evidence.chance(self.bits, errors, 0) >= CLAIMED_BELOW * self.choices > 0
        )


def judge(account: Account, in_depth: bool = False) -> Account:
    """Tries the account on all the values. `in_depth` also looks for coarse rounding."""
    formula, counted, evidence = account.formula, account.counted, account.counted.evidence
    predicted = evidence.predict(formula, counted)
    errors, unobserved = evidence.errors(predicted), evidence.unobserved(formula, counted)
    is_off = errors > evidence.single_allowance
    judged = replace(
        account,
        predicted=predicted,
        allowed=evidence.single_allowance,
        share_off=unobserved + (1 - unobserved) * float(is_off.mean() if len(errors) else 0),
        is_close=bool(
            unobserved <= NEAR and (errors <= NEAR * evidence.sizes + evidence.allowance).all()
        ),
        misfit=float(evidence.misfit(predicted)),
    )
    if unobserved or counted.interpretation.n_docs not in (None, formula.n_docs):
        return judged
    if (errors <= evidence.allowance).all():
        return replace(judged, fit=EXACT, allowed=evidence.allowance)
    if not is_off.any() and formula.dtype == "float32":
        return replace(judged, fit=EXACT, bits=account.bits + 1)
    if not is_off.any() and (evidence.units < evidence.sizes * 1e-5).any():
        single = respelled(formula, {"dtype": "float32"})
        return judge(
            replace(
                account,
                formula=single,
                bits=account.bits + CHANGE_BITS,
                slips=(*account.slips, "float32"),
            )
        )
    if isinstance(evidence, ObservedWeights) and not account.solved and evidence.units.any():
        for bits, allowed in _roundings(judged, evidence, errors, in_depth and judged.is_close):
            slips = (*account.slips, "rounding")
            return replace(
                judged, fit=APPROXIMATE, slips=slips, allowed=allowed, bits=account.bits + bits
            )
    return judged


def _roundings(
    account: Account, evidence: ObservedWeights, errors: Floats, in_depth: bool
) -> Iterator[tuple[float, Floats]]:
    """The ways in which rounding along the way would explain the errors: cost, and allowance."""
    weighting, cells = evidence.weigh(account.formula, account.counted)
    tf, idf, weight = (np.abs(x[cells]) for x in (weighting.tf, weighting.idf, weighting.weight))
    spread = tf + idf * (tf != np.round(tf))  # if each was rounded to the result's own digits
    if account.formula.norm:
        spread = (spread + 1 + weight) / np.abs(weighting.norm[weighting.rows.counts.rows[cells]])
    spread = np.nan_to_num(spread, posinf=0) * (weight != 0)
    bound = evidence.allowance + evidence.units * np.maximum(spread / 2, 1) * (evidence.units < 1)
    if (errors <= bound).all():
        yield 1, bound
    for decimals in (2, 3, 4, 1) if in_depth else ():
        for names in (["idf"], ["idf", "tf"], ["idf", "tf", "norm"]):
            rounded = (_rounded(account.formula, names, decimals, nudge) for nudge in _HALVES)
            gaps = [evidence.errors(evidence.predict(each, account.counted)) for each in rounded]
            if (np.minimum(*gaps) <= 2 * evidence.allowance).all():
                yield CHANGE_BITS + 2, 2 * evidence.allowance


def _rounded(formula: Formula, names: list[str], decimals: int, nudge: float) -> Formula:
    return formula.replace(
        **{
            name: Expression(
                Operation("round", (Operation("*", (value.root, Number(nudge))), Number(decimals)))
            )
            for name in names
            if isinstance(value := getattr(formula, name), Expression)
        }
    )
