"""Tables as the books print them. Some printed figures are off by one in the last digit."""

import pytest

from tests.support import weights_of
from tfidf_explain.read.corpus.counts import read_counts


def assert_printed(actual, printed):
    """`printed` has a line for each term: its name, then its figure in each document."""
    for term, *figures in map(str.split, printed.strip().splitlines()):
        for weights, figure in zip(actual, figures, strict=True):
            decimals = len(figure.partition(".")[2])
            tolerance = 1.5 * 10**-decimals if decimals else 1e-12
            assert weights.get(term, 0) == pytest.approx(float(figure), abs=tolerance), term


def table(n_docs, **rows):
    """Each row is a term's df in the whole collection, then its counts."""
    columns = {
        term: {"df": df} | {f"doc{i}": count for i, count in enumerate(counts, 1)}
        for term, (df, *counts) in rows.items()
    }
    return read_counts(columns, n_docs)


def dot(first, second):
    return sum(weight * second.get(term, 0) for term, weight in first.items())


def test_shakespeare_weights():
    plays = table(
        37,
        battle=(21, 1, 0, 7, 13),
        good=(37, 114, 80, 62, 89),
        fool=(36, 36, 58, 1, 4),
        wit=(34, 20, 15, 2, 3),
    )
    printed = """
        battle 0.074 0     0.22   0.28
        good   0     0     0      0
        fool   0.019 0.021 0.0036 0.0083
        wit    0.049 0.044 0.018  0.022
    """
    assert_printed(weights_of(plays, "textbook"), printed)


@pytest.mark.parametrize(
    ("df", "idf"),
    [(1, "1.57"), (2, "1.27"), (4, "0.967"), (12, "0.489"), (34, "0.037"), (36, "0.012")],
)
def test_shakespeare_idf(df, idf):
    assert_printed(weights_of(table(37, word=(df, 1)), "jurafsky_martin"), f"word {idf}")


def test_sweet_love():
    documents = ["Sweet sweet nurse! Love?", "Sweet sorrow", "How sweet is love?", "Nurse!"]
    shown = ["sweet love", *documents[:2]]
    raw = """
        sweet  0.125 0.163 0.125
        love   0.301 0.301 0
        nurse  0     0.301 0
        sorrow 0     0     0.602
    """
    unit = """
        sweet  0.383 0.357 0.203
        love   0.924 0.661 0
        nurse  0     0.661 0
        sorrow 0     0     0.979
    """
    assert_printed(weights_of(shown, "jurafsky_martin", fit=documents), raw)
    query, first, second = vectors = weights_of(shown, "jurafsky_martin(norm='l2')", fit=documents)
    assert_printed(vectors, unit)
    assert (round(dot(query, first), 3), round(dot(query, second), 4)) == (0.747, 0.0779)


def test_wikipedia():
    documents = ["this is a a sample", "this is another another example example example"]
    assert_printed(weights_of(documents, "wikipedia"), "this 0 0\nexample 0 0.129")
    assert_printed(weights_of(documents, "wikipedia(idf=None)"), "this 0.2 0.14\nexample 0 0.429")


def test_manning_reuters():
    counts = table(
        806_791,
        car=(18_165, 27, 4, 24),
        auto=(6_723, 3, 33, 0),
        insurance=(19_241, 0, 33, 29),
        best=(25_235, 14, 0, 17),
    )
    unit = """
        car       0.88 0.09 0.58
        auto      0.10 0.71 0
        insurance 0    0.71 0.70
        best      0.46 0    0.41
    """
    idf = """
        car       1.65 1.65 1.65
        auto      2.08 2.08 0
        insurance 0    1.62 1.62
        best      1.5  0    1.5
    """
    assert_printed(weights_of(counts, "smart('nnc')"), unit)
    assert_printed(weights_of(counts, "smart('btn')"), idf)


@pytest.mark.parametrize(
    ("document", "query", "printed"),
    [
        ("nnc", "ntn", "auto 0.41 0\nbest 0 1.3\ncar 0.41 2.0\ninsurance 0.82 3.0"),
        ("lnc", "ltc", "auto 0.52 0\nbest 0 0.34\ncar 0.52 0.52\ninsurance 0.68 0.78"),
    ],
    ids=["book", "slides"],
)
def test_manning_best_car_insurance(document, query, printed):
    counts = table(
        1_000_000,
        auto=(5_000, 1, 0),
        best=(50_000, 0, 1),
        car=(10_000, 1, 1),
        insurance=(1_000, 2, 1),
    )
    first, second = (weights_of(counts, f"smart({letters!r})") for letters in (document, query))
    assert_printed([first[0], second[1]], printed)


def test_manning_three_novels():
    counts = {"affection": [115, 58, 20], "jealous": [10, 7, 11], "gossip": [2, 0, 6]}
    book = """
        affection 0.996 0.993 0.847
        jealous   0.087 0.120 0.466
        gossip    0.017 0     0.254
    """
    slides = """
        affection 0.789 0.832 0.524
        jealous   0.515 0.555 0.465
        gossip    0.335 0     0.405
        wuthering 0     0     0.588
    """
    assert_printed(weights_of(read_counts(counts), "smart('nnc')"), book)
    with_fourth = read_counts(counts | {"wuthering": [0, 0, 38]})
    assert_printed(weights_of(with_fourth, "smart('lnc')"), slides)


def test_mining_of_massive_datasets():
    counts = table(2**20, word=(2**10, 20, 1), commonest=(2**19, 0, 20))
    assert [row["word"] for row in weights_of(counts, "mmds")] == [10, 0.5]


@pytest.mark.parametrize(
    ("formula", "printed"),
    [
        (
            "sklearn(smooth_idf=False)",
            """
            one   0.81940995 1 1 1 0.47330339 0.58149261
            two   0          0 0 0 0.88089948 0
            three 0.57320793 0 0 0 0          0.81355169
            """,
        ),
        (
            "sklearn",
            """
            one   0.85151335 1 1 1 0.55422893 0.63035731
            two   0          0 0 0 0.83236428 0
            three 0.52433293 0 0 0 0          0.77630514
            """,
        ),
    ],
    ids=["unsmoothed", "default"],
)
def test_scikit_learn_guide(formula, printed):
    counts = {"one": [3, 2, 3, 4, 3, 3], "two": [0, 0, 0, 0, 2, 0], "three": [1, 0, 0, 0, 0, 2]}
    assert_printed(weights_of(read_counts(counts), formula), printed)
