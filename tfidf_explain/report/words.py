"""Numbers, counts, names and commands, as reports write them."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise

from tfidf_explain.formula.model import Formula
from tfidf_explain.models.saved import is_saved_model
from tfidf_explain.phrases import counted
from tfidf_explain.report.blocks import Span
from tfidf_explain.report.escaping import shell_word
from tfidf_explain.weighting.summary import CorpusSummary

DECIMALS = 6
_TYPED_CHARACTERS = 4000  # a command with more text would bury the report
_DIGITS = "0123456789."


def number(value: float, decimals: int = DECIMALS) -> str:
    """A whole number bare, and any other to these decimals, or more if it is small."""
    if not math.isfinite(value):
        return str(value)
    if math.isclose(value, round(value), rel_tol=1e-15) and abs(value) < 1e15:
        return str(round(value))
    if abs(value) >= 1e15 or abs(value) < 1e-4:
        return f"{value:.{decimals - 1}e}"
    return f"{value:.{decimals + max(0, -2 - math.floor(math.log10(abs(value))))}f}"


def decimals_for(values: Iterable[float]) -> int:
    """The fewest decimals at which unequal numbers look unequal."""
    ordered = sorted(value for value in values if math.isfinite(value))
    pairs = [(a, b) for a, b in pairwise(ordered) if not math.isclose(a, b, rel_tol=1e-13)]
    return next(
        (d for d in range(DECIMALS, 17) if all(number(a, d) != number(b, d) for a, b in pairs)), 17
    )


def rough(value: float) -> str:
    """A number to three significant digits."""
    return f"{value:.3g}"


def factor(value: float) -> str:
    """A ratio to four significant digits, or more where those would pass for 1."""
    is_one = math.isclose(value, 1, rel_tol=1e-7)
    texts = (f"{value:.{digits}g}" for digits in range(4, 17))
    return next(
        text for text in texts if is_one or (text != "1" and "e+" not in text) or value > 1e15
    )


def percent(share: float) -> str:
    """A share as a percentage, which is 0% or 100% only if it is exactly that."""
    if 0 < share < 0.005 or 0.995 <= share < 1:
        return "<1%" if share < 0.5 else ">99%"
    return f"{share:.0%}"


def clipped(text: str, width: int) -> str:
    """The text cut to a width, never inside a number, which would read as another."""
    if len(text) <= width:
        return text
    kept = text[: width - 1]
    return ((text[width - 1] in _DIGITS and kept.rstrip(_DIGITS)) or kept) + "…"


def term(text: str) -> Span:
    """A term, in quotes where its edges would be lost in a sentence."""
    is_bare = text == text.strip().strip(",.;:") and any(map(str.isalnum, text))
    return Span(clipped(text, 60) if is_bare else f'"{clipped(text, 60)}"', "term")


def quoted(text: str) -> Span:
    """A term in quotes, for a sentence in which a word like "the" would pass for grammar."""
    return Span(f'"{clipped(text, 60)}"', "term")


def document(doc: int, own_id: str | None = None) -> str:
    """A document by its number, and by its own id if it has one."""
    return f"document {doc}" + (
        f" ({clipped(own_id, 60)})" if own_id not in (None, str(doc)) else ""
    )


def labels_for(sides: Sequence[Formula | str], width: int = 30) -> list[str]:
    """Each side by its name. One too long for a column goes by its preset's name, or a letter."""
    presets = [s.origin.preset if isinstance(s, Formula) and s.origin else None for s in sides]
    labels = []
    for place, (side, preset) in enumerate(zip(sides, presets, strict=True)):
        has_namesake = any(str(other) == str(side) and other != side for other in sides)
        if len(str(side)) <= width and not has_namesake:
            labels.append(str(side))
        elif preset and presets.count(preset) == 1:
            labels.append(f"{preset}(…)")
        else:
            labels.append(chr(ord("A") + place % 26))
    return labels


def command(name: str, corpus: CorpusSummary, *sides: object, **keywords: object) -> str:
    """The command line for a call of the API's function `name` on the same corpus."""
    words = [name, *_corpus_words(corpus), *map(str, sides), *_flags(keywords)]
    given = (*sides, *(each for value in keywords.values() for each in _each(value)))
    is_pickle = any(isinstance(each, Formula) and is_saved_model(each.text) for each in given)
    return " ".join(["tfidf-explain", *map(shell_word, words), *["--trust-pickle"] * is_pickle])


def _corpus_words(corpus: CorpusSummary) -> Iterator[str]:
    """The arguments that give the same documents, with CORPUS for those that cannot be typed."""
    texts, path = corpus.texts, corpus.path or "CORPUS"
    can_be_typed = all(isinstance(text, str) and "\0" not in text for text in texts)
    if can_be_typed and 0 < len(" ".join(texts)) <= _TYPED_CHARACTERS:
        yield from _flags({"text": texts})
    else:
        yield from ["--counts"] * corpus.is_counts
        yield f"./{path}" if path[0] == "-" else path
    collection = {"n_docs": corpus.given_n_docs, "avg_length": corpus.given_avg_length}
    yield from _flags(collection | vars(corpus.options))


def _each(value: object) -> Sequence[object]:
    return value if isinstance(value, list | tuple) else [value]


def _flags(keywords: Mapping[str, object]) -> Iterator[str]:
    for keyword, value in keywords.items():
        for each in () if value is None or value is False else _each(value):
            yield "-f" if keyword == "formula" else f"--{keyword.replace('_', '-')}"
            if each is not True:
                yield str(each)


def what_was_read(corpus: CorpusSummary) -> str:
    """A sentence on how many documents were read, and any guesses made in reading."""
    line = f"Read {counted(corpus.documents, 'document')} from {corpus.name}"
    if corpus.skipped:
        blank = "blank line" if corpus.line_word == "line" else f"empty {corpus.line_word}"
        line += f", and skipped {counted(corpus.skipped, blank)} (--keep-blank counts them in N)"
    return " ".join([f"{line}.", *corpus.notes])
