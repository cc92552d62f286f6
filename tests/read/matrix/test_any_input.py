"""Whatever a reader or a parser is given ends in a sound result or in our own error."""

import gzip
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.read.corpus import test_counts, test_formats
from tests.read.matrix import test_matrix, test_printouts, test_vocabulary
from tfidf_explain.errors import TfidfExplainError
from tfidf_explain.read.corpus.counts import read_counts
from tfidf_explain.read.corpus.opening import open_corpus
from tfidf_explain.read.matrix import parse_idf, parse_weight, read_matrix, read_vocabulary
from tfidf_explain.read.options import INPUT_FORMATS, ReadOptions

SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=80)
PIECES = [
    *"\n\r\t ,;|\"'\\[](){}:.-+e09#\0\f²é",
    *["...", "nan", "1e999", "9" * 30, "\n\n", "\\ud800", "null", "sep=", "text", "df", "\ufeff"],
]


def check_corpus(corpus):
    batches = [block.load() for block in corpus.blocks(20)]
    assert sum(map(len, batches)) > 0
    for batch in batches:
        batch.strings.validate(full=True)
        offsets = batch.token_offsets
        assert len(batch.strings) == (len(batch) if offsets is None else offsets[-1])


def check_matrix(matrix):
    assert len(matrix.rows) == len(matrix.columns) == len(matrix.values) == len(matrix.units)
    assert (matrix.units >= 0).all()
    for axis, indexes in ((matrix.row_axis, matrix.rows), (matrix.column_axis, matrix.columns)):
        for size in (axis.size, axis.labels and len(axis.labels)):
            assert not size or (indexes < size).all()


def check_vocabulary(terms):
    assert len(set(terms)) == len(terms) > 0


def corpus_reader(form):
    return lambda path: check_corpus(open_corpus(path, ReadOptions(form)))


TEXT_CORPORA = [text for _, text, _ in test_formats.CLEAN.values()]
CORPORA = {
    "xlsx": [test_formats.xlsx([["id", "text"], [1, "a b"]])],
    "parquet": [test_formats.parquet(text=["a b", "c", "é"]), test_formats.parquet(t=[["a"], []])],
    "lines": [*TEXT_CORPORA, gzip.compress(b"a b\nc\n", mtime=0)],
}
READERS = {
    **{form: (corpus_reader(form), CORPORA.get(form, TEXT_CORPORA)) for form in INPUT_FORMATS},
    "counts": (
        lambda path: check_corpus(read_counts(path, 40)),
        [test_counts.TABLE, test_counts.WITH_DF],
    ),
    "matrix": (
        lambda path: check_matrix(read_matrix(path)),
        [content for content, _, _ in test_matrix.SAMPLES.values()],
    ),
    "printout": (
        lambda path: check_matrix(read_matrix(path)),
        [content for content, _, _ in test_printouts.SAMPLES.values()]
        + [path.read_bytes() for path in sorted(test_printouts.FILES.glob("*.txt"))],
    ),
    "vocabulary": (
        lambda path: check_vocabulary(read_vocabulary(path)),
        list(test_vocabulary.SAMPLES.values()),
    ),
}


@st.composite
def damaged(draw, samples):
    sample = samples[draw(st.integers(0, len(samples) - 1))]
    data = sample.encode() if isinstance(sample, str) else sample
    pieces = st.sampled_from(PIECES).map(str.encode) | st.binary(max_size=3)
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(data)))
        removed = draw(st.sampled_from([0, 1, 5, len(data)]))
        data = data[:start] + draw(pieces) + data[start + removed :]
    return data


@pytest.mark.parametrize("reader", READERS)
@SEEDED
@given(data=st.data())
def test_any_bytes(tmp_path_factory, reader, data):
    check, samples = READERS[reader]
    path = tmp_path_factory.getbasetemp() / data.draw(st.sampled_from(["any.csv", "any.txt"]))
    path.write_bytes(data.draw(damaged(samples) | st.binary(max_size=30)))
    with suppress(TfidfExplainError):
        check(path)


@pytest.mark.parametrize("parse", [parse_weight, parse_idf])
@SEEDED
@given(st.text(max_size=3), st.lists(st.sampled_from([*PIECES, "@", "=", "\udcff"]), max_size=4))
def test_any_typed_value(parse, term, pieces):
    with suppress(TfidfExplainError):
        sighting = parse(f"{term}@1={''.join(pieces)}")
        assert sighting.term
        assert sighting.unit >= 0
