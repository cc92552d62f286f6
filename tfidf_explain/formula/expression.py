"""Small arithmetic expressions: one parsed tree, which is both evaluated and printed."""

from __future__ import annotations

import ast
import math
import warnings
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

from tfidf_explain import limits
from tfidf_explain.errors import FormulaError, suggest
from tfidf_explain.phrases import shortened


@dataclass(frozen=True)
class Number:
    """A constant in an expression."""

    value: float


@dataclass(frozen=True)
class Name:
    """A variable in an expression."""

    name: str


@dataclass(frozen=True)
class Operation:
    """An operator (`neg` is the unary minus) or a function, with its operands."""

    operator: str
    operands: tuple[Node, ...]


Node = Number | Name | Operation

FUNCTION_ARITY = {
    "log": 1,
    "ln": 1,
    "log2": 1,
    "log10": 1,
    "sqrt": 1,
    "exp": 1,
    "abs": 1,
    "floor": 1,
    "min": 2,
    "max": 2,
    "round": 2,
}
_OPERATORS: dict[type[ast.operator], str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.FloorDiv: "//",
    ast.Pow: "**",
}
_AS_IN_BOOKS = str.maketrans({"^": "**", "×": "*", "·": "*", "÷": "/", "−": "-"})


@dataclass(frozen=True)
class Expression:
    """A parsed arithmetic expression, such as a formula's tf, idf or norm."""

    root: Node

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[type, tuple[Node]]:
        return Expression, (self.root,)  # a hash holds in one process only

    @cached_property
    def _hash(self) -> int:
        return hash(self.root)

    @cached_property
    def names(self) -> frozenset[str]:
        """The variables that the expression uses."""
        return frozenset(node.name for node in _walk(self.root) if isinstance(node, Name))

    @cached_property
    def uses_log_base(self) -> bool:
        """Whether the expression calls `log`, whose base is the parameter `log_base`."""
        return any(isinstance(n, Operation) and n.operator == "log" for n in _walk(self.root))

    def renamed(self, old: str, new: str) -> Expression:
        """The expression with a variable or function replaced by another."""

        def rename(node: Node) -> Node:
            if isinstance(node, Operation):
                operator = new if node.operator == old else node.operator
                return Operation(operator, tuple(map(rename, node.operands)))
            return Name(new) if node == Name(old) else node

        return Expression(rename(self.root))


def _walk(node: Node) -> Iterator[Node]:
    yield node
    if isinstance(node, Operation):
        for operand in node.operands:
            yield from _walk(operand)


def parse_python(text: str) -> ast.expr:
    """The syntax tree of one Python expression. Nothing is run."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # '\w' in a plain string means what the user hopes
            return ast.parse(text.strip(), mode="eval").body
    except SyntaxError as error:
        place = f" at character {error.offset}" if error.offset else ""
        raise FormulaError(f"cannot read {shorten(text)}: {error.msg}{place}.") from None
    except (ValueError, RecursionError, MemoryError):
        raise FormulaError(
            f"cannot read {shorten(text)}: not text, or nested too deeply."
        ) from None


def shorten(value: object, width: int = 70) -> str:
    """A user's value, quoted for a message."""
    try:
        text = repr(value)
    except ValueError:
        return "a number of thousands of digits"
    return shortened(text, width)


def parse_expression(text: str, variables: Collection[str]) -> Expression:
    """Parses arithmetic that may use only these variables."""
    expression = _parse(text)
    for name in sorted(expression.names - set(variables)):
        hint = suggest(name, variables)
        if name in ("tf", "c", "f") and "count" in variables:
            hint = "the term's count in the document is called count"
        raise FormulaError(f"{shorten(text)} uses {name}, which is not known here.", hint)
    return expression


@lru_cache(maxsize=1024)
def _parse(text: str) -> Expression:
    if len(text) > limits.EXPRESSION_CHARACTERS:
        raise FormulaError(
            f"an expression may have at most {limits.EXPRESSION_CHARACTERS:,} characters."
        )
    return Expression(_convert(parse_python(text.translate(_AS_IN_BOOKS)), text, depth=0))


def _convert(node: ast.expr, text: str, depth: int) -> Node:
    if depth > limits.EXPRESSION_DEPTH:
        raise FormulaError(f"{shorten(text)} is nested more than {limits.EXPRESSION_DEPTH} deep.")

    def operation(operator: str, *operands: ast.expr) -> Operation:
        return Operation(operator, tuple(_convert(each, text, depth + 1) for each in operands))

    match node:
        case ast.Constant(int() | float() as value) if not isinstance(value, bool):
            if value > 1e300 or not math.isfinite(value):
                raise FormulaError(f"{shorten(text)} holds a number that is too large.")
            return Number(float(value))
        case ast.Name(name):
            return Name(name)
        case ast.UnaryOp(ast.USub(), operand):
            return operation("neg", operand)
        case ast.UnaryOp(ast.UAdd(), operand):
            return _convert(operand, text, depth + 1)
        case ast.BinOp(left, operator, right) if type(operator) in _OPERATORS:
            return operation(_OPERATORS[type(operator)], left, right)
        case ast.Call(ast.Name(name), arguments, []):
            if name not in FUNCTION_ARITY:
                raise FormulaError(
                    f"{shorten(text)} calls {name}, which is not a known function.",
                    suggest(name, FUNCTION_ARITY),
                )
            if len(arguments) != FUNCTION_ARITY[name]:
                raise FormulaError(
                    f"in {shorten(text)}, {name} takes {FUNCTION_ARITY[name]} argument(s).",
                    "set the base with log_base, or use ln, log2 or log10" if name == "log" else "",
                )
            return operation(name, *arguments)
    raise FormulaError(
        f"{shorten(text)} is not plain arithmetic.",
        "use numbers, names, + - * / // ** and " + ", ".join(FUNCTION_ARITY),
    )
