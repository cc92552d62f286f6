"""What `grid` answers: which parameters move a cell's weight, and what each library gives."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from tfidf_explain.analysis.analyzer import Analyzer
from tfidf_explain.commands.explain.combinations import Combinations, Range, equal_runs, labels_of
from tfidf_explain.commands.explain.selection import choose
from tfidf_explain.compare.marks import MarkedDocument, mark_up
from tfidf_explain.errors import InputError, TfidfExplainError
from tfidf_explain.formula.model import Formula
from tfidf_explain.hazards.mentions import Mention, mentions
from tfidf_explain.presets import all_presets
from tfidf_explain.weighting.absence import Absence, why_zero
from tfidf_explain.weighting.alignment import Tolerance
from tfidf_explain.weighting.axes import Axes
from tfidf_explain.weighting.cell import Cell
from tfidf_explain.weighting.evaluator import Evaluator
from tfidf_explain.weighting.refusals import refuse_as_library
from tfidf_explain.weighting.sample import Sample
from tfidf_explain.weighting.summary import CorpusSummary, notes_on
from tfidf_explain.weighting.words import Words

_SAME = Tolerance()
_BYTES_FOR_EVERY_PRESET = 1_000_000  # each way of cutting text costs a pass over the corpus


@dataclass(frozen=True)
class GridWeight:
    """One combination, as formula text, and the weight that it gives."""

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
    """Presets that give this value themselves."""


@dataclass(frozen=True)
class Influence:
    """How far one parameter moves the weight."""

    parameter: str
    factor: float
    """With the other four held, its largest weight over its smallest: the geometric mean."""
    share: float
    """Of the settings of the other four, those in which it changes the weight at all."""
    alone: tuple[tuple[str, float], ...]
    """The weight at each of its values, with the others at the base formula's."""
    reach: float
    """The highest finite weight of `alone`, less the lowest."""


@dataclass(frozen=True, kw_only=True)
class GridCell:
    """One term in one document, under every combination."""

    term: str
    doc: int
    id: str | None
    text: str
    weight: float
    """Under the base formula."""
    absence: Absence | None
    range: Range
    presets: Mapping[str, float]
    """What each library or book gives with its own defaults, its tokens included."""
    influences: tuple[Influence, ...]
    """By falling factor."""
    groups: tuple[Group, ...]
    """By rising weight, with the undefined last."""
    weights: tuple[GridWeight, ...]
    """In the order of the axes, the last axis varying fastest."""
    combinations: Combinations = field(compare=False)


@dataclass(frozen=True)
class Grid:
    """Some cells under every combination of five parameters, on one formula's tokens."""

    corpus: CorpusSummary
    formula: Formula
    axes: Mapping[str, tuple[str, ...]]
    cells: tuple[GridCell, ...]
    hazards: tuple[Mention, ...]
    notes: tuple[str, ...]
    presets_not_run: int
    """How many presets were passed over, as the corpus is too large to count again for each."""
    marked: tuple[MarkedDocument, ...] = ()


def grid(
    evaluator: Evaluator, terms: Sequence[str], docs: Sequence[int | str], base: Formula
) -> Grid:
    """Weighs the cells asked for, or else a telling one, under every combination."""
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
    axes, shown = Axes.around(base), list(dict.fromkeys(cell.document for cell in cells))
    affordable = {
        name: preset.default
        for name, preset in all_presets().items()
        if evaluator.extent.size <= _BYTES_FOR_EVERY_PRESET
        or Analyzer.of(preset.default) == Analyzer.of(base)
    }
    return Grid(
        CorpusSummary.of(evaluator),
        base,
        labels_of(axes),
        tuple(_grid_cell(cell, axes, affordable) for cell in cells),
        mentions([base], Sample(evaluator, shown)) if cells else (),
        notes_on(evaluator, [base]),
        len(all_presets()) - len(affordable),
        mark_up(evaluator, shown[:5], [base]),
    )


def _grid_cell(cell: Cell, axes: Axes, formulas: Mapping[str, Formula]) -> GridCell:
    base, combinations = axes.base, Combinations.of(axes, cell)
    weight, presets = cell.weight(base), {}
    for name, formula in formulas.items():
        with suppress(TfidfExplainError):  # a library that refuses this corpus gives no number
            refuse_as_library(cell.sample.evaluator, formula)
            presets[name] = cell.weight(formula)
    influences = [_influence(cell, combinations, name) for name in axes.values]
    flat = combinations.weights.ravel().tolist()
    return GridCell(
        term=cell.locate(base).column,
        doc=cell.document.number,
        id=cell.document.id,
        text=cell.document.text[:1000],
        weight=weight,
        absence=None if weight else why_zero(cell, base, Words(cell.sample)),
        range=combinations.range(),
        presets=presets,
        influences=tuple(sorted(influences, key=lambda each: (-each.factor, -each.share))),
        groups=_groups(combinations, presets),
        weights=tuple(map(GridWeight, combinations.formula_texts(), flat)),
        combinations=combinations,
    )


def _groups(combinations: Combinations, presets: Mapping[str, float]) -> tuple[Group, ...]:
    flat = combinations.weights.ravel()
    tolerance = _SAME.for_float32(combinations.axes.base.dtype == "float32")
    runs = equal_runs(flat, tolerance)
    firsts = flat[[run[0] for run in runs]]
    labelled: dict[int, list[str]] = {}
    for name, value in presets.items():
        is_single = all_presets()[name].default.dtype == "float32"
        for index in np.flatnonzero(~tolerance.for_float32(is_single).differ(firsts, value))[:1]:
            labelled.setdefault(int(index), []).append(name)
    places = np.stack(np.unravel_index(np.arange(flat.size), combinations.weights.shape), axis=1)
    oddness, labels = places.sum(axis=1), combinations.labels
    groups = []
    for index, run in enumerate(runs):
        place = places[run[oddness[run].argmin()]].tolist()
        example = {name: labels[name][at] for name, at in zip(labels, place, strict=True)}
        groups.append(
            Group(float(firsts[index]), len(run), example, tuple(labelled.get(index, ())))
        )
    return tuple(sorted(groups, key=lambda group: not np.isfinite(group.weight)))


def _influence(cell: Cell, combinations: Combinations, name: str) -> Influence:
    axes, weights = combinations.axes, combinations.weights
    axis = list(axes.values).index(name)
    lines = np.moveaxis(weights, axis, -1).reshape(-1, weights.shape[axis])
    usable = np.isfinite(lines) & (np.abs(lines) > _SAME.atol)
    highest = np.abs(lines).max(axis=1, where=usable, initial=0)
    lowest = np.abs(lines).min(axis=1, where=usable, initial=np.inf)
    spans = np.log(highest[highest > 0] / lowest[highest > 0])
    alone = [cell.weight(axes.base.replace(**{name: value})) for value in axes.values[name]]
    finite = list(filter(np.isfinite, alone)) or [0.0]
    is_still = _SAME.same_number(max(finite), min(finite), axes.base.dtype == "float32")
    return Influence(
        name,
        float(np.exp(spans.mean())) if len(spans) else 1.0,
        float(_SAME.differ(lines, lines[:, :1]).any(axis=1).mean()),
        tuple(zip(combinations.labels[name], alone, strict=True)),
        0.0 if is_still else max(finite) - min(finite),
    )
