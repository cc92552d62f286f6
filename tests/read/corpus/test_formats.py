"""Every way of keeping the same documents reads as those documents."""

import codecs
import gzip
import io
import json
import os
import pickle
import subprocess
import sys
import threading
from itertools import pairwise

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tfidf_explain.errors import InputError
from tfidf_explain.read.corpus.opening import open_corpus
from tfidf_explain.read.options import ReadOptions

TEXTS = ["Tôi là sinh viên", "NA", "null", "007", " form\ffeed\u2028and\x85more "]
LINES = "\n".join(TEXTS) + "\n"
CSV = "id,text\n" + "".join(f"{number},{text}\n" for number, text in enumerate(TEXTS))
RECORDS = [{"id": number, "text": text} for number, text in enumerate(TEXTS)]
JSONL = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS)


def read(source, size=2**20, **options):
    """The documents, their lines and ids, and how many were skipped."""
    found = {"documents": [], "lines": [], "ids": [], "skipped": 0}
    before = 0
    for block in open_corpus(source, ReadOptions(**options)).blocks(size):
        batch = pickle.loads(pickle.dumps(block)).load()
        items = batch.strings.to_pylist()
        if batch.token_offsets is not None:
            items = [items[start:stop] for start, stop in pairwise(batch.token_offsets)]
        found["documents"] += items
        found["lines"] += (batch.lines + before).tolist()
        found["ids"] += [] if batch.ids is None else batch.ids.to_pylist()
        found["skipped"] += batch.skipped
        before += batch.lines_spanned
    return found


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


