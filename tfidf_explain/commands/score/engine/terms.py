"""The weight of one term as a product of factors, and the formula that those factors show."""

from __future__ import annotations

import math
import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from tfidf_explain.commands.score.engine import rules
from tfidf_explain.commands.score.engine.tree import TOLERANCE, Recomputed, cut_short
from tfidf_explain.presets import bm25
from tfidf_explain.weighting.lucene import STORED_LENGTHS

_FIELD = re.compile(r"(?s)(Synonym\()?([^\s:()]+):(.*)")
_LENGTHS = range(1, 2**31)
_DEFAULTS = {"k1": 1.2, "b": 0.75}


@dataclass(frozen=True, eq=False)
class Term:
    """One term or phrase of one field, as an explanation weighs it."""

    node: Recomputed
    field: str
    text: str
    factors: tuple[Recomputed, ...]
    """What is multiplied to give the weight."""
    boost_scale: float = 1.0
    """k1 + 1 where the boost shown seems to hold that factor."""
    storage: tuple[str, ...] = tuple(STORED_LENGTHS)
    """The ways of storing a length that fit the explanation. The first is the likelier."""

    @cached_property
    def leaves(self) -> dict[str, list[Recomputed]]:
        """The counts and settings, by our name for them. A phrase has several of df and N."""
        found: dict[str, list[Recomputed]] = {}
        for node in self.node.nodes():
            if node.rule.operation == rules.GIVEN:
                found.setdefault(node.rule.name, []).append(node)
        return found

    def values(self, name: str) -> tuple[float, ...]:
        """The values of one count or setting, without the repeats of a squared idf."""
        values = [leaf.value for leaf in self.leaves.get(name, ())]
        idfs = sum(factor.rule.name == "idf" for factor in self.factors)
        return tuple(values[: len(values) // max(idfs, 1)] if name in ("df", "N") else values)

    def operation(self, name: str) -> str | None:
        """The expression of the tf or the idf."""
        return self._operations.get(name)

    @cached_property
    def _operations(self) -> dict[str, str]:
        found = (node.rule for node in self.node.nodes())
        return {r.name: r.operation for r in found if r.operation not in rules.COMBINATIONS}

    @property
    def label(self) -> str:
        """The field and the term, as Lucene writes them."""
        return f"{self.field}:{self.text}" if self.field else self.text

    @property
    def boost(self) -> float:
        """The boost as shown."""
        return math.prod(f.value for f in self.factors if f.rule.name == "boost")

    @property
    def query_boost(self) -> float:
        """The boost without k1 + 1."""
        return float(f"{self.boost / self.boost_scale:.6g}")

    @property
    def length(self) -> float | None:
        """The stored length, which the classic formula shows as a fieldNorm of 1/√length."""
        for norm in self.values("fieldNorm"):
            return 1 / norm**2 if norm > 1e-9 else None
        return next(iter(self.values("length")), None)

    @property
    def counts_every_document(self) -> bool:
        """Whether N is maxDocs, as up to Lucene 5, and not the documents that have the field."""
        return any(leaf.stated.description == "maxDocs" for leaf in self.leaves.get("N", ()))

    @cached_property
    def formula(self) -> str | None:
        """Formula text for this weight, or None if a part of it is unknown."""
        if any(each.rule.operation == rules.TRUSTED for each in self.node.nodes()):
            return None
        tf, idf = self.operation("tf"), self.operation("idf")
        if tf == rules.CLASSIC_TF and idf in (rules.CLASSIC_IDF, rules.OLD_CLASSIC_IDF):
            if self.counts_every_document:
                return "lucene_classic(version=4)"
            if self.storage[0] == "one_byte":
                return "lucene_classic"
            changes = "count_empty_documents=False, idf='log((N+1)/(df+1))'"
            return f"custom(lucene_classic(version=4), {changes})"
        return (
            self._bm25(tf)
            if idf == bm25.LUCENE_IDF and tf not in (None, rules.CLASSIC_TF)
            else None
        )

    def _bm25(self, tf: str | None) -> str | None:
        given = {name: float(f"{v:.6g}") for name in _DEFAULTS for v in self.values(name)}
        if given["k1"] < 0 or not 0 <= given.get("b", 0) <= 1:
            return None
        arguments = [f"{name}={v:g}" for name, v in given.items() if v != _DEFAULTS[name]]
        is_scaled = tf != bm25.SATURATION or self.boost_scale != 1
        preset = "elasticsearch" if is_scaled else "lucene_bm25"
        if self.counts_every_document:
            preset, arguments = "lucene_bm25", ["version=4", *arguments]
        text = f"{preset}({', '.join(arguments)})" if arguments else preset
        if self.storage[0] == "one_byte" or self.counts_every_document:
            return text
        return f"custom({text}, stored_length='one_byte_norm')"


@lru_cache(maxsize=1024)
def true_lengths(stored: float, storage: str) -> range:
    """The lengths in tokens that Lucene stores as this one."""

    def as_stored(length: int) -> float:
        return float(STORED_LENGTHS[storage](np.array([length], float))[0])

    start, stop = (
        bisect_left(_LENGTHS, stored * (1 + side * TOLERANCE), key=as_stored) for side in (-1, 1)
    )
    return _LENGTHS[start:stop]


def term_of(node: Recomputed, source: str) -> Term:
    """The term that a weight node stands for."""
    field, text = "", str(node.query)
    if found := _FIELD.fullmatch(text):
        field, text = found[2], found[3]
        if found[1]:
            text = text.removesuffix(")").replace(f" {field}:", " | ")
    term = Term(node, field, text, tuple(_factors(node)))
    names = {factor.rule.name for factor in term.factors}
    last = "fieldNorm" if term.operation("tf") == rules.CLASSIC_TF else "tf"
    if last not in names and "" not in names and not node.agrees:
        raise cut_short(source, node.stated, f"lacks its {last}")
    return term


def _factors(node: Recomputed) -> Iterator[Recomputed]:
    if node.rule.operation != "product":
        yield node
        return
    for child in node.children:
        yield from _factors(child)
