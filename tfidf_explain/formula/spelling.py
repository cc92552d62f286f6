"""Writes values and calls as formula text."""

from __future__ import annotations

import enum
import math
from collections.abc import Mapping, Sequence
from typing import Any

from tfidf_explain.formula.expression import Expression
from tfidf_explain.formula.notation import Spaced, literal, text_of
from tfidf_explain.formula.values import (
    Callback,
    DfLimit,
    Documents,
    StoredIdf,
    TermList,
    TypedDocuments,
)

_LISTED_TERMS = 3
_UNBROKEN = 24  # a longer expression needs spaces to wrap at


def written(value: Any) -> Any:
    """A parameter's value as a user would pass it in Python."""
    match value:
        case Expression():
            return text_of(value)
        case DfLimit():
            return value.amount
        case TermList() if not value.stored:
            return value.name or list(value.terms)
    return value


def spell(value: Any) -> str:
    """Text that reads back as the value, or `<...>` for what only a live object can hold."""
    match value := written(value):
        case enum.Enum():
            return value.name
        case str() if "\\" in value and value.isprintable() and not value.endswith("\\"):
            quote = next((each for each in "'\"" if each not in value), None)
            return f"r{quote}{value}{quote}" if quote else repr(value)
        case str():
            return repr(str(value))
        case list():
            return f"[{', '.join(map(spell, value))}]"
        case tuple():
            return f"({', '.join(map(spell, value))}{',' * (len(value) == 1)})"
        case set() | frozenset() if value:
            return f"{{{', '.join(sorted(map(spell, value)))}}}"
        case Mapping():
            return f"{{{', '.join(f'{spell(k)}: {spell(v)}' for k, v in value.items())}}}"
        case TermList():
            return f"<{len(value.terms):,} stored terms>"
        case StoredIdf():
            return f"<idf of {value.n_docs:,} documents>" if value.n_docs else "<stored idf>"
        case Callback():
            return "str.split" if value.function is str.split else f"<{value.name}>"
        case TypedDocuments():
            return spell(list(value.items))
        case Documents():
            return f"<{len(value.items):,} documents>"
        case float() if math.isinf(value):
            return "Inf"
    return spell(Callback(value)) if callable(value) else repr(value)


def spell_parameter(name: str, value: Any) -> str:
    """The value of a named parameter, as formula text."""
    if name == "fit" and isinstance(value, tuple):
        return spell(
            value[0]
            if len(value) == 1 and not isinstance(value[0], TypedDocuments)
            else list(value)
        )
    if name == "query" and not isinstance(value, str):
        return str(value)
    if name == "order":
        return spell(list(value))
    if name == "log_base" and value == math.e:
        return "'e'"
    if name in ("log_base", "idf_offset", "boost") and isinstance(value, float):
        return literal(value)
    return spell(value)


def spell_call(name: str, keywords: Mapping[str, Any], positional: Sequence[str] = ()) -> str:
    """A call as formula text, or the bare name if there are no arguments."""
    arguments = [*positional, *(f"{key}={spell_parameter(key, v)}" for key, v in keywords.items())]
    return f"{name}({', '.join(arguments)})" if arguments else name


def describe(name: str, value: Any) -> str:
    """A value in few characters, for a table. It need not read back."""
    match value:
        case None:
            return "none"
        case tuple() if name == "order":
            return ", ".join(value) or "as usual"
        case Expression():
            return text_of(value) if len(text_of(value)) <= _UNBROKEN else Spaced().write(value)
        case TermList() if not (value.name or value.stored) and len(value.terms) > _LISTED_TERMS:
            return f"{len(value.terms):,} terms"
        case float() if name == "log_base" and value == math.e:
            return "e"
        case str() if value.isidentifier():
            return value
    return spell_parameter(name, value)