def xlsx(*sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def parquet(**columns):
    file = io.BytesIO()
    pq.write_table(pa.table(columns), file, row_group_size=2)
    return file.getvalue()


CLEAN = {
    "lines": ("c.txt", LINES, {}),
    "paragraphs": ("c.txt", LINES.replace("\n", "\n\n"), {"input_format": "paragraphs"}),
    "csv": ("c.csv", CSV, {}),
    "one-column csv": ("c.csv", "text\n" + LINES, {}),
    "tsv": ("c.tsv", CSV.replace(",", "\t"), {}),
    "json": ("c.json", json.dumps(TEXTS, indent=1, ensure_ascii=False) + "\n", {}),
    "json records": ("c.json", json.dumps({"total": 5, "rows": RECORDS}, indent=1), {}),
    "jsonl": ("c.jsonl", JSONL, {}),
}
FORMS = {
    "clean": lambda name, text: (name, text, {}),
    "crlf": lambda name, text: (name, text.replace("\n", "\r\n"), {}),
    "cr": lambda name, text: (name, text.replace("\n", "\r"), {}),
    "no final newline": lambda name, text: (name, text.rstrip("\n"), {}),
    "blank lines": lambda name, text: (name, "\n" + text.replace("\n", "\n \n"), {}),
    "bom": lambda name, text: (name, codecs.BOM_UTF8 + text.encode(), {}),
    "utf-16": lambda name, text: (name, text.encode("utf-16"), {"encoding": "utf-16"}),
    "gzip": lambda name, text: (name + ".gz", gzip.compress(text.encode()), {}),
    "capitals": lambda name, text: (name.upper(), text, {}),
    "any script": lambda name, text: ("文書 và/" + name, text, {}),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("kind", CLEAN)
def test_text_formats_in_every_form_and_block_size(write, kind, form):
    name, text, options = CLEAN[kind]
    name, content, more = FORMS[form](name, text)
    path = write(name, content)
    whole = read(path, **options, **more)
    assert whole["documents"] == TEXTS
    assert read(path, 1, **options, **more) == read(path, 17, **options, **more) == whole


@pytest.mark.parametrize(
    "content",
    [
        CSV.replace(",", ";"),
        CSV.replace(",", "\t"),
        "sep=;\n" + CSV.replace(",", ";"),
        "Survey answers\n" + CSV,
        "Survey answers,\n,\n" + CSV,
        "Survey, March\n" + CSV.replace(",", ";"),
        "Exported:,today\n\n" + CSV.replace("\n", ",x\n"),
        "My survey answers\n\ntext\n" + LINES,
        CSV.replace("id,text", " ID , Text "),
        CSV.replace("text", "answer"),
        CSV.replace("\n", "\n,\n"),
        CSV.replace("\n", ",,\n"),
        CSV.replace("\n", "\r\r\n"),
    ],
)
def test_csv_as_spreadsheets_save_it(write, content):
    assert read(write("c.csv", content))["documents"] == TEXTS


@pytest.mark.parametrize(
    ("content", "documents"),
    [
        ('id,text\n1,"a\n\nb, ""c"""\n2,\n', ['a\n\nb, "c"', ""]),
        ('text\na b\n""\n\nc\n', ["a b", "", "c"]),
        ("text\nyes, sir\nno, madam\n", ["yes, sir", "no, madam"]),
        ("id,text\n1,a; b\n2,c; d\n", ["a; b", "c; d"]),
        ("id;score;text\n1;0,5;a, b\n2;0,7;c, d\n", ["a, b", "c, d"]),
        ('id, text\n1, "a, b"\n', ["a, b"]),
        ("document,answer\nd1,a b\nd2,c\n", ["a b", "c"]),
        ("label,文\nspam,私は学生です\n", ["私は学生です"]),
        pytest.param("id,text\n1," + "long " * 10**5, ["long " * 10**5], id="long field"),
    ],
)
def test_csv_cells(write, content, documents):
    assert read(write("c.csv", content))["documents"] == documents


@pytest.mark.parametrize(
    ("name", "content", "lines"),
    [
        ("c.csv", 'Key,Words\nk1,"a\nb"\n,\n007,\n', [2, 5]),
        ("c.jsonl", '{"key": "k1", "words": "a\\nb"}\n\n{"key": "007", "words": ""}', [1, 3]),
        ("c.json", '[{"key": "k1", "words": "a\\nb"}, {"key": "007", "words": ""}]', [1, 2]),
        ("c.xlsx", xlsx([["Title"], [], ["Key", "Words"], ["k1", "a\nb"], [], ["007"]]), [4, 6]),
        ("c.parquet", parquet(key=["k1", "007"], words=["a\nb", ""]), [1, 2]),
    ],
    ids=["csv", "jsonl", "json", "xlsx", "parquet"],
)
@pytest.mark.parametrize("size", [1, 1000])
def test_records_have_ids_and_places_and_may_be_empty(write, name, content, lines, size):
    found = read(write(name, content), size, column="words", id_column="key")
    assert found["documents"] == ["a\nb", ""]
    assert (found["ids"], found["lines"]) == (["k1", "007"], lines)


def test_choices_are_noted(write):
    path = write("c.xlsx", xlsx([["Survey"], ["n", "answer"], [1, "a b"], [2, 7]], [["other"]]))
    assert read(path)["documents"] == ["a b", "7"]
    sheet, title, column = open_corpus(path).notes
    assert "Sheet1" in sheet
    assert "'Survey'" in title
    assert "'answer'; --column" in column


@pytest.mark.parametrize("size", [1, 1000])
def test_token_lists(write, size):
    tokens = [["sinh viên", "là"], [], ["là"]]
    sources = [
        tokens,
        pd.Series(tokens),
        write("c.json", json.dumps(tokens)),
        write("c.jsonl", "\n".join(map(json.dumps, tokens))),
        write("c.parquet", parquet(n=[1, 2, 3], words=tokens)),
    ]
    assert [read(source, size)["documents"] for source in sources] == [tokens] * 5


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(st.text("aé \n\r\f\xa0", max_size=30), st.integers(1, 12), st.booleans())
def test_lines_are_those_that_python_reads(tmp_path_factory, text, size, keep_blank):
    path = tmp_path_factory.getbasetemp() / "lines.txt"
    path.write_bytes(f"{text}a{text}".encode())
    with path.open(encoding="utf-8") as file:
        lines = [line.removesuffix("\n") for line in file]
    kept = {number: line for number, line in enumerate(lines, 1) if keep_blank or line.strip()}
    found = read(path, size, keep_blank=keep_blank)
    assert dict(zip(found["lines"], found["documents"], strict=True)) == kept
    assert found["skipped"] == len(lines) - len(kept)


def test_blocks_of_a_line_file_are_small_handles_of_even_size(write):
    blocks = list(open_corpus(write("c.txt", "a b c d e\n" * 21_000)).blocks(100_000))
    assert [len(block.load()) for block in blocks] == [7000] * 3
    assert max(len(pickle.dumps(block)) for block in blocks) < 1000


@pytest.mark.parametrize("size", [1, 1000])
def test_paragraphs(write, size):
    found = read(write("c.txt", "\na\r\n b\r\n \r\n\r\nc"), size, input_format="paragraphs")
    assert (found["documents"], found["lines"]) == (["a\n b", "c"], [2, 6])


@pytest.mark.parametrize("size", [1, 1000])
def test_folder(write, tmp_path, size):
    for name, content in {"b.txt": "x\r\ny\r\n", "a/é.txt": "z", "c": "", ".hidden": "?"}.items():
        write(name, content)
    found = read(tmp_path, size)
    assert (found["ids"], found["documents"]) == (["a/é.txt", "b.txt", "c"], ["z", "x\ny", ""])
    assert ".hidden" in open_corpus(tmp_path).notes[0]


def test_standard_input_can_be_read_again(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(LINES.encode())))
    corpus = open_corpus("-")
    assert corpus.name == "<stdin>"
    assert read(corpus)["documents"] == read(corpus)["documents"] == TEXTS


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="no named pipes")
def test_named_pipe(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_bytes, args=[CSV.encode()], daemon=True).start()
    assert read(pipe, input_format="csv")["documents"] == TEXTS


