import re
import unicodedata

import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

import tfidf_explain
from tests.support import DATA, corpus
from tfidf_explain import check


def nfd(text):
    return unicodedata.normalize("NFD", text)


def found(documents, formula="sklearn", **keywords):
    return {each.rule: each for each in check(documents, formula, **keywords).findings}


PETS = ["the cat sat", "the dog sat", "the bird sang"]
VIETNAMESE = ["tôi là người Việt", "chị là sinh viên"]
HINDI = ["मैं हिन्दी किताब पढ़ता हूँ", "यह किताब बहुत अच्छी है"]
TAMIL = ["நான் தமிழ் படிக்கிறேன்", "இது நல்ல புத்தகம்"]
THAI = ["ฉันชอบกินข้าวผัด", "วันนี้อากาศดีมาก"]
CHINESE = ["今天的天气非常好", "我在图书馆看书"]
KOREAN = ["저는 대한민국에서 왔습니다", "오늘은 날씨가 좋습니다"]
MIXED = ["un café noir", nfd("le café crème")]
ENGLISH = [f"This is the ordinary English sentence number {n}." for n in range(10, 50)]

TRIGGERS = [
    ("cut-words", "error", [nfd(each) for each in VIETNAMESE], "sklearn"),
    ("cut-words", "error", HINDI, "sklearn"),
    ("cut-words", "error", HINDI, "sklearn(strip_accents='unicode')"),
    ("cut-words", "error", HINDI, "gensim(token_pattern=r'\\w+')"),
    ("cut-words", "error", ["किताब पानी", "हिन्दी किताब"], "sklearn"),
    ("cut-words", "error", TAMIL, "sklearn"),
    ("cut-words", "error", THAI, "sklearn"),
    ("cut-words", "error", ["İstanbul ve İzmir", "İyi günler"], "sklearn"),
    ("two-forms", "error", MIXED, "sklearn"),
    ("two-forms", "error", ["Café, noir", nfd("le café")], "sklearn(token_pattern=r'[^\\s,]+')"),
    ("two-forms", "error", [KOREAN[0], nfd(KOREAN[0])], "spark"),
    ("unsegmented", "error", CHINESE, "sklearn"),
    ("unsegmented", "error", ["私は学生です。", "図書館で本を読みました。"], "textbook"),
    ("max-df-one", "error", PETS, "sklearn(max_df=1)"),
    ("max-df-one", "error", ["the cat", "the cat"], "sklearn(max_df=1)"),
    ("max-features-tie", "error", PETS, "sklearn(max_features=3)"),
    ("vocabulary-mismatch", "error", ["GPS on", "board"], "sklearn(vocabulary=['GPS', 'board'])"),
    ("vocabulary-mismatch", "error", ["cats dogs birds"], "sklearn(fit='train.txt')"),
    ("vocabulary-mismatch", "error", ["Cat Dog Bird"], "gensim(fit='train.txt')"),
    ("nan-weights", "error", PETS, "textbook(idf='sqrt(2 - df)')"),
    ("empty-documents", "error", [*PETS, *"?!.,"], "sklearn"),
    ("one-letter-words", "note", ["vitamin C", "vitamin (D)."], "sklearn"),
    ("one-letter-words", "note", ["vitamin C", "vitamin D"], "tm"),
    ("empty-documents", "note", [*PETS, "?!"], "sklearn"),
    ("empty-documents", "note", [*PETS, "rare words"], "sklearn(min_df=2)"),
    ("nonpositive-idf", "note", PETS, "textbook"),
    ("nonpositive-idf", "note", PETS, "textbook(idf='log(N/(df+1))')"),
    ("content-stop-words", "note", ["the fire alarm", "a dog"], "sklearn(stop_words='english')"),
    ("hash-collisions", "note", PETS, "spark_hashing(numFeatures=4)"),
    ("unseen-terms", "note", [*PETS, "the zebra"], "sklearn(fit='train.txt')"),
]
NEAR_MISSES = [
    ("cut-words", VIETNAMESE, "sklearn"),
    ("cut-words", [nfd(each) for each in VIETNAMESE], "textbook"),
    ("cut-words", [nfd(each) for each in VIETNAMESE], "sklearn(strip_accents='unicode')"),
    ("cut-words", HINDI, "sklearn(token_pattern=r'\\S+', stop_words=['किताब'], min_length=4)"),
    ("cut-words", HINDI, "sklearn(analyzer='char_wb', ngram_range=(2, 3))"),
    ("cut-words", HINDI, "lucene_bm25"),
    ("cut-words", [each.split() for each in HINDI], "sklearn"),
    ("cut-words", ["love❤️ it ℹ️ now", "press 1️⃣ here"], "sklearn"),
    ("cut-words", [nfd(each) for each in KOREAN], "sklearn"),
    ("two-forms", MIXED, "textbook"),
    ("two-forms", MIXED, "sklearn(strip_accents='unicode')"),
    ("two-forms", [nfd(each) for each in MIXED], "spark"),
    ("two-forms", ["ﬁne ｆｕｌｌ", "fine full"], "sklearn"),
    ("unsegmented", ["今天 天气 非常 好", "中华人民共和国 首都 北京 历史 非常 悠久"], "sklearn"),
    ("unsegmented", ["コンピューター を 使う", "打ち合わせ です"], "sklearn"),
    ("unsegmented", KOREAN, "sklearn"),
    ("unsegmented", CHINESE, "sklearn(analyzer='char', ngram_range=(1, 6))"),
    ("unsegmented", CHINESE, "lucene_bm25"),
    ("unsegmented", [[each] for each in CHINESE], "sklearn"),
    ("max-df-one", PETS, "sklearn(max_df=1.0)"),
    ("max-df-one", PETS, "sklearn(max_df=1, vocabulary=['the', 'cat'])"),
    ("max-df-one", ["one cat", "two dogs"], "sklearn(max_df=1)"),
    ("max-features-tie", PETS, "sklearn(max_features=2)"),
    ("max-features-tie", PETS, "keras(max_tokens=4)"),
    ("one-letter-words", ["vitamin C", "vitamin D"], "textbook"),
    ("one-letter-words", ["a cat", "I sat - 3"], "sklearn(stop_words='english')"),
    ("vocabulary-mismatch", ["GPS on", "board"], "sklearn(vocabulary=['gps', 'board'])"),
    ("vocabulary-mismatch", ["the cats", "a zebra sat"], "sklearn(fit='train.txt')"),
    ("nan-weights", PETS, "textbook(idf='log(3 - df)')"),
    ("empty-documents", [*PETS, "ok"], "sklearn"),
    ("nonpositive-idf", PETS, "sklearn"),
    ("content-stop-words", PETS, "sklearn(stop_words='english')"),
    ("hash-collisions", PETS, "spark_hashing"),
    ("unseen-terms", PETS[:2], "sklearn(fit='train.txt')"),
]


