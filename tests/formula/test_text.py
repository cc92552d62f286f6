"""Formula text: what it means, what is refused, and that it prints back."""

import math
import random

import pytest

from tfidf_explain import FormulaError, InputError, weights
from tfidf_explain.formula.model import PARAMETERS
from tfidf_explain.presets import all_presets
from tfidf_explain.presets.parsing import parse_formula


def assert_parses_back(formula):
    again = parse_formula(formula.text)
    assert (again, again.text) == (formula, formula.text)


@pytest.mark.parametrize("preset", all_presets().values(), ids=all_presets())
def test_every_preset_and_setting_parses_back(preset):
    assert_parses_back(preset.default)
    for switch in preset.switches:
        for setting in switch[:12]:
            try:
                formula = preset.formula(setting)
            except FormulaError:
                continue
            assert_parses_back(formula)


def test_mixtures_of_presets_parse_back():
    rng, defaults = random.Random(0), [preset.default for preset in all_presets().values()]
    for _ in range(300):
        a, b = rng.sample(defaults, 2)
        assert_parses_back(
            a.replace(**{n: getattr(b, n) for n in PARAMETERS if rng.random() < 0.5})
        )


@pytest.mark.parametrize(
    "parameters",
    [
        {"token_pattern": "[\\w'\"]+"},
        {"token_pattern": "\\w+\\\\"},
        {"token_pattern": "[^\n\\d]+"},
        {"stop_words": ["it's", '"', "\\", "\u202e", "không"]},
        {"vocabulary": {"b": 0, "a": 1}},
        {"max_df": 1},
        {"min_df": 1.0},
        {"log_base": 1e-7, "idf_offset": -0.1, "boost": 1e17},
        {"fit": "C:\\it's\\train.txt"},
        {"fit": [["a cat", "it's"]]},
        {"tf": "-(count - (1 - count)) ** -2 ** 3 / (length * (N // 2))", "idf": None, "norm": 2},
    ],
    ids=str,
)
def test_awkward_values_parse_back(parameters):
    formula = parse_formula("sklearn").custom(**parameters)
    if isinstance(parameters.get("fit"), list):
        assert formula.text == "custom(sklearn, fit=<2 documents>)"
    else:
        assert_parses_back(formula)


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ("TfidfVectorizer()", "sklearn"),
        (" Scikit-Learn\n", "sklearn"),
        ("text.TfidfVectorizer(\n  dtype=np.float32,  # small\n)", "sklearn(dtype='float32')"),
        ("sklearn(tokenizer=str.split, token_pattern=None)", r"sklearn(token_pattern='\S+')"),
        ("sklearn(stop_words={'b', 'a'})", "sklearn(stop_words=['a', 'b', 'a'])"),
        ("custom(custom(sklearn, norm=None), norm='l2')", "sklearn"),
        ("textbook(idf='log(N ÷ df)', tf='count^2 × 3')", "textbook(tf='count**2*3')"),
        ("sklearn(fit=[CORPUS])", "sklearn"),
    ],
)
def test_spellings_of_one_formula(text, same):
    assert parse_formula(text) == parse_formula(same)


def test_one_document_is_not_all_documents():
    assert parse_formula("sklearn(max_df=1)") != parse_formula("sklearn(max_df=1.0)")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("sklern", "did you mean sklearn"),
        ("sklearn(", "cannot read"),
        ("sklearn('l2')", "name=value"),
        ("sklearn(nrom=None)", "did you mean norm"),
        ("sklearn(norm='l3')", "norm must be"),
        ("sklearn(norm=l2)", "put text in quotes"),
        ("sklearn(norm=None, norm=None)", "norm"),
        ("sklearn(**{})", "write each argument out"),
        ("sklearn(binary=1)", "binary must be"),
        ("sklearn(min_df=1.5)", "min_df must be"),
        ("sklearn(ngram_range=(2, 1))", "ngram_range must be"),
        ("sklearn(token_pattern='(')", "not a valid pattern"),
        ("sklearn(token_pattern='(a)(b)')", "2 capturing groups"),
        (r"sklearn(token_pattern='\b\w+\b')", "backspace"),
        ("sklearn(vocabulary=['a', 'a'])", "listed twice"),
        ("sklearn(vocabulary={'a': 1})", "columns"),
        ("sklearn(stop_words='french')", "stop_words must be"),
        ("sklearn(input='filename')", "not modelled"),
        ("sklearn(sublinear_tf=True, tf='count')", "tf is at odds with sublinear_tf"),
        ("sklearn(k1=2)", "k1 .* would have no effect"),
        ("sklearn(log_base=1)", "log_base must be"),
        ("sklearn(fit='')", "fit must be"),
        ("sklearn(fit='a\\0')", "fit must be"),
        ("custom(sklearn, smooth_idf=False)", "no parameter called smooth_idf"),
        pytest.param(f"spark(inputCol=-0x{'f' * 4000})", "too large", id="too long to print"),
        ("custom()", "one formula to start from"),
        ("textbook(tf='tf')", "called count"),
        ("textbook(idf='count')", "uses count"),
        ("textbook(idf='log(N, 2)')", "log_base"),
        ("textbook(idf='N > df')", "not plain arithmetic"),
    ],
)
def test_refused_by_name(text, message):
    with pytest.raises(FormulaError, match=message):
        parse_formula(text)


@pytest.mark.parametrize(
    "template",
    [
        "{}",
        "sklearn(norm={})",
        "sklearn(tokenizer=lambda text={}: 0)",
        "sklearn(stop_words=[{} for _ in 'x'])",
        "sklearn(token_pattern=f'{{{}}}')",
        "custom({})",
        "textbook(tf='''{}''')",
    ],
)
def test_formula_text_is_never_run(template, tmp_path):
    with pytest.raises(FormulaError):
        parse_formula(template.format(f'open(r"{tmp_path / "ran"}", "w")'))
    assert not (tmp_path / "ran").exists()


def test_fit_takes_files_and_the_corpus_in_hand(tmp_path):
    (train := tmp_path / "train.txt").write_text("cat\ndog\ndog\n")
    for fit, expected in ((repr(str(train)), 3 / 1), (f"[{str(train)!r}, CORPUS]", 4 / 2)):
        [row] = weights(["cat"], f"gensim(normalize=False, fit={fit})").documents
        assert row == {"cat": pytest.approx(math.log2(expected))}
    with pytest.raises(InputError, match=r"fit: .*missing\.txt"):
        weights(["cat"], f"sklearn(fit={str(tmp_path / 'missing.txt')!r})")


def test_documents_written_out_print_back():
    for text in ("sklearn(fit=[['a cat', 'a dog']])", "custom(textbook, fit=[['a cat'], CORPUS])"):
        assert parse_formula(text).text == text
        assert parse_formula(text) == parse_formula(text) != parse_formula(text.replace("cat", "c"))
