"""One cell under every combination of tf, log base, idf, offset and norm."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from tfidf_explain.arrays import Floats
from tfidf_explain.commands.explain.selection import choose
from tfidf_explain.compare.marks import MarkedDocument, mark_up
from tfidf_explain.errors import InputError
from tfidf_explain.formula.model import WEIGHTING, Formula
from tfidf_explain.formula.spelling import describe, spell_parameter
from tfidf_explain.presets import all_presets
from tfidf_explain.weighting.alignment import Tolerance
from tfidf_explain.weighting.axes import Axes
from tfidf_explain.weighting.cell import Cell
from tfidf_explain.weighting.evaluator import Evaluator
from tfidf_explain.weighting.sample import Sample
from tfidf_explain.weighting.summary import CorpusSummary, notes_on

_SAME = Tolerance()


@dataclass(frozen=True)
class Range:
    combinations: int
    values: int
    """How many different ones."""
    undefined: int
    """Combinations that give NaN or an infinity."""
    lowest: float
    highest: float


@dataclass(frozen=True)
class GridWeight:
    formula: str
    weight: float


@dataclass(frozen=True)
class Group:
    """Combinations that give the same value."""

    weight: float
    size: int
    example: Mapping[str, str]
    """The most ordinary of them: a value for each axis."""
    presets: tuple[str, ...]
    """Presets that give this value on the base formula's tokens."""


@dataclass(frozen=True)
class Influence:
    parameter: str
    factor: float
    """With the other four held, its largest weight over its smallest: the geometric mean."""
    share: float
    """Of the settings of the other four, those in which it changes the weight at all."""
    alone: tuple[tuple[str, float], ...]
    """The weight at each of its values, with the others at the base formula's."""


@dataclass(frozen=True, kw_only=True)
class GridCell:
    term: str
    doc: int
    id: str | None
    text: str
    weight: float
    """Under the base formula."""
    range: Range
    presets: Mapping[str, float]
    influences: tuple[Influence, ...]
    """The strongest first."""
    groups: tuple[Group, ...]
    """By rising weight, with the undefined last."""
    weights: tuple[GridWeight, ...]
    """In the order of the axes, the last axis varying fastest."""


@dataclass(frozen=True)
class Grid:
    corpus: CorpusSummary
    formula: Formula
    axes: Mapping[str, tuple[str, ...]]
    cells: tuple[GridCell, ...]
    notes: tuple[str, ...]
    marked: tuple[MarkedDocument, ...] = ()


def grid(
    evaluator: Evaluator, terms: Sequence[str], docs: Sequence[int | str], base: Formula
) -> Grid:
    cells = []
    for choice in choose(evaluator, [base], terms, docs):
        if not choice.is_found:
            raise InputError(
                f"{choice.term!r} is in no document of {evaluator.corpus.name}.",
                f"did you mean {' or '.join(choice.suggestions)}?" if choice.suggestions else "",
            )
        documents = choice.documents if docs else choice.documents[:1]
        cells += [
            Cell(Sample(evaluator, [document]), choice.term, [base]) for document in documents
        ]
    cells = cells if terms else cells[:1]
    axes = Axes.around(base)
    labels = {
        name: tuple(describe(name, v) for v in values) for name, values in axes.values.items()
    }
    texts = list(_formula_texts(axes))
    return Grid(
        CorpusSummary.of(evaluator),
        base,
        labels,
        tuple(_grid_cell(cell, axes, labels, texts) for cell in cells),
        notes_on(evaluator, [base]),
        mark_up(evaluator, list(dict.fromkeys(cell.document for cell in cells))[:5], [base]),
    )


def weights_over(axes: Axes, cell: Cell) -> Floats:
    weighting, index = cell.weigh(axes.base)
    return axes.weights(weighting.rows, np.array([index]))[..., 0]


