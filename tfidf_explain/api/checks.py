"""`check` and `rules`."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import cache, partial
from typing import Any, Unpack

from tfidf_explain.api import baseline_file, inputs
from tfidf_explain.api.check_request import Request
from tfidf_explain.api.inputs import CorpusLike, FormulaLike, Options
from tfidf_explain.api.queries import QueriesLike
from tfidf_explain.api.results import Report
from tfidf_explain.api.sides import rankings_of, sides_of
from tfidf_explain.commands.check import result
from tfidf_explain.commands.check import rules as catalogue
from tfidf_explain.commands.check.drift import check_drift
from tfidf_explain.commands.check.hazards import check_hazards
from tfidf_explain.commands.check.parity import PAST_FLOAT32, check_parity, check_rankings
from tfidf_explain.commands.check.result import COULD_NOT_RUN, Outcome
from tfidf_explain.errors import InputError, TfidfExplainError
from tfidf_explain.formula.model import Formula
from tfidf_explain.report import github
from tfidf_explain.report.files import PathLike
from tfidf_explain.report.formats import CHECKS
from tfidf_explain.report.layout.check import command_line
from tfidf_explain.weighting.evaluator import Evaluator


class Check(Report, result.Check):
    """Whether every check passed, with each one's outcome and findings."""

    formats = CHECKS
    _layout = "check"

    def to_dict(self) -> dict[str, Any]:
        """The command's JSON, in which each finding has the command that explains it."""
        document = super().to_dict()
        for entry, finding in zip(document["findings"], self.findings, strict=True):
            entry["command"] = command_line(finding.explained_by)
        return document

    def to_junit(self) -> str:
        """JUnit XML, with a test case for each check."""
        from tfidf_explain.report import junit

        return junit.render(self)

    def to_github(self) -> str:
        """GitHub Actions' annotations. The step summary is `to_markdown()`."""
        return github.render(self)


class Rules(Report, catalogue.Rules):
    """The rules that findings are named after."""

    _layout = "rules"


def check(
    corpus: CorpusLike | None = None,
    formula: FormulaLike = None,
    *,
    corpora: Iterable[CorpusLike] = (),
    same: Sequence[Any] | None = None,
    queries: QueriesLike | None = None,
    matrix: Any = None,
    baseline: PathLike | None = None,
    update: bool = False,
    select: str | Iterable[str] | None = None,
    ignore: str | Iterable[str] | None = None,
    rtol: float | None = None,
    atol: float | None = None,
    vocabulary: Any = None,
    config: PathLike | None = None,
    **options: Unpack[Options],
) -> Check:
    """Looks for hazards under `formula` (`sklearn`), or checks parity or drift if asked to.

    With `queries`, the two sides of `same` need only rank the documents alike.
    `corpora` takes several, and with no corpus the checks in pyproject.toml run. Among several
    checks, one that cannot run is reported in `checks` and does not raise.
    """
    request = Request(
        corpora=[*([] if corpus is None else [corpus]), *inputs.several(corpora)],
        formula=formula,
        same=same,
        queries=queries,
        matrix=matrix,
        baseline=baseline,
        select=None if select is None else inputs.several(select),
        ignore=None if ignore is None else inputs.several(ignore),
        rtol=rtol,
        atol=atol,
        vocabulary=vocabulary,
        options=options,
        config=None if config is None else os.fspath(config),
    )
    return run_checks(planned(request, update), update)


def rules(name: str | None = None) -> Rules:
    """All the rules, or one in detail."""
    return Rules.of(catalogue.rules(name))


def planned(request: Request, update: bool) -> list[Request]:
    """The requests to run: this one or, if it names no corpus, those of the config file."""
    if texts := inputs.several(request.options.get("text")):
        if request.corpora:
            raise InputError("give either a corpus or --text TEXT.")
        request = replace(request, corpora=[None], options=request.options | {"text": texts})
    if request.corpora:
        if request.config is not None:
            raise InputError("a config file names its own corpora.", "give CORPUS or --config")
        requests = [request.validated()]
    else:
        from tfidf_explain.api.config import configured

        for name, value in vars(request).items():
            if value is not None and name not in ("corpora", "options", "config"):
                raise InputError(f"--{name} needs a corpus.", "give one: check CORPUS ...")
        requests = configured(request.config, request.options)
    if update and not any(each.baseline for each in requests):
        raise InputError("--update writes a baseline, and none is named.", "add --baseline FILE")
    return requests


