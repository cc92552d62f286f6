"""Turns Python values, from memory or from a parser, into batches, and checks them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, TypeAlias

import numpy as np

from tfidf_explain.arrays import Ints, Strings, concat, encode, offsets_in, offsets_of, strings
from tfidf_explain.errors import InputError
from tfidf_explain.read.columns import is_token_list
from tfidf_explain.read.corpus.model import Batch
from tfidf_explain.read.source import Location, excerpt, require_document_size, require_string

Record: TypeAlias = tuple[int, Any, Any]
"""A document's line, its text or tokens, and its id. None in place of a record is a blank line."""

_USUAL_TOKEN_BYTES = 6


def joined(cells: list[Any]) -> Any:
    """Texts with a space between them, or token lists end to end."""
    if len(cells) > 1 and all(isinstance(cell, str) for cell in cells):
        return " ".join(filter(None, cells))
    if len(cells) > 1 and all(map(is_token_list, cells)):
        return list(chain.from_iterable(cells))
    # A cell that is neither is returned, to be refused with its place.
    return (
        cells[0]
        if len(cells) == 1
        else next((c for c in cells if not isinstance(c, str) and not is_token_list(c)), cells)
    )


def size_of(document: Any) -> int:
    """Roughly the bytes of a text or of a list of tokens."""
    if isinstance(document, str):
        return len(document) + 1
    return len(document) * _USUAL_TOKEN_BYTES + 1 if is_token_list(document) else 1


def checked_batch(
    origin: Location,
    documents: Sequence[Any],
    lines: Ints,
    tokenized: bool,
    ids: Sequence[Any] | None = None,
    skipped: int = 0,
) -> Batch:
    """A batch of texts or of token lists. Stops at a value that is neither, with its place."""
    try:
        if not tokenized:
            texts, token_offsets = strings(documents), None
        elif all(map(is_token_list, documents)):
            texts = strings(list(chain.from_iterable(documents)))
            token_offsets = offsets_of(np.fromiter(map(len, documents), np.int64, len(documents)))
        else:
            raise TypeError
    except (TypeError, UnicodeEncodeError):
        for line, document in zip(lines, documents, strict=True):
            require_document(document, tokenized, origin.at(line))
        raise
    names = None if ids is None else id_strings(origin, ids, lines)
    return within_limits(origin, Batch(texts, lines, token_offsets, ids=names, skipped=skipped))


def batches_of(
    origin: Location, records: Iterable[Record | None], size: int, tokenized: bool, named: bool
) -> Iterator[Batch]:
    """Batches of about `size` bytes, holding one batch's records at a time."""
    remaining = iter(records)
    while True:
        held: list[Record] = []
        filled = skipped = 0
        for record in remaining:
            if record is None:
                skipped += 1
                continue
            held.append(record)
            filled += size_of(record[1])
            if filled >= size:
                break
        if not held and not skipped:
            return
        lines, documents, ids = zip(*held, strict=True) if held else ((), (), ())
        numbers = np.array(lines, np.int64)
        yield checked_batch(origin, documents, numbers, tokenized, ids if named else None, skipped)


def within_limits(origin: Location, batch: Batch) -> Batch:
    """The batch, unless a document in it is over the limit of size."""
    bounds = offsets_in(batch.strings)
    sizes = np.diff(bounds if batch.token_offsets is None else bounds[batch.token_offsets])
    if len(sizes):
        require_document_size(int(sizes.max()), origin.at(batch.lines[sizes.argmax()]))
    return batch


def with_distinct_ids(origin: Location, batches: Iterable[Batch]) -> Iterator[Batch]:
    """Passes the batches on, and after the last one stops if an id names two documents."""
    ids, lines = [], []
    for batch in batches:
        if batch.ids is not None:
            ids.append(batch.ids)
            lines.append(batch.lines)
        yield batch
    if not ids:
        return
    distinct, codes = encode(concat(ids))
    if len(distinct) < len(codes):
        again = int(np.flatnonzero(codes != np.arange(len(codes)))[0])
        first, second = np.concatenate(lines)[[codes[again], again]]
        raise InputError(
            f"{origin.at(second)}: the id {excerpt(distinct[int(codes[again])].as_py())} "
            f"is also that of {origin.line_word} {first}.",
            "give --id-column a column without repeats, or leave it out to number the documents",
        )


def require_document(document: Any, tokenized: bool, place: str) -> None:
    """Stops unless a value is a text or, in a tokenized corpus, a list of texts."""
    if not isinstance(document, str) and not is_token_list(document):
        raise InputError(
            f"{place}: expected a text or a list of tokens, found {excerpt(document)}.",
            'remove it, or make it "" to count it as an empty document',
        )
    if is_token_list(document) != tokenized:
        found, usual = ("a text", "lists of tokens") if tokenized else ("a list", "texts")
        raise InputError(
            f"{place} is {found}, but the documents before it are {usual}.",
            "give every document as a text, or every one as a list of tokens",
        )
    for text in document if tokenized else [document]:
        require_string(text, place)


def id_strings(origin: Location, ids: Sequence[Any], lines: Ints) -> Strings:
    """The documents' ids as text. Stops at an empty one."""
    names = ["" if value is None else str(value).strip() for value in ids]
    if not all(names):
        raise InputError(
            f"{origin.at(lines[names.index('')])} has no id.",
            "fill it in, or leave out --id-column to number the documents",
        )
    # A file name, for one, may hold bytes that are not text.
    return strings([name.encode(errors="backslashreplace").decode() for name in names])
