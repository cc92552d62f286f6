"""Prints an expression: as formula text, with numbers substituted, as LaTeX or as NumPy code."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from tfidf_explain.formula.expression import Expression, Name, Node, Number, Operation

SUM, PRODUCT, SIGN, POWER, ATOM = range(5)
_PRECEDENCE = {"+": SUM, "-": SUM, "*": PRODUCT, "/": PRODUCT, "//": PRODUCT, "**": POWER}
_NAMED_LOGS = {math.e: "ln", 2.0: "log2", 10.0: "log10"}


def literal(value: float) -> str:
    """The shortest text that reads back as the same number."""
    return str(int(value)) if abs(value) < 1e15 and value == int(value) else repr(float(value))


@dataclass(frozen=True)
class Notation:
    """Formula text, which parses back. Subclasses change how each piece is spelled."""

    log_base: float | None = None
    """Where given, `log` is printed with its base."""
    values: Mapping[str, str] = field(default_factory=dict)
    """What to print in place of each name."""

    def write(self, expression: Expression) -> str:
        """The whole expression."""
        return self._write(expression.root)[0]

    def factor(self, expression: Expression) -> str:
        """The expression, bracketed if need be to stand in a product."""
        return self._operand(expression.root, PRODUCT)

    def _write(self, node: Node) -> tuple[str, int]:
        match node:
            case Number(value):
                return self.number(value), ATOM
            case Name(name):
                text = self.values.get(name) or self.name(name)
                return text, SIGN if text.startswith("-") else ATOM
            case Operation("neg", (operand,)):
                return "-" + self._operand(operand, POWER), SIGN
            case Operation(operator, (left, right)) if operator in _PRECEDENCE:
                return self.binary(operator, left, right)
        arguments = [self._write(operand)[0] for operand in node.operands]
        if node.operator == "log" and self.log_base is not None:
            if self.log_base not in _NAMED_LOGS:
                return self.other_log(arguments[0], literal(self.log_base)), ATOM
            return self.call(_NAMED_LOGS[self.log_base], arguments), ATOM
        return self.call(node.operator, arguments), ATOM

    def _operand(self, node: Node, at_least: int) -> str:
        text, precedence = self._write(node)
        return text if precedence >= at_least else self.bracket(text)

    def binary(self, operator: str, left: Node, right: Node) -> tuple[str, int]:
        """An operator between two operands, with the precedence of the result."""
        level = _PRECEDENCE[operator]
        first = self._operand(left, ATOM if level == POWER else level)
        second = self._operand(right, POWER if level == POWER else level + 1)
        return first + self.sign(operator) + second, level

    def sign(self, operator: str) -> str:
        """An operator, with any spaces around it."""
        return operator

    def number(self, value: float) -> str:
        """A constant."""
        return literal(value)

    def name(self, name: str) -> str:
        """A variable."""
        return name

    def bracket(self, text: str) -> str:
        """Text in brackets."""
        return f"({text})"

    def call(self, function: str, arguments: list[str]) -> str:
        """A function with its arguments."""
        return f"{function}({', '.join(arguments)})"

    def other_log(self, argument: str, base: str) -> str:
        """A logarithm to a base that has no function of its own."""
        return f"log_{base}({argument})"


class Arithmetic(Notation):
    """Arithmetic spaced out for a reader with a calculator."""

    def sign(self, operator: str) -> str:
        """The operator as a calculator shows it."""
        return {"*": " × ", "**": "^"}.get(operator, f" {operator} ")

    def call(self, function: str, arguments: list[str]) -> str:
        """A function with its arguments, with √ for sqrt."""
        return super().call("√" if function == "sqrt" else function, arguments)


class Spaced(Notation):
    """Formula text that can wrap."""

    def sign(self, operator: str) -> str:
        """The operator between spaces."""
        return f" {operator} "


class NumPyCode(Spaced):
    """Python over NumPy arrays."""

    def binary(self, operator: str, left: Node, right: Node) -> tuple[str, int]:
        """An operation, with a power as a call of `np.float_power`."""
        if operator == "**":  # powers of NumPy's integers overflow, and cannot be negative
            return self.call("float_power", [self._write(x)[0] for x in (left, right)]), ATOM
        return super().binary(operator, left, right)

    def call(self, function: str, arguments: list[str]) -> str:
        """A call of NumPy's function."""
        if function == "round":  # np.round takes a half to the even digit
            value, scale = arguments[0], f"10.0 ** np.floor({arguments[1]})"
            return f"(np.sign({value}) * np.floor(np.abs({value}) * {scale} + 0.5) / {scale})"
        renamed = {"ln": "log", "min": "minimum", "max": "maximum"}.get(function, function)
        return super().call(f"np.{renamed}", arguments)

    def other_log(self, argument: str, base: str) -> str:
        """A logarithm by a change of base."""
        return f"(np.log({argument}) / np.log({base}))"


class Latex(Notation):
    """LaTeX for mathematics mode."""

    def binary(self, operator: str, left: Node, right: Node) -> tuple[str, int]:
        """An operation, with division as a fraction and a power as a superscript."""
        if operator == "**":
            return f"{self._operand(left, ATOM)}^{{{self._write(right)[0]}}}", POWER
        if operator in ("/", "//"):
            fraction = rf"\frac{{{self._write(left)[0]}}}{{{self._write(right)[0]}}}"
            return fraction if operator == "/" else self.call("floor", [fraction]), POWER
        return super().binary(operator, left, right)

    def sign(self, operator: str) -> str:
        """The operator between spaces, with a cross for multiplication."""
        return r" \times " if operator == "*" else f" {operator} "

    def name(self, name: str) -> str:
        """A variable, upright unless it is one letter."""
        return name if len(name) == 1 else r"\mathrm{" + name.replace("_", r"\ ") + "}"

    def bracket(self, text: str) -> str:
        """Text in brackets that grow to fit it."""
        return rf"\left({text}\right)"

    def call(self, function: str, arguments: list[str]) -> str:
        """A function in its mathematical notation."""
        inside = ", ".join(arguments)
        if function == "sqrt":
            return rf"\sqrt{{{inside}}}"
        if function == "floor":
            return rf"\left\lfloor {inside}\right\rfloor "
        if function == "abs":
            return rf"\left\lvert {inside}\right\rvert "
        if function in ("log2", "log10"):
            return self.other_log(inside, function.removeprefix("log"))
        head = r"\mathrm{round}" if function == "round" else "\\" + function
        return head + self.bracket(inside)

    def other_log(self, argument: str, base: str) -> str:
        """A logarithm with its base as a subscript."""
        return rf"\log_{{{base}}}" + self.bracket(argument)


@lru_cache(maxsize=1024)
def text_of(expression: Expression) -> str:
    """The expression as formula text."""
    return Notation().write(expression)
