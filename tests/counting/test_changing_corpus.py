"""A corpus that changes between two passes over it."""

import os

import pytest

import tfidf_explain
from tfidf_explain import InputError
from tfidf_explain.counting import scanner

LINES = [f"cat w{n} dog" for n in range(40)]
CHANGES = {
    "one word, same size": lambda text: text.replace("w7 dog", "w7 cow"),
    "two lines swapped": lambda text: text.replace("w1 dog\ncat w2 ", "w2 dog\ncat w1 "),
    "a line end moved": lambda text: text.replace("w7 dog\ncat", "w7\ndog cat"),
    "cut short": lambda text: text[: text.index("cat w20")],
}
CALLS = {
    "weights": tfidf_explain.weights,
    "explain": lambda path, **how: tfidf_explain.explain(path, "cat", 8, **how),
    "diff": lambda path, **how: tfidf_explain.diff(path, "sklearn", "gensim", **how),
    "check": tfidf_explain.check,
}


@pytest.mark.parametrize("name", ["c.txt", "c.csv"])
@pytest.mark.parametrize("call", CALLS)
@pytest.mark.parametrize("change", CHANGES)
def test_it_is_an_error(name, call, change, tmp_path, monkeypatch):
    monkeypatch.setattr(scanner, "_KEPT_BYTES", 0)
    path, text = tmp_path / name, "text\n" * (name == "c.csv") + "\n".join(LINES)
    path.write_text(text)
    before, merged = path.stat(), scanner.Merger.merged

    def change_after_the_first_pass(merger):
        path.write_text(CHANGES[change](text))
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
        return merged(merger)

    monkeypatch.setattr(scanner.Merger, "merged", change_after_the_first_pass)
    with pytest.raises(InputError, match="changed while it was being read"):
        CALLS[call](path, jobs=1)
