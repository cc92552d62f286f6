"""What advice needs to know of a library, beyond the arguments in its preset."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field

from tfidf_explain.formula.model import PARAMETERS, TOKENS, WEIGHTING, Formula
from tfidf_explain.formula.spelling import spell
from tfidf_explain.presets.arguments import Call, Setting

Program = Callable[[Call, Formula], str | None]
Means = str | Callable[[Formula], str | None]

OF_TOKENS = frozenset(name for name, each in PARAMETERS.items() if each.stage == TOKENS)
OF_WEIGHTING = frozenset(name for name, each in PARAMETERS.items() if each.stage == WEIGHTING)
IN_YOUR_TOKENS = "in your tokens"

_WIDTH = 76


def keywords(setting: Setting) -> list[str]:
    """The arguments as Python's `name=value` texts."""
    return [f"{name}={spell(value)}" for name, value in setting.items()]


@dataclass(frozen=True)
class Library:
    """A library's language, what it offers besides plain arguments, and what it lacks."""

    language: str
    program: Program
    """Code that makes the call and gives the formula's numbers, or None if none is known. Where
    the two differ, the code does the rest by other means."""
    means: Mapping[str, Means] = field(default_factory=dict)
    """For a parameter that no plain argument reaches, what in the library does."""
    closed: Collection[str] = ()
    """Parameters for which the preset has every argument that the library's source has. Only of
    these is it ever said that there is no switch."""
    overriding: Collection[str] = ()
    """Arguments under which the library ignores its `means` of weighting."""
    spell: Callable[[Setting, Call], str] = lambda setting, _: ", ".join(keywords(setting))
    """Some arguments of a call, in the library's language."""


def as_called(write: Callable[[Call], str | None]) -> Program:
    """The program of a library that is given nothing but its arguments."""
    return lambda call, wanted: None if call.formula.differences(wanted) else write(call)


def among(call: Call, names: Collection[str]) -> Setting:
    """Those of a call's arguments that have these names."""
    return {name: value for name, value in call.arguments.items() if name in names}


def without(call: Call, names: Collection[str]) -> Setting:
    """Those of a call's arguments that have other names."""
    return {name: value for name, value in call.arguments.items() if name not in names}


def statement(head: str, arguments: Sequence[str], brackets: str = "()") -> str:
    """A call on one line, or with a line for each argument if that is too long."""
    opening, closing = brackets[0], brackets[1:]
    line = f"{head}{opening}{', '.join(arguments)}{closing}"
    if len(line) <= _WIDTH or not arguments:
        return line
    return f"{head}{opening}\n    " + ",\n    ".join(arguments) + f"\n{closing}"
