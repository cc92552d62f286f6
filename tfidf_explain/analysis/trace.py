"""What each step of an analyzer does to a word, recorded by running the chain on it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from tfidf_explain.analysis.analyzer import Analyzer
from tfidf_explain.analysis.chain import Chain, State
from tfidf_explain.analysis.pieces import SplitBatch
from tfidf_explain.analysis.steps import Step
from tfidf_explain.analysis.tokenizers import Tokens
from tfidf_explain.read.corpus.documents import Document, batch_of

Content = str | tuple[str, ...]
"""A text, or the tokens that the user gave."""


@dataclass(frozen=True)
class StepOutput:
    """What one step left of a text: its tokens or, before the cut, the text as the only item."""

    step: Step
    tokens: tuple[str, ...]

    @property
    def parameter(self) -> str:
        """The name of the step."""
        return self.step.parameter


@dataclass(frozen=True)
class Trace:
    """A word's way through the steps of an analyzer."""

    word: str
    outputs: tuple[StepOutput, ...]

    @property
    def terms(self) -> tuple[str, ...]:
        """What is counted in the end."""
        return self.outputs[-1].tokens if self.outputs else (self.word,)

    @property
    def changes(self) -> tuple[StepOutput, ...]:
        """The outputs of the steps that changed or dropped anything."""
        before = [(self.word,), *(output.tokens for output in self.outputs)]
        return tuple(o for o, was in zip(self.outputs, before, strict=False) if o.tokens != was)

    @property
    def dropped_by(self) -> Step | None:
        """The step after which nothing was left, if there is one."""
        return None if self.terms or not self.changes else self.changes[-1].step


def chain_of(contents: Sequence[Content]) -> Chain:
    """A chain over a few texts, each as a document of its own."""
    return Chain(SplitBatch(batch_of([Document(1, content, "", 1) for content in contents])))


def trace(analyzer: Analyzer, contents: Sequence[Content]) -> list[Trace]:
    """The trace of each of these words or texts, analyzed on its own."""
    steps = [(step, _lists(state)) for step, state in chain_of(contents).outputs(analyzer)]
    return [
        Trace(
            content if isinstance(content, str) else " ".join(content),
            tuple(StepOutput(step, tuple(lists[place])) for step, lists in steps),
        )
        for place, content in enumerate(contents)
    ]


def _lists(state: State) -> list[list[str]]:
    if isinstance(state, Tokens):
        return state.lists()
    if isinstance(state, list):
        return [list(map(str, each)) if isinstance(each, list) else [str(each)] for each in state]
    return [[text] * bool(text) for text in state.to_pylist()]
