"""Every combination of the grid: a panel for each norm, tf down the side and idf across."""

from __future__ import annotations

import itertools
from dataclasses import dataclass

from markupsafe import Markup

from tfidf_explain.report import words
from tfidf_explain.report.blocks import HeatMap
from tfidf_explain.report.html.shades import shades_of
from tfidf_explain.report.html.templating import render

_LONGEST_LABEL = 36


@dataclass(frozen=True)
class _Tile:
    column: int
    row: int
    shade: str
    weight: str
    choices: str
    is_base: bool


def draw(figure: HeatMap) -> Markup:
    grid, weights = figure.grid, figure.cell.weights
    axes = {
        name: [words.clipped(label, _LONGEST_LABEL) for label in labels]
        for name, labels in grid.axes.items()
    }
    shades, legend = shades_of([each.weight for each in weights])
    panels: list[list[_Tile]] = [[] for _ in axes["norm"]]
    places = itertools.product(*(range(len(labels)) for labels in axes.values()))
    for place, each, shade in zip(places, weights, shades, strict=True):
        at = dict(zip(axes, place, strict=True))
        tile = _Tile(
            column=at["idf"] * len(axes["idf_offset"]) + at["idf_offset"],
            row=at["tf"] * len(axes["log_base"]) + at["log_base"],
            shade=shade,
            weight=words.number(each.weight),
            choices=", ".join(f"{name} {axes[name][index]}" for name, index in at.items()),
            is_base=each.formula == grid.formula.text,
        )
        panels[at["norm"]].append(tile)
    return render(
        "heat_map",
        cell=figure.cell,
        axes=axes,
        panels=panels,
        legend=legend,
        base=words.labels_for([grid.formula], width=60)[0],
        has_base=any(tile.is_base for panel in panels for tile in panel),
    )
