"""The reports as they read in 80 columns."""

import math
import re
import shlex
from collections import Counter

import pytest
from rich.cells import cell_len

from tests.support import SAMPLES, VIETNAMESE, corpus, run_main, zipf_documents
from tfidf_explain import diff, explain, formulas, grid, score, weights
from tfidf_explain.formula.model import PARAMETERS
from tfidf_explain.report import meanings, words

MESSY = corpus("messy")
LONG = "私は学生ですそして毎日図書館で本を読みます"
CJK = [f"{LONG} {LONG[:13]} {LONG[:11]} 本 本", f"本 {LONG * 2}", f"{LONG[:13]} {'w' * 57} 本"]
WORDY = ["sklearn(smooth_idf=False)", "sklearn(sublinear_tf=True)", "custom(sklearn, idf_offset=0)"]
BM25 = ["lucene_bm25", "sqlite_fts5", "bm25s(method='bm25l')", "gensim(smartirs='Lpu')"]
REPORTS = {
    "wordy formulas": lambda: explain(MESSY, "the", formulas=[*WORDY, "textbook", *BM25[:2]]),
    "BM25": lambda: explain(MESSY, "cat", 6, ["sklearn", *BM25]),
    "CJK": lambda: explain(CJK, ["本", LONG], formulas=["gensim", "smart", "sklearn"]),
    "diff of BM25": lambda: diff(MESSY, BM25[2], "smart('Lpu')"),
    "diff of CJK": lambda: diff(CJK, *WORDY[::2]),
    "diff in float32": lambda: diff(CJK, "sklearn(dtype='float32')", WORDY[1]),
    "diff of a pattern": lambda: diff(MESSY, "keras", "sklearn(stop_words='english')"),
    "grid": lambda: grid(CJK, LONG, formula=BM25[2]),
    "weights": lambda: weights(CJK, "gensim"),
    "steps": lambda: weights(MESSY, BM25[2], steps=True, top=3),
    "steps of CJK": lambda: weights(CJK, BM25[3], steps=True),
    "two terms": lambda: explain(MESSY, ["cat", "the"], 1, ["sklearn", *BM25]),
    "diff of terms": lambda: diff(CJK, *WORDY[::2], terms=[LONG, "本"]),
    "score": lambda: score(MESSY, "the cat", [1, 6], ["sklearn", *BM25]),
    "formulas": formulas,
    "a formula": lambda: formulas(BM25[2]),
}


def flowing(result):
    return " ".join(str(result).split())


@pytest.mark.parametrize("name", REPORTS)
def test_nothing_is_cut_or_folded(name):
    result = REPORTS[name]()
    narrow, wide = result.to_text(80), result.to_text(2000)
    numbers = [Counter(re.findall(r"\d+\.\d+(?:e[-+]\d+)?", text)) for text in (narrow, wide)]
    assert numbers[0] == numbers[1], narrow
    assert Counter("".join(narrow.split())) == Counter("".join(wide.split())), narrow
    assert all(cell_len(line) <= 80 or line.startswith("    ") for line in narrow.splitlines())


def test_clipping_never_leaves_part_of_a_number():
    assert words.clipped("max_df=0.123456, min_df=2", 12) == "max_df=…"


def test_the_first_screen_in_order():
    text = flowing(explain(VIETNAMESE, "không", 5))
    expected = [
        "không in document 5 is 0.189866 under textbook and 0.755222 under sklearn.",
        "Five parameters cause it: tf, log_base, idf, idf_offset and norm.",
        "Of these, norm (dividing by the vector's length) moves it most.",
        '"Không, tôi không phải là người Việt."',
        "textbook follows Jurafsky and Martin",
        "2 of 5 (documents 3, 5)",
        "log10(count + 1) = log10(2 + 1)",
        "0.477121 × 0.397940 = 0.189866",
        "3.386294 / 4.483842 = 0.755222",
        "tôi, người 1 × 1.182322 = 1.182322",
        "√(3.386294² + 1.693147² +",
        "From textbook to sklearn",
        "base of the logarithm",
        "48 switch combinations",
        "Over the 2,160 combinations",
        "help:",
    ]
    places = [text.index(each) for each in expected]
    assert places == sorted(places)


