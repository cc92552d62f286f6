"""Spells a formula in a library's own arguments, as nearly as they allow."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from tfidf_explain.errors import FormulaError
from tfidf_explain.formula.model import DEFAULTS, PARAMETERS, TOKENS, VOCABULARY, WEIGHTING, Formula
from tfidf_explain.formula.spelling import spell, written
from tfidf_explain.formula.values import TermList, is_opaque
from tfidf_explain.presets import find_preset
from tfidf_explain.presets.preset import Preset, Switch
from tfidf_explain.presets.preset import Setting as Setting


@dataclass(frozen=True)
class Call:
    """A library with some of its arguments set, and the formula that results."""

    preset: Preset
    formula: Formula

    @classmethod
    def of(cls, formula: Formula) -> Call:
        """The call that a formula starts from, without any of our own parameters."""
        assert formula.origin is not None
        preset, given = find_preset(formula.origin.preset), formula.origin.arguments
        if not given:
            return cls(preset, preset.default)
        return cls(preset, preset.formula({n: given[n] for n in given if n in preset.arguments}))

    @property
    def arguments(self) -> Setting:
        """The arguments that are written in the call."""
        assert self.formula.origin is not None
        return self.formula.origin.arguments

    def value(self, name: str) -> Any:
        """The value of an argument, written or not."""
        return self.arguments.get(name, self.preset.arguments[name].default)

    def setting(self, changes: Setting) -> Call | None:
        """The call with these arguments changed, or None if the library refuses them."""
        if not changes:
            return self
        formula = build(self.preset, {**self.arguments, **changes})
        return Call(self.preset, formula) if formula else None

    def changes_from(self, other: Call) -> Setting:
        """The arguments to change in another call of the library so as to get this one."""
        named = {**self.arguments, **other.arguments}
        return {n: self.value(n) for n in named if spell(self.value(n)) != spell(other.value(n))}

    def nearer(self, settings: Iterable[Setting], distance: Callable[[Formula], int]) -> Call:
        """The call with each of these settings that shortens the distance, taken in turn."""
        best, shortest = self, distance(self.formula)
        for setting in settings:
            tried = best.setting(setting) if shortest else None
            if tried and (length := distance(tried.formula)) < shortest:
                best, shortest = tried, length
        return best


def library_of(formula: Formula) -> Preset | None:
    """The library that computes this formula, or None for a book or a home-made weighting."""
    preset = find_preset(formula.origin.preset) if formula.origin else None
    if preset is None or preset.is_book or formula.origin is None:
        return None
    # Tokens can be prepared outside a library, but with another weighting it is no longer itself.
    ours = (formula.origin.arguments.keys() - preset.arguments.keys()) | formula.changes.keys()
    return None if any(PARAMETERS[name].stage == WEIGHTING for name in ours) else preset


def build(preset: Preset, arguments: Setting) -> Formula | None:
    """The formula of a call, without the arguments at their defaults. None if it is refused."""
    try:
        return preset.formula(
            {
                name: value
                for name, value in arguments.items()
                if name not in preset.arguments
                or name == preset.positional
                or spell(value) != spell(preset.arguments[name].default)
            }
        )
    except FormulaError:
        return None


def with_defaults(preset: Preset, switch: Switch) -> list[Setting]:
    """The default setting and then the switch's own, each naming all of its arguments."""
    default = {name: preset.arguments[name].default for setting in switch for name in setting}
    return [default, *({**default, **setting} for setting in switch)]


def merged(settings: Iterable[Setting]) -> Setting:
    """Several settings as one, in which the later ones win."""
    return {name: value for setting in settings for name, value in setting.items()}


def settings_towards(preset: Preset, target: Formula) -> list[Setting]:
    """Every setting that may bring a library nearer to a formula."""
    switches = (each for switch in preset.switches for each in with_defaults(preset, switch))
    return [*_values_of(preset, target), *switches]


def nearest_calls(side: Formula, target: Formula) -> list[Call]:
    """Calls of a side's library that count as nearly like the target as it can, one for each of
    its weightings. Those with the fewest parameters unlike the target's come first."""
    start = Call.of(side).formula
    return _nearest_calls(start, start.text, target)


