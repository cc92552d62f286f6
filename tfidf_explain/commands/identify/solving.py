"""Solves for constants: a factor, an offset, N, BM25's k1 and b, a pivot and its slope."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from tfidf_explain.arrays import Floats
from tfidf_explain.commands.identify.catalog import IDF, NORM, TF, Family, Option, Options, catalog
from tfidf_explain.commands.identify.evidence import SCREENED
from tfidf_explain.commands.identify.grounds import Ground
from tfidf_explain.commands.identify.judging import Candidate
from tfidf_explain.commands.identify.naming import formula_of
from tfidf_explain.commands.identify.screening import Hit, Screen
from tfidf_explain.formula import variables
from tfidf_explain.formula.expression import Expression, Number, Operation
from tfidf_explain.formula.model import Formula
from tfidf_explain.presets.arguments import respelled
from tfidf_explain.weighting.stages import Weighting

SPARE_VALUES = 3
"""How many more distinct values there must be than constants solved for."""

_SOLVED_BITS = 4.0
_PLAIN_BITS = 3.4
_EPSILONS = (0.1, 0.5, 0.0, 0.2, 1.0)
_ROUND_DIGITS = 3
_REFINED = 5
_STEPS = 12
_FINE, _HOPELESS = 1e-4, 0.2  # relative errors left after the linear step
_NUDGE = 1e-5

Setter = Callable[[Formula, Sequence[float]], dict[str, Any]]


@dataclass(frozen=True)
class Unknown:
    names: tuple[str, ...]
    stage: int
    is_in: Callable[[Formula], bool]
    starts: Callable[[Ground], list[tuple[float, ...]]]
    power: int
    """The power of the weight that is most nearly linear in the constants."""
    is_allowed: Callable[[Sequence[float]], bool] = lambda _: True
    is_logarithmic: bool = False

    def changes(self, _: Formula, values: Sequence[float]) -> dict[str, Any]:
        pairs = zip(self.names, values, strict=True)
        return {
            name: float(np.exp(min(v, 40))) if self.is_logarithmic else float(v)
            for name, v in pairs
        }


def _sizes_of_n(ground: Ground) -> list[tuple[float, ...]]:
    return [(np.log(ground.rows.vocabulary.n_docs * times),) for times in (1.3, 10, 1000)]


OF_LIBRARIES = (
    Unknown(
        ("k1", "b"),
        TF,
        lambda f: f.uses("k1"),
        lambda _: [(1.2, 0.6)],
        -1,
        lambda v: v[0] >= 0 <= v[1] <= 1,
    ),
    Unknown(
        ("pivot", "slope"),
        NORM,
        lambda f: f.uses("pivot"),
        lambda _: [(2, 0.4)],
        -1,
        lambda v: v[0] >= 0,
    ),
    Unknown(
        ("slope",), NORM, lambda f: f.uses("slope") and not f.uses("pivot"), lambda _: [(0.5,)], -1
    ),
)
OF_FORMULAS = (
    Unknown(
        ("idf_offset",),
        IDF,
        lambda f: bool(f.idf) and not f.idf_offset,
        lambda _: [(0.3,), (2,)],
        1,
    ),
    Unknown(("n_docs",), IDF, lambda f: f.uses("N"), _sizes_of_n, 1, is_logarithmic=True),
)


def can_solve(ground: Ground, how_many: int) -> bool:
    return len(ground.probe.evidence.distinct) >= how_many + SPARE_VALUES


def solve(ground: Ground, unknown: Unknown, options: Options) -> Iterator[Candidate]:
    """One linear step for every shape of formula at once picks the few worth solving properly."""
    shapes = [option for option in options[unknown.stage] if unknown.is_in(option.formula)]
    if not shapes or not can_solve(ground, len(unknown.names)):
        return
    for start in map(np.array, unknown.starts(ground)):

        def screen_at(values: Floats) -> Screen:
            varied = list(options)
            changes = unknown.changes(shapes[0].formula, values.tolist())
            varied[unknown.stage] = [shape.changed(_SOLVED_BITS, **changes) for shape in shapes]
            return Screen(ground, (varied[TF], varied[IDF], varied[NORM]))

        screen = screen_at(start)
        nudged = [screen_at(start + _NUDGE * step).weights for step in np.eye(len(start))]
        left = _left_after_a_step(screen, nudged, unknown.power)
        worst = len(screen.evidence.distinct[SCREENED]) * np.log2(_HOPELESS / _FINE)
        for hit in _distinct(hit for hit in screen.hits(left) if hit.misfit < worst):
            formula = formula_of(hit)
            values = _refine(ground, formula, unknown.changes, start) if formula else None
            if formula and values is not None:
                yield from _with_fewest_digits(hit, formula, unknown, values)


def solve_factor(ground: Ground, options: Options) -> Iterator[Candidate]:
    if not can_solve(ground, 1) or ground.probe.evidence.is_idf.any():
        return
    screen = Screen(ground, options)
    weights, factors = screen.rescaled(screen.weights)
    misfit = np.maximum(screen.misfit(weights) - 4, 0)  # the factor comes from one rounded value
    for hit in _distinct(hit for hit in screen.hits(misfit) if not hit.misfit):
        place = tuple(
            stage.index(option) for stage, option in zip(options, hit.options, strict=True)
        )
        formula = formula_of(hit)
        values = _refine(ground, formula, _scaled, np.array([factors[place]])) if formula else None
        if formula and values is not None:
            for digits in range(1, 13):
                changes = _scaled(formula, [float(f"{values[0]:.{digits}g}")])
                if _fits(ground, formula.replace(**changes)):
                    yield _candidate(
                        hit, respelled(formula, changes), ("a constant factor",), digits
                    )
                    break


def _scaled(formula: Formula, values: Sequence[float]) -> dict[str, Any]:
    factor = float(values[0])
    if formula.norm is None or not formula.norm.names & variables.OF_VECTOR.keys():
        return {"boost": formula.boost * factor}
    size = Number(abs(factor))  # a factor on tf would cancel in this norm
    divisor = size if factor > 0 else Operation("neg", (size,))
    return {"norm": Expression(Operation("/", (formula.norm.root, divisor)))}


def _left_after_a_step(screen: Screen, nudged: list[Floats], power: int) -> Floats:
    """As bits, so that it can be traded against a formula's simplicity."""
    evidence = screen.evidence
    cells = evidence.distinct[evidence.distinct < screen.weights.shape[-1]]
    with np.errstate(all="ignore"):
        here, *there = (
            (w[..., cells] / evidence.values[cells]) ** power for w in (screen.weights, *nudged)
        )
        left, directions = 1 - here, list[Floats]()
        for direction in (each - here for each in there):
            for earlier in directions:
                direction -= earlier * np.einsum("...c,...c", direction, earlier)[..., None]
            length = np.sqrt(np.einsum("...c,...c", direction, direction))[..., None]
            direction = np.where(length > 1e-12, direction / length, 0)
            left -= direction * np.einsum("...c,...c", left, direction)[..., None]
            directions.append(direction)
        size = np.sqrt(np.einsum("...c,...c", left, left))
    bits: Floats = len(cells) * np.log2(2 + np.nan_to_num(size, nan=1e9, posinf=1e9) / _FINE)
    return bits


