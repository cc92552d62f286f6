import json
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

import tfidf_explain
from tfidf_explain.report import terminal
from tfidf_explain.report.blocks import Paragraph

PETS = ["the cat sat", "the dog sat"]
CHINESE = ["今天的天气非常好", "我在图书馆看书"]
HOSTILE = ["::error::x", "<script>", "[/b]", "\x1b[31m", "##[error]", "%0A", "$x$|'\"", "=1+2"]
HOSTILE_NAME = "::error::a,b %0A ##[error] <script> $x$|'\"\x1b[31m\n::warning::.txt"


def test_json_is_what_python_returns(cli):
    cli.write("c.txt", CHINESE)
    assert cli.check("c.txt")[1] == tfidf_explain.check("c.txt").to_dict()
    assert json.loads(cli("rules", "--format", "json")[1]) == tfidf_explain.rules().to_dict()


@pytest.mark.parametrize("format", ["text", "json", "markdown", "junit", "github"])
def test_every_format_speaks_when_all_is_well_and_gives_the_command_when_not(cli, format):
    code, out, _ = cli("check", cli.write("good.txt", PETS), "--format", format)
    assert code == 0 and "passed" in out
    code, out, _ = cli("check", cli.write("bad.txt", CHINESE), "--format", format)
    assert code == 1 and "unsegmented" in out and "tfidf-explain explain bad.txt" in out


def test_junit_tells_a_failure_from_an_error(cli):
    names = cli.write("good.txt", PETS), "missing.txt", cli.write("bad.txt", CHINESE)
    assert cli("check", *names, "-o", "report.xml")[0] == 2
    suite = ElementTree.parse("report.xml").find("testsuite")
    assert [suite.get(key) for key in ("tests", "failures", "errors")] == ["3", "1", "1"]
    assert [(case.get("classname"), case[0].tag) for case in suite] == [
        ("good.txt", "system-out"),
        ("missing.txt", "error"),
        ("bad.txt", "failure"),
    ]
    code, out, _ = cli("check", "missing.txt", "--format", "junit")
    assert code == 2 and ElementTree.fromstring(out).get("errors") == "1"


def test_github_annotates_the_line_and_appends_to_the_summary(cli, monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", cli.write("summary.md", ["An earlier step."]))
    cli.write("c.txt", ["vitamin C", "", *CHINESE])
    error, notice, _ = cli("check", "c.txt", "--format", "github")[1].splitlines()
    assert error.startswith("::error file=c.txt,line=3,title=tfidf-explain%3A unsegmented::")
    assert "(67%25)" in error and notice.startswith("::notice file=c.txt,line=1,")
    summary = Path("summary.md").read_text(encoding="utf-8")
    assert summary.startswith("An earlier step.") and "unsegmented" in summary


def test_the_summary_stays_within_githubs_limit(cli, monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", cli.write("summary.md", ["x" * (2**20 - 200)]))
    cli("check", cli.write("c.txt", CHINESE), "--format", "github")
    summary = Path("summary.md").read_bytes()
    assert len(summary) <= 2**20 and b"failed" in summary


@pytest.fixture
def hostile(cli):
    cli.write(HOSTILE_NAME, [" ".join(HOSTILE)] * 2)
    sides = "sklearn(token_pattern=r'\\S+', max_df=1, lowercase=False)"
    arguments = HOSTILE_NAME, "-f", sides, "--select", "all", "--same", "spark", "sklearn"
    return lambda format: cli("check", *arguments, "--format", format)[1]


@pytest.mark.parametrize("format", ["text", "markdown", "junit", "github"])
def test_hostile_text_stays_text(hostile, format):
    out = hostile(format)
    assert "script" in out and "\x1b" not in out
    commands = [line for line in out.splitlines() if line.lstrip().startswith("::")]
    if format == "github":
        assert len(commands) == len(out.splitlines()) - 1 == 3
        assert all(line.split("::")[1].count(",") == 2 and "%250A" in line for line in commands)
    else:
        assert not commands
    if format in ("text", "github"):
        assert "##[" not in out
    if format == "junit":
        assert not ElementTree.fromstring(out).findall(".//script")


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
def test_a_shell_reads_printed_commands_as_meant(cli, hostile):
    for finding in json.loads(hostile("json"))["findings"]:
        script = "printf '%s\\0' " + finding["command"]
        out = subprocess.run(["bash", "-c", script], capture_output=True, check=True).stdout
        _, *arguments, _ = out.decode().split("\0")
        assert arguments[1] == HOSTILE_NAME
        assert cli(*arguments)[0] == (arguments[0] != "explain")


def test_wrapping_starts_no_line_with_a_runner_command():
    lines = terminal.render([Paragraph("::error::x " * 30)]).splitlines()
    assert len(lines) > 1 and not any(line.lstrip().startswith("::") for line in lines)
