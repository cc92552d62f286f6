"""Reads the numbers that someone has in hand: typed values, matrices and vocabularies."""

from tfidf_explain.read.matrix.in_memory import matrix_from
from tfidf_explain.read.matrix.model import Axis, ObservedMatrix, TypedValue
from tfidf_explain.read.matrix.opening import read_matrix
from tfidf_explain.read.matrix.typed_values import parse_idf, parse_weight
from tfidf_explain.read.matrix.vocabulary import read_vocabulary

__all__ = [
    "Axis",
    "ObservedMatrix",
    "TypedValue",
    "matrix_from",
    "parse_idf",
    "parse_weight",
    "read_matrix",
    "read_vocabulary",
]
