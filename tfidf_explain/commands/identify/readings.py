"""Turns what the user has into evidence, in each way that it could be meant."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from tfidf_explain import arrays
from tfidf_explain.analysis.analyzer import Analyzer
from tfidf_explain.commands.identify import slips
from tfidf_explain.commands.identify.columns import labellings
from tfidf_explain.commands.identify.documents import Placed, placements
from tfidf_explain.commands.identify.evidence import IDF, Evidence, Reading
from tfidf_explain.compare.cells import Gap
from tfidf_explain.errors import InputError
from tfidf_explain.formula.model import Formula, read_parameters
from tfidf_explain.formula.values import FitSource, Source
from tfidf_explain.presets.parsing import parse_formula
from tfidf_explain.read.matrix.model import ObservedMatrix, TypedValue
from tfidf_explain.weighting.evaluator import Evaluator
from tfidf_explain.weighting.matrix import Matrix
from tfidf_explain.weighting.pooling import POOL
from tfidf_explain.weighting.sample import Sample, document_numbers
from tfidf_explain.weighting.terms import check_term

_ROWS_SAMPLED = 24
_CELLS_SAMPLED = 600
_ZEROS_SCREENED = 4
_PARTIAL_BITS = 5.0

Cell = tuple[str, int, float, float]


@dataclass(frozen=True)
class Given:
    typed: tuple[TypedValue, ...] = ()
    matrix: ObservedMatrix | None = None
    vocabulary: Sequence[str] | None = None
    fit: Any = None

    @property
    def fits(self) -> list[tuple[FitSource, ...]]:
        if self.fit is None:
            return []
        [source] = read_parameters({"fit": [self.fit]})["fit"]
        return [(source,), (source, Source.CORPUS)]


def readings(evaluator: Evaluator, given: Given, expected: Formula) -> list[Evidence]:
    """The plainest first."""
    if given.matrix is not None:
        if given.typed:
            raise InputError("give either a matrix or single values, not both.")
        return list(_of_matrix(evaluator, given, expected))
    if not given.typed and given.vocabulary is None:
        raise InputError(
            "there is nothing to identify.",
            "give --saw 'TERM@DOC=VALUE', --idf, --matrix or --vocabulary",
        )
    return _of_sightings(evaluator, given)


def _of_sightings(evaluator: Evaluator, given: Given) -> list[Evidence]:
    typed = list(dict.fromkeys(given.typed))
    numbers = iter(
        document_numbers(evaluator, [each.doc for each in typed if each.doc is not None])
    )
    cells = [
        (check_term(s.term), IDF if s.doc is None else next(numbers), s.value, s.unit)
        for s in typed
    ]
    weights = np.array([each.doc is not None for each in typed], np.bool_)
    columns = None
    if given.vocabulary is not None:
        columns = arrays.strings([t for t in dict.fromkeys(given.vocabulary) if t != POOL])
    evidence = Evidence.of(cells, columns=columns, columns_are_all=columns is not None)
    docs = evidence.docs[weights]
    if ((docs >= 1) & (docs <= evaluator.extent.documents)).all():
        relabelled = slips.relabelled(evaluator, evidence, parse_formula("sklearn"))
        return [evidence, *slips.renumbered(evaluator, evidence, weights), *relabelled]
    shifted = list(slips.renumbered(evaluator, evidence, weights))
    if not any(docs.min() == 0 or each.reading.n_docs for each in shifted):
        evaluator.documents(docs.tolist())  # refuses them
    return shifted


def _of_matrix(evaluator: Evaluator, given: Given, expected: Formula) -> Iterator[Evidence]:
    assert given.matrix is not None
    if not len(given.matrix.values):
        raise InputError(f"{given.matrix.name} holds no value other than 0.")
    labelled, errors = list[Placed](), list[InputError]()
    for placed in placements(evaluator, given.matrix):
        try:
            labelled += labellings(evaluator, placed, given.vocabulary, expected, given.fits)
        except InputError as error:
            errors.append(error)
    if not labelled:
        raise errors[0]
    found = [_sampled(evaluator, placed) for placed in labelled]
    yield from found
    first, total = found[0], evaluator.extent.documents
    if not first.is_whole and first.reading.counting is None:
        yield from slips.relabelled(evaluator, first, parse_formula("sklearn"))
    if not first.is_whole or first.reading.n_docs:
        return
    for shift, how in ((1, "after"), (-1, "before")) if total > 1 else ():
        matrix = labelled[0].matrix
        said = f"Each row was taken as the document {how} the one that it stands for."
        reading = labelled[0].reading.then(Reading(slips.SLIP_BITS, ("row-offset",), (said,)))
        yield _sampled(
            evaluator, Placed(replace(matrix, rows=(matrix.rows + shift) % total), reading)
        )
    said = "It was taken as only a part of the matrix: the cells that it does not list are unknown."
    part = replace(labelled[0].matrix, complete=False)
    yield _sampled(
        evaluator,
        Placed(
            part, labelled[0].reading.then(Reading(_PARTIAL_BITS, (), (said,), is_last_resort=True))
        ),
    )


def as_matrix(evaluator: Evaluator, observed: ObservedMatrix) -> Matrix:
    """Keras's column for unknown terms is left out, as it is from our own matrices."""
    labels = arrays.strings(observed.column_axis.labels or ())
    terms, column = arrays.encode(labels)
    if len(terms) < len(labels):
        twice = terms[int(np.bincount(column).argmax())].as_py()
        raise InputError(f"{observed.name} has two columns for the term {twice!r}.")
    [pool] = arrays.find(arrays.strings([POOL]), terms)
    cells = np.flatnonzero(
        (observed.columns != pool) & ((observed.values != 0) | (not observed.complete))
    )
    cells = cells[np.argsort(observed.rows[cells], kind="stable")]
    offsets = np.searchsorted(observed.rows[cells], np.arange(evaluator.extent.documents + 1))
    # Whole numbers throughout are counts, not weights rounded to no decimals.
    is_rounded = observed.units.any() and (observed.values % 1 != 0).any()
    units = observed.units[cells] if is_rounded else None
    zero_unit = 0.0 if units is None else float(units.min(initial=1))
    return Matrix(
        terms,
        offsets,
        observed.columns[cells],
        observed.values[cells].astype(float),
        units,
        zero_unit,
    )


