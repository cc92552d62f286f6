"""The `formulas` command."""

from __future__ import annotations

from typing import Any

import click

import tfidf_explain
from tfidf_explain.cli import options
from tfidf_explain.cli.running import run
from tfidf_explain.report.formats import REPORTS


@click.command(
    "formulas",
    cls=options.Command,
    short_help="Which formulas exist?",
    examples=("formulas", "formulas spark", "formulas \"gensim(smartirs='ltc')\""),
)
@click.argument("name", type=options.FORMULA, required=False)
@options.trust_pickle()
@options.output(REPORTS)
def command(**flags: Any) -> None:
    """Lists the presets, or shows one formula's pipeline, arguments and traps."""
    run(tfidf_explain.formulas, REPORTS, flags, [flags["name"]])
