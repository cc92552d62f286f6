"""The page's script, by mouse, touch and keyboard; and the page without it, on paper and to axe."""

import math
import random
import re
from functools import cache

import pytest
from axe_playwright_python.sync_playwright import Axe

import tfidf_explain
from tests.report.reading import Parsed
from tests.support import SAMPLES, VIETNAMESE, corpus

PETS = SAMPLES / "pets.txt"
PHONE, A4 = 390, 688  # the sheet's width inside its margins
LONG = ["Donaudampfschifffahrtsgesellschaft internationalisation cat", "cat dog", "hen"] * 2
PATTERN = r"sklearn(token_pattern=r'(?u)\b\w+(?:[-_.]\w+)*\b|\d+(?:[.,]\d+)*|[#@]\w+')"
REPORTS = {
    "explain": lambda: tfidf_explain.explain(VIETNAMESE, "không", 5),
    "grid": lambda: tfidf_explain.grid(VIETNAMESE, "không", 5),
    "diff": lambda: tfidf_explain.diff(PETS, "textbook", "sklearn", terms="cat"),
    "score": lambda: tfidf_explain.score(PETS, "the cat"),
    "steps": lambda: tfidf_explain.weights(LONG, "bm25s", steps=True, top=3),
    "libraries": lambda: tfidf_explain.explain(
        corpus("messy"), ["cat", "the"], 1, ["keras", PATTERN]
    ),
    "float32": lambda: tfidf_explain.diff(
        LONG, "sklearn(smooth_idf=True)", "sklearn(dtype='float32')"
    ),
}
# Text that ends beyond the window or its figure, is hidden by overflow, or is set too small.
FAULTS = """() => [...document.querySelectorAll("body *:not(script, option)")].flatMap(each => {
    const text = [...each.childNodes].filter(node => node.nodeType == 3 && node.data.trim());
    if (!text.length || !each.checkVisibility()) return [];
    const box = each.getBoundingClientRect(), style = getComputedStyle(each);
    const frame = (each.closest("figure, details, main") ?? document.body).getBoundingClientRect();
    const isCut = box.right > frame.right + 1 || box.left < frame.left - 1
        || (style.overflow == "hidden" && !each.closest(".callouts")
            && (each.scrollWidth > box.width + 1 || each.scrollHeight > box.height + 2));
    return isCut || parseFloat(style.fontSize) < 11 ? [each.outerHTML.slice(0, 120)] : [];
})"""


@cache
def html(name):
    return REPORTS[name]().to_html()


@pytest.fixture
def other_tab(browser, tmp_path):
    """Opens a report in a browser with other abilities, such as touch or no script."""
    contexts = []

    def open_report(name, **abilities):
        contexts.append(browser.new_context(viewport={"width": PHONE, "height": 800}, **abilities))
        (path := tmp_path / "report.html").write_text(html(name), encoding="utf-8")
        (page := contexts[-1].new_page()).goto(path.as_uri())
        return page

    yield open_report
    for context in contexts:
        context.close()


def column(page, place):
    return page.locator(f".term-table tbody tr:visible td:nth-child({place})").all_inner_texts()


@pytest.mark.parametrize("name", ["explain", "grid"])
def test_the_controls_reach_the_textbook_by_mouse(visit, name):
    page = visit(html(name))
    assert page.inner_text(".answer b") == "0.755222"
    book = {"tf": "log(count+1)", "log_base": "10", "idf": "log(N/df)", "idf_offset": "0"}
    for parameter, label in (book | {"norm": "none"}).items():
        page.select_option(f"[name={parameter}]", label=label)
    assert page.inner_text(".answer b") == f"{math.log10(3) * math.log10(5 / 2):.6f}"


def test_the_formula_beside_a_weight_gives_that_weight(visit):
    page, chance = visit(html("explain")), random.Random(0)
    for _ in range(6):
        for each in page.locator("select").all():
            each.select_option(index=chance.randrange(each.locator("option").count()))
        weight = tfidf_explain.weights(VIETNAMESE, page.inner_text(".answer code")).documents[4]
        assert float(page.inner_text(".answer b")) == pytest.approx(weight["không"], abs=1e-6)


def test_the_controls_by_keyboard(visit):
    page = visit(html("grid"))
    page.focus("nav a:last-child")
    for key in ["Tab", "Tab", "Tab", "ArrowUp"]:  # on to idf, and up to log(N/df)
        page.keyboard.press(key)
    assert page.inner_text(".answer b") == "0.772164"  # scikit-learn with smooth_idf=False
    for key in ["Tab", "Tab", "Tab"]:
        page.keyboard.press(key)
    page.keyboard.type("0.189866")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert page.inner_text(".answer b") == "0.189866"


