import json

import numpy as np
import pandas as pd
import pytest

from tfidf_explain.errors import InputError
from tfidf_explain.read.matrix import read_vocabulary

TERMS = ("007", "null", "it's", "sinh viên", "word", "😀", "a,b")
COLUMNS = {term: TERMS.index(term) for term in sorted(TERMS)}
FRAME = pd.DataFrame(COLUMNS.items(), columns=["Term", "Index"])
SAMPLES = {
    "lines.txt": "\n".join(TERMS),
    "windows.txt": "\ufeff" + " \r\n\r\n".join(TERMS),
    "list.json": json.dumps(TERMS),
    "mapping.json": json.dumps(COLUMNS, indent=1),
    "reversed.json": json.dumps(dict(enumerate(TERMS))),
    "vocabulary_.txt": str({term: np.int64(column) for term, column in COLUMNS.items()}),
    "gensim.txt": str(dict(enumerate(TERMS))),
    "repr.txt": "Out[2]:\n" + np.array_repr(np.array(TERMS, object), 30),
    "print.txt": str(np.array(TERMS)),
    "scalars.txt": str(list(np.array(TERMS))),
    "series.csv": pd.Series(TERMS).to_csv(),
    "column.csv": pd.Series(TERMS, name="term").to_csv(index=False),
    "bare.csv": pd.Series(TERMS).to_csv(index=False, header=False),
    "row.csv": pd.DataFrame(columns=TERMS).to_csv(index=False),
    "indexed.csv": "My terms\n" + FRAME.to_csv(sep=";"),
    "pairs.csv": FRAME.to_csv(index=False, header=False),
    "pairs.txt": FRAME.to_csv(index=False, header=False, sep="\t"),
    "df.csv": pd.DataFrame({"word": TERMS, "df": range(7, 0, -1)}).to_csv(index=False),
}


@pytest.mark.parametrize("name", SAMPLES)
def test_terms_come_in_column_order(tmp_path, name):
    (tmp_path / name).write_bytes(SAMPLES[name].encode())
    assert read_vocabulary(tmp_path / name, None) == TERMS


@pytest.mark.parametrize(
    ("text", "terms"), [("[PAD]\n{\n", ("[PAD]", "{")), (" a\na \n", (" a", "a "))]
)
def test_terms_that_look_like_something_else(tmp_path, text, terms):
    (tmp_path / "v.txt").write_text(text)
    assert read_vocabulary(tmp_path / "v.txt") == terms


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n", "is empty"),
        ("[]", "neither a list"),
        ("a\nb\na\n", "'a' 2 times"),
        ("{'a': 3, 'b': 3}", "not the columns 0 to 1"),
        ("['a', 'b", "does not belong"),
        (str(np.arange(2000).astype(str)), "shortened"),
    ],
)
def test_bad_vocabularies(tmp_path, text, message):
    (tmp_path / "v.txt").write_text(text)
    with pytest.raises(InputError, match=message):
        read_vocabulary(tmp_path / "v.txt")