def test_a_report_is_as_long_for_a_large_corpus():
    small, large = ([*zipf_documents(n), " ".join(zipf_documents(n // 6))] for n in (60, 3000))
    lengths = [len(str(explain(documents, "the")).splitlines()) for documents in (small, large)]
    assert lengths[1] <= lengths[0] + 10


def test_unequal_numbers_look_unequal():
    text = flowing(explain(MESSY, "cat", 1, ["sklearn", "sklearn(dtype='float32')"]))
    first, second = re.findall(r"0\.\d+", text)[:2]
    assert first != second


def test_text_is_never_markup_or_a_terminal_code():
    text = str(explain(["[/b] :smile: \x1b[31m tf[doc]", "x"], "[/b]", formulas="gensim"))
    assert r"[/b] :smile: \x1b[31m tf[doc]" in text


@pytest.mark.parametrize(
    ("term", "doc", "named", "phrase"),
    [
        ("cat", 2, ["gensim"], "is 0 under gensim, because it is not in this document."),
        ("cat", 1, ["lucene_bm25", "rank_bm25"], "idf and dtype (cancelled by token_pattern)"),
        ("the", 8, ["textbook", "sklearn"], "cancelled by norm"),
        ("the", 2, ["sklearn"], "ln((N + 1) / (df + 1)) + 1"),
    ],
)
def test_wording_at_the_edges(term, doc, named, phrase):
    assert phrase in flowing(explain(MESSY, term, doc, named))


def test_a_grid_of_one_value_is_brief():
    assert "No choice of tf, idf or norm changes that." in flowing(grid(MESSY, "cat", 2))


def test_a_weight_that_is_always_zero_gets_no_range():
    assert "combinations" not in flowing(explain(MESSY, "cat", 2))


def test_the_switches_are_left_out_beside_another_library():
    assert "switch combinations" not in flowing(explain(MESSY, "cat", 1, ["sklearn", "spark"]))


def test_symbols_and_causes_are_explained_once():
    text = flowing(explain(VIETNAMESE))
    assert text.count(" in document ") >= 3
    for phrase in ("inverse document frequency", "Jurafsky", meanings.sentence("norm")):
        assert text.count(phrase) == 1


def test_every_parameter_has_its_own_sentence():
    assert meanings.SENTENCES.keys() == PARAMETERS.keys()


def test_a_bare_name_is_explained():
    assert "EACH_SPACE means: split at each" in flowing(diff(["a  b,", "c"], "gensim", "spark"))


@pytest.mark.parametrize(
    "report",
    [
        lambda path: explain(path, "हिन्दी"),
        lambda path: grid(path, "हिन्दी"),
        lambda path: diff(path, "textbook", "sklearn"),
        lambda path: score(path, "हिन्दी"),
        lambda path: weights(path, steps=True),
    ],
)
def test_a_hazard_that_explains_the_surprise_comes_first(report):
    assert flowing(report(SAMPLES / "hindi.txt")).startswith(
        "warning: Under sklearn, words are cut"
    )


def test_a_hazard_that_both_sides_share_comes_after_the_answer():
    text = flowing(diff(SAMPLES / "hindi.txt", "sklearn", "sklearn(norm=None)"))
    assert text.startswith("sklearn and") and "words are cut" in text


@pytest.mark.parametrize(
    ("a", "b", "answer"),
    [
        ("textbook", "sklearn", "Yes. The top term changes in 2 of 4 documents"),
        ("textbook", "textbook(boost=2)", "No. textbook(boost=2) is textbook × 2 throughout"),
        ("sklearn", "sklearn(norm=None)", "No. All of a document's weights change by one factor"),
        ("sklearn", "sklearn(dtype='float32')", "No. The weights agree to about six digits"),
    ],
)
def test_does_it_matter_opens_with_yes_or_no(a, b, answer):
    result = diff(SAMPLES / "pets.txt", a, b)
    assert f"Does it matter? {answer}" in flowing(result)
    assert ("\x1b[1;31m" in result.to_text(colour=True)) == answer.startswith("Yes")


@pytest.mark.parametrize("width", [60, 80])
@pytest.mark.parametrize("pattern", [r"[a-z]+ [a-z]+|\d+ \w+", r"\b\w+ \w+\b|" * 6 + "x"])
def test_a_pattern_is_never_broken(pattern, width):
    other = f"sklearn(token_pattern=r'{pattern}')"
    for result in (explain(MESSY, "cat", 1, ["gensim", other]), diff(MESSY, "sklearn", other)):
        whole = result.to_text(2000).count(pattern)
        assert whole and result.to_text(width).count(pattern) == whole


@pytest.mark.parametrize("command", ["explain", "grid", "diff", "weights"])
def test_the_formulas_in_the_help_work(command, capsys):
    examples = re.findall(r'(?m)^ +-f "(.*)"$', run_main(capsys, command, "--help")[1])
    assert "tf=" in examples[0] and "idf=" in examples[0]
    assert all(weights(MESSY, each).documents for each in examples)


def test_a_terms_own_punctuation_is_in_quotes():
    assert 'gensim: "cat," and "dog."' in flowing(diff(["cat, dog."], "gensim", "sklearn"))


def test_a_step_that_moves_nothing_yet_is_explained():
    assert "log_base matters only once a later step" in flowing(diff(MESSY, "gensim", "spark"))


@pytest.mark.parametrize("worst", ["cat's", "-5", "$HOME"])
def test_the_command_that_diff_suggests_runs(worst, tmp_path, capsys):
    (path := tmp_path / "my corpus.txt").write_text(f"{worst} {worst}\n\nother\n")
    sides = ["gensim(smartirs='nfn')", r"sklearn(token_pattern=r'\S+', lowercase=False)"]
    out = run_main(capsys, "diff", path, *sides, "--keep-blank")[1]
    [command] = [line for line in out.splitlines() if "tfidf-explain explain" in line]
    code, out, _ = run_main(capsys, *shlex.split(command)[1:])
    assert (code, out.split(" under")[0]) == (0, f"{worst} in document 1 is {2 * math.log2(3):.6f}")
