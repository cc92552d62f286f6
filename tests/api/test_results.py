"""What the Python functions take, and what their results give."""

import json
import math

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer

import tfidf_explain
from tests.support import VIETNAMESE, assert_weights_equal, corpus, rows_of, run_main
from tfidf_explain import FormulaError, InputError, explain, grid, read_counts, weights
from tfidf_explain.report import export
from tfidf_explain.testing import assert_same_weights

AWKWARD = ["", 'a,b "q" NA 007 back\\slash \x1b[0m \u2028x', "", "không 本 🙂 a,b", ""]
AT_SPACES = "sklearn(token_pattern='[^ ]+', lowercase=False)"


@pytest.mark.parametrize(
    ("command", "arguments"),
    [
        (["explain", VIETNAMESE, "-t", "là", "-d", "2"], (VIETNAMESE, "là", 2)),
        (["grid", VIETNAMESE, "-t", "không"], (VIETNAMESE, ["không"])),
        (["diff", VIETNAMESE, "gensim", "sklearn"], (VIETNAMESE, "gensim", "sklearn")),
        (["weights", VIETNAMESE, "-f", "keras"], (VIETNAMESE, "keras")),
        (["formulas"], ()),
    ],
    ids=lambda each: str(each[:1])[:12],
)
def test_to_dict_is_the_commands_json(command, arguments, capsys):
    printed = json.loads(run_main(capsys, *command, "--format", "json")[1])
    assert printed == getattr(tfidf_explain, command[0])(*arguments).to_dict()
    assert printed["version"] == 1


def test_the_keys_that_scripts_rely_on():
    [cell] = explain(VIETNAMESE, "không", 5).to_dict()["cells"]
    second = cell["derivations"][1]
    assert (cell["term"], cell["doc"], second["formula"]) == ("không", 5, "sklearn")
    numbers = [second[key] for key in ("count", "df", "tf", "idf", "raw", "norm", "weight")]
    assert numbers == pytest.approx([2, 2, 2, 1.693147, 3.386294, 4.483842, 0.755222], abs=5e-7)
    assert {"parameter", "formula", "weight"} <= second["causes"][0].keys()
    [cell] = grid(VIETNAMESE, "không", 5).to_dict()["cells"]
    assert {"formula": "sklearn", "weight": pytest.approx(0.755222, abs=5e-7)} in cell["weights"]
    result = tfidf_explain.diff(VIETNAMESE, "textbook", "sklearn").to_dict()
    assert {"equal", "cells_compared", "cells_differing"} <= result.keys()
    assert {"parameter", "formula"} <= result["causes"][0].keys()


def test_numbers_that_are_not_finite_are_strings():
    result = weights(["aa bb bb cc cc cc"], "textbook(tf='(count-2)/0', idf=None)")
    expected = [{"aa": "-inf", "bb": "nan", "cc": "inf"}]
    assert json.loads(result.to_json())["documents"] == result.to_dict()["documents"] == expected


@pytest.mark.parametrize("cells_per_part", [2, 1000])
def test_weights_read_back(cells_per_part, tmp_path, monkeypatch):
    monkeypatch.setattr(export, "_CELLS_PER_PART", cells_per_part)
    real = TfidfVectorizer(token_pattern="[^ ]+", lowercase=False)
    matrix, result = real.fit_transform(AWKWARD), weights(AWKWARD, AT_SPACES)
    for ending in ("json", "csv", "npz"):
        result.save(tmp_path / f"w.{ending}")
    from_json = json.loads((tmp_path / "w.json").read_text(encoding="utf-8"))["documents"]
    assert_weights_equal(from_json, rows_of(real, matrix))
    from_csv = [{} for _ in AWKWARD]
    for doc, term, weight in pd.read_csv(tmp_path / "w.csv", keep_default_na=False).to_numpy():
        from_csv[doc - 1][term] = weight
    assert_weights_equal(from_csv, rows_of(real, matrix))
    assert np.load(tmp_path / "w.npz")["terms"].tolist() == list(real.get_feature_names_out())
    for ours in (sparse.load_npz(tmp_path / "w.npz"), result.to_scipy()):
        np.testing.assert_allclose(ours.toarray(), matrix.toarray(), atol=1e-12)


