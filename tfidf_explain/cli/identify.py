"""The `identify` command."""

from __future__ import annotations

from typing import Any

import click

import tfidf_explain
from tfidf_explain.cli import options
from tfidf_explain.cli.running import run
from tfidf_explain.report.formats import REPORTS


@click.command(
    "identify",
    cls=options.Command,
    short_help="Which formula gave the numbers that I have?",
    examples=(
        "identify corpus.txt --saw 'là@1=0.299' --saw 'không@5=0.755'",
        "identify corpus.txt --matrix exported.csv",
        "identify corpus.txt --matrix pasted.txt --vocabulary terms.txt",
        "identify corpus.txt -q 'red fox' --score 1=0.417 --score 3=0.105",
        "identify new.txt --idf card=1.336 --idf pin=2.25 --fit old.txt",
    ),
)
@click.argument("corpus", type=options.FILE, required=False)
@click.option(
    "--saw",
    type=options.TEXT,
    multiple=True,
    metavar="TERM@DOC=VALUE",
    help="A weight, as exact as its last digit. A bare 0 means zero or absent. Repeatable.",
)
@click.option(
    "--idf", type=options.TEXT, multiple=True, metavar="TERM=VALUE", help="An idf. Repeatable."
)
@click.option(
    "--matrix",
    type=options.FILE,
    metavar="FILE",
    help="A table, .npz, .mtx, or pasted console output.",
)
@options.vocabulary()
@click.option("-q", "--query", type=options.TEXT, help="The query that the scores are for.")
@click.option(
    "--like", type=options.TEXT, metavar="DOC", help="The document that they are cosines with."
)
@click.option(
    "--score",
    type=options.TEXT,
    multiple=True,
    metavar="DOC=VALUE",
    help="A document's score. Repeatable.",
)
@click.option(
    "--similarities", type=options.FILE, metavar="FILE", help="A table of documents by documents."
)
@click.option(
    "--fit",
    type=options.FILE,
    metavar="FILE",
    help="Other documents that may have supplied N and df.",
)
@options.formula("The formula that you expected.")
@options.counts()
@options.reading()
@options.scheduler()
@options.output(REPORTS)
def command(**flags: Any) -> int:
    """Finds the tokens, tf, idf and norm behind your numbers, or as much as they establish. Exits
    with 1 if no formula gives them all."""
    files = [flags[name] for name in ("formula", "matrix", "vocabulary", "similarities")]
    return int(run(tfidf_explain.identify, REPORTS, flags, files).verdict == "none")
