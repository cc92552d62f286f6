"""Evaluates an expression on arrays."""

from __future__ import annotations

import math
from collections.abc import Callable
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

    def value_of(node: Node) -> Any:
        if isinstance(node, Number):
            return np.asarray(node.value, dtype)
        if isinstance(node, Name):
            return np.asarray(scope(node.name), dtype)
        operands = [value_of(operand) for operand in node.operands]
        if node.operator != "log":
            return _OPERATIONS[node.operator](*operands)
        if log_base in _EXACT_LOGS:
            return _EXACT_LOGS[log_base](*operands)
        return np.log(*operands) / math.log(log_base)

    with np.errstate(all="ignore"):
        return value_of(expression.root)
