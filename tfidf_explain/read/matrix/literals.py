"""Parses the lists, dicts and arrays that Python and other languages print. Nothing is run."""

from __future__ import annotations

import ast
import json
import re
import warnings
from dataclasses import dataclass
from typing import Any

from tfidf_explain import limits
from tfidf_explain.errors import InputError
from tfidf_explain.read.columns import ID_NAMES, folded
from tfidf_explain.read.source import excerpt, require_string

QUOTED = r"""u?(?:'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+")"""
NUMBER = r"[-+]?(?:(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]++)?|nan|NaN|inf)"
INDEX = r"[0-9]{1,15}"
OPENER = re.compile(
    rf"(?<![\w.])[A-Za-z][\w.]*+\((?=[\[{{<]|{INDEX}, ?[\[{{]|\w++=)|[\[{{]"
    rf"|\((?=[\[{{]|{INDEX}, ?\[|\w++\([\[{{])"
)
"""Where a printed value starts."""
_PROMPT = re.compile(
    r"^(?:(?:>>>|In \[[0-9 ]*\]:|> [a-z][\w.]*+(?=[(\n])).*|Out\[[0-9]+\]:|```.*|#[#>] )",
    re.MULTILINE,
)
_END = r"(?![^\s,;:=\[\](){}])"
_TOKEN = re.compile(
    rf"[\s,;]*+(?:\[(?P<numbers>[-+0-9.e,\s]*+)\]|(?P<open>(?:[A-Za-z][\w.]*+(?=\()|map(?=\[))?[\[({{])"
    rf"|(?P<close>[\])}}])|(?P<quoted>{QUOTED})|(?P<number>{NUMBER}){_END}|(?P<object><[^<>\n]*+>)"
    r"""|(?P<word>[^\s,;:=\[\](){}'"][^\s,;:=\[\](){}]*+))"""
)
_KEY_SIGN = re.compile(r"\s*+(?::|=>?)")


class Digits(str):
    """A number as it was printed, so that its precision is not lost."""


@dataclass(frozen=True)
class Annotated:
    """A list or dict that was printed with its shape, as by NumPy or Spark, or with its id."""

    value: Any
    shape: tuple[int, ...] = ()
    id: str | None = None


def without_prompts(text: str) -> str:
    """Pasted text with line feeds only and no prompts, with the lines still where they were."""
    return _PROMPT.sub("", re.sub(r"\r\n?", "\n", text).replace("\xa0", " "))


def parse_value(text: str, start: int, name: str, depth: int = 0) -> tuple[Any, int]:
    """The value at a position, and where it ends. A gap is Ellipsis, and a number is `Digits`."""
    token = _TOKEN.match(text, start)
    if not token or token["close"] or depth > limits.JSON_DEPTH:
        raise unexpected(text, start, name, "printed value")
    if token["numbers"] is not None:
        words = token["numbers"].replace(",", " ").split()
        return [... if word == "..." else Digits(word) for word in words], token.end()
    if token["quoted"]:
        return _unquote(token["quoted"], name), token.end()
    if token["number"]:
        return Digits(token["number"]), token.end()
    if not token["open"]:
        return ... if token["word"] == "..." else token["word"], token.end()
    items: list[Any] = []
    keyed: dict[Any, Any] = {}
    position, closer = token.end(), ")]}"["([{".index(token["open"][-1])]
    while not ((last := _TOKEN.match(text, position)) and last["close"] == closer):
        item, end = parse_value(text, position, name, depth + 1)
        if sign := _KEY_SIGN.match(text, end):
            parts = item if isinstance(item, tuple) else [item]
            if not all(isinstance(part, str) for part in parts) or item in keyed:
                raise unexpected(text, position, name, "printed value")
            keyed[item], end = parse_value(text, sign.end(), name, depth + 1)
        else:
            items.append(item)
        position = end
    if closer == ")":
        return _call(token["open"][:-1], items, keyed), last.end()
    if items and keyed:
        raise unexpected(text, start, name, "printed value")
    return keyed if keyed or (closer == "}" and not items) else items, last.end()


def _call(function: str, items: list[Any], keyed: dict[Any, Any]) -> Any:
    """What a tuple, or a wrapper such as array(...), Counter(...) or Row(...), holds."""
    match function, items:
        case (("" | "SparseVector"), [Digits() as size, [*indexes], [*weights]]) if len(
            indexes
        ) == len(weights) and _are_indexes([size, *indexes]):
            return Annotated(list(zip(indexes, weights, strict=True)), (int(size),))
        case "SparseVector", [size, dict() as cells] if _are_indexes([size]):
            return Annotated(cells, (int(size),))
        case "", _:
            return tuple(items)
    vectors = [value for value in keyed.values() if isinstance(value, Annotated)]
    if vectors:  # in a Row, the last vector is what the pipeline gave last
        ids = (str(value) for key, value in keyed.items() if folded(str(key)) in ID_NAMES)
        return Annotated(vectors[-1].value, vectors[-1].shape, next(ids, None))
    if items and isinstance(shape := keyed.get("shape"), tuple) and _are_indexes(shape):
        return Annotated(items[-1], tuple(map(int, shape)))
    return items[-1] if items else keyed


def _are_indexes(items: Any) -> bool:
    return all(isinstance(item, Digits) and re.fullmatch(INDEX, item) for item in items)


def _unquote(literal: str, name: str) -> str:
    literal = literal.removeprefix("u")
    if "\\" not in literal:
        return literal[1:-1]
    try:
        text = json.loads(literal)  # unlike Python, JSON joins the halves of a surrogate pair
    except ValueError:
        try:
            with warnings.catch_warnings(action="error"):
                text = ast.literal_eval(literal)
        except (SyntaxError, ValueError):
            raise InputError(
                f"{name}: {excerpt(literal)} has a faulty escape.", "paste it again"
            ) from None
    return require_string(text, name)


def unexpected(text: str, position: int, name: str, form: str) -> InputError:
    """The error for pasted text that goes wrong at this position."""
    position = len(text) - len(text[position:].lstrip())
    line = text.rstrip().count("\n", 0, position) + 1
    rest = text[position : position + 60].partition("\n")[0]
    problem = f"{excerpt(rest)} does not belong in a {form}" if rest else f"the {form} is cut short"
    return InputError(f"{name}, line {line}: {problem}.", "paste all of it, and nothing else")
