"""Documents given with --text or text=, in place of a corpus."""

import json
import math

import pytest

import tfidf_explain
from tests.support import run_main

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
