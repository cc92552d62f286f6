"""Finds, while counting, the few documents worth showing for a term."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from tfidf_explain.analysis.analyzer import Analyzer
from tfidf_explain.counting.counts import Counts

FIRST_FEW = 6

TermSpellings = tuple[tuple[Analyzer, str], ...]
"""One term, as each analyzer spells it."""


@dataclass(frozen=True)
class TermDocuments:
    """Rows that hold a term, counted from 0."""

    total: int = 0
    """How many hold it under any of the analyzers."""
    first: Mapping[Analyzer, tuple[int, ...]] = field(default_factory=dict)
    most: tuple[int, int] | None = None
    """The highest count, and the first row with it."""
    disputed: int | None = None
    """The first row in which the analyzers count it differently."""

    @classmethod
    def of(cls, spellings: TermSpellings, counts: Mapping[Analyzer, Counts]) -> TermDocuments:
        """The rows of one block that hold the term."""
        table = np.zeros((len(spellings), counts[spellings[0][0]].n_rows), np.int64)
        first = {}
        for line, (analyzer, term) in zip(table, spellings, strict=True):
            rows, found = counts[analyzer].column(term)
            line[rows] = found
            first[analyzer] = tuple(rows[:FIRST_FEW].tolist())
        highest = table.max(axis=0)
        if not highest.any():
            return cls()
        disputed = np.flatnonzero(highest != table.min(axis=0))
        return cls(
            int(np.count_nonzero(highest)),
            first,
            (int(highest.max()), int(highest.argmax())),
            int(disputed[0]) if len(disputed) else None,
        )

    def then(self, later: TermDocuments, rows_before: int) -> TermDocuments:
        """Joined with those of a later block."""
        if later.most is None:
            return self
        first = {
            analyzer: (*self.first.get(analyzer, ()), *(r + rows_before for r in rows))[:FIRST_FEW]
            for analyzer, rows in later.first.items()
        }
        most, disputed = self.most, self.disputed
        if most is None or later.most[0] > most[0]:
            most = (later.most[0], later.most[1] + rows_before)
        if disputed is None and later.disputed is not None:
            disputed = later.disputed + rows_before
        return TermDocuments(self.total + later.total, first, most, disputed)
