"""The reports as they read in 80 columns."""

import math
import re
import shlex
from collections import Counter

import pytest
from rich.cells import cell_len

from tests.support import VIETNAMESE, corpus, run_main, zipf_documents
from tfidf_explain import diff, explain, formulas, grid, weights
from tfidf_explain.report import words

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
        "Five parameters cause it.",
        '"Không, tôi không phải là người Việt."',
        "2 of 5 (documents 3, 5)",
        "log10(2 + 1) = 0.477121",
        "0.477121 × 0.397940 = 0.189866",
        "√(3.386294² + 1.693147² +",
        "3.386294 / 4.483842 = 0.755222",
        "From textbook to sklearn",
        "48 switch combinations",
        "Over the grid's",
        "help:",
    ]
    places = [text.index(each) for each in expected]
    assert places == sorted(places)


def test_a_report_is_as_long_for_a_large_corpus():
    documents = [*zipf_documents(3000), " ".join(zipf_documents(500))]
    assert len(str(explain(documents, "the")).splitlines()) < 85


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
        ("cat", 2, ["gensim"], "combinations it is 0."),
        ("cat", 3, ["lucene_classic"], "a norm of 0 is left out, so 1"),
        ("cat", 1, ["lucene_bm25", "rank_bm25"], "idf and dtype (cancelled by token_pattern)"),
        ("the", 8, ["textbook", "sklearn"], "cancelled by norm"),
        ("zebra", 1, ["sklearn(vocabulary=['zebra'], smooth_idf=False)"], "ln(8 / 0) + 1 = inf"),
    ],
)
def test_wording_at_the_edges(term, doc, named, phrase):
    assert phrase in flowing(explain(MESSY, term, doc, named))


def test_a_grid_of_one_value_is_brief():
    assert "is 0, over 2,160 combinations" in flowing(grid(MESSY, "cat", 2))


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
