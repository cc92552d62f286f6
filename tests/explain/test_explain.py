"""The working and the causes of one cell."""

import math
import random
import re
import unicodedata

import pytest

from tests.support import VIETNAMESE, corpus, weights_of
from tfidf_explain import InputError, custom, explain, grid
from tfidf_explain.formula.notation import text_of
from tfidf_explain.presets import all_presets
from tfidf_explain.presets.parsing import parse_formula

MESSY = corpus("messy")
FORMULAS = [
    *all_presets(),
    "sklearn(sublinear_tf=True, norm='l1', stop_words='english', ngram_range=(1, 2))",
    "sklearn(binary=True, max_features=6, dtype='float32')",
    "sklearn(min_df=2, max_df=0.9, strip_accents='unicode', smooth_idf=False)",
    "sklearn(vocabulary=['the', 'cat', 'zebra'], use_idf=False)",
    "textbook(idf='log(N/(df+1))', log_base=3, idf_offset=-0.5, norm='max_count')",
    "custom(gensim, tf='round(count / length, 2)', idf='sqrt(N // df)', norm='l2 / avg_l2')",
    "custom(rank_bm25, k1=0.9, b=0.4, n_docs=1000, boost=2)",
    "custom(spark_hashing, n_features=8, norm='l2')",
]
FUNCTIONS = {
    **{name: getattr(math, name) for name in ("sqrt", "log2", "log10", "exp", "floor")},
    "ln": math.log,
    "round": lambda value, digits: math.floor(value * 10**digits + 0.5) / 10**digits,
}


def close_under(*formulas):
    single = any(formula.dtype == "float32" for formula in formulas)
    return lambda value: pytest.approx(value, rel=2e-6 if single else 1e-9, abs=1e-12, nan_ok=True)


def by_calculator(working):
    names = {
        **FUNCTIONS,
        "log": lambda x: math.log(x, working.log_base),
        **{each.name: each.value for each in working.operands},
    }
    return eval(text_of(working.operation), names)


def only_cell(documents, term, doc, *formulas):
    [cell] = explain(documents, term, doc, formulas).cells
    return cell


def test_the_sample_is_the_reference_corpus():
    assert VIETNAMESE.read_text(encoding="utf-8").splitlines() == corpus("vietnamese")


@pytest.mark.parametrize(
    ("term", "doc", "expected", "tf_is_a_cause"),
    [
        ("là", 1, (0, 0.298724, 3.347571), False),
        ("chị", 3, (0.210411, 0.482535, 4.349145), False),
        ("không", 5, (0.189866, 0.755222, 4.483842), True),
    ],
)
def test_the_vietnamese_table(term, doc, expected, tf_is_a_cause):
    textbook, sklearn = only_cell(VIETNAMESE, term, doc).derivations
    assert (textbook.weight, sklearn.weight, sklearn.norm) == pytest.approx(expected, abs=5e-7)
    assert ("tf" in [cause.parameter for cause in sklearn.causes]) == tf_is_a_cause
    cancelled = {each.parameter: each.cancelled_by for each in sklearn.set_aside}
    assert cancelled.get("tf") == (None if tf_is_a_cause else "norm")


def test_the_vietnamese_walk():
    sklearn = only_cell(VIETNAMESE, "không", 5).derivations[1]
    assert [(c.parameter, round(c.weight, 6), c.wordings[0].text) for c in sklearn.causes] == [
        ("tf", 0.795880, "no switch"),
        ("log_base", 1.832581, "no switch"),
        ("idf", 1.386294, "smooth_idf=False"),
        ("idf_offset", 3.386294, "no switch"),
        ("norm", 0.755222, "norm=None"),
    ]
    assert "token_pattern" in [each.parameter for each in sklearn.set_aside]


def test_the_48_switch_combinations_are_scikit_learns():
    from sklearn.feature_extraction.text import TfidfVectorizer

    seen = 0
    for group in only_cell(VIETNAMESE, "không", 5).switches:
        for settings in group.settings:
            real = TfidfVectorizer(**settings)
            weight = real.fit_transform(corpus("vietnamese"))[4, real.vocabulary_["không"]]
            assert group.weight == pytest.approx(weight, rel=1e-12)
            seen += 1
    assert seen == 48


