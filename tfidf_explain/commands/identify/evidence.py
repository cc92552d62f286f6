"""Numbers that were observed, and what a way of counting makes of the cells behind them."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from tfidf_explain.analysis.analyzer import Analyzer
from tfidf_explain.arrays import Floats, Ints, Mask
from tfidf_explain.commands.identify.countings import Counting
from tfidf_explain.commands.identify.result import CheckedValue
from tfidf_explain.commands.identify.stages import Option, Options
from tfidf_explain.counting.counts import Counts
from tfidf_explain.errors import InputError
from tfidf_explain.formula.model import Formula
from tfidf_explain.weighting.rows import CountedRows
from tfidf_explain.weighting.sample import Sample
from tfidf_explain.weighting.stages import Weighting

SCREENED = 12
"""How many values every combination of stages is tried on. The most telling ones come first."""
DOUBLE_NOISE, SINGLE_NOISE = 1e-11, 4e-7
"""How far, relatively, right answers in float64 and in float32 can be from each other."""
_SMALL_MULTIPLES = 4
_MISFIT_CAP = 2.0**20


@dataclass(frozen=True)
class Interpretation:
    """One way to take the user's numbers: which way round, which rows, which column names."""

    bits: float = 0.0
    slips: tuple[str, ...] = ()
    assumptions: tuple[str, ...] = ()
    counting: Formula | None = None
    """The tokens and vocabulary that unnamed columns were taken to come from."""
    column_order: tuple[str, tuple[str, ...]] | None = None
    """The order that they were found in, if not sorted, and the presets that have that order."""
    n_docs: int | None = None
    """The N that it implies, if that is not the corpus's."""
    is_one_row: bool = False
    doubt: InputError | None = None
    """What is wrong with the matrix's shape, unless a formula explains the whole of it."""

    @property
    def is_plain(self) -> bool:
        """Whether it supposes no mistake."""
        return not (self.slips or self.n_docs)

    def then(self, later: Interpretation) -> Interpretation:
        """Both interpretations at once."""
        adding = ("bits", "slips", "assumptions")
        ours, theirs = vars(self), vars(later)
        return Interpretation(
            **{n: v + theirs[n] if n in adding else theirs[n] or v for n, v in ours.items()}
        )


@dataclass(frozen=True, eq=False)
class Counted:
    """The observed documents under ways of counting that cannot be told apart in them."""

    evidence: Evidence
    rows: CountedRows
    cells: Ints
    countings: list[Counting]
    by_hand: Interpretation | None = None
    """For counts that no formula can say, what was supposed in making them."""
    _weighed: dict[Option, Weighting] = field(default_factory=dict)

    @property
    def interpretation(self) -> Interpretation:
        """All that was supposed about the numbers and the counts."""
        return self.evidence.interpretation.then(self.by_hand or Interpretation())

    @property
    def base_countings(self) -> list[Counting]:
        """The plainest way of counting and each library's default, on which limits are tried."""
        first, *others = self.countings
        return [first, *(each for each in others if each.library and not each.setting)]

    def weigh(self, options: Sequence[Sequence[Option]]) -> list[list[Weighting]]:
        """Each option of each stage, applied to these rows."""
        for option in (each for stage in options for each in stage if each not in self._weighed):
            self._weighed[option] = Weighting(option.formula, self.rows)
        return [[self._weighed[option] for option in stage] for stage in options]

    @cached_property
    def independent(self) -> int:
        """How many of the values could each have disagreed with a formula that fits the rest."""
        return self.evidence.independent(self)

    @property
    def signature(self) -> Hashable:
        """All that any weighting of these rows can depend on."""
        rows = self.rows
        table = np.stack([rows.counts.rows, rows.count, rows.of_terms("df"), rows.of_terms("cf")])
        members, variables = table[:, rows.member], ("N", "avg_length", "avg_distinct")
        return (
            members[:, np.lexsort(members)].tobytes(),
            (table * rows.kept)[:, self.cells].tobytes(),
            rows.unseen == "zero" and not table[2].all(),
            rows.vocabulary.size,
            *map(rows.vocabulary.variable, variables),
        )


