"""Finds the JSON values in pasted text, among request lines and prose."""

from __future__ import annotations

import ast
import json
import re
import warnings
from collections.abc import Iterator

from tfidf_explain.errors import InputError
from tfidf_explain.read.engine.lucene_text import NUMBER
from tfidf_explain.read.engine.model import NodeMaker

_MAX_PASTED_CHARACTERS = 2 * 2**20  # anything longer was saved, not pasted, and must be JSON
_MAX_FALSE_STARTS = 50
_MAX_VALUES = 50_000
_START = re.compile(rf'\{{\s*+"|\[\s*+[{{\[]|"(?:\\n)?{NUMBER} = (?=[^"\n]*+(?<=\\)"|[^"\n]*?\\n)')
_OF_A_RESPONSE = re.compile(
    rf'"(?:hits|_shard|_?explanation|details|matched)"\s*+:|\\n *+{NUMBER} = '
    rf'|"value"\s*+:\s*+{NUMBER}\s*+,\s*+"description"'
)
_DIALECT = re.compile(
    r'''"""(?P<kibana>(?s:.*?))"""(?!")'''
    r"""|"(?:[^"\\\n]++|\\.)*+"?"""
    r"""|(?<![\w\\])(?P<python>'(?:[^'\\\n]++|\\.)*+')(?=\s*+[:,}\]])"""
    r"|\b(?P<constant>True|False|None)\b"
    r"|(?P<comma>,)(?=\s*+[}\]])"
)
_CONSTANTS = {"True": "true", "False": "false", "None": "null"}


def json_values(text: str, maker: NodeMaker) -> Iterator[object]:
    """Each value in turn. Broken JSON is passed over, unless it is part of a response."""
    if len(text) <= _MAX_PASTED_CHARACTERS:
        text = _DIALECT.sub(_as_json, text)
    decoder = json.JSONDecoder(strict=False)
    place = false_starts = values = 0
    while start := _START.search(text, place):
        if (values := values + 1) > _MAX_VALUES:
            raise InputError(f"{maker.source} holds over {_MAX_VALUES:,} separate JSON values.")
        try:
            value, place = decoder.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            is_cut = error.msg.startswith("Unterminated") or not text[error.pos :].strip()
            place = len(text) if is_cut else max(error.pos, start.end())
            false_starts += 1
            if false_starts > _MAX_FALSE_STARTS or _OF_A_RESPONSE.search(
                text, start.start(), place
            ):
                raise _broken(maker.source, error, is_cut) from None
        except RecursionError:
            raise maker.too_deep() from None
        except ValueError:
            raise InputError(f"{maker.source} holds a number of thousands of digits.") from None
        else:
            yield value


def _as_json(token: re.Match[str]) -> str:
    """JSON for what Kibana's console or Python's `print` shows in its place."""
    if token.lastgroup == "kibana":
        return '"' + token["kibana"].replace("\\", "\\\\").replace('"', '\\"') + '"'
    if token.lastgroup == "python":
        try:
            with warnings.catch_warnings(action="ignore"):
                return json.dumps(ast.literal_eval(token[0]))
        except (SyntaxError, ValueError):
            return token[0]
    return "" if token.lastgroup == "comma" else _CONSTANTS.get(token[0], token[0])


def _broken(source: str, error: json.JSONDecodeError, is_cut: bool) -> InputError:
    hint = "give the whole response, unedited"
    if is_cut:
        return InputError(f"{source} is cut short: its JSON does not end.", hint)
    near = error.doc[error.pos : error.pos + 30].partition("\n")[0]
    return InputError(f"{source}, line {error.lineno}: the JSON is broken at {near!r}.", hint)
