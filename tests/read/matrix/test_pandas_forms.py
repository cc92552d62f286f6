"""Series, long DataFrames, Markdown and Parquet, as pandas itself prints or writes them."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from tests.read.matrix import test_matrix
from tests.read.matrix.test_matrix import DOCS, FRAME, LONG, NAMED, TERMS, assert_is_x, cells_of
from tfidf_explain.errors import InputError
from tfidf_explain.read.matrix import Axis

read = test_matrix.read


@pytest.mark.parametrize(
    ("series", "axis"),
    [
        (FRAME.iloc[2], Axis(None, ("2",))),
        (NAMED.rename_axis(columns="term").iloc[2], Axis(None, ("doc 3",))),
        (FRAME.iloc[2].rename("tfidf"), Axis(1)),
        (FRAME.iloc[2].rename(None).astype(pd.SparseDtype(float, 0)), Axis(1)),
    ],
)
def test_one_document(read, series, axis):
    matrix = read(str(series.sort_values()))
    assert (matrix.row_axis, matrix.complete) == (axis, False)
    found = {term: value for (_, term), value in cells_of(matrix).items()}
    assert found == pytest.approx(series.to_dict(), abs=1e-6)


def test_a_series_without_its_footer_keeps_its_first_term(read):
    assert read(FRAME.iloc[0].to_string()).column_axis.labels == TERMS


@pytest.mark.parametrize("table", [NAMED.stack(), LONG, LONG[["term", "doc", "tfidf"]]])
def test_a_shortened_list_of_cells(read, table):
    with pd.option_context("display.max_rows", 6, "display.min_rows", 6):
        matrix = read(str(table))
    assert not matrix.complete
    shown = NAMED.stack().iloc[[0, 1, 2, -3, -2, -1]].to_dict()
    assert cells_of(matrix) == pytest.approx(shown, abs=1e-6)


@pytest.mark.parametrize("frame", [NAMED, NAMED.replace(0, np.nan), LONG])
def test_markdown(read, frame):
    pytest.importorskip("tabulate")
    assert_is_x(read(f"Weights\n\n{frame.to_markdown()}\n"), DOCS, TERMS)


@pytest.mark.parametrize("index", [range(2, -1, -1), pd.Index([7, 3, 9], name="article")])
def test_parquet_keeps_its_index_and_precision(read, index):
    matrix = read(FRAME.set_axis(index).astype(np.float32).to_parquet())
    assert matrix.row_axis.labels == tuple(map(str, index))
    assert (matrix.column_axis.labels, matrix.float32, matrix.units.any()) == (TERMS, True, False)
    assert matrix.values[0] == np.float32(1 / 3)


def test_parquet_needs_no_pandas(tmp_path):
    NAMED.to_parquet(tmp_path / "m.parquet")
    code = (
        "import sys; from tfidf_explain.read.matrix import read_matrix; "
        "read_matrix(sys.argv[1]); assert 'pandas' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code, tmp_path / "m.parquet"], check=True)


BAD = [
    (f"{FRAME.iloc[0]}\n{FRAME.iloc[1]}", "line 6"),
    (str(pd.Series(TERMS)), "does not belong"),
    (str(pd.concat({"a": FRAME.stack()})), "more than two levels"),
    ("| | a | a |\n|--|--|--|\n| 0 | 0.5 | 0.1 |", "loses the spaces"),
    ("| | a | b |\n|--|--|--|\n| 0 | 0.5 | 0.1", "line 3"),
    (pd.DataFrame({"v": [[0.5]]}).to_parquet(), "not numbers"),
    (NAMED.to_parquet()[:-9], "Parquet"),
]


@pytest.mark.parametrize(("content", "message"), BAD, ids=[message for _, message in BAD])
def test_bad_files(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)
