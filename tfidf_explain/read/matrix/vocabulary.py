"""The terms of a matrix's columns, in order."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

from tfidf_explain.errors import InputError
from tfidf_explain.read.corpus.columns import TERM_NAMES, folded, listed
from tfidf_explain.read.labels import spaces_matter, tidy_labels
from tfidf_explain.read.matrix.literals import (
    INDEX,
    QUOTED,
    scalar,
    unexpected,
    unquote,
    without_prompts,
)
from tfidf_explain.read.numerals import counts_up, is_index, is_numeral, is_word, without_points
from tfidf_explain.read.source import PathLike, excerpt, open_source
from tfidf_explain.read.table import Table, is_workbook, open_table

_INDEX_NAMES = frozenset({"index", "idx", "id", "column", "col", "position", "term_id", "token_id"})
_DEFAULT_HEADERS = frozenset({"0", "x"})  # pandas' and R's
_ITEM = scalar(f"{QUOTED}|{INDEX}")
_OPENING = re.compile(r"""\s*+(?:\w++\()?([\[{])\s*+(?=(?:np\.\w++\()?(?:u?['"].|[0-9]++\)?:))""")
_LIST_ITEM = re.compile(rf"{scalar(QUOTED)}[\s,]*+")
_DICT_ITEM = re.compile(rf"{_ITEM}\s*+:\s*+{_ITEM}(?:\s*+,\s*+|\s*+(?=\}}))")
_CLOSING = re.compile(r"[\]}][^\[\]{}\n]*+(?:\s*+dtype=[^\n]*+)?\s*+")


def read_vocabulary(path: PathLike, encoding: str | None = None) -> tuple[str, ...]:
    """Reads a term to a line, a table, or a list or mapping in JSON or as Python prints it."""
    source = open_source(path, encoding)
    workbook = is_workbook(source)
    text = "" if workbook else source.text()
    pasted, lines = without_prompts(text), re.split(r"\r\n?|\n", text)
    if opening := _OPENING.match(pasted):
        terms = _from_literal(pasted, opening, source.name)
    elif source.suffix == "json" or re.fullmatch(r"\s*+(\[\s*+\]|\{\s*+\})\s*+", text):
        raise InputError(
            f"{source.name} holds neither a list of terms nor a mapping between terms and columns.",
            'write ["cat", "dog"] or {"cat": 0, "dog": 1}',
        )
    elif workbook or source.suffix in ("csv", "tsv") or re.match(r"[^\t\r\n]*+\t *+\S", text):
        terms = _from_table(open_table(source, TERM_NAMES | _INDEX_NAMES, workbook), lines)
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
    cells |= {line: table.fitted(line, row, 1, 1)[0] for line, row in table.filled_rows()}
    terms = _from_lines([cells[line] for line in sorted(cells)])
    whole = _from_lines(
        [cell for _, cell in sorted([*cells.items(), (table.header_line, table.header[0])])]
    )
    name = folded(table.header[0])
    # Below a space, 0 and x are characters too.
    headed = name in TERM_NAMES or (name in _DEFAULT_HEADERS and not whole[0].isspace())
    return terms if headed else whole


def _from_literal(text: str, opening: re.Match[str], name: str) -> list[str]:
    item = _LIST_ITEM if opening[1] == "[" else _DICT_ITEM
    position, found_items = opening.end(), []
    while found := item.match(text, position):
        found_items.append(found)
        position = found.end()
    if text.startswith("...", position):
        raise InputError(
            f"{name} is shortened with '...', so most of its terms are missing.",
            "paste print(list(terms)), or write a term to a line",
        )
    if not _CLOSING.fullmatch(text, position):
        raise unexpected(text, position, name, "printed vocabulary")
    if item is _LIST_ITEM:
        return [unquote(found[1], name) for found in found_items]
    keys, values = ([found[group] for found in found_items] for group in (1, 2))
    terms, indexes = (keys, values) if all(map(is_index, values)) else (values, keys)
    if any(map(is_index, terms)):
        raise InputError(f"{name} does not pair terms with columns.", "put each term in quotes")
    columns = [index.strip("'\"") for index in indexes]
    return _in_order([unquote(term, name) for term in terms], columns, name)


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
    name, header, rows = table.origin.name, table.full_header, list(table.filled_rows())
    if not rows:
        only_names = {*map(folded, header)} <= {"", *TERM_NAMES, *_INDEX_NAMES}
        return [] if only_names else tidy_labels(header)
    if len(header) == 1:
        return _from_column(table, lines)
    names = [folded(cell) for cell in header]
    headed = not header[0] or not any(map(is_numeral, names)) or names == ["0", "1"]
    body = [table.fitted(line, cells, len(header), len(header)) for line, cells in rows]
    if not headed:
        body, names = [header, *body], [""] * len(header)
    columns = list(zip(*body, strict=True))
    worded = [at for at, cells in enumerate(columns) if any(map(is_word, cells))]
    chosen = [at for at, label in enumerate(names) if label in TERM_NAMES] or worded
    if len(chosen) != 1:
        raise InputError(
            f"It is not obvious which column of {name} holds the terms: it has {listed(header)}.",
            "call that column 'term'",
        )
    terms = tidy_labels(columns[chosen[0]])
    others = {
        at: without_points(cells) for at, cells in enumerate(columns) if at not in worded + chosen
    }
    # A column with another name, such as df, may be a numbering by chance.
    numberings = [at for at in others if names[at] in _INDEX_NAMES] or [
        at for at in others if names[at] in ("", "0", "1", "x") and _is_numbering(others[at])
    ]
    return _in_order(terms, others[numberings[-1]], name) if numberings else terms
