"""What `check` must not let through, and what a pass must say."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import Stemmer
from nltk.stem import PorterStemmer
from sklearn.feature_extraction.text import TfidfVectorizer

from tests.support import ROOT, zipf_documents
from tfidf_explain import InputError, check, explain, weights
from tfidf_explain.api.inputs import evaluator_of
from tfidf_explain.commands.check.parity import PAST_FLOAT32, check_parity
from tfidf_explain.compare.side import Side
from tfidf_explain.presets.parsing import parse_formula
from tfidf_explain.read.corpus.opening import open_corpus
from tfidf_explain.report import files

PETS = ["the cat sat on the mat", "the dog chased the cat", "a bird sang"]
RADIOS = ["GPS and VHF radios on board", "VHF channel for the harbour"]
ENGLISH = [
    "running dogs chased flying birds",
    "studies connected libraries",
    "the dogs were running happily",
    "ponies jumped fences",
]
GERMAN = ["die katzen spielten", "kinder lesen zeitungen", "freundliche hunde laufen"]
NAN_IN_ROW_2 = "textbook(tf='count', idf='1', norm='sqrt(distinct - 2)')"


def errors(result):
    return [each.rule for each in result.findings if each.severity == "error"]


def stemmed(documents, stem):
    return [" ".join(map(stem, document.split())) for document in documents]


def test_columns_in_another_order_fail():
    evaluator, formula = evaluator_of(open_corpus(PETS)), parse_formula("sklearn")
    for order, status in ((None, "passed"), ("in order of first appearance", "failed")):
        export = Side("m.npz", weights(PETS).matrix, column_order=order)
        outcome = check_parity(evaluator, Side.of(formula), export, PAST_FLOAT32, None)
        assert outcome.status == status
    assert "columns in order of first appearance" in outcome.findings[0].message


def test_nan_fails_every_kind_of_check_even_where_both_sides_have_it(tmp_path):
    documents, baseline = ["aa bb cc", "aa", "aa bb cc dd"], tmp_path / "b.json"
    for how in (
        {"formula": NAN_IN_ROW_2},
        {"same": [NAN_IN_ROW_2] * 2},
        {"same": [NAN_IN_ROW_2] * 2, "queries": ["aa"]},
        {"formula": NAN_IN_ROW_2, "baseline": baseline, "update": True},
    ):
        result = check(documents, **how)
        assert (set(errors(result)), result.findings[0].doc) == ({"nan-weights"}, 2)
    assert not baseline.exists()


def test_an_export_fails_with_nan_where_the_formula_has_it_too(cli):
    rows = ["aa,bb,cc,dd", "1,1,1,0", "nan,0,0,0", ",".join([str(0.5**0.5)] * 4)]
    corpus, export = cli.write("c.txt", ["aa bb cc", "aa", "aa bb cc dd"]), cli.write("m.csv", rows)
    code, result = cli.check(corpus, "--formula", NAN_IN_ROW_2, "--matrix", export)
    assert (code, {each["rule"] for each in result["findings"]}) == (1, {"nan-weights"})


def test_keras_own_order_of_columns_passes(cli):
    # Tokenizer.texts_to_matrix: a spare column, then the commonest word first.
    documents, df = ["bb aa bb", "bb cc cc", "bb cc"], np.array([0, 3, 2, 1])
    counts = np.array([[0, 2, 0, 1], [0, 1, 2, 0], [0, 1, 1, 0]])
    tf = np.where(counts, 1 + np.log(np.maximum(counts, 1)), 0)
    np.save("m.npy", tf * np.log(1 + 3 / (1 + df)))
    arguments = "--formula", "keras_legacy", "--matrix", "m.npy"
    assert cli.check(cli.write("c.txt", documents), *arguments)[0] == 0


@pytest.mark.parametrize("name", ["m.npy", "m.csv"])
def test_an_export_with_a_nan_row_fails_and_the_row_is_named(cli, name):
    documents = [*PETS, "a"]
    vectorizer = TfidfVectorizer(norm=None)
    raw = vectorizer.fit_transform(documents).toarray()
    with np.errstate(invalid="ignore"):
        matrix = raw / np.linalg.norm(raw, axis=1, keepdims=True)
    np.save("m.npy", matrix)
    header = ",".join(vectorizer.get_feature_names_out())
    np.savetxt("m.csv", matrix, delimiter=",", header=header, comments="")
    terms = "--vocabulary", cli.write("terms.txt", vectorizer.get_feature_names_out())
    code, result = cli.check(cli.write("c.txt", documents), "--matrix", name, *terms)
    assert (code, result["findings"][0]["message"]) == (1, f"{name} has NaN in row 4.")


def test_an_upper_case_vocabulary_fails_and_its_fix_gives_scikit_learns_numbers():
    result = check(RADIOS, "TfidfVectorizer(vocabulary=['GPS','VHF'])")
    assert errors(result) == ["vocabulary-mismatch", "empty-documents"]
    assert "lower-cased and the vocabulary was not" in result.findings[0].message
    fixed = result.findings[0].fixed_formula
    expected = {"GPS": 0.814802, "VHF": 0.579739}
    assert weights(RADIOS, fixed).documents[0] == pytest.approx(expected, abs=1e-6)
    assert check(RADIOS, fixed).passed


@pytest.mark.parametrize(
    ("documents", "stem"),
    [
        (ENGLISH, PorterStemmer().stem),
        (ENGLISH, Stemmer.Stemmer("english").stemWord),
        (GERMAN, Stemmer.Stemmer("german").stemWord),
    ],
)
def test_unstemmed_text_for_a_stemmed_model_and_the_reverse(documents, stem):
    stems = stemmed(documents, stem)
    model = TfidfVectorizer().fit(stems)
    result = check(documents, model)
    assert errors(result)[0] == "vocabulary-mismatch"
    assert "these texts were not stemmed as the training texts were" in result.findings[0].message
    assert (
        "not stemmed"
        in explain(documents, documents[0].split()[1], formulas=model).hazards[0].message
    )
    assert check(stems, model).passed
    reverse = check(stems, TfidfVectorizer().fit(documents))
    assert "are stemmed and the training texts were not" in reverse.findings[0].message


def test_new_words_alone_are_no_mismatch():
    lines = (ROOT / "docs" / "ci.md").read_text(encoding="utf-8").split("\n\n")
    for size in (3, 10, 30):
        result = check(lines[size:], TfidfVectorizer().fit(lines[:size]))
        assert "vocabulary-mismatch" not in [each.rule for each in result.findings]


def test_rows_whose_weights_are_all_0_are_empty_and_fail_only_if_they_are_most():
    for repeats, passed in ((2, True), (3, False)):
        result = check(["the"] * repeats + ["the cat", "the dog"], "textbook")
        [empty] = [each for each in result.findings if each.rule == "empty-documents"]
        assert (empty.documents, result.passed) == (repeats, passed)


def test_zeros_alone_are_nothing_to_compare(tmp_path):
    same = ["the cat"] * 3
    assert errors(check(same, same=["textbook", "gensim"])) == ["nothing-compared"]
    recorded = check(same, "textbook", baseline=tmp_path / "b.json", update=True)
    assert errors(recorded) == ["nothing-compared"]


@pytest.mark.parametrize("format", ["text", "json", "markdown", "junit", "github"])
def test_a_pass_states_what_it_assumed(cli, format):
    np.savetxt("m.csv", TfidfVectorizer().fit_transform(PETS).toarray(), "%.3f", ",")
    code, out, _ = cli("check", cli.write("c.txt", PETS), "--matrix", "m.csv", "--format", format)
    assert code == 0 and "is rounded" in " ".join(out.split())


def test_a_pass_says_that_blank_lines_were_skipped(cli):
    assert "1 blank line" in " ".join(cli("check", cli.write("c.txt", ["aa", "", "bb"]))[1].split())


def test_concurrent_updates_lose_no_record(cli):
    names = [cli.write(f"{n}.txt", zipf_documents(20, seed=n)) for n in range(8)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda name: check(name, "textbook", baseline="b.json", update=True), names))
    assert len(json.loads(Path("b.json").read_text())["corpora"]) == 8
    assert {each.name for each in Path().iterdir()} == {*names, "b.json"}


def test_another_process_waits_for_the_lock_and_keeps_what_was_written_meanwhile(cli, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    flags = "-f", "textbook", "--update", "--baseline"
    cli("check", cli.write("a.txt", PETS), *flags, "meanwhile.json")
    command = [sys.executable, "-m", "tfidf_explain", "check", cli.write("b.txt", RADIOS)]
    with files.locked("b.json"):
        other = subprocess.Popen([*command, *flags, "b.json"], stdout=subprocess.DEVNULL)
        with pytest.raises(subprocess.TimeoutExpired):
            other.wait(1.5)
        Path("meanwhile.json").rename("b.json")
    assert other.wait() == 0
    assert cli("check", "a.txt", "b.txt", "-f", "textbook", "--baseline", "b.json")[0] == 0


def test_a_lock_that_was_left_behind_is_named(cli, monkeypatch):
    monkeypatch.setattr(files, "_LOCK_SECONDS", 0)
    cli.write(".b.json.lock", [])
    with pytest.raises(InputError, match=r"delete .*\.b\.json\.lock"):
        check(PETS, baseline="b.json", update=True)


def test_a_corpus_never_passes_against_the_record_of_another(cli):
    flags = "--baseline", "b.json"
    cli("check", cli.write("data/a.txt", PETS), *flags, "--update")
    same_weights = cli.write("data/loud.txt", [each.upper() for each in PETS])
    for other in (same_weights, cli.write("data/copy.txt", PETS)):
        code, result = cli.check(other, *flags)
        assert (code, "no record" in result["findings"][0]["message"]) == (1, True)
    Path("data/a.txt").unlink()
    code, result = cli.check("data/copy.txt", *flags)
    assert (code, "renamed" in result["checks"][0]["notes"][0]) == (0, True)


@pytest.mark.parametrize("root_by", ["git", "workspace"])
def test_annotations_have_paths_from_the_repository_root(cli, monkeypatch, tmp_path, root_by):
    cli.write("service/data/c.txt", ["今天的天气非常好"])
    if root_by == "git":
        Path(".git").mkdir()
    else:
        monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path))
    monkeypatch.chdir("service")
    for name in ("data/c.txt", "./data/../data/c.txt", tmp_path / "service/data/c.txt"):
        out = cli("check", name, "--format", "github")[1]
        assert out.startswith("::error file=service/data/c.txt,line=1,")


@pytest.mark.parametrize("how_many", [10, 13])
def test_annotations_beyond_ten_are_counted(cli, how_many):
    names = [cli.write(f"{n}.txt", ["今天的天气非常好"]) for n in range(how_many)]
    out = cli("check", *names, "--format", "github")[1]
    assert out.count("::error ") == 10
    assert ("3 more errors" in out) == ("Not annotated: 12.txt" in out) == (how_many > 10)


def test_queries_pass_a_rescale_and_fail_another_order(cli):
    cli.write("c.txt", ["cat cat cat dog bird fish newt", "cat", "dog", "bird", "fish"])
    flags = "c.txt", "--queries", cli.write("q.txt", ["cat", "dog bird", "zebra"]), "--same"
    rescaled = "lucene_bm25", "custom(lucene_bm25, boost=2.2)"
    assert cli("check", "c.txt", "--same", *rescaled)[0] == 1
    code, result = cli.check(*flags, *rescaled)
    assert (code, result["checks"][0]["notes"][0]) == (0, "No document matches 1 of the 3 queries.")
    # Without the length, three cats beat one; with all of it, 3 in 7 words lose to 1 in 1.
    code, result = cli.check(*flags, "lucene_bm25(b=0)", "lucene_bm25(b=1)")
    [finding] = result["findings"]
    assert (code, finding["causes"], finding["examples"][0]) == (1, ["b"], "cat")
    assert cli.paste(finding["command"])[0] == 1


def test_queries_that_match_nothing_do_not_pass():
    assert errors(check(PETS, same=["sklearn"] * 2, queries=["zebra"])) == ["nothing-compared"]
    with pytest.raises(InputError, match="rankings of two formulas"):
        check(PETS, queries=["cat"])
