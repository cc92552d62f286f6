"""A number with its working, as a tree. A weight, a norm, a cosine and a score are all such."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from tfidf_explain.formula.expression import Expression, parse_expression
from tfidf_explain.weighting.arithmetic import evaluate

_OVER_ALL: dict[str, Callable[[Sequence[float]], float]] = {
    "sum": lambda values: float(np.sum(values)),
    "product": math.prod,
    "max": max,
    "l1": lambda values: float(np.abs(values).sum()),
    "l2": lambda values: math.hypot(*values),
}


@dataclass(frozen=True)
class Derivation:
    """A value, what it means, and the operation on other values that gives it."""

    name: str
    """The symbol that stands for it in its parent's expression, or the term that it belongs to."""
    value: float
    meaning: str = ""
    operation: Expression | str | None = None
    """An expression over the operands' names; sum, product, max, l1 or l2 of them all; or None
    for a value that is counted or given."""
    operands: tuple[Derivation, ...] = ()
    log_base: float = math.e
    replaces: Derivation | None = None
    """The value that this one overrides, as a floor does a negative idf."""
    stands_for: int = 0
    """For an operand that gathers the rest of a long list of terms, how many they are."""

    @classmethod
    def of(
        cls, name: str, value: float, meaning: str, expression: str, *operands: Derivation
    ) -> Derivation:
        """A value that is arithmetic over its operands' names."""
        parsed = parse_expression(expression, [operand.name for operand in operands])
        return cls(name, float(value) + 0.0, meaning, parsed, operands)

    def recomputed(self) -> float:
        """What the operation makes of the operands' values, in double precision."""
        if self.operation is None:
            return self.value
        if isinstance(self.operation, str):
            return _OVER_ALL[self.operation]([operand.value for operand in self.operands])
        values = {operand.name: operand.value for operand in self.operands}
        return float(evaluate(self.operation, values.__getitem__, self.log_base))

    def operand(self, name: str) -> Derivation | None:
        """The operand with this name, if there is one."""
        return next((each for each in self.operands if each.name == name), None)

    def nodes(self) -> Iterator[Derivation]:
        """This node and all below it, parents first."""
        yield self
        for child in (*self.operands, *filter(None, [self.replaces])):
            yield from child.nodes()
