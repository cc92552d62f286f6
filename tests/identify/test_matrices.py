import numpy as np
import pandas as pd
import pytest
from gensim.corpora import Dictionary
from gensim.models import TfidfModel
from scipy import io, sparse
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer

from tests.identify.by_hand import NESTED, PLAIN, slips_of
from tests.support import DATA, corpus, recordings, zipf_documents
from tfidf_explain import InputError, diff, identify

VECTORIZER = TfidfVectorizer(sublinear_tf=True)
X = VECTORIZER.fit_transform(NESTED)
FRAME = pd.DataFrame(X.toarray(), columns=VECTORIZER.get_feature_names_out())
LONG = FRAME.stack().loc[lambda s: s != 0].rename_axis(["doc", "term"]).rename("weight")
FOUND = "sklearn(sublinear_tf=True)"


def best(result):
    return result.verdict, result.matches[0].formula.text


WRITERS = {
    "wide.csv": FRAME.to_csv,
    "no-index.csv": lambda path: FRAME.round(4).to_csv(path, index=False),
    "terms-in-rows.csv": FRAME.T.to_csv,
    "no-names.csv": pd.DataFrame(X.toarray()).to_csv,
    "long.csv": LONG.to_csv,
    "savetxt.txt": lambda path: np.savetxt(path, X.toarray().T),
    "matrix.npz": lambda path: sparse.save_npz(path, X),
    "matrix.mtx": lambda path: io.mmwrite(path, X),
    "numpy.txt": lambda path: path.write_text(str(X.toarray())),
    "scipy.txt": lambda path: path.write_text(str(X)),
    "pandas.txt": lambda path: path.write_text(FRAME.to_string()),
}


@pytest.mark.parametrize("name", WRITERS)
def test_a_matrix_in_any_form(name, tmp_path):
    WRITERS[name](path := tmp_path / name)
    result = identify(NESTED, matrix=path)
    assert best(result) == ("exact", FOUND)
    assert not slips_of(result) and result.departures == ("tf",)
    assert diff(NESTED, path, FOUND).equal
    assert [cause.parameter for cause in diff(NESTED, "sklearn", path).causes] == ["tf"]


def test_output_shortened_with_dots(tmp_path):
    with pd.option_context("display.max_columns", 14, "display.width", 200):
        (path := tmp_path / "pandas.txt").write_text(repr(FRAME))
    assert "..." in path.read_text()
    assert best(identify(NESTED, matrix=path)) == ("exact", FOUND)
    path.write_text(np.array2string(X.toarray(), threshold=5, edgeitems=6))
    assert best(identify(NESTED, matrix=path)) == ("exact", FOUND)
    with pytest.raises(InputError, match="shortened"):
        diff(NESTED, path, FOUND)


@pytest.mark.parametrize("path", sorted((DATA / "exports").iterdir()), ids=lambda path: path.name)
def test_matrices_exported_from_r(path):
    name, library, *_ = path.name.split(".")
    result = identify(corpus(name), matrix=path)
    match = result.matches[0]
    assert result.verdict == "exact"
    # A library is the answer only where the text brings out its quirks.
    assert library in map(
        str, [match.formula] if name == "messy" else [match.formula, *match.equals]
    )


def test_gensims_own_column_order_is_found_and_stated(tmp_path):
    dictionary = Dictionary(text.split() for text in PLAIN)
    model = TfidfModel(dictionary=dictionary, smartirs="ltc")
    rows = [model[dictionary.doc2bow(text.split())] for text in PLAIN]
    (path := tmp_path / "gensim.txt").write_text("\n".join(map(str, rows)))
    result = identify(PLAIN, matrix=path)
    assert best(result) == ("exact", "gensim(smartirs='ltc')")
    assert "as gensim does" in result.matches[0].assumptions[0]


def spark_paste(rows, column_of, size):
    cells = [{column_of[term]: weight for term, weight in row.items()} for row in rows]
    return "\n".join(f"SparseVector({size}, {dict(sorted(row.items()))})" for row in cells)


