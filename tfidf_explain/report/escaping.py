"""Keeps users' text as text in a terminal and in a printed command."""

from __future__ import annotations

import re
import shlex

# Controls, line separators, marks that reorder text, and what UTF-8 or XML cannot hold.
INVISIBLE = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def visible(text: str, keep: str = "") -> str:
    """The text, with anything that a terminal or a page would obey written as an escape."""
    return INVISIBLE.sub(lambda m: m[0] if m[0] in keep else ascii(m[0])[1:-1], text)


def inert_in_logs(text: str) -> str:
    """Defuses what CI runners obey: `::` that starts a line, even indented, and any `##[`."""
    text = re.sub(r"(?m)^((?:[^\S\n]|\x1b\[[\d;]*m)*)::", r"\1\\::", text)
    return re.sub(r"##(vso)?\[", r"##\1\\[", text)


def shell_word(word: str) -> str:
    """A word quoted so that a shell passes it on unchanged, and a terminal only shows it."""
    if len(parts := re.split(r"(?<=##)(?=\[|vso\[)", word)) > 1:
        return "".join(map(shell_word, parts))
    if INVISIBLE.search(word):
        raw = word.encode(errors="surrogateescape")
        safe = (chr(b) if 32 <= b < 127 and chr(b) not in "'\\!" else f"\\x{b:02x}" for b in raw)
        return f"$'{''.join(safe)}'"
    if re.fullmatch(r"[\w@%+:,./-][\w@%+=:,./-]*", word):
        return word
    if "'" in word and not re.search(r'["$`!]|\\(\\|$)', word):
        return f'"{word}"'
    return shlex.quote(word)
