"""Matrices are written here by the real libraries, and must read back as what they were given."""

import csv
import gzip
import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scipy.io
import scipy.sparse as sp

from tfidf_explain.errors import InputError
from tfidf_explain.read.matrix import Axis, matrix_from, read_matrix

EXPORTS = Path(__file__).parents[2] / "data" / "exports"
TERMS = ("document", "null", "sinh viên", "word")
DOCS = ("doc 1", "doc 2", "doc 3")
X = np.array([[1 / 3, 0, 0.25, 0], [0, 1, 0, -2 / 7], [12 / 11, 0, 0, 1 / 170]])
FRAME = pd.DataFrame(X, columns=TERMS)
NAMED = pd.DataFrame(X, DOCS, TERMS)
LONG = NAMED.rename_axis(index="doc", columns="term").stack().rename("tfidf").reset_index()
BIG = np.random.default_rng(0).random((70, 40)).round(3) + 1 / 3
BAGS = [[(int(at), row[at]) for at in np.flatnonzero(row)] for row in X]
WORDED = [[(TERMS[at], float(value)) for at, value in bag] for bag in BAGS]


@pytest.fixture
def read(tmp_path):
    def read(content, name="m.txt"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_matrix(tmp_path / name, None)

    return read


def written(write):
    file = io.BytesIO()
    write(file)
    return file.getvalue()


def cells_of(matrix):
    down, across = matrix.row_axis.labels, matrix.column_axis.labels
    return {
        (down[row] if down else row, across[column] if across else column): value
        for row, column, value in zip(matrix.rows, matrix.columns, matrix.values, strict=True)
    }


def assert_is_x(matrix, docs, terms):
    expected = {
        (docs[row] if docs else row, terms[column] if terms else column): X[row, column]
        for row, column in zip(*np.nonzero(X), strict=True)
    }
    found = cells_of(matrix)
    assert found.keys() == expected.keys()
    for (cell, value), unit in zip(found.items(), matrix.units, strict=True):
        assert abs(value - expected[cell]) <= unit <= 1.001e-4
    assert matrix.complete


def spark(vector):
    return [vector([at for at, _ in bag], [float(value) for _, value in bag]) for bag in BAGS]


def show(rows):
    rule = "+--+--------+\n"
    lines = "".join(f"|[a, b]|(4,[0],[1.0])|{row}  |\n" for row in rows)
    return f"{rule}|words|raw|features|\n{rule}{lines}{rule}"


SHOWN = spark(lambda at, values: f"(4,{at},{values})".replace(" ", ""))
VECTORS = spark(lambda at, values: f"SparseVector(4, {dict(zip(at, values, strict=True))})")
# From NAMED.to_markdown(), which needs tabulate.
MARKDOWN = """\
|       |   document |   null |   sinh viên |        word |
|:------|-----------:|-------:|------------:|------------:|
| doc 1 |   0.333333 |      0 |        0.25 |  0          |
| doc 2 |   0        |      1 |        0    | -0.285714   |
| doc 3 |   1.09091  |      0 |        0    |  0.00588235 |
"""
SAMPLES = {
    "pandas csv": (FRAME.to_csv(), None, TERMS),
    "float index": (FRAME.set_axis([0.0, 1.0, 2.0]).to_csv(), None, TERMS),
    "no index": (FRAME.to_csv(index=False), None, TERMS),
    "no names": (pd.DataFrame(X).to_csv(), None, None),
    "no names or index": (pd.DataFrame(X).to_csv(index=False), None, None),
    "no header": (NAMED.to_csv(header=False), DOCS, None),
    "decimal commas": (NAMED.to_csv(sep=";", decimal=","), DOCS, TERMS),
    "quoted commas": (NAMED.to_csv(decimal=","), DOCS, TERMS),
    "bare commas": (FRAME.to_csv(sep=";", decimal=",", header=False, index=False), None, None),
    "tabs, title": ("Weights\n\n" + NAMED.to_csv(sep="\t"), DOCS, TERMS),
    "short header": (NAMED.to_csv(index_label=False), DOCS, TERMS),
    "R write.table": (
        NAMED.to_csv(sep=" ", index_label=False, quoting=csv.QUOTE_NONNUMERIC),
        DOCS,
        TERMS,
    ),
    "empty zeros": (NAMED.replace(0, np.nan).to_csv(), DOCS, TERMS),
    "gzip": (gzip.compress(NAMED.to_csv().encode()), DOCS, TERMS),
    "xlsx": (written(NAMED.to_excel), DOCS, TERMS),
    "long": (LONG.to_csv(), DOCS, TERMS),
    "long, terms first": (LONG[["term", "doc", "tfidf"]].to_csv(index=False), DOCS, TERMS),
    "long, no header": (LONG.to_csv(index=False, header=False), DOCS, TERMS),
    "stacked": (FRAME.stack().to_csv(), ("0", "1", "2"), TERMS),
    "savetxt": (written(lambda file: np.savetxt(file, X)), None, None),
    "savetxt header": (
        written(lambda f: np.savetxt(f, X, "%.6f", ",", header=",".join(TERMS), encoding="utf8")),
        None,
        TERMS,
    ),
    "npy": (written(lambda file: np.save(file, X)), None, None),
    "dense npz": (written(lambda file: np.savez(file, X, terms=TERMS)), None, TERMS),
    "csc npz": (written(lambda file: sp.save_npz(file, sp.csc_array(X))), None, None),
    "mtx": (written(lambda file: scipy.io.mmwrite(file, sp.coo_array(X))), None, None),
    "dense mtx": (written(lambda file: scipy.io.mmwrite(file, X)), None, None),
    "json": (json.dumps({"documents": list(map(dict, WORDED))}), None, TERMS),
    "json rows": (json.dumps(X.tolist(), indent=2), None, None),
    "numpy print": (f">>> print(X.toarray())\n{X}\n>>> ", None, None),
    "numpy repr": ("Out[3]: " + np.array_repr(X, 30).replace("\n", "\r\n"), None, None),
    "numpy float32": (repr(X.astype(np.float32)), None, None),
    "pandas print": (str(FRAME), None, TERMS),
    "pandas stripped": (str(NAMED).strip(), DOCS, TERMS),
    "pandas no names": (str(pd.DataFrame(X)), None, None),
    "pandas no index": (FRAME.to_string(index=False), None, TERMS),
    "pandas wrapped": (NAMED.to_string(line_width=30), DOCS, TERMS),
    "pandas axis names": (str(NAMED.rename_axis(index="doc", columns="term")), DOCS, TERMS),
    "pandas NaN": (str(FRAME.replace(0, np.nan)), None, TERMS),
    "pandas stack": (str(NAMED.stack()), DOCS, TERMS),
    "pandas named stack": (str(LONG.set_index(["doc", "term"])["tfidf"]), DOCS, TERMS),
    "pandas stack, NaN": (str(FRAME.replace(0, np.nan).stack()), ("0", "1", "2"), TERMS),
    "pandas bare stack": (NAMED.stack().to_string(), DOCS, TERMS),
    "pandas stack as frame": (str(LONG.set_index(["doc", "term"])), DOCS, TERMS),
    "pandas numbered stack": (str(FRAME.stack().to_frame()), ("0", "1", "2"), TERMS),
    "pandas long": (str(LONG), DOCS, TERMS),
    "markdown": (MARKDOWN, DOCS, TERMS),
    "parquet": (FRAME.to_parquet(), None, TERMS),
    "parquet, named": (NAMED.replace(0, np.nan).to_parquet(), DOCS, TERMS),
    "parquet, long": (LONG[LONG.tfidf != 0].to_parquet(), DOCS, TERMS),
    "parquet, stacked": (NAMED.stack().to_frame("w").to_parquet(), DOCS, TERMS),
    "notebook": (NAMED.to_csv(sep="\t") + "3 rows × 4 columns\n", DOCS, TERMS),
    "scipy": (str(sp.csr_matrix(X)), None, None),
    "old scipy": (str(sp.csr_matrix(X)).partition("Values\n")[2], None, None),
    "gensim": ("\n".join(map(str, BAGS)), None, None),
    "gensim nested": (str(WORDED), None, TERMS),
    "gensim lists": ("\n".join(str(list(map(list, bag))) for bag in WORDED), None, TERMS),
    "spark vectors": (f"[{', '.join(VECTORS)}]", None, None),
    "spark rows": ("\n".join(f"Row(features={vector})" for vector in VECTORS), None, None),
    "spark show": (show(SHOWN), None, None),
}


@pytest.mark.parametrize("sample", SAMPLES)
def test_reads_back(read, sample):
    content, docs, terms = SAMPLES[sample]
    assert_is_x(read(content), docs, terms)


def test_python_values():
    assert_is_x(matrix_from(X), None, None)
    assert_is_x(matrix_from(sp.csr_matrix(X).todense()), None, None)
    assert_is_x(matrix_from(sp.lil_array(X)), None, None)
    assert_is_x(matrix_from(NAMED), DOCS, TERMS)
    assert_is_x(matrix_from(NAMED.astype(pd.SparseDtype(float, 0))), DOCS, TERMS)
    assert_is_x(matrix_from(list(map(dict, WORDED))), None, TERMS)
    assert matrix_from(sp.csr_array(X, dtype=np.float32)).float32


@pytest.mark.parametrize("value", [(X, TERMS[:2]), [[1], [1, 2]], [["a"]], [{"a": "b"}], None])
def test_bad_python_values(value):
    with pytest.raises(InputError):
        matrix_from(value)


def test_what_gensim_itself_prints(read):
    from gensim.models import TfidfModel

    bags = [[(0, 2), (1, 1)], [], [(1, 1), (2, 3)]]
    weights = list(TfidfModel(bags)[bags])
    matrix = read("\n".join(map(str, weights)))
    assert matrix.row_axis == Axis(3)
    assert cells_of(matrix) == {
        (row, column): value for row, bag in enumerate(weights) for column, value in bag
    }


@pytest.mark.parametrize("corpus", ["messy", "vietnamese"])
def test_what_r_writes(corpus):
    def cells(suffix):
        return cells_of(read_matrix(EXPORTS / f"{corpus}.{suffix}.csv"))

    def by_pandas(suffix, index):
        frame = pd.read_csv(EXPORTS / f"{corpus}.{suffix}.csv", dtype=str, keep_default_na=False)
        frame = frame.set_index(index) if index else frame.set_index(frame.columns[0])
        frame = frame.filter(regex="^(?!Unnamed)")
        series = frame["tf_idf"] if "tf_idf" in frame else frame.stack()
        return {cell: float(value) for cell, value in series.items() if float(value)}

    assert cells("tm.wide") == by_pandas("tm.wide", None)
    assert cells("quanteda.wide") == by_pandas("quanteda.wide", "doc_id")
    assert cells("tidytext.long") == by_pandas("tidytext.long", ["document", "word"])
    turned = {cell[::-1]: value for cell, value in cells("tm.terms-in-rows-csv2").items()}
    assert turned == by_pandas("tm.wide", None)


@pytest.mark.parametrize("terms", [("a", "3.50"), ("nan", "inf"), ("2019", "2020")])
def test_terms_that_are_numbers(read, terms):
    frame = pd.DataFrame([[0.5, 0], [0, 0.25]], columns=terms)
    for text in (frame.to_csv(), str(frame)):
        assert cells_of(read(text)) == {(0, terms[0]): 0.5, (1, terms[1]): 0.25}


def test_a_printed_list_of_cells(read):
    frame = pd.DataFrame({"doc": [1, 1, 2], "term": ["a", "b", "a"], "w": [0.5, 0.25, 1]})
    assert cells_of(read(str(frame))) == {("1", "a"): 0.5, ("1", "b"): 0.25, ("2", "a"): 1}


def test_orientation_is_claimed_only_where_the_file_says(read):
    assert read(NAMED.to_csv()).rows_are_documents is None
    assert read(NAMED.to_csv(index_label="Doc")).rows_are_documents is True
    assert read(NAMED.T.to_csv(index_label="term")).rows_are_documents is False


def test_our_own_files(read):
    guarded = "1,'=a,0.5\n1,''s,0.25\n2, a,1\n"
    assert read("doc,term,weight\n" + guarded).column_axis.labels == ("=a", "'s", " a")
    assert read("doc,word,weight\n" + guarded).column_axis.labels == ("'=a", "''s", "a")
    csr = sp.csr_array(X)
    parts = {name: getattr(csr, name) for name in ("data", "indices", "indptr", "shape")}
    archive = written(lambda file: np.savez(file, format=b"csr", terms=TERMS, **parts))
    assert_is_x(read(archive, "w.npz"), None, TERMS)
    found = read('{"version": 1, "documents": [{"a": "nan", "b": 0.5}, {}]}')
    np.testing.assert_equal([found.values, found.units], [[np.nan, 0.5], [0, 0]])


@pytest.mark.parametrize("matrix", [np.array, sp.coo_array])
def test_symmetric_matrix_market(read, matrix):
    square = matrix([[1.0, 2, 0], [2, 0, 3], [0, 3, 4]])
    content = written(lambda file: scipy.io.mmwrite(file, square, symmetry="symmetric"))
    assert cells_of(read(content)) == {
        (0, 0): 1, (0, 1): 2, (1, 0): 2, (1, 2): 3, (2, 1): 3, (2, 2): 4
    }  # fmt: skip


@pytest.mark.parametrize(
    ("text", "shape", "count"),
    [
        (str(BIG), (None, None), 36),
        (np.array2string(BIG[:2], threshold=9), (2, None), 12),
        (repr(BIG).replace("]])", "]], shape=(70, 40))"), (70, 40), 36),
        (pd.DataFrame(BIG).to_string(max_rows=4, max_cols=6, show_dimensions=True), (70, 40), 24),
        (pd.DataFrame(BIG).to_string(max_rows=4, max_cols=12, line_width=50), (70, 40), 48),
        (str(sp.csr_array(BIG)), (70, 40), 50),
    ],
    ids=["numpy", "numpy columns", "numpy shape", "pandas", "pandas wrapped", "scipy"],
)
def test_shortened_output(read, text, shape, count):
    matrix = read(text)
    assert (matrix.row_axis.size, matrix.column_axis.size) == shape
    assert (matrix.complete, len(matrix.values)) == (False, count)
    np.testing.assert_allclose(matrix.values, BIG[: shape[0]][matrix.rows, matrix.columns], 1e-5)


def test_shortened_output_keeps_its_zeros_and_names(read):
    matrix = read(FRAME.to_string(max_cols=2, show_dimensions=True))
    assert matrix.column_axis == Axis(None, ("document", "word"))
    assert cells_of(matrix)[0, "word"] == 0
    assert not read(show(SHOWN) + "only showing top 3 rows\n").complete


@pytest.mark.parametrize(
    ("row", "units"),
    [
        ("0.70710677 0.5", [0.70710677 * 2**-23, 2**-24]),  # as float32 prints
        ("0.46979139 0.25 0.01234567", [1e-8] * 3),
        ("0.333333333333333 0.25 12", [1e-15, 1e-15, 1e-13]),
        ("0.755 0.483 0.3", [1e-3] * 3),
        ("0.7552 0.48 0.3", [1e-4, 1e-2, 1e-1]),
        ("1.25e-06 7.55e-01", [1e-8, 1e-3]),
        ("2 3", [1, 1]),
    ],
)
def test_units(read, row, units):
    np.testing.assert_allclose(read(f"[[{row}]]").units, units, rtol=0.01)


BAD = [
    ("", "is empty"),
    ("cat\ndog\n", "no column of numbers"),
    (",a,b\n", "no numbers"),
    (",  , a\n0, 0.5, 0.1\n1, 0.2, 0.3\n", "weights but no name"),
    (
        ",a,\x1d5,b\n",
        "is not a number",
    ),  # str.strip takes U+001D for a space; int does not
    ("0.5,0.1,0.2,x\n0.5,0.1,0.2,0.3\n", "line 1, column 4"),
    ("a,b,\n0.5,0.1,0\n0.2,0.3,1\n", "name every column"),
    (",a,b\n0,0.5,0.1\n1,0.2,x\n", "line 3, column 'b': 'x' is not a number"),
    (",a,b\n0,0.5,0.1\n1,0.2", "line 3 has only 2"),
    ("doc,term,weight\n1,a,0.5\n1,a,0.6\n", r"cell \('1', 'a'\) twice"),
    ("doc,term,p,q\n1,a,0.5,0.6\n", "which column"),
    (str(X)[:-20], "line 3: "),
    ("[[1. 2.]\n [3.]]", "differ in length"),
    (f"{X}\n{X}", "line 4"),
    (repr(sp.csr_array(X)), "lists none"),
    ("[(0, 0.5), (1, 0.", "line 1"),
    (show(["(4,[0,2],[0.33..."]), "truncate=False"),
    (NAMED.to_string(line_width=30).partition("\n\n")[0], "not a whole"),
    ("%%MatrixMarket matrix coordinate real general\n2 2 2\n1 1 0.5\n", "promises 6"),
    ("%%MatrixMarket matrix coordinate real general\n2 2 1\n3 1 0.5\n", "outside its 2 rows"),
    (written(lambda file: np.save(file, np.array([[{}]]))), "allow_pickle"),
    (written(lambda file: sp.save_npz(file, sp.csr_array(X)))[:-30], "cut short"),
]


@pytest.mark.parametrize(("content", "message"), BAD, ids=[message for _, message in BAD])
def test_bad_files(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)