def range_of(weights: Floats) -> Range:
    finite = weights[np.isfinite(weights)]
    ends = (float(finite.min()), float(finite.max())) if len(finite) else (np.nan, np.nan)
    return Range(weights.size, len(equal_runs(finite)), weights.size - len(finite), *ends)


def equal_runs(weights: Floats, tolerance: Tolerance = _SAME) -> list[Any]:
    """The indexes of each set of equal values, by rising value."""
    order = np.argsort(weights, kind="stable")
    breaks = np.flatnonzero(tolerance.differ(weights[order][1:], weights[order][:-1])) + 1
    return [np.sort(run) for run in np.split(order, breaks) if len(run)]


def _formula_texts(axes: Axes) -> Iterator[str]:
    """Spelled piece by piece, since building thousands of formulas to print them takes longer
    than weighing them."""
    base = axes.base
    spelled = [
        [f", {name}={spell_parameter(name, v)}" * (v != getattr(base, name)) for v in values]
        for name, values in axes.values.items()
    ]
    for changes in map("".join, itertools.product(*spelled)):
        yield f"custom({base}{changes})" if changes else base.text


def _grid_cell(
    cell: Cell, axes: Axes, labels: Mapping[str, tuple[str, ...]], texts: list[str]
) -> GridCell:
    base, weights = axes.base, weights_over(axes, cell)
    flat = weights.ravel()
    tolerance = _SAME.for_float32(base.dtype == "float32")
    presets = {
        name: cell.weight(base.replace(**preset.default.values(WEIGHTING)))
        for name, preset in all_presets().items()
    }
    runs = equal_runs(flat, tolerance)
    firsts = flat[[run[0] for run in runs]]
    labelled: dict[int, list[str]] = {}
    for name, value in presets.items():
        is_single = all_presets()[name].default.dtype == "float32"
        for index in np.flatnonzero(~tolerance.for_float32(is_single).differ(firsts, value))[:1]:
            labelled.setdefault(int(index), []).append(name)
    places = np.stack(np.unravel_index(np.arange(flat.size), weights.shape), axis=1)
    oddness = places.sum(axis=1)
    groups = []
    for index, run in enumerate(runs):
        place = places[run[oddness[run].argmin()]].tolist()
        example = {
            name: values[at] for (name, values), at in zip(labels.items(), place, strict=True)
        }
        groups.append(
            Group(float(firsts[index]), len(run), example, tuple(labelled.get(index, ())))
        )
    influences = [_influence(cell, axes, weights, name, labels[name]) for name in labels]
    return GridCell(
        term=cell.locate(base).column,
        doc=cell.document.number,
        id=cell.document.id,
        text=cell.document.text[:1000],
        weight=cell.weight(base),
        range=range_of(flat),
        presets=presets,
        influences=tuple(sorted(influences, key=lambda each: (-each.factor, -each.share))),
        groups=tuple(sorted(groups, key=lambda group: not np.isfinite(group.weight))),
        weights=tuple(map(GridWeight, texts, flat.tolist())),
    )


def _influence(
    cell: Cell, axes: Axes, weights: Floats, name: str, labels: Sequence[str]
) -> Influence:
    axis = list(axes.values).index(name)
    lines = np.moveaxis(weights, axis, -1).reshape(-1, weights.shape[axis])
    usable = np.isfinite(lines) & (np.abs(lines) > _SAME.atol)
    highest = np.abs(lines).max(axis=1, where=usable, initial=0)
    lowest = np.abs(lines).min(axis=1, where=usable, initial=np.inf)
    spans = np.log(highest[highest > 0] / lowest[highest > 0])
    alone = [cell.weight(axes.base.replace(**{name: value})) for value in axes.values[name]]
    return Influence(
        name,
        float(np.exp(spans.mean())) if len(spans) else 1.0,
        float(_SAME.differ(lines, lines[:, :1]).any(axis=1).mean()),
        tuple(zip(labels, alone, strict=True)),
    )
