"""Says which document each row of an observed matrix is, and which way round the matrix lies."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from tfidf_explain import arrays
from tfidf_explain.analysis.transforms import fold, without_accents
from tfidf_explain.arrays import Ints
from tfidf_explain.commands.identify.evidence import Interpretation
from tfidf_explain.errors import InputError
from tfidf_explain.read.matrix.model import Axis, ObservedMatrix
from tfidf_explain.weighting.evaluator import Evaluator
from tfidf_explain.weighting.sample import Sample

_NUMBERED = re.compile(r"(\D*)(\d{1,12})(?:\.0|\.txt)?")
_FIRST_ROWS = 10
_UNLABELLED = 0.25  # how much an axis without labels looks like terms


@dataclass(frozen=True)
class Placed:
    """A matrix with a row for each document, whose `rows` are the corpus's own, from 0."""

    matrix: ObservedMatrix
    interpretation: Interpretation


def placements(evaluator: Evaluator, observed: ObservedMatrix) -> list[Placed]:
    """The plainest first. Raises if the matrix cannot be this corpus's."""
    ways = _orientations(evaluator, observed)
    placed = [
        (likeness, _moved(matrix, rows, turned.then(interpretation)))
        for likeness, matrix, turned in ways
        for rows, interpretation in _rows(evaluator, matrix)
    ]
    likeliest = max(ways, key=lambda way: way[0])
    best = max((likeness for likeness, _ in placed), default=-1)
    # Labels that are plainly terms are not taken for documents just because as many would fit.
    if not placed or (likeliest[0] > 2 * _UNLABELLED and best < likeliest[0] / 2):
        raise wrong_shape(evaluator, likeliest[1])
    found = [
        replace(
            each,
            interpretation=replace(each.interpretation, doubt=wrong_shape(evaluator, likeliest[1])),
        )
        if each.interpretation.n_docs or each.interpretation.is_one_row
        else each
        for likeness, each in placed
        if likeness == best
    ]
    if not best:
        labels = found[0].matrix.column_axis.labels or ()
        raise InputError(
            f"none of the terms of {observed.name} ({', '.join(labels[:4])}, ...) are in "
            f"{evaluator.corpus.name}.",
            "check that it is this corpus's matrix",
        )
    return sorted(
        found, key=lambda placed: (bool(placed.interpretation.n_docs), placed.interpretation.bits)
    )


def _moved(matrix: ObservedMatrix, rows: Ints, interpretation: Interpretation) -> Placed:
    kept = arrays.selection(rows >= 0)
    cells = {name: getattr(matrix, name)[kept] for name in ("columns", "values", "units")}
    complete = matrix.complete and not interpretation.is_one_row
    return Placed(replace(matrix, rows=rows[kept], complete=complete, **cells), interpretation)


def _orientations(
    evaluator: Evaluator, observed: ObservedMatrix
) -> list[tuple[float, ObservedMatrix, Interpretation]]:
    """Each way round, with how much its columns look like terms."""
    turned = replace(
        observed,
        row_axis=observed.column_axis,
        column_axis=observed.row_axis,
        rows=observed.columns,
        columns=observed.rows,
    )
    ways = [
        (observed, Interpretation()),
        (turned, Interpretation(1, assumptions=("The matrix has terms in rows.",))),
    ]
    if observed.rows_are_documents is not None:
        ways = [ways[not observed.rows_are_documents]]
    sample = Sample.spread(evaluator, 200)
    text = _bare(" ".join(document.text for document in sample.documents))
    return [
        (_likeness_to_terms(m.column_axis, m.columns, text), m, interpretation)
        for m, interpretation in ways
    ]


def _bare(text: str) -> str:
    return without_accents(fold(text))


def is_numbered(labels: tuple[str, ...]) -> bool:
    """Such as 1, 2, 3, or V1, V2, V3: names that say nothing."""
    numbers = _numbers(labels)
    return numbers is not None and numbers.min() <= 1 and np.ptp(numbers) == len(labels) - 1


def _likeness_to_terms(axis: Axis, indexes: Ints, text: str) -> float:
    if axis.labels is None or is_numbered(axis.labels):
        return _UNLABELLED if axis.labels is None else _UNLABELLED / 2
    commonest = np.argsort(-np.bincount(indexes[indexes >= 0]), kind="stable")[:30].tolist()
    labels = [_bare(axis.labels[index]) for index in commonest]
    # A stem may end in a letter of its own. A document's text can be its label; a term is short.
    return sum(
        label[: max(len(label) - 1, 3)] in text and label.count(" ") < 3 for label in labels
    ) / max(len(labels), 1)


@lru_cache(maxsize=2)  # a matrix's two axes, each asked about several times
def _numbers(labels: tuple[str, ...]) -> Ints | None:
    """The labels' numbers, if they are all different and all follow the same word or none."""
    first = _NUMBERED.fullmatch(labels[0].strip()) if labels else None
    if first is None:
        return None
    parts = map(_NUMBERED.fullmatch, map(str.strip, labels))
    numbers = [int(part[2]) for part in parts if part and part[1] == first[1]]
    return np.array(numbers) if len(set(numbers)) == len(labels) else None


