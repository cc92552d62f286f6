"""Users' text gives no orders to a terminal or a CI runner, even in the formats for machines."""

import json
import sys

from tests.support import run_main

HOSTILE = "\x1b[31mred ##[error]x"


def test_csv_keeps_escapes_in_a_pipe_and_shows_them_on_a_terminal(tmp_path, capsys, monkeypatch):
    (path := tmp_path / "corpus.txt").write_text(HOSTILE)
    command = ("weights", path, "-f", "textacy", "--format", "csv")
    assert "\x1b[31mred" in run_main(capsys, *command)[1]
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    printed = run_main(capsys, *command)[1]
    assert "\x1b" not in printed and r"\x1b[31mred" in printed


def test_json_and_errors_are_inert(tmp_path, capsys):
    (path := tmp_path / "corpus.txt").write_text(HOSTILE)
    printed = run_main(capsys, "weights", path, "-f", "textacy", "--format", "json")[1]
    assert "##[" not in printed and "\x1b" not in printed
    assert set(json.loads(printed)["documents"][0]) == set(HOSTILE.split())
    code, _, complaint = run_main(capsys, "explain", tmp_path / "##[error]missing")
    assert code == 2 and "##[" not in complaint


def test_check_spares_a_corpus_folder_named_like_a_preset(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "spark").mkdir()
    (tmp_path / "spark" / "a.txt").write_text("some words")
    assert run_main(capsys, "check", "spark", "-o", "spark/a.txt")[0] == 2
    assert (tmp_path / "spark" / "a.txt").read_text() == "some words"
