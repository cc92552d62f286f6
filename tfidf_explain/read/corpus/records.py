"""Items of a list, from JSON or Python, that are rows of a table rather than documents."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from itertools import chain
from typing import Any

from tfidf_explain.errors import InputError
from tfidf_explain.read.columns import UNSPACED, Columns, choose_columns, is_prose, is_token_list
from tfidf_explain.read.corpus.batching import Record, joined
from tfidf_explain.read.options import ReadOptions
from tfidf_explain.read.source import Location, excerpt

_SENTENCE = re.compile(rf"\S\s++\S++\s++\S|{UNSPACED}{{7}}")
_SENTENCE_SHARE = 0.3  # one in three, as in [id, text, label]
_SAMPLE_TOKENS = 50


def record_reader(
    origin: Location, sample: Sequence[Any], options: ReadOptions
) -> tuple[Callable[[int, Any], Record], Columns]:
    """A function from an item and its line to its document and id, given the first items."""
    keys: list[Any]
    if sample and isinstance(sample[0], Mapping):
        rows = [item for item in sample if isinstance(item, Mapping)]
        keys = list(dict.fromkeys(chain.from_iterable(rows)))
        header = list(map(str, keys))
    elif sample and is_token_list(sample[0]) and options.column:
        rows = [dict(enumerate(item)) for item in sample if is_token_list(item)]
        keys, header = list(rows[0]), [""] * len(rows[0])
    else:
        options.refuse(f"{origin.name} has no columns", "column", "id_column")
        require_tokens(origin.name, sample, "give --column the position of the text, from 1")
        return lambda line, item: (line, item, None), Columns((), None, (), ())
    cells = [[row.get(key) for row in rows] for key in keys]
    columns = choose_columns(origin.name, header, cells, options)

    def cell(line: int, item: Any, column: int) -> Any:
        try:
            return (None if isinstance(item, str) else item)[keys[column]]  # type: ignore[index]
        except (LookupError, TypeError):
            raise InputError(
                f"{origin.at(line)} has no {excerpt(header[column] or column + 1)}.",
                'give it to every record, with "" for an empty document',
            ) from None

    def read(line: int, item: Any) -> Record:
        text = joined([cell(line, item, column) for column in columns.text])
        return line, text, None if columns.id is None else cell(line, item, columns.id)

    return read, columns


def require_tokens(name: str, sample: Sequence[Any], hint: str, lists: str = "lists") -> None:
    """Stops at lists of sentences, or of a text and its label, which would pass for tokens."""
    rows = [list(item[:_SAMPLE_TOKENS]) for item in sample if is_token_list(item)]
    texts = [token for row in rows for token in row if _is_sentence(token, row)]
    if len(texts) <= _SENTENCE_SHARE * sum(map(len, rows)):
        texts = _labelled_texts(rows)
    if texts:
        raise InputError(
            f"The {lists} in {name} hold texts such as {excerpt(texts[0])}, not tokens.",
            f'{hint}; if they are tokens, make each document {{"tokens": [...]}}',
        )


def _is_sentence(token: Any, row: list[Any]) -> bool:
    """Three words or more that do not overlap another token, as an n-gram would."""
    if not isinstance(token, str) or not _SENTENCE.search(token):
        return False
    if len(row) == 1:
        return " " in token  # one run of Chinese may be a token that the user meant
    head, tail = token.rsplit(None, 1)[0], token.split(None, 1)[-1]
    others = [other for other in row if isinstance(other, str) and other != token]
    overlaps = any(other.startswith(tail) or other.endswith(head) for other in others)
    return not overlaps


def _labelled_texts(rows: list[list[Any]]) -> list[Any]:
    """The column of prose, if the rows are a table that also has a column of repeated labels."""
    if len(rows) < 3 or len(set(map(len, rows))) > 1:
        return []
    columns = list(zip(*rows, strict=True))
    labels = (cells for cells in columns if not any(map(is_prose, cells)))
    if any(len(set(map(str, cells))) < len(cells) for cells in labels):
        return next((list(cells) for cells in columns if all(map(is_prose, cells))), [])
    return []
