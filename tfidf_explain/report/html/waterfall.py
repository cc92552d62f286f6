"""The walk from one number to the other, a bar for each step."""

from __future__ import annotations

import math
from dataclasses import dataclass

from markupsafe import Markup

from tfidf_explain.report import words
from tfidf_explain.report.blocks import Waterfall
from tfidf_explain.report.html.axis import Axis
from tfidf_explain.report.html.templating import render


@dataclass(frozen=True)
class _Bar:
    name: str
    value: str
    kind: str
    """total, rise or fall."""
    start: float | None
    end: float | None
    """Places on the axis. NaN and the infinities have none."""


def draw(figure: Waterfall) -> Markup:
    """The chart, or nothing if there are no steps."""
    if not figure.steps:
        return Markup()
    values = [value for _, value in figure.steps]
    axis, decimals = Axis.covering(values), words.decimals_for(values)

    def bar(name: str, before: float, after: float, kind: str) -> _Bar:
        start, end = (axis.place(v) if math.isfinite(v) else None for v in (before, after))
        return _Bar(name, words.number(after, decimals), kind, start, end)

    bars = [bar(figure.steps[0][0], 0, values[0], "total")]
    for before, (name, after) in zip(values, figure.steps[1:], strict=False):
        bars.append(bar(name, before, after, "fall" if after < before else "rise"))
    bars.append(bar(figure.end, 0, values[-1], "total"))
    return render("waterfall", title=figure.title, bars=bars, axis=axis)
