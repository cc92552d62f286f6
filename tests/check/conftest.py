import json
import shlex
from pathlib import Path

import pytest

from tests.support import run_main


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """The command line, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("GITHUB_STEP_SUMMARY", raising=False)

    class Cli:
        def __call__(self, *arguments):
            return run_main(capsys, *arguments)

        def check(self, *arguments):
            code, out, _ = self("check", *arguments, "--format", "json")
            return code, json.loads(out)

        def paste(self, command):
            program, *arguments = shlex.split(command)
            assert program == "tfidf-explain"
            return self(*arguments)

        def write(self, name, lines):
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
            return name

    return Cli()
