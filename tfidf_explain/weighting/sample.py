"""A few documents, weighed with the statistics of the whole corpus."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from tfidf_explain.analysis.analyzer import Analyzer
from tfidf_explain.analysis.tokenizers import Tokens
from tfidf_explain.analysis.trace import Content
from tfidf_explain.counting.counts import Counts
from tfidf_explain.errors import InputError
from tfidf_explain.formula.model import Formula
from tfidf_explain.read.corpus.documents import Document
from tfidf_explain.weighting.evaluator import Evaluator
from tfidf_explain.weighting.matrix import Matrix
from tfidf_explain.weighting.stages import Weighting

_BYTES_PER_DOCUMENT = 1_000


class Sample:
    """Some documents of a corpus, with their counts and weights under any formula."""

    def __init__(self, evaluator: Evaluator, documents: Sequence[Document]) -> None:
        self.evaluator = evaluator
        self.documents = tuple(documents)
        self.counter = evaluator.counter_of(documents)

    @classmethod
    def of_numbers(cls, evaluator: Evaluator, numbers: Iterable[int]) -> Sample:
        """The documents with these numbers, which count from 1, in order and each once."""
        return cls(evaluator, evaluator.documents(sorted(set(numbers))))

    @classmethod
    def spread(cls, evaluator: Evaluator, most: int, including: Iterable[int] = ()) -> Sample:
        """Up to `most` evenly spaced documents, or fewer if they are long, and those named."""
        extent = evaluator.extent
        affordable = most * _BYTES_PER_DOCUMENT * extent.documents // max(extent.size, 1)
        named = list(including)
        how_many = max(min(extent.documents, most, affordable), not named)
        evenly = np.linspace(1, extent.documents, how_many).round().astype(int).tolist()
        return cls.of_numbers(evaluator, [*evenly, *named])

    @property
    def numbers(self) -> list[int]:
        """The documents' numbers, which count from 1."""
        return [document.number for document in self.documents]

    @property
    def is_whole(self) -> bool:
        """Whether these are all the documents of the corpus."""
        return len(self.documents) == self.evaluator.extent.documents

    @cached_property
    def words(self) -> Tokens:
        """Each document's runs of characters between white space, or its given tokens."""
        batch = self.counter.text.batch
        if batch.token_offsets is None:
            return self.counter.text.pieces
        return Tokens.of(batch.strings, batch.token_offsets)

    def as_contents(self, words: Iterable[str]) -> list[Content]:
        """Each word as a document of the same kind as these: a text, or a list of tokens."""
        is_text = self.counter.text.batch.token_offsets is None
        return [word if is_text else (word,) for word in words]

    def counts(self, analyzer: Analyzer) -> Counts:
        """How often each of the documents has each term."""
        return self.counter.counts(analyzer)

    def weigh(self, formula: Formula) -> Weighting:
        """Every stage of the formula on these documents."""
        return self.evaluator.weigh(formula, self.counts(Analyzer.of(formula)))

    def matrix(self, formula: Formula) -> Matrix:
        """The documents' weights."""
        return Matrix.of(self.weigh(formula))


def document_numbers(evaluator: Evaluator, docs: Sequence[int | str]) -> list[int]:
    """The number of each document. An int is a number. Text is one of the corpus's own ids or,
    failing that, a number, unless the two could be mixed up, as with a shuffled pandas index."""
    corpus = evaluator.corpus
    is_indexed = corpus.line_word != "line" and not (corpus.path or corpus.options.id_column)
    by_id = evaluator.numbers_of([str(doc) for doc in docs if is_indexed or isinstance(doc, str)])
    ids = evaluator.ids() if is_indexed and docs else None
    has_numbers_for_ids = ids is not None and _is_number(ids[0].as_py())
    numbers = []
    for doc in docs:
        if isinstance(doc, str) and doc in by_id:
            numbers.append(by_id[doc])
        elif not _is_number(doc) or (isinstance(doc, str) and has_numbers_for_ids):
            raise InputError(
                f"there is no document {doc!r} in {corpus.name}.",
                "a string is a label of the index, and an integer a position from 1"
                if ids is not None
                else "give its number, counted from 1, or its id from --id-column",
            )
        elif is_indexed and by_id.get(str(doc), doc) != doc and not isinstance(doc, str):
            raise InputError(
                f"document {doc} could be the one at position {doc}, or the one that the index "
                f"labels {doc}, at position {by_id[str(doc)]:,}.",
                f"write '{doc}' for the label; for positions, give the texts without their index, "
                "as with .tolist()",
            )
        else:
            numbers.append(int(doc))
    return numbers


def _is_number(doc: object) -> bool:
    return str(doc).removeprefix("-").isdecimal() and len(str(doc)) < 20
