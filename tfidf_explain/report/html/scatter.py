"""A against B, with the worst cells named in a column beside the plot."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

from markupsafe import Markup

from tfidf_explain.compare.cells import Gap
from tfidf_explain.report.blocks import Scatter
from tfidf_explain.report.html.axis import Axis
from tfidf_explain.report.html.templating import render

_LABELLED = 6
_SLOTS = 13  # lines of the column; a label to a line, so that none can overlap
_UNLIKE_SCALES = 5


@dataclass(frozen=True)
class _Label:
    gap: Gap
    x: float
    y: float


def draw(figure: Scatter) -> Markup:
    """The plot, or nothing if no point is finite."""
    worst = figure.worst[:_LABELLED]
    drawable = [gap for gap in worst if _is_finite((gap.a, gap.b))]
    points = [*filter(_is_finite, figure.points), *((gap.a, gap.b) for gap in drawable)]
    if not points:
        return Markup()
    across, up = _axes(points)

    def spot(a: float, b: float) -> tuple[float, float]:
        return round(across.place(a), 3), round(1 - up.place(b), 3)

    low, high = max(across.ends[0], up.ends[0]), min(across.ends[1], up.ends[1])
    return render(
        "scatter",
        figure=figure,
        across=across,
        up=up,
        diagonal=(spot(low, low), spot(high, high)),
        spots=list(dict.fromkeys(spot(*point) for point in points)),
        slots=_slots([_Label(gap, *spot(gap.a, gap.b)) for gap in drawable]),
        undefined=[gap for gap in worst if gap not in drawable],
    )


def _is_finite(point: tuple[float, float]) -> bool:
    return all(map(math.isfinite, point))


def _axes(points: Sequence[tuple[float, float]]) -> tuple[Axis, Axis]:
    """The two axes, on one scale unless that would press the points against an edge."""
    a, b = zip(*points, strict=True)
    smaller, larger = sorted(max(map(abs, side)) for side in (a, b))
    if larger > smaller * _UNLIKE_SCALES > 0:
        return Axis.covering(a), Axis.covering(b)
    shared = Axis.covering([*a, *b])
    return shared, shared


def _slots(labels: Sequence[_Label]) -> list[_Label | None]:
    """Each label as near its point's height as the others allow, in the same order."""
    slots: list[_Label | None] = [None] * _SLOTS
    free = 0
    for done, label in enumerate(sorted(labels, key=lambda each: (each.y, -each.x))):
        slot = min(max(int(label.y * _SLOTS), free), _SLOTS - len(labels) + done)
        slots[slot], free = label, slot + 1
    return slots
