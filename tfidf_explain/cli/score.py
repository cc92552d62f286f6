"""The `score` command."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

import tfidf_explain
from tfidf_explain.cli import options
from tfidf_explain.cli.own_formula import EPILOG
from tfidf_explain.cli.running import run
from tfidf_explain.report.formats import REPORTS


@click.command(
    "score",
    cls=options.Command,
    short_help="Why this cosine, this search score, or this order?",
    epilog=EPILOG,
    examples=(
        "score corpus.txt --query 'red fox' -f sklearn -f rank_bm25",
        "score corpus.txt --like 1 --doc 2",
        "score corpus.txt --query fox --doc 2 --doc 5 -f elasticsearch",
        "score --explanation response.json",
    ),
)
@click.argument("corpus", type=options.FILE, required=False)
@click.option("-q", "--query", type=options.TEXT, help="What to score the documents against.")
@click.option("--like", type=options.TEXT, metavar="DOC", help="A document to use as the query.")
@options.docs("A document's number, from 1, or its id. Two are compared.")
@click.option(
    "--top",
    type=click.IntRange(1),
    default=10,
    show_default=True,
    metavar="K",
    help="How many of the best to list.",
)
@options.formulas()
@click.option(
    "--explanation",
    type=options.FILE,
    multiple=True,
    metavar="FILE",
    help="In place of CORPUS, a search engine's explain output. Repeatable.",
)
@options.counts()
@options.reading()
@options.scheduler()
@options.output(REPORTS)
def command(**flags: Any) -> None:
    """Ranks the documents under each formula, derives a score term by term, and proves which
    parameters change the scores and the order."""
    files = flags["explanation"]
    flags["explanation"] = [name if name == "-" else Path(name) for name in files] or None
    run(tfidf_explain.score, REPORTS, flags, flags["formulas"], corpora=files)
