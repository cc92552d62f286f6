"""Causes in plain words: named in a report's opening, and each given a sentence."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from tfidf_explain.compare.proof import Cause
from tfidf_explain.formula.model import PARAMETERS, TOKENS, VOCABULARY
from tfidf_explain.formula.values import Cut, Source
from tfidf_explain.phrases import counted
from tfidf_explain.report import meanings
from tfidf_explain.report.blocks import Block, Inline, Line, Span, Table, listing

_NAMED_VALUES = {each.name: each.value for each in (*Cut, *Source)}


def named(causes: Sequence[Cause], largest: str | None = None, moved: str = "it") -> list[Inline]:
    """A sentence or two: how many causes, which, and which of them moves the value most."""
    if len(causes) == 1:
        return ["One parameter causes it: ", *_glossed(causes[0]), "."]
    how_many = counted(len(causes), "parameter", in_words=True).capitalize()
    line = [f"{how_many} cause it: ", *listing(Span(c.parameter, "code") for c in causes), "."]
    for cause in causes:
        if cause.parameter == largest:
            line += [" Of these, ", *_glossed(cause), f" moves {moved} most."]
    return line


def described(causes: Sequence[Cause]) -> Iterator[Block]:
    """A table of what each cause does, with the meaning of any value that is a bare name."""
    rows: list[list[Line]] = []
    for cause in {each.parameter: each for each in causes if each.parameter in PARAMETERS}.values():
        line: list[Inline] = [meanings.sentence(cause.parameter)]
        for value in (cause.before, cause.after):
            if value in _NAMED_VALUES:
                line += [" ", Span(value, "code"), f" means: {_NAMED_VALUES[value]}."]
        rows.append([Span(cause.parameter, "code"), line])
    if rows:
        yield Table(["cause", "what it does"], rows)


def is_of_terms(causes: Sequence[Cause]) -> bool:
    """Whether any cause concerns which terms there are, rather than how they are weighted."""
    stages = (PARAMETERS[c.parameter].stage for c in causes if c.parameter in PARAMETERS)
    return any(stage in (TOKENS, VOCABULARY) for stage in stages)


def _glossed(cause: Cause) -> list[Inline]:
    name = Span(cause.parameter, "code")
    if cause.parameter not in PARAMETERS:  # a slip in someone's own code
        return [name]
    return [name, f" ({meanings.phrase(cause.parameter, cause.before, cause.after)})"]