def _distinct(hits: Iterable[Hit]) -> list[Hit]:
    """The simplest name for each of the most promising shapes."""
    by_shape: dict[tuple[int, ...], Hit] = {}
    for hit in sorted(hits, key=lambda hit: hit.bits + hit.misfit):
        by_shape.setdefault(tuple(option.index for option in hit.options), hit)
    return list(by_shape.values())[:_REFINED]


def _predict(ground: Ground, formula: Formula) -> Floats:
    return ground.probe.read(Weighting(formula, ground.rows), ground.cells)


def _fits(ground: Ground, formula: Formula) -> bool:
    evidence = ground.probe.evidence
    allowance = evidence.loose_allowance if formula.dtype == "float32" else evidence.allowance
    return bool((evidence.errors(_predict(ground, formula)) <= allowance).all())


def _refine(ground: Ground, formula: Formula, setter: Setter, start: Floats) -> Floats | None:
    """Gauss-Newton. None if the constants cannot bring the formula near."""
    evidence, formula = ground.probe.evidence, formula.replace(dtype="float64")
    cells, allowance = evidence.distinct, evidence.loose_allowance

    def residuals(values: Floats) -> Floats:
        predicted = _predict(ground, formula.replace(**setter(formula, values.tolist())))
        scaled: Floats = ((predicted - evidence.values) / allowance)[cells]
        return scaled

    values, left = start.astype(float), residuals(start)
    for _ in range(_STEPS):
        nudges = _NUDGE * np.maximum(np.abs(values), 1e-3)
        slopes = np.stack([residuals(values + step) - left for step in np.diag(nudges)], 1) / nudges
        if not np.isfinite(slopes).all():
            return None
        step = np.linalg.lstsq(slopes, -left)[0]
        tried = ((values + step * share) for share in (1, 0.3, 0.1))
        size = np.linalg.norm(left)
        better = next(((v, r) for v in tried if np.linalg.norm(r := residuals(v)) < size), None)
        if better is None:
            break
        values, left = better
        if np.linalg.norm(left) > 0.97 * size:
            break
    return values if np.abs(left).max() <= 3 else None


