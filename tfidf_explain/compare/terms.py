"""Two sides term by term: the words that the user chose, and a line for every other."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np

from tfidf_explain import arrays
from tfidf_explain.analysis.analyzer import Analyzer
from tfidf_explain.analysis.pieces import folded
from tfidf_explain.analysis.transforms import fold
from tfidf_explain.arrays import Floats, Ints
from tfidf_explain.compare.cells import Gap, gaps_of
from tfidf_explain.compare.proof import Proof
from tfidf_explain.compare.side import Side
from tfidf_explain.formula.model import Formula
from tfidf_explain.weighting.absence import Absence, why_zero
from tfidf_explain.weighting.alignment import Alignment, Tolerance
from tfidf_explain.weighting.cell import Cell, must_follow
from tfidf_explain.weighting.evaluator import Evaluator
from tfidf_explain.weighting.matrix import Matrix
from tfidf_explain.weighting.sample import Sample
from tfidf_explain.weighting.terms import (
    check_term,
    column_for,
    holds,
    near_spellings,
    spellings_of,
)
from tfidf_explain.weighting.words import Words

_CELLS_LISTED = 100
_TERMS_LISTED = 2_000


@dataclass(frozen=True)
class TermSide:
    """What one side makes of a chosen word."""

    column: str
    """The word as this side spells it."""
    documents: int
    """How many documents have a cell for it."""
    absence: Absence | None = None
    """Why it weighs 0 in the first document listed."""


@dataclass(frozen=True)
class TermDiff:
    """A chosen word's weights on both sides, over the whole corpus."""

    term: str
    a: TermSide
    b: TermSide
    documents: int
    """How many documents have it on either side."""
    documents_differing: int
    cells: tuple[Gap, ...]
    """Up to 100, the largest gap first."""
    causes: tuple[str, ...]
    """The parameters that are proved to cause the first cell's gap."""
    suggestions: tuple[str, ...]
    """Near spellings, where neither side has it."""


@dataclass(frozen=True)
class TermLine:
    """One term of some documents, at its largest gap."""

    term: str
    documents: int
    documents_differing: int
    doc: int
    a: float
    b: float
    gap: float


@dataclass(frozen=True)
class TermLines:
    """The terms of some documents, the largest gap first."""

    documents: int
    terms: tuple[TermLine, ...]
    other_terms: int


def term_lines(alignment: Alignment, numbers: Sequence[int], tolerance: Tolerance) -> TermLines:
    """A line for each term of an alignment, whose rows are the documents with these numbers."""
    differing = alignment.differing(tolerance)
    gaps = np.where(differing, gaps_of(alignment, differing), 0)
    order = np.argsort(-gaps, kind="stable")
    firsts = np.unique(alignment.columns[order], return_index=True)[1]
    cells = order[np.sort(firsts)[:_TERMS_LISTED]]
    columns = alignment.columns[cells]
    values = (
        np.bincount(alignment.columns)[columns],
        np.bincount(alignment.columns, differing)[columns].astype(int),
        np.array(numbers)[alignment.rows_of(cells)],
        *(each[cells] + 0.0 for each in (alignment.a, alignment.b, gaps)),
    )
    lines = map(TermLine, alignment.terms_of(cells), *(each.tolist() for each in values))
    return TermLines(len(numbers), tuple(lines), len(firsts) - len(cells))


