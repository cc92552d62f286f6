"""Matrices printed with a cell to a line: scipy's coordinates, and a program's own wording."""

from __future__ import annotations

import re
from collections import Counter
from itertools import pairwise

from tfidf_explain.errors import InputError
from tfidf_explain.read.matrix.cells import axis_of, keyed_axis, matrix_of
from tfidf_explain.read.matrix.literals import INDEX, NUMBER, unexpected
from tfidf_explain.read.matrix.model import Axis, ObservedMatrix
from tfidf_explain.read.matrix.printed import parse_number_list
from tfidf_explain.read.numerals import is_fraction, is_index

_COORDINATE = rf"(?:np\.\w++\()?({INDEX})\)?"
_SCIPY_CELL = re.compile(
    rf"^[ \t]*+\((?:{_COORDINATE}, *+)?{_COORDINATE},?\)[ \t]++(\S++)\s*+", re.MULTILINE
)
SCIPY = re.compile(rf"{_SCIPY_CELL.pattern}|^ *+<.{{0,99}}sparse (matrix|array) of", re.MULTILINE)
"""Finds what scipy prints for a sparse matrix."""
_SCIPY_GAP = re.compile(r"\s*+:\s++:\s*+")
_VALUE = re.compile(rf"(?<=[\s:=>,(])({NUMBER})[\s,;)]*+$")
_SIGN = re.compile(r"(?:[:=]|->|→|^\s*+\(.*,) *+(?:np\.\w++\()?$")
_NUMBERED = re.compile(r"[0-9]++")
_PIECE = re.compile(r"\s++|[\w]++|.")


def read_scipy(text: str, name: str) -> ObservedMatrix:
    """Reads lines such as `(0, 3)  0.60`, with the shape if a line above them states it."""
    first = _SCIPY_CELL.search(text)
    if not first:
        raise InputError(
            f"{name} describes a sparse matrix, but lists none of its cells.",
            "paste print(matrix), or write a file with scipy.sparse.save_npz",
        )
    header, position = text[: first.start()], first.start()
    cell = re.compile(_SCIPY_CELL.pattern[1:])
    cells, shortened = [], False
    while position < len(text):
        if found := cell.match(text, position):
            cells.append(found.groups("0"))
        elif found := _SCIPY_GAP.match(text, position):
            shortened = True
        else:
            raise unexpected(text, position, name, "printed sparse matrix")
        position = found.end()
    shape = re.search(rf"(?:shape \(|<)(?:({INDEX})(?:, |x))?({INDEX})", header)
    stored = re.search(rf"with ({INDEX}) stored", header)
    rows, columns, values = zip(*cells, strict=True)
    # print(X[3]) calls its row 0, so a lone row 0 may be any document.
    height = int(shape[1] or 1) if shape else 1 if set(rows) == {"0"} else None
    return matrix_of(
        name,
        "scipy console output",
        (Axis(height), Axis(int(shape[2]) if shape else None)),
        (list(map(int, rows)), list(map(int, columns))),
        parse_number_list(values, name),
        complete=not shortened and (not stored or int(stored[1]) == len(cells)),
        float32="float32" in header,
        listed=True,
    )


def read_labelled(text: str, name: str) -> ObservedMatrix | None:
    """Reads lines that end in a weight, under a heading for each document or with its number.

    The wording that all the lines share is left out, and the rest is the term. None for other text.
    """
    lines = [
        found for found in re.finditer(r"^.*+", text, re.MULTILINE) if re.search(r"\w", found[0])
    ]
    values = [_VALUE.search(line[0]) for line in lines]
    start = next((at for at, value in enumerate(values) if value and is_fraction(value[1])), None)
    if start is None:
        return None
    # A whole number at the end of a line may be a weight, or a heading's number.
    is_cell = [value is not None and is_fraction(value[1]) for value in values]
    wordings = Counter(
        _wording(line[0])
        for at, line in enumerate(lines)
        if not is_cell[at] and _wording(line[0]) and (at < start or is_cell[at - 1])
    )
    heading = next(
        (key for at in range(start) if wordings[key := _wording(lines[at][0])] > 1), None
    )
    heading = heading or (_wording(lines[start - 1][0]) if start else None)
    docs: list[str] = []
    rows, bodies, weights = [], [], []
    for at, (line, value) in enumerate(zip(lines, values, strict=True)):
        if heading and not is_cell[at] and _wording(line[0]) == heading:
            docs += _NUMBERED.findall(line[0])[:1]
        elif value and (docs or at >= start or not heading):
            rows.append(len(docs) - 1)
            bodies.append(line[0][: value.start()])
            weights.append(value[1])
        elif at > start:
            if len(docs) < 2 and not (bodies and all(map(_SIGN.search, bodies))):
                return None
            raise unexpected(text, line.start(), name, "list of terms and weights")
    terms = _without_wording(bodies)
    if len(docs) < 2 and not all(map(_SIGN.search, bodies)):
        return None
    if any(
        len(re.findall(r"(?<![\w.])[0-9]*+\.[0-9]", term)) for term in terms[:1] + terms[-1:]
    ) and all(re.search(r"\.[0-9]", term) for term in terms):
        return None
    row_axis = axis_of(docs) if docs else Axis(1)
    numbered = [re.fullmatch(rf"({INDEX})(\W.*)", term) for term in terms]
    if not docs and all(numbered):
        row_axis, rows = keyed_axis([found[1] for found in numbered if found])
        terms = _without_wording([found[2] for found in numbered if found])
    terms = [
        term[1:-1] if len(term) > 2 and term[0] == term[-1] in "'\"" else term for term in terms
    ]
    printed = parse_number_list(weights, name)
    rows = [max(row, 0) for row in rows]
    # The best few of each document: as many for each, and in falling order.
    sizes = Counter(rows).values()
    falling = all(
        a != b or x >= y for (a, x), (b, y) in pairwise(zip(rows, printed.values, strict=True))
    )
    column_axis, columns = (
        (Axis(None), list(map(int, terms))) if all(map(is_index, terms)) else keyed_axis(terms)
    )
    return matrix_of(
        name,
        "labelled lines",
        (row_axis, column_axis),
        (rows, columns),
        printed,
        rows_are_documents=True,
        complete=not (falling and list(sizes).count(max(sizes)) * 2 > len(sizes)),
        listed=True,
    )


def _wording(line: str) -> str | None:
    """What a heading says before its number."""
    found = _NUMBERED.search(line)
    return line[: found.start()] + "#" if found else None


def _without_wording(bodies: list[str]) -> list[str]:
    """Each line without the words and signs that all start or end with, or other numbers."""
    masked = [re.sub(r"(?<=[\s:=])-?[0-9]++\.[0-9]++(?:e-[0-9]++)?", "\0", body) for body in bodies]
    rows = [_PIECE.findall(" ".join(body.split())) for body in masked]
    if len(set(map(tuple, rows))) == 1:  # nothing varies, so the term is the last word
        return [(re.findall(r"\w++", body) or [""])[-1] for body in bodies]
    for end in (0, -1):
        while all(len(row) > 1 and row[end] == rows[0][end] for row in rows):
            for row in rows:
                del row[end]
    terms = ["".join(row).strip() for row in rows]
    return [
        body.strip() if "\0" in term else term for term, body in zip(terms, bodies, strict=True)
    ]
