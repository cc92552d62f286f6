"""Evaluates an expression on arrays."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from tfidf_explain.formula.expression import Expression, Name, Node, Number

Scope = Callable[[str], Any]


def _round(value: Any, decimals: Any) -> Any:
    """Half away from zero, as by hand."""
    scale = 10.0 ** np.floor(decimals)
    return np.sign(value) * np.floor(np.abs(value) * scale + 0.5) / scale


_OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "//": np.floor_divide,
    "**": np.power,
    "neg": np.negative,
    "ln": np.log,
    "log2": np.log2,
    "log10": np.log10,
    "sqrt": np.sqrt,
    "exp": np.exp,
    "abs": np.abs,
    "floor": np.floor,
    "min": np.minimum,
    "max": np.maximum,
    "round": _round,
}
_EXACT_LOGS: dict[float, Callable[[Any], Any]] = {math.e: np.log, 2.0: np.log2, 10.0: np.log10}


def evaluate(expression: Expression, scope: Scope, log_base: float, dtype: str = "float64") -> Any:
    """Division by zero and the like give inf or NaN, as they do in the libraries."""
    with np.errstate(all="ignore"):
        return _compiled(expression, log_base, dtype)(scope)


@lru_cache(maxsize=1024)
def _compiled(expression: Expression, log_base: float, dtype: str) -> Callable[[Scope], Any]:
    """As nested functions, since a search evaluates the same few trees thousands of times."""
    log = _EXACT_LOGS.get(log_base, lambda value: np.log(value) / math.log(log_base))

    def function_of(node: Node) -> Callable[[Scope], Any]:
        if isinstance(node, Number):
            constant = np.asarray(node.value, dtype)
            return lambda _: constant
        if isinstance(node, Name):
            return lambda scope: np.asarray(scope(node.name), dtype)
        operation: Any = log if node.operator == "log" else _OPERATIONS[node.operator]
        first, *others = map(function_of, node.operands)
        if not others:
            return lambda scope: operation(first(scope))
        [second] = others
        return lambda scope: operation(first(scope), second(scope))

    return function_of(expression.root)
