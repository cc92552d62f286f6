"""Input past a limit is refused quickly, in a process with little memory and little time."""

import gzip
import subprocess
import sys
import zipfile

import openpyxl
import pytest

from tfidf_explain import limits
from tfidf_explain.errors import InputError
from tfidf_explain.read.corpus.opening import open_corpus
from tfidf_explain.read.options import ReadOptions

SCRIPT = """
import os, resource, sys
os.environ["OPENBLAS_NUM_THREADS"] = "1"
from tfidf_explain.read.corpus.opening import open_corpus
from tfidf_explain.errors import InputError
from tfidf_explain.read.matrix import read_matrix
resource.setrlimit(resource.RLIMIT_DATA, (600 * 2**20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
for path in sys.argv[1:]:
    try:
        read_matrix(path) if path.endswith(("npz", "mtx")) else open_corpus(path)
    except InputError as error:
        print(error.message)
"""
MARKET = b"%%MatrixMarket matrix "


def with_far_row(path):
    book = openpyxl.Workbook()
    book.active["A7"] = "text"
    book.save(path)
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data.replace(b'<row r="7"', b'<row r="999999999999"'))


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's resource limits")
def test_refusals_are_quick_and_small(tmp_path):
    contents = {
        "bomb.txt.gz": gzip.compress(b"a" * 2**22) * 80,
        "deep.json": b"[" * 10**6,
        "deep.jsonl": b'{"a":' * 10**5,
        "wide.mtx": MARKET + b"coordinate real general\n1 99999999999999 0\n",
        "full.mtx": MARKET + b"array real symmetric\n999999999 999999999\n1\n",
    }
    for name, content in contents.items():
        (tmp_path / name).write_bytes(content)
    with (tmp_path / "one-line.txt").open("wb") as file:
        file.truncate(100 * limits.DOCUMENT_BYTES)  # sparse, so it takes no disk
    with zipfile.ZipFile(tmp_path / "bomb.npz", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("data.npy", bytes(limits.COMPRESSION_ALLOWANCE_BYTES + 1))
    (tmp_path / "bomb.xlsx").write_bytes((tmp_path / "bomb.npz").read_bytes())
    with_far_row(tmp_path / "far.xlsx")
    expected = {
        "bomb.txt.gz": "200 times its size",
        "deep.json": "nested over 64",
        "deep.jsonl": "nested over 64",
        "wide.mtx": "the limit",
        "full.mtx": "promises",
        "one-line.txt": "256 MiB",
        "bomb.npz": "200 times its size",
        "bomb.xlsx": "200 times its size",
        "far.xlsx": "1,048,576 rows",
    }
    command = [sys.executable, "-c", SCRIPT, *(tmp_path / name for name in expected)]
    messages = subprocess.check_output(command, text=True).splitlines()
    for part, message in zip(expected.values(), messages, strict=True):
        assert part in message


@pytest.mark.parametrize(
    ("form", "content"),
    [
        ("lines", "a\n" + "b" * 101),
        ("paragraphs", "b\n" * 60),
        ("csv", 'text\n"' + "b\n" * 60 + '"'),
        ("json", '["a", "' + "b" * 101 + '"]'),
        ("jsonl", str(["b" * 60] * 2).replace("'", '"')),
    ],
    ids=lambda value: value[:10],
)
def test_the_size_of_one_document(tmp_path, monkeypatch, form, content):
    monkeypatch.setattr(limits, "DOCUMENT_BYTES", 100)
    (tmp_path / "c.txt").write_text(content)
    with pytest.raises(InputError, match="the limit"):
        open_corpus(tmp_path / "c.txt", ReadOptions(form))
