"""Documents given with --text or text=, in place of a corpus."""

import json
import math
import shlex

import pytest

import tfidf_explain
from tests.support import run_main
from tfidf_explain.testing import assert_same_weights

TEXTS = ["red fox fox", "red hen"]
FLAGS = [word for text in TEXTS for word in ("--text", text)]
FOX = math.log10(2 + 1) * math.log10(2 / 1)


def test_python_needs_no_corpus_beside_text():
    [cell] = tfidf_explain.explain(text=TEXTS, terms="fox", formulas="textbook").cells
    assert cell.derivations[0].weight == pytest.approx(FOX)
    [cell] = tfidf_explain.grid(text=TEXTS, terms="fox").cells
    assert cell.presets["textbook"] == pytest.approx(FOX)
    rows = tfidf_explain.weights(text=TEXTS, formula="textbook").documents
    assert rows[0]["fox"] == pytest.approx(FOX)


def test_diff_takes_two_sides_beside_text(capsys):
    a, b = "sklearn", "sklearn(norm=None)"
    code, out, _ = run_main(capsys, "diff", a, b, *FLAGS, "--format", "json")
    assert (code, [cause["parameter"] for cause in json.loads(out)["causes"]]) == (1, ["norm"])
    assert tfidf_explain.diff(a, b, text=TEXTS).to_dict() == json.loads(out)
    assert tfidf_explain.diff(a=a, b=b, text=TEXTS).to_dict() == json.loads(out)


@pytest.mark.parametrize("arguments", [["sklearn"], ["c.txt", "sklearn", "gensim"]])
def test_diff_refuses_any_other_number_of_arguments(arguments, capsys):
    code, _, err = run_main(capsys, "diff", *arguments, *FLAGS)
    assert (code, "only A B with --text" in err) == (2, True)


def test_python_says_what_is_missing():
    with pytest.raises(tfidf_explain.InputError, match="either a corpus or text="):
        tfidf_explain.explain()
    with pytest.raises(tfidf_explain.InputError, match="two sides"):
        tfidf_explain.diff(TEXTS, "sklearn")
    with pytest.raises(tfidf_explain.InputError, match="two sides"):
        tfidf_explain.diff("sklearn", text=TEXTS)


def rerun(capsys, report):
    """The JSON of the command that a report prints."""
    [line] = [line for line in report.splitlines() if line.strip().startswith("tfidf-explain ")]
    return json.loads(run_main(capsys, *shlex.split(line)[1:], "--format", "json")[1])


def test_a_printed_command_carries_the_texts(capsys):
    flags = [*FLAGS, "--text", "-it's $HOME", "--text", ""]
    again = rerun(capsys, run_main(capsys, "diff", "textbook", "sklearn", *flags)[1])
    assert again["corpus"]["documents"] == 4
    again = rerun(capsys, run_main(capsys, "check", "--same", "textbook", "sklearn", *flags)[1])
    assert (again["corpus"]["documents"], again["equal"]) == (4, False)


@pytest.mark.parametrize("text", [TEXTS * 1000, [text.split() for text in TEXTS]])
def test_texts_that_cannot_be_typed_are_not_printed(text):
    assert "explain CORPUS --term" in str(tfidf_explain.diff("textbook", "sklearn", text=text))


def test_a_printed_command_carries_the_average_length(tmp_path, capsys):
    (table := tmp_path / "counts.csv").write_text("term,doc1,df\nfox,2,1\n")
    flags = ["--counts", table, "--n-docs", 5, "--avg-length", 4]
    again = rerun(capsys, run_main(capsys, "diff", "rank_bm25", "textbook", *flags)[1])
    expected = math.log(4.5 / 1.5) * 2.5 * 2 / (2 + 1.5 * (0.25 + 0.75 * 2 / 4))
    assert again["cells"][0]["derivations"][0]["weight"] == pytest.approx(expected)


def test_the_assertion_takes_two_sides_beside_text():
    with pytest.raises(AssertionError, match="norm"):
        assert_same_weights("sklearn", "sklearn(norm=None)", text=TEXTS)
