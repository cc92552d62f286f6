"""What every result says about its input."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from tfidf_explain.formula.model import Formula
from tfidf_explain.formula.values import readable_names
from tfidf_explain.weighting.evaluator import Evaluator


def for_display(default: Any = dataclasses.MISSING) -> Any:
    """A field of a result that reports use and that JSON leaves out."""
    return field(default=default, metadata={"json": False}, repr=False)


@dataclass(frozen=True)
class CorpusSummary:
    name: str
    documents: int
    skipped: int
    notes: tuple[str, ...]
    line_word: str = for_display()
    arguments: tuple[str, ...] = for_display()
    """What names this corpus on a command line."""

    @classmethod
    def of(cls, evaluator: Evaluator) -> CorpusSummary:
        corpus, extent = evaluator.survey.corpus, evaluator.survey.extent
        path = corpus.path and corpus.name
        arguments = [f"./{path}" if path and path.startswith("-") else path or "CORPUS"]
        if corpus.is_counts:
            arguments.insert(0, "--counts")
            arguments += ["--n-docs", str(corpus.given_n_docs)] if corpus.given_n_docs else []
        for name, value in dataclasses.asdict(corpus.options).items():
            if value:
                arguments += [f"--{name.replace('_', '-')}", *[value] * (value is not True)]
        return cls(
            readable_names(corpus.name),
            extent.documents,
            extent.skipped,
            tuple(map(readable_names, corpus.notes)),
            corpus.line_word,
            tuple(map(readable_names, arguments)),
        )


def notes_on(evaluator: Evaluator, formulas: Iterable[Formula]) -> tuple[str, ...]:
    notes: list[str] = []
    for formula in formulas:
        notes += formula.origin.notes if formula.origin else ()
        if not evaluator.vocabulary(formula).size:
            notes.append(f"{formula} leaves an empty vocabulary, so every weight is 0.")
    return tuple(dict.fromkeys(notes))
