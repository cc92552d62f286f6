import math
import random

import pytest
from gensim.corpora import Dictionary
from gensim.models import TfidfModel
from rank_bm25 import BM25Okapi
from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks import identify_rates
from tests.identify.by_hand import NESTED, PLAIN, by_hand, df, l2, rows_of, slips_of, typed_values
from tests.support import VIETNAMESE, assert_weights_equal, recordings
from tfidf_explain import InputError, explain, identify, weights


def assert_predicts(result, documents, rows):
    assert result.verdict == "exact"
    predicted = weights(documents, result.matches[0].formula).documents
    assert_weights_equal(predicted, rows, rtol=1e-5, atol=1e-7)


def test_ten_cells_predict_nine_recordings_in_ten():
    rng = random.Random(1)
    some = list(identify_rates.recordings())[::3]
    right = sum(identify_rates.is_identified(rows, rng) for _, rows in some)
    assert right >= 0.9 * len(some) > 40


def test_random_numbers_are_not_identified():
    rng = random.Random(1)
    assert all(identify_rates.is_refused(rng) for _ in range(5))


@pytest.mark.parametrize(
    "arguments",
    [
        {"stop_words": "english"},
        {"ngram_range": (1, 2)},
        {"stop_words": "english", "ngram_range": (1, 2), "sublinear_tf": True},
        {"min_df": 2},
        {"max_df": 0.5},
        {"analyzer": "char_wb", "ngram_range": (2, 3)},
    ],
    ids=str,
)
def test_counting_settings_are_found_in_the_librarys_own_words(arguments):
    rows = rows_of(TfidfVectorizer(**arguments), NESTED)
    result = identify(NESTED, typed_values(rows))
    assert_predicts(result, NESTED, rows)
    assert result.matches[0].formula.text.startswith("sklearn(")


def test_a_small_hash_size_is_found():
    rows = recordings()["spark-hashing--features-10"]["results"]["plain"]
    result = identify(PLAIN, typed_values(rows, 14))
    assert result.matches[0].formula.text == "spark_hashing(numFeatures=10)"


def test_bm25s_constants_are_solved_for():
    model = BM25Okapi([text.split() for text in PLAIN], k1=1.37, b=0.62)
    rows = [{t: model.get_scores([t])[n] for t in text.split()} for n, text in enumerate(PLAIN)]
    result = identify(PLAIN, typed_values([dict(sorted(row.items())) for row in rows]))
    assert_predicts(result, PLAIN, rows)
    formula = result.matches[0].formula
    assert (formula.k1, formula.b, formula.changes) == (1.37, 0.62, {})


@pytest.mark.parametrize("letters", ["nfc", "ltc", "Lfu"])
def test_a_pivot_is_solved_for(letters):
    dictionary = Dictionary(text.split() for text in PLAIN)
    model = TfidfModel(dictionary=dictionary, smartirs=letters, pivot=4.5, slope=0.35)
    rows = [{dictionary[t]: w for t, w in model[dictionary.doc2bow(d.split())]} for d in PLAIN]
    result = identify(PLAIN, typed_values(rows))
    assert_predicts(result, PLAIN, rows)
    assert (result.matches[0].formula.pivot, result.matches[0].formula.slope) == (4.5, 0.35)


SOLVABLE = {
    "a constant factor": [
        by_hand(PLAIN, idf=lambda t: 3.7 * math.log(7 / df(PLAIN, t))),
        by_hand(PLAIN, norm=lambda row: l2(row) / 100),
    ],
    "idf_offset": [
        by_hand(PLAIN, idf=lambda t: math.log(7 / df(PLAIN, t)) + 0.45),
        by_hand(PLAIN, idf=lambda t: math.log(8 / (df(PLAIN, t) + 1)) + 3, norm=l2),
    ],
    "N": [
        by_hand(PLAIN, idf=lambda t: math.log10(37 / df(PLAIN, t))),
        by_hand(PLAIN, idf=lambda t: math.log(251 / (df(PLAIN, t) + 1)) + 1, norm=l2),
    ],
}


@pytest.mark.parametrize("normed", [0, 1])
@pytest.mark.parametrize("constant", SOLVABLE)
def test_a_constant_is_solved_for(constant, normed):
    rows = SOLVABLE[constant][normed]
    result = identify(PLAIN, typed_values(rows, decimals=6))
    assert_predicts(result, PLAIN, rows)
    assert len(result.matches[0].solved) == 1


