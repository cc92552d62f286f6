"""Says which document each row of an observed matrix is, and which way round the matrix lies."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from tfidf_explain.arrays import Ints
from tfidf_explain.counting.transforms import fold
from tfidf_explain.diagnosis.identify.evidence import Reading
from tfidf_explain.diagnosis.sample import Sample, spread_out
from tfidf_explain.errors import InputError
from tfidf_explain.observed.model import Axis, ObservedMatrix
from tfidf_explain.weighting.evaluator import Evaluator

_NUMBERED = re.compile(r"(\D*)(\d{1,12})(?:\.0|\.txt)?")
_UNLABELLED = 0.25  # how much an axis without labels looks like terms


@dataclass(frozen=True)
class Placed:
    """A matrix with a row for each document, whose `rows` are the corpus's own, from 0."""

    matrix: ObservedMatrix
    reading: Reading


def placements(evaluator: Evaluator, observed: ObservedMatrix) -> list[Placed]:
    """The plainest first. Raises if the matrix cannot be this corpus's."""
    ways = _orientations(evaluator, observed)
    found = [
        _moved(matrix, rows, turned.then(reading))
        for matrix, turned in ways
        for rows, reading in _rows(evaluator, matrix)
    ]
    if not found:
        raise wrong_shape(evaluator, ways[0][0])
    return sorted(found, key=lambda placed: (bool(placed.reading.n_docs), placed.reading.bits))


def _moved(matrix: ObservedMatrix, rows: Ints, reading: Reading) -> Placed:
    kept = rows >= 0
    cells = {name: getattr(matrix, name)[kept] for name in ("columns", "values", "units")}
    return Placed(replace(matrix, rows=rows[kept], **cells), reading)


def _orientations(
    evaluator: Evaluator, observed: ObservedMatrix
) -> list[tuple[ObservedMatrix, Reading]]:
    turned = replace(
        observed,
        row_axis=observed.column_axis,
        column_axis=observed.row_axis,
        rows=observed.columns,
        columns=observed.rows,
    )
    ways = [(observed, Reading()), (turned, Reading(1, (), ("The matrix has terms in rows.",)))]
    if observed.rows_are_documents is not None:
        ways = [ways[not observed.rows_are_documents]]
    sample = Sample.of_numbers(evaluator, spread_out(evaluator, 200, 200_000))
    text = fold(" ".join(document.text for document in sample.documents))
    scores = [_likeness_to_terms(matrix.column_axis, matrix.columns, text) for matrix, _ in ways]
    if len(ways) == 2 and 0 in scores and max(scores) <= _UNLABELLED:
        # Labels that are not terms must be the documents', one for each.
        named = ways[scores.index(0)][0].column_axis
        scores = scores if named.size == evaluator.survey.extent.documents else [0, 0]
    if not max(scores) and len(observed.values):
        labels = ways[0][0].column_axis.labels or ()
        raise InputError(
            f"none of the terms of {observed.name} ({', '.join(labels[:4])}, ...) are in "
            f"{evaluator.survey.corpus.name}.",
            "check that it is this corpus's matrix, and that its terms were not stemmed",
        )
    return [way for way, score in zip(ways, scores, strict=True) if score == max(scores)]


def is_numbered(labels: tuple[str, ...]) -> bool:
    """Such as 1, 2, 3, or V1, V2, V3: names that say nothing."""
    numbers = _numbers(labels)
    return numbers is not None and numbers.min() <= 1 and np.ptp(numbers) == len(labels) - 1


def _likeness_to_terms(axis: Axis, indexes: Ints, text: str) -> float:
    if axis.labels is None or is_numbered(axis.labels):
        return _UNLABELLED if axis.labels is None else _UNLABELLED / 2
    commonest = np.argsort(-np.bincount(indexes[indexes >= 0]), kind="stable")[:30].tolist()
    labels = [fold(axis.labels[index]) for index in commonest]
    # A document's own text can be its label; a term is short.
    return sum(label in text and label.count(" ") < 3 for label in labels) / max(len(labels), 1)


def _numbers(labels: tuple[str, ...]) -> Ints | None:
    parts = [_NUMBERED.fullmatch(label.strip()) for label in labels]
    if not parts or not all(parts) or len({part[1] for part in parts if part}) > 1:
        return None
    numbers = np.array([int(part[2]) for part in parts if part])
    return numbers if len(np.unique(numbers)) == len(numbers) else None


def _rows(evaluator: Evaluator, matrix: ObservedMatrix) -> Iterator[tuple[Ints, Reading]]:
    survey, axis, rows = evaluator.survey, matrix.row_axis, matrix.rows
    total, skipped = survey.extent.documents, survey.extent.skipped
    if axis.labels:
        by_id = survey.numbers_of(axis.labels)
        if len(by_id) == len(axis.labels):
            yield np.array([by_id[label] - 1 for label in axis.labels])[rows], Reading()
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
                        Reading(rank, (), ("Its documents count from 0.",) * rank),
                    )
                if starts:
                    return
            if is_numbered(axis.labels):
                rows = (numbers - numbers.min())[rows]
    size = axis.size or (len(axis.labels) if axis.labels else None)
    if size == total or (size is None and np.abs(rows).max(initial=0) < total):
        yield rows % total, Reading()
    elif (
        size is not None
        and skipped
        and size == total + skipped
        and survey.corpus.line_word == "line"
    ):
        document_at_line = np.full(max(size, int(survey.lines()[-1])), -1)
        document_at_line[survey.lines() - 1] = np.arange(total)
        said = f"It has {size:,} rows: one for each line, blank lines included."
        yield document_at_line[rows], Reading(0, (), (said,), n_docs=size)
    elif size == total + 1:
        for shift, which in ((1, "first"), (0, "last")):
            said = f"It has {size:,} rows for {total:,} documents; the {which} was left out."
            moved = rows % size - shift
            yield np.where(moved < total, moved, -1), Reading(1, (), (said,), n_docs=size)


def _lacks_only_empty(evaluator: Evaluator, numbers: Ints) -> bool:
    total = evaluator.survey.extent.documents
    lacking = np.setdiff1d(np.arange(1, total + 1), numbers + (numbers.min() == 0))
    if len(numbers) > total or len(lacking) > 1000:
        return False
    documents = evaluator.survey.documents(lacking.tolist())
    return not any(re.search(r"\w", document.text) for document in documents)


def wrong_shape(evaluator: Evaluator, matrix: ObservedMatrix) -> InputError:
    extent, name = evaluator.survey.extent, evaluator.survey.corpus.name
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
            "if it is only some documents, such as a training split, give those as the corpus; "
            "for a few rows of a whole model, use --saw"
        )
    elif rows == extent.documents:
        hint = "its rows are labelled with numbers that are not these documents'; try --id-column"
    else:
        hint = "it may come from a larger corpus, or from text cut otherwise (--input-format)"
    return InputError(
        f"{matrix.name} has {rows:,} rows{columns}, but {name} has {extent.documents:,} documents.",
        hint,
    )