def compare_terms(
    evaluator: Evaluator, sides: Sequence[Side], terms: Sequence[str], tolerance: Tolerance
) -> tuple[TermDiff, ...]:
    """Looks each word up as each side would spell it, and compares it in every document."""
    terms = list(dict.fromkeys(map(check_term, terms)))
    if not terms:
        return ()
    formulas = [side.numbers for side in sides if isinstance(side.numbers, Formula)]
    columns = [_columns(evaluator, side.numbers, terms, must_follow(formulas)) for side in sides]
    narrow = [_only(evaluator, s.numbers, names) for s, names in zip(sides, columns, strict=True)]
    sample_of = cache(lambda doc: Sample.of_numbers(evaluator, [doc]))
    found = []
    for term, *names in zip(terms, *columns, strict=True):
        term = names[0] if names[0] == names[1] and fold(names[0]) == fold(term) else term
        own = [_as_column(matrix, name) for matrix, name in zip(narrow, names, strict=True)]
        alignment = Alignment.of(*own)
        differing = alignment.differing(tolerance)
        gaps = np.where(differing, gaps_of(alignment, differing), 0)
        worst = np.argsort(-gaps, kind="stable")[:_CELLS_LISTED]
        values = (alignment.rows_of(worst) + 1, alignment.a[worst] + 0.0, alignment.b[worst] + 0.0)
        cells = tuple(map(partial(Gap, term), *(x.tolist() for x in (*values, gaps[worst]))))
        cell = Cell(sample_of(cells[0].doc), term, formulas) if cells else None
        a, b = (
            TermSide(name, len(matrix.values), _absence(cell, side))
            for name, matrix, side in zip(names, own, sides, strict=True)
        )
        causes: tuple[str, ...] = ()
        if cell and differing.any() and len(formulas) == 2:
            proof = Proof(formulas[0], formulas[1], cell.weight, Tolerance().same_number)
            causes = tuple(cause.parameter for cause in proof.causes())
        near = () if cells or not formulas else _near(evaluator, formulas[0], term)
        found.append(TermDiff(term, a, b, len(gaps), int(differing.sum()), cells, causes, near))
    return tuple(found)


def _absence(cell: Cell | None, side: Side) -> Absence | None:
    if cell is None or not isinstance(side.numbers, Formula) or cell.weight(side.numbers):
        return None
    return why_zero(cell, side.numbers, Words(cell.sample))


def _near(evaluator: Evaluator, formula: Formula, term: str) -> tuple[str, ...]:
    near = near_spellings(term, evaluator.statistics(Analyzer.of(formula).unhashed))
    return tuple(each for each in near if fold(each) != fold(term))


def _columns(
    evaluator: Evaluator, numbers: Formula | Matrix, terms: Sequence[str], follow: bool
) -> list[str]:
    if isinstance(numbers, Formula):
        analyzer = Analyzer.of(numbers).unhashed
        in_corpus = partial(evaluator.statistics, analyzer)
        return [column_for(each, in_corpus) for each in spellings_of(terms, analyzer, follow)]
    alike = arrays.find(arrays.strings([fold(term) for term in terms]), folded(numbers.terms))
    return [
        term if at < 0 or holds(numbers.terms, term) else numbers.terms[at].as_py()
        for term, at in zip(terms, alike.tolist(), strict=True)
    ]


def _only(evaluator: Evaluator, numbers: Formula | Matrix, columns: Sequence[str]) -> Matrix:
    """Every row of a side, with these columns alone."""
    wanted = arrays.strings(list(dict.fromkeys(columns)))
    if isinstance(numbers, Matrix):
        return _narrowed(numbers, wanted)
    parts = list(evaluator.over_corpus([numbers], lambda _, w: _narrowed(Matrix.of(w), wanted)))
    sizes: Ints = np.concatenate([np.diff(part.offsets) for part in parts])
    values: Floats = np.concatenate([part.values for part in parts])
    return Matrix(
        wanted, arrays.offsets_of(sizes), np.concatenate([p.columns for p in parts]), values
    )


def _narrowed(matrix: Matrix, terms: arrays.Strings) -> Matrix:
    columns = arrays.find(matrix.terms, terms)[matrix.columns]
    kept = columns >= 0
    offsets = arrays.offsets_of(kept)[matrix.offsets]
    units = None if matrix.units is None else matrix.units[kept]
    return Matrix(terms, offsets, columns[kept], matrix.values[kept], units, matrix.zero_unit)


def _as_column(matrix: Matrix, column: str) -> Matrix:
    """One column without its name, so that two spellings of a word line up."""
    return replace(_narrowed(matrix, arrays.strings([column])), terms=arrays.strings([""]))
