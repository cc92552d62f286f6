"""What `score` and `diff --queries` say, beyond the numbers themselves."""

import json
import math
import random

import pytest

from tests.support import DATA, load, run_main
from tfidf_explain import FormulaError, InputError, diff, explain, read_counts, score, weights
from tfidf_explain.presets import all_presets

DOCUMENTS, QUERIES = load(DATA / "scoring" / "corpus.json").values()
FORMULAS = [
    *all_presets(),
    "lucene_classic(version=4)",
    "elasticsearch(shards=3, match='all')",
    "sklearn(fit=PAIR)",
    "sklearn(fit=[CORPUS, QUERY])",
    "smart('lnc.ltc')",
    "bm25s(method='bm25l')",
    "spark_hashing(numFeatures=16)",
]


@pytest.mark.parametrize("text", FORMULAS)
def test_every_node_recomputes_and_every_step_of_a_walk_runs(text):
    rng = random.Random(text)
    query, other = rng.choice(QUERIES[1:8]), rng.choice(FORMULAS)
    result = score(DOCUMENTS, query, [2, 9], [text, other])
    for ranking in result.rankings:
        for hit in ranking.derived:
            assert hit.tree.value == hit.score
            for node in hit.tree.nodes():
                assert node.recomputed() == pytest.approx(
                    node.value, rel=1e-5, abs=1e-7, nan_ok=True
                )
        pair = ranking.pair
        assert sum(each.gap for each in pair.terms) + pair.other_gap == pytest.approx(pair.gap)
        for each in pair.terms:
            if all(each.counts) and each.above and each.below:
                assert math.prod(each.factors.values()) == pytest.approx(
                    each.above / each.below, 1e-5
                )
    second = result.rankings[1]
    for cause in second.causes:
        [hit] = score(DOCUMENTS, query, second.walk_doc, cause.formula.text).rankings[0].hits
        assert hit.score == cause.weight
    end = next(hit.score for hit in second.hits if hit.doc == second.walk_doc)
    assert [second.walk_start, *(c.weight for c in second.causes)][-1] == pytest.approx(end, 2e-6)
    assert all(
        render() for render in (result.to_text, result.to_json, result.to_markdown, result.to_html)
    )


def test_hashed_columns_are_lined_up_as_columns():
    [hit] = (
        score(["aa bb", "cc"], "zz", 1, "spark_hashing(numFeatures=1, idf=None)").rankings[0].hits
    )
    assert hit.score == pytest.approx(1)


def test_the_worked_lnc_ltc_example():
    """Manning, Raghavan and Schütze's query 'best car insurance', with N = 1,000,000."""
    df = {"auto": 5000, "best": 50000, "car": 10000, "insurance": 1000}
    counts = {"auto": 1, "best": 0, "car": 1, "insurance": 2}
    table = read_counts({term: {"d": counts[term], "df": df[term]} for term in df}, n_docs=10**6)
    [hit] = score(table, "Best car insurance", formulas="smart('lnc.ltc')").rankings[0].hits
    assert {each.term: round(each.contribution, 2) for each in hit.terms} == {
        "insurance": 0.53,
        "car": 0.27,
        "best": 0,
    }
    assert round(hit.score, 1) == 0.8


def test_the_worked_cosines_of_three_novels():
    counts = {"affection": (115, 58, 20), "jealous": (10, 7, 11), "gossip": (2, 0, 6)}
    table = read_counts(
        {t: dict(zip(("SaS", "PaP", "WH"), row, strict=True)) for t, row in counts.items()}
    )
    hits = score(table, like="SaS", docs=["PaP", "WH"], formulas="smart('nnc')").rankings[0].hits
    assert [hit.score for hit in hits] == pytest.approx([0.999, 0.888], abs=1e-3)


def test_a_rescale_changes_the_scores_and_not_the_order():
    result = score(DOCUMENTS, "river mill flour", formulas=["lucene_bm25", "elasticsearch"])
    second = result.rankings[1]
    assert [cause.parameter for cause in second.causes] == ["boost"]
    assert (second.same_order, second.factor) == (True, pytest.approx(2.2))
    assert "the order is the same" in " ".join(str(result).split())


