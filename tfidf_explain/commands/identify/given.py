"""Turns what the user has into evidence, in each way that it could be meant."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from tfidf_explain import arrays
from tfidf_explain.analysis.analyzer import Analyzer
from tfidf_explain.arrays import Ints, Mask
from tfidf_explain.commands.identify.columns import labellings
from tfidf_explain.commands.identify.countings import CHANGE_BITS, SMALL_BYTES
from tfidf_explain.commands.identify.evidence import Interpretation
from tfidf_explain.commands.identify.rows import Placed, placements
from tfidf_explain.commands.identify.stages import RARE_BITS
from tfidf_explain.commands.identify.weights import NO_DOCUMENT, ObservedWeights, Value, WholeMatrix
from tfidf_explain.errors import InputError
from tfidf_explain.formula.model import Formula
from tfidf_explain.formula.values import FitSource
from tfidf_explain.presets import find_preset
from tfidf_explain.read.matrix.model import ObservedMatrix, TypedValue
from tfidf_explain.weighting.evaluator import Evaluator
from tfidf_explain.weighting.matrix import Matrix
from tfidf_explain.weighting.pooling import POOL
from tfidf_explain.weighting.sample import document_numbers
from tfidf_explain.weighting.terms import check_term, spellings_of

MOST_VALUES = 2_000
"""How many single values are taken. More than this are a matrix."""
_SHOW_ROUNDING = 8
"""Fewer different values than this could all be short by chance, as halves and quarters are."""


def of_typed(
    evaluator: Evaluator, typed: Sequence[TypedValue], vocabulary: Sequence[str] | None
) -> list[ObservedWeights]:
    """Typed weights and idfs, and a vocabulary, as they stand and as they may be misnumbered."""
    typed = list(dict.fromkeys(typed))
    numbers = iter(
        document_numbers(evaluator, [each.doc for each in typed if each.doc is not None])
    )
    docs = [None if each.doc is None else next(numbers) for each in typed]
    terms = (
        None
        if vocabulary is None
        else arrays.strings([t for t in dict.fromkeys(vocabulary) if t != POOL])
    )
    found = []
    for moved, taken in _numberings(evaluator, [doc for doc in docs if doc is not None]):
        cells = [
            (
                check_term(each.term),
                NO_DOCUMENT if doc is None else moved[doc],
                each.value,
                each.unit,
            )
            for each, doc in zip(typed, docs, strict=True)
        ]
        found.append(ObservedWeights(evaluator, cells, taken, vocabulary=terms))
    return [*found, *_relabelled(found[0])]


def _numberings(
    evaluator: Evaluator, docs: list[int]
) -> Iterator[tuple[dict[int, int], Interpretation]]:
    extent = evaluator.extent
    ways = [({doc: doc for doc in docs}, Interpretation())]
    for shift, how in ((1, "after"), (-1, "before")) if docs else ():
        said = f"Each value was taken as from the document {how} the one named."
        ways.append(
            (
                {d: d + shift for d in docs},
                Interpretation(CHANGE_BITS + 1, ("row-offset",), (said,)),
            )
        )
    if docs and extent.skipped and evaluator.corpus.line_word == "line":
        at_line = {line: number for number, line in enumerate(evaluator.lines().tolist(), 1)}
        said = "Documents were taken as numbered by their line, blank lines included."
        by_line = Interpretation(assumptions=(said,), n_docs=extent.documents + extent.skipped)
        ways.append(({doc: at_line.get(doc, 0) for doc in docs}, by_line))
    possible = [way for way in ways if all(1 <= doc <= extent.documents for doc in way[0].values())]
    if not any(taken.is_plain or taken.n_docs or 0 in docs for _, taken in possible):
        evaluator.documents(docs)  # refuses them
    yield from possible


def _relabelled(evidence: ObservedWeights) -> Iterator[ObservedWeights]:
    """The same numbers, if sorted columns were labelled in order of first appearance."""
    formula, evaluator = find_preset("sklearn").default, evidence.evaluator
    is_small = evaluator.corpus.size <= SMALL_BYTES and not evaluator.corpus.is_counts
    if not (is_small and evidence.cells and evidence.interpretation.is_plain):
        return
    vocabulary = evaluator.vocabulary(formula)
    typed = [forms[0] for forms in spellings_of(evidence.terms, Analyzer.of(formula), False)]
    places = vocabulary.statistics.find(arrays.strings(typed))
    if (places >= 0).all():
        terms = arrays.take(vocabulary.terms(), places).to_pylist()
        cells = [(term, *cell[1:]) for term, cell in zip(terms, evidence.cells, strict=True)]
        taken = evidence.interpretation.then(Interpretation(RARE_BITS, ("column-labels",)))
        yield ObservedWeights(evaluator, cells, taken, are_labels=True)


def as_rounded(observed: ObservedMatrix) -> ObservedMatrix:
    """Binary numbers that all stop at the same decimal, as only as exact as that. Others as is."""
    values = observed.values[np.isfinite(observed.values)]
    if observed.units.any() or len(np.unique(values[:MOST_VALUES])) < _SHOW_ROUNDING:
        return observed
    for decimals in range(7):
        if all((some == some.round(decimals)).all() for some in (values[:MOST_VALUES], values)):
            units = np.full(len(observed.values), 10.0**-decimals)
            return replace(observed, units=units) if decimals else observed
    return observed


def of_matrix(
    evaluator: Evaluator,
    observed: ObservedMatrix,
    vocabulary: Sequence[str] | None,
    expected: Formula,
    fits: Sequence[tuple[FitSource, ...]] = (),
) -> list[ObservedWeights]:
    """A matrix under each way to name its rows and columns, the plainest first."""
    if not len(observed.values):
        raise InputError(f"{observed.name} holds no value other than 0.")
    labelled, errors = list[Placed](), list[InputError]()
    for placed in placements(evaluator, observed):
        try:
            labelled += labellings(evaluator, placed, vocabulary, expected, fits)
        except InputError as error:
            errors.append(error)
    if not labelled:
        raise errors[0]
    first, total = labelled[0], evaluator.extent.documents
    if not first.matrix.complete:
        parts = [
            ObservedWeights(
                evaluator, cells_of(_as_matrix(evaluator, p.matrix)), p.interpretation, True
            )
            for p in labelled
        ]
        return [*parts, *([] if first.interpretation.counting else _relabelled(parts[0]))]
    may_be_shifted = (
        first.interpretation.is_plain and evaluator.corpus.size <= SMALL_BYTES and total > 1
    )
    for shift, how in ((1, "after"), (-1, "before")) if may_be_shifted else ():
        said = f"Each row was taken as the document {how} the one that it stands for."
        taken = first.interpretation.then(Interpretation(RARE_BITS, ("row-offset",), (said,)))
        labelled.append(
            Placed(replace(first.matrix, rows=(first.matrix.rows + shift) % total), taken)
        )
    return [
        WholeMatrix(evaluator, _as_matrix(evaluator, p.matrix), p.interpretation) for p in labelled
    ]


def cells_of(matrix: Matrix) -> list[Value]:
    """The cells that a matrix lists, different values first."""
    if len(matrix.values) > MOST_VALUES * 10:
        raise InputError(
            "this is only a part of a matrix, and too large a part.", "give the whole matrix"
        )
    units = np.zeros(len(matrix.values)) if matrix.units is None else matrix.units
    terms = arrays.take(matrix.terms, matrix.columns).to_pylist()
    docs = (arrays.rows_of(matrix.offsets) + 1).tolist()
    cells = list(zip(terms, docs, matrix.values.tolist(), units.tolist(), strict=True))
    return list(dict.fromkeys([*{cell[2]: cell for cell in cells}.values(), *cells]))


def _as_matrix(evaluator: Evaluator, observed: ObservedMatrix) -> Matrix:
    """The column for unknown terms is left out, as it is from our own matrices."""
    labels = arrays.strings(observed.column_axis.labels or ())
    terms, column = arrays.encode(labels)
    if len(terms) < len(labels):
        twice = terms[int(np.bincount(column).argmax())].as_py()
        raise InputError(f"{observed.name} has two columns for the term {twice!r}.")
    [pool] = arrays.find(arrays.strings([POOL]), terms)
    is_listed = (observed.columns != pool) & ((observed.values != 0) | (not observed.complete))
    cells: Ints | Mask | slice = arrays.selection(is_listed)
    if (observed.rows[1:] < observed.rows[:-1]).any():
        cells = np.flatnonzero(is_listed)[np.argsort(observed.rows[cells], kind="stable")]
    offsets = np.searchsorted(observed.rows[cells], np.arange(evaluator.extent.documents + 1))
    # Whole numbers throughout are counts, not weights rounded to no decimals.
    is_rounded = observed.units.any() and (observed.values != np.rint(observed.values)).any()
    units = observed.units[cells] if is_rounded else None
    zero_unit = 0.0 if units is None else float(units.min(initial=1))
    return Matrix(
        terms,
        offsets,
        observed.columns[cells],
        np.asarray(observed.values[cells], float),
        units,
        zero_unit,
    )
