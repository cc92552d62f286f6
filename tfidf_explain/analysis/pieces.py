"""A batch split at white space, so that an analyzer need only see each distinct piece once."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from propcache.api import cached_property

from tfidf_explain import arrays
from tfidf_explain.analysis.analyzer import Analyzer
from tfidf_explain.analysis.memo import NO_MEMO, Memo
from tfidf_explain.analysis.tokenizers import Tokens, holds_any
from tfidf_explain.analysis.transforms import fold
from tfidf_explain.arrays import Strings
from tfidf_explain.read.corpus.model import Batch


class SplitBatch:
    """A batch of documents, and the one split at white space that all analyzers share."""

    def __init__(self, batch: Batch, memo: Memo = NO_MEMO) -> None:
        self.batch = batch
        self.memo = memo
        """Results that outlast the question, in a loaded corpus."""
        self.kept_counts: dict[Analyzer, Any] = {}
        """Counts that a later pass will want again."""
        self.kept_steps: dict[Any, Any] | None = {} if len(batch) == 1 else None
        """What chains have made of a lone document: a huge one is sure to be wanted again."""

    @cached_property
    def pieces(self) -> Tokens:
        """Each document's runs of characters between white space."""
        return self.memo.once("pieces", lambda: pieces_of(self.batch.strings))


def pieces_of(texts: Strings) -> Tokens:
    """Each text's runs of characters between white space."""
    lists = pc.ascii_split_whitespace(texts)
    return Tokens.of(lists.values, arrays.offsets_in(lists))


def expand(pieces: Tokens, of_pieces: Tokens) -> Tokens:
    """The tokens of each document, from its pieces and the tokens of each distinct piece."""
    as_lists = pa.ListArray.from_arrays(
        arrays.to_arrow(of_pieces.offsets.astype(np.int32, copy=False)),
        arrays.to_arrow(of_pieces.ids),
    )
    taken = pc.take(as_lists, arrays.to_arrow(pieces.ids), boundscheck=False)
    offsets = arrays.offsets_in(taken)[pieces.offsets]
    return Tokens(of_pieces.terms, arrays.to_numpy(taken.values), offsets)


class Lines:
    """Strings that hold no line feed, so that they can also be one text, and change in one call."""

    def __init__(self, strings: Strings | None = None, text: str | None = None) -> None:
        self._strings, self._text = strings, text

    @property
    def strings(self) -> Strings:
        """The lines, one string each."""
        if self._strings is None:
            data = self.text.encode()
            whole = arrays.strings_from(data, np.array([0, len(data)]))
            self._strings = pc.split_pattern(whole, pattern="\n").values
        return self._strings

    @property
    def text(self) -> str:
        """The lines as one text."""
        if self._text is None:
            ends = arrays.to_arrow(np.array([0, len(self.strings)], np.int32))
            as_one = pa.ListArray.from_arrays(ends, self.strings)
            self._text = pc.binary_join(as_one, arrays.strings(["\n"])[0])[0].as_py()
        return self._text

    def changed(self, change: Callable[[str], str]) -> Lines:
        """Returns self when nothing changes, so that equal analyzers share cached work."""
        after = change(self.text)
        return self if after == self.text else Lines(text=after)


def change_lines(words: Strings, change: Callable[[str], str]) -> Strings:
    """The words after a change that is blind to line feeds, or the same object if none changes."""
    if not len(words) or holds_any(words, "\n"):
        return change_each(words, change)
    return Lines(words).changed(change).strings


def folded(terms: Strings) -> Strings:
    """The terms without letter case or Unicode form."""
    return change_lines(terms, fold)


def change_each(texts: Strings, change: Callable[[str], str]) -> Strings:
    """The texts after a change to each, or the same object if none changes."""
    before = texts.to_pylist()
    after = list(map(change, before))
    return texts if after == before else arrays.strings(after)
