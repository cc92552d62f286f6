"""Explanations of versions and queries that were not recorded, with hand-calculated values.

The descriptions are those of Lucene's and Elasticsearch's source.
"""

from math import log, prod, sqrt

import pytest

from tests.score.test_engine import messages
from tfidf_explain.api.engine import explain_engine_output as explain
from tfidf_explain.presets.parsing import parse_formula


def node(value, description, *details):
    return {"value": value, "description": description, "details": list(details)}


def total(*details):
    return node(sum(each["value"] for each in details), "sum of:", *details)


def product(description, *details):
    return node(prod(each["value"] for each in details), description, *details)


def best(*details, tie=0):
    values = [each["value"] for each in details]
    description = f"max plus {tie} times others of:" if tie else "max of:"
    return node(max(values) + tie * (sum(values) - max(values)), description, *details)


def weight(query, score):
    return node(score["value"], f"weight({query} in 0) [PerFieldSimilarity], result of:", score)


def es7(query, boost=2.2, freq=1, n=1, N=3, dl=4, avgdl=4, k1=1.2, b=0.75):
    idf = node(
        log(1 + (N - n + 0.5) / (n + 0.5)),
        "idf, computed as log(1 + (N - n + 0.5) / (n + 0.5)) from:",
        node(n, "n, number of documents containing term"),
        node(N, "N, total number of documents with field"),
    )
    tf = node(
        freq / (freq + k1 * (1 - b + b * dl / avgdl)),
        "tf, computed as freq / (freq + k1 * (1 - b + b * dl / avgdl)) from:",
        node(freq, "freq, occurrences of term within document"),
        node(k1, "k1, term saturation parameter"),
        node(b, "b, length normalization parameter"),
        node(dl, "dl, length of field"),
        node(avgdl, "avgdl, average length of field"),
    )
    boosts = [node(boost, "boost")] * (boost != 1)
    return weight(query, product(f"score(freq={freq}), product of:", *boosts, idf, tf))


def es6(query, boost=1, freq=1, n=1, N=3, dl=4, avgdl=4):
    idf = node(
        log(1 + (N - n + 0.5) / (n + 0.5)),
        "idf, computed as log(1 + (docCount - docFreq + 0.5) / (docFreq + 0.5)) from:",
        node(n, "docFreq"),
        node(N, "docCount"),
    )
    counts = [node(freq, f"termFreq={freq}.0"), node(1.2, "parameter k1")]
    if dl is None:
        description = "tfNorm, computed as (freq * (k1 + 1)) / (freq + k1) from:"
        omitted = node(0, "parameter b (norms omitted for field)")
        tf = node(freq * 2.2 / (freq + 1.2), description, *counts, omitted)
    else:
        tf = node(
            freq * 2.2 / (freq + 1.2 * (0.25 + 0.75 * dl / avgdl)),
            "tfNorm, computed as (freq * (k1 + 1)) / "
            "(freq + k1 * (1 - b + b * fieldLength / avgFieldLength)) from:",
            *counts,
            node(0.75, "parameter b"),
            node(avgdl, "avgFieldLength"),
            node(dl, "fieldLength"),
        )
    description = f"score(doc=0,freq={freq}.0 = termFreq={freq}.0\n), product of:"
    return weight(query, product(description, *[node(boost, "boost")] * (boost != 1), idf, tf))


def classic(query, idf, query_norm=None, field_norm=0.5, freq=1):
    tf = node(sqrt(freq), f"tf(freq={freq}.0), with freq of:", node(freq, f"termFreq={freq}.0"))
    score = product("fieldWeight in 0, product of:", tf, idf, node(field_norm, "fieldNorm(doc=0)"))
    if query_norm:
        query_weight = product("queryWeight, product of:", idf, node(query_norm, "queryNorm"))
        score = product(f"score(doc=0,freq={freq}.0), product of:", query_weight, score)
    return weight(query, score)


def hit(id, explanation, shard=0):
    about = {"_id": id, "_index": "i", "_shard": f"[i][{shard}]", "_node": "n"}
    return {**about, "_score": explanation["value"], "_explanation": explanation}


def search(*hits):
    return explain({"hits": {"hits": list(hits)}})


def one(tree):
    [each] = explain(tree).explanations
    assert each.agrees
    assert sum(c.contribution for c in each.clauses) == pytest.approx(each.score)
    return each


UNIT = 0.98082925
"""The defaults' weight: 2.2 × ln(4 / 1.5) × 1 / 2.2."""


