"""The user's own function from documents to a matrix."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from tfidf_explain.errors import InputError
from tfidf_explain.read.matrix.in_memory import matrix_from
from tfidf_explain.read.matrix.model import ObservedMatrix


@dataclass(frozen=True)
class MatrixFunction:
    """A function that is given a list of documents and returns their weights."""

    function: Callable[[list[Any]], Any]

    @property
    def name(self) -> str:
        """What reports call it."""
        return f"<{str(getattr(self.function, '__name__', 'function')).strip('<>')}>"

    def run(self, documents: list[Any]) -> ObservedMatrix:
        """What it returns for these documents."""
        try:
            result = self.function(documents)
        except Exception as error:
            hint = "it is called once, with a list of all the documents"
            raise InputError(f"{self.name} failed on this corpus: {error!r}.", hint) from error
        try:
            return replace(matrix_from(result), name=self.name)
        except InputError as error:
            hint = "return a dict for each document, a DataFrame, or a matrix and its terms"
            raise InputError(
                f"what {self.name} returns is no matrix: {error.message}", hint
            ) from None
