"""The `rules` command."""

from __future__ import annotations

from typing import Any

import click

import tfidf_explain
from tfidf_explain.cli import options
from tfidf_explain.cli.running import run
from tfidf_explain.report.formats import REPORTS


@click.command(
    "rules",
    cls=options.Command,
    short_help="Which rules does check have?",
    examples=("rules", "rules cut-words"),
)
@click.argument("name", type=options.TEXT, required=False)
@options.output(REPORTS)
def command(**flags: Any) -> None:
    """Lists the rules of check, or explains one."""
    run(tfidf_explain.rules, REPORTS, flags)
