"""Finds, while counting, the few documents worth showing for a term."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain

import numpy as np

from tfidf_explain.analysis.analyzer import Analyzer
from tfidf_explain.arrays import Ints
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
    def of_each(
        cls, terms: Sequence[TermSpellings], counts: Mapping[Analyzer, Counts]
    ) -> list[TermDocuments]:
        """For each term, the rows of one block that hold it."""
        wanted: dict[Analyzer, list[str]] = {}
        for analyzer, spelling in chain.from_iterable(terms):
            wanted.setdefault(analyzer, []).append(spelling)
        columns = {a: counts[a].columns_of(spellings) for a, spellings in wanted.items()}
        return [cls._of({a: columns[a][term] for a, term in spellings}) for spellings in terms]

    @classmethod
    def _of(cls, columns: Mapping[Analyzer, tuple[Ints, Ints]]) -> TermDocuments:
        rows = np.sort(np.concatenate([own for own, _ in columns.values()]))
        if not len(rows):
            return cls()
        rows = rows[np.append(True, rows[1:] != rows[:-1])]
        table = np.zeros((len(columns), len(rows)), np.int64)
        for line, (own, counts) in zip(table, columns.values(), strict=True):
            line[np.searchsorted(rows, own)] = counts
        highest = table.max(axis=0)
        if not highest.any():
            return cls()
        disputed = rows[highest != table.min(axis=0)]
        return cls(
            int(np.count_nonzero(highest)),
            {analyzer: tuple(own[:FIRST_FEW].tolist()) for analyzer, (own, _) in columns.items()},
            (int(highest.max()), int(rows[highest.argmax()])),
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