@pytest.mark.parametrize("text", FORMULAS)
def test_a_derivation_recomputes_and_is_the_matrix_cell(text):
    matrix, close = weights_of(MESSY, text), close_under(parse_formula(text))
    for cell in explain(MESSY, ["the", "cat"], [1, 3, 6], [text]).cells:
        [d] = cell.derivations
        # Under hashing, a term that the document lacks can still share a column with one it has.
        listed = (d.collides_with or [d.column])[0]
        assert d.weight == matrix[cell.doc - 1].get(listed, 0)
        assert d.raw == close(d.tf * d.idf)
        assert d.weight == close(d.raw / d.norm)
        assert (d.absence is None) == (d.weight != 0)
        for node in d.stages["weight"].nodes():
            if isinstance(node.operation, str):
                sizes = [abs(each.value) for each in node.operands]
                assert node.value == close(
                    sum(sizes) if node.operation == "l1" else math.hypot(*sizes)
                )
            elif node.operation:
                assert node.value == close(by_calculator(node))


def test_bm25_plus_scores_a_term_that_the_document_lacks():
    from rank_bm25 import BM25Plus

    documents = ["red fox", "red hen hen", "owl"]
    expected = BM25Plus([text.split() for text in documents]).get_scores(["fox"])[1]
    [d] = only_cell(documents, "fox", 2, "BM25Plus(corpus)").derivations
    assert (d.count, d.weight) == (0, pytest.approx(expected))


@pytest.mark.parametrize("first", FORMULAS)
def test_each_step_is_a_formula_that_runs_and_gives_its_number(first):
    rng = random.Random(first)
    term, doc = rng.choice([("the", 6), ("cat", 6), ("and", 2), ("hat", 1)])
    reference, *others = only_cell(MESSY, term, doc, first, *rng.sample(FORMULAS, 2)).derivations
    for other in others:
        last = reference
        for cause in other.causes:
            parsed = parse_formula(cause.formula.text)
            assert parsed == cause.formula
            row = weights_of(MESSY, parsed.text)[doc - 1]
            [alone] = only_cell(MESSY, term, doc, parsed.text).derivations
            # Under hashing, an absent term has the weight of the terms that share its column.
            assert (
                row.get(term if term in row else (alone.collides_with or [term])[0], 0)
                == cause.weight
            )
            assert last.formula.differences(parsed) == [cause.parameter]
            last = cause
        assert last.weight == close_under(last.formula, other.formula)(other.weight)


@pytest.mark.parametrize("text", FORMULAS)
def test_a_grid_weight_is_its_formula_run_alone(text):
    [cell] = grid(MESSY, "the", 6, text).cells
    assert len({each.formula for each in cell.weights}) == cell.range.combinations > 1000
    assert sum(group.size for group in cell.groups) == cell.range.combinations
    single = parse_formula(text).dtype == "float32"
    for each in random.Random(text).sample(cell.weights, 12):
        alone = weights_of(MESSY, each.formula)[5].get(cell.term, 0)
        tolerance = {"rel": 1e-5, "abs": 1e-6} if single else {"rel": 1e-9}
        assert each.weight == pytest.approx(alone, nan_ok=True, **tolerance), each.formula


def test_the_grid_labels_presets_and_ranks_parameters():
    [cell] = grid(VIETNAMESE, "không", 5).cells
    labelled = {name: round(group.weight, 6) for group in cell.groups for name in group.presets}
    assert (labelled["textbook"], labelled["sklearn"]) == (0.189866, 0.755222)
    factors = [each.factor for each in cell.influences]
    assert factors == sorted(factors, reverse=True)
    [norm] = [dict(each.alone) for each in cell.influences if each.parameter == "norm"]
    assert norm["none"] == pytest.approx(2 * (math.log(2) + 1))