def _with_fewest_digits(
    hit: Hit, formula: Formula, unknown: Unknown, values: Floats
) -> Iterator[Candidate]:
    exact = unknown.changes(formula, values.tolist())
    for digits in range(1, 13):
        changes: dict[str, Any] = {
            name: float(f"{round(value, digits + 2):.{digits}g}") + 0.0
            for name, value in exact.items()
        }
        if "n_docs" in changes:
            changes["n_docs"] = max(round(changes["n_docs"]), 1)
        if unknown.is_allowed(list(changes.values())) and _fits(
            hit.ground, formula.replace(**changes)
        ):
            named = ("N" if name == "n_docs" else name for name in unknown.names)
            yield _candidate(hit, respelled(formula, changes), tuple(named), digits)
            return


def _candidate(hit: Hit, formula: Formula, solved: tuple[str, ...], digits: int) -> Candidate:
    probe, reading = hit.ground.probe, hit.ground.probe.evidence.reading
    bits = hit.bits + reading.bits + digits  # of two that fit, people chose the rounder constant
    return Candidate(formula, probe, bits, reading.slips, solved, is_round=digits <= _ROUND_DIGITS)


def plain_options() -> Options:
    """The grid's first few variants of each stage."""
    tf, idf, norm = (
        [option for option in stage if bits[option.index] <= _PLAIN_BITS]
        for stage, bits in zip(catalog().options, catalog().bits, strict=True)
    )
    return tf, idf, norm


def _used(families: Sequence[Family], stage: int) -> list[Option]:
    indexes = {index for family in families for index in family.stages[:, stage].tolist()}
    return [catalog().options[stage][index] for index in sorted(indexes)]


def options_of_libraries() -> tuple[Options, Options, Options]:
    """What is tried with each of OF_LIBRARIES."""
    tfs, _, norms = catalog().options
    saturating = [f for f in catalog().families if f.formula.uses("k1")]
    idfs = _used(saturating, IDF)
    floored = [option for option in idfs if option.formula.uses("epsilon")]
    epsilons = [each.changed(4, epsilon=value) for each in floored for value in _EPSILONS]
    pivoted = [
        f
        for f in catalog().families
        if any(norms[n].formula.uses("slope") for n in f.stages[:, NORM])
    ]
    smart = (_used(pivoted, TF), _used(pivoted, IDF), norms)
    return (tfs, [*idfs, *epsilons], norms[:1]), smart, smart


def usual_constants() -> Options:
    """BM25 with the constants that people pick, for when there are too few values to solve."""
    tfs, idfs, norms = options_of_libraries()[0]
    varied = [
        option.changed(7, k1=k1, b=b)
        for option in tfs
        if option.formula.uses("k1") and option.formula.b == 0.75
        for k1 in (0.9, 1.0, 1.2, 1.5, 2.0)
        for b in (0.0, 0.4, 0.5, 0.75, 1.0)
    ]
    return varied, idfs, norms
