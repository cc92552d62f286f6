"""A check as JUnit XML: a test case for each kind of check on each corpus."""

from __future__ import annotations

from junitparser import Error, Failure, JUnitXml, TestCase, TestSuite

from tfidf_explain.commands.check.result import COULD_NOT_RUN, FAILED, Check, Outcome
from tfidf_explain.hazards.rule import ERROR
from tfidf_explain.report import terminal
from tfidf_explain.report.escaping import visible
from tfidf_explain.report.layout.check import outcome_blocks

_DECLARATION = '<?xml version="1.0" encoding="utf-8"?>\n'


def render(result: Check) -> str:
    """The whole XML document."""
    suite, document = TestSuite("tfidf-explain"), JUnitXml()
    suite.add_testcases([_case(outcome) for outcome in result.checks])
    document.add_testsuite(suite)
    document.update_statistics()  # type: ignore[no-untyped-call]
    xml: bytes = document.tostring()  # type: ignore[no-untyped-call]
    return f"{_DECLARATION}{xml.decode()}\n"


def _case(outcome: Outcome) -> TestCase:
    case = TestCase(visible(f"{outcome.kind} of {outcome.subject}"), visible(outcome.corpus))
    report = terminal.render(outcome_blocks(outcome))
    problem: Error | Failure
    if outcome.status == COULD_NOT_RUN:
        problem = Error(visible(outcome.summary))
    elif outcome.status == FAILED:
        errors = [each for each in outcome.findings if each.severity == ERROR]
        message = " ".join(each.message for each in errors)
        problem = Failure(visible(message), ", ".join(each.rule for each in errors))
    else:
        case.system_out = report
        return case
    problem.text = report
    case.result = [problem]
    return case
