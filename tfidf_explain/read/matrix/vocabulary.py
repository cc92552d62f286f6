"""The terms of a matrix's columns, in order."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

from tfidf_explain.errors import InputError
from tfidf_explain.read.columns import TERM_NAMES, folded, not_obvious, term_columns
from tfidf_explain.read.labels import spaces_matter, tidy_labels
from tfidf_explain.read.matrix.literals import (
    Annotated,
    Digits,
    parse_value,
    unexpected,
    without_prompts,
)
from tfidf_explain.read.numerals import counts_up, is_index, is_numeral, without_points
from tfidf_explain.read.source import PathLike, excerpt, open_source
from tfidf_explain.read.table import Table, is_workbook, open_table

_INDEX_NAMES = frozenset({"index", "idx", "id", "column", "col", "position", "term_id", "token_id"})
_DEFAULT_HEADERS = frozenset({"0", "x"})  # pandas' and R's
_LITERAL = re.compile(r"""\s*+(?:\w++\()?[\[{]\s*+(?:np\.\w++\()?(?:u?['"].|[0-9]++\)?:)""")


def read_vocabulary(path: PathLike, encoding: str | None = None) -> tuple[str, ...]:
    """Reads a term to a line, a table, or a list or mapping in JSON or as Python prints it."""
    source = open_source(path, encoding)
    workbook = is_workbook(source)
    text = "" if workbook else source.text()
    pasted, lines = without_prompts(text), re.split(r"\r\n?|\n", text)
    if _LITERAL.match(pasted):
        terms = _from_literal(pasted, source.name)
    elif source.suffix == "json" or re.fullmatch(r"\s*+(\[\s*+\]|\{\s*+\})\s*+", text):
        raise InputError(
            f"{source.name} holds neither a list of terms nor a mapping between terms and columns.",
            'write ["cat", "dog"] or {"cat": 0, "dog": 1}',
        )
    elif workbook or source.suffix in ("csv", "tsv") or re.match(r"[^\t\r\n]*+\t *+\S", text):
        terms = _from_table(open_table(source, TERM_NAMES | _INDEX_NAMES), lines)
    else:
        terms = _from_lines(lines)
    if not terms:
        raise InputError(f"The vocabulary {source.name} is empty.", "list a term for each column")
    term, times = Counter(terms).most_common(1)[0]
    if times > 1:
        raise InputError(
            f"{source.name} lists {excerpt(term)} {times} times.", "list each column's term once"
        )
    return tuple(terms)


def _from_lines(lines: list[str]) -> list[str]:
    """A line of one space is blank among words, but a term among characters."""
    filled = [line for line in lines if line.strip()]
    singles = sum(len(line) == 1 for line in filled)
    characters = singles and (singles == len(filled) or spaces_matter(filled))
    return tidy_labels([line for line in lines if line.strip() or (characters and len(line) == 1)])


def _from_column(table: Table, lines: list[str]) -> list[str]:
    """The table reader skips a line of white space, so those come from the file's own lines."""
    cells = {number: line for number, line in enumerate(lines, 1) if line.isspace()}
    cells |= {line: table.fitted(line, row, 1)[0] for line, row in table.filled_rows()}
    terms = _from_lines([cells[line] for line in sorted(cells)])
    whole = _from_lines(
        [cell for _, cell in sorted([*cells.items(), (table.header_line, table.header[0])])]
    )
    name = folded(table.header[0])
    # Below a space, 0 and x are characters too.
    headed = name in TERM_NAMES or (name in _DEFAULT_HEADERS and not whole[0].isspace())
    return terms if headed else whole


def _from_literal(text: str, name: str) -> list[str]:
    value, end = parse_value(text, 0, name)
    value = value.value if isinstance(value, Annotated) else value
    items = (
        [*value, *(value.values() if isinstance(value, dict) else ())]
        if isinstance(value, list | dict)
        else [None]
    )
    if ... in items:
        raise InputError(
            f"{name} is shortened with '...', so most of its terms are missing.",
            "paste print(list(terms)), or write a term to a line",
        )
    if text[end:].strip() or not all(isinstance(item, str) for item in items):
        raise unexpected(text, end if text[end:].strip() else 0, name, "printed vocabulary")
    if isinstance(value, list):
        return list(map(str, value))
    terms, indexes = list(value), list(value.values())
    if not all(isinstance(index, Digits) for index in indexes):
        terms, indexes = indexes, terms
    return _in_order(list(map(str, terms)), indexes, name)


def _is_numbering(indexes: Sequence[str]) -> bool:
    """Each of 0, 1, 2... or of 1, 2, 3... once, in any order."""
    return all(map(is_index, indexes)) and counts_up(sorted(indexes, key=int))


def _in_order(terms: list[str], indexes: Sequence[str], name: str) -> list[str]:
    if not _is_numbering(indexes):
        raise InputError(
            f"The numbers in {name} are not the columns 0 to {len(terms) - 1}, each once.",
            "give the whole vocabulary, with each term's column and not its count",
        )
    return [term for _, term in sorted(zip(map(int, indexes), terms, strict=True))]


def _from_table(table: Table, lines: list[str]) -> list[str]:
    table.require_values()
    if not table.sample:
        only_names = {*map(folded, table.header)} <= {"", *TERM_NAMES, *_INDEX_NAMES}
        return [] if only_names else tidy_labels(table.header)
    if len(table.with_header(True).header) == 1:
        return _from_column(table, lines)
    table = table.with_header(table.has_header() or not any(map(is_numeral, table.header)))
    name, names = table.origin.name, [folded(cell) for cell in table.header]
    body = [table.fitted(line, cells, len(names)) for line, cells in table.filled_rows()]
    columns = list(zip(*body, strict=True))
    worded, chosen = term_columns([], columns), term_columns(names, columns)
    if len(chosen) != 1:
        raise not_obvious(name, "terms", table.header, "call that column 'term'")
    terms = tidy_labels(columns[chosen[0]])
    others = {
        at: without_points(cells) for at, cells in enumerate(columns) if at not in worded + chosen
    }
    # A column with another name, such as df, may be a numbering by chance.
    numberings = [at for at in others if names[at] in _INDEX_NAMES] or [
        at for at in others if names[at] in ("", "0", "1", "x") and _is_numbering(others[at])
    ]
    return _in_order(terms, others[numberings[-1]], name) if numberings else terms