@pytest.mark.parametrize("name", ["spark", "gensim", "tm", "keras", "lucene_bm25"])
def test_a_library_is_named_beside_the_number_that_it_gives(name):
    [cell] = grid(VIETNAMESE, "không", 5).cells
    documents = VIETNAMESE.read_text(encoding="utf-8").splitlines()
    assert cell.presets[name] == pytest.approx(weights_of(documents, name)[4]["không"])
    assert all(
        g.weight == pytest.approx(cell.presets[name]) for g in cell.groups if name in g.presets
    )


def test_spark_is_listed_with_its_own_tokens():
    # Spark keeps the comma in "không," and the question mark in "không?": ln(6 / 2), once.
    assert re.search(r"1\.098612 +spark\b", str(grid(VIETNAMESE, "không", 5)))


def test_a_large_corpus_is_not_counted_again_for_each_library():
    result = grid(["cat dog " * 500, "dog hen " * 500] * 150, "cat")
    assert "sklearn" in result.cells[0].presets and "spark" not in result.cells[0].presets
    assert f"Left out: {result.presets_not_run} " in str(result)


def test_a_parameter_that_only_repeats_another_is_set_aside():
    documents = ["the cat sat", "the dog", "the cat"]
    other = only_cell(documents, "cat", 1, "sklearn", "sklearn(stop_words=['the'], max_df=0.9)")
    [cause], [idle] = other.derivations[1].causes, other.derivations[1].set_aside
    assert (cause.parameter, idle.parameter, idle.repeats) == ("stop_words", "max_df", "stop_words")


def test_the_log_base_cancels_in_a_norm_unless_there_is_an_offset():
    for base, expected in (("gensim", []), ("sklearn", ["log_base"])):
        cell = only_cell(MESSY, "cat", 6, base, f"custom({base}, log_base=10)")
        assert [cause.parameter for cause in cell.derivations[1].causes] == expected


def test_a_dropped_word_changes_its_neighbours_through_the_norm():
    cell = only_cell(["a cat", "dog"], "cat", 1, "sklearn", r"sklearn(token_pattern=r'\w+')")
    assert [d.weight for d in cell.derivations] == pytest.approx([1, math.sqrt(0.5)])
    assert [cause.parameter for cause in cell.derivations[1].causes] == ["token_pattern"]


ABSENT = ["The cat ate a rare e-mail.", "the cat's dog", "the Dog dog", "the kho\u0302ng không"]


@pytest.mark.parametrize(
    ("term", "doc", "formula", "parameter", "reason"),
    [
        ("a", 1, "sklearn", "token_pattern", "only one character"),
        ("e-mail", 1, "sklearn", "token_pattern", 'cuts "e-mail." into "mail"'),
        ("cat", 2, "gensim", "token_pattern", 'keeps "cat\'s" whole'),
        ("the", 1, "sklearn(stop_words='english')", "stop_words", "a stop word"),
        ("rare", 1, "sklearn(min_df=2)", "min_df", "in 1 of 4 documents"),
        ("the", 1, "sklearn(max_df=0.5)", "max_df", "in 4 of 4 documents"),
        ("rare", 1, "sklearn(max_features=1)", "max_features", "a total count of 1"),
        ("rare", 1, "sklearn(min_cf=2)", "min_cf", "a total count of 1"),
        ("rare", 1, "sklearn(vocabulary=['cat'])", "vocabulary", "fixed vocabulary"),
        ("the", 1, "textbook", "idf", "every document"),
        ("rare", 1, custom("sklearn", fit=["cat"]), "fit", "unseen at fit"),
        ("rare", 1, custom("textbook", fit=["cat"]), "fit", "unseen at fit"),
        ("rare", 1, "textbook(idf_min_df=2)", "idf_min_df", "below 2"),
        ("rare", 1, "textbook(tf='log(count)')", "tf", "tf is 0"),
        ("cat", 1, "textbook(min_length=4)", "min_length", "shorter than 4 characters"),
        ("rare", 1, "textbook(max_length=3)", "max_length", "longer than 3 characters"),
        ("cat ate", 1, "sklearn", "ngram_range", "2 words"),
        ("cat", 1, "sklearn(analyzer='char')", "analyzer", "analyzer"),
        ("the", 1, "gensim", "lowercase", '"The"'),
        ("rare", 2, "sklearn", None, "not in this document"),
    ],
)
def test_a_zero_is_explained_by_its_stage(term, doc, formula, parameter, reason):
    [derivation] = only_cell(ABSENT, term, doc, formula).derivations
    assert (derivation.weight, derivation.absence.parameter) == (0, parameter)
    assert reason in derivation.absence.reason


