"""The errors that bad input ends in. The command line prints them and exits with 2."""

from __future__ import annotations

import difflib
from collections.abc import Iterable


class TfidfExplainError(ValueError):
    """Could not run. The message names the cause and the place; `hint` says what to try."""

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message, hint)
        self.message = message
        self.hint = hint

    def __str__(self) -> str:
        return f"{self.message}\nhelp: {self.hint}" if self.hint else self.message


class InputError(TfidfExplainError):
    """A file, a corpus or an option cannot be used."""


class FormulaError(TfidfExplainError):
    """A formula is malformed, not modelled, or refused by its own library on this corpus."""


class MissingExtraError(TfidfExplainError):
    """An optional dependency is not installed."""


def missing_extra(purpose: str, extra: str, requirement: str) -> MissingExtraError:
    """The error for a feature whose optional dependency is not installed."""
    return MissingExtraError(
        f"{purpose} needs the '{extra}' extra, which is not installed.",
        f"pip install '{requirement}'  (or, in a checkout: pip install '.[{extra}]')",
    )


def require_count(name: str, value: object) -> None:
    """Refuses an option's value unless it is a whole number of at least 1."""
    if isinstance(value, bool) or not isinstance(value, int) or value < 1:
        raise InputError(f"{name} must be a whole number of at least 1, not {value!r}.")


def suggest(word: str, known: Iterable[str]) -> str:
    """A hint for a name that is not known: the nearest one, or else all of them."""
    by_folded = {name.casefold(): name for name in known}
    near = difflib.get_close_matches(word.casefold()[:100], by_folded, n=1)
    if near:
        return f"did you mean {by_folded[near[0]]}?"
    return "choose from " + ", ".join(by_folded.values())
