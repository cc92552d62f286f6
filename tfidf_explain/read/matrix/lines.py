"""Matrices printed with a cell to a line: scipy's coordinates, and a program's own wording."""

from __future__ import annotations

import re
from collections import Counter

import numpy as np

from tfidf_explain.errors import InputError
from tfidf_explain.read.matrix.cells import axis_of, keyed_axis, matrix_from_cells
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
_CELL = re.compile(rf"(.*[\s:=>→(])({NUMBER})[\s,;)]*+")
_SIGN = re.compile(r"(?:[:=>→]|^\s*+\(.*,) *+(?:np\.\w++\()?$")
_HEADING = re.compile(r"(\W*+[^\W\d][^\d,;\t]*+)([0-9]++)(?![\s,;.]*+[0-9]).*")
_DECIMAL = re.compile(r"(?<=[\s:=])-?[0-9]++\.[0-9]++(?:e-[0-9]++)?")
_PIECE = re.compile(r"\w++|.")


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
    return matrix_from_cells(
        name,
        "scipy console output",
        (Axis(height), Axis(int(shape[2]) if shape else None)),
        (list(map(int, rows)), list(map(int, columns))),
        parse_number_list(values, name),
        complete=not shortened and (not stored or int(stored[1]) == len(cells)),
        float32="float32" in header,
        listed=True,
    )


def is_labelled(text: str) -> bool:
    """Whether each weight ends a line, after a sign such as `:` or under a numbered heading."""
    bodies = [cell[1] for cell in map(_weight_line, text.split("\n")) if cell]
    if bodies and all(map(_SIGN.search, bodies)):
        return True
    return bool(bodies and _heading(text) and not any(map(_DECIMAL.search, bodies)))


def read_labelled(text: str, name: str) -> ObservedMatrix:
    """Reads lines that end in a weight, under a heading for each document or with its number."""
    heading = _heading(text)
    docs: list[str] = []
    bodies: list[str] = []
    rows, weights = [], []
    for line in re.finditer(r"^[^\w\n]*+\w.*+", text, re.MULTILINE):
        numbered, cell = _HEADING.fullmatch(line[0]), _CELL.fullmatch(line[0])
        if numbered and numbered[1] == heading:
            docs.append(numbered[2])
        elif cell and (docs or bodies or (not heading and _SIGN.search(cell[1]))):
            rows.append(max(len(docs) - 1, 0))
            bodies.append(cell[1])
            weights.append(cell[2])
        elif bodies or _weight_line(line[0]):
            raise unexpected(text, line.start(), name, "list of terms and weights")
    if not bodies:
        raise unexpected(text, 0, name, "list of terms and weights")
    row_axis, terms = axis_of(docs) if docs else Axis(1), _without_wording(bodies)
    pairs = [found for term in terms if (found := re.fullmatch(rf"({INDEX})(\W.*)", term))]
    if not docs and len(pairs) == len(terms):
        row_axis, rows = keyed_axis([pair[1] for pair in pairs])
        terms = _without_wording([pair[2] for pair in pairs])
    column_axis, columns = keyed_axis(terms)
    if all(map(is_index, terms)):
        column_axis, columns = Axis(None), list(map(int, terms))
    printed = parse_number_list(weights, name)
    # As many for most documents, in falling order, are only the best few of each.
    sizes = list(Counter(rows).values())
    rises = (printed.values[1:] > printed.values[:-1]) & (np.diff(rows) == 0)
    is_even = max(sizes) > 2 and sizes.count(max(sizes)) * 2 > len(sizes)
    is_top = bool(re.search(r"(?i)\b(top|best)\b", heading or "")) or (is_even and not rises.any())
    return matrix_from_cells(
        name,
        "labelled lines",
        (row_axis, column_axis),
        (rows, columns),
        printed,
        rows_are_documents=True,
        complete=not is_top,
        listed=True,
    )


def _weight_line(line: str) -> re.Match[str] | None:
    """A whole number at the end of a line is not enough, as a heading may end in one."""
    cell = _CELL.fullmatch(line)
    return cell if cell and is_fraction(cell[2]) else None


def _heading(text: str) -> str | None:
    """The words before a number that open each document, such as `Document `."""
    lines = [found for line in text.split("\n") if (found := _HEADING.fullmatch(line))]
    in_cells = {found[1] for found in lines if _weight_line(found[0])}
    counts = Counter(found[1] for found in lines if found[1] not in in_cells)
    first = next(filter(_weight_line, text.split("\n")), "")
    above = text[: text.find(first)]
    return next((words for words, count in counts.items() if count > 1 and words in above), None)


def _without_wording(bodies: list[str]) -> list[str]:
    """Each line without the words and signs that all start or end with, or other numbers."""
    masked = [_DECIMAL.sub("\0", body) for body in bodies]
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
