"""A cell's combinations on a page: controls that look one up, and the list of them all."""

from __future__ import annotations

import numpy as np
from markupsafe import Markup

from tfidf_explain.commands.explain.combinations import Combinations
from tfidf_explain.report import meanings, words
from tfidf_explain.report.blocks import Controls, EveryWeight
from tfidf_explain.report.html.templating import render


def draw_controls(figure: Controls) -> Markup:
    """A list for each parameter, with every weight beside them for the script to look up."""
    combinations = figure.combinations
    start = combinations.base_place or (0,) * len(combinations.labels)
    axes = [
        (name, meanings.phrase(name), list(zip(labels, changes, strict=True)), chosen)
        for (name, labels), changes, chosen in zip(
            combinations.labels.items(), combinations.changes, start, strict=True
        )
    ]
    weights = " ".join(_printed(combinations).ravel())
    base = combinations.axes.base.text
    return render("controls", title=figure.title, base=base, axes=axes, weights=weights)


def draw_list(figure: EveryWeight) -> Markup:
    """A table for each tf and log base, with idf down the side and the norm across."""
    labels, weights = figure.combinations.labels, _printed(figure.combinations)
    return render(
        "every_weight", title=figure.title, axes=labels, weights=weights, size=weights.size
    )


def _printed(combinations: Combinations) -> np.ndarray[tuple[int, ...], np.dtype[np.object_]]:
    texts = [words.number(weight) for weight in combinations.weights.ravel().tolist()]
    return np.array(texts, object).reshape(combinations.weights.shape)
