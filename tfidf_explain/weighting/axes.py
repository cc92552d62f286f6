"""The grid's axes: the variants of each weighting parameter that are met in practice."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from tfidf_explain.arrays import Floats, Ints
from tfidf_explain.formula.model import PARAMETERS, Formula
from tfidf_explain.formula.values import is_opaque
from tfidf_explain.weighting.rows import CountedRows
from tfidf_explain.weighting.stages import Weighting
from tfidf_explain.weighting.sweep import sweep

# Each axis has its commonest variants first.
VARIANTS: dict[str, tuple[Any, ...]] = {
    "tf": (
        "count",
        "count / length",
        "1 + log(count)",
        "log(count + 1)",
        "1",
        "count / max_count",
        "sqrt(count)",
        "0.5 + 0.5 * count / max_count",
        "(1 + log(count)) / (1 + log(mean_count))",
        "1 + log(1 + log(count))",
    ),
    "log_base": (math.e, 10, 2),
    "idf": (
        "log(N/df)",
        "log((N+1)/(df+1))",
        "log(N/(df+1))",
        "log(1 + N/df)",
        "log((N+1)/df)",
        "log(1 + N/(df+1))",
        "log((N-df+0.5)/(df+0.5))",
        "log((N+1)/(df+0.5))",
        "max(0, log((N-df)/df))",
        "log((N-df)/df)",
        "N/df",
        None,
    ),
    "idf_offset": (0, 1),
    "norm": (None, "l2", "l1"),
}


@dataclass(frozen=True)
class Axes:
    """Every combination of five parameters, on top of a base formula."""

    base: Formula
    values: Mapping[str, Sequence[Any]]

    @classmethod
    def around(cls, base: Formula, **more: Sequence[Any]) -> Axes:
        """The usual variants, any more that are given, and the base's own."""
        values = {}
        for name, usual in VARIANTS.items():
            own = getattr(base, name)
            fits = not is_opaque(own) and not (name == "norm" and base.uses("avg_l2"))
            read = map(PARAMETERS[name].reader, (*usual, *more.get(name, ())))
            values[name] = tuple(dict.fromkeys([*read, *[own] * fits]))
        return cls(base, values)

    @property
    def shape(self) -> tuple[int, ...]:
        """How many values each axis has."""
        return tuple(map(len, self.values.values()))

    def formula(self, place: Sequence[int]) -> Formula:
        """The formula at these indexes on the axes."""
        chosen = zip(self.values.items(), place, strict=True)
        return self.base.replace(**{name: values[index] for (name, values), index in chosen})

    def weights(self, rows: CountedRows, cells: Ints) -> Floats:
        """By [tf, log_base, idf, idf_offset, norm, cell]."""
        tfs, bases, idfs, offsets, norms = self.values.values()
        planes = []
        for log_base in bases:
            base = self.base.replace(log_base=log_base)
            stages = (
                [base.replace(tf=tf) for tf in tfs],
                [base.replace(idf=idf, idf_offset=offset) for idf in idfs for offset in offsets],
                [base.replace(norm=norm) for norm in norms],
            )
            swept = sweep(cells, *([Weighting(f, rows) for f in stage] for stage in stages))
            planes.append(swept.reshape(len(tfs), len(idfs), len(offsets), len(norms), len(cells)))
        return np.stack(planes, axis=1) + 0.0
