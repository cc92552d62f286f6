"""The `grid` command."""

from __future__ import annotations

from typing import Any

import click

import tfidf_explain
from tfidf_explain.cli import options
from tfidf_explain.cli.own_formula import EPILOG
from tfidf_explain.cli.running import run
from tfidf_explain.report.formats import REPORTS


@click.command(
    "grid",
    cls=options.Command,
    short_help="What would it be under every combination of parameters?",
    epilog=EPILOG,
    examples=(
        "grid corpus.txt --term không --doc 5",
        "grid corpus.txt --term cat -f textbook -o grid.html",
    ),
)
@click.argument("corpus", type=options.FILE, required=False)
@options.terms()
@options.docs()
@options.formula("Supplies the tokens and the vocabulary.")
@options.counts()
@options.reading()
@options.scheduler()
@options.output(REPORTS)
def command(**flags: Any) -> None:
    """Weighs one cell under every combination of tf, log base, idf, offset and norm."""
    run(tfidf_explain.grid, REPORTS, flags, [flags["formula"]])
