"""The tokenizer argument of libraries that leave cutting the text to their caller."""

from __future__ import annotations

from tfidf_explain.formula.readers import Expected
from tfidf_explain.presets.preset import Argument

SPLIT = {"lowercase": False, "token_pattern": r"\S+"}
"""str.split(), with case kept."""

TRAP = (
    "It takes tokens. Text is cut here by str.split() with case kept: add lowercase=True to fold."
)


def tokenizer(*names: str) -> Argument:
    """The argument for a caller's tokenizer: None, str.split, or one of the library's own."""

    def reader(value: object) -> object:
        if value is None or value is str.split or value in names:
            return value
        choices = ", ".join(["None", *map(repr, names)])
        raise Expected(
            f"{choices} or str.split (for another, give the documents as lists of tokens)"
        )

    return Argument(None, reader)