def test_the_cause_of_an_order_is_not_every_cause_of_a_score():
    second = score(
        DOCUMENTS, "the river", formulas=["lucene_bm25", "elasticsearch(shards=3)"]
    ).rankings[1]
    assert [cause.parameter for cause in second.causes] == ["boost", "shards"]
    assert [cause.parameter for cause in second.order_causes] == ["shards"]


def test_a_longer_document_with_the_same_count_loses_by_length():
    pair = (
        score(["cat dog", "cat dog dog dog", "x"], "cat", [2, 1], "lucene_classic").rankings[0].pair
    )
    assert (pair.above, pair.terms[0].factors) == (1, {"length": pytest.approx(math.sqrt(2))})


def test_words_that_take_no_part_name_their_step():
    formula = "sklearn(stop_words='english', min_df=2)"
    [ranking] = score(DOCUMENTS, "the x zeppelin dawn bread", formulas=formula).rankings
    assert [(w.word, w.outcome, w.parameter) for w in ranking.unused_words] == [
        ("the", "dropped", "stop_words"),
        ("x", "dropped", "token_pattern"),
        ("zeppelin", "unknown", None),
        ("dawn", "unknown", "min_df"),
    ]


@pytest.mark.parametrize(
    ("query", "formula", "reason"),
    [
        ("", "sklearn", "no word of the query is left"),
        ("zeppelin", "sklearn", "no word of the query is in the vocabulary"),
        ("coal", "sklearn", "none of the query's terms"),
        ("bread", "rank_bm25", "2 of 4 documents, so its idf is 0"),
        ("bread coal", "elasticsearch(match='all')", 'it lacks "coal"'),
        ("bread", "textbook(idf='log(1 - df)')", 'the weight of "bread" is not finite'),
    ],
)
def test_a_zero_or_nan_is_explained(query, formula, reason):
    result = score(["bread rye", "bread flour", "coal", "tin"], query, 1, formula)
    assert reason in result.rankings[0].hits[0].reason
    assert reason in " ".join(str(result).split())


def test_explain_points_several_words_to_score():
    text = str(explain(DOCUMENTS, "bread flour", formulas="rank_bm25"))
    assert "score CORPUS --query 'bread flour' -f rank_bm25" in text
    assert "0 everywhere" not in text


@pytest.mark.parametrize("text", ["elasticsearch(shards=3)", "sklearn(fit=PAIR)"])
def test_what_needs_a_query_is_refused_without_one(text):
    with pytest.raises(FormulaError, match="only for the score of a query"):
        weights(DOCUMENTS, text)


@pytest.mark.parametrize(
    "keywords",
    [
        {},
        {"query": "a", "like": 1},
        {"like": 13},
        {"query": "a", "top": 0},
        {"query": "a", "docs": 0},
    ],
)
def test_bad_requests(keywords):
    with pytest.raises(InputError):
        score(DOCUMENTS, **keywords)


def test_diff_counts_the_rankings_that_change():
    recorded = [
        load(DATA / "scoring" / "scores" / f"opensearch2-standard-{name}.json")["results"]
        for name in ("1-shard", "3-shards")
    ]
    orders = [[sorted(range(12), key=lambda d: -row[d])[:10] for row in rows] for rows in recorded]
    changes = diff(
        DOCUMENTS, "elasticsearch", "elasticsearch(shards=3)", queries=QUERIES, block_size=400
    ).rankings
    assert changes.changed == sum(a != b for a, b in zip(*orders, strict=True)) > 0
    assert [cause.parameter for cause in changes.causes] == ["shards"]
    assert diff(DOCUMENTS, "lucene_bm25", "elasticsearch", queries=QUERIES).rankings.changed == 0


def test_the_command_line(tmp_path, capsys):
    corpus, queries = tmp_path / "corpus.txt", tmp_path / "queries.txt"
    corpus.write_text("\n".join(DOCUMENTS))
    queries.write_text("\n".join(QUERIES))
    code, printed, _ = run_main(
        capsys, "score", corpus, "-q", "bread", "--top", 2, "-f", "sklearn", "--format", "json"
    )
    [ranking] = json.loads(printed)["rankings"]
    assert (code, [(hit["doc"], hit["rank"]) for hit in ranking["hits"]]) == (0, [(2, 1), (1, 2)])
    code, printed, _ = run_main(
        capsys, "diff", corpus, "sklearn", "rank_bm25", "--queries", queries
    )
    assert (code, "of 10 queries" in printed) == (1, True)
