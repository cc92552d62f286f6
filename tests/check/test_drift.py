import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import sklearn
from sklearn.feature_extraction.text import TfidfVectorizer

from tfidf_explain import check

PETS = ["the cat sat on the mat", "the dog chased the cat", "confidential"]
MANY = [f"the w{n % 7} w{n % 97} w{n * n % 1009} rare{n}" for n in range(3000)]
VERSION_1 = Path(__file__).with_name("baseline-version-1.json")


def recorded(cli, documents, *flags):
    arguments = cli.write("c.txt", documents), "--baseline", "b.json"
    assert cli("check", *arguments, *flags, "--update")[0] == 0
    return arguments


def tamper(monkeypatch, change):
    """As if the installed library had changed."""
    transform = TfidfVectorizer.transform

    def changed(self, documents):
        matrix = transform(self, documents)
        change(matrix.data)
        return matrix

    monkeypatch.setattr(TfidfVectorizer, "transform", changed)


def test_only_update_writes_a_baseline(cli):
    code, _, err = cli("check", cli.write("c.txt", PETS), "--baseline", "b.json")
    assert code == 2 and "--update" in err and not Path("b.json").exists()
    arguments, before = recorded(cli, PETS), Path("b.json").read_bytes()
    assert cli("check", *arguments)[0] == 0
    assert cli("check", *arguments, "-f", "gensim")[0] == 1
    assert Path("b.json").read_bytes() == before


def test_a_changed_formula_is_named_and_can_be_accepted(cli):
    arguments = (*recorded(cli, PETS), "-f", "sklearn(sublinear_tf=True)")
    code, result = cli.check(*arguments)
    [finding] = result["findings"]
    assert (code, finding["causes"], finding["examples"][0]) == (1, ["formula"], "the")
    assert cli.paste(finding["command"])[0] == 1
    assert cli.paste(finding["command"] + " --update")[0] == 0
    assert cli("check", *arguments)[0] == 0


def test_a_term_that_became_a_stop_word_is_still_named(cli):
    _, result = cli.check(*recorded(cli, PETS), "-f", "sklearn(stop_words=['the'])")
    vectorizer = TfidfVectorizer()
    total = vectorizer.fit_transform(PETS)[:, vectorizer.vocabulary_["the"]].sum()
    expected = {"term": "the", "before": pytest.approx(total), "after": 0}
    assert result["findings"][0]["moves"][0] == expected


@pytest.mark.parametrize("formula", ["sklearn", "gensim"])
def test_one_word_in_a_large_corpus_is_noticed_and_named(cli, formula):
    arguments = recorded(cli, MANY, "-f", formula)
    assert Path("b.json").stat().st_size < 50_000
    cli.write("c.txt", [*MANY[:2000], MANY[2000] + " zebra", *MANY[2001:]])
    code, result = cli.check(*arguments, "-f", formula)
    [finding] = result["findings"]
    assert (code, finding["causes"], finding["examples"][0]) == (1, ["corpus"], "zebra")


def test_documents_that_change_places_are_noticed(cli):
    arguments = recorded(cli, MANY)
    cli.write("c.txt", [*MANY[:-2], MANY[-1], MANY[-2]])
    code, result = cli.check(*arguments)
    assert (code, result["findings"][0]["moves"]) == (1, [])


def test_an_upgrade_that_moves_one_weight_a_little_is_caught(cli, monkeypatch):
    arguments = recorded(cli, MANY)
    monkeypatch.setattr(sklearn, "__version__", "99.0")
    code, result = cli.check(*arguments)
    assert (code, result["findings"][0]["severity"]) == (0, "note")
    tamper(monkeypatch, lambda data: np.add.at(data, 5000, 1e-6))
    code, result = cli.check(*arguments)
    assert (code, result["findings"][0]["causes"]) == (1, ["library"])
    assert "scikit-learn 99.0" in result["findings"][0]["message"]


@pytest.mark.parametrize("formula", ["sklearn", "sklearn(dtype='float32')"])
def test_last_bits_neither_fail_nor_make_a_diff(cli, monkeypatch, formula):
    arguments = (*recorded(cli, MANY, "-f", formula), "-f", formula)
    before = Path("b.json").read_bytes()
    tamper(monkeypatch, lambda data: np.nextafter(data, 9, out=data))
    assert cli("check", *arguments)[0] == cli("check", *arguments, "--update")[0] == 0
    assert Path("b.json").read_bytes() == before