def test_sparks_columns_by_frequency_and_by_hash(tmp_path):
    path, tokens = tmp_path / "spark.txt", " ".join(PLAIN).split()
    by_count = sorted(set(tokens), key=lambda term: (-tokens.count(term), term))
    rows = recordings()["spark"]["results"]["plain"]
    path.write_text(spark_paste(rows, {t: n for n, t in enumerate(by_count)}, len(by_count)))
    assert best(identify(PLAIN, matrix=path)) == ("exact", "spark")
    hashed = recordings()["spark-hashing--features-8"]
    path.write_text(spark_paste(hashed["results"]["plain"], hashed["indices"]["plain"], 8))
    assert best(identify(PLAIN, matrix=path)) == ("exact", "spark_hashing(numFeatures=8)")


@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize(
    "arguments",
    [
        {"stop_words": "english", "norm": None},
        {"min_df": 2, "norm": None},
        {"max_features": 6},
        {"ngram_range": (1, 2)},
        {"dtype": np.float32},
    ],
    ids=str,
)
def test_the_columns_show_how_the_vocabulary_was_cut(arguments, named):
    vectorizer = TfidfVectorizer(**arguments)
    matrix = vectorizer.fit_transform(NESTED)
    result = identify(NESTED, matrix=matrix, vocabulary=vectorizer.vocabulary_ if named else None)
    assert result.verdict == "exact"
    assert diff(NESTED, result.matches[0].formula, vectorizer, rtol=1e-6).equal
    assert result.matches[0].formula.origin.preset == "sklearn"


def test_a_stop_list_of_the_users_own():
    vectorizer = TfidfVectorizer(stop_words=["cat", "other", "dog"])
    matrix = vectorizer.fit_transform(NESTED)
    result = identify(NESTED, matrix=matrix, vocabulary=vectorizer.vocabulary_)
    assert best(result) == ("exact", "sklearn(stop_words=['cat', 'dog', 'other'])")


def test_only_some_columns():
    assert best(identify(NESTED, matrix=FRAME[["cat", "the", "and", "on"]])) == ("exact", FOUND)


def test_labels_taken_from_vocabulary_():
    mislabelled = pd.DataFrame(X.toarray(), columns=list(VECTORIZER.vocabulary_))
    result = identify(NESTED, matrix=mislabelled)
    assert (best(result), slips_of(result)) == (("exact", FOUND), ["column-labels"])
    compared = diff(NESTED, mislabelled, FOUND)
    assert not compared.equal and compared.identified[0].match.slips[0].name == "column-labels"


def test_a_header_counted_as_a_document():
    vectorizer = TfidfVectorizer()
    matrix = vectorizer.fit_transform(["text", *NESTED])
    result = identify(NESTED, matrix=matrix, vocabulary=vectorizer.vocabulary_)
    assert (result.verdict, slips_of(result)) == ("exact", ["extra-documents"])


def test_every_cell_must_fit_not_only_the_sample():
    documents = [f"{a} {b} word{n}" for n in range(40) for a in NESTED[:2] for b in PLAIN[:2]]
    vectorizer = TfidfVectorizer()
    matrix = vectorizer.fit_transform(documents)
    assert best(identify(documents, matrix=matrix)) == ("exact", "sklearn")
    matrix.data[matrix.indptr[101]] += 0.01
    result = identify(documents, matrix=matrix)
    assert best(result) == ("none", "sklearn")
    assert result.matches[0].max_error == pytest.approx(0.01)
    assert not diff(documents, matrix, "sklearn").causes


@pytest.mark.parametrize(
    ("matrix", "vocabulary", "message"),
    [
        (FRAME[:3], None, r"3 rows.* 5 documents(?s:.*)training split"),
        (FRAME[:4], None, r"4 rows.* 5 documents(?s:.*)header"),
        (pd.concat([FRAME, FRAME[:1]], ignore_index=True), None, r"6 rows.* 5 documents"),
        (X[:, :17], None, r"17 columns without names(?s:.*)vocabulary="),
        (X, ["cat", "dog"], r"columns, but the vocabulary has 2 terms"),
        (FRAME.rename(columns=lambda term: f"zq{term}"), None, "none of the terms"),
    ],
)
def test_a_shape_that_does_not_fit_is_explained(matrix, vocabulary, message):
    with pytest.raises(InputError, match=message):
        identify(NESTED, matrix=matrix, vocabulary=vocabulary)


