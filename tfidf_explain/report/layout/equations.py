"""Any node of a derivation as an equation that a calculator confirms from its printed digits."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal

from tfidf_explain.formula.expression import Name
from tfidf_explain.formula.notation import Arithmetic, Latex, literal
from tfidf_explain.formula.variables import CONSTANTS
from tfidf_explain.report import words
from tfidf_explain.report.blocks import Maths
from tfidf_explain.weighting.derivation import Derivation

Show = Callable[[float], str]

# For each operation over all operands: how one is written, what joins them, and the whole.
_TEXT = {
    "sum": ("{}", " + ", "{}"),
    "product": ("{}", " × ", "{}"),
    "max": ("{}", ", ", "max({})"),
    "l1": ("{}", " + ", "{}"),
    "l2": ("{}²", " + ", "√({})"),
}
_LATEX = _TEXT | {
    "product": ("{}", r" \times ", "{}"),
    "max": ("{}", ", ", r"\max({})"),
    "l2": ("{}^2", " + ", r"\sqrt{{{}}}"),
}


def equation(node: Derivation, show: Show = words.number, symbols: bool = False) -> Maths:
    """The node's operation on its operands' values, and its own value.

    With `symbols` the text opens with the operands' names. It ends in ≈ where no digits would let
    a calculator reach the value, as when a library rounds to float32 along the way.
    """
    operation, result = node.operation, show(node.value)
    if operation is None or (isinstance(operation, str) and not node.operands):
        return Maths(result, result)
    is_alias = not isinstance(operation, str) and isinstance(operation.root, Name)
    if is_alias and node.operands[0].operation:
        return equation(node.operands[0], show, symbols)
    shown, is_exact = _operands(node, show)
    if isinstance(operation, str):
        is_size = operation in ("l1", "l2")
        shown = [each.lstrip("-") if is_size else _signed(each) for each in shown]
        text, latex = (
            [whole.format(joiner.join(map(one.format, shown)))]
            for one, joiner, whole in (_TEXT[operation], _LATEX[operation])
        )
    else:
        named = dict(zip((each.name for each in node.operands), shown, strict=True))
        text = [Arithmetic(node.log_base, each).write(operation) for each in ({}, named)]
        text = text if symbols else text[1:]
        latex = [Latex(node.log_base, each).write(operation) for each in ({}, named)]
    signs = (" = ", " = ") if is_exact else (" ≈ ", r" \approx ")
    return Maths(*map(_chain, (text, latex), signs, (result, result)))


def expression(node: Derivation) -> Maths:
    """The node's operation in symbols alone, such as log10(N / df)."""
    assert node.operation is not None and not isinstance(node.operation, str)
    return Maths(*(each(node.log_base).write(node.operation) for each in (Arithmetic, Latex)))


def _chain(sides: list[str], sign: str, result: str) -> str:
    working = " = ".join(side for side in dict.fromkeys(sides) if side != result)
    return working + sign + result if working else result


def _operands(node: Derivation, show: Show) -> tuple[list[str], bool]:
    """The operands in the fewest digits that give the printed result, and whether any do."""
    result = show(node.value)
    exponent = Decimal(result).as_tuple().exponent
    unit = 10.0 ** (exponent or -words.DECIMALS) if isinstance(exponent, int) else math.inf
    is_expression = not isinstance(node.operation, str)

    def written(decimals: int) -> list[str]:
        return [
            literal(each.value)
            if is_expression and each.name in CONSTANTS
            else max(show(each.value), words.number(each.value, decimals), key=len)
            for each in node.operands
        ]

    for decimals in range(words.DECIMALS, 18):
        shown = written(decimals)
        typed = (replace(x, value=float(s)) for x, s in zip(node.operands, shown, strict=True))
        if not abs(replace(node, operands=tuple(typed)).recomputed() - float(result)) >= unit:
            return shown, True
    return written(words.DECIMALS), False


def _signed(number: str) -> str:
    return f"({number})" if number.startswith("-") else number
