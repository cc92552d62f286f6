"""What a library's own arguments can and cannot change."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from tfidf_explain.errors import FormulaError
from tfidf_explain.formula.model import DEFAULTS, PARAMETERS, WEIGHTING, Formula
from tfidf_explain.formula.spelling import spell, spell_parameter, written
from tfidf_explain.formula.values import TermList, is_opaque
from tfidf_explain.presets import find_preset
from tfidf_explain.presets.preset import Preset, Switch

Setting = Mapping[str, Any]


@dataclass(frozen=True)
class Wording:
    """How one library would be given the other side's value of a parameter."""

    library: str
    text: str
    has_switch: bool


def library_of(formula: Formula) -> Preset | None:
    preset = find_preset(formula.origin.preset) if formula.origin else None
    if preset is None or preset.is_book or formula.origin is None:
        return None
    # Tokens can be prepared outside a library, but with another weighting it is no longer itself.
    ours = (formula.origin.arguments.keys() - preset.arguments.keys()) | formula.changes.keys()
    return None if any(PARAMETERS[name].stage == WEIGHTING for name in ours) else preset


def spell_setting(setting: Setting) -> str:
    return ", ".join(f"{name}={spell(value)}" for name, value in setting.items())


def build(preset: Preset, arguments: Setting) -> Formula | None:
    """With the arguments that are at their defaults left out. None if the library refuses."""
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


def copies_from(preset: Preset, target: Formula) -> list[Setting]:
    return [
        {name: value}
        for name, argument in preset.arguments.items()
        if argument.copies and target.reads(argument.copies)
        for value in _spellings(getattr(target, argument.copies))
    ]


def limits_from(preset: Preset, target: Formula) -> list[Setting]:
    """Arguments that reach a limit of the target's without copying it. Some count a column more,
    for unknown terms."""
    return [
        {name: value}
        for limit in ("min_df", "max_features")
        if (wanted := getattr(target, limit)) and wanted != getattr(preset.default, limit)
        for name, argument in preset.arguments.items()
        if not argument.copies
        for value in (written(wanted), written(wanted) + 1)
        if (tried := build(preset, {name: value})) and getattr(tried, limit) == wanted
    ]


def _spellings(value: Any) -> list[Any]:
    """A library that does not know another's stop list by name can be given its words."""
    if is_opaque(value):
        return []
    is_named = isinstance(value, TermList) and value.name
    return [written(value), list(value.terms)] if is_named else [written(value)]


@lru_cache(maxsize=16)
def _one_change_away(side: Formula, text: str, target: Formula) -> list[tuple[Setting, Formula]]:
    preset = library_of(side)
    assert preset is not None and side.origin is not None
    given = side.origin.arguments
    now = {name: argument.default for name, argument in preset.arguments.items()} | dict(given)
    settings = [each for switch in preset.switches for each in with_defaults(preset, switch)]
    changed = [
        {name: value for name, value in setting.items() if spell(value) != spell(now[name])}
        for setting in (*settings, *copies_from(preset, target), *limits_from(preset, target))
    ]
    built = ((setting, build(preset, {**given, **setting})) for setting in changed if setting)
    return [(setting, formula) for setting, formula in built if formula]


def in_own_words(side: Formula, other: Formula, parameter: str) -> tuple[Wording, ...]:
    preset = library_of(side)
    if preset is None:
        return ()
    wanted = getattr(other, parameter)
    if parameter == "fit":
        return (Wording(preset.library, f"fit on {spell_parameter('fit', wanted)}", True),)
    if any(is_opaque(getattr(formula, parameter)) for formula in (side, other)):
        is_stored = parameter in ("vocabulary", "idf")
        return (Wording(preset.library, "learned at fit" if is_stored else "a function", False),)
    assert side.origin is not None
    as_built = build(
        preset, {n: v for n, v in side.origin.arguments.items() if n in preset.arguments}
    )
    if as_built and getattr(as_built, parameter) == wanted and as_built.reads(parameter):
        # The side departs from its own arguments, so no change to them is what mends it.
        is_fitted = side.origin.model is not None and parameter not in side.changes
        return (Wording(preset.library, "fit it again" if is_fitted else "as it comes", True),)
    reaching = [
        (len(side.differences(formula)), len(other.differences(formula)), spell_setting(setting))
        for setting, formula in _one_change_away(side, side.text, other)
        if getattr(formula, parameter) == wanted and formula.reads(parameter)
    ]
    if not reaching:
        return (Wording(preset.library, "no switch", False),)
    return (Wording(preset.library, min(reaching, key=lambda each: each[:2])[2], True),)


def respelled(base: Formula, changes: Mapping[str, Any]) -> Formula:
    """With these changes, made through the library's own arguments where it has any."""
    target = base.replace(**changes)
    if not target.changes or target.origin is None or any(map(is_opaque, target.values().values())):
        return target
    preset, arguments = find_preset(target.origin.preset), dict(target.origin.arguments)
    settings: list[Setting] = [] if preset.is_book else copies_from(preset, target)
    settings += [{"fit": list(target.fit)}] * (target.fit != DEFAULTS["fit"])
    wanted = target.values()
    for setting in settings:
        [name] = setting
        if (preset.arguments[name].copies if name in preset.arguments else name) in target.changes:
            built = build(preset, {**arguments, **setting})
            if built and len(built.replace(**wanted).changes) < len(target.changes):
                arguments, target = {**arguments, **setting}, built.replace(**wanted)
    return target
