"""Every weighting that the search knows, taken apart into tf, idf and norm.

Simplicity is counted in bits: a formula of n bits is one of about 2**n that are as simple, which
is also how many chances it had to fit by luck.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

import numpy as np

from tfidf_explain.arrays import Floats, Ints
from tfidf_explain.formula.expression import Expression
from tfidf_explain.formula.model import PARAMETERS, TOKENS, VOCABULARY, WEIGHTING, Formula
from tfidf_explain.presets import all_presets
from tfidf_explain.presets.arguments import Setting, build
from tfidf_explain.presets.preset import Preset, Switch
from tfidf_explain.weighting.axes import VARIANTS

TF, IDF, NORM = range(3)
STAGE_PARAMETERS = (
    ("tf", "k1", "b", "delta", "stored_length", "absent_terms", "boost"),
    ("idf", "idf_offset", "idf_floor", "epsilon", "floor_zero_idf", "idf_min_df"),
    ("norm", "pivot", "slope", "norm_before_idf", "stored_length"),
)
_BLANK = Formula(idf=None)
_L2 = PARAMETERS["norm"].reader("l2")
_SPLIT = Formula(lowercase=False).values(TOKENS)
# What people do to text for a library that takes tokens.
_USUAL_TOKENS: list[tuple[float, Setting]] = [
    (1.5, {"lowercase": True}),
    (4.0, {"lowercase": True, "token_pattern": r"(?u)\b\w\w+\b"}),
    (4.0, {"lowercase": True, "token_pattern": r"(?u)\b\w+\b"}),
]
_SWITCH_BITS = 3.0
_OFF_GRID_BITS = 6.0
_PIVOT_BITS = 5.0
_COMMON_GRID_BITS = 3.4
_COMMON_PRESET_BITS = 9.0


@dataclass(frozen=True, eq=False)
class Option:
    """One stage of a weighting: one of the catalog's, perhaps with a change."""

    formula: Formula
    index: int
    changes: Mapping[str, Any] = field(default_factory=dict)
    bits: float = 0.0
    slips: tuple[str, ...] = ()

    def changed(self, bits: float, slip: str | None = None, **changes: Any) -> Option:
        slips = (*self.slips, slip) if slip else self.slips
        formula = self.formula.replace(**changes)
        return Option(formula, self.index, {**self.changes, **changes}, self.bits + bits, slips)


Options = tuple[list[Option], list[Option], list[Option]]


@dataclass(frozen=True, eq=False)
class Family:
    """A preset under one way of counting, with all its usual weightings."""

    preset: Preset
    setting: Setting
    """The arguments that choose the way of counting."""
    formula: Formula
    bits: float
    arguments: tuple[Setting, ...]
    """For each weighting, the simplest first."""
    stages: Ints
    """By [weighting, stage], indexes into the catalog."""
    weighting_bits: Floats
    is_rescaled: tuple[bool, ...]
    """Weightings that multiply by an average over the corpus, which a screen cannot know."""

    @property
    def is_switched(self) -> bool:
        """Whether the library's own way of counting is changed, rather than its input."""
        return not self.preset.arguments.keys().isdisjoint(self.setting)