def test_whole_numbers_are_counts_not_rounded_weights(tmp_path):
    documents = ["cat dog", "dog bird", "bird fish"]
    counter = CountVectorizer()
    counts = counter.fit_transform(documents).toarray()
    pd.DataFrame(counts, columns=counter.get_feature_names_out()).to_csv(path := tmp_path / "m.csv")
    assert not diff(documents, path, "sklearn").equal
    assert slips_of(identify(documents, matrix=path)) == ["no-idf"]


def test_rounding_in_a_file_is_allowed_for_and_said(tmp_path):
    FRAME.round(3).to_csv(path := tmp_path / "m.csv")
    result = diff(NESTED, path, FOUND)
    assert result.equal and "0.0005 either way" in " ".join(result.notes)


def test_float32_is_not_mistaken_for_a_factor(tmp_path):
    FRAME.astype("float32").to_csv(path := tmp_path / "m.csv", float_format="%.8f")
    result = identify(NESTED, matrix=path)
    assert (slips_of(result), result.matches[0].solved) == (["float32"], ())


def test_terms_without_their_accents():
    documents = ["café crème brûlée", "élève été là", "où été café"]
    vectorizer = TfidfVectorizer(strip_accents="unicode")
    matrix = vectorizer.fit_transform(documents).toarray()
    frame = pd.DataFrame(matrix, columns=vectorizer.get_feature_names_out())
    assert diff(documents, frame, "sklearn(strip_accents='unicode')").equal
    match = identify(documents, matrix=frame).matches[0]
    assert "sklearn(strip_accents='unicode')" in map(str, (match.formula, *match.equals))


def test_columns_in_no_usual_order_are_known_by_their_documents():
    shuffled = X[:, np.random.default_rng(0).permutation(X.shape[1])]
    assert best(identify(NESTED, matrix=shuffled)) == ("exact", FOUND)


@pytest.mark.parametrize("stop_words", [None, "english"])
def test_two_limits_at_once_on_columns_without_names(stop_words):
    documents = zipf_documents(80)
    vectorizer = TfidfVectorizer(min_df=4, max_df=0.1, stop_words=stop_words)
    result = identify(documents, matrix=vectorizer.fit_transform(documents))
    assert result.verdict == "exact"
    assert diff(documents, result.matches[0].formula, vectorizer).equal


@pytest.mark.parametrize("matrix", [X[2], FRAME[2:3].reset_index(drop=True).T])
def test_one_documents_row(matrix):
    result = identify(NESTED, matrix=matrix)
    assert best(result) == ("exact", FOUND)
    assert "document 3" in " ".join(result.matches[0].assumptions)


def test_labels_from_vocabulary_in_shortened_output(tmp_path):
    mislabelled = pd.DataFrame(X.toarray(), columns=list(VECTORIZER.vocabulary_))
    with pd.option_context("display.max_columns", 14, "display.width", 200):
        (path := tmp_path / "pandas.txt").write_text(repr(mislabelled))
    assert slips_of(identify(NESTED, matrix=path)) == ["column-labels"]


def test_diff_counts_a_slip_among_its_causes():
    mislabelled = pd.DataFrame(X.toarray(), columns=list(VECTORIZER.vocabulary_))
    result = diff(NESTED, mislabelled, "sklearn")
    assert [cause.parameter for cause in result.causes] == ["column-labels", "tf"]
    assert "column-labels" in str(result) and "column-labels" in result.to_html()


def test_a_stray_column_is_named_and_the_rest_still_find_the_nearest():
    result = identify(NESTED, matrix=FRAME.assign(label=[1, 0, 1, 0, 1]))
    assert best(result) == ("none", FOUND)
    assert '"label" is in no document.' in " ".join(result.notes)


def test_a_vocabulary_at_odds_with_the_matrixs_own_names():
    with pytest.raises(InputError, match="names its own columns"):
        identify(NESTED, matrix=FRAME, vocabulary=["cat", "dog"])


def test_a_miscount_must_hold_outside_the_sample_too():
    documents = [f"{a} {b} word{n}" for n in range(40) for a in NESTED[:2] for b in PLAIN[:2]]
    rows = [{t: d.split().count(t) / len(d) for t in d.split()} for d in documents]
    slips = identify(documents, matrix=rows).matches[0].slips
    assert "length-in-characters" in [slip.name for slip in slips]
    rows[101]["river"] *= 1.1
    assert identify(documents, matrix=rows).verdict == "none"
