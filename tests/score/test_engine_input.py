"""Explanations as people paste them, and input that must be refused."""

import contextlib
import io
import json
import pprint
import random
import re
import textwrap
import types

import pytest

from tests.report.reading import OWN_TAGS, parse_markdown
from tests.score.test_engine import FILES, RECORDED
from tests.score.test_engine_by_hand import es7, hit, node, search, total
from tests.support import run_main
from tfidf_explain import score
from tfidf_explain.api.engine import explain_engine_output as explain
from tfidf_explain.errors import InputError
from tfidf_explain.read.engine import model

TEXT = (RECORDED / "lucene4-bm25-standard-search-several-words.txt").read_text()
JSON = (RECORDED / "opensearch2-standard-1-shard-search-phrase.json").read_text()
HITS = (RECORDED / "opensearch3-standard-3-shards-search-several-words-hits.json").read_text()
TEXT_SCORE, JSON_SCORE = 2.73248863, 1.1931924
REQUEST = 'GET /i/_explain/4\n{"query": {"match": {"description": "x"}}, ...}\n'


def scores(*items):
    explanations = explain(list(items)).explanations
    assert all(each.agrees and not each.trusted for each in explanations)
    return pytest.approx([each.recomputed for each in explanations], rel=1e-6)


@pytest.mark.parametrize(
    "paste",
    [
        lambda text: textwrap.indent(text, "    "),
        lambda text: textwrap.indent(text, "    ").lstrip(),
        lambda text: textwrap.indent(text, "> "),
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\n\n"),
        lambda text: text.replace("  ", "\t"),
        lambda text: text.replace("  ", "\xa0\xa0"),
        lambda text: f"Here's what I get [sic]:\n2.2 = k1 + 1?\n```\n{text}\n```\nIt's {{odd}}.",
        lambda text: REQUEST + text,
        lambda text: "explain: " + text,
        lambda text: f'<lst name="explain"><str name="8">\n{text}</str></lst>',
    ],
)
def test_a_paste_reads_as_the_clean_output_does(paste):
    assert scores(paste(TEXT), paste(JSON)) == [TEXT_SCORE, JSON_SCORE]


def test_what_kibana_and_python_show_is_read():
    kibana = re.sub(r'"(weight.*)"', lambda m: '"""' + m[1].replace("\\", "") + '"""', JSON)
    assert '"""' in kibana
    parsed = json.loads(JSON)
    forms = [kibana, repr(parsed), pprint.pformat(parsed, width=999), parsed, JSON.encode()]
    forms += [types.SimpleNamespace(body=parsed), parsed["explanation"], [parsed]]
    assert scores(*forms) == [JSON_SCORE] * len(forms)


def test_several_explanations_in_one_text():
    text = f"{TEXT}\nand\n\n{textwrap.indent(TEXT, ' ' * 13)}{JSON}{JSON}\n{TEXT}{TEXT}"
    assert scores(text) == [TEXT_SCORE] * 2 + [JSON_SCORE] * 2 + [TEXT_SCORE] * 2


def test_hits_keep_their_shard_with_or_without_the_response():
    hits = json.loads(HITS)["hits"]["hits"]
    for form in (HITS, hits, json.dumps(hits), {"responses": [json.loads(HITS)]}):
        found = [(each.id, each.shard, each.score) for each in explain(form).explanations]
        assert found == [(each["_id"], each["_shard"], each["_score"]) for each in hits]


def test_solr_gives_text_or_structure_by_id():
    structured = {**json.loads(JSON)["explanation"], "match": True}
    by_id = {"a": "\n" + TEXT, "b": structured}
    decoy = {"id": "a", "value": 1, "description": "x", "note": "1 = a:b"}
    response = {"response": {"docs": [decoy]}, "debug": {"explain": by_id}}
    for form in (response, json.dumps(response), by_id, '"explain": ' + json.dumps(by_id)):
        assert [each.id for each in explain(form).explanations] == ["a", "b"]
        assert scores(form) == [TEXT_SCORE, JSON_SCORE]
    assert scores('"a": ' + json.dumps(by_id["a"])) == [TEXT_SCORE]


def test_standard_input_and_other_encodings(monkeypatch, tmp_path):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(TEXT.encode())))
    assert scores("-") == [TEXT_SCORE]
    (path := tmp_path / "a.json").write_text(JSON, encoding="utf-16")
    assert explain(path, "utf-16").explanations[0].score == JSON_SCORE
    with pytest.raises(InputError, match="--encoding"):
        explain(path)


def cyclic():
    tree = node(1, "sum of:")
    tree["details"].append(tree)
    return tree


