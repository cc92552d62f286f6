"""Reads the numbers that someone has in hand: typed values, matrices and vocabularies."""

from tfidf_explain.observed.in_memory import matrix_from
from tfidf_explain.observed.matrix import read_matrix
from tfidf_explain.observed.model import Axis, ObservedMatrix, Sighting
from tfidf_explain.observed.sightings import parse_idf, parse_sighting
from tfidf_explain.observed.vocabulary import read_vocabulary

__all__ = [
    "Axis",
    "ObservedMatrix",
    "Sighting",
    "matrix_from",
    "parse_idf",
    "parse_sighting",
    "read_matrix",
    "read_vocabulary",
]
