"""Text that means something to a browser, a terminal, a shell or a CI runner stays text."""

import csv
import io
import json
import os
import re
import subprocess
import sys

import pytest

import tfidf_explain
from tests.report.reading import GITHUB_EXTRAS, OWN_MATHS, OWN_TAGS, Parsed, parse_markdown
from tfidf_explain.report.escaping import INVISIBLE, visible

TERMS = [
    "<script>alert(1)</script>",
    "[/b]",
    "\x1b[31mred\x1b]0;title\x07",
    "::error::boom",
    "$x$",
    "a|b",
    "\"'><img/src/onerror=alert(1)>",
    "=1+2",
    "$(>ran)`>ran`;'",
]
IDS = [f"{term} id" for term in TERMS]
FILE_NAME = "<script>[b]\x1b[31m\n::error::$x$|\"'=1+2$(>ran).jsonl"
A = r"sklearn(token_pattern=r'\S+')"
B = r"sklearn(token_pattern=r'\S+', norm=None)"
COMMANDS = ["explain", "grid", "diff", "identify", "score", "steps", "keywords"]


def write_corpus(folder, worst=0):
    """Document n is mostly term n. The `worst` has the most of it, so `diff` singles it out."""
    path = folder / FILE_NAME
    texts = [f"{term} " * (9 if n == worst else 2) + "plain" for n, term in enumerate(TERMS)]
    records = ({"id": name, "text": text} for name, text in zip(IDS, texts, strict=True))
    path.write_text("\n".join(map(json.dumps, records)), encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return write_corpus(tmp_path_factory.mktemp("hostile"))


@pytest.fixture(scope="module", params=COMMANDS)
def report(request, corpus):
    if request.param == "explain":
        return tfidf_explain.explain(corpus, TERMS, formulas=[A, B], id_column="id")
    if request.param == "grid":
        return tfidf_explain.grid(corpus, TERMS, formula=A, id_column="id")
    if request.param == "diff":
        return tfidf_explain.diff(corpus, A, B, terms=TERMS, id_column="id")
    if request.param == "score":
        return tfidf_explain.score(corpus, " ".join(TERMS), [1, 2], [A, B], id_column="id")
    if request.param in ("steps", "keywords"):
        steps = request.param == "steps"
        return tfidf_explain.weights(corpus, A, steps=steps, top=20, id_column="id")
    rows = tfidf_explain.weights(corpus, B).documents
    saw = [f"{term}@{n + 1}={rows[n][term]:.6f}" for n, term in enumerate(TERMS)]
    return tfidf_explain.identify(corpus, saw, formula=A, id_column="id")


def assert_inert_in_a_log(output):
    assert not INVISIBLE.search(output.replace("\n", ""))
    assert not re.search(r"(?m)^\s*::", output), "GitHub Actions would obey this line"


def assert_shows_the_text(report, shown):
    for text in (*TERMS, FILE_NAME):
        assert visible(text) in shown


def test_text(report):
    assert_shows_the_text(report, report.to_text(width=400))
    assert_inert_in_a_log(report.to_text())
    assert_inert_in_a_log(re.sub(r"\x1b\[[\d;]+m", "~", report.to_text(colour=True)))


def test_json(report):
    assert_inert_in_a_log(report.to_json())
    assert json.loads(report.to_json())["corpus"]["name"].endswith(FILE_NAME)


def test_markdown(report):
    source = report.to_markdown()
    parsed = parse_markdown(source)
    assert_inert_in_a_log(source)
    assert_shows_the_text(report, parsed.text)
    assert set(parsed.tags) <= OWN_TAGS
    assert not GITHUB_EXTRAS.search(OWN_MATHS.sub("", parsed.outside_code))


def test_html(report):
    for html, scripts in ((report.to_html(), 1), (report._repr_html_(), 0)):
        parsed = Parsed(html)
        assert_inert_in_a_log(html)
        assert_shows_the_text(report, parsed.text)
        assert (parsed.tags.count("script"), parsed.tags.count("img")) == (scripts, 0)
        assert parsed.tags.count("a") == len(re.findall(r'<a href="#s\d+">', html))
        assert not {"src", "onerror", "style"} & parsed.attributes


def test_html_in_a_browser_without_the_security_policy(report, visit):
    page = visit(f'<meta charset="utf-8">{report._repr_html_()}')
    assert_shows_the_text(report, page.text_content("body"))


def test_the_script_keeps_it_as_text_without_the_security_policy(report, visit):
    page = visit(re.sub("<meta http-equiv[^>]*>", "", report.to_html()))
    page.eval_on_selector_all("details", "all => all.forEach(each => each.open = true)")
    for box in page.locator("input").all()[:2]:
        box.fill(TERMS[6])
        box.fill("1")
    for button in page.locator(".found button, th button").all()[:2]:
        button.click()
    assert (page.locator("script").count(), page.locator("img").count()) == (1, 0)
    assert_shows_the_text(report, page.text_content("body"))


def test_csv_has_no_spreadsheet_formula_and_loses_nothing(corpus):
    tfidf_explain.weights(corpus, A, id_column="id").write(file := io.BytesIO(), "csv")
    _, *rows = csv.reader(io.StringIO(file.getvalue().decode(), newline=""))
    assert not [field for row in rows for field in row if field.startswith(tuple("=+-@"))]
    cells = {(doc.removeprefix("'"), term.removeprefix("'")) for doc, term, _ in rows}
    assert cells == {*zip(IDS, TERMS, strict=True), *((name, "plain") for name in IDS)}


def run_printed_command(folder, worst, format, program):
    """Runs what `diff` prints through bash, with `program` as the body of tfidf-explain."""
    result = tfidf_explain.diff(write_corpus(folder, worst), A, B, id_column="id")
    output = getattr(result, f"to_{format}")()
    shown = {"text": str, "markdown": parse_markdown, "html": Parsed}[format](output)
    command = re.search(r"tfidf-explain explain .*", getattr(shown, "text", shown))[0]
    script = f"tfidf-explain() {{ {program}; }}\n{command}"
    done = subprocess.run(["bash", "-c", script], cwd=folder, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert os.listdir(folder) == [FILE_NAME]  # noqa: PTH208
    return done.stdout


@pytest.mark.parametrize("worst", range(len(TERMS)))
def test_a_printed_command_passes_its_words_on_unchanged(tmp_path, worst):
    cell = ["--term", TERMS[worst], "--doc", IDS[worst]]
    expected = ["explain", str(tmp_path / FILE_NAME), "--id-column", "id", *cell]
    for format in ("text", "markdown", "html"):
        words = run_printed_command(tmp_path, worst, format, r'printf "%s\0" "$@"').split("\0")
        assert words[: len(expected)] == expected


def test_a_printed_command_explains_the_worst_cell(tmp_path):
    program = f'"{sys.executable}" -m tfidf_explain "$@" --format json'
    (cell,) = json.loads(run_printed_command(tmp_path, len(TERMS) - 1, "text", program))["cells"]
    assert (cell["term"], cell["id"]) == (TERMS[-1], IDS[-1])
