"""The symbols and the books that a report mentions, each explained once."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from tfidf_explain.formula.model import Formula
from tfidf_explain.formula.variables import MEANINGS
from tfidf_explain.presets import find_preset
from tfidf_explain.report.blocks import Block, Inline, Paragraph, Span

_BASICS = (
    "tf (term frequency) comes from the term's count in the document. idf (inverse document "
    "frequency) comes from df, how many of the N documents hold the term."
)
_PLAINER = {
    "l2": "(L2) is a vector's length: the square root of the sum of its squares",
    "l1": "(L1) is the sum of a document's raw weights, without their signs",
    "length": "is how many tokens (usually words) the document has",
    "avg_length": "is the mean length of the documents",
    "distinct": "is how many different terms the document has",
    "avg_distinct": "is the mean number of different terms in a document",
    "max_count": "is the count of the document's commonest term",
    "k1": "sets how long repeats of a term keep adding weight",
    "b": "sets how much a long document is marked down",
    "mean_count": "is the mean count of the document's terms",
}


def glossary(formulas: Sequence[Formula], also: Sequence[str] = ()) -> Iterator[Block]:
    """A paragraph on the symbols that these formulas use, `also` those named, and any book."""
    line: list[Inline] = [Span(_BASICS, "faint")]
    for name, meaning in MEANINGS.items():
        is_used = name in also or any(each.uses(name) for each in formulas)
        if is_used and name not in ("count", "df", "N"):
            line.append(Span(f" {name} {_PLAINER.get(name, f'is {meaning}')}.", "faint"))
    yield Paragraph([*line, *books(formulas)])


def books(formulas: Sequence[Formula]) -> list[Inline]:
    """A sentence, after a space, that says which book each such formula is from."""
    names = dict.fromkeys(each.origin.preset for each in formulas if each.origin)
    presets = [find_preset(name) for name in names]
    sentences: list[list[Inline]] = [
        [Span(each.name, "formula"), Span(f" follows {_uncapitalised(each.summary)}.", "faint")]
        for each in presets
        if each.is_book
    ]
    return [part for sentence in sentences for part in (" ", *sentence)]


def _uncapitalised(summary: str) -> str:
    return "the" + summary[3:] if summary.startswith("The ") else summary
