"""What NumPy, scipy, gensim and Spark print."""

from __future__ import annotations

import re
from collections.abc import Callable
from itertools import chain
from typing import TypeAlias

import numpy as np

from tfidf_explain.errors import InputError
from tfidf_explain.read.matrix.cells import keyed_columns, matrix_of
from tfidf_explain.read.matrix.literals import INDEX, NUMBER, QUOTED, scalar, unexpected, unquote
from tfidf_explain.read.matrix.model import Axis, ObservedMatrix
from tfidf_explain.read.matrix.printed import parse_number_list

Reader: TypeAlias = Callable[[str, str], ObservedMatrix]

_GAP = "..."
_KEY = scalar(f"{INDEX}|{QUOTED}")
# A pair in square brackets is told from a row of two numbers by its quoted term.
_PAIR = rf"(?:\(|\[(?=\s*+(?:np\.str_\()?u?['\"]))\s*+{_KEY}\s*+,\s*+{scalar(NUMBER)}\s*+[)\]]"
_SCIPY_CELL = re.compile(rf"[ \t]*+\({scalar(INDEX)}, *{scalar(INDEX)}\)[ \t]++(\S++)\s*+")
_SPARK_VECTOR = re.compile(
    rf"SparseVector\(({INDEX}),\s*+\{{([^{{}}]*+)\}}\)"
    rf"|\(({INDEX}), ?\[([^\[\]]*+)\], ?\[([^\[\]]*+)\]\)"
)
_SPARK_START = re.compile(rf"SparseVector\(|\({INDEX}, ?\[")


def reader_for(head: str) -> Reader | None:
    """Which library printed the text that starts so."""
    starts: list[tuple[str, Reader]] = [
        (rf"SparseVector\({INDEX},|(?:^|\|) *+\({INDEX}, ?\[", _read_spark),
        (rf"^{_SCIPY_CELL.pattern}|^ *+<.{{0,99}}sparse (matrix|array) of", _read_scipy),
        (rf"^ *+\[[\[\], \n]{{0,999}}?{_PAIR}", _read_gensim),
        (rf"^ *+(\w++\()?(\[\s*+){{1,2}}{scalar(NUMBER)}(?! rows x)[\s,\]]", _read_numpy),
    ]
    return next((read for start, read in starts if re.search(start, head, re.MULTILINE)), None)


def _positions(items: list[str], size: int | None) -> list[int]:
    """Of the items either side of a gap. Those after it count from the end, known or not."""
    if _GAP not in items:
        return list(range(len(items)))
    before = items.index(_GAP)
    end = size or 0
    return [*range(before), *range(end - (len(items) - before - 1), end)]


def _read_numpy(text: str, name: str) -> ObservedMatrix:
    form = "NumPy console output"
    opening = re.search(r"^ *+(?:\w++\()?\[(\s*+(?=\[))?", text, re.MULTILINE)
    assert opening is not None
    nested = opening[1] is not None
    position = opening.end() if nested else opening.end() - 1
    items = []
    item = re.compile(r"[\s,]*+(?:\[([^\[\]]*+)\]|\.\.\.)")
    while found := item.match(text, position):
        items.append(_GAP if found[1] is None else found[1] + " ")
        position = found.end()
    ending = re.compile(
        (r"[\s,]*+\]" if nested else "")
        + rf"(?:,\s*+shape=\((?:({INDEX}), )?({INDEX}),?\))?(?:,\s*+dtype=(\w++))?\)?\s*+"
    ).match(text, position)
    if not ending or ending.end() < len(text):
        raise unexpected(text, ending.end() if ending else position, name, form)
    rows = [re.sub(r"np\.\w+\(|[,)]", " ", row).split() for row in items if row != _GAP]
    if not rows or items.count(_GAP) > 1:
        raise unexpected(text, opening.start(), name, form)
    gaps = {(len(row), row.count(_GAP), _GAP in row and row.index(_GAP)) for row in rows}
    if len(gaps) > 1 or rows[0].count(_GAP) > 1:
        raise InputError(f"The rows of {name} differ in length.", "paste all of it again")
    height, width = (
        len(shown) if _GAP not in shown else int(stated) if stated else None
        for shown, stated in ((items, ending[1]), (rows[0], ending[2]))
    )
    down, across = _positions(items, height), _positions(rows[0], width)
    return matrix_of(
        name,
        form,
        (Axis(height), Axis(width)),
        (np.repeat(down, len(across)), np.tile(across, len(down))),
        parse_number_list([word for word in chain(*rows) if word != _GAP], name),
        complete=_GAP not in items and _GAP not in rows[0],
        float32="float32" in text,
    )


