"""Runs the user's own function, on their corpus and on the probe corpus."""

from __future__ import annotations

from tfidf_explain.api.inputs import evaluator_of
from tfidf_explain.commands.identify.finding import SearchResult, find
from tfidf_explain.commands.identify.given import as_rounded, of_matrix
from tfidf_explain.commands.identify.probe import probe_corpus
from tfidf_explain.commands.identify.search import Search
from tfidf_explain.errors import InputError, TfidfExplainError
from tfidf_explain.formula.model import Formula
from tfidf_explain.read.corpus.documents import contents_of
from tfidf_explain.read.corpus.opening import open_corpus
from tfidf_explain.read.matrix import ObservedMatrix
from tfidf_explain.read.matrix.functions import MatrixFunction
from tfidf_explain.weighting.evaluator import Evaluator


def matrix_of(evaluator: Evaluator, given: ObservedMatrix | MatrixFunction) -> ObservedMatrix:
    """The matrix itself, or what the function returns for the corpus."""
    if isinstance(given, ObservedMatrix):
        return given
    if evaluator.corpus.is_counts:
        raise InputError(f"{given.name} needs documents, and this is a table of counts.")
    return given.run(
        [content for batch in evaluator.batches() for content in contents_of(batch, list)]
    )


def probed(
    evaluator: Evaluator, given: ObservedMatrix | MatrixFunction, expected: Formula
) -> SearchResult | None:
    """What a function's weights for the probe corpus show. None if it cannot take that corpus."""
    if isinstance(given, ObservedMatrix):
        return None
    documents = [text.split() if evaluator.extent.has_tokens else text for text in probe_corpus()]
    on_probe = evaluator_of(open_corpus(documents))
    try:
        search = Search(on_probe, Search(evaluator, expected).counted_first)
        matrix = as_rounded(matrix_of(on_probe, given))
        return find(search, of_matrix(on_probe, matrix, None, search.expected))
    except TfidfExplainError:
        return None
