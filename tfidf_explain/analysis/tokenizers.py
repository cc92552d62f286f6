"""The ways to cut text into tokens. Each takes many strings at once."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow.compute as pc

from tfidf_explain import arrays
from tfidf_explain.analysis import fts5, patterns, standard_tokenizer, word_boundaries
from tfidf_explain.analysis.patterns import WHITE_SPACE
from tfidf_explain.analysis.steps import Step
from tfidf_explain.arrays import Ints, Mask, Strings
from tfidf_explain.formula.values import Cut

_SPACE = ord(" ")
_ASCII = [chr(code) for code in range(0x80)]
_SHAPED = b"abcdefghijklmnopqrstuvxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"  # "www." needs its w
_SHAPES = bytes.maketrans(_SHAPED, b"a" * 25 + b"A" * 26 + b"0" * 10)
_SHAPES_REMEMBERED, _LONGEST_REMEMBERED = 1 << 15, 64
_IS_SHAPED = bytes(code in _SHAPED for code in range(0x100))
_UNSHAPED = bytes(code for code in range(0x100) if code not in _SHAPED)


@dataclass(frozen=True)
class Tokens:
    """The tokens of several strings, end to end, as indexes into the distinct ones."""

    terms: Strings
    ids: Ints
    offsets: Ints
    repeats: Ints | None = None
    """For a table of counts, how many times each token occurs."""

    @classmethod
    def of(cls, tokens: Strings, offsets: Ints, repeats: Ints | None = None) -> Tokens:
        """From every token's text, and where each string's tokens start."""
        return cls(*arrays.encode(tokens), offsets, repeats)

    def respelled(self, spellings: Strings) -> Tokens:
        """With a new spelling for each term. Terms that are now alike become one."""
        terms, merged = arrays.encode(spellings)
        return Tokens(terms, merged[self.ids], self.offsets, self.repeats)

    def keeping(self, kept_terms: Mask) -> Tokens:
        """With only the tokens of these terms."""
        if kept_terms.all():
            return self
        kept = kept_terms[self.ids]
        renumbered = np.cumsum(kept_terms, dtype=np.int32) - 1
        return Tokens(
            arrays.take(self.terms, np.flatnonzero(kept_terms)),
            renumbered[self.ids[kept]],
            arrays.offsets_of(kept.view(np.int8))[self.offsets],
            None if self.repeats is None else self.repeats[kept],
        )

    def lists(self) -> list[list[str]]:
        """Each string's tokens."""
        flat = arrays.take(self.terms, self.ids).to_pylist()
        return [flat[start:stop] for start, stop in pairwise(self.offsets.tolist())]


@dataclass(frozen=True)
class Tokenizer:
    """A way to cut strings into tokens, and what it needs of them."""

    cut: Callable[[Strings], Tokens]
    white_space_seen: str = ""
    """The white space that it may look across, and at which text cannot be split beforehand."""


def cut_each(cut: Callable[[Any], Iterable[str]], texts: Iterable[Any]) -> Tokens:
    """The tokens that a Python function makes of each text."""
    tokens: list[str] = []
    ends = [0]
    for text in texts:
        tokens += cut(text)
        ends.append(len(tokens))
    return Tokens.of(arrays.strings(tokens), np.array(ends))


def _in_python(cut: Callable[[str], Iterable[str]], white_space_seen: str = "") -> Tokenizer:
    return Tokenizer(lambda texts: cut_each(cut, texts.to_pylist()), white_space_seen)


