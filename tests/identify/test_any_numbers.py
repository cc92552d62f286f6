"""On odd corpora, a preset's own numbers are explained, and impossible ones are not."""

import json
import os
import random

import pytest

from tests.support import corpus
from tfidf_explain import TfidfExplainError, explain, formulas, identify, read_counts, weights

CORPORA = [
    *map(corpus, ["messy", "scripts", "links", "vietnamese"]),
    ["one"],
    ["", "a", "a a"],
    [["sinh viên", "học"], ["học", "học", "đi"], []],
    read_counts({"wit": {"A": 20, "B": 0, "df": 34}, "fool": {"A": 36, "B": 58, "df": 36}}, 37),
]
PRESETS = [each.name for each in formulas().formulas]
EXPECTED = [name for name in PRESETS if name != "spark_hashing"]  # refused for a table with df
IMPOSSIBLE = ["7.654321e50", "1e300", "-123456.789012"]
SEEDS = range(int(os.environ.get("SEEDS", 12)))


def drawn(rng):
    """A corpus, and its weights under a preset that takes it."""
    while True:
        documents = rng.choice(CORPORA)
        try:
            true = weights(documents, rng.choice(EXPECTED))
        except TfidfExplainError:
            continue
        cells = [(t, n, w) for n, row in enumerate(true.documents, 1) for t, w in row.items() if t]
        if any(weight for *_, weight in cells):
            return documents, true, rng.sample(cells, min(len(cells), 10))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_presets_matrix_is_given_back(seed):
    rng = random.Random(seed)
    documents, true, _ = drawn(rng)
    result = identify(documents, matrix=list(true.documents), formula=true.formula)
    assert (result.verdict, result.departures) == ("exact", ())
    assert "exact" in result.to_html()


@pytest.mark.parametrize("seed", SEEDS)
def test_the_best_match_gives_a_presets_values(seed):
    rng = random.Random(seed)
    documents, _, cells = drawn(rng)
    saw = [f"{term}@{doc}={weight:.6f}" for term, doc, weight in cells]
    best = identify(documents, saw, formula=rng.choice(["textbook", "nltk", "gensim"])).matches[0]
    for term, doc, weight in cells:
        [cell] = explain(documents, term, docs=doc, formulas=best.formula.text).cells
        assert cell.derivations[0].weight == pytest.approx(weight, rel=1e-6, abs=2e-6, nan_ok=True)


@pytest.mark.parametrize("seed", SEEDS[:4])
def test_an_impossible_value_is_never_set_aside(seed):
    rng = random.Random(seed)
    documents, _, cells = drawn(rng)
    saw = [f"{term}@{doc}={weight:.6f}" for term, doc, weight in cells]
    saw[0] = f"{saw[0].rpartition('=')[0]}={IMPOSSIBLE[seed % 3]}"
    result = identify(documents, saw, formula=rng.choice(["textbook", "nltk", "gensim"]))
    assert json.loads(result.to_json())["verdict"] == "none"
    assert str(result).startswith("none")