def test_two_unicode_forms_are_told_apart_by_code_points():
    [d] = only_cell(["kho\u0302ng", "không"], "không", 1, "gensim").derivations
    assert d.absence.parameter == "unicode_form"
    assert "U+0302" in d.absence.reason


def test_a_word_that_no_formula_keeps_is_still_found():
    [cell] = explain(["cats", "मैं किताब पढ़ता"], "किताब", formulas="sklearn").cells
    assert cell.doc == 2
    assert "combining marks" in cell.derivations[0].absence.reason


@pytest.mark.parametrize("typed", ["KHÔNG", "Không", unicodedata.normalize("NFD", "không")])
def test_a_term_is_found_in_any_case_or_form(typed):
    cell = explain(VIETNAMESE, typed).cells[0]
    assert (cell.term, cell.doc) == ("không", 5)
    assert [round(d.weight, 6) for d in cell.derivations] == [0.189866, 0.755222]


def test_the_documents_behind_a_df_are_never_those_of_another_spelling():
    documents = ["Cat", "Cat", "CAT", "CAT"]
    [d] = only_cell(documents, "CAT", 3, "gensim").derivations
    assert (d.column, d.df, d.df_documents) == ("CAT", 2, (3, 4))
    [d] = only_cell(documents, "cat", 3, "gensim").derivations
    assert (d.column, d.df, d.df_documents) == ("CAT", 2, ())


@pytest.mark.parametrize("typo", ["khong", "khôngg", "khnôg"])
def test_a_typo_gets_near_spellings(typo):
    [term] = explain(VIETNAMESE, typo).terms
    assert (term.is_found, term.suggestions[0]) == (False, "không")
    with pytest.raises(InputError, match="did you mean không"):
        grid(VIETNAMESE, typo)


def test_swapped_letters_in_a_short_word():
    assert explain(MESSY, "cta").terms[0].suggestions == ("cat",)


def test_a_zero_is_explained_where_the_word_stands_alone():
    [d] = only_cell(["毎日本を読みます 本"], "本", 1, "sklearn").derivations
    assert "only one character" in d.absence.reason


def test_few_documents_are_shown_and_the_rest_counted():
    result = explain(["cat dog"] * 30 + ["cat cat cat", "dog"], "cat")
    assert [cell.doc for cell in result.cells] == [31, 1, 2]
    assert result.terms[0].other_documents == 31 - 3


def test_telling_terms_include_a_repeated_one_and_a_zero():
    assert {"không", "là"} <= {cell.term for cell in explain(VIETNAMESE).cells}


@pytest.mark.parametrize(
    "formula", ["sklearn", "sklearn(dtype=np.float32, stop_words={'the'}, ngram_range=[1, 2])"]
)
def test_verify_runs_scikit_learn(formula):
    [check] = explain(MESSY, "cat", 6, ["textbook", formula], verify=True).verifications
    assert check.agrees
    assert check.cells_compared == len(weights_of(MESSY, formula)[5])


def test_verify_notices_a_scikit_learn_that_disagrees(monkeypatch):
    monkeypatch.setattr("sklearn.feature_extraction.text.normalize", lambda X, **_: X)
    [check] = explain(MESSY, "cat", verify=True).verifications
    assert not check.agrees


def test_verify_needs_something_to_run():
    with pytest.raises(InputError, match="nothing here for it to run"):
        explain(MESSY, "cat", formulas=["textbook", "gensim"], verify=True)
