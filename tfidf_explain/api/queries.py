"""Turns what a caller passes into queries."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from typing import TypeAlias

from tfidf_explain.errors import InputError
from tfidf_explain.read.corpus.documents import contents_of
from tfidf_explain.read.corpus.opening import open_corpus
from tfidf_explain.read.options import ReadOptions
from tfidf_explain.scoring.query import Query
from tfidf_explain.weighting.evaluator import Evaluator
from tfidf_explain.weighting.sample import document_numbers

QueriesLike: TypeAlias = str | os.PathLike[str] | Iterable[str]
"""A file with a query to a line, or in any other format of a corpus; or the queries themselves."""

MOST_QUERIES = 100_000
_BLOCK_BYTES = 1 << 20


def query_of(
    evaluator: Evaluator, text: str | Sequence[str] | None, like: int | str | None
) -> Query:
    """The query for a text, or else for the document `like`."""
    if text is not None:
        return Query.of(evaluator, text)
    assert like is not None
    return Query(*evaluator.documents(document_numbers(evaluator, [like])))


def queries_of(evaluator: Evaluator, given: QueriesLike) -> list[Query]:
    """All the queries of a file or a list, of which there must be at least one."""
    texts: list[str] = []
    try:
        corpus = open_corpus(given, ReadOptions(encoding=evaluator.corpus.options.encoding))
        for block in corpus.blocks(_BLOCK_BYTES):
            texts += contents_of(block.load(), tuple)
            if len(texts) > MOST_QUERIES:
                raise InputError(f"there may be at most {MOST_QUERIES:,}.")
    except InputError as error:
        raise InputError(
            f"--queries: {error.message}", "give a text file with a query to a line"
        ) from None
    if not texts:
        raise InputError(f"--queries: {corpus.name} holds none.")
    return [Query.of(evaluator, text) for text in texts]