def test_a_boost_of_5_shows_as_11_and_scores_the_same():
    counts = {"freq": 3, "n": 3, "N": 4, "dl": 5, "avgdl": 3.5}
    result = explain([es6("body:ash", 5, **counts), es7("body:ash", 11, **counts)])
    for each in result.explanations:
        assert (each.formula, each.recomputed) == ("elasticsearch", pytest.approx(2.56673, 1e-5))
    assert result.differences[0].reasons == ()
    assert list(messages(result)) == ["boost-includes-k1"]
    assert "11 = 5 × 2.2" in result.findings[0].message and "inside its tf" in str(result.findings)


def test_two_idfs_for_one_term_point_to_shards():
    result = explain([es7("body:lantern", n=120, N=9000), es7("body:lantern", n=141, N=9300)])
    finding = result.findings[0]
    assert finding.name == "per-shard-statistics" and "dfs_query_then_fetch" in finding.fix
    assert "120 and 141" in finding.message and "9000 and 9300" in finding.message
    [reason] = result.differences[0].reasons
    assert (reason.name, reason.change) == ("statistics", pytest.approx(-0.127864, abs=1e-6))


def test_an_old_field_norm_is_rounded():
    result = explain(classic("body:heron", node(0.30685282, "idf(docFreq=1, maxDocs=1)")))
    [each] = result.explanations
    assert (each.formula, each.recomputed) == (
        "lucene_classic(version=4)",
        pytest.approx(0.1534264),
    )
    assert "3 to 4 tokens (1/√3 is 0.57735" in messages(result)["rounded-length"]


def test_statistics_of_different_fields_or_blended_terms_are_no_finding():
    both = total(es7("title:ash", n=1, N=3), es7("body:ash", n=2, N=9, avgdl=7))
    blended = total(es7("title:ash", n=2), es7("title:ash", n=1))
    result = search(hit("a", both), hit("b", both["details"][1], 1), hit("c", blended, 2))
    assert not any("statistics" in name for name in messages(result))


def test_clauses_that_lose_to_a_max_add_nothing():
    filtered = product("match on required clause, product of:", node(0, "# clause"), node(1, "a:b"))
    fields = best(total(es7("title:ash", 6.6), es7("title:oak", 6.6)), es7("body:ash"))
    tied = best(es7("tags:elm"), es7("name:elm", 4.4), tie=0.3)
    each = one(total(fields, tied, filtered, node(2, "ConstantScore(new:T)^2.0")))
    assert each.recomputed == pytest.approx(8.3 * UNIT + 2) and not each.trusted
    assert [(c.field or c.kind, c.outcome, c.contribution) for c in each.clauses] == [
        ("title", "counted", pytest.approx(3 * UNIT)),
        ("title", "counted", pytest.approx(3 * UNIT)),
        ("body", "lost to max", 0),
        ("tags", "tie breaker", pytest.approx(0.3 * UNIT)),
        ("name", "counted", pytest.approx(2 * UNIT)),
        ("filter", "counted", 0),
        ("constant", "counted", 2),
    ]


def test_a_lost_field_takes_over_when_the_winner_is_missing():
    a, b = best(es7("title:ash", 6.6), es7("body:ash")), best(es7("body:ash", freq=2))
    reasons = search(hit("a", a), hit("b", b)).differences[0].reasons
    assert [(r.name, r.change) for r in reasons] == [
        ("terms", pytest.approx(-2 * UNIT)),
        ("count", pytest.approx((4.4 / 3.2 - 1) * UNIT)),
    ]


def test_boost_and_coord_are_reasons():
    [reason] = explain([es7("a:x"), es7("a:x", 11)]).differences[0].reasons
    assert (reason.name, reason.detail) == ("boost", "a:x 1 → 5")
    assert reason.change == pytest.approx(4 * UNIT)
    x, y = (classic(f"a:{t}", node(1, "idf(docFreq=1, maxDocs=2)"), sqrt(0.5)) for t in "xy")
    half = product("product of:", total(x), node(0.5, "coord(1/2)"))
    reasons = explain([total(x, y), half]).differences[0].reasons
    assert [(r.name, r.score) for r in reasons] == [
        ("terms", pytest.approx(0.3535534)),
        ("coord", pytest.approx(0.1767767)),
    ]


