"""The names that people give to columns, and which column holds the text, ids or terms."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from tfidf_explain.errors import InputError
from tfidf_explain.read.numerals import is_index, is_word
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
ID_NAMES = DOCUMENT_NAMES | {"id", "index", "level_0"}
TERM_NAMES = frozenset(
    {"term", "terms", "word", "words", "token", "tokens", "feature", "features", "feature_name"}
    | {"feature_names", "vocabulary", "vocab", "ngram", "bigram", "lemma"}
)
VALUE_NAMES = ("tf_idf", "tfidf", "tf-idf", "tf.idf", "bm25", "weight", "score", "value")
USUAL_NAMES = frozenset(
    {*TEXT_NAMES, *ID_NAMES, *TERM_NAMES, "label", "class", "category", "sentiment", "title"}
    | {"description", "summary", "question", "answer", "response", "headline", "article", "name"}
)
TOTAL_NAME = re.compile(r"((grand|row)_)?(totals?|sum)([\W_].*)?|all|σ")
UNSPACED = "[\u0e00-\u0eff\u3040-\u9fff]"
"""A character of a script that is written without spaces."""
_LISTED_COLUMNS = 20


@dataclass(frozen=True)
class Columns:
    """Where a corpus's table has its text, in one column or several, and its ids."""

    text: tuple[int, ...]
    id: int | None
    notes: tuple[str, ...]
    chosen: tuple[str, ...]
    """What `--column` takes to pick the same text."""


def folded(name: str) -> str:
    """A column's name without its case, its Unicode form or its spaces."""
    return "_".join(unicodedata.normalize("NFKC", name).casefold().split())


def named(header: Sequence[str], names: Collection[str]) -> list[int]:
    """The columns that have one of these folded names."""
    return [index for index, cell in enumerate(header) if folded(cell) in names]


def term_columns(header: Sequence[str], columns: Sequence[Sequence[str]]) -> list[int]:
    """The columns that are named as terms or, failing that, that hold words."""
    worded = [index for index, cells in enumerate(columns) if any(map(is_word, cells))]
    return named(header, TERM_NAMES) or worded


def not_obvious(name: str, what: str, header: Sequence[str], hint: str) -> InputError:
    """The error for a table in which no one column stands out."""
    has = listed(header) if any(header) else f"{len(header)} columns and no header"
    return InputError(
        f"It is not obvious which column of {name} holds the {what}: it has {has}.", hint
    )


def listed(names: Sequence[str]) -> str:
    """The first few names, quoted, for a message."""
    more = len(names) - _LISTED_COLUMNS
    shown = ", ".join(map(excerpt, names[:_LISTED_COLUMNS])) or "no columns"
    return f"{shown} and {more} more" if more > 0 else shown


def choose_columns(
    name: str, header: Sequence[str], columns: Sequence[Sequence[Any]], options: ReadOptions
) -> Columns:
    """The columns that the options pick, or the obvious one. `columns` hold the first cells."""
    ids = None
    if options.id_column is not None:
        ids = _find(name, header, str(options.id_column), "--id-column")
    if options.column:
        text = tuple(_find(name, header, wanted, "--column") for wanted in options.column)
        notes = tuple(
            f"Read the column named {wanted}, which is at position {index + 1}."
            for wanted, index in zip(options.column, text, strict=True)
            if is_index(wanted) and int(wanted) != index + 1
        )
        return Columns(text, ids, notes, options.column)
    obvious = _text_columns(header, columns, [at for at in range(len(header)) if at != ids])
    if len(obvious) != 1:
        hint = "give --column its name, or its position from 1; repeat it to join columns"
        raise not_obvious(name, "text", header, hint)
    [index] = obvious
    shown = excerpt(header[index]) if header[index] else index + 1
    note = f"Read the text from column {shown}; --column picks another."
    return Columns((index,), ids, (note,), (header[index] or str(shown),))


def _find(name: str, header: Sequence[str], wanted: str, flag: str) -> int:
    found = [at for at, cell in enumerate(header) if cell == wanted]
    found = found or named(header, {folded(wanted)})
    if not found and is_index(wanted) and 1 <= int(wanted) <= len(header):
        return int(wanted) - 1
    if not found:
        names = f"one of {listed(header)}, or " * any(header)
        raise InputError(
            f"{name} has no column {excerpt(wanted)}.",
            f"give {flag} {names}a position from 1 to {len(header)}",
        )
    if len(found) > 1:
        raise InputError(
            f"{name} has {len(found)} columns {excerpt(wanted)}.",
            f"give its position, as in {flag} {found[0] + 1}",
        )
    return found[0]


def _text_columns(
    header: Sequence[str], columns: Sequence[Sequence[Any]], candidates: list[int]
) -> list[int]:
    """The one called `text`; or the longest, if it is the only prose or has a usual name."""
    exact = [at for at in named(header, {"text"}) if at in candidates]
    if exact or len(candidates) == 1:
        return exact or candidates
    sizes = {
        at: sum(len(str(cell)) for cell in columns[at] if _has_words(cell)) for at in candidates
    }
    wordy = [at for at in candidates if sizes[at]]
    prose = [at for at in wordy if any(map(is_prose, columns[at]))] or wordy
    known = [at for at in named(header, TEXT_NAMES) if at in prose]
    if len(known) == 1 and sizes[known[0]] == max(sizes[at] for at in prose):
        found = known
    else:
        # A column with a telling name and no spaces may be single words, or may be ids: ask.
        found = sorted({*prose, *set(named(header, TEXT_NAMES - DOCUMENT_NAMES)) & {*wordy}})
    mostly_empty = any(sum(map(_has_words, columns[at])) * 2 < len(columns[at]) for at in found)
    return wordy if mostly_empty else found


def is_token_list(document: Any) -> bool:
    """Whether a value is a list, a tuple or an array of one dimension."""
    return isinstance(document, list | tuple) or getattr(document, "ndim", None) == 1


def _has_words(value: Any) -> bool:
    if is_token_list(value):
        return len(value) > 0 and isinstance(value[0], str)
    return isinstance(value, str) and re.search(r"[^\W\d_]", value) is not None


def is_prose(value: Any) -> bool:
    """Whether a value is several words, or is in a script that is written without spaces."""
    return _has_words(value) and (
        is_token_list(value) or re.search(rf"\S\s+\S|{UNSPACED}", value) is not None
    )
