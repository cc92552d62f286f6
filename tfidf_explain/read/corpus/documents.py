"""Single documents, picked out of batches to be shown or weighed on their own."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from tfidf_explain import arrays
from tfidf_explain.read.corpus.model import Batch


@dataclass(frozen=True)
class Document:
    """One document, with its number and its place in its file."""

    number: int
    """Counted from 1."""
    content: str | tuple[str, ...]
    """Its text, or the tokens that the user gave."""
    file: str
    line: int
    id: str | None = None
    repeats: tuple[int, ...] | None = None

    @property
    def label(self) -> str:
        """What `--doc` takes to find it again."""
        return str(self.number) if self.id is None else self.id

    @property
    def text(self) -> str:
        """The document as it is shown: its text, its tokens, or its terms with their counts."""
        if isinstance(self.content, str):
            return self.content
        if self.repeats is None:
            return " ".join(self.content)
        return ", ".join(f"{t} ×{n}" for t, n in zip(self.content, self.repeats, strict=True))


def contents_of(batch: Batch, sequence: Callable[[list[str]], Any]) -> list[Any]:
    """Each document as Python text or, where it was given as tokens, as a `sequence` of them."""
    items: list[str] = batch.strings.to_pylist()
    if batch.token_offsets is None:
        return items
    return [sequence(items[a:b]) for a, b in pairwise(batch.token_offsets.tolist())]


def document_at(batch: Batch, index: int, number: int, file: str, lines_before: int) -> Document:
    """One document of a batch."""
    repeats = None
    if batch.token_offsets is None:
        content = batch.strings[index].as_py()
    else:
        start, stop = batch.token_offsets[index : index + 2].tolist()
        content = tuple(batch.strings[start:stop].to_pylist())
        if batch.repeats is not None:
            repeats = tuple(batch.repeats[start:stop].tolist())
    return Document(
        number=number,
        content=content,
        file=batch.files[index] if batch.files else file,
        line=int(batch.lines[index]) + lines_before,
        id=None if batch.ids is None else batch.ids[index].as_py(),
        repeats=repeats,
    )


def batch_of(documents: Sequence[Document]) -> Batch:
    """A batch of these documents."""
    lines = np.array([document.line for document in documents], np.int64)
    contents = [document.content for document in documents]
    texts = [content for content in contents if isinstance(content, str)]
    if len(texts) == len(contents):
        return Batch(arrays.strings(texts), lines)
    repeats = [n for document in documents for n in document.repeats or ()]
    return Batch(
        arrays.strings([token for content in contents for token in content]),
        lines,
        token_offsets=arrays.offsets_of(np.array(list(map(len, contents)), np.int64)),
        repeats=None if documents[0].repeats is None else np.array(repeats, np.int64),
    )
