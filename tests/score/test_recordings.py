"""Scores and similarities equal those recorded from the real systems."""

import pytest

from tests.support import DATA, load
from tfidf_explain import score

SCORING = DATA / "scoring"
DOCUMENTS, QUERIES = load(SCORING / "corpus.json").values()


def recordings(folder):
    paths = sorted((SCORING / folder).glob("*.json"))
    return pytest.mark.parametrize("recording", list(map(load, paths)), ids=[p.stem for p in paths])


def assert_row(result, expected, recording):
    [ranking] = result.rankings
    rel = 2e-6 if recording["precision"] == "float32" else 1e-9
    ours = [hit.score for hit in sorted(ranking.hits, key=lambda hit: hit.doc)]
    assert ours == pytest.approx(expected, rel=rel, abs=1e-12)
    for hit in ranking.hits:
        assert sum(term.contribution for term in hit.terms) == pytest.approx(hit.score, abs=1e-12)


@recordings("scores")
def test_query_scores(recording):
    for query, expected in zip(QUERIES, recording["results"], strict=True):
        result = score(DOCUMENTS, query, formulas=recording["formula"], top=len(DOCUMENTS))
        assert_row(result, expected, recording)
    if "shards=" in recording["formula"]:
        hits = sorted(result.rankings[0].hits, key=lambda hit: hit.doc)
        assert [hit.shard for hit in hits] == recording["shards"]


@recordings("similarities")
def test_similarities(recording):
    for doc in (1, 5, 11):
        result = score(DOCUMENTS, like=doc, formulas=recording["formula"], top=len(DOCUMENTS))
        assert_row(result, recording["results"][doc - 1], recording)
