"""The manual's examples run, and show what it says that they show."""

import re
import shlex
import shutil
import textwrap

import pytest

from docs import tables
from tests.support import ROOT, SAMPLES, run_main
from tfidf_explain import limits
from tfidf_explain.cli.program import COMMANDS
from tfidf_explain.commands.identify.slips import ADVICE

PAGES = [
    ROOT / "README.md",
    ROOT / "CHANGELOG.md",
    SAMPLES / "README.md",
    *sorted((ROOT / "docs").glob("*.md")),
]
TEXTS = {page: page.read_text(encoding="utf-8") for page in PAGES}


def blocks(text, language):
    found = re.findall(rf"^( *)```{language}\n(.*?)^\1```", text, re.DOTALL | re.MULTILINE)
    return [textwrap.dedent(block) for _, block in found]


def of_all_pages(language):
    return [block for text in TEXTS.values() for block in blocks(text, language)]


@pytest.fixture(autouse=True)
def beside_the_samples(tmp_path, monkeypatch):
    shutil.copytree(SAMPLES, tmp_path / "sample_corpora")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")


@pytest.mark.parametrize("block", of_all_pages("console"), ids=lambda block: block[16:70])
def test_a_transcript_is_what_the_command_prints(block, capsys):
    command, shown = block.split("\n", 1)
    _, printed, _ = run_main(capsys, *shlex.split(command)[2:])
    assert re.fullmatch(".*".join(map(re.escape, shown.split("...\n"))), printed, re.DOTALL), (
        printed
    )


@pytest.mark.parametrize(
    "line",
    [
        line
        for block in of_all_pages("sh")
        for line in re.findall(r"tfidf-explain (.*sample_corpora/.*)", block)
    ],
)
def test_a_command_on_a_sample_runs(line, capsys):
    code, _, complaint = run_main(capsys, *shlex.split(line, comments=True))
    assert (code, complaint) == (int(line.startswith("diff")), "")


@pytest.mark.parametrize(
    "page", [p for p in PAGES if blocks(TEXTS[p], "python")], ids=lambda p: p.name
)
def test_python_examples_pass_their_own_assertions(page):
    code = "\n".join(blocks(TEXTS[page], "python"))
    assert "assert" in code
    exec(code, {})


def test_generated_tables_are_current():
    assert tables.filled(TEXTS[tables.PAGE]) == TEXTS[tables.PAGE], "run python docs/tables.py"


def test_every_command_slip_and_limit_is_documented():
    docs = ROOT / "docs"
    assert all(re.search(rf"`\[?{name}\b", TEXTS[docs / "commands.md"]) for name in COMMANDS)
    assert all(f"`{name}`" in TEXTS[docs / "identify.md"] for name in ADVICE)
    assert f"| Length of an n-gram | {limits.NGRAM_LENGTH} |" in TEXTS[docs / "input.md"]


def test_the_architecture_page_lists_every_folder():
    package = ROOT / "tfidf_explain"
    files = (each for each in package.rglob("*.*") if "__pycache__" not in each.parts)
    folders = {each.parent.relative_to(package).as_posix() for each in files} - {"."}
    listed = re.findall(r"^\| `([a-z_/]+)` \|", TEXTS[ROOT / "docs" / "architecture.md"], re.M)
    assert set(listed) == folders


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, section in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", TEXTS[page]):
        target = (page.parent / name).resolve() if name else page
        assert target.exists()
        if section:
            titles = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert section in [re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles]