REFUSED = {
    "cut short: its JSON": [HITS[: len(HITS) // 2], json.dumps({"explain": {"a": TEXT}})[:-99]],
    "line 9: the JSON is broken": [JSON.replace('"details" : [', '"details" : [\n...', 1)],
    "lacks its length": [TEXT.rstrip().rpartition("\n")[0]],
    "lacks its tf": [TEXT[: TEXT.rindex("tfNorm")].rpartition("\n")[0]],
    "indentation": [re.sub("(?m)^ +", "", TEXT)],
    "nested over": [
        '{"a":' * 100_000,
        cyclic(),
        "".join(f"{' ' * depth}1 = sum of:\n" for depth in range(999)),
    ],
    "not a finite": [node("x", "a"), node(10**400, "a"), "NaN = sum of:\n  1 = a:b"],
    "lacks its description": [node(1, "sum of:", 3)],
    '"explain": true': ["", "some\nprose", {"hits": {"hits": [{"_id": "1"}]}}],
    "200,000 nodes": [[[{"a": 1}] * 200_001]],
    "no hits": [{"hits": {"hits": []}}],
    "no such index": [{"error": {"reason": "no such index"}}],
    "does not exist": ["no-such-file.json"],
    "not an explanation": [3],
}


@pytest.mark.parametrize("message", REFUSED)
def test_bad_input_is_refused_by_name(message):
    for each in REFUSED[message]:
        with pytest.raises(InputError, match=message):
            explain(each)


def test_huge_input_is_refused(tmp_path, monkeypatch):
    with (path := tmp_path / "huge.json").open("wb") as file:
        file.truncate(model.MAX_BYTES + 1)
    with pytest.raises(InputError, match="32 MiB"):
        explain(path)
    monkeypatch.setattr(model, "MAX_NODES", 10)
    with pytest.raises(InputError, match="over 10 nodes"):
        explain(TEXT)


def test_the_deepest_tree_allowed_can_be_reported():
    tree = node(1, "a:b")
    for _ in range(model.MAX_DEPTH):
        tree = node(1, "max plus 0.0 times others of:", tree, node(0, "x"))
    result = explain([tree, tree])
    assert json.loads(result.to_json())["explanations"][0]["recomputed"] == 1 and result.to_html()


def test_users_text_stays_text():
    hostile = "<img src=x>[/b]\x1b[31m{0}\ud800"
    tree = total(es7(f"body:{hostile}", dl=88), node(1, hostile))
    result = search(hit(hostile, tree), hit("b", es7(f"body:{hostile}", n=2), hostile))
    assert "\x1b" not in str(result) + result.to_json() and "<img src=x>[/b]" in str(result)
    assert "<img" not in result.to_html() and result.to_html().encode()
    assert set(parse_markdown(result.to_markdown()).tags) <= OWN_TAGS


def test_damaged_output_gives_a_report_or_a_refusal():
    rng, reports = random.Random(0), 0
    texts = [path.read_text() for path in FILES if "hits" not in path.name]
    for trial in range(400):
        original = text = rng.choice(texts)
        for _ in range(rng.randint(1, 3)):
            pattern = rng.choice([r"\d[\d.]*", r"\d[\d.]*", r".*\n", r"\S+", r"(?s).{1,200}"])
            spot = rng.choice([*re.finditer(pattern, text)] or [re.match("", text)])
            put = rng.choice(["", "0", "-1", "1e38", "1e-300", "null", '"', "[", spot[0] * 2])
            text = text[: spot.start()] + put + text[spot.end() :]
        with contextlib.suppress(InputError):
            result = explain([text + "\n", original])
            assert json.loads(result.to_json())["explanations"]
            if trial % 8 == 0:
                assert str(result) and result.to_markdown() and result.to_html()
            reports += 1
    assert reports > 100


@pytest.mark.parametrize(
    ("flags", "keywords"),
    [
        ([__file__], {"corpus": ["a"]}),
        (["--text", "a"], {"text": "a"}),
        (["--query", "a"], {"query": "a"}),
        (["--like", "1"], {"like": 1}),
        (["--doc", "1"], {"docs": 1}),
        (["-f", "sklearn"], {"formulas": "sklearn"}),
    ],
)
def test_an_explanation_takes_no_corpus_query_or_formula(flags, keywords, tmp_path, capsys):
    (path := tmp_path / "response.json").write_text(JSON)
    assert run_main(capsys, "score", "--explanation", str(path))[0] == 0
    code, _, error = run_main(capsys, "score", "--explanation", str(path), *flags)
    assert code == 2 and "stands alone" in error
    with pytest.raises(InputError, match="stands alone"):
        score(explanation=JSON, **keywords)