def _read_scipy(text: str, name: str) -> ObservedMatrix:
    form = "scipy console output"
    first = re.search(f"^{_SCIPY_CELL.pattern}", text, re.MULTILINE)
    if not first:
        raise InputError(
            f"{name} describes a sparse matrix, but lists none of its cells.",
            "paste print(matrix), or write a file with scipy.sparse.save_npz",
        )
    header, position = text[: first.start()], first.start()
    cells, shortened = [], False
    gap = re.compile(r":\s++:\s*+")
    while position < len(text):
        if found := _SCIPY_CELL.match(text, position):
            cells.append(found.groups())
        elif found := gap.match(text, position):
            shortened = True
        else:
            raise unexpected(text, position, name, form)
        position = found.end()
    shape = re.search(rf"(?:shape \(|<)({INDEX})(?:, |x)({INDEX})", header)
    stored = re.search(rf"with ({INDEX}) stored", header)
    rows, columns, values = zip(*cells, strict=True)
    return matrix_of(
        name,
        form,
        (Axis(int(shape[1])), Axis(int(shape[2]))) if shape else (Axis(None), Axis(None)),
        (list(map(int, rows)), list(map(int, columns))),
        parse_number_list(values, name),
        complete=not shortened and (not stored or int(stored[1]) == len(cells)),
        float32="float32" in header,
    )


def _read_gensim(text: str, name: str) -> ObservedMatrix:
    form = "gensim console output"
    opening = re.search(r"^ *+\[", text, re.MULTILINE)
    assert opening is not None
    token = re.compile(rf"(?:{_PAIR}|(?P<bracket>[\[\]]))[\s,]*+")
    rows, keys, values = [], [], []
    position, depth, height, in_document = opening.end() - 1, 0, 0, False
    while position < len(text) or depth:
        found = token.match(text, position)
        bracket = found and found["bracket"]
        if not found or not (bracket == "[" or (depth if bracket else in_document)):
            raise unexpected(text, position, name, form)
        if bracket:
            height += bracket == "]" and in_document
            in_document = bracket == "["
            depth += 1 if in_document else -1
        else:
            rows.append(height)
            keys.append(found[1])
            values.append(found[2])
        position = found.end()
    numbered = [key.isdigit() for key in keys]
    if all(numbered):
        column_axis, columns = Axis(None), list(map(int, keys))
    elif any(numbered):
        raise InputError(f"{name} mixes terms with their ids.", "print one or the other")
    else:
        column_axis, columns = keyed_columns([unquote(key, name) for key in keys])
    return matrix_of(
        name,
        form,
        (Axis(height), column_axis),
        (rows, columns),
        parse_number_list(values, name),
        rows_are_documents=True,
        float32="np.float32(" in text,
    )


def _read_spark(text: str, name: str) -> ObservedMatrix:
    form = "Spark console output"
    # In a table or a list of Rows, the last vector of each is what the pipeline gave last.
    if re.search(r"^ *+\+-[-+]*+ *+$", text, re.MULTILINE):
        records = re.findall(r"^ *+\|.*", text, re.MULTILINE)[1:]
    elif "Row(" in text:
        records = re.split(r"\bRow\(", text)[1:]
    else:
        records = re.split(f"(?={_SPARK_START.pattern})", text)[1:]
    sizes, rows, columns, values = set(), [], [], []
    for row, record in enumerate(records):
        vectors = list(_SPARK_VECTOR.finditer(record))
        if not vectors or _SPARK_START.search(record, vectors[-1].end()):
            raise InputError(
                f"{name}: row {row + 1} has no whole sparse vector.",
                "paste all that show(truncate=False) prints",
            )
        if len(vectors) > 1:
            form = "Spark console output, last column of vectors"
        size, indexes, weights = _spark_cells(vectors[-1], f"{name}, row {row + 1}")
        sizes.add(size)
        rows += [row] * len(indexes)
        columns += indexes
        values += weights
    if len(sizes) != 1:
        raise InputError(f"{name} does not hold vectors of one size.", "paste one column of them")
    complete = "only showing top" not in text
    return matrix_of(
        name,
        form,
        (Axis(len(records) if complete else None), Axis(sizes.pop())),
        (rows, columns),
        parse_number_list(values, name),
        rows_are_documents=True,
        complete=complete,
    )


def _spark_cells(vector: re.Match[str], place: str) -> tuple[int, list[int], list[str]]:
    if vector[1]:
        words = re.findall(r"[^\s,:]+", vector[2])
        indexes, weights = words[::2], words[1::2]
    else:
        indexes, weights = (re.findall(r"[^\s,]+", vector[group]) for group in (4, 5))
    if len(indexes) != len(weights) or not all(re.fullmatch(INDEX, index) for index in indexes):
        raise InputError(f"{place}: the indexes do not pair with the values.", "paste it again")
    return int(vector[1] or vector[3]), list(map(int, indexes)), weights