def _by_shape(cut: Callable[[str], Iterable[str]]) -> Tokenizer:
    """For rules that treat all ASCII letters of one case alike, and all digits: each distinct
    shape, such as `Aaa-00`, is cut once, and the letters are then put back."""
    remembering = lru_cache(_SHAPES_REMEMBERED)(cut)

    def cut_shape(shape: str) -> Iterable[str]:
        return remembering(shape) if len(shape) < _LONGEST_REMEMBERED else cut(shape)

    def cut_shapes(texts: Strings) -> Tokens:
        data, offsets = arrays.bytes_in(texts).tobytes(), arrays.offsets_in(texts)
        shapes, ids = arrays.encode(
            arrays.strings_from(data.translate(_SHAPES), offsets - offsets[0])
        )
        of_shapes = cut_each(cut_shape, shapes.to_pylist())
        sizes = np.diff(of_shapes.offsets)[ids]
        tokens = arrays.take(
            of_shapes.terms, of_shapes.ids[arrays.ranges(of_shapes.offsets[ids], sizes)]
        )
        spelled, letters = arrays.bytes_in(tokens).copy(), data.translate(None, _UNSHAPED)
        places = np.frombuffer(spelled.tobytes().translate(_IS_SHAPED), np.bool_)
        if np.count_nonzero(places) != len(letters):  # some were dropped with their segment
            return cut_each(cut, texts.to_pylist())
        spelled[places] = np.frombuffer(letters, np.uint8)
        tokens = arrays.strings_from(spelled, arrays.offsets_in(tokens))
        return Tokens.of(tokens, arrays.offsets_of(sizes))

    return Tokenizer(cut_shapes)


def lengths_of(terms: Strings) -> Ints:
    """Each term's length in code points."""
    return arrays.to_numpy(pc.utf8_length(terms))


def holds_any(texts: Strings, ascii_characters: str) -> bool:
    """Whether any text has any of these characters."""
    data = arrays.bytes_in(texts)
    return any((data == ord(character)).any() for character in ascii_characters)


def non_ascii_codes(data: Any) -> Ints:
    """The code points outside ASCII in UTF-8 bytes, in order."""
    return np.frombuffer(data[data >= 0x80].tobytes().decode().encode("utf-32-le"), np.int32)


def _distinct(codes: Ints) -> list[str]:
    return [chr(code) for code in np.flatnonzero(np.bincount(codes)).tolist()]


def _blank_out(texts: Strings, is_kept: Callable[[str], object]) -> Strings:
    """Turns every other character into spaces, asking `is_kept` once about each distinct one."""
    data = arrays.bytes_in(texts)
    table = bytes(ord(c) if is_kept(c) else _SPACE for c in _ASCII) + bytes(range(0x80, 0x100))
    blanked = np.frombuffer(bytearray(data.data).translate(table), np.uint8)
    codes = non_ascii_codes(data)
    if dropped := [ord(c) for c in _distinct(codes) if not is_kept(c)]:
        widths = 2 + (codes >= 0x800) + (codes >= 0x10000)
        is_dropped = np.repeat(np.isin(codes, dropped, kind="table"), widths)
        blanked[np.flatnonzero(data >= 0x80)[is_dropped]] = _SPACE
    offsets = arrays.offsets_in(texts)
    return arrays.strings_from(blanked, offsets - offsets[0])


def _runs(run: patterns.Run, texts: Strings) -> Tokens:
    lists = pc.ascii_split_whitespace(pc.ascii_trim_whitespace(_blank_out(texts, run.is_member)))
    tokens = Tokens.of(lists.values, arrays.offsets_in(lists))
    return tokens.keeping(lengths_of(tokens.terms) >= run.shortest)


def _words(texts: Strings) -> Tokens:
    data = arrays.bytes_in(texts)
    present = _distinct(non_ascii_codes(data))
    punctuation = "".join(c for c in _ASCII + present if unicodedata.category(c).startswith("P"))
    offsets = np.arange(len(texts) + 1)
    if data.min(initial=0xFF) <= _SPACE or any(map(str.isspace, present)):  # seldom, in pieces
        lists = pc.utf8_split_whitespace(texts)
        texts, offsets = lists.values, arrays.offsets_in(lists)
    tokens = Tokens.of(pc.utf8_trim(texts, characters=punctuation), offsets)
    return tokens.keeping(arrays.byte_lengths(tokens.terms) > 0)


