"""Says, for each cause, what would give one library the other side's value."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import combinations

import numpy as np

from tfidf_explain.compare.advice import library_called
from tfidf_explain.compare.advice.library import IN_YOUR_TOKENS, OF_WEIGHTING
from tfidf_explain.formula import variables
from tfidf_explain.formula.expression import Expression
from tfidf_explain.formula.model import PARAMETERS, SCORING, Formula
from tfidf_explain.formula.spelling import spell_parameter
from tfidf_explain.formula.values import is_opaque
from tfidf_explain.presets.arguments import (
    Call,
    Setting,
    library_of,
    merged,
    nearest_calls,
    settings_towards,
)
from tfidf_explain.weighting.arithmetic import evaluate

NO_SWITCH = "no switch"
_MOST_ARGUMENTS = 3  # that one parameter can need, as tm's weighting, spec and pivot
# Values of every variable at which two spellings of one expression are compared.
_POINTS = {
    name: np.array([3.1, 17.3, 5.9]) * (1 + place / 7) * (50 if name == "N" else 1)
    for place, name in enumerate(variables.MEANINGS)
}


@dataclass(frozen=True)
class Wording:
    """What would give one library the other side's value of a parameter."""

    library: str
    setting: str
    """In the library's language. Empty where nothing is known either way."""
    has_switch: bool
    also_changes: tuple[str, ...] = ()
    """Parameters that this setting also changes, and not to the other side's values."""
    needs: tuple[str, ...] = ()
    """Parameters that are no cause, but must change too for the library to agree."""
    is_forward: bool = True
    """Whether the library is the side that the walk starts from."""

    @property
    def caveat(self) -> str:
        """What else to know before making the setting."""
        parts = [f"also changes {', '.join(self.also_changes)}"] * bool(self.also_changes)
        return "; ".join(parts + [f"needs {', '.join(self.needs)} too"] * bool(self.needs))

    @property
    def text(self) -> str:
        """The setting with its caveat."""
        return f"{self.setting} ({self.caveat})" if self.caveat else self.setting


def in_own_words(side: Formula, other: Formula, causes: Sequence[str]) -> dict[str, Wording]:
    """A wording for each cause, if the side is a library. No two of them conflict."""
    preset = library_of(side)
    if preset is None or not causes:
        return {}
    library, start = library_called(preset.name), Call.of(side)
    wordings = {name: w for name in causes if (w := _not_by_arguments(start, side, other, name))}
    left = [name for name in causes if name not in wordings]
    settings, conflicting = _settings(start, other, left)
    if any(name in OF_WEIGHTING and name in library.means for name in left - settings.keys()):
        # One cause needs a function, and these arguments would make the library ignore it.
        overridden = {n for n, s in settings.items() if s.keys() & set(library.overriding)}
        settings = {name: settings[name] for name in settings.keys() - overridden}
    for name in left:
        if name in settings and (call := start.setting(settings[name])):
            together = start.setting(merged(settings.values())) or call
            harm = tuple(
                each
                for each in call.formula.differences(start.formula)
                if other.reads(each) and not _has_value(together.formula, other, each)
            )
            wordings[name] = Wording(
                preset.library, library.spell(settings[name], together), True, harm
            )
        elif not (wording := _by_means(start, other, name)).setting:
            is_lacking = name in library.closed and name not in conflicting
            wordings[name] = replace(wording, setting=NO_SWITCH * is_lacking)
        else:
            wordings[name] = wording
    return wordings


def _by_means(start: Call, other: Formula, name: str) -> Wording:
    means = library_called(start.preset.name).means.get(name)
    text = (means(other) if callable(means) else means) or ""
    return Wording(start.preset.library, text, text not in ("", IN_YOUR_TOKENS))


def _not_by_arguments(start: Call, side: Formula, other: Formula, name: str) -> Wording | None:
    library = start.preset.library
    if name == "fit":
        return Wording(library, f"fit on {spell_parameter('fit', other.fit)}", True)
    if any(is_opaque(getattr(formula, name)) for formula in (side, other)):
        return Wording(
            library, "learned at fit" if name in ("vocabulary", "idf") else "a function", False
        )
    if PARAMETERS[name].stage == SCORING and (wording := _by_means(start, other, name)).setting:
        return wording
    if start.formula.reads(name) and getattr(start.formula, name) == getattr(other, name):
        # The side departs from its own arguments, so no change to them is what mends it.
        is_fitted = side.origin and side.origin.model is not None and name not in side.changes
        return Wording(library, "fit it again" if is_fitted else "drop your own step", True)
    return None


def _settings(
    start: Call, other: Formula, names: Sequence[str]
) -> tuple[dict[str, Setting], set[str]]:
    """The arguments for each parameter, and the parameters whose arguments another one took."""
    if not names:
        return {}, set()
    calls = nearest_calls(start.formula, other)
    best = max(calls, key=lambda call: sum(_has_value(call.formula, other, n) for n in names))
    found = {n: _fewest(start, best, other, n) for n in names if _has_value(best.formula, other, n)}
    conflicting = set()
    unreached = [name for name in names if name not in found]
    if not OF_WEIGHTING.issuperset(unreached):  # every weighting is among the calls already
        calls = [*calls, *filter(None, map(start.setting, settings_towards(start.preset, other)))]
    for name in unreached:
        for call in (each for each in calls if _has_value(each.formula, other, name)):
            setting, taken = _fewest(start, call, other, name), merged(found.values())
            is_free = all(taken.get(argument, v) == v for argument, v in setting.items())
            together = start.setting({**taken, **setting}) if is_free else None
            if together and all(_has_value(together.formula, other, n) for n in (*found, name)):
                found[name] = setting
                break
            conflicting.add(name)
    return {name: setting for name, setting in found.items() if setting}, conflicting | {*found}


def _fewest(start: Call, call: Call, other: Formula, name: str) -> Setting:
    """Those of a call's changes that give this one parameter its value, and spoil no other."""
    changes = call.changes_from(start)
    allowed = {*start.formula.differences(other), *call.formula.differences(other)}
    for size in range(1, min(len(changes), _MOST_ARGUMENTS + 1)):
        for some in map(dict, combinations(changes.items(), size)):
            tried = start.setting(some)
            is_harmless = tried and allowed.issuperset(tried.formula.differences(other))
            if tried and is_harmless and _has_value(tried.formula, other, name):
                return some
    return changes


def _has_value(formula: Formula, other: Formula, name: str) -> bool:
    ours, theirs = getattr(formula, name), getattr(other, name)
    if ours == theirs or not (isinstance(ours, Expression) and isinstance(theirs, Expression)):
        return bool(ours == theirs) and formula.reads(name)
    # Two spellings may be one function, as when an idf has its + 1 inside.
    offsets = {0.0, formula.idf_offset - other.idf_offset} if name == "idf" else {0.0}
    return any(_is_one_function(ours, theirs, formula.log_base, offset) for offset in offsets)


@lru_cache(maxsize=256)
def _is_one_function(ours: Expression, theirs: Expression, log_base: float, offset: float) -> bool:
    if ours.names != theirs.names:
        return False
    a, b = (evaluate(each, _POINTS.__getitem__, log_base) for each in (ours, theirs))
    return bool(np.allclose(a + offset, b, rtol=1e-12, atol=0))