@lru_cache(maxsize=16)
def _nearest_calls(side: Formula, text: str, target: Formula) -> list[Call]:
    start = Call.of(side)
    preset = start.preset
    weightings = _weighting_switches(preset.name)
    others = [
        setting
        for switch in preset.switches
        if switch not in weightings
        for setting in with_defaults(preset, switch)
    ]
    # A switch sets all of its arguments, which can undo a suggestion.
    settings = [*_values_of(preset, target), *others, *preset.suggestions(target)]
    start = start.nearer(settings, lambda formula: _counting_distance(formula, target))
    calls = [start]
    constants = copies_from(preset, target, target.values(WEIGHTING))
    suggested = [
        setting
        for setting in preset.suggestions(target)
        if (tried := start.setting(setting)) and _weighs_otherwise(tried.formula, start.formula)
    ]
    for combination in itertools.product(*(with_defaults(preset, each) for each in weightings)):
        switched = merged(combination)
        call = start.setting({**switched, **merged(constants)})
        if call is None and (call := start.setting(switched)):
            call = call.nearer(constants, lambda f: len(f.differences(target)))
        if call:
            calls += filter(None, [call, *map(call.setting, suggested)])
    return sorted(
        calls, key=lambda c: (len(c.formula.differences(target)), len(c.formula.differences(side)))
    )


def counting_differences(formula: Formula, target: Formula) -> list[str]:
    """The parameters of tokens and vocabulary in which two formulas differ."""
    return [name for name in formula.differences(target) if PARAMETERS[name].stage != WEIGHTING]


def respelled(base: Formula, changes: Mapping[str, Any]) -> Formula:
    """The formula with these changes, made through its library's arguments where it has any."""
    target = base.replace(**changes)
    if not target.changes or target.origin is None or any(map(is_opaque, target.values().values())):
        return target
    preset, wanted = find_preset(target.origin.preset), target.values()
    settings = [] if preset.is_book else copies_from(preset, target, target.changes)
    settings += [{"fit": list(target.fit)}] * (target.fit != DEFAULTS["fit"])
    start = Call(preset, target)
    call = start.nearer(settings, lambda formula: len(formula.replace(**wanted).changes))
    return call.formula.replace(**wanted)


def by_switches(formula: Formula) -> Formula:
    """The formula as a plain call of its library, if its weighting switches can make it one."""
    if not formula.changes or formula.origin is None:
        return formula
    preset, wanted = find_preset(formula.origin.preset), formula.values()
    settings = [setting for switch in _weighting_switches(preset.name) for setting in switch]
    call = Call(preset, formula).nearer(settings, lambda each: len(each.replace(**wanted).changes))
    spelled = call.formula.replace(**wanted)
    return formula if spelled.changes else spelled


@lru_cache
def _weighting_switches(name: str) -> list[Switch]:
    preset = find_preset(name)
    return [
        switch
        for switch in preset.switches
        if any(
            (tried := build(preset, setting)) and _weighs_otherwise(tried, preset.default)
            for setting in switch[:3]
        )
    ]


def _counting_distance(formula: Formula, target: Formula) -> int:
    """How far a formula's tokens and vocabulary are from the target's.

    A parameter that only the target reads counts too, or turning a step off would seem nearer.
    """
    return sum(
        target.reads(name) and (getattr(formula, name) != value or not formula.reads(name))
        for name, value in target.values(TOKENS, VOCABULARY).items()
    )


def _weighs_otherwise(formula: Formula, other: Formula) -> bool:
    return formula.values(WEIGHTING) != other.values(WEIGHTING)


def _values_of(preset: Preset, target: Formula) -> list[Setting]:
    """Settings made of the target's own values."""
    return [*copies_from(preset, target), *preset.suggestions(target)]


def copies_from(
    preset: Preset, target: Formula, parameters: Collection[str] = PARAMETERS
) -> list[Setting]:
    """A setting for each argument that can take the target's value of a parameter as it is."""
    return [
        {name: value}
        for name, argument in preset.arguments.items()
        if argument.copies and argument.copies in parameters and target.reads(argument.copies)
        for value in _spellings(getattr(target, argument.copies))
    ]


def _spellings(value: Any) -> list[Any]:
    """The ways to pass a value to a library: a stop list by its name, or else by its words."""
    if is_opaque(value):
        return []
    is_named = isinstance(value, TermList) and value.name
    return [written(value), list(value.terms)] if is_named else [written(value)]
