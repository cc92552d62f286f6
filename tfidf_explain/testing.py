"""An assertion for users' own test suites."""

from __future__ import annotations

from typing import Any

from tfidf_explain.api.diff import diff
from tfidf_explain.api.inputs import CorpusLike
from tfidf_explain.api.keywords import naming_keywords


@naming_keywords
def assert_same_weights(
    corpus: CorpusLike | None = None, a: Any = None, b: Any = None, **keywords: Any
) -> None:
    """Fails, with the causes, unless both sides give the same weights. Takes what `diff` takes."""
    __tracebackhide__ = True
    result = diff(corpus, a, b, **keywords)
    if not result.equal:
        raise AssertionError(str(result))
    if not result.cells_compared:
        raise AssertionError(f"nothing was compared: {result.a} and {result.b} list no cells.")
