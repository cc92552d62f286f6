"""Whatever a baseline or a config holds, reading it ends in a result or in our own error."""

import json
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tfidf_explain import TfidfExplainError, check

FUZZ = int(os.environ.get("FUZZ_EXAMPLES", 0))
PROPERTY = settings(
    max_examples=FUZZ or 60,
    derandomize=not FUZZ,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
PETS = ["the cat sat", "the dog sat"]
KEYS = "corpus formula same matrix baseline select ignore rtol atol vocabulary column checks"
KEYS += " encoding input-format id-column keep-blank"
WORDS = ["c.txt", "*.txt", "-", ".", "textbook", "all", "m.pkl", "csv", "tm(fit='x')", "0", "tf"]

texts = st.sampled_from(WORDS) | st.text(st.characters(exclude_characters="/\\"), max_size=8)
values = st.recursive(
    texts | st.booleans() | st.floats() | st.integers() | st.just(10**400),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=2),
    max_leaves=4,
)


@pytest.fixture
def valid_baseline(cli):
    check(cli.write("c.txt", PETS), "textbook", baseline="b.json", update=True)
    return Path("b.json").read_bytes()


def spliced(data, original):
    start = data.draw(st.integers(0, len(original)))
    stop = data.draw(st.integers(start, min(start + 20, len(original))))
    return original[:start] + data.draw(st.binary(max_size=6)) + original[stop:]


def ends_well(**keywords):
    try:
        result = check(**keywords)
    except TfidfExplainError as error:
        return bool(error.message)
    return all([result.to_text(), result.to_json(), result.to_junit(), result.to_github()])


@PROPERTY
@given(data=st.data())
def test_any_baseline(valid_baseline, data):
    document = json.loads(valid_baseline)
    [record] = document["corpora"]
    tables = [document, record, *(each for each in record.values() if isinstance(each, dict))]
    table = data.draw(st.sampled_from(tables))
    table[data.draw(st.sampled_from([*table, "0", "x"]))] = data.draw(values)
    choices = [json.dumps(document).encode()] * 3 + [spliced(data, valid_baseline), b"[" * 10**5]
    Path("any.json").write_bytes(data.draw(st.sampled_from(choices) | st.binary()))
    assert ends_well(corpus=[*PETS, "new"], formula="textbook", baseline="any.json")


def toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{toml(k)} = {toml(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(toml, value))}]"
    return repr(value) if isinstance(value, float) else json.dumps(value)


@PROPERTY
@given(data=st.data(), entry=st.dictionaries(st.sampled_from(KEYS.split()), values, max_size=3))
def test_any_config(valid_baseline, data, entry):
    text = f"[tool]\ntfidf-explain = {toml({'corpus': 'c.txt'} | entry)}".encode()
    choices = [text] * 3 + [spliced(data, text), b"a = " + b"[" * 10**4]
    Path("any.toml").write_bytes(data.draw(st.sampled_from(choices) | st.binary()))
    assert ends_well(config="any.toml")
