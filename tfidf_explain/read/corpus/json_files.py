"""JSON and JSON Lines: texts, lists of tokens, or records."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

from tfidf_explain import limits
from tfidf_explain.errors import InputError
from tfidf_explain.read.corpus.batching import (
    Location,
    Record,
    batches_of,
    is_token_list,
    with_distinct_ids,
)
from tfidf_explain.read.corpus.columns import SAMPLE_ROWS, TEXT_NAMES, folded, refuse_columns
from tfidf_explain.read.corpus.memory import choose_keys, open_values, pick
from tfidf_explain.read.corpus.model import Batch, Corpus
from tfidf_explain.read.options import ReadOptions
from tfidf_explain.read.source import InputFile, excerpt


class _RepeatedKeyError(Exception):
    """Python's parser would keep the last value and say nothing."""


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        raise _RepeatedKeyError(Counter(key for key, _ in pairs).most_common(1)[0][0])
    return found


_BLANK = object()
_DECODER = json.JSONDecoder(object_pairs_hook=_object)


def parse_json(text: str, name: str, first_line: int = 1) -> Any:
    try:
        value = _DECODER.decode(text)
        if text.count("[") + text.count("{") > limits.JSON_DEPTH:
            _require_shallow(value)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{name}, line {first_line + error.lineno - 1}, column {error.colno}: "
            f"not valid JSON ({error.msg}).",
            "for a value to a line, use --input-format jsonl"
            if error.msg == "Extra data"
            else "repair it there, and check that the file is not cut short",
        ) from None
    except _RepeatedKeyError as error:
        raise InputError(
            f"{name}, from line {first_line}: an object has the key {excerpt(str(error))} twice.",
            "remove or rename one",
        ) from None
    except RecursionError:
        raise InputError(
            f"{name}, from line {first_line}: JSON is nested over {limits.JSON_DEPTH} deep.",
            "flatten it",
        ) from None
    except ValueError:
        raise InputError(
            f"{name}, from line {first_line}: a number has too many digits.", "put it in quotes"
        ) from None
    return value


def _require_shallow(value: Any) -> None:
    level: list[Any] = [[value]]
    for _ in range(limits.JSON_DEPTH + 1):
        level = [
            child
            for parent in level
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if isinstance(child, list | dict)
        ]
    if level:
        raise RecursionError


def open_json(source: InputFile, options: ReadOptions) -> Corpus:
    text = source.text()
    value = parse_json(text, source.name) if text and not text.isspace() else []
    notes: tuple[str, ...] = ()
    if isinstance(value, dict):
        value, notes = _documents_in(value, source.name, options)
    elif not isinstance(value, list):
        raise InputError(
            f"{source.name} holds a single value where a list of documents was meant.",
            'write ["first document", "second document"]',
        )
    corpus = open_values(value, options, source.name)
    return replace(corpus, path=source.path, notes=notes + corpus.notes)


def _documents_in(
    value: dict[str, Any], name: str, options: ReadOptions
) -> tuple[Any, tuple[str, ...]]:
    """An object is a wrapper round one list, or else has a document under each id."""
    lists = [key for key, item in value.items() if isinstance(item, list)]
    if len(lists) == 1:
        return value[lists[0]], (f"Read the documents from the list {excerpt(lists[0])}.",)
    looks_like_columns = options.column is not None or TEXT_NAMES & set(map(folded, value))
    if looks_like_columns or any(isinstance(item, dict) for item in value.values()):
        raise InputError(
            f"{name} is an object with the keys {excerpt(list(value))}, not a list of documents.",
            "write a list of texts or of records; in pandas, to_json(orient='records')",
        )
    return value, ()


def open_json_lines(source: InputFile, options: ReadOptions) -> Corpus:
    origin = Location(source.name, "line")
    sample = list(islice((item for _, item in _items(source) if item is not _BLANK), SAMPLE_ROWS))
    first = sample[0] if sample else ""
    keys: list[Any] = []
    columns = None
    if isinstance(first, dict):
        keys, columns = choose_keys(source.name, sample, options)
        first = first.get(keys[columns.text])
    else:
        refuse_columns(source.name, options)
    tokenized = is_token_list(first)
    named = options.id_column is not None

    def records() -> Iterator[Record | None]:
        for line, item in _items(source):
            if item is _BLANK:
                yield (line, [] if tokenized else "", None) if options.keep_blank else None
            else:
                yield pick(origin, line, item, keys, columns) if columns else (line, item, None)

    def blocks(size: int) -> Iterator[Batch]:
        return with_distinct_ids(origin, batches_of(origin, records(), size, tokenized, named))

    notes = columns.notes if columns else ()
    return Corpus(source.name, blocks, source.text_size, source.path, options, notes=notes)


def _items(source: InputFile) -> Iterator[tuple[int, Any]]:
    for line, text in enumerate(source.lines(), 1):
        yield line, _BLANK if text.isspace() else parse_json(text.rstrip(), source.name, line)