def test_blocks_do_not_matter_nor_weights_that_are_not_finite(tmp_path):
    formula, baseline = "textbook(idf='log((N-df)/df)')", tmp_path / "b.json"
    assert check(MANY[:300], formula, baseline=baseline, update=True).passed
    result = check(MANY[:300], formula, baseline=baseline, block_size=500, jobs=2)
    assert result.passed and not result.findings


def test_a_baseline_holds_no_text_and_survives_a_move(cli):
    cli.write("old/secret-name.txt", PETS)
    cli.write("old/private.txt", PETS[:2])
    formula = "sklearn(stop_words=['chased'], fit='{}/private.txt')"
    flags = "--baseline", "old/b.json", "-f", formula.format("old")
    assert cli("check", "old/secret-name.txt", "old/private.txt", *flags, "--update")[0] == 0
    text = Path("old/b.json").read_text()
    assert not any(word in text for word in ("confidential", "chased", "secret", "private", "old"))
    shutil.move("old", "new")
    shutil.move("new/secret-name.txt", "renamed.txt")
    flags = "--baseline", "new/b.json", "-f", formula.format("new")
    code, result = cli.check("new/private.txt", "renamed.txt", *flags)
    assert (code, result["findings"]) == (0, [])


def test_several_corpora_each_have_a_record(cli):
    flags = "--baseline", "b.json"
    names = [cli.write(f"{n}/c.txt", PETS[n:]) for n in range(3)]
    assert cli("check", *names[:2], *flags, "--update")[0] == 0
    cli.write(names[0], ["other words"])
    code, result = cli.check(*names, *flags)
    assert [each["status"] for each in result["checks"]] == ["failed", "passed", "failed"]
    assert code == 1 and "no record" in result["findings"][1]["message"]
    assert cli("check", names[0], names[2], *flags, "--update")[0] == 0
    assert cli("check", *names, *flags)[0] == 0


@pytest.mark.parametrize("target", ["c.txt", "notes.json", "folder/b.json", "folder"])
def test_update_replaces_nothing_but_a_baseline(cli, target):
    files = [cli.write(name, ['{"a": "cat"}']) for name in ("c.txt", "notes.json", "folder/1.txt")]
    corpus = "folder" if "/" in target else "c.txt"
    assert cli("check", corpus, "--baseline", target, "--update")[0] == 2
    assert {Path(name).read_text() for name in files} == {'{"a": "cat"}\n'}
    assert not Path("folder/b.json").exists()


def test_a_report_cannot_replace_the_baseline(cli):
    code, _, err = cli("check", *recorded(cli, PETS), "-o", "b.json")
    assert code == 2 and "is the baseline" in err


def test_nothing_is_recorded_of_no_weights(tmp_path):
    baseline = tmp_path / "b.json"
    assert not check(PETS, "sklearn(vocabulary=['zzz'])", baseline=baseline, update=True).passed
    assert not baseline.exists()


def test_a_newer_format_is_refused_by_name(cli):
    arguments = recorded(cli, PETS)
    Path("b.json").write_text(json.dumps({"format": "tfidf-explain baseline", "version": 7}))
    for flags in ((), ("--update",)):
        code, _, err = cli("check", *arguments, *flags)
        assert code == 2 and "version 7" in err


def test_a_version_1_file_still_opens():
    """Never write this file again: users have committed theirs."""
    result = check(MANY[:150], baseline=VERSION_1)
    assert result.passed and all(each.causes == ("library",) for each in result.findings)
    [finding] = check([*MANY[:149], MANY[149] + " zebra"], baseline=VERSION_1).findings
    assert (finding.severity, finding.examples[0]) == ("error", "zebra")


def test_a_fitted_model_is_recorded_by_its_own_transform(tmp_path, monkeypatch):
    model, baseline = TfidfVectorizer().fit(PETS), tmp_path / "b.json"
    assert check(PETS, model, baseline=baseline, update=True).passed
    assert "confidential" not in baseline.read_text()
    [finding] = check(PETS, TfidfVectorizer().fit(PETS[:2]), baseline=baseline).findings
    assert (finding.causes, finding.examples[0]) == (("formula",), "confidential")
    tamper(monkeypatch, lambda data: np.add.at(data, 0, 0.1))
    findings = check(PETS, model, baseline=baseline).findings
    assert [each.rule for each in findings] == ["model-fault", "drift"]
