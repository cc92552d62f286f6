"""Model-written cases, each with a known cause. The answer is that cause, or a part of it."""

import json
import shlex
from pathlib import Path

import pytest

from tests.support import run_main

CAUSES = Path(__file__).parents[1] / "data" / "causes"


@pytest.fixture
def ask(capsys, monkeypatch):
    def run(folder, command):
        monkeypatch.chdir(CAUSES / folder)
        return json.loads(run_main(capsys, *shlex.split(command), "--format", "json")[1])

    return run


def names(stages):
    return {name: stage["name"] for name, stage in stages.items() if stage["status"] != "unknown"}


@pytest.mark.parametrize(
    ("files", "causes"),
    [
        ("five.txt bracket.json", ["idf", "idf_offset"]),
        ("five.txt ln_l2.json", ["idf", "idf_offset"]),
        ("mixed.txt letters_only.json", ["token_pattern"]),
        ("french.txt ascii_w.json", ["token_pattern"]),
    ],
)
def test_diff_names_only_the_true_causes(ask, files, causes):
    assert [each["parameter"] for each in ask("", f"diff {files} sklearn")["causes"]] == causes


@pytest.mark.parametrize(
    ("folder", "arguments", "stages", "slips"),
    [
        ("", "five.txt --matrix bracket.json", {"idf": "ln(1+(N+1)/(df+1))", "norm": "l2"}, []),
        (
            "tf-over-distinct-words",
            "uneven.txt --matrix uneven.csv -f nltk",
            {"tf": "count/distinct", "idf": "ln(N/df)", "norm": "none"},
            [],
        ),
        (
            "df-never-counted",
            "short.txt --matrix short_weights.txt -f wikipedia",
            {"tf": "count/length", "idf": "log10(N)"},
            ["df-not-counted"],
        ),
        (
            "count-ignores-case-df-does-not",
            "corpus.txt --saw The@1=0.05394 --saw leaves@1=0.04332 --saw flour@2=0.07296 "
            "--saw A@2=0.03648 --saw blames@3=0.09242 --saw The@3=0.07672 --saw Gulls@4=0.08664",
            {"tf": "count/length", "idf": "ln(N/(df+1))"},
            ["case-in-counts-only"],
        ),
        (
            "cosine-distance-read-as-similarity",
            "corpus.txt --matrix similarities.txt",
            {},
            ["distance-not-similarity"],
        ),
        (
            "cosine-of-unaligned-vectors",
            "corpus.txt --like 1 --score 2=0.718512",
            {},
            ["unaligned-vectors"],
        ),
    ],
)
def test_the_cause_is_found(ask, folder, arguments, stages, slips):
    result = ask(folder, f"identify {arguments}")
    assert result["verdict"] == "exact"
    assert names(result["stages"]).items() >= stages.items()
    assert [slip["name"] for slip in result["matches"][0]["slips"]] == slips


@pytest.mark.parametrize(
    ("folder", "arguments", "said"),
    [
        (
            "",
            "pets.txt --matrix zero_row.csv",
            "Row 2 is all zeros; the others are those of sklearn",
        ),
        ("df-counts-table-rows", "--counts counts.csv --idf river=-0.511 -f tidytext", "df of 5"),
        ("idf-of-the-wrong-term", "corpus.txt --matrix weights.csv", '"ox" is listed with 0'),
        (
            "idf-only-counts-crash",
            "--counts counts.csv --n-docs 800 --idf of=-0.001251 -f tidytext",
            "an N of 799",
        ),
        ("jieba-built-in-idf", "tokens.json --matrix python.txt", "no function of df"),
        ("query-idf-applied-again", "corpus.txt --saw kelp@1=0.3782891 -f smart", "times its idf"),
        ("tf-over-vocabulary-size", "corpus.txt --matrix weights.csv", "the idf is N/df"),
        (
            "two-idfs-for-one-term",
            "--counts counts.csv --n-docs 9000 --idf lantern=4.313441 --idf lantern=4.185577 "
            "-f elasticsearch",
            "shards",
        ),
    ],
)
def test_what_the_numbers_establish_is_said(ask, folder, arguments, said):
    result = ask(folder, f"identify {arguments}")
    assert result["verdict"] == "none"
    assert said in " ".join(result["findings"])


def test_a_score_that_is_not_tf_idf_has_no_nearest_formula(ask):
    scores = "-q 'bread coal' --score 1=1.050000 --score 2=0.321429"
    result = ask("query-score-not-tfidf", f"identify corpus.txt {scores}")
    assert (result["verdict"], result["matches"]) == ("none", [])


def test_two_values_from_old_lucene_are_thin_evidence_for_it(ask):
    seen = "--saw heron@1=0.15342641 --idf heron=0.30685282 -f lucene_classic"
    result = ask("old-lucene-field-norm", f"identify corpus.txt {seen}")
    assert result["matches"][0]["formula"] == "lucene_classic(version=4)"
    assert result["thin_evidence"]


def test_check_fails_on_columns_in_another_order(capsys):
    matrix = CAUSES.with_name("files") / "shuffled.npz"
    code, printed, _ = run_main(capsys, "check", str(CAUSES / "pets.txt"), "--matrix", str(matrix))
    assert code == 1
    assert "order" in printed


def test_check_names_a_row_of_nan_without_column_names(capsys):
    files = [str(CAUSES.with_name("files") / name) for name in ("nanrow.txt", "nanrow.npy")]
    code, printed, _ = run_main(capsys, "check", files[0], "--matrix", files[1])
    assert code == 1
    assert "NaN" in printed
