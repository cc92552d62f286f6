"""Every combination of the grid: a panel for each norm, tf down the side and idf across."""

from __future__ import annotations

import numpy as np
from markupsafe import Markup

from tfidf_explain.report import words
from tfidf_explain.report.blocks import HeatMap
from tfidf_explain.report.html.shades import shades_of
from tfidf_explain.report.html.templating import render

_LONGEST_LABEL = 42


def draw(figure: HeatMap) -> Markup:
    """The map, with one path for all of a panel's tiles of one shade."""
    grid, combinations = figure.grid, figure.cell.combinations
    axes = {
        name: [words.clipped(label, _LONGEST_LABEL) for label in labels]
        for name, labels in grid.axes.items()
    }
    shades, legend = shades_of(combinations.weights.ravel().tolist())

    def spot(place: tuple[int, ...]) -> tuple[int, int]:
        tf, log_base, idf, offset, _ = place
        return idf * len(axes["idf_offset"]) + offset, tf * len(axes["log_base"]) + log_base

    panels: list[dict[str, list[tuple[int, int]]]] = [{} for _ in axes["norm"]]
    for place, shade in zip(np.ndindex(combinations.weights.shape), shades, strict=True):
        panels[place[-1]].setdefault(shade, []).append(spot(place))
    base = combinations.base_place
    return render(
        "heat_map",
        cell=figure.cell,
        axes=axes,
        panels=panels,
        legend=legend,
        base=words.labels_for([grid.formula], width=60)[0],
        base_spot=base and (base[-1], *spot(base)),
    )
