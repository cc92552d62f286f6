"""`sqlite_fts5` against the SQLite that comes with Python."""

import random
import sqlite3
from contextlib import closing

import pytest

from tests.support import assert_weights_equal, weights_of

TOKENIZERS = [*(f"unicode61 remove_diacritics {level}" for level in range(3)), "ascii"]
FRAGMENTS = [
    *"aAbB019_'.-@  \t\n\xa0\u0301\u0323\u0305\u0345\u200d\ufe0f",
    *"éÉệỆøđİıßẞΣςόЁйᲐǅﬁ²½€₿私カーก😀🙂",
    "हिन्दी",
    "the ",
    " cat ",
]


def has_fts5():
    with closing(sqlite3.connect(":memory:")) as db:
        return ("ENABLE_FTS5",) in db.execute("pragma compile_options").fetchall()


pytestmark = pytest.mark.skipif(not has_fts5(), reason="this SQLite was built without FTS5")


def indexed(documents, tokenize):
    db = sqlite3.connect(":memory:")
    db.execute(f"create virtual table docs using fts5(body, tokenize='{tokenize}')")
    db.execute("create virtual table terms using fts5vocab(docs, row)")
    db.executemany("insert into docs(rowid, body) values (?, ?)", enumerate(documents))
    return closing(db)


@pytest.mark.parametrize("tokenize", TOKENIZERS)
@pytest.mark.parametrize("seed", range(5))
def test_scores(seed, tokenize):
    rng = random.Random(seed)
    documents = [
        "".join(rng.choices(FRAGMENTS, k=rng.choice([0, 3, 40, 300])))
        for _ in range(rng.randint(4, 30))
    ]
    expected = [{} for _ in documents]
    with indexed(documents, tokenize) as db:
        for (term,) in db.execute("select term from terms").fetchall():
            query = "select rowid, bm25(docs) from docs where docs match ?"
            for row, score in db.execute(query, [f'"{term}"']):
                expected[row][term] = score
    assert_weights_equal(weights_of(documents, f"sqlite_fts5(tokenize={tokenize!r})"), expected)


@pytest.mark.parametrize("level", range(3))
def test_every_character(level):
    """Planes 2 to 13, 15 and 16 hold only ideographs and unassigned or private characters."""
    codes = [*range(1, 0xD800), *range(0xE000, 0x20100), *range(0xE0000, 0xE0200), 0x10FFFF]
    text = " ".join(f"{chr(code)}{code}{chr(code)}x" for code in codes)
    with indexed([text], f"unicode61 remove_diacritics {level}") as db:
        expected = dict(db.execute("select term, cnt from terms"))
    counting = f"custom(sqlite_fts5(remove_diacritics={level}), tf='count', boost=1, idf=None)"
    [counts] = weights_of([text], counting)
    assert set(counts.items()) ^ set(expected.items()) == set()
