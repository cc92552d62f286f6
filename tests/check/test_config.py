import pickle
from pathlib import Path

import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

import tfidf_explain
from tests.support import ROOT

PETS = ["the cat sat", "the dog sat"]
TABLE, ENTRY = "[tool.tfidf-explain]", "[[tool.tfidf-explain.checks]]"


def test_paths_are_relative_to_the_file_from_wherever_it_runs(cli, monkeypatch):
    for name in ("data/a.txt", "data/deep/b.txt", "train.txt"):
        cli.write(f"project/{name}", PETS)
    cli.write("project/table.csv", ["title,body", "pets,今天的天气非常好"])
    lines = [ENTRY, 'corpus = "data/**/*.txt"', "formula = \"sklearn(fit='train.txt')\""]
    lines += ['baseline = "b.json"', ENTRY, 'corpus = "table.csv"', 'column = "title"']
    cli.write("project/pyproject.toml", lines)
    assert cli("check", "--config", "project/pyproject.toml", "--update")[0] == 0
    monkeypatch.chdir("project/data")
    code, result = cli.check()
    assert (code, result["findings"]) == (0, [])
    assert [each["corpus"] for each in result["checks"]] == [
        "../data/a.txt",
        "../data/deep/b.txt",
        "../table.csv",
    ]
    assert tfidf_explain.check().to_dict() == result
    cli.write("../train.txt", [*PETS, "the cat"])
    code, result = cli.check()
    assert (code, result["findings"][0]["causes"]) == (1, ["formula"])
    assert cli.paste(result["findings"][0]["command"])[0] == 1


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([TABLE], "lists no checks"),
        ([TABLE, "checks = []"], "lists no checks"),
        ([TABLE, "corpus = []"], "corpus is missing"),
        ([TABLE, 'corpus = "*.csv"'], "*.csv does not exist"),
        (
            [TABLE, 'corpus = "c.txt"', 'formual = "gensim"'],
            "formual.\nhelp: did you mean formula?",
        ),
        ([TABLE, 'corpus = "c.txt"', 'same = "gensim"'], "same must be a list of two"),
        ([TABLE, 'corpus = "c.txt"', "select = []"], "no rule is left"),
        ([TABLE, 'corpus = "c.txt"', "trust-pickle = true"], "cannot be switched on"),
        ([TABLE, 'corpus = "c.txt"', "trust_pickle = true"], "cannot be switched on"),
        ([TABLE, 'formula = "gensim"', ENTRY, 'corpus = "c.txt"'], "formula cannot stand beside"),
        ([ENTRY, 'corpus = "c.txt"', ENTRY, 'corpus = "c.txt"', 'formula = "x"'], "check 2"),
        ([ENTRY, 'corpus = "c.txt"', 'baseline = "b.json"'] * 2, "share the baseline"),
        (["[tool"], "not valid TOML"),
    ],
)
def test_a_bad_config_is_one_error(cli, lines, message):
    cli.write("c.txt", PETS)
    cli.write("pyproject.toml", lines)
    code, _, err = cli("check")
    assert (code, err.count("error:")) == (2, 1)
    assert message in err


def test_a_configured_pickle_needs_the_flag(cli):
    cli.write("c.txt", PETS)
    Path("m.pkl").write_bytes(pickle.dumps(TfidfVectorizer().fit(PETS)))
    cli.write("pyproject.toml", [TABLE, 'corpus = "c.txt"', 'same = ["m.pkl", "sklearn"]'])
    assert cli("check")[0] == 2
    assert cli("check", "--trust-pickle")[0] == 0


def test_our_own_checks_pass_and_the_samples_commands_run(cli, monkeypatch):
    monkeypatch.chdir(ROOT)
    code, result = cli.check()
    assert code == 0
    assert {each["kind"] for each in result["checks"]} == {"hazards", "parity", "drift"}
    rows = Path("sample_corpora/README.md").read_text(encoding="utf-8").splitlines()
    commands = [row.split("`")[-2] for row in rows if row.startswith("| `")]
    assert [cli.paste(command)[0] for command in commands] == [0, 0, 0, 0, 1, 1, 1]


def test_the_manual_lists_every_rule():
    page = (ROOT / "docs" / "ci.md").read_text(encoding="utf-8")
    for rule in tfidf_explain.rules().rules:
        assert f"| `{rule.name}` | {rule.severity} |" in page
