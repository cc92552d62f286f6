"""Enumerates small expressions, the shortest first, to name a curve that was measured."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from tfidf_explain.arrays import Floats, Ints, Mask
from tfidf_explain.formula.expression import Expression, Name, Node, Number, Operation

_CONSTANTS = {1.0: 1, 2.0: 2, 0.5: 2}
"""Each with its size, in nodes."""
_OPERATORS = {"+": np.add, "*": np.multiply, "-": np.subtract, "/": np.divide}


@dataclass(frozen=True, eq=False)
class _Group:
    """Expressions of one size that are one operator over two earlier groups, or over one."""

    values: Floats
    """By [expression, point]."""
    node_at: Callable[[int], Node]


def matching(
    variables: Mapping[str, Floats], fits: Callable[[Floats], Mask], log_base: float, largest: int
) -> Iterator[tuple[int, list[Expression]]]:
    """For each size in nodes, the expressions with at most one logarithm or root that fit.

    `variables` has each name's value at some points. `fits` is given values by [expression, point].
    Expressions that are equal at these points and at one more, chosen at random, are tried once.
    """
    rng = np.random.default_rng(0)
    points = {name: np.append(v, rng.uniform(2, 9) * max(v)) for name, v in variables.items()}
    width = len(next(iter(points.values())))
    mixer, seen = rng.uniform(1, 2, width), np.zeros(0)
    by_size: dict[tuple[int, bool], _Group] = {}
    for size in range(1, largest + 1):
        found: list[Expression] = []
        for has_function in (False, True):
            parts = list(_made(size, has_function, by_size, points, log_base))
            values = np.concatenate([np.zeros((0, width)), *(part.values for part in parts)])
            keys = np.nan_to_num(values @ mixer, nan=0, posinf=0, neginf=0)
            fraction, exponent = np.frexp(keys)
            keys, first = np.unique(np.ldexp(np.round(fraction, 11), exponent), return_index=True)
            is_new = ~np.isin(keys, seen) & (keys != 0)
            seen, kept = np.concatenate([seen, keys[is_new]]), np.sort(first[is_new])
            group = by_size[size, has_function] = _Group(values[kept], _finder(parts, kept))
            found += [
                Expression(group.node_at(n))
                for n in np.flatnonzero(fits(group.values[:, :-1]))[:20].tolist()
            ]
        if found:
            yield size, found


def _finder(parts: list[_Group], kept: Ints) -> Callable[[int], Node]:
    starts = np.cumsum([0, *(len(part.values) for part in parts)])
    finders = [part.node_at for part in parts]

    def node_at(index: int) -> Node:
        part = int(np.searchsorted(starts, kept[index], side="right")) - 1
        return finders[part](int(kept[index] - starts[part]))

    return node_at


def _made(
    size: int,
    has_function: bool,
    by_size: Mapping[tuple[int, bool], _Group],
    points: Mapping[str, Floats],
    log_base: float,
) -> Iterator[_Group]:
    width = len(next(iter(points.values())))
    if not has_function:
        leaves: dict[Node, Floats] = {Name(name): v for name, v in points.items() if size == 1}
        leaves |= {Number(c): np.full(width, c) for c, own in _CONSTANTS.items() if own == size}
        yield _Group(np.reshape(list(leaves.values()), (-1, width)), list(leaves).__getitem__)
    elif inner := by_size.get((size - 1, False)):
        yield _applied("log", np.log(inner.values) / math.log(log_base), inner)
        yield _applied("sqrt", np.sqrt(inner.values), inner)
    for left_size in range(size - 2, 0, -1):
        for on_left in (True, False) if has_function else (False,):
            left = by_size[left_size, on_left]
            right = by_size[size - 1 - left_size, has_function and not on_left]
            for operator in _OPERATORS:
                if operator in "-/" or 2 * left_size >= size - 1:
                    yield _combined(operator, left, right)


def _applied(function: str, values: Floats, inner: _Group) -> _Group:
    node_at = inner.node_at
    return _Group(values, lambda index: Operation(function, (node_at(index),)))


def _combined(operator: str, left: _Group, right: _Group) -> _Group:
    values = _OPERATORS[operator](left.values[:, None], right.values).reshape(
        -1, left.values.shape[1]
    )
    first, second, width = left.node_at, right.node_at, len(right.values)
    return _Group(
        values, lambda index: Operation(operator, (first(index // width), second(index % width)))
    )
