"""Numbers, counts, names and commands, as reports write them."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise

from tfidf_explain.formula.model import Formula
from tfidf_explain.models.saved import is_saved_model
from tfidf_explain.report.blocks import Span
from tfidf_explain.report.escaping import shell_word
from tfidf_explain.weighting.summary import CorpusSummary

DECIMALS = 6
_DIGITS = "0123456789."
_SMALL_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


def number(value: float, decimals: int = DECIMALS) -> str:
    if not math.isfinite(value):
        return str(value)
    if value == int(value) and abs(value) < 1e15:
        return str(int(value))
    if abs(value) >= 1e15 or abs(value) < 1e-4:
        return f"{value:.{decimals - 1}e}"
    return f"{value:.{decimals + max(0, -2 - math.floor(math.log10(abs(value))))}f}"


def decimals_for(values: Iterable[float]) -> int:
    """Enough that unequal numbers look unequal."""
    ordered = sorted(value for value in values if math.isfinite(value))
    pairs = [(a, b) for a, b in pairwise(ordered) if not math.isclose(a, b, rel_tol=1e-13)]
    return next(
        (d for d in range(DECIMALS, 17) if all(number(a, d) != number(b, d) for a, b in pairs)), 17
    )


def rough(value: float) -> str:
    return f"{value:.3g}"


def percent(share: float) -> str:
    if 0 < share < 0.005 or 0.995 <= share < 1:
        return "<1%" if share < 0.5 else ">99%"
    return f"{share:.0%}"


def counted(how_many: int, noun: str, in_words: bool = False) -> str:
    amount = _SMALL_NUMBERS[how_many] if in_words and how_many < 10 else f"{how_many:,}"
    return f"{amount} {noun}{'s' * (how_many != 1)}"


def clipped(text: str, width: int) -> str:
    """Part of a number would read as another number, so it goes whole."""
    if len(text) <= width:
        return text
    kept = text[: width - 1]
    return ((text[width - 1] in _DIGITS and kept.rstrip(_DIGITS)) or kept) + "…"


def term(text: str) -> Span:
    """In quotes where its edges would be lost in a sentence."""
    is_bare = text == text.strip().strip(",.;:") and any(map(str.isalnum, text))
    return Span(clipped(text, 60) if is_bare else f'"{clipped(text, 60)}"', "term")


def document(doc: int, own_id: str | None = None) -> str:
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
    path = corpus.path or "CORPUS"
    words = [name, *["--counts"] * corpus.is_counts, f"./{path}" if path[0] == "-" else path]
    words += _flags({"n_docs": corpus.given_n_docs, **vars(corpus.options)})
    words += [*map(str, sides), *_flags(keywords)]
    given = (*sides, *(each for value in keywords.values() for each in _each(value)))
    is_pickle = any(isinstance(each, Formula) and is_saved_model(each.text) for each in given)
    return " ".join(["tfidf-explain", *map(shell_word, words), *["--trust-pickle"] * is_pickle])


def _each(value: object) -> Sequence[object]:
    return value if isinstance(value, list | tuple) else [value]


def _flags(keywords: Mapping[str, object]) -> Iterator[str]:
    for keyword, value in keywords.items():
        for each in () if value is None or value is False else _each(value):
            yield "-f" if keyword == "formula" else f"--{keyword.replace('_', '-')}"
            if each is not True:
                yield str(each)


def what_was_read(corpus: CorpusSummary) -> str:
    line = f"Read {counted(corpus.documents, 'document')} from {corpus.name}"
    if corpus.skipped:
        blank = "blank line" if corpus.line_word == "line" else f"empty {corpus.line_word}"
        line += f", and skipped {counted(corpus.skipped, blank)} (--keep-blank counts them in N)"
    return " ".join([f"{line}.", *corpus.notes])
