"""The vectorizer inside a larger scikit-learn model."""

import joblib
import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import ColumnTransformer
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer, TfidfVectorizer
from sklearn.feature_selection import SelectKBest, chi2
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import FeatureUnion, Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

from tests.support import assert_weights_equal, rows_of, run_main, zipf_documents
from tfidf_explain import FormulaError, InputError, check, custom, explain, weights

TRAIN, SERVED = zipf_documents(12, n_words=20), zipf_documents(5, seed=1, n_words=20)
LABELS = [0, 1] * 6


def frame(texts):
    return pd.DataFrame({"text": "the other", "price": range(len(texts)), "title": texts})


def without_cats(texts):
    return [text.replace("cat", "dog") for text in texts]


class SeriesCleaner(TransformerMixin, BaseEstimator):
    def fit(self, X, y=None):
        return self

    def transform(self, X):
        return X.str.replace("cat", "dog")


def classifier(*before):
    return make_pipeline(*before, TfidfVectorizer(sublinear_tf=True), LogisticRegression())


def expected(train, served, clean=list):
    alone = TfidfVectorizer(sublinear_tf=True).fit(clean(train))
    return rows_of(alone, alone.transform(clean(served)))


MODELS = {
    "classifier": (classifier, list),
    "search": (lambda: GridSearchCV(classifier(), {"logisticregression__C": [1, 2]}, cv=2), list),
    "one against the rest": (lambda: OneVsRestClassifier(classifier()), list),
    "calibrated": (lambda: CalibratedClassifierCV(classifier(), cv=2, ensemble=False), list),
    "nested": (
        lambda: make_pipeline(
            make_pipeline(CountVectorizer()), TfidfTransformer(sublinear_tf=True), TruncatedSVD(2)
        ),
        list,
    ),
    "union": (lambda: FeatureUnion([("words", classifier()[:-1]), ("none", "drop")]), list),
    "function": (lambda: classifier(FunctionTransformer(without_cats)), without_cats),
    "function of a Series": (lambda: classifier(SeriesCleaner()), without_cats),
}


@pytest.mark.parametrize("name", MODELS)
def test_the_vectorizer_is_found_fitted_or_not(name):
    make, clean = MODELS[name]
    fitted = make().fit(pd.Series(TRAIN), LABELS)
    for model, train in ((fitted, TRAIN), (make(), SERVED)):
        assert_weights_equal(weights(SERVED, model).documents, expected(train, SERVED, clean))
        assert [each.agrees for each in explain(SERVED, formulas=model).verifications] == [True]


def test_an_unfitted_pipeline_can_be_fitted_on_other_documents():
    model = custom(classifier(FunctionTransformer(without_cats)), fit=TRAIN)
    assert_weights_equal(weights(SERVED, model).documents, expected(TRAIN, SERVED, without_cats))
    assert explain(SERVED, formulas=model, verify=True).verifications[0].agrees


@pytest.mark.parametrize("refit", [True, False])
def test_a_search_gives_its_best_settings(refit):
    grid = {"tfidfvectorizer__sublinear_tf": [True]}
    pipeline = make_pipeline(TfidfVectorizer(), LogisticRegression())
    search = GridSearchCV(pipeline, grid, cv=2, refit=refit).fit(TRAIN, LABELS)
    assert_weights_equal(weights(TRAIN, search).documents, expected(TRAIN, TRAIN))


def test_a_step_before_it_is_traced_and_those_after_it_are_named():
    model = make_pipeline(FunctionTransformer(without_cats), TfidfVectorizer(), TruncatedSVD(1))
    result = explain(["the cat", "a bird"], "cat", 1, model)
    [worked] = result.cells[0].derivations
    assert (worked.column, worked.trace.changes[0].parameter) == ("dog", "cleaner")
    assert "without_cats" in str(result) and "before TruncatedSVD" in result.notes[0]


@pytest.mark.parametrize(
    ("before", "part", "key", "clean"),
    [
        ([], [], "title", list),
        ([], [], 2, list),
        ([], [SeriesCleaner()], "title", without_cats),
        ([], [FunctionTransformer(np.ravel)], ["title"], list),
        ([FunctionTransformer(lambda table: table.fillna(""))], [], "title", list),
    ],
)
def test_a_column_transformer_says_which_column_is_the_text(before, part, key, clean):
    parts = [("words", classifier(*part)[:-1], key), ("numbers", StandardScaler(), ["price"])]
    model = make_pipeline(*before, ColumnTransformer(parts), LogisticRegression())
    model.fit(frame(TRAIN), LABELS)
    for corpus in (SERVED, frame(SERVED)):
        assert_weights_equal(weights(corpus, model).documents, expected(TRAIN, SERVED, clean))
    assert check(frame(SERVED), model).checks[0].read.options.column in (("title",), ("3",))
    with pytest.raises(InputError, match=r"title|3"):
        check(frame(SERVED).drop(columns="title"), model)


def test_a_first_step_that_takes_a_column_from_a_table():
    model = classifier(FunctionTransformer(lambda table: table["title"].str.lower()))
    model.fit(frame(TRAIN), LABELS)
    assert_weights_equal(weights(SERVED, model).documents, expected(TRAIN, SERVED))
    assert check(frame(SERVED), model).checks[0].read.options.column == ("title",)


def test_several_are_listed_and_the_way_to_pick_one_works(tmp_path, capsys, monkeypatch):
    words, letters = TfidfVectorizer(sublinear_tf=True), TfidfVectorizer(analyzer="char")
    union = FeatureUnion([("words", words), ("letters", letters)])
    model = Pipeline([("both", union), ("fit", LogisticRegression())]).fit(TRAIN, LABELS)
    with pytest.raises(FormulaError, match=r"both__words \(TfidfVectorizer\), both__letters") as e:
        weights(SERVED, model)
    assert "(model, 'both__words')" in e.value.hint
    for name in ("both__words", "words"):
        assert_weights_equal(weights(SERVED, (model, name)).documents, expected(TRAIN, SERVED))
    assert len(explain(SERVED, formulas=(model, "letters")).formulas) == 1
    assert len(explain(SERVED, formulas=(words, "textbook")).formulas) == 2
    with pytest.raises(FormulaError, match="does not name"):
        weights(SERVED, (model, "both"))

    monkeypatch.chdir(tmp_path)
    joblib.dump({"model": model, "threshold": 0.5}, "m.joblib")
    (tmp_path / "c.txt").write_text("\n".join(TRAIN), encoding="utf-8")
    command = "diff", "c.txt", "--trust-pickle", "sklearn(sublinear_tf=True)"
    code, _, err = run_main(capsys, *command, "m.joblib")
    assert (code, run_main(capsys, *command, err.split()[-1])[0]) == (2, 0)
    assert run_main(capsys, *command, "m.joblib:letters")[0] == 1
    overwriting = run_main(capsys, *command, "m.joblib:words", "-o", "m.joblib", "--format", "json")
    assert "also an input" in overwriting[2]


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (LogisticRegression(), "has no TfidfVectorizer"),
        (make_pipeline(CountVectorizer(), SelectKBest(chi2), TfidfTransformer()), "SelectKBest"),
        (ColumnTransformer([("both", TfidfVectorizer(), ["a", "b"])]), "several columns"),
    ],
)
def test_what_is_not_modelled_is_named(model, message):
    with pytest.raises(FormulaError, match=message):
        weights(SERVED, model)