@pytest.mark.parametrize(("rule", "severity", "documents", "formula"), TRIGGERS)
def test_a_hazard_is_found_explained_and_cured(cli, rule, severity, documents, formula):
    cli.write("train.txt", PETS)
    code, result = cli.check(cli.write("c.txt", documents), "-f", formula, "--select", rule)
    [finding] = result["findings"]
    assert (finding["rule"], finding["severity"]) == (rule, severity)
    assert (code, result["passed"]) == ((1, False) if severity == "error" else (0, True))
    assert cli.paste(finding["command"])[0] == 0
    if rule not in ("empty-documents", "nan-weights"):
        assert not found("c.txt", finding["fixed_formula"], select=rule)


@pytest.mark.parametrize(("rule", "documents", "formula"), NEAR_MISSES)
def test_a_near_miss_is_not_a_hazard(cli, rule, documents, formula):
    cli.write("train.txt", PETS)
    assert not found(documents, formula, select=rule)


def test_every_hazard_has_both_kinds_of_case():
    hazards = {each.name for each in tfidf_explain.rules().rules if each.inspect}
    assert hazards == {case[0] for case in TRIGGERS} == {case[0] for case in NEAR_MISSES}


@pytest.mark.parametrize("documents", [HINDI, TAMIL])
def test_the_pattern_keeps_words_whole_in_the_real_library(documents):
    pattern = found(documents)["cut-words"].fixed_formula.token_pattern
    cut = TfidfVectorizer(token_pattern=pattern).build_analyzer()
    assert [cut(f"{each}।") for each in documents] == [each.split() for each in documents]


def test_a_finding_says_where_and_how_much(cli):
    cli.write("c.txt", ["plain words", "", "more words", *HINDI])
    finding = found("c.txt")["cut-words"]
    assert (finding.file, finding.line, finding.doc) == ("c.txt", 4, 3)
    assert (finding.documents, finding.share) == (2, 0.5)
    assert "हिन्दी" in finding.examples