def test_the_search_and_the_map_by_touch(other_tab):
    page = other_tab("grid", has_touch=True, is_mobile=True)
    page.tap(".controls input")
    page.keyboard.type("0,772164")
    page.tap(".found button")
    assert page.inner_text(".answer") == "0.772164 custom(sklearn, idf='log(N/df)')"
    page.locator(".panel").first.tap(position={"x": 3, "y": 44})  # count × ln(N / df)
    assert f"{2 * math.log(5 / 2):.6f}" in page.inner_text(".heat-map .status")


@pytest.mark.parametrize(
    ("typed", "status"),
    [("0.7722", "give 0.7722"), ("99", "No combination gives 99."), ("cat", "Type a number")],
)
def test_a_search_says_what_it_found(visit, typed, status):
    page = visit(html("explain"))
    page.fill(".controls input", typed)
    assert status in page.inner_text(".controls .status")


def test_terms_can_be_searched_and_sorted(visit):
    page = visit(html("diff"))
    page.click(".term-table th:first-child button")
    assert column(page, 1)[:3] == ["bird", "cat", "chased"]
    page.focus(".term-table th:nth-child(5) button")
    for is_falling in (True, False):
        page.keyboard.press("Enter")
        values = list(map(float, column(page, 5)))
        assert values == sorted(values, reverse=is_falling) and len(values) == 10
    page.fill(".term-table input", "AT")
    assert sorted(column(page, 1)) == ["cat", "mat", "sat"]


def test_a_fix_is_copied_whole(other_tab):
    page = other_tab("explain", has_touch=True, permissions=["clipboard-read", "clipboard-write"])
    page.tap("pre button")
    page.get_by_text("Copied").wait_for()
    assert page.evaluate("navigator.clipboard.readText()") == REPORTS["explain"]().fixes[0].code


def test_every_section_link_has_its_section(visit):
    page = visit(html("diff"))
    links = page.locator("nav a").all()
    assert "Does it matter?" in [link.inner_text() for link in links]
    assert all(page.locator(link.get_attribute("href")).count() == 1 for link in links)


def test_without_script_every_weight_is_there_and_prints(other_tab):
    page = other_tab("grid", java_script_enabled=False)
    assert page.locator("select:visible, input:visible, button:visible").count() == 0
    assert "0.772164" not in page.inner_text(".every-weight")
    page.emulate_media(media="print")
    printed = re.findall(r"\t(\S+)", page.inner_text(".every-weight"))
    listed = [float(each) for each in printed if each not in ("none", "l1", "l2")]
    expected = [each.weight for each in REPORTS["grid"]().cells[0].weights]
    assert listed == pytest.approx(expected, abs=1e-6)


def test_printing_opens_the_folds_and_closes_them_again(visit):
    page = visit(html("grid"))
    for event, is_open in (("beforeprint", True), ("afterprint", False)):
        page.evaluate("name => dispatchEvent(new Event(name))", event)
        assert page.eval_on_selector(".every-weight", "fold => fold.open") == is_open


@pytest.mark.parametrize("name", REPORTS)
@pytest.mark.parametrize(("width", "media"), [(PHONE, "screen"), (A4, "print")])
def test_nothing_is_cut_off_or_tiny(visit, name, width, media):
    page = visit(html(name), width, media=media)
    page.eval_on_selector_all("details", "all => all.forEach(each => each.open = true)")
    assert page.evaluate(FAULTS) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= width


@pytest.mark.parametrize(
    ("name", "scheme"),
    [("explain", "dark"), ("diff", "dark"), *((name, "light") for name in list(REPORTS)[:5])],
)
def test_axe_finds_no_serious_fault(visit, name, scheme):
    found = Axe().run(visit(html(name), scheme=scheme)).response["violations"]
    assert [each for each in found if each["impact"] in ("serious", "critical")] == []


def test_right_to_left_text_keeps_its_order(visit):
    def lefts(selector):
        return [each.bounding_box()["x"] for each in page.locator(selector).all()]

    documents = ["שלום עולם יפה", "שלום לך"]
    page = visit(tfidf_explain.explain(documents, "עולם", 1, "sklearn").to_html())
    in_document = lefts(".reading .kept")
    assert len(in_document) == 3 and in_document == sorted(in_document, reverse=True)
    page = visit(tfidf_explain.weights(documents).to_html())
    in_list = lefts("tbody tr:first-child td:last-child .as-term bdi")
    assert len(in_list) == 3 and in_list == sorted(in_list)


@pytest.mark.parametrize("name", ["explain", "grid", "diff", "score"])
def test_an_untrusted_notebook_shows_about_what_the_terminal_does(visit, name):
    report = REPORTS[name]()
    stripped = re.sub(
        r"(?s)<style>.*?</style>|</?(?:svg|path|text|line|rect|circle|g)\b[^>]*>",
        "",
        report._repr_html_(),
    )
    shown = visit(f'<meta charset="utf-8">{stripped}').inner_text("body")
    assert set(shown.split()) <= set(re.sub('["█▏]', "", str(report)).split()) | set(
        str(report).split()
    ) | {"help"}
    assert len(Parsed(stripped).text) < 2 * len(str(report))