def run_checks(
    requests: Sequence[Request],
    update: bool,
    always_report: bool = False,
    **options: Unpack[Options],
) -> Check:
    """Runs every check. If there is only one, its error is raised, unless `always_report`."""
    is_single = len(requests) == len(requests[0].corpora) == 1
    files = [name for request in requests for name in request.files()]
    outcomes: list[Outcome] = []
    for request in requests:
        for position, corpus in enumerate(request.corpora, 1):
            run = _Run(replace(request, options=request.options | options), position, update, files)
            outcomes += run.outcomes(corpus, raises=is_single and not always_report)
    return Check.of(result.Check.from_outcomes(outcomes))


class _Run:
    """A request's checks on one of its corpora."""

    def __init__(self, request: Request, position: int, update: bool, files: list[str]) -> None:
        self._request = request
        self._position = position
        self._update = update
        self._files = files

    def outcomes(self, corpus: CorpusLike | None, raises: bool) -> list[Outcome]:
        request, checks, outcomes = self._request, list(self._checks()), []
        formulas = [request.formula, *(request.same or ())]
        with ExitStack() as stack:
            opened = cache(
                lambda: stack.enter_context(inputs.evaluating(corpus, request.options, formulas))
            )
            for kind, subject, run in checks:
                try:
                    outcomes.append(run(opened()))
                except TfidfExplainError as error:
                    if raises and (len(checks) == 1 or not opened.cache_info().currsize):
                        raise
                    why = error.message, error.hint
                    name = _name(corpus, "<documents>")
                    outcomes.append(Outcome(kind, name, subject, COULD_NOT_RUN, *why))
        return outcomes

    def _checks(self) -> Iterator[tuple[str, str, Callable[[Evaluator], Outcome]]]:
        request = self._request
        for formula, chosen in request.hazards():
            yield "hazards", formula.text, partial(check_hazards, formula=formula, rules=chosen)
        if request.same is not None:
            run = self._parity if request.queries is None else self._rankings
            yield "parity", _names(request.same), partial(run, request.same)
        if request.matrix is not None:
            sides = request.main_formula, request.matrix
            yield "parity", _names(sides), partial(self._parity, sides)
        if request.baseline is not None:
            yield "drift", request.main_formula.text, self._drift

    def _parity(self, sides: Sequence[Any], evaluator: Evaluator) -> Outcome:
        request, options = self._request, self._request.options
        a, b = (s if isinstance(s, Formula) else inputs.as_matrix(s, options) for s in sides)
        terms = inputs.as_vocabulary(request.vocabulary, options)
        tolerance = request.tolerance(PAST_FLOAT32)
        both = sides_of(evaluator, (a, b), tolerance, terms)
        return check_parity(evaluator, *both, tolerance, _name(request.vocabulary, "") or None)

    def _rankings(self, sides: Sequence[Any], evaluator: Evaluator) -> Outcome:
        queries = self._request.queries
        assert queries is not None
        a, b = sides
        changes = rankings_of(evaluator, sides, queries)
        return check_rankings(evaluator, a, b, changes, _name(queries, "QUERIES"))

    def _drift(self, evaluator: Evaluator) -> Outcome:
        request, update = self._request, self._update
        corpus = evaluator.corpus
        baseline = baseline_file.read(request.baseline, corpus, self._position, update, self._files)
        formula = request.main_formula
        outcome, record = check_drift(evaluator, formula, baseline, request.tolerance, update)
        if record:
            baseline_file.write(baseline, record, self._files)
        return outcome


def _names(sides: Sequence[object]) -> str:
    return " and ".join(_name(side, "<matrix>") for side in sides)


def _name(given: object, otherwise: str) -> str:
    return str(given) if isinstance(given, str | os.PathLike | Formula) else otherwise
