"""The tfs, idfs and norms that people and libraries use, each with its cost.

Cost is in bits: a choice of n bits is one of about 2**n that are as plain, which is also how many
chances it had to fit by luck. An entry of a list costs the logarithm of its place there.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from tfidf_explain.formula.expression import Expression
from tfidf_explain.formula.model import Formula, read_parameters
from tfidf_explain.weighting.axes import VARIANTS

TF, IDF, NORM = range(3)
PARAMETERS_OF = (
    ("tf", "k1", "b", "delta", "stored_length", "absent_terms", "boost"),
    ("idf", "idf_offset", "idf_floor", "epsilon", "floor_zero_idf", "idf_min_df"),
    ("norm", "pivot", "slope", "norm_before_idf", "stored_length"),
)
RARE_BITS = 7.0
"""The cost of a slip, or of another library. A stage that is on no list costs twice this."""

_BLANK = Formula(idf=None)
_FIXED_LOGS = {math.e: "ln", 2.0: "log2", 10.0: "log10"}
_TFS = (
    *VARIANTS["tf"],
    *("count / distinct", "0.4 + 0.6 * count / max_count", "log(1 + count / length)"),
    *("log(count)", "log(count / length)", "1 + log(count / length)", "count / (count + 1)"),
)
_IDFS = (
    *VARIANTS["idf"],
    "log(N/df)**2",
    "1/df",
    "N/(df+1)",
    "log(1 + (N+1)/(df+1))",
    "sqrt(N/df)",
)
_NORMS = (*VARIANTS["norm"], "length", "sqrt(length)", "distinct", "max_count", "sqrt(distinct)")
# Idfs that are known by the slip that leads to them.
_SLIPPED_IDFS = {
    "df-as-total-count": ("log(N/cf)", "log((N+1)/(cf+1))", "log(N/(cf+1))", "log(1 + N/cf)"),
    "df-not-counted": ("log(N)", "log(N+1)"),
    "integer-division": ("log(N//df)", "log((N+1)//(df+1))", "log(N//(df+1))", "log(1 + N//df)"),
    "missing-brackets": (
        *("log(N+1/df+1)", "log(N/1+df)", "log(N)/df", "log(1+N/1+df)", "log((N+1)/df+1)"),
        *("log(N+1/(df+1))", "log(N+1)/(df+1)", "log(N)/(df+1)", "log(N+1/df)"),
    ),
}


@dataclass(frozen=True, eq=False)
class Option:
    """One way to compute one stage, as a formula in which the other stages are plain."""

    formula: Formula
    bits: float
    slip: str | None = None
    listed: Option | None = None
    """For an option with a constant changed, the listed one that it was made from."""
    changes: Mapping[str, Any] = field(default_factory=dict)

    def changed(self, **changes: Any) -> Option:
        """The same stage with other values of its constants."""
        formula = self.formula.replace(**changes)
        return replace(self, formula=formula, listed=self.listed or self, changes=changes)


Options = tuple[list[Option], list[Option], list[Option]]


class Stages:
    """The options of each stage. A formula's own are added to them when it is first met."""

    def __init__(self) -> None:
        self._known: tuple[dict[Formula, Option], ...] = ({}, {}, {})
        self._by_values: dict[tuple[Any, ...], Option] = {}
        for base, base_bits in _ranked("log_base", VARIANTS["log_base"]):
            for tf, bits in _ranked("tf", _TFS):
                self.option(TF, _BLANK.replace(**tf, **base), bits + base_bits)
            for offset, offset_bits in _ranked("idf_offset", VARIANTS["idf_offset"]):
                more = base_bits + offset_bits
                for idf, bits in _ranked("idf", _IDFS):
                    self.option(IDF, _BLANK.replace(**idf, **offset, **base), bits + more)
                for slip, texts in _SLIPPED_IDFS.items():
                    for idf, bits in _ranked("idf", texts):
                        formula = _BLANK.replace(**idf, **offset, **base)
                        self.option(IDF, formula, RARE_BITS + bits + more, slip)
        for norm, bits in _ranked("norm", _NORMS):
            # People think of a division by the document's size as part of tf.
            is_size = norm["norm"] and norm["norm"].names & {"length", "distinct", "max_count"}
            self.option(NORM, _BLANK.replace(**norm), bits + 2 * bool(is_size))
        self.listed: Options = self.up_to(math.inf)
        """The options above, without those that only a library or a user's formula brought."""

    def option(
        self, stage: int, formula: Formula, bits: float = 2 * RARE_BITS, slip: str | None = None
    ) -> Option:
        """The option that is this stage of a formula."""
        values = {name: getattr(formula, name) for name in PARAMETERS_OF[stage]}
        if any(isinstance(value, Expression) and value.uses_log_base for value in values.values()):
            values["log_base"] = formula.log_base
        key = (stage, *values.values())
        if key not in self._by_values:
            alone = _BLANK if stage == IDF and formula.idf is None else _BLANK.replace(**values)
            self._by_values[key] = self._known[stage].setdefault(alone, Option(alone, bits, slip))
        return self._by_values[key]

    def of(self, formula: Formula) -> tuple[Option, Option, Option]:
        """A formula's tf, idf and norm."""
        return self.option(TF, formula), self.option(IDF, formula), self.option(NORM, formula)

    def up_to(self, bits: float) -> Options:
        """The options that cost no more than this."""
        tf, idf, norm = ([o for o in each.values() if o.bits <= bits] for each in self._known)
        return tf, idf, norm


def _ranked(name: str, values: Iterable[Any]) -> Iterator[tuple[dict[str, Any], float]]:
    for place, value in enumerate(values, 1):
        yield read_parameters({name: value}), math.log2(place)


@cache
def stages() -> Stages:
    """The one table of options, built on first use."""
    return Stages()


def option_for(stage: int, expression: Expression, log_base: float, bits: float) -> Option:
    """An option for a tf or an idf that is on no list."""
    return Option(_BLANK.replace(**{PARAMETERS_OF[stage][0]: expression}, log_base=log_base), bits)


def parameters_of(options: tuple[Option, Option, Option]) -> dict[str, Any]:
    """The weighting that a tf, an idf and a norm make together."""
    values = _BLANK.values("weighting")
    for option, names in zip(options, PARAMETERS_OF, strict=True):
        values |= {
            name: getattr(option.formula, name) for name in names if option.formula.reads(name)
        }
    tf, idf = options[TF].formula, options[IDF].formula
    values["log_base"] = tf.log_base
    if isinstance(idf.idf, Expression) and idf.idf.uses_log_base:
        values["log_base"] = idf.log_base
        if tf.log_base != idf.log_base:
            values["tf"] = tf.tf.renamed("log", _FIXED_LOGS.get(tf.log_base, "log"))
    return values | {name: value for option in options for name, value in option.changes.items()}
