"""The `check` command."""

from __future__ import annotations

import os
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import Any

import click

from tfidf_explain.cli import options
from tfidf_explain.cli.running import run
from tfidf_explain.errors import InputError
from tfidf_explain.report.files import matching
from tfidf_explain.report.formats import CHECKS, format_for


def _rule_names(flag: str, help: str) -> options.Decorator:
    return click.option(flag, type=options.TEXT, multiple=True, metavar="RULE,...", help=help)


@click.command(
    "check",
    cls=options.Command,
    short_help="Stop the build when tf-idf goes quietly wrong.",
    examples=(
        'check data/*.txt -f "sklearn(max_features=5000)"',
        "check corpus.txt --matrix exported.npz --vocabulary terms.txt",
        "check corpus.txt --same rank_bm25 bm25s --queries queries.txt",
        "check corpus.txt --baseline tfidf-baseline.json --update",
        "check --format github",
    ),
)
@click.argument("corpora", type=options.FILE, nargs=-1, metavar="[CORPUS]...")
@click.option("-f", "--formula", type=options.FORMULA, help="What to check.  [default: sklearn]")
@click.option(
    "--same", type=options.FORMULA, nargs=2, metavar="A B", help="Two sides that must agree."
)
@click.option(
    "--queries", type=options.FILE, metavar="FILE", help="With --same, compare only their rankings."
)
@click.option(
    "--matrix", type=options.FILE, metavar="FILE", help="An export that the formula must match."
)
@options.vocabulary()
@click.option(
    "--baseline", type=click.Path(), metavar="FILE", help="A record that the weights must match."
)
@click.option("--update", is_flag=True, help="Write the baseline instead.")
@_rule_names("--select", "Only these hazards, or all. Repeatable.")
@_rule_names("--ignore", "Not these hazards. Repeatable.")
@click.option("--rtol", type=float, help="Relative tolerance.  [default: 1e-5; baseline 1e-9]")
@click.option("--atol", type=float, help="Absolute tolerance.  [default: 1e-7; baseline 1e-12]")
@click.option(
    "--config", type=click.Path(), metavar="FILE", help="In place of the nearest pyproject.toml."
)
@options.reading()
@options.output(CHECKS)
def command(update: bool, output: str | None, format: str | None, **flags: Any) -> int:
    """Looks for hazards, or checks parity (--same, --matrix) or drift (--baseline). With no
    CORPUS, runs the checks in pyproject.toml. Exits with 1 if one fails."""
    from tfidf_explain.api.check_request import Request
    from tfidf_explain.api.checks import planned, run_checks
    from tfidf_explain.commands.check.result import COULD_NOT_RUN
    from tfidf_explain.report import github

    asked = {each.name: flags.pop(each.name) for each in fields(Request) if each.name in flags}
    asked |= {name: asked[name] or None for name in ("select", "ignore")}
    # The shells of Windows leave globs to the program.
    names = [name for pattern in asked["corpora"] for name in matching(pattern)]
    # As a Path, a missing file is reported as one, whatever its name looks like.
    asked["corpora"] = [x if os.path.lexists(x) or x == "-" else Path(x) for x in names]
    reading: Any = flags
    requests = planned(Request(**asked, options=reading), update)
    baselines = [each.baseline for each in requests if each.baseline]
    if output and os.path.realpath(output) in map(os.path.realpath, baselines):
        raise InputError(f"{output} is the baseline, and would be lost.", "choose another name")
    format = format or (format_for(Path(output), CHECKS) if output and output != "-" else "text")
    call = partial(run_checks, requests, update, always_report=format in ("junit", "github"))
    files = [name for request in requests for name in request.files()]
    corpora = [str(corpus) for request in requests for corpus in request.corpora if corpus]
    shared = {"output": output, "format": format, "jobs": flags["jobs"]}
    result = run(call, CHECKS, shared, [name for name in files if name not in corpora], corpora)
    if format == "github" and (summary := os.environ.get("GITHUB_STEP_SUMMARY")):
        github.append_summary(summary, result.to_markdown())
    if broken := result.having(COULD_NOT_RUN):
        raise InputError(broken[0].summary, broken[0].hint)
    return int(not result.passed)
