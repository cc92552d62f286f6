"""Solves for constants: BM25's k1 and b, a pivot and its slope, an offset, N, or a factor."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from tfidf_explain.arrays import Floats
from tfidf_explain.commands.identify.accounts import Account
from tfidf_explain.commands.identify.countings import CHANGE_BITS
from tfidf_explain.commands.identify.evidence import SCREENED, Counted
from tfidf_explain.commands.identify.screen import Candidate, Screen
from tfidf_explain.commands.identify.stages import IDF, NORM, TF, Options
from tfidf_explain.formula import variables
from tfidf_explain.formula.expression import Expression, Number, Operation
from tfidf_explain.formula.model import Formula
from tfidf_explain.presets.arguments import respelled

FACTOR = "a constant factor"
_SHAPES_SOLVED, _STEPS, _NUDGE = 5, 12, 1e-5
_FINE, _HOPELESS = 1e-4, 0.2  # relative errors left after one linear step

Setter = Callable[[Formula, Sequence[float]], dict[str, Any]]


@dataclass(frozen=True)
class Unknown:
    """Some constants of one stage, and where to start looking for them."""

    names: tuple[str, ...]
    stage: int
    is_in: Callable[[Formula], bool]
    starts: tuple[tuple[float, ...], ...]
    power: int = -1
    """The power of the weight that is most nearly linear in the constants."""


BM25 = Unknown(("k1", "b"), TF, lambda f: f.uses("k1"), ((1.2, 0.6),))
OF_LIBRARIES = (
    BM25,
    Unknown(("pivot", "slope"), NORM, lambda f: f.uses("pivot"), ((2, 0.4),)),
    Unknown(("slope",), NORM, lambda f: f.uses("slope") and not f.uses("pivot"), ((0.5,),)),
)
OF_FORMULAS = (
    Unknown(("idf_offset",), IDF, lambda f: bool(f.idf) and not f.idf_offset, ((0.3,), (2,)), 1),
    # As the logarithm of its ratio to the corpus's own.
    Unknown(("n_docs",), IDF, lambda f: f.uses("N"), ((0.3,), (2.3,), (7,)), 1),
)


def can_solve(counted: Counted, constants: int) -> bool:
    """It takes three more different values than constants, two of them independent."""
    evidence = counted.evidence
    different = len(np.unique(evidence.sizes[evidence.sizes > 0]))
    return different >= constants + 3 and len(evidence.distinct) >= constants + 2


def solve(
    counted: Counted, unknown: Unknown, options: Options, expected: Formula
) -> Iterator[Account]:
    """One linear step for every shape of formula at once picks the few worth solving properly."""
    shapes = [option for option in options[unknown.stage] if unknown.is_in(option.formula)]

    def setter(_: Formula, values: Sequence[float]) -> dict[str, Any]:
        if unknown.names == ("n_docs",):
            return {"n_docs": counted.rows.vocabulary.n_docs * float(np.exp(min(values[0], 30)))}
        return dict(zip(unknown.names, map(float, values), strict=True))

    def screen_at(values: Floats) -> Screen:
        varied = list(options)
        varied[unknown.stage] = [
            shape.changed(**setter(expected, values.tolist())) for shape in shapes
        ]
        return Screen(counted, (varied[TF], varied[IDF], varied[NORM]), expected)

    if not shapes or not can_solve(counted, len(unknown.names)):
        return
    for start in map(np.array, unknown.starts):
        screen = screen_at(start)
        nudged = [screen_at(start + _NUDGE * step).predicted for step in np.eye(len(start))]
        for candidate in _promising(screen, nudged, unknown.power):
            names = tuple(name.replace("n_docs", "N") for name in unknown.names)
            yield from _solved(candidate, setter, start, names)


def solve_factor(counted: Counted, options: Options, expected: Formula) -> Iterator[Account]:
    """Formulas that give the values once they are multiplied by one number."""
    evidence = counted.evidence
    if can_solve(counted, 1):
        screen = Screen(counted, options, expected)
        for candidate in _promising(screen, [screen.predicted * (1 + _NUDGE)], 1):
            if account := candidate.account():
                ratios = (evidence.values / evidence.predict(account.formula, counted))[
                    evidence.distinct
                ]
                yield from _solved(candidate, _scaled, np.array([np.median(ratios)]), (FACTOR,))


def _scaled(formula: Formula, values: Sequence[float]) -> dict[str, Any]:
    factor = float(values[0])
    if formula.norm is None or not formula.norm.names & variables.OF_VECTOR.keys():
        return {"boost": formula.boost * factor}
    size = Number(abs(factor))  # a factor on tf would cancel in this norm
    divisor = size if factor > 0 else Operation("neg", (size,))
    return {"norm": Expression(Operation("/", (formula.norm.root, divisor)))}


def _promising(screen: Screen, nudged: list[Floats], power: int) -> list[Candidate]:
    """For each shape, the plainest candidate that a step of least squares brings near."""
    evidence = screen.counted.evidence
    cells = np.flatnonzero(evidence.sizes[:SCREENED] > evidence.allowance[:SCREENED])
    here, *there = (
        (w[..., cells] / evidence.values[cells]) ** power for w in (screen.predicted, *nudged)
    )
    left, directions = 1 - here, list[Floats]()
    for direction in (each - here for each in there):
        for earlier in directions:
            direction -= earlier * (direction * earlier).sum(-1, keepdims=True)
        length = np.linalg.norm(direction, axis=-1, keepdims=True)
        directions.append(direction := np.where(length > 1e-12, direction / length, 0))
        left -= direction * (left * direction).sum(-1, keepdims=True)
    size = np.nan_to_num(np.linalg.norm(left, axis=-1), nan=1e9, posinf=1e9)
    candidates = screen.candidates(len(cells) * np.log2(2 + size / _FINE))
    by_shape: dict[object, Candidate] = {}
    for candidate in sorted(candidates, key=lambda candidate: candidate.bits + candidate.misfit):
        if candidate.misfit < len(cells) * np.log2(_HOPELESS / _FINE):
            by_shape.setdefault((candidate.options, *candidate.scoring.values()), candidate)
    return list(by_shape.values())[:_SHAPES_SOLVED]


def _solved(
    candidate: Candidate, setter: Setter, start: Floats, names: tuple[str, ...]
) -> Iterator[Account]:
    """The account with the fewest digits in its constants that fits, if there is one."""
    account, evidence = candidate.account(), candidate.counted.evidence
    values = _gauss_newton(account, setter, start) if account else None
    if account is None or values is None:
        return
    for digits in range(1, 13):
        if names == ("N",):
            changes = {
                "n_docs": max(
                    round(_to(setter(account.formula, values.tolist())["n_docs"], digits)), 1
                )
            }
        else:
            changes = setter(account.formula, [_to(value, digits) for value in values.tolist()])
        formula = respelled(account.formula, changes)
        allowed = evidence.single_allowance if formula.dtype == "float32" else evidence.allowance
        if (evidence.errors(evidence.predict(formula, candidate.counted)) <= allowed).all():
            if formula.k1 >= 0 <= formula.b <= 1 and formula.pivot >= 0:
                bits = account.bits + CHANGE_BITS * (len(names) + digits)
                yield replace(
                    account,
                    formula=formula,
                    bits=bits,
                    solved=names,
                    choices=account.choices + len(names),
                )
            return


def _to(value: float, digits: int) -> float:
    return float(f"{round(value, digits + 4):.{digits}g}") + 0.0


def _gauss_newton(account: Account, setter: Setter, start: Floats) -> Floats | None:
    evidence, formula = account.counted.evidence, account.formula.replace(dtype="float64")

    def residuals(values: Floats) -> Floats:
        predicted = evidence.predict(
            formula.replace(**setter(formula, values.tolist())), account.counted
        )
        scaled: Floats = ((predicted - evidence.values) / evidence.single_allowance)[
            evidence.distinct
        ]
        return scaled

    values, left = start.astype(float), residuals(start)
    for _ in range(_STEPS):
        nudges = _NUDGE * np.maximum(np.abs(values), 1e-3)
        slopes = np.stack([residuals(values + step) - left for step in np.diag(nudges)], 1) / nudges
        if not np.isfinite(slopes).all():
            return None
        step, size = np.linalg.lstsq(slopes, -left)[0], np.linalg.norm(left)
        tried = (values + step * share for share in (1, 0.3, 0.1))
        better = next(((v, r) for v in tried if np.linalg.norm(r := residuals(v)) < size), None)
        if better is None:
            break
        values, left = better
        if np.linalg.norm(left) > 0.97 * size:
            break
    return values if np.abs(left).max() <= 3 else None
