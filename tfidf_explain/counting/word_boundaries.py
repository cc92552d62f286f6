"""Tokenizers built on Unicode word boundaries."""

from __future__ import annotations


def icu_words(text: str) -> list[str]:
    raise NotImplementedError


def icu_tokens(text: str) -> list[str]:
    raise NotImplementedError


def icu_tokens_without_punctuation(text: str) -> list[str]:
    raise NotImplementedError


def unicode_words(text: str) -> list[str]:
    raise NotImplementedError