class Evidence(ABC):
    """Observed values. Each is as exact as its last digit, which `units` holds one of."""

    scorings: Sequence[dict[str, str]] = ({},)
    """The values of scoring parameters that `swept` tries."""

    def __init__(
        self, sample: Sample, values: Floats, units: Floats, interpretation: Interpretation
    ) -> None:
        self.sample, self.evaluator = sample, sample.evaluator
        self.values, self.units = values, units
        self.interpretation = interpretation
        self.sizes: Floats = np.nan_to_num(np.abs(values), posinf=0)
        self.is_zero: Mask = values == 0
        self.allowance: Floats = units * 0.5000001 + self.sizes * DOUBLE_NOISE + 1e-12
        self.single_allowance: Floats = self.allowance + self.sizes * SINGLE_NOISE

    @abstractmethod
    def cells_under(self, analyzer: Analyzer) -> tuple[Counts, Ints]:
        """The observed documents' counts, and the cells in them that the values come from."""

    def locate(self, analyzer: Analyzer) -> tuple[Counts, Ints] | None:
        """The same, or None if the analyzer lacks a term that was seen with a value."""
        return self.cells_under(analyzer)

    @abstractmethod
    def predict(self, formula: Formula, counted: Counted | None = None) -> Floats:
        """What the formula gives for each value, on its own counts unless others are given."""

    @abstractmethod
    def swept(self, counted: Counted, options: Options) -> Floats:
        """The first values under every combination, by [tf, idf, norm, scoring, value]."""

    @abstractmethod
    def checked(self, place: int, predicted: float, fits: bool) -> CheckedValue:
        """One value beside its prediction, for the report."""

    def unobserved(self, formula: Formula, counted: Counted) -> float:
        """The share of cells or terms that the formula has, and that are known not to be there."""
        return 0.0 if counted.by_hand else self.terms_gap(formula)

    def terms_gap(self, formula: Formula) -> float:
        """Of the terms in either the user's vocabulary or the formula's, the share not in both."""
        return 0.0

    def may_be(self, counted: Counted) -> bool:
        """Whether the vocabulary has every term that was seen with a value."""
        return True

    def errors(self, predicted: Floats) -> Floats:
        """How far off each prediction is. The last axis may stop short of all the values."""
        values = self.values[: predicted.shape[-1]]
        errors: Floats = np.fmin(np.abs(predicted - values), np.inf)  # NaN is infinitely far
        if not np.isfinite(values).all():
            errors[(predicted == values) | (np.isnan(predicted) & np.isnan(values))] = 0
        return errors

    def misfit(self, predicted: Floats) -> Floats:
        """In bits, how much coarser the first values would have to be for these to fit."""
        ratios = self.errors(predicted[..., :SCREENED])
        ratios /= self.single_allowance[: ratios.shape[-1]]
        bits: Floats = np.log2(np.clip(ratios, 1, _MISFIT_CAP, out=ratios).prod(axis=-1))
        return bits

    @cached_property
    def distinct(self) -> Ints:
        """One place for each value other than 0 that is no small multiple of another."""
        kept: list[int] = []
        usable = np.flatnonzero(self.sizes > self.allowance)
        for place in usable[np.unique(self.sizes[usable], return_index=True)[1]][
            : SCREENED**2
        ].tolist():
            times = np.minimum(np.round(self.sizes[place] / self.sizes[kept]), _SMALL_MULTIPLES)
            gaps = np.abs(self.sizes[place] - times * self.sizes[kept])
            if not (gaps <= self.allowance[place] + times * self.allowance[kept]).any():
                kept.append(place)
        return np.array(sorted(kept), np.int64)

    def independent(self, counted: Counted) -> int:
        """How many of the values could each have disagreed with a formula that fits the rest."""
        return len(self.distinct)

    def chance(self, bits: float, allowed: Floats, solved: int) -> float:
        """About how likely it is that one of 2**bits formulas would fit this closely by luck."""
        widths = np.sort(np.minimum(2 * allowed[self.distinct] / self.sizes[self.distinct], 1))
        bits += np.log2(widths[solved:]).sum() - bool(self.is_zero.any())
        return float(2.0 ** np.clip(bits, -1000, 0))