def test_csv_is_safe_to_open_in_a_spreadsheet(tmp_path):
    weights(["=1+1"], "textacy").save(tmp_path / "w.csv")
    assert (tmp_path / "w.csv").read_text().splitlines()[1] == '1,"\'=1+1",1'


@pytest.mark.parametrize("format", ["json", "csv", "npz", "text"])
def test_a_matrix_without_cells_can_be_written(format, tmp_path):
    weights(["a", "b"], "custom(sklearn, norm=None)").save(tmp_path / "w", format)
    assert (tmp_path / "w").stat().st_size


def test_terms_and_documents_may_be_any_iterable():
    expected = explain(VIETNAMESE, ["là", "chị"], [1, 3]).to_dict()
    for kind in (pd.Series, np.array, iter):
        assert explain(VIETNAMESE, kind(["là", "chị"]), kind([1, 3])).to_dict() == expected


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda: explain(VIETNAMESE, [1]), InputError),
        (lambda: explain(VIETNAMESE, "là", 0), InputError),
        (lambda: explain(VIETNAMESE, "là", 1.5), InputError),
        (lambda: explain("one document, not a list"), InputError),
        (lambda: explain(VIETNAMESE, term="là"), TypeError),
        (lambda: tfidf_explain.formulas(""), FormulaError),
    ],
)
def test_mistakes(call, error):
    with pytest.raises(error):
        call()


def test_assert_same_weights_fails_with_the_causes():
    documents = corpus("vietnamese")
    assert_same_weights(documents, "sklearn", TfidfVectorizer().fit(documents))
    with pytest.raises(AssertionError, match="smooth_idf=False"):
        assert_same_weights(documents, "sklearn", TfidfVectorizer(smooth_idf=False))
    with pytest.raises(AssertionError, match="nothing was compared"):
        assert_same_weights(documents, *["custom(sklearn, min_df=99)"] * 2)


PLAYS = "term,As You Like It,Twelfth Night,df\nwit,20,15,34\nbattle,1,0,21\nromeo,0,0,1\n"


def test_a_table_of_counts_replays_a_books_exercise(tmp_path, capsys):
    (table := tmp_path / "plays.csv").write_text(PLAYS)
    counts = ["--counts", table, "--n-docs", 37]
    code, out, _ = run_main(capsys, *counts, "-t", "wit", "-d", "Twelfth Night", "--format", "json")
    textbook, sklearn = json.loads(out)["cells"][0]["derivations"]
    assert (code, textbook["df"], textbook["n_docs"]) == (0, 34, 37)
    assert textbook["weight"] == pytest.approx(math.log10(16) * math.log10(37 / 34))
    assert sklearn["idf"] == pytest.approx(math.log(38 / 35) + 1)
    assert run_main(capsys, "diff", *counts, "textbook", "sklearn")[0] == 1
    assert run_main(capsys, "grid", *counts, "-t", "battle")[0] == 0
    assert run_main(capsys, "weights", *counts, "-f", "sklearn(ngram_range=(1, 2))")[0] == 2


def test_a_term_of_the_table_that_no_document_shown_has(tmp_path):
    (table := tmp_path / "plays.csv").write_text(PLAYS)
    [cell] = explain(read_counts(table, 37), "Romeo").cells
    assert [(d.count, d.df, d.weight) for d in cell.derivations] == [(0, 1, 0)] * 2


def test_one_long_token_does_not_blow_up_an_npz(tmp_path):
    documents = [" ".join(f"w{n}" for n in range(20_000)), "x" * 20_000]
    weights(documents).save(path := tmp_path / "w.npz")
    terms = json.loads(np.load(path)["terms_json"].item())
    assert terms == list(TfidfVectorizer().fit(documents).get_feature_names_out())
    assert path.stat().st_size < 1_000_000
    assert tfidf_explain.diff(documents, path, "sklearn").equal