def _rows(evaluator: Evaluator, matrix: ObservedMatrix) -> Iterator[tuple[Ints, Interpretation]]:
    axis, rows = matrix.row_axis, matrix.rows
    total, skipped = evaluator.extent.documents, evaluator.extent.skipped
    if axis.labels:
        by_id = evaluator.numbers_of(axis.labels)
        if len(by_id) == len(axis.labels):
            yield np.array([by_id[label] - 1 for label in axis.labels])[rows], Interpretation()
            return
        numbers = _numbers(axis.labels)
        if numbers is not None and (axis.size != total or is_numbered(axis.labels)):
            if axis.size is None or not matrix.complete or _lacks_only_empty(evaluator, numbers):
                starts = [
                    start for start in (1, 0) if numbers.min() >= start > numbers.max() - total
                ]
                for rank, start in enumerate(starts):
                    yield (
                        numbers[rows] - start,
                        Interpretation(rank, assumptions=("Its documents count from 0.",) * rank),
                    )
                if starts:
                    return
            if is_numbered(axis.labels):
                rows = (numbers - numbers.min())[rows]
    size = axis.size or (len(axis.labels) if axis.labels else None)
    if size == total or (size is None and np.abs(rows).max(initial=0) < total):
        yield rows % total, Interpretation()
    elif (
        size is not None
        and skipped
        and size == total + skipped
        and evaluator.corpus.line_word == "line"
    ):
        document_at_line = np.full(max(size, int(evaluator.lines()[-1])), -1)
        document_at_line[evaluator.lines() - 1] = np.arange(total)
        said = f"It has {size:,} rows: one for each line, blank lines included."
        yield document_at_line[rows], Interpretation(assumptions=(said,), n_docs=size)
    elif size == total + 1:
        for shift, which in ((1, "first"), (0, "last")):
            said = f"It has {size:,} rows for {total:,} documents; the {which} was left out."
            moved = rows % size - shift
            yield (
                np.where(moved < total, moved, -1),
                Interpretation(1, assumptions=(said,), n_docs=size),
            )
    elif size == 1:
        for row in _rows_that_could_be(evaluator, matrix):
            said = f"Its one row was taken as document {row + 1}."
            yield (
                rows + row,
                Interpretation(math.log2(1 + row) / 4, assumptions=(said,), is_one_row=True),
            )


def _rows_that_could_be(evaluator: Evaluator, matrix: ObservedMatrix) -> list[int]:
    """For one document's weights, as from `print(X[0])`."""
    labels, total = matrix.column_axis.labels, evaluator.extent.documents
    if labels is None or is_numbered(labels):
        return list(range(min(total, _FIRST_ROWS) if total <= _FIRST_ROWS * 10 else 1))
    terms = [_bare(labels[column]) for column in matrix.columns[matrix.values != 0].tolist()]
    documents = evaluator.documents(range(1, min(total, 1000 * _FIRST_ROWS) + 1))
    texts = [_bare(document.text) for document in documents]
    found = [sum(term in text for term in terms) for text in texts]
    likeliest = sorted(range(len(texts)), key=lambda row: (-found[row], len(texts[row])))
    return [row for row in likeliest[:3] if found[row] == found[likeliest[0]]]


def _lacks_only_empty(evaluator: Evaluator, numbers: Ints) -> bool:
    total = evaluator.extent.documents
    lacking = np.setdiff1d(np.arange(1, total + 1), numbers + (numbers.min() == 0))
    if len(numbers) > total or len(lacking) > 1000:
        return False
    documents = evaluator.documents(lacking.tolist())
    return not any(re.search(r"\w", document.text) for document in documents)


def wrong_shape(evaluator: Evaluator, matrix: ObservedMatrix) -> InputError:
    """The error for a matrix whose rows are not the corpus's documents, with a likely reason."""
    extent, name = evaluator.extent, evaluator.corpus.name
    rows = matrix.row_axis.size or len(matrix.row_axis.labels or ()) or int(matrix.rows.max()) + 1
    columns = f" and {matrix.column_axis.size:,} columns" if matrix.column_axis.size else ""
    if extent.skipped and rows == extent.documents + extent.skipped:
        hint = f"{extent.skipped:,} blank lines were skipped here; --keep-blank counts them"
    elif rows == extent.documents + 1:
        hint = (
            "a header, or an empty string after the last line end, may have been a document there"
        )
    elif rows == extent.documents - 1:
        hint = "the first line may have been taken for a header there, or an empty document dropped"
    elif rows < extent.documents:
        hint = (
            "if it was fitted on only some documents, such as a training split, give those as the "
            "corpus; if it is a few rows of a whole matrix, such as head(), use --saw"
        )
    elif rows == extent.documents:
        hint = "its rows are labelled with numbers that are not these documents'; try --id-column"
    else:
        hint = "it may come from a larger corpus, or from text cut otherwise (--input-format)"
    return InputError(
        f"{matrix.name} has {rows:,} rows{columns}, but {name} has {extent.documents:,} documents.",
        hint,
    )
