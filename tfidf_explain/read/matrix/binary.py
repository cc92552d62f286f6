"""NumPy's and scipy's own files. Nothing is ever unpickled."""

from __future__ import annotations

import json
from dataclasses import replace
from typing import Any

import numpy as np

from tfidf_explain.errors import InputError
from tfidf_explain.read.matrix.cells import with_terms
from tfidf_explain.read.matrix.in_memory import matrix_from
from tfidf_explain.read.matrix.model import ObservedMatrix
from tfidf_explain.read.source import InputFile, parsing


def read_npy(source: InputFile) -> ObservedMatrix:
    """Reads a dense array that np.save wrote."""
    with parsing(source.name, "an .npy file of numbers"), source.open() as file:
        return replace(matrix_from(np.load(file, allow_pickle=False), source.name), form=".npy")


def read_npz(source: InputFile) -> ObservedMatrix:
    """Reads a sparse or a dense matrix, and its terms if the archive has them."""
    with (
        parsing(source.name, "an .npz file of numbers"),
        source.open() as file,
        source.archive("write it with np.savez, or save_npz(compressed=False)"),
    ):
        archive = np.load(file, allow_pickle=False)
        terms = archive.get("terms")
        if terms is None and "terms_json" in archive:
            terms = np.array(json.loads(archive["terms_json"].item()), object)
        arrays = [key for key in archive if key not in ("terms", "terms_json")]
        if "format" in arrays:
            matrix = replace(matrix_from(_sparse(source), source.name), form="scipy .npz")
        elif len(arrays) == 1:
            matrix = replace(matrix_from(archive[arrays[0]], source.name), form="NumPy .npz")
        else:
            raise InputError(
                f"{source.name} holds {len(arrays)} arrays, not one matrix.",
                "write it with scipy.sparse.save_npz",
            )
    if terms is None:
        return matrix
    if getattr(terms, "ndim", None) != 1 or not all(isinstance(term, str) for term in terms):
        raise InputError(f"The terms in {source.name} are not a list of strings.", "write it again")
    with parsing(source.name, "an .npz file of numbers"):
        return with_terms(matrix, terms.tolist())


def _sparse(source: InputFile) -> Any:
    import scipy.sparse

    with source.open() as file:
        matrix: Any = scipy.sparse.load_npz(file)
    if hasattr(matrix, "check_format"):
        matrix.check_format(full_check=True)  # scipy's C code trusts the indexes
    return matrix
