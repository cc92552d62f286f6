"""Which column holds the text, and which the ids."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from tfidf_explain.errors import InputError
from tfidf_explain.read.corpus.batching import is_token_list
from tfidf_explain.read.options import ReadOptions
from tfidf_explain.read.source import excerpt

SAMPLE_ROWS = 200
TEXT_NAMES = frozenset(
    {"text", "texts", "document", "documents", "doc", "docs", "content", "contents", "body"}
    | {"sentence", "sentences", "review", "abstract", "message", "comment", "tweet", "tokens"}
)
DOCUMENT_NAMES = frozenset(
    {"doc", "docs", "document", "documents", "doc_id", "docid", "document_id", "file", "filename"}
)
TERM_NAMES = frozenset(
    {"term", "terms", "word", "words", "token", "tokens", "feature", "features", "feature_name"}
    | {"feature_names", "vocabulary", "vocab", "ngram", "bigram", "lemma"}
)
TOTAL_NAME = re.compile(r"((grand|row)_)?(totals?|sum)([\W_].*)?|all|σ")
_LISTED_COLUMNS = 20


@dataclass(frozen=True)
class Columns:
    text: int
    id: int | None
    notes: tuple[str, ...]


def folded(name: str) -> str:
    """A header without its case, its Unicode form or its spaces."""
    return "_".join(unicodedata.normalize("NFKC", name).casefold().split())


def choose_columns(
    name: str, header: Sequence[str], sample: Sequence[Sequence[Any]], options: ReadOptions
) -> Columns:
    """`sample` holds the first rows, each as long as the header."""
    ids = None
    if options.id_column is not None:
        ids = _find(name, header, options.id_column, "--id-column")
    if options.column is not None:
        return Columns(_find(name, header, options.column, "--column"), ids, ())
    others = [index for index in range(len(header)) if index != ids]
    obvious = _obvious(header, sample, others)
    if len(obvious) != 1:
        raise InputError(
            f"It is not obvious which column of {name} holds the text: it has {listed(header)}.",
            "name it with --column",
        )
    note = f"Read the text from column {excerpt(header[obvious[0]])}; --column picks another."
    return Columns(obvious[0], ids, (note,))


def refuse_columns(name: str, options: ReadOptions, hint: str = "leave it out") -> None:
    for flag, value in (("--column", options.column), ("--id-column", options.id_column)):
        if value is not None:
            raise InputError(f"{flag} was given, but {name} has no columns.", hint)


def listed(header: Sequence[str]) -> str:
    more = len(header) - _LISTED_COLUMNS
    shown = ", ".join(map(excerpt, header[:_LISTED_COLUMNS])) or "no columns"
    return f"{shown} and {more} more" if more > 0 else shown


def _find(name: str, header: Sequence[str], wanted: str, flag: str) -> int:
    wanted = str(wanted)
    found = [index for index, cell in enumerate(header) if cell == wanted] or [
        index for index, cell in enumerate(header) if folded(cell) == folded(wanted)
    ]
    if not found:
        raise InputError(
            f"{name} has no column {excerpt(wanted)}.", f"give {flag} one of {listed(header)}"
        )
    if len(found) > 1:
        raise InputError(f"{name} has {len(found)} columns {excerpt(wanted)}.", "rename one")
    return found[0]


def _obvious(
    header: Sequence[str], sample: Sequence[Sequence[Any]], candidates: list[int]
) -> list[int]:
    """The columns that are most like text, by name and by content."""

    def named(indexes: list[int], names: frozenset[str]) -> list[int]:
        return [index for index in indexes if folded(header[index]) in names]

    if len(candidates) == 1:
        return candidates
    wordy = [index for index in candidates if any(_has_words(row[index]) for row in sample)]
    prose = [index for index in wordy if any(_is_prose(row[index]) for row in sample)]
    known = named(prose or wordy, TEXT_NAMES)
    # A column with a telling name and no spaces may be Chinese, or may be ids: ask.
    rivals = named(wordy, TEXT_NAMES - {"document", "doc"})
    return named(candidates, frozenset({"text"})) or known or sorted({*(prose or wordy), *rivals})


def _has_words(value: Any) -> bool:
    if is_token_list(value):
        return len(value) > 0 and isinstance(value[0], str)
    return isinstance(value, str) and re.search(r"[^\W\d_]", value) is not None


def _is_prose(value: Any) -> bool:
    """Several words, or a script that is written without spaces."""
    return _has_words(value) and (
        is_token_list(value)
        or re.search(r"\S\s+\S|[\u0e00-\u0eff\u3040-\u9fff]", value) is not None
    )
