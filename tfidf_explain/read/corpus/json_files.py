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
from tfidf_explain.read.columns import SAMPLE_ROWS, TEXT_NAMES, folded, is_token_list, listed, named
from tfidf_explain.read.corpus.batching import Record, batches_of, with_distinct_ids
from tfidf_explain.read.corpus.memory import open_values
from tfidf_explain.read.corpus.model import Batch, Corpus
from tfidf_explain.read.corpus.records import record_reader
from tfidf_explain.read.options import ReadOptions
from tfidf_explain.read.source import InputFile, Location, excerpt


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
    """The value of a JSON text. Stops at a repeated key, and at nesting over the limit."""
    try:
        value = _DECODER.decode(text)
        if text.count("[") + text.count("{") > limits.JSON_DEPTH:
            _require_shallow(value)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{name}, line {first_line + error.lineno - 1}, column {error.colno}: "
            f"not valid JSON ({error.msg}).",
            "keep one value, or put each whole value on a line of its own"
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
    """Opens a JSON file: a list, an object round one list, columns, or ids with their documents."""
    if _is_json_lines(source):
        return open_json_lines(source, options)
    text = source.text()
    value = parse_json(text, source.name) if text and not text.isspace() else []
    notes: tuple[str, ...] = ()
    if isinstance(value, dict):
        lists = [key for key, item in value.items() if isinstance(item, list)]
        if len(lists) == 1 and not named(list(value), set(map(folded, options.column))):
            value, notes = value[lists[0]], (f"Read the list {excerpt(lists[0])}.",)
        elif isinstance(value.get("text"), str):
            value = [value]
        elif not options.column and (texts := named(list(value), TEXT_NAMES - {"text"})):
            raise InputError(
                f"{source.name} is an object with the keys {listed(list(value))}, "
                "not a list of documents.",
                f"if {excerpt(list(value)[texts[0]])} holds the text, give it to --column",
            )
    elif not isinstance(value, list):
        raise InputError(
            f"{source.name} holds a single value where a list of documents was meant.",
            'write ["first document", "second document"]',
        )
    corpus = open_values(value, options, source.name)
    return replace(corpus, path=source.path, notes=notes + corpus.notes)


def _is_json_lines(source: InputFile) -> bool:
    """Whether the first line is a whole value and more follow, as Spark and pandas write .json."""
    lines = list(islice(filter(str.strip, source.lines()), 2))
    try:
        return len(lines) == 2 and parse_json(lines[0], source.name) is not None
    except InputError:
        return False


def open_json_lines(source: InputFile, options: ReadOptions) -> Corpus:
    """Opens a file with a JSON text, list of tokens or record on each line."""
    origin = Location(source.name, "line")
    first = list(islice((each for each in _items(source) if each[1] is not _BLANK), SAMPLE_ROWS))
    read, columns = record_reader(origin, [item for _, item in first], options)
    tokenized = bool(first) and is_token_list(read(*first[0])[1])

    def records() -> Iterator[Record | None]:
        for line, item in _items(source):
            if item is not _BLANK:
                yield read(line, item)
            else:
                yield (line, [] if tokenized else "", None) if options.keep_blank else None

    def blocks(size: int) -> Iterator[Batch]:
        batches = batches_of(origin, records(), size, tokenized, columns.id is not None)
        return with_distinct_ids(origin, batches)

    corpus = Corpus(source.name, blocks, source.text_size, source.path, options)
    return replace(corpus, notes=columns.notes, column=columns.chosen)


def _items(source: InputFile) -> Iterator[tuple[int, Any]]:
    for line, text in enumerate(source.lines(), 1):
        yield line, _BLANK if text.isspace() else parse_json(text.rstrip(), source.name, line)
