"""What release 0.1.0 documented keeps working: its manual's examples, exit codes and JSON keys."""

import json
import shutil
from pathlib import Path

import pytest

from tests.support import SAMPLES, load, run_main

HERE = Path(__file__).parent
MANUAL = load(HERE / "manual-0.1.0.json")


@pytest.fixture(autouse=True)
def beside_the_samples(tmp_path, monkeypatch):
    shutil.copytree(SAMPLES, tmp_path / "sample_corpora")
    monkeypatch.chdir(tmp_path)


def key_paths(value, path=""):
    if isinstance(value, dict):
        for key, item in value.items():
            yield (inner := f"{path}.{key}".lstrip("."))
            yield from key_paths(item, inner)
    elif isinstance(value, list):
        for item in value:
            yield from key_paths(item, f"{path}[]")


def name_of(case):
    return " ".join(case["arguments"])[:80]


@pytest.mark.parametrize("case", load(HERE / "json-keys-0.1.0.json"), ids=name_of)
def test_json_keeps_every_key(case, capsys):
    code, printed, _ = run_main(capsys, *case["arguments"], "--format", "json")
    assert code == case["exit"]
    result = json.loads(printed)
    # Under the verdict none, a formula is shown only if it is near: see the changelog.
    empty = [f"{key}[]" for key in ("matches", "checked") if result.get("verdict") == "none"]
    kept = {key for key in case["keys"] if not key.startswith(tuple(empty))}
    assert kept - set(key_paths(result)) == set()


@pytest.mark.parametrize("case", MANUAL["commands"], ids=name_of)
def test_a_command_of_the_manual_keeps_its_exit_code(case, capsys):
    assert run_main(capsys, *case["arguments"])[0] == case["exit"]


@pytest.mark.parametrize("page", MANUAL["python"])
def test_python_examples_pass_their_own_assertions(page):
    exec(MANUAL["python"][page], {})