class Catalog:
    def __init__(self) -> None:
        self.options: Options = ([], [], [])
        self._indexes: tuple[dict[Any, int], ...] = ({}, {}, {})
        self._bits: tuple[list[float], ...] = ([], [], [])
        self._add_grid()
        ranked = sorted(all_presets().values(), key=lambda p: p.is_book and p.name != "textbook")
        self.families = [
            family
            for rank, preset in enumerate(ranked)
            for family in self._families_of(preset, 1 + math.log2(1 + rank))
        ]
        self.bits = tuple(np.array(bits) for bits in self._bits)
        """What each stage costs in a formula that is nobody's."""

    @cached_property
    def common(self) -> Options:
        """The stages of the grid's first variants and of libraries with a switch or so."""
        used = [set(np.flatnonzero(bits <= _COMMON_GRID_BITS).tolist()) for bits in self.bits]
        for family in self.families:
            simple = family.bits + family.weighting_bits <= _COMMON_PRESET_BITS
            for stage, indexes in zip(used, family.stages[simple].T, strict=True):
                stage.update(indexes.tolist())
        tf, idf, norm = (
            [options[index] for index in sorted(stage)]
            for options, stage in zip(self.options, used, strict=True)
        )
        return tf, idf, norm

    def _index(self, stage: int, formula: Formula, bits: float = _OFF_GRID_BITS) -> int:
        values = {name: getattr(formula, name) for name in STAGE_PARAMETERS[stage]}
        if any(isinstance(value, Expression) and value.uses_log_base for value in values.values()):
            values["log_base"] = formula.log_base
        if stage == IDF and formula.idf is None:
            values = {}
        if stage == NORM and formula.uses("avg_l2"):
            values["norm"] = _L2
        key = tuple(values.values())
        if key not in self._indexes[stage]:
            alone = _BLANK.replace(**values)
            # Two keys can differ in a detail that only another stage reads.
            index = self._indexes[stage].setdefault(alone, len(self.options[stage]))
            self._indexes[stage][key] = index
            if index == len(self.options[stage]):
                self.options[stage].append(Option(alone, index))
                self._bits[stage].append(bits + (alone.stored_length != "exact"))
        return self._indexes[stage][key]

    def _add_grid(self) -> None:
        def ranked(name: str) -> Iterator[tuple[Any, float]]:
            for rank, value in enumerate(VARIANTS[name]):
                yield PARAMETERS[name].reader(value), math.log2(1 + rank)

        for base, base_bits in ranked("log_base"):
            for tf, bits in ranked("tf"):
                self._index(TF, _BLANK.replace(tf=tf, log_base=base), bits + base_bits / 2)
            for (idf, bits), (offset, more) in itertools.product(
                ranked("idf"), ranked("idf_offset")
            ):
                formula = _BLANK.replace(idf=idf, idf_offset=offset, log_base=base)
                self._index(IDF, formula, bits + more + base_bits / 2)
        for norm, bits in ranked("norm"):
            self._index(NORM, _BLANK.replace(norm=norm), bits)

    def _families_of(self, preset: Preset, bits: float) -> Iterator[Family]:
        weighing = [switch for switch in preset.switches if _changes_weighting(preset, switch)]
        by_counting: dict[Any, list[tuple[float, Setting, Formula]]] = {}
        for variant in sorted(_variants(preset, weighing), key=lambda variant: variant[0]):
            counting = variant[2].values(TOKENS, VOCABULARY)
            by_counting.setdefault(tuple(counting.values()), []).append(variant)
        settings: list[tuple[float, Setting]] = [(0.0, {})]
        settings += [
            (_bits_of(switch), setting)
            for switch in preset.switches
            if switch not in weighing
            for setting in switch
        ]
        if preset.default.values(TOKENS) == _SPLIT:
            settings += _USUAL_TOKENS
        for variants in by_counting.values():
            weighting_bits, arguments, formulas = zip(*variants, strict=True)
            stages = np.array([[self._index(s, f) for s in (TF, IDF, NORM)] for f in formulas])
            is_rescaled = tuple(formula.uses("avg_l2") for formula in formulas)
            costs = np.array(weighting_bits) - weighting_bits[0]
            for more, setting in settings:
                if formula := build(preset, {**arguments[0], **setting}):
                    total = bits + more + weighting_bits[0]
                    yield Family(
                        preset, setting, formula, total, arguments, stages, costs, is_rescaled
                    )


def _bits_of(switch: Switch) -> float:
    return _SWITCH_BITS + math.log2(len(switch))


def _changes_weighting(preset: Preset, switch: Switch) -> bool:
    default = preset.default.values(WEIGHTING)
    formulas = (build(preset, setting) for setting in switch)
    return any(formula is None or formula.values(WEIGHTING) != default for formula in formulas)


def _variants(preset: Preset, switches: list[Switch]) -> Iterator[tuple[float, Setting, Formula]]:
    choices: list[list[tuple[float, Setting]]] = [
        [(0.0, {}), *((_bits_of(switch), setting) for setting in switch)] for switch in switches
    ]
    for name, argument in preset.arguments.items():
        if argument.copies == "pivot":  # any value will do: it is solved for
            choices.append([(0.0, {}), (_PIVOT_BITS, {name: PARAMETERS["pivot"].default})])
    for combination in itertools.product(*choices):
        arguments = {name: value for _, setting in combination for name, value in setting.items()}
        if formula := build(preset, arguments):
            yield sum(bits for bits, _ in combination), arguments, formula


@cache
def catalog() -> Catalog:
    return Catalog()
