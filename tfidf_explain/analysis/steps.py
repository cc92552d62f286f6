"""The steps of text analysis, and the order in which a formula runs them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from tfidf_explain.formula.values import Callback

_CHANGE_TEXT = (
    *("cleaner", "unicode_form", "lowercase", "strip_accents", "preprocessor", "delete_pattern"),
)
_CUT = ("analyzer", "token_pattern")


@dataclass(frozen=True)
class Step:
    """One step of analysis, named after the parameter that sets it."""

    parameter: str
    value: Any
    detail: Any = None
    """What another parameter adds: a length's unit, or how n-grams are made."""

    @property
    def changes_text(self) -> bool:
        """Whether it rewrites a string, which may be a whole document or one token."""
        return self.parameter in _CHANGE_TEXT

    @property
    def cuts(self) -> bool:
        """Whether it is the step that turns text into tokens."""
        return self.parameter in _CUT

    @property
    def is_callback(self) -> bool:
        """Whether it calls a function of the user's own."""
        return isinstance(self.value, Callback)


def steps_of(values: Mapping[str, Any]) -> tuple[Step, ...]:
    """The chain that a formula's token parameters spell."""
    usual = _in_usual_order(values)
    by_name = {step.parameter: step for step in usual}
    named = [by_name[name] for name in values["order"] if name in by_name]
    moved = iter(named)
    return _cut_in_time([next(moved) if step in named else step for step in usual], named)


def _in_usual_order(values: Mapping[str, Any]) -> list[Step]:
    def steps(*names: str, detail: Any = None) -> list[Step]:
        return [Step(name, values[name], detail) for name in names if values.get(name)]

    kind, sizes = values["analyzer"], values["ngram_range"]
    case, accents = steps("lowercase"), steps("strip_accents")
    late_case = case * (values["lowercase"] == "each_token")
    case = [] if late_case else case
    folding = accents + case if values["strip_accents"] == "unicode_first" else case + accents
    if isinstance(kind, Callback):  # as in scikit-learn, the user's function replaces the rest
        before = steps("cleaner", "unicode_form", "delete_pattern")
        return [*before, Step("analyzer", kind), *steps("stem")]
    before = steps("cleaner", "unicode_form") + (steps("preprocessor") or folding)
    before += steps("delete_pattern")
    if kind == "char_wb":
        return [*before, Step("analyzer", kind, sizes), *late_case]
    if kind == "char":
        return [*before, Step("analyzer", kind), *late_case, Step("ngram_range", sizes, "")]
    return [
        *before,
        Step("token_pattern", values["token_pattern"]),
        *late_case,
        *steps("min_length", "max_length", detail=values["length_unit"]),
        *steps("stop_words", "stem"),
        *[Step("ngram_range", sizes, " ")] * (sizes != (1, 1)),
    ]


def _cut_in_time(steps: Sequence[Step], named: Sequence[Step]) -> tuple[Step, ...]:
    """A step that needs tokens waits for the cut, and so do those that were to follow it."""
    cut = next(place for place, step in enumerate(steps) if step.cuts)
    early = next(place for place, step in enumerate(steps) if not step.changes_text)
    waiting = [step for step in steps[early:cut] if step in named or not step.changes_text]
    before = [step for step in steps[:cut] if step not in waiting]
    return (*before, steps[cut], *waiting, *steps[cut + 1 :])