def _sampled(evaluator: Evaluator, placed: Placed) -> Evidence:
    observed = placed.matrix
    matrix = as_matrix(evaluator, observed)
    rows = np.flatnonzero(np.diff(matrix.offsets))
    rows = rows[:: len(rows) // _ROWS_SAMPLED + 1]
    picked = matrix.pick(rows)
    units = np.zeros(len(picked.values)) if picked.units is None else picked.units
    docs = (rows + 1)[arrays.rows_of(picked.offsets)]
    some = np.random.default_rng(0).permutation(len(docs))[:_CELLS_SAMPLED]
    terms = arrays.take(picked.terms, picked.columns[some]).to_pylist()
    listed = list(
        zip(
            terms,
            docs[some].tolist(),
            picked.values[some].tolist(),
            units[some].tolist(),
            strict=True,
        )
    )
    varied = list({cell[2]: cell for cell in listed}.values())
    if not observed.complete:
        part = replace(
            matrix,
            units=np.zeros(len(matrix.values)) if matrix.units is None else matrix.units,
            zero_unit=np.inf,
        )
        cells = list(dict.fromkeys([*varied, *listed]))
        return Evidence.of(cells, reading=placed.reading, is_spelled_exactly=True, matrix=part)
    zeros = _zeros(
        Sample.of_numbers(evaluator, (rows + 1).tolist() or [1]), picked, matrix.zero_unit
    )
    telling = [*zeros[: _ZEROS_SCREENED // 2], *zeros[-_ZEROS_SCREENED // 2 :]]
    real_terms = np.flatnonzero(arrays.find(matrix.terms, arrays.strings([POOL])) < 0)
    return Evidence.of(
        list(dict.fromkeys([*varied[:10], *telling, *varied, *listed, *zeros[:_CELLS_SAMPLED]])),
        reading=placed.reading,
        is_spelled_exactly=True,
        matrix=matrix,
        columns=arrays.take(matrix.terms, real_terms),
    )


def _zeros(sample: Sample, picked: Matrix, unit: float) -> list[Cell]:
    """Words of these documents that have no weight, the commonest first."""
    analyzer = Analyzer.of(parse_formula("sklearn"))
    counts, statistics = sample.counts(analyzer), sample.evaluator.statistics(analyzer)
    keys = arrays.cell_keys(counts.rows, arrays.find(counts.terms, picked.terms)[counts.columns])
    cells = np.flatnonzero(~np.isin(keys, picked.keys()))
    df = statistics.df[arrays.find(counts.terms, statistics.terms)[counts.columns[cells]]]
    cells = cells[np.argsort(-df, kind="stable")]
    terms = arrays.take(counts.terms, counts.columns[cells]).to_pylist()
    docs = [sample.documents[row].number for row in counts.rows[cells].tolist()]
    return [(term, doc, 0.0, unit) for term, doc in zip(terms, docs, strict=True)]


def widened(evidence: Evidence, missed: Sequence[Gap]) -> Evidence:
    """With cells in front that a formula which fitted the sample got wrong."""
    assert evidence.matrix is not None
    unit = float(evidence.units.max(initial=0))
    cells = [(gap.term, gap.doc, gap.b, unit) for gap in missed[:4]]
    cells += zip(
        evidence.terms, evidence.docs.tolist(), evidence.values, evidence.units, strict=True
    )
    wider = Evidence.of(cells)
    return replace(
        evidence, terms=wider.terms, docs=wider.docs, values=wider.values, units=wider.units
    )
