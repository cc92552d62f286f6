"""Character n-grams keep their spaces, and padded words lose theirs."""

import pandas as pd
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

from tests.read.matrix.test_matrix import DOCS, LONG, NAMED, TERMS, assert_is_x, cells_of, written
from tfidf_explain.errors import InputError
from tfidf_explain.read.matrix import read_matrix, read_vocabulary

TEXTS = ["the cat sat", "a dog ran far", "cat and dog"]
SETTINGS = [
    ("char", (1, 1), TEXTS),
    ("char", (1, 2), ["it's 10, or 2.5", *TEXTS]),
    ("char_wb", (2, 2), TEXTS[:2]),
    ("char_wb", (2, 3), TEXTS),
    ("char_wb", (3, 3), ["cat", "dog", "bird"]),
    ("char_wb", (3, 4), ["horse", "tiger"]),
]


@pytest.fixture(params=SETTINGS, ids=lambda setting: f"{setting[0]}{setting[1]}")
def frame(request):
    analyzer, lengths, texts = request.param
    model = TfidfVectorizer(analyzer=analyzer, ngram_range=lengths)
    return pd.DataFrame(model.fit_transform(texts).toarray(), None, model.get_feature_names_out())


def long(frame):
    cells = frame.rename_axis(index="document", columns="term").stack()
    return cells[cells > 0].rename("tfidf").reset_index()


WRITERS = {
    "wide": lambda frame: frame.to_csv(),
    "no index": lambda frame: frame.to_csv(index=False),
    "space last": lambda frame: frame.iloc[:, ::-1].to_csv(),
    "tabs": lambda frame: frame.to_csv(sep="\t"),
    "turned": lambda frame: frame.T.to_csv(),
    "turned, no header": lambda frame: frame.T.to_csv(header=False),
    "long": lambda frame: long(frame).to_csv(),
    "long, no header": lambda frame: long(frame).to_csv(index=False, header=False),
    "long, terms first": lambda frame: long(frame).iloc[:, [1, 0, 2]].to_csv(index=False),
    "stacked": lambda frame: frame.stack().to_csv(),
    "turned, stacked": lambda frame: frame.T.stack().to_csv(),
    "xlsx": lambda frame: written(frame.to_excel),
    "parquet": lambda frame: frame.to_parquet(),
}
VOCABULARIES = {
    "lines.txt": lambda terms: "\n".join(terms) + "\n",
    "series.csv": lambda terms: pd.Series(terms).to_csv(),
    "numbered.csv": lambda terms: pd.Series(terms).to_csv(header=False),
    "column.csv": lambda terms: pd.Series(terms).to_csv(index=False),
    "bare.csv": lambda terms: pd.Series(terms).to_csv(index=False, header=False),
    "pairs.csv": lambda terms: pd.Series(range(len(terms)), terms).to_csv(header=False),
    "row.csv": lambda terms: pd.DataFrame(columns=terms).to_csv(index=False),
}


def saved(path, content):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


@pytest.mark.parametrize("form", WRITERS)
def test_matrices(tmp_path, frame, form):
    cells = cells_of(read_matrix(saved(tmp_path / "m", WRITERS[form](frame))))
    if form in ("turned", "turned, no header"):
        cells = {cell[::-1]: value for cell, value in cells.items()}
    found = {(int(doc), term): value for (doc, term), value in cells.items()}
    assert found == pytest.approx(frame.stack()[lambda cells: cells > 0].to_dict())


@pytest.mark.parametrize("name", VOCABULARIES)
def test_vocabularies(tmp_path, frame, name):
    terms = tuple(frame.columns)
    assert read_vocabulary(saved(tmp_path / name, VOCABULARIES[name](list(terms)))) == terms


@pytest.mark.parametrize("separator", [", ", " , ", " ,"])
@pytest.mark.parametrize("text", [NAMED.to_csv(), LONG.to_csv(index=False)], ids=["wide", "long"])
def test_padding_is_dropped(tmp_path, text, separator):
    assert_is_x(read_matrix(saved(tmp_path / "m", text.replace(",", separator))), DOCS, TERMS)


@pytest.mark.parametrize("part", [lambda frame: frame.iloc[0], pd.DataFrame.stack])
def test_a_printed_series_has_lost_them(tmp_path, frame, part):
    text = part(frame).to_string(dtype=True)
    with pytest.raises(InputError, match="loses the spaces"):
        read_matrix(saved(tmp_path / "m", text))
