"""The kinds of value that a parameter can hold, beyond Python's own."""

from __future__ import annotations

import enum
import os
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from tfidf_explain.formula.expression import Expression

STOP_LISTS = Path(__file__).with_name("stop_lists")
STEMMERS = {
    "porter": "Porter's own later version, as in Lucene, Elasticsearch, gensim and SQLite",
    "nltk_porter": "NLTK's PorterStemmer()",
    "porter_original": "Porter's paper of 1980, as NLTK's ORIGINAL_ALGORITHM",
    "snowball_porter": "PyStemmer's porter, and the default of R's wordStem",
    "snowball2": "Snowball 2.2, as in tm and quanteda",
    "nltk_snowball": "NLTK's SnowballStemmer",
    "snowball": "Snowball 3, as in PyStemmer and bm25s",
}
STEPS = (
    *("unicode_form", "lowercase", "strip_accents", "preprocessor", "delete_pattern"),
    *("token_pattern", "min_length", "max_length", "stop_words", "stem", "ngram_range"),
)
"""The steps of analysis that `order` can name, in their usual order."""


class Cut(enum.Enum):
    """Built-in tokenizers that no Python pattern can express. Formula text has their names."""

    WORDS = "split at white space, with punctuation around each word removed"
    EACH_SPACE = "split at each single white-space character, so that a token can be empty"
    ICU_WORDS = "ICU word boundaries, with punctuation and symbols dropped"
    ICU_TOKENS = "ICU word boundaries, keeping hyphenated words, addresses, tags and punctuation"
    ICU_TOKENS_NO_PUNCTUATION = "as ICU_TOKENS, with punctuation dropped"
    UNICODE_WORDS = "Unicode word boundaries, with a token for each Han or hiragana character"
    ALPHANUMERIC = "runs of letters and digits, as Unicode 6.1 defines them"


class Source(enum.Enum):
    """Documents to fit on that need no file. Formula text uses the bare names."""

    CORPUS = "the corpus in hand"
    QUERY = "the query that is being scored"
    PAIR = "the query and the one document that it is scored against"


@dataclass(frozen=True)
class DfLimit:
    """A count of documents or a share of them. Python's `1 == 1.0` would confuse the two."""

    amount: float
    is_share: bool

    def documents(self, n_docs: int) -> float:
        """The limit as a number of documents."""
        return self.amount * n_docs if self.is_share else self.amount


@dataclass(frozen=True)
class Hashing:
    """How terms are hashed into columns: the parameters n_features, hash_seed and hash_sign."""

    n_features: int
    seed: int
    sign: str


@dataclass(frozen=True)
class TermList:
    """A stop list or a vocabulary. One with a `name` is printed by it."""

    terms: tuple[str, ...]
    name: str | None = field(default=None, compare=False)
    stored: bool = field(default=False, compare=False)
    """Taken from a fitted model, rather than typed."""

    @cached_property
    def _hash(self) -> int:
        return hash(self.terms)

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[Any, ...]:
        return TermList, (self.terms, self.name, self.stored)  # a hash holds in one process only


@dataclass(frozen=True)
class Callback:
    """A function of the user's own, from a live vectorizer."""

    function: Callable[[Any], Any]
    takes_list: bool = False
    """Whether it is called once with all the documents, as a scikit-learn transformer is."""

    def on_each(self, documents: list[Any]) -> list[Any]:
        """The function's result for each document."""
        results = list(
            self.function(documents) if self.takes_list else map(self.function, documents)
        )
        if len(results) != len(documents):
            raise ValueError(f"{len(documents)} documents went in and {len(results)} came out")
        return results

    def __hash__(self) -> int:
        return hash(self.name)

    @property
    def name(self) -> str:
        """What reports call the function."""
        return str(getattr(self.function, "__name__", type(self.function).__name__)).strip("<>")


@dataclass(frozen=True, eq=False)
class StoredIdf:
    """The idf that a fitted model holds, less its offset."""

    terms: TermList | Hashing
    """Whose the values are: these terms', or each hashed column's."""
    values: Any
    otherwise: Expression
    """What the model's settings say. It serves for terms that a step of a walk brings in."""
    n_docs: int | None = None
    df: Any = None
    """With `n_docs`, what gives the values by that expression, where they could be solved for."""


@dataclass(frozen=True, eq=False)
class Documents:
    """Documents held in memory, as a source for `fit`."""

    items: Any


@dataclass(frozen=True)
class TypedDocuments(Documents):
    """Documents written out in formula text, which compare by value and print back."""


@dataclass(frozen=True, eq=False)
class StoredCounts(Documents):
    """What a fitted model keeps of its training documents, whose `items` are only their numbers."""

    terms: tuple[str, ...]
    df: Any
    cf: Any

    @classmethod
    def of(cls, n_docs: int, terms: tuple[str, ...], df: Any, cf: Any = None) -> StoredCounts:
        """Each term's df and total count. A model that keeps no totals has no use for them."""
        return cls(range(n_docs), terms, df, df if cf is None else cf)


FitSource = Source | str | Documents


def fit_path(name: str) -> Path:
    """The path that formula text names, which is UTF-8 even in a locale of ASCII file names."""
    try:
        return Path(os.fsdecode(os.fsencode(name)))
    except UnicodeEncodeError:
        return Path(os.fsdecode(name.encode(errors="surrogateescape")))


def readable_names(text: str) -> str:
    """The text, with file names that an ASCII locale left as raw bytes read as UTF-8."""
    keep = "surrogateescape"
    return re.sub("[\udc80-\udcff]+", lambda m: m[0].encode(errors=keep).decode(errors=keep), text)


def is_opaque(value: object) -> bool:
    """Whether only a live object can hold the value, so that formula text cannot say it."""
    if isinstance(value, TermList):
        return value.stored
    if isinstance(value, tuple):
        return any(isinstance(each, StoredCounts) for each in value)
    return isinstance(value, StoredIdf) or (
        isinstance(value, Callback) and value.function is not str.split
    )


@cache
def stop_list_names() -> tuple[str, ...]:
    """The names of the stop lists that ship with the package."""
    return tuple(sorted(path.stem for path in STOP_LISTS.glob("*.txt")))


@cache
def stop_list(name: str) -> TermList:
    """A list that ships with the package. Its source and licence head the file, after `# `."""
    lines = (STOP_LISTS / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return TermList(tuple(sorted({line for line in lines if not line.startswith("# ")})), name)
