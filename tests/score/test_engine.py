"""Explanations that real engines gave are recomputed, and edits to them are located."""

import copy
import math
import random
import re

import pytest

from tests.support import DATA, load
from tfidf_explain.api.engine import explain_engine_output as explain
from tfidf_explain.presets.parsing import parse_formula

SCORING = DATA / "scoring"
RECORDED = SCORING / "explain"
FILES = sorted(path for path in RECORDED.iterdir() if path.suffix in (".txt", ".json"))
QUERIES = "one-word several-words repeated-word unknown-word stop-word punctuation inflected"
FORMULAS = {
    "lucene10-bm25": "lucene_bm25",
    "lucene10-classic": "lucene_classic",
    "lucene4-bm25": "lucene_bm25(version=4)",
    "lucene4-classic": "lucene_classic(version=4)",
    "opensearch2": "elasticsearch",
    "opensearch3-standard-1-shard-legacy": "elasticsearch",
    "opensearch3": "lucene_bm25",
}


def messages(result):
    found = {}
    for finding in result.findings:
        found[finding.name] = found.get(finding.name, "") + finding.message
    return found


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_a_recording_is_recomputed_to_its_score(path):
    result = explain(path)
    formula = next(text for start, text in FORMULAS.items() if path.name.startswith(start))
    for each in result.explanations:
        assert each.agrees and set(each.trusted) <= {"queryNorm"}
        assert each.recomputed == pytest.approx(each.score, rel=1e-6)
        assert sum(c.contribution for c in each.clauses) == pytest.approx(each.recomputed)
        assert each.formula == (None if "no-match" in path.name else formula)
        assert all(node.recomputed() == node.value for node in each.tree.nodes())
    for difference in result.differences:
        a, b = (result.explanations[place].score for place in (difference.a, difference.b))
        assert sum(r.change for r in difference.reasons) == pytest.approx(b - a, abs=1e-5)
        assert {r.name for r in difference.reasons} <= {"terms", "count", "length", "statistics"}
    found = messages(result)
    assert ("per-shard-statistics" in found) == bool(re.search("3-shards-search.*hits", path.name))
    assert ("repeated-word" in found) == ("repeated-word" in path.name)
    assert ("no-match" in found) == (result.explanations[0].score == 0)
    assert ("boost-includes-k1" in found) == (result.explanations[0].formula == "elasticsearch")
    assert "score-not-explained" not in found
    assert result.to_dict()["explanations"][0].keys() >= {"score", "recomputed", "formula"}


def test_recomputed_scores_are_those_that_the_searches_gave():
    documents, compared = (1, 8, 8, 2, 4, 0, 3), 0
    for path in FILES:
        system, query = path.stem.split("-search-")
        if query in QUERIES.split() and (scores := SCORING / "scores" / f"{system}.json").exists():
            row = QUERIES.split().index(query)
            expected = load(scores)["results"][row][documents[row]]
            assert explain(path).explanations[0].recomputed == pytest.approx(expected, rel=1e-6)
            compared += 1
    assert compared > 70


def test_rounded_lengths_hold_the_true_length():
    tokens = len(re.findall(r"[\w']+", load(SCORING / "corpus.json")["documents"][8]))
    for name in ("lucene10-bm25", "lucene10-classic"):
        found = messages(explain(RECORDED / f"{name}-standard-search-several-words.txt"))
        assert "88 to 95 tokens" in found["rounded-length"] and 88 <= tokens <= 95
    old = messages(explain(RECORDED / "lucene4-bm25-standard-search-one-word.txt"))
    assert "10.24 of body stands for 8 to 10 tokens" in old["rounded-length"]
    exact = messages(explain(RECORDED / "lucene10-bm25-standard-search-one-word.txt"))
    assert "rounded-length" not in exact


def test_query_norm_is_on_trust_only_where_a_clause_is_not_shown():
    whole = explain(RECORDED / "lucene4-classic-standard-search-several-words.txt")
    assert whole.explanations[0].trusted == () and "coord" not in messages(whole)
    part = explain(RECORDED / "lucene4-classic-standard-search-unknown-word.txt")
    assert part.explanations[0].trusted == ("queryNorm",)
    assert "1 of 2" in messages(part)["coord"]


def nodes_of(node, term=None):
    yield node, term
    if found := re.match(r"weight\((.*) in", node["description"]):
        term = found[1]
    for child in node["details"]:
        yield from nodes_of(child, term)


@pytest.mark.parametrize("name", ["dis-max", "phrase", "several-words"])
def test_an_edit_to_any_node_is_caught_and_located(name):
    original = load(RECORDED / f"opensearch2-standard-1-shard-search-{name}.json")["explanation"]
    for place in range(len(list(nodes_of(original)))):
        edited = copy.deepcopy(original)
        node, term = list(nodes_of(edited))[place]
        node["value"] *= 1.01
        result = explain(edited)
        [each] = result.explanations
        [mismatch] = each.mismatches
        assert mismatch.term == term and "does-not-add-up" in messages(result)
        if node["details"]:  # a stated result is never used
            assert mismatch.description == node["description"]
            assert each.recomputed == pytest.approx(original["value"], rel=1e-6)
        else:
            [parent] = [n for n, _ in nodes_of(edited) if any(d is node for d in n["details"])]
            assert mismatch.description == parent["description"]
            assert not math.isclose(each.recomputed, each.score, rel_tol=1e-5)
    assert "does not add up" in " ".join(str(result).split())


def test_an_edit_to_a_count_inside_a_description_is_caught():
    text = (RECORDED / "lucene4-classic-standard-search-unknown-word.txt").read_text()
    for before, after in [("docFreq=4", "docFreq=5"), ("coord(1/2)", "coord(1/3)")]:
        [each] = explain(text.replace(before, after)).explanations
        assert each.mismatches and all(after in m.description for m in each.mismatches)


def test_the_same_document_on_two_engines_differs_by_the_formula_alone():
    name = "opensearch{}-standard-1-shard-search-several-words.json"
    result = explain([RECORDED / name.format(version) for version in (2, 3)])
    [reason] = result.differences[0].reasons
    assert (reason.name, reason.detail) == ("formula", "elasticsearch → lucene_bm25")
    assert reason.change == pytest.approx(1.27811539 - 2.81185389)
    assert "per-shard-statistics" not in messages(result)


def test_any_two_recordings_are_joined_by_their_reasons():
    rng = random.Random(0)
    for _ in range(60):
        result = explain(rng.sample(FILES, 2))
        for each in result.differences:
            changes = sum(reason.change for reason in each.reasons)
            assert each.start + changes == pytest.approx(each.end, abs=1e-5)
            assert all(reason.detail for reason in each.reasons)
        assert all(parse_formula(each.formula) for each in result.explanations if each.formula)
        assert max(map(len, str(result).splitlines())) <= 80
