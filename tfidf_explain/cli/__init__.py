"""Flags to calls of the public API, a module for each command."""

from tfidf_explain.cli.program import main

__all__ = ["main"]
