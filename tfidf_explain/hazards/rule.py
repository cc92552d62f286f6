"""The types that define a rule, and those that it returns."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from tfidf_explain.hazards.subject import DocumentBatch, Hits, Subject
from tfidf_explain.phrases import shortened

ERROR, NOTE = "error", "note"
EXAMPLES = 5
LONGEST_EXAMPLE = 40


@dataclass(frozen=True)
class Claim:
    """The message of a hazard's finding, with its examples and its fix."""

    message: str
    """Continues "Under sklearn, ..."."""
    examples: Sequence[str]
    fix: str
    parameters: Mapping[str, Any] = field(default_factory=dict)
    """The parameters that carry out the fix."""


@dataclass(frozen=True)
class Hazard:
    """A rule, made ready for one formula on one corpus."""

    spot: Callable[[DocumentBatch], Hits]
    claim: Callable[[list[str], frozenset[str]], Claim]
    """Given the words hit in the first few documents, and the clues from all of them."""
    is_in_settings: bool = False
    """Whether the settings are at fault, however little of this corpus they touch."""
    fails_above: float | None = None
    """The share of the documents that makes it an error, where the text touched does not count."""


@dataclass(frozen=True)
class Rule:
    """A name that findings can have, with its severity and explanation."""

    name: str
    severity: str
    summary: str
    explanation: str
    fix: str
    inspect: Callable[[Subject], Hazard | None] | None = None
    """None for a rule that is not a hazard, and so cannot be selected or ignored."""


def rule(
    name: str, severity: str, summary: str, explanation: str, fix: str
) -> Callable[[Callable[[Subject], Hazard | None]], Rule]:
    """A decorator that makes a rule of the function which looks for its hazard."""
    return lambda inspect: Rule(name, severity, summary, explanation, fix, inspect)


def quoted(words: Sequence[str]) -> str:
    """The first few words, in quotation marks."""
    return ", ".join(f'"{shortened(word, LONGEST_EXAMPLE)}"' for word in words[:EXAMPLES])