def function_score(query, factor):
    function = node(factor, "field value function: none(doc['votes'].value * factor=1.0)")
    weighted = product("product of:", function, node(2, "weight"))
    entry = product("function score, product of:", node(1, "match filter: *:*"), weighted)
    mode = node(2 * factor, "function score, score mode [sum]", entry)
    capped = node(2 * factor, "min of:", mode, node(3.4028235e38, "maxBoost"))
    return product("function score, product of:", query, capped)


def test_a_function_is_taken_on_trust_and_the_rest_is_recomputed():
    result = explain([function_score(es7("a:x"), 3), function_score(es7("a:x"), 1)])
    each = result.explanations[0]
    assert each.recomputed == pytest.approx(6 * UNIT) and each.agrees
    assert each.trusted == ("field value function: none(doc['votes'].value * factor=1.0)",)
    [reason] = result.differences[0].reasons
    assert reason.name == "other-clauses" and reason.detail.endswith("6 → 2")
    assert "taken on trust" in " ".join(str(result).split())


@pytest.mark.parametrize(
    "description", ["script score function", "Score based on 2 child docs in range from 0 to 3"]
)
def test_an_unknown_top_node_is_not_called_recomputed(description):
    result = explain(node(7, description, es7("a:x")))
    [each] = result.explanations
    assert each.recomputed is None and each.trusted == (description,)
    assert each.clauses[1].outcome == "inside trusted" and "cannot be" in str(result)


def test_another_similarity_has_no_formula():
    score = node(2, "score(LMDirichletSimilarity, doc=0, freq=1.0), computed from:", node(9, "mu"))
    result = explain(weight("a:x", score))
    assert result.explanations[0].formula is None and "taken on trust" in str(result)


def test_a_search_score_that_the_explanation_does_not_give_is_reported():
    assert "score-not-explained" in messages(search({**hit("a", es7("a:x")), "_score": 3}))


SIX = "custom(lucene_classic(version=4), count_empty_documents=False, idf='log((N+1)/(df+1))')"
FIVE = "custom(elasticsearch, stored_length='one_byte_norm')"
NEW_IDF = node(
    1 + log(2),
    "idf, computed as log((docCount+1)/(docFreq+1)) + 1 from:",
    *(node(1, "docFreq"), node(3, "docCount")),
)


@pytest.mark.parametrize(
    ("tree", "formula"),
    [
        (es7("a:x", 1.9, k1=0.9, b=0.4), "elasticsearch(k1=0.9, b=0.4)"),
        (es7("a:x", 1, k1=2), "lucene_bm25(k1=2)"),
        (es7("a:x", 3), "lucene_bm25"),
        (total(es7("a:x", 11), es7("b:x", 1)), "lucene_bm25"),
        (total(es7("a:x", 1.8333333), es7("a:y", 2.2)), "elasticsearch"),
        (es6("a:x", dl=None), "elasticsearch"),
        (es6("a:x", dl=10.24), FIVE),
        (classic("a:x", NEW_IDF, field_norm=0.57735026), "lucene_classic"),
        (classic("a:x", NEW_IDF, 0.25), SIX),
        (classic("a:x", node(1 + log(2), "idf(docFreq=1, docCount=3)")), SIX),
    ],
)
def test_the_formula_is_named(tree, formula):
    assert one(tree).formula == formula and parse_formula(formula)


def test_a_hit_whose_numbers_leave_the_version_open_follows_the_others():
    for trees, formula in [
        ([es6("a:x", dl=4), es6("a:x", dl=10.24)], FIVE),
        ([es7("a:x", 1.8333333), es7("a:y")], "elasticsearch"),
    ]:
        assert [each.formula for each in explain(trees).explanations] == [formula] * 2
    result = search(hit("a", es7("title:x", 11)), hit("b", es7("body:x", 1)))
    assert [each.formula for each in result.explanations] == ["lucene_bm25"] * 2


def test_synonyms_and_lucene_3_are_read():
    [clause] = one(es7("Synonym(body:tv body:telly)")).clauses
    assert (clause.field, clause.term) == ("body", "tv | telly")
    each = one(
        "0.70710677 = (MATCH) fieldWeight(body:elm in 1), product of:\n"
        "  1.4142135 = tf(termFreq(body:elm)=2)\n"
        "  1.0 = idf(docFreq=3, maxDocs=4)\n"
        "  0.5 = fieldNorm(field=body, doc=1)\n"
    )
    assert (each.clauses[0].term, each.formula) == ("elm", "lucene_classic(version=4)")
