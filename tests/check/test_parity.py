import pickle
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer

from tests.support import corpus
from tfidf_explain import check

DOCUMENTS = corpus("plain")


@pytest.fixture
def exported(cli):
    """Writes what a real vectorizer gives, and returns the flags that check it."""

    def export(change=0.0, **settings):
        vectorizer = TfidfVectorizer(**settings)
        matrix = vectorizer.fit_transform(DOCUMENTS)
        matrix.data[3] += change
        sparse.save_npz("m.npz", matrix)
        terms = cli.write("terms.txt", vectorizer.get_feature_names_out())
        return cli.write("c.txt", DOCUMENTS), "--matrix", "m.npz", "--vocabulary", terms

    return export


def test_float32_noise_passes_unless_asked_about(cli):
    flags = cli.write("c.txt", DOCUMENTS), "--same", "sklearn", "sklearn(dtype='float32')"
    assert cli("check", *flags)[0] == 0
    assert cli("check", *flags, "--rtol", "0", "--atol", "0")[0] == 1


def test_a_failure_names_its_causes(cli):
    cli.write("c.txt", DOCUMENTS)
    code, result = cli.check("c.txt", "--same", "sklearn", "sklearn(smooth_idf=False, norm='l1')")
    [finding] = result["findings"]
    assert (code, finding["rule"], finding["causes"]) == (1, "parity", ["idf", "norm"])
    assert "idf, norm" in finding["message"]
    assert cli.paste(finding["command"])[0] == 1


def test_a_float32_export_passes(cli, exported):
    assert cli("check", *exported(dtype=np.float32))[0] == 0


def test_one_cell_of_an_export_changed_a_little_fails(cli, exported):
    code, result = cli.check(*exported(change=1e-4))
    assert (code, result["findings"][0]["documents"]) == (1, 1)


def test_an_export_from_other_settings_is_traced_to_them(cli, exported):
    code, result = cli.check(*exported(sublinear_tf=True))
    [finding] = result["findings"]
    assert (code, finding["causes"]) == (1, ["tf"])
    assert cli.paste(finding["command"])[0] == 1


def test_comparing_nothing_does_not_pass():
    result = check(DOCUMENTS, same=["sklearn(vocabulary=['zzz'])"] * 2)
    assert not result.passed
    assert [each.rule for each in result.findings] == ["nothing-compared"]


def test_hazards_run_beside_parity_only_when_asked():
    documents, same = ["今天的天气非常好", "我在图书馆看书"], ("sklearn", "sklearn")
    assert check(documents, same=same).passed
    asked = check(documents, same=same, select="all")
    assert [(each.kind, each.status) for each in asked.checks] == [
        ("hazards", "failed"),
        ("parity", "passed"),
    ]


def test_a_saved_model_that_lost_its_idf_fails(cli):
    flags = cli.write("c.txt", DOCUMENTS), "-f", "model.pkl", "--trust-pickle"
    model = TfidfVectorizer().fit(DOCUMENTS)
    Path("model.pkl").write_bytes(pickle.dumps(model))
    assert cli("check", *flags)[0] == 0
    del model._tfidf.idf_
    Path("model.pkl").write_bytes(pickle.dumps(model))
    code, result = cli.check(*flags)
    assert (code, result["findings"][0]["rule"]) == (1, "model-fault")
    assert cli.paste(result["findings"][0]["command"])[0] == 0