def test_severity_follows_how_much_is_touched():
    strays = [CHINESE[0], HINDI[0], *MIXED]
    few, many = found(ENGLISH + strays), found(ENGLISH + strays * 8)
    for rule in ("cut-words", "two-forms", "unsegmented"):
        assert (few[rule].severity, many[rule].severity) == ("note", "error")


def test_a_stray_word_in_each_long_document_is_a_note():
    books = [" ".join([*ENGLISH, nfd("naïve")])] * 3
    assert found(books)["cut-words"].severity == "note"


def test_the_rarer_form_is_the_one_counted():
    finding = found([nfd("café")] * 50 + ["café"], "spark")["two-forms"]
    assert (finding.documents, finding.doc, finding.severity) == (1, 51, "note")


def test_a_small_corpus_of_many_scripts_fails():
    findings = found(DATA / "corpora" / "scripts.json")
    errors = {rule for rule, each in findings.items() if each.severity == "error"}
    assert errors == {"cut-words", "two-forms", "unsegmented"}


@pytest.mark.parametrize("formula", ["sklearn(ngram_range=(1, 2), max_features=9)", "textbook"])
def test_blocks_and_jobs_change_nothing(formula):
    documents = [*ENGLISH[:9], *corpus("scripts"), *corpus("messy"), *THAI]
    whole = check(documents, formula).to_dict()
    assert whole["findings"]
    assert check(documents, formula, block_size=40, jobs=2).to_dict() == whole


def test_a_vectorizers_own_tokenizer_is_judged_by_its_tokens():
    def rules_under(tokenizer, documents):
        return set(found(documents, TfidfVectorizer(tokenizer=tokenizer, token_pattern=None)))

    assert "cut-words" in rules_under(re.compile(r"\w+").findall, HINDI)
    assert not rules_under(lambda text: [word[:2] for word in text.split()], HINDI)
    assert not rules_under(list, CHINESE)


def test_a_fitted_model_has_hazards_but_no_formula_to_paste():
    findings = found([*PETS, "zebra"], TfidfVectorizer(max_df=1).fit(PETS))
    assert findings["max-df-one"].fixed_formula is None
    assert "unseen-terms" in findings


def test_explain_and_diff_mention_only_what_they_show():
    documents = [*PETS, HINDI[0]]
    assert not tfidf_explain.explain(documents, "cat").hazards
    [mention] = tfidf_explain.explain(documents, docs=4).hazards
    assert (mention.rule, mention.formula.text) == ("cut-words", "sklearn")
    assert mention.message[0].islower() and mention.message.endswith(".")
    assert "[cut-words]" in str(tfidf_explain.diff(HINDI, "textbook", "sklearn"))


def test_rules_can_be_looked_up(cli):
    code, out, _ = cli("rules")
    assert code == 0 and all(case[0] in out for case in TRIGGERS)
    assert "1.0" in cli("rules", "max-df-one")[1]
    code, _, err = cli("rules", "cut-word")
    assert code == 2 and "did you mean cut-words?" in err


def test_ignoring_a_rule_lets_the_check_pass(cli):
    cli.write("c.txt", CHINESE)
    assert cli("check", "c.txt")[0] == 1
    assert cli("check", "c.txt", "--ignore", "two-forms,unsegmented")[0] == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "nothing to check"),
        (["c.txt", "--ignore", "all"], "no rule is left"),
        (["c.txt", "--select", ""], "no rule is left"),
        (["c.txt", "--select", "parity"], "not a hazard"),
        (["c.txt", "--update"], "none is named"),
        (["c.txt", "--rtol", "0.1"], "go with"),
        (["c.txt", "--vocabulary", "c.txt"], "--matrix"),
        (["c.txt", "--config", "x.toml"], "CORPUS or --config"),
        (["c.txt", "-f", "sklearn(min_df=3, max_df=2)"], "refuses"),
        (["c.txt", "-f", "model.pkl"], "--trust-pickle"),
        (["c.txt", "-o", "c.txt"], "also an input"),
        (["-f", "gensim"], "needs a corpus"),
        (["missing.txt"], "does not exist"),
    ],
)
def test_what_cannot_run_is_one_error(cli, arguments, message):
    cli.write("c.txt", PETS)
    code, out, err = cli("check", *arguments)
    assert (code, out, err.count("error:")) == (2, "", 1)
    assert message in err
