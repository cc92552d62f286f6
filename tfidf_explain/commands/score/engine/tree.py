"""An explanation recomputed from its counts upwards, with each stated value held against ours."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

from tfidf_explain.commands.score.engine import rules
from tfidf_explain.commands.score.engine.rules import NodeRule
from tfidf_explain.errors import InputError
from tfidf_explain.formula import expression as syntax
from tfidf_explain.formula.expression import Expression, parse_expression, shorten
from tfidf_explain.presets import bm25
from tfidf_explain.read.engine.model import Node
from tfidf_explain.weighting.derivation import Derivation

TOLERANCE = 5e-6
"""Relative. Engines round to float32 at each step."""
_SUBTRACTION_ERROR = 2.4e-7  # absolute, since Lucene 8 and later reach tf as 1 - 1 / (1 + odds)
_AS_STATED = (rules.GIVEN, rules.TRUSTED, rules.CONSTANT)
_ZERO = (rules.NO_MATCH, rules.FILTER)
_TERM = re.compile(r"(?s)(?:weight|fieldWeight)\((.*)\sin\s\d+\)")


@dataclass(frozen=True, eq=False)
class Recomputed:
    """A node of an explanation, beside the value that the counts below it give."""

    stated: Node
    rule: NodeRule
    children: tuple[Recomputed, ...]
    derivation: Derivation
    tolerance: float
    query: str | None
    """For the weight of a term or a phrase, its text: `title:ash`."""
    has_terms: bool

    @property
    def value(self) -> float:
        """The recomputed value."""
        return self.derivation.value

    @property
    def agrees(self) -> bool:
        """Whether the engine's value is the recomputed one."""
        return self._is_stated(self.value)

    @property
    def is_at_fault(self) -> bool:
        """Whether a disagreement starts here, and is not only handed up from below."""
        if self.agrees:
            return False
        operands = [replace(each.derivation, value=each.stated.value) for each in self.children]
        return not self._is_stated(_derive(self.stated, self.rule, operands).value)

    def nodes(self) -> Iterator[Recomputed]:
        """This node and all below it, parents first."""
        yield self
        for child in self.children:
            yield from child.nodes()

    def value_with(self, values: Mapping[Recomputed, float]) -> float:
        """The value that this node would have if some nodes had other values."""
        if self in values or not self.children:
            return values.get(self, self.value)
        operands = [Derivation(c.derivation.name, c.value_with(values)) for c in self.children]
        return _derive(self.stated, self.rule, operands).value

    def _is_stated(self, value: float) -> bool:
        return math.isclose(value, self.stated.value, rel_tol=self.tolerance)


def recompute(node: Node, source: str, is_bm25: bool = False) -> Recomputed:
    """Recomputes a node. Only counts, settings and unknown nodes keep their stated values."""
    rule = rules.rule_for(node, is_bm25)
    details = [Node(float(value), word) for word, value in rule.inline] or node.details
    if rule.operation in (rules.GIVEN, rules.FILTER):
        details = []
    is_bm25 = is_bm25 or any(d.description.startswith(("tfNorm", "tf, comp")) for d in details)
    children = tuple(recompute(detail, source, is_bm25) for detail in details)
    if rule.operation in rules.COMBINATIONS and not children:
        if node.value or node.description.startswith("weight("):
            raise cut_short(source, node, "has nothing below it")
        rule = NodeRule("", rules.TRUSTED)
    elif rule.operation not in (*rules.COMBINATIONS, *_AS_STATED, *_ZERO):
        names = _expression(rule.operation).names
        if missing := sorted(names - {child.rule.name for child in children}):
            raise cut_short(source, node, f"lacks its {missing[0]}")
        children = tuple(child for child in children if child.rule.name in names)
    derivation = _derive(node, rule, [child.derivation for child in children])
    tolerance = max((child.tolerance for child in children), default=TOLERANCE)
    if rule.operation == bm25.SATURATION and derivation.value > 0:
        tolerance += min(_SUBTRACTION_ERROR / derivation.value, 0.01)
    term = _TERM.match(node.description) if rule.operation != rules.NO_MATCH else None
    query = re.sub(r"\^\d{1,9}\.\d{1,9}$", "", term[1]) if term else None
    if query and not rule.name:
        derivation = replace(derivation, name=query)
    has_terms = bool(query) or any(child.has_terms for child in children)
    return Recomputed(node, rule, children, derivation, tolerance, query, has_terms)


def cut_short(source: str, node: Node, problem: str) -> InputError:
    """The refusal of an explanation that lacks a part."""
    return InputError(
        f"{source}: {shorten(node.description)} {problem}, so the explanation is cut short "
        "or has lost its indentation.",
        "give the whole explanation, with the spaces at the start of each line",
    )


@cache
def _expression(text: str) -> Expression:
    return parse_expression(text, re.findall(r"\w+", text))


def _derive(node: Node, rule: NodeRule, operands: Sequence[Derivation]) -> Derivation:
    name, operation = rule.name or "clause", rule.operation
    if operation in (*_AS_STATED, *_ZERO):
        meaning = f"{'taken on trust: ' * (operation == rules.TRUSTED)}{node.description}"
        value = 0.0 if operation in _ZERO else node.value
        return Derivation(name, value, meaning, None, tuple(operands))
    if operation == "max" and rule.constant and len(operands) > 1:
        best, *others = sorted(operands, key=lambda operand: -operand.value)
        tie = Derivation("tie_breaker", rule.constant)
        operands = [replace(best, name="best"), tie, _computed("others", "", "sum", others)]
        operation = "best + tie_breaker * others"
    elif operation == "mean":
        operands = [_computed("total", "", "sum", operands), Derivation("parts", len(operands))]
        operation = "total / parts"
    elif operation == "min":
        operands = [replace(each, name=f"part{n}") for n, each in enumerate(operands, 1)]
        least = Expression(_least([syntax.Name(operand.name) for operand in operands]))
        return _computed(name, node.description, least, operands)
    is_named = operation in rules.COMBINATIONS
    return _computed(
        name, node.description, operation if is_named else _expression(operation), operands
    )


def _computed(
    name: str, meaning: str, operation: Expression | str, operands: Sequence[Derivation]
) -> Derivation:
    value = Derivation(name, 0.0, meaning, operation, tuple(operands)).recomputed()
    return Derivation(name, value, meaning, operation, tuple(operands))


def _least(names: Sequence[syntax.Node]) -> syntax.Node:
    half = len(names) // 2
    return (
        syntax.Operation("min", (_least(names[:half]), _least(names[half:]))) if half else names[0]
    )