def test_solving_needs_three_spare_values_and_an_exact_fit():
    rows = SOLVABLE["a constant factor"][0]
    cells = [("mill", 2), ("stone", 1), ("bridge", 1), ("boat", 3)]
    saw = [f"{term}@{doc}={rows[doc - 1][term]:.6f}" for term, doc in cells]
    assert identify(PLAIN, saw).matches[0].solved == ("a constant factor",)
    assert identify(PLAIN, saw[:3]).verdict == "none"
    nudged = [*saw[:3], f"boat@3={rows[2]['boat'] + 4e-6:.6f}"]
    assert identify(PLAIN, nudged).verdict == "none"


def substring_idf(term):
    return math.log(len(NESTED) / sum(term in text for text in NESTED))


@pytest.mark.parametrize(
    ("slip", "rows"),
    [
        ("integer-division", by_hand(NESTED, idf=lambda t: math.log(5 // df(NESTED, t)))),
        ("substring-matching", by_hand(NESTED, idf=substring_idf)),
        ("substring-matching", by_hand(NESTED, idf=substring_idf, norm=l2)),
        ("substring-matching", by_hand(NESTED, lambda t, d: d.count(t) / len(d), substring_idf)),
        (
            "substring-matching",
            by_hand(NESTED, lambda t, d: d.count(t) / len(d.split()), substring_idf),
        ),
        ("extra-documents", rows_of(TfidfVectorizer(), NESTED, fit=[*NESTED, "text"])),
    ],
)
def test_a_slip_is_named(slip, rows):
    result = identify(NESTED, typed_values(rows, 14))
    assert (result.verdict, slips_of(result)) == ("exact", [slip])


def test_nltk_given_raw_strings():
    rows = recordings()["nltk-raw"]["results"]["plain"]
    result = identify(PLAIN, typed_values(rows))
    # No word of this corpus is inside another, so only the lengths show what NLTK did.
    assert (result.verdict, slips_of(result)) == ("exact", ["length-in-characters"])


@pytest.mark.parametrize("skip_first", [False, True])
def test_documents_counted_from_zero(skip_first):
    rows = rows_of(TfidfVectorizer(), PLAIN)
    result = identify(PLAIN, typed_values(rows[skip_first:], first=int(skip_first)))
    assert (result.matches[0].formula.text, slips_of(result)) == ("sklearn", ["row-offset"])


def test_blank_lines_counted_as_documents(tmp_path):
    lines = [*NESTED[:2], "", *NESTED[2:4], "", NESTED[4]]
    (path := tmp_path / "corpus.txt").write_text("\n".join(lines))
    result = identify(path, typed_values(rows_of(TfidfVectorizer(), lines)))
    assert (result.verdict, slips_of(result)) == ("exact", ["extra-documents"])
    assert result.matches[0].formula.n_docs == 7


def test_an_idf_rounded_to_fewer_digits_than_the_result():
    rows = by_hand(
        NESTED,
        lambda t, d: d.split().count(t) / len(d.split()),
        lambda t: round(math.log10(5 / df(NESTED, t)), 2),
    )
    result = identify(NESTED, typed_values(rows))
    assert (result.verdict, slips_of(result)) == ("approximate", ["rounding"])
    assert result.matches[0].formula.text == "wikipedia"


@pytest.mark.parametrize("with_corpus", [False, True])
def test_other_documents_may_have_supplied_df(with_corpus):
    rows = rows_of(TfidfVectorizer(), PLAIN[4:], fit=PLAIN if with_corpus else PLAIN[:4])
    result = identify(PLAIN[4:], typed_values(rows), fit=PLAIN[:4])
    assert_predicts(result, PLAIN[4:], rows)
    assert result.departures == ("fit",)


def test_idfs_alone():
    model = TfidfVectorizer(smooth_idf=False).fit(PLAIN)
    idf = [f"{t}={model.idf_[model.vocabulary_[t]]:.4f}" for t in ("mill", "stone", "boat")]
    result = identify(PLAIN, idf=idf)
    assert (result.verdict, result.matches[0].formula.text) == (
        "exact",
        "sklearn(smooth_idf=False)",
    )
    assert result.departures == ("idf",) and result.next_cell


@pytest.mark.parametrize("arguments", [{}, {"stop_words": "english"}, {"min_df": 2}], ids=str)
def test_a_vocabulary_alone(arguments):
    result = identify(NESTED, vocabulary=TfidfVectorizer(**arguments).fit(NESTED).vocabulary_)
    assert result.verdict == "exact"
    assert result.matches[0].formula.origin.arguments == arguments
    assert list(result.departures) == list(arguments)


def test_the_next_cell_tells_the_matches_apart():
    saw = typed_values(rows_of(TfidfVectorizer(), PLAIN)[2:3], first=3)  # no count above 1
    result = identify(PLAIN, saw)
    cell = result.next_cell
    assert {"sklearn", "sklearn(sublinear_tf=True)"} <= {m.formula.text for m in result.matches}
    for match, weight in zip(result.matches, cell.weights, strict=True):
        assert weights(PLAIN, match.formula).documents[cell.doc - 1].get(cell.term, 0) == weight
    assert len(set(cell.weights)) == len(cell.weights)


def test_it_says_which_libraries_are_equal():
    result = identify(PLAIN, typed_values(rows_of(TfidfVectorizer(), PLAIN)))
    assert "river" in map(str, result.matches[0].equals)


@pytest.mark.parametrize(
    ("saw", "verdict"), [("không@5=0.755", "exact"), ("không@5=0.8", "none"), ("là@1=0", "none")]
)
def test_thin_evidence_is_called_thin(saw, verdict):
    result = identify(VIETNAMESE, saw)
    assert (result.verdict, result.thin_evidence) == (verdict, True)


def test_with_no_match_it_gives_the_nearest_and_its_gap():
    result = identify(VIETNAMESE, ["là@1=0.298724", "chị@3=0.482535", "không@5=0.765222"])
    assert (result.verdict, result.matches[0].formula.text) == ("none", "sklearn")
    assert result.matches[0].max_error == pytest.approx(0.01, abs=1e-6)
    assert (result.checked[0].term, result.checked[0].fits) == ("không", False)


@pytest.mark.parametrize(
    ("given", "message"),
    [({}, "nothing to identify"), ({"saw": "là@9=0.3"}, "no document 9"), ({"saw": [1]}, "text")],
)
def test_bad_input(given, message):
    with pytest.raises(InputError, match=message):
        identify(VIETNAMESE, **given)


CAPITALISED = [text.capitalize() for text in NESTED]


def test_a_library_that_takes_tokens_is_named_on_lower_cased_ones():
    model = BM25Okapi([text.split() for text in NESTED])
    rows = [{t: model.get_scores([t])[n] for t in text.split()} for n, text in enumerate(NESTED)]
    best = identify(CAPITALISED, typed_values(rows, 30)).matches[0]
    assert "rank_bm25(lowercase=True)" in map(str, (best.formula, *best.equals))


def test_a_mistyped_term_is_not_explained_away_by_hashing():
    model = TfidfVectorizer().fit(NESTED)
    idf = {t: f"{model.idf_[model.vocabulary_[t]]:.6f}" for t in ("other", "cat", "dog")}
    idf["othre"] = idf.pop("other")
    result = identify(NESTED, idf=idf)
    assert (result.verdict, result.matches[0].formula.text) == ("none", "sklearn")
    assert any("Did you mean other" in note for note in result.notes)


def test_length_in_characters():
    rows = by_hand(NESTED, lambda term, text: text.split().count(term) / len(text))
    result = identify(NESTED, typed_values(rows, 14, decimals=9))
    assert (result.verdict, slips_of(result)) == ("exact", ["length-in-characters"])


def test_the_rounder_constant_wins():
    rows = by_hand(PLAIN, idf=lambda term: math.log10(1000 / df(PLAIN, term)))
    assert identify(PLAIN, typed_values(rows, decimals=8)).matches[0].formula.n_docs == 1000


def test_a_half_may_have_been_rounded_to_the_even_digit():
    rows = by_hand(
        NESTED,
        lambda t, d: round(d.split().count(t) / len(d.split()), 2),  # 1/8 gives 0.12
        lambda t: round(math.log10(5 / df(NESTED, t)), 2),
    )
    result = identify(NESTED, typed_values(rows, 40, decimals=4))
    assert (result.verdict, result.matches[0].formula.text) == ("approximate", "wikipedia")


def test_a_corpus_that_the_expected_formula_cannot_read():
    letters = ["a b a c", "b c", "a d d e"]
    result = identify(letters, typed_values(by_hand(letters, norm=l2)))
    assert result.verdict == "exact" and "token_pattern" in result.departures
    [textbook, sklearn] = explain(letters, "d").cells[0].derivations
    assert textbook.weight == pytest.approx(math.log10(3) ** 2)
    assert sklearn.absence.parameter == "token_pattern"


def test_no_switch_is_offered_for_a_formula_that_is_no_librarys():
    rows = by_hand(NESTED, lambda term, text: math.sqrt(text.split().count(term)), norm=l2)
    [fix] = identify(NESTED, typed_values(rows, 40)).fixes
    assert fix.side.text == "sklearn" and fix.code
