"""Tries every tf with every idf and every norm at once on a few values, and keeps the likely."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any

import numpy as np

from tfidf_explain.arrays import Floats
from tfidf_explain.commands.identify.accounts import Account
from tfidf_explain.commands.identify.countings import (
    CHANGE_BITS,
    Counting,
    Variant,
    rebuilt,
    variants_under,
)
from tfidf_explain.commands.identify.evidence import Counted
from tfidf_explain.commands.identify.stages import (
    IDF,
    NORM,
    TF,
    Option,
    Options,
    parameters_of,
    stages,
)
from tfidf_explain.formula.model import Formula
from tfidf_explain.presets.arguments import respelled

_KEPT = 8
_FITS_FIRST = 1000  # bits that put whatever fits ahead of whatever does not


@dataclass(frozen=True, eq=False)
class Candidate:
    """A combination of stages that fits the screened values, or comes near."""

    counted: Counted
    options: tuple[Option, Option, Option]
    scoring: dict[str, str]
    bits: float
    choices: int
    misfit: float
    counting: Counting
    variant: Variant | None = None
    """The library's own weighting that it is, if it is taken for one."""

    def account(self) -> Account | None:
        """The candidate as a formula. None where the library refuses its arguments together."""
        counting, taken = self.counting, self.counted.interpretation
        if self.variant is None:
            formula = counting.formula.replace(**parameters_of(self.options), **self.scoring)
        elif own := rebuilt(counting, self.variant):
            changes = {name: v for option in self.options for name, v in option.changes.items()}
            formula = respelled(own, {**counting.changes, **changes, **self.scoring})
        else:
            return None
        slips = tuple(option.slip for option in self.options if option.slip)
        choices = self.choices + counting.choices + len(taken.slips)
        return Account(
            formula, self.counted, self.bits + taken.bits, choices, not self.variant, slips
        )


def with_libraries(
    options: Options, counted: Counted, expected: Formula, most_bits: float
) -> Options:
    """The options, with those of the expected formula and of the libraries that count this way."""
    own = [stages().of(expected)]
    for counting in counted.countings:
        own += [v.options for v in variants_under(counting) if v.bits <= most_bits]
    tf, idf, norm = (
        list(dict.fromkeys([*options[s], *(each[s] for each in own)])) for s in (TF, IDF, NORM)
    )
    return tf, idf, norm


class Screen:
    """Some options of each stage, tried on one way of counting."""

    def __init__(self, counted: Counted, options: Options, expected: Formula) -> None:
        self.counted, self.options, self._expected = counted, options, expected
        self._scorings = counted.evidence.scorings

    @cached_property
    def predicted(self) -> Floats:
        """By [tf, idf, norm, scoring, value]."""
        return self.counted.evidence.swept(self.counted, self.options)

    def candidates(self, misfit: Floats | None = None) -> list[Candidate]:
        """The best plain formulas, and the best of each library's own weightings."""
        misfit = self.counted.evidence.misfit(self.predicted) if misfit is None else misfit
        ranks = misfit + _FITS_FIRST * (misfit > 0)
        return [*self._plain(misfit, ranks), *self._of_libraries(misfit, ranks)]

    def _at(self, place: Any) -> tuple[tuple[Option, Option, Option], dict[str, str]]:
        tf, idf, norm = (self.options[stage][place[stage]] for stage in (TF, IDF, NORM))
        return (tf, idf, norm), self._scorings[place[-1]]

    def _plain(self, misfit: Floats, ranks: Floats) -> Iterator[Candidate]:
        """Each costs the less of spelling it from nothing, and as changes to the expected one."""
        counting = self.counted.countings[0]
        own = [np.array([option.bits for option in stage]) for stage in self.options]
        own.append(np.log2(1 + np.arange(len(self._scorings))))
        is_expected = [
            np.array([(option.listed or option) is expected for option in stage])
            for stage, expected in zip(self.options, stages().of(self._expected), strict=True)
        ]
        is_expected.append(self._scores_as(self._expected))
        fresh = 1.5 * CHANGE_BITS + _total(own)
        changed = 1 + _total(
            [np.where(x, 0, bits + CHANGE_BITS) for x, bits in zip(is_expected, own, strict=True)]
        )
        bits = counting.bits + np.minimum(fresh, changed) + CHANGE_BITS * self._mixes_bases()
        scores = (bits + ranks).ravel()
        for best in np.argpartition(scores, min(_KEPT, len(scores) - 1))[:_KEPT].tolist():
            place = np.unravel_index(best, misfit.shape)
            choices = min(
                max(sum(bool(each[at] > 1) for each, at in zip(own, place, strict=True)), 1),
                sum(not each[at] for each, at in zip(is_expected, place, strict=True)),
            )
            yield Candidate(
                self.counted, *self._at(place), bits[place], choices, float(misfit[place]), counting
            )

    def _of_libraries(self, misfit: Floats, ranks: Floats) -> Iterator[Candidate]:
        places = [{option.listed or option: n for n, option in enumerate(s)} for s in self.options]
        best_of: dict[int, list[tuple[float, float, tuple[int, ...], Variant]]] = {}
        for counting in self.counted.countings:
            variants = variants_under(counting)
            if variants and id(variants[0]) not in best_of:  # a preset's countings share theirs
                found = []
                scoring_bits = CHANGE_BITS * ~self._scores_as(variants[0].formula)
                for variant in variants:
                    at = tuple(
                        p.get(option, -1) for p, option in zip(places, variant.options, strict=True)
                    )
                    if min(at) >= 0:
                        scoring = int((ranks[at] + scoring_bits).argmin())
                        bits = variant.bits + scoring_bits[scoring]
                        found.append((bits + ranks[at][scoring], bits, (*at, scoring), variant))
                best_of[id(variants[0])] = sorted(found, key=lambda each: each[0])[: _KEPT // 2]
            for _, bits, place, variant in best_of[id(variants[0])] if variants else ():
                choices = bool(bits) + (counting.bits > CHANGE_BITS and not counting.choices)
                yield Candidate(
                    self.counted,
                    *self._at(place),
                    counting.bits + bits,
                    choices,
                    misfit[place],
                    counting,
                    variant,
                )

    def _scores_as(self, formula: Formula) -> Any:
        return np.array(
            [all(getattr(formula, n) == v for n, v in s.items()) for s in self._scorings]
        )

    def _mixes_bases(self) -> Any:
        """Where tf and idf take logarithms to different bases."""
        tf, idf = (
            np.array(
                [
                    o.formula.log_base * bool((e := getattr(o.formula, name)) and e.uses_log_base)
                    for o in self.options[stage]
                ]
            )
            for stage, name in ((TF, "tf"), (IDF, "idf"))
        )
        return (np.outer(tf, idf).astype(bool) & (tf[:, None] != idf))[..., None, None]


def _total(by_axis: list[Any]) -> Any:
    return reduce(np.add.outer, by_axis)