@pytest.mark.parametrize(
    ("source", "ids"),
    [
        (("a b", ""), []),
        ((text for text in ["a b", ""]), []),
        (np.array(["a b", ""]), []),
        (pa.array(["a b", ""]), []),
        ({"x": "a b", "y": ""}, ["x", "y"]),
        (pd.Series(["a b", ""]), []),
        (pd.Series(["a b", ""], index=[7, 3]), ["7", "3"]),
        (pd.Series(["a b", ""], index=[0, 0]), []),
        (pd.DataFrame({"n": [1, 2], "answer": ["a b", ""]}, index=["x", "y"]), ["x", "y"]),
    ],
)
def test_python_values(source, ids):
    found = read(source, 1)
    assert (found["documents"], found["ids"]) == (["a b", ""], ids)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("The cat sat on the mat.", "single string where a list"),
        ("word " * 10_000, "single string where a list"),
        ("no such folder/my corpus.txt", "does not exist"),
        ([], "no documents"),
        (["a", None], "item 2: expected a text"),
        (pd.Series(["a", np.nan]), "item 2: expected a text"),
        (["a", ["b"]], "item 2 is a list"),
        ([["b"], "a"], "item 2 is a text"),
        ([["a"], ["b", 3]], "item 2: 3 is not a string"),
        (["a", "\ud83d"], "item 2 holds a lone surrogate"),
        ({"a"}, "no order"),
        (b"a b", "Expected a path or a list"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_bad_python_values(source, message):
    with pytest.raises(InputError, match=message):
        read(source)


BAD_FILES = [
    ("c.txt", "", {}, "no documents"),
    ("c.txt", "\n \n", {}, "no documents"),
    ("c.txt", b"a\r\nb\r\ncaf\xe9\n", {}, "line 3: byte 0xE9 is not UTF-8(?s:.*)--encoding"),
    ("c.txt", "a\nb".encode("utf-16-le"), {}, "line 1: a NUL byte"),
    ("c.txt", b"a\n\x81", {"encoding": "cp1252"}, "line 2: the bytes are not cp1252"),
    ("c.txt", "a", {"encoding": "hex"}, "not a known text encoding"),
    ("c.txt", "a", {"column": "text", "input_format": "lines"}, "has no columns"),
    ("c.txt", "a", {"input_format": "cvs"}, "did you mean csv"),
    ("c", '["a", "b"]', {}, "starts like JSON"),
    ("c.gz", gzip.compress(b"a b\n" * 9)[:-9], {}, "cut short"),
    ("c.csv", "", {}, "is empty"),
    ("c.csv", "id,text\n", {}, "no documents"),
    ("c.csv", "question,answer\na b,c d\n", {}, "'question', 'answer'(?s:.*)--column"),
    ("c.csv", "x,The first document.\ny,The second.\n", {}, "name or the first document"),
    ("c.csv", "id,text\n1,a\n", {"column": "body"}, "no column 'body'"),
    ("c.csv", "text,text\na,b\n", {"column": "text"}, "2 columns"),
    ("c.csv", "id,text\n1,a, b\n2,c, d\n", {}, "line 2 has 3 cells"),
    ("c.csv", "id,text\n1,a\n2", {}, "line 3 has only 1"),
    ("c.csv", 'id,text\n1,a\n2,"b\nc', {}, "line 3: a quote is opened"),
    ("c.tsv", 'id\ttext\n1\t"No," he said\n', {"quotes": "csv"}, "line 2: a quoted cell goes on"),
    ("c.csv", "id,text\n1,a\nid,text\n", {}, "line 3 repeats the header"),
    ("c.csv", "id,text\n1,a\n2,b\n1,c\n", {"id_column": "id"}, "line 4: the id '1' .* line 2"),
    ("c.csv", "id,text\n1,a\nTotal,\n", {}, "line 3 could be a row of totals"),
    ("c.xlsx", xlsx([["Read me first"]], [["text"], ["a"]]), {}, "sheet 'Sheet1'"),
    ("c.csv", "id,text\n,a\n", {"id_column": "id"}, "line 2 has no id"),
    ("c.json", '["a",\n"b', {}, "line 2, column 1: not valid JSON"),
    ("c.json", '"a b"', {}, "single value"),
    ("c.json", '{"a": "x", "a": "y"}', {}, "key 'a' twice"),
    ("c.json", '{"id": 1, "body": "a"}', {}, "'body' holds the text"),
    ("c.json", '[{"text": "a"}, {"text": null}]', {}, "item 2: expected a text"),
    ("c.json", "[" * 65 + "]" * 65, {}, "nested over 64"),
    ("c.jsonl", '{"text": "a"}\n{"txet": "b"}', {}, "line 2 has no 'text'"),
    ("c.jsonl", '"a"\n\n{', {}, "line 3, column 2"),
    ("c.xlsx", xlsx([["text"], ["a"]])[:-40], {}, "not xlsx"),
    ("c.parquet", parquet(text=["a"])[:-4], {}, "not Parquet"),
    ("c.parquet", parquet(text=["a", "b", None]), {}, "row 3: expected a text"),
    ("c.parquet", parquet(text=[1]), {}, "int64, not text"),
]


@pytest.mark.parametrize(
    ("name", "content", "options", "message"), BAD_FILES, ids=[case[3] for case in BAD_FILES]
)
def test_bad_files(write, name, content, options, message):
    with pytest.raises(InputError, match=message) as caught:
        read(write(name, content), 1, **options)
    assert caught.value.hint


def test_a_fault_in_a_late_block_has_its_line_in_the_file(write):
    with pytest.raises(InputError, match="line 100001: byte 0xFF"):
        read(write("c.txt", b"a\r\n" * 100_000 + b"\xff"), 2**16)


def test_an_ascii_locale_changes_nothing_and_pandas_is_never_imported(write):
    paths = [
        write("文/một.txt", "là b").parent,
        write("hai.csv", "id,text\n1,là b"),
        write("ba.xlsx", xlsx([["text"], ["là b"]])),
        write("bốn.parquet", parquet(id=[1], text=["là b"])),
    ]
    script = """
import sys
from tfidf_explain.read.options import ReadOptions
assert "numpy" not in sys.modules
from tfidf_explain.read.corpus.opening import open_corpus
for path in sys.argv[1:]:
    options = ReadOptions(id_column="id" if path.endswith("parquet") else None)
    print(ascii(next(open_corpus(path, options).blocks(99)).load().strings.to_pylist()))
assert "pandas" not in sys.modules
"""
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [sys.executable, "-c", script, *paths]
    output = subprocess.check_output(command, env=os.environ | locale, text=True)
    assert output.splitlines() == [ascii(["là b"])] * 4