def _alphanumeric(texts: Strings) -> Tokens:
    """An accent on its own can continue a token, but not begin one."""
    runs = _runs(patterns.Run(fts5.is_token_character, 1), texts)
    tokens = runs.respelled(pc.utf8_ltrim(runs.terms, characters=fts5.ACCENTS))
    return tokens.keeping(lengths_of(tokens.terms) > 0)


def _at_each_space(texts: Strings) -> Tokens:
    """Java's `split`: empty tokens stay, except at the end of a text that is not itself empty."""
    spaced = _blank_out(texts, lambda c: c not in WHITE_SPACE)
    trimmed = pc.ascii_rtrim(spaced, characters=" ")
    lists = pc.split_pattern(trimmed, pattern=" ")
    only_spaces = (lengths_of(trimmed) == 0) & (lengths_of(texts) > 0)
    sizes = np.diff(arrays.offsets_in(lists))
    tokens = lists.values
    if only_spaces.any():
        tokens = arrays.take(tokens, np.flatnonzero(~np.repeat(only_spaces, sizes)))
    return Tokens.of(tokens, arrays.offsets_of(sizes - only_spaces))


def _characters(texts: Strings) -> Tokens:
    collapsed = list(map(partial(re.compile(r"\s\s+").sub, " "), texts.to_pylist()))
    codes = np.frombuffer("".join(collapsed).encode("utf-32-le"), np.int32)
    ids = np.cumsum(np.bincount(codes) > 0, dtype=np.int32) - 1
    lengths = np.fromiter(map(len, collapsed), np.int64, len(collapsed))
    return Tokens(arrays.strings(_distinct(codes)), ids[codes], arrays.offsets_of(lengths))


def _padded_ngrams(shortest: int, longest: int, text: str) -> list[str]:
    grams: list[str] = []
    for word in text.split():
        padded = f" {word} "
        for n in range(min(shortest, len(padded)), min(longest, len(padded)) + 1):
            grams += [padded[start : start + n] for start in range(len(padded) - n + 1)]
    return grams


_NAMED = {
    Cut.WORDS: Tokenizer(_words),
    Cut.EACH_SPACE: Tokenizer(_at_each_space, WHITE_SPACE),
    Cut.ALPHANUMERIC: Tokenizer(_alphanumeric),
    Cut.ICU_WORDS: _by_shape(word_boundaries.icu_words),
    Cut.ICU_TOKENS: _by_shape(word_boundaries.icu_tokens),
    Cut.ICU_TOKENS_NO_PUNCTUATION: _by_shape(word_boundaries.icu_tokens_without_punctuation),
    Cut.UNICODE_WORDS: _by_shape(standard_tokenizer.unicode_words),
}


@lru_cache(maxsize=64)
def word_tokenizer(token_pattern: str | Cut) -> Tokenizer:
    """The tokenizer for a regular expression, or for a named way to cut."""
    if isinstance(token_pattern, Cut):
        return _NAMED[token_pattern]
    seen = patterns.white_space_seen(token_pattern)
    in_python = _in_python(re.compile(token_pattern).findall, seen)
    run = patterns.as_run(token_pattern)
    if run is None:
        return in_python

    def cut(texts: Strings) -> Tokens:
        """Runs are split at all white space, so not where a tab or the like may be inside one."""
        return in_python.cut(texts) if holds_any(texts, seen) else _runs(run, texts)

    return Tokenizer(cut, seen)


def tokenizer_of(step: Step) -> Tokenizer:
    """The tokenizer for a step that cuts, unless that is the user's own function."""
    if step.parameter == "token_pattern":
        return word_tokenizer(step.value)
    if step.value == "char":
        return Tokenizer(_characters, WHITE_SPACE)
    return _in_python(partial(_padded_ngrams, *step.detail))
