"""Numbers, names and lists, as the messages about explanations write them."""

from __future__ import annotations

from collections.abc import Iterable

from tfidf_explain.phrases import shortened

_LISTED = 3


def number(value: float) -> str:
    """With the digits that a float32 holds. A count keeps all of its own."""
    return f"{value:.0f}" if abs(value) < 1e15 and value % 1 == 0 else f"{value:.7g}"


def numbers(values: Iterable[float]) -> str:
    """One number, or those of each word of a phrase."""
    return "/".join(map(number, values))


def brief(text: str, width: int = 60) -> str:
    """A description or a term on one line, cut to fit in a message."""
    text = " ".join(text[: 4 * width].split()).removesuffix(":")
    return shortened(text, width)


def some(items: Iterable[str], separator: str = "; ") -> str:
    """The first few distinct items, and how many more there are."""
    distinct = list(dict.fromkeys(items))
    rest = [f"and {len(distinct) - _LISTED:,} more"] * (len(distinct) > _LISTED)
    return separator.join([*distinct[:_LISTED], *rest])
