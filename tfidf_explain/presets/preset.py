"""What a preset is: data, and a small function from its library's arguments to our parameters."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from types import SimpleNamespace
from typing import Any

from tfidf_explain.errors import FormulaError, suggest
from tfidf_explain.formula import readers
from tfidf_explain.formula.model import PARAMETERS, Formula, Origin, read_parameters
from tfidf_explain.formula.spelling import spell, spell_call

Arguments = SimpleNamespace
Setting = Mapping[str, Any]
"""Some of a library's arguments, with their values."""
Switch = tuple[Setting, ...]
"""Alternative settings of one or a few arguments, none of them the default."""

SUM_OF_WEIGHTS = {"query": "count", "similarity": "dot"}
"""How search engines score: a document's weights added up, once for each word of the query."""

EMPTY_VOCABULARY = "empty vocabulary"
EMPTY_DOCUMENT = "empty document"
CROSSED_DF_LIMITS = "crossed df limits"
INFINITE_IDF = "infinite idf"


@dataclass(frozen=True)
class Argument:
    """One of a library's own arguments."""

    default: Any
    reader: readers.Reader
    copies: str | None = None
    """The parameter whose value this argument takes as it is, if any."""


@dataclass(frozen=True)
class Settings:
    """The parameters that a preset's arguments stand for, with any notes and refusals."""

    parameters: Mapping[str, Any]
    refusals: Mapping[str, str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()


def choice(*values: object) -> Argument:
    """An argument with a few possible values, the first of them the default."""
    return Argument(values[0], readers.one_of(*values))


def flag(default: bool) -> Argument:
    """An argument that is True or False."""
    return Argument(default, readers.boolean)


def copy_of(parameter: str, default: object) -> Argument:
    """An argument that takes the values of one of our parameters."""
    return Argument(default, PARAMETERS[parameter].reader, copies=parameter)


def only(default: object, why: str) -> Argument:
    """An argument that a pasted call may hold at its default, and that we refuse otherwise."""

    def reader(value: object) -> object:
        if value != default:
            raise not_modelled(f"a value other than {default!r}", why)
        return default

    return Argument(default, reader)


def inert(default: object) -> Argument:
    """An argument that cannot change a weight, such as the name of an output column."""
    return Argument(default, lambda value: value)


def switch(name: str, *values: object) -> Switch:
    """A setting of one argument for each of these values."""
    return tuple({name: value} for value in values)


def not_modelled(what: str, why: str) -> FormulaError:
    """The error for something that the library does and we do not."""
    return FormulaError(f"{what} is not modelled: {why}.")


@dataclass(frozen=True)
class Preset:
    """A library or book: its arguments, and the formula that they stand for."""

    name: str
    library: str
    """The library or book, as it is called in a sentence."""
    summary: str
    checked: str
    """The version whose output it reproduces, or that the source was only read."""
    settings: Callable[[Arguments], Settings]
    arguments: Mapping[str, Argument] = field(default_factory=dict)
    switches: tuple[Switch, ...] = ()
    """The usual settings. `identify` tries them, and fixes are made of them."""
    unmodelled: Mapping[str, str] = field(default_factory=dict)
    """Real arguments that we refuse, each with the reason."""
    traps: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    positional: str | None = None
    is_book: bool = False
    data_arguments: Mapping[str, Setting] = field(default_factory=dict)
    """Arguments to which a pasted call passes its own variables, each with what that implies."""
    suggestions: Callable[[Formula], Iterable[Setting]] = lambda _: ()
    """Further settings that may bring the library nearer to a formula. Only advice tries them."""

    @cached_property
    def default(self) -> Formula:
        """The formula with no arguments."""
        return self.formula({})

    def formula(self, given: Mapping[str, Any]) -> Formula:
        """The formula of a call, which may mix the library's arguments and our parameters."""
        own = {name: value for name, value in given.items() if name in self.arguments}
        ours = {name: value for name, value in given.items() if name not in own}
        self._check_names(ours)
        settings = self._settings(own, ours)
        formula = Formula(**read_parameters(settings.parameters))
        if ours:
            self._check_conflicts(own, ours, formula)
            formula = formula.custom(**ours)
        shown = {name: getattr(formula, name) if name in ours else given[name] for name in given}
        first = [spell(shown.pop(self.positional))] if self.positional in shown else []
        origin = Origin(
            preset=self.name,
            text=spell_call(self.name, shown, first),
            values=formula.values(),
            arguments=dict(given),
            refusals={EMPTY_VOCABULARY: "", **settings.refusals},
            notes=settings.notes,
        )
        return formula.replace(origin=origin)

    @cached_property
    def _defaults(self) -> dict[str, Any]:
        return {
            name: readers.read(name, argument.default, argument.reader)
            for name, argument in self.arguments.items()
        }

    def _settings(self, own: Setting, ours: Setting) -> Settings:
        values = self._defaults | {
            name: readers.read(name, own[name], argument.reader)
            for name, argument in self.arguments.items()
            if name in own
        }
        return self.settings(Arguments(**values, given=own.keys(), parameters=ours.keys()))

    def _check_names(self, ours: Mapping[str, Any]) -> None:
        for name in ours:
            if name in self.unmodelled:
                raise not_modelled(f"{self.name}'s {name}", self.unmodelled[name])
            if name not in PARAMETERS:
                hint = suggest(name, [*self.arguments, *PARAMETERS])
                if hint.startswith("choose"):
                    hint = f"tfidf-explain formulas {self.name} lists its arguments"
                raise FormulaError(f"{self.name} has no argument called {name}.", hint)

    def _check_conflicts(
        self, own: Mapping[str, Any], ours: Mapping[str, Any], formula: Formula
    ) -> None:
        for parameter in ours:
            if own and getattr(formula, parameter) != getattr(self.default, parameter):
                raise FormulaError(
                    f"{parameter} is at odds with {', '.join(own)}, which already sets it.",
                    f"to override it, write custom({spell_call(self.name, own)}, {parameter}=...)",
                )
