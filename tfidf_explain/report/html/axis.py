"""A linear axis with round ticks."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass

_SMALLEST_STEP = 1e-300


@dataclass(frozen=True)
class Axis:
    """A range of values that is a whole number of round steps."""

    step: float
    first: int
    last: int
    """Its ends, in steps from 0."""

    @classmethod
    def covering(cls, values: Iterable[float], intervals: int = 4) -> Axis:
        """The axis that reaches from 0 to every finite value."""
        finite = [0.0, *filter(math.isfinite, values)]
        low, high = min(finite), max(finite)
        if low == high:
            return cls(1.0, 0, 1)
        rough = max(high / intervals - low / intervals, _SMALLEST_STEP)
        power = 10.0 ** math.floor(math.log10(rough))
        step = next(power * m for m in (1, 2, 2.5, 5, 10) if power * m >= rough * 0.8)
        return cls(step, math.floor(low / step), math.ceil(high / step))

    @property
    def ends(self) -> tuple[float, float]:
        """Its lowest and its highest value."""
        return self.first * self.step, self.last * self.step

    @property
    def ticks(self) -> list[tuple[float, str]]:
        """Each tick's place and label."""
        steps = range(self.first, self.last + 1)
        return [((n - self.first) / (len(steps) - 1), f"{n * self.step:g}") for n in steps]

    def place(self, value: float) -> float:
        """Where a value lies, from 0 to 1. What lies beyond an end is put at that end."""
        return min(max((value / self.step - self.first) / (self.last - self.first), 0), 1)
