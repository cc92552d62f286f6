"""The user's own vectorizer, as a formula."""

import pickle

import joblib
import numpy as np
import pytest
from scipy import sparse
from sklearn.feature_extraction.text import (
    CountVectorizer,
    TfidfTransformer,
    TfidfVectorizer,
)
from sklearn.pipeline import make_pipeline

from tests.support import (
    DATA,
    VIETNAMESE,
    assert_weights_equal,
    corpus,
    load,
    rows_of,
    run_main,
    zipf_documents,
)
from tfidf_explain import FormulaError, custom, diff, explain, grid, weights
from tfidf_explain.presets.parsing import parse_formula

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

MESSY = corpus("messy")
TRAIN = [*MESSY[:4], "the dog and the van"]


class Stemming(TfidfVectorizer):
    def build_analyzer(self):
        analyze = super().build_analyzer()
        return lambda text: (word.rstrip("s") for word in analyze(text))


class Reversing(TfidfVectorizer):
    def _word_ngrams(self, tokens, stop_words=None):
        return super()._word_ngrams(tokens[::-1], stop_words)


class Doubling(TfidfVectorizer):
    def transform(self, documents):
        return 2 * super().transform(documents)


class DoublingAtFit(TfidfVectorizer):
    def fit_transform(self, documents, y=None):
        return 2 * super().fit_transform(documents)


class Pruning(TfidfVectorizer):
    def _limit_features(self, X, vocabulary, high=None, low=None, limit=None):
        return super()._limit_features(X, vocabulary, high, 2, limit)


MODELS = {
    "plain": TfidfVectorizer,
    "switches": lambda: TfidfVectorizer(sublinear_tf=True, norm="l1", smooth_idf=False, min_df=2),
    "no idf": lambda: TfidfVectorizer(use_idf=False, binary=True),
    "float32": lambda: TfidfVectorizer(dtype=np.float32, max_features=np.int64(9)),
    "fixed": lambda: TfidfVectorizer(vocabulary=np.array(["the", "cat", "zebra"])),
    "tokenizer": lambda: TfidfVectorizer(
        tokenizer=lambda text: text.split(" "), ngram_range=(1, 2), stop_words=["the"]
    ),
    "preprocessor": lambda: TfidfVectorizer(preprocessor=str.upper, strip_accents="ascii"),
    "preprocessed characters": lambda: TfidfVectorizer(
        preprocessor=str.title, analyzer="char_wb", ngram_range=(2, 3)
    ),
    "accents": lambda: TfidfVectorizer(strip_accents=lambda text: text.replace("a", "o")),
    "analyzer": lambda: TfidfVectorizer(analyzer=lambda text: [text[:3], text[-3:], "the"]),
    "subclass": lambda: Stemming(stop_words="english"),
    "subclass of n-grams": lambda: Reversing(ngram_range=(1, 2)),
    "pipeline": lambda: make_pipeline(
        CountVectorizer(max_features=9), "passthrough", TfidfTransformer(sublinear_tf=True)
    ),
    "counts alone": lambda: CountVectorizer(binary=True),
    "booleans": lambda: CountVectorizer(dtype=bool, max_features=12),
    "weighted booleans": lambda: make_pipeline(CountVectorizer(dtype=bool), TfidfTransformer()),
}


def own_rows(model, documents):
    counter = model[0] if hasattr(model, "steps") else model
    return rows_of(counter, model.transform(documents))


@pytest.mark.parametrize("name", MODELS)
def test_a_model_gives_its_own_numbers_fitted_or_not(name):
    unfitted = weights(MESSY, MODELS[name]()).documents
    assert_weights_equal(unfitted, own_rows(MODELS[name]().fit(MESSY), MESSY), 1e-6)
    fitted = MODELS[name]().fit(TRAIN)
    assert_weights_equal(weights(MESSY, fitted).documents, own_rows(fitted, MESSY), 1e-6)


@pytest.mark.parametrize("name", MODELS)
def test_a_fitted_model_can_be_diagnosed(name):
    fitted = MODELS[name]().fit(TRAIN)
    explained = explain(MESSY, ["the", "chased"], formulas=[fitted, "textbook"])
    different = diff(MESSY, "sklearn", fitted)
    assert different.causes
    for result in (explained, different):
        assert [check.agrees for check in result.verifications] == [True]
        assert "Verified" in str(result)
    assert grid(MESSY, "the", formula=fitted).cells[0].range.combinations > 1000


@pytest.mark.parametrize(
    "settings",
    [
        {"vocabulary": {"the": np.int64(1), "cat": np.int64(0)}},
        {"stop_words": np.array(["the", "and"])},
        {"stop_words": {"the": 1}.keys()},
        {"stop_words": frozenset()},
        {"ngram_range": (np.int64(1), np.int64(2)), "max_df": np.float32(0.5)},
    ],
    ids=str,
)
def test_an_unfitted_model_prints_as_text_that_parses_back(settings):
    formula = custom(TfidfVectorizer(**settings))
    assert parse_formula(formula.text) == formula


