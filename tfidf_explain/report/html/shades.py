"""The heat map's colour scale. Weights span decades, so each shade covers as many cells."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

from tfidf_explain.report import words

_POSITIVE = tuple(f"plus{level}" for level in range(1, 9))
_NEGATIVE = ("minus3", "minus2", "minus1")


@dataclass(frozen=True)
class Shade:
    """One colour of the scale, and the weights that it stands for."""

    name: str
    """Its class in the style sheet."""
    label: str


def shades_of(weights: Sequence[float]) -> tuple[list[str], list[Shade]]:
    """The name of each weight's shade, and the legend."""
    # Rounded as the legend prints them, so that weights which look equal share a shade.
    rounded = [float(words.rough(weight)) for weight in weights]
    finite = sorted(filter(math.isfinite, rounded))
    bands = [
        *_bands([value for value in finite if value < 0], _NEGATIVE),
        *_bands([value for value in finite if value == 0], ("zero",)),
        *_bands([value for value in finite if value > 0], _POSITIVE),
    ]
    starts, legend = [start for start, _ in bands], [shade for _, shade in bands]
    names = [
        legend[bisect_right(starts, value) - 1].name if math.isfinite(value) else "undefined"
        for value in rounded
    ]
    return names, legend + [Shade("undefined", "undefined")] * (len(finite) < len(weights))


def _bands(ordered: Sequence[float], names: Sequence[str]) -> list[tuple[float, Shade]]:
    if not ordered:
        return []
    by_start = {ordered[len(ordered) * n // len(names)]: name for n, name in enumerate(names)}
    bands = []
    for start, stop in zip(by_start, [*list(by_start)[1:], math.inf], strict=True):
        ends = dict.fromkeys([start, max(value for value in ordered if value < stop)])
        bands.append((start, Shade(by_start[start], " to ".join(map(words.rough, ends)))))
    return bands
