"""Any node of a derivation as an equation, with its numbers substituted."""

from __future__ import annotations

from collections.abc import Callable

from tfidf_explain.formula.expression import Name
from tfidf_explain.formula.notation import Arithmetic, Latex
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


def equation(node: Derivation, show: Show = words.number) -> Maths:
    """The node's operation on its operands' values, and its own value."""
    operation, result = node.operation, show(node.value)
    if operation is None or (isinstance(operation, str) and not node.operands):
        return Maths(result, result)
    if isinstance(operation, str):
        values = [operand.value for operand in node.operands]
        shown = [show(abs(v)) if operation in ("l1", "l2") else _signed(show(v)) for v in values]
        text, latex = (
            [whole.format(joiner.join(map(one.format, shown)))]
            for one, joiner, whole in (_TEXT[operation], _LATEX[operation])
        )
    elif isinstance(operation.root, Name) and node.operands[0].operation:
        return equation(node.operands[0], show)
    else:
        named = {
            each.name: f"{each.value:g}" if each.name in CONSTANTS else show(each.value)
            for each in node.operands
        }
        text = [Arithmetic(node.log_base, named).write(operation)]
        latex = [Latex(node.log_base, each).write(operation) for each in ({}, named)]
    return Maths(*(" = ".join(dict.fromkeys([*parts, result])) for parts in (text, latex)))


def _signed(number: str) -> str:
    return f"({number})" if number.startswith("-") else number