def test_what_was_learned_at_fit_is_a_cause():
    fitted = TfidfVectorizer().fit(TRAIN)
    result = diff(MESSY, fitted, "sklearn")
    assert [cause.parameter for cause in result.causes] == ["vocabulary", "idf"]
    assert "fit it on the same documents" in " ".join(str(result).split())
    assert explain(MESSY, "cat", formulas=fitted).cells[0].derivations[0].df == sum(
        "cat" in fitted.build_analyzer()(text) for text in TRAIN
    )


@pytest.mark.parametrize("min_df", [1, 250])
def test_an_unfitted_model_is_verified_on_a_large_corpus_and_stays_unfitted(min_df):
    model = TfidfVectorizer(min_df=min_df)
    [verification] = explain(zipf_documents(900), "the", formulas=model).verifications
    assert verification.agrees and verification.cells_compared
    assert not hasattr(model, "vocabulary_")


def test_two_fitted_models_are_told_apart():
    text = str(diff(MESSY, TfidfVectorizer().fit(TRAIN), TfidfVectorizer().fit(MESSY)))
    assert text.startswith("A and B differ")
    assert "tfidf-explain explain" not in text  # no command line can name them


def test_settings_changed_after_fit_do_what_they_do_in_scikit_learn():
    model = TfidfVectorizer().fit(TRAIN).set_params(norm=None, lowercase=False, binary=True)
    model.idf_ = model.idf_ - 1
    assert_weights_equal(weights(MESSY, model).documents, own_rows(model, MESSY))


def test_a_transform_that_disagrees_is_the_finding():
    model = Doubling().fit(MESSY)
    result = diff(MESSY, model, "sklearn")
    assert not result.equal
    assert "its own transform gives" in result.verifications[0].finding
    with pytest.raises(FormulaError, match="its own transform gives"):
        weights(MESSY, model)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (TfidfVectorizer(tokenizer=lambda text: 1 / 0), "ZeroDivisionError"),
        (TfidfVectorizer(analyzer=lambda text: [1, 2]), "list of strings"),
        (Doubling(), "its own transform gives"),
        (DoublingAtFit(), "its own transform gives"),
        (Pruning(), "its own transform gives"),
        (42, "not int"),
    ],
)
def test_refusals(model, message):
    with pytest.raises(FormulaError, match=message):
        weights(MESSY, model)


def test_lists_of_tokens():
    tokens = [["私", "は", "Sinh viên"], ["私", "私", "本"], []]
    model = TfidfVectorizer(analyzer=list).fit(tokens)
    for formula in ("sklearn", model, TfidfVectorizer(tokenizer=list, preprocessor=list)):
        assert_weights_equal(weights(tokens, formula).documents, own_rows(model, tokens))
    result = explain(tokens, "sinh viên", verify=True)
    assert (result.cells[0].term, result.verifications[0].agrees) == ("Sinh viên", True)


def test_an_old_pickle_loses_its_idf():
    case = load(DATA / "cases" / "old-pickle-loses-idf.json")
    model = TfidfVectorizer().fit(case["fit_corpus"])
    # What a pickle from scikit-learn 1.4.2 holds.
    model._tfidf._idf_diag = sparse.diags(vars(model._tfidf).pop("idf_"), format="csr")
    rows = weights(case["corpus"], model).documents
    for cell in case["observed"]:
        assert f"{rows[cell['doc'] - 1][cell['term']]:.8f}" == cell["value"]
    result = diff(case["corpus"], model, custom("sklearn", fit=case["fit_corpus"]))
    cause = result.causes[-1]
    assert (cause.parameter, cause.wordings[0].text) == ("idf", "fit it again")
    assert "_idf_diag" in result.verifications[0].finding


class LeavesAFile:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return self.path.touch, ()


@pytest.mark.parametrize("name", ["model.pkl", "MODEL.JOBLIB"])
def test_a_pickle_is_loaded_only_when_trusted(name, tmp_path, capsys):
    path, trace = tmp_path / name, tmp_path / "loaded"
    path.write_bytes(pickle.dumps(LeavesAFile(trace)))
    for command in (
        ["explain", VIETNAMESE, "-f", path],
        ["grid", VIETNAMESE, "-f", path],
        ["weights", VIETNAMESE, "-f", path, "-o", tmp_path / "out.csv"],
        ["diff", VIETNAMESE, "sklearn", path],
        ["formulas", path],
    ):
        code, _, err = run_main(capsys, *command)
        assert (code, trace.exists()) == (2, False)
        assert "--trust-pickle" in err
    joblib.dump(TfidfVectorizer().fit(corpus("vietnamese")), path)
    assert run_main(capsys, "diff", VIETNAMESE, "sklearn", path, "--trust-pickle")[0] == 0
    assert run_main(capsys, "formulas", path, "--trust-pickle")[0] == 0
    for broken in (path.read_bytes()[:50], pickle.dumps({"not": "a model"})):
        path.write_bytes(broken)
        code, _, err = run_main(capsys, "weights", VIETNAMESE, "-f", path, "--trust-pickle")
        assert (code, "Traceback" in err) == (2, False)
