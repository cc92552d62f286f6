import itertools
import math
import re
from functools import cache

import pytest

import tfidf_explain
from tests.support import VIETNAMESE
from tfidf_explain.compare.cells import Gap
from tfidf_explain.report.blocks import MarkedDocuments, Scatter, Table, Verdict, Waterfall
from tfidf_explain.report.html import render_page

PHONE, DESKTOP = 360, 1000
FIGURES = {
    "explain": ["waterfall", "controls", "documents"],
    "grid": ["controls", "heat-map", "documents"],
    "diff": ["waterfall", "scatter", "documents"],
}
ARGUMENTS = {
    "explain": ["không", 5],
    "grid": ["không", 5],
    "diff": ["textbook", "sklearn"],
}
LONG_NAME = "sklearn(" + "stop_words_" * 30 + ")"


@cache
def report(command):
    return getattr(tfidf_explain, command)(VIETNAMESE, *ARGUMENTS[command])


def boxes(page, selector):
    script = "all => all.map(each => each.getBoundingClientRect().toJSON())"
    return page.eval_on_selector_all(selector, script)


def style(page, selector, name):
    return page.eval_on_selector(selector, "(each, name) => getComputedStyle(each)[name]", name)


def brightness(page, colour):
    """From 0 to 255. A canvas reads any CSS colour, in whatever space it was mixed."""
    script = """colour => {
        const canvas = new OffscreenCanvas(1, 1).getContext("2d");
        canvas.fillStyle = colour;
        canvas.fillRect(0, 0, 1, 1);
        return [...canvas.getImageData(0, 0, 1, 1).data.slice(0, 3)];
    }"""
    red, green, blue = page.evaluate(script, colour)
    return 0.3 * red + 0.59 * green + 0.11 * blue


def assert_fits_the_window(page):
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


@pytest.mark.parametrize("command", FIGURES)
@pytest.mark.parametrize("width", [PHONE, DESKTOP])
def test_each_report_has_its_figures_and_fits(visit, command, width):
    page = visit(report(command).to_html(), width)
    figures = page.locator("figure").all()
    assert [figure.get_attribute("class").split()[0] for figure in figures] == FIGURES[command]
    assert all(box["width"] > 100 and box["height"] > 50 for box in boxes(page, "figure"))
    assert_fits_the_window(page)


def test_the_page_follows_the_colour_scheme(visit):
    contrast = {}
    for scheme in ("light", "dark"):
        page = visit(report("explain").to_html(), scheme=scheme)
        paper, ink = style(page, "html", "backgroundColor"), style(page, ".verdict", "color")
        contrast[scheme] = brightness(page, paper) - brightness(page, ink)
    assert contrast["light"] > 150 and contrast["dark"] < -150


def test_the_page_forbids_everything_but_its_own_style_and_script(visit):
    page = visit(report("explain").to_html())
    policy = page.get_attribute("meta[http-equiv=Content-Security-Policy]", "content")
    assert policy.startswith("default-src 'none';") and "unsafe" not in policy


@pytest.mark.parametrize(("ink", "paper"), [("#111", "#fff"), ("#eee", "#111")])
def test_a_fragment_takes_the_notebooks_theme_and_leaves_the_notebook_alone(visit, ink, paper):
    host = f"""<meta charset="utf-8"><body style="color: {ink}; background: {paper}">
        <div id="host"><h2 class="verdict">a</h2><p class="as-faint"><code>b</code></p>
        <table><tr><td class="numeric">c</td></tr></table><figure>d</figure></div>"""
    script = """all => all.map(each => getComputedStyle(each))
        .map(style => [...style].map(name => style.getPropertyValue(name)))"""
    before = visit(host).eval_on_selector_all("#host *", script)
    page = visit(host + report("diff")._repr_html_())
    assert page.eval_on_selector_all("#host *", script) == before
    for selector in (".verdict", ".as-formula", ".as-code", ".as-bad", ".dropped"):
        colour = style(page, f".tfx {selector}", "color")
        assert abs(brightness(page, colour) - brightness(page, paper)) > 110, selector


def test_the_waterfall_runs_from_one_number_to_the_other(visit):
    page = visit(report("explain").to_html())
    first, *steps, last = boxes(page, ".waterfall rect")
    assert last["width"] / first["width"] == pytest.approx(0.755222 / 0.189866, rel=0.01)
    edge = first["right"]
    for step, rises in zip(steps, [True, True, False, True, False], strict=True):
        assert step["left" if rises else "right"] == pytest.approx(edge, abs=0.5)
        edge = step["right" if rises else "left"]
    assert edge == pytest.approx(last["right"], abs=0.5)


def test_a_click_on_the_ring_chooses_the_base_formula(visit):
    page = visit(report("grid").to_html())
    page.select_option("[name=norm]", label="none")
    page.locator(".chart .base").scroll_into_view_if_needed()
    (ring,) = boxes(page, ".chart .base")
    page.mouse.click(ring["x"] + ring["width"] / 2, ring["y"] + ring["height"] / 2)
    assert page.inner_text(".answer") == "0.755222 sklearn"


def test_each_tile_is_shaded_as_the_legend_says(visit):
    result = tfidf_explain.grid(["aa bb", "aa cc", "aa dd"], "aa", 1)
    page = visit(result.to_html())
    script = "all => all.map(each => [each.classList[0], each.closest('span').textContent])"
    legend = dict(page.eval_on_selector_all(".key rect", script))
    assert {"minus1", "zero", "plus1", "undefined"} <= legend.keys()
    script = (
        "all => all.map(one => [...one.children].map(p => [p.classList[0], p.getAttribute('d')]))"
    )
    shades = {
        (int(y) // 3, int(y) % 3, int(x) // 2, int(x) % 2, norm): shade
        for norm, paths in enumerate(page.eval_on_selector_all(".tiles", script))
        for shade, path in paths
        for x, y in re.findall(r"M(\d+) (\d+)h1v1h-1z", path)
        if shade in legend
    }
    for place, each in zip(sorted(shades), result.cells[0].weights, strict=True):
        assert math.isfinite(each.weight) == (shades[place] != "undefined")
        if math.isfinite(each.weight):
            ends = [float(end) for end in legend[shades[place]].split(" to ")]
            slack = abs(each.weight) / 100
            assert ends[0] - slack <= each.weight <= ends[-1] + slack


@pytest.mark.parametrize("width", [PHONE, DESKTOP])
@pytest.mark.parametrize("height", [0.0, 0.5, 1.0])
def test_labels_of_cells_in_one_spot_do_not_overlap(visit, width, height):
    terms = ["w" * 80, "東京都" * 9, "مرحبا", "שלום", "a", "b"]
    worst = [Gap(term, 123456, 1.0, height, 1.0) for term in terms]
    page = visit(render_page([Scatter(LONG_NAME, LONG_NAME, [(1.0, 1.0)], worst)]), width)
    labels = boxes(page, ".callouts bdi")
    assert len(labels) == len(terms)
    assert all(a["bottom"] <= b["top"] + 0.5 for a, b in itertools.pairwise(labels))
    assert_fits_the_window(page)


def test_a_words_fate_shows_without_colour(visit):
    page = visit(tfidf_explain.explain(["A Cat sat", "dog"], "cat", formulas="sklearn").to_html())
    fates = ("dropped", "changed", "kept")
    assert [page.inner_text(f".document .{fate}") for fate in fates] == ["A", "Cat\ncat", "sat"]
    assert style(page, ".document .dropped", "textDecorationLine") == "line-through"


def test_awkward_numbers_are_drawn_inside_their_figures(visit):
    report = [Verdict(LONG_NAME), Table(["", ""], []), MarkedDocuments([]), Waterfall("", [])]
    for values in (
        [0.0, 0.0],
        [1.0, 1.0],
        [-2.0, -1.0],
        [math.nan, 1.0, math.inf, -math.inf, -1.0],
        [math.nan],
        [5e-324, 0.0],
        [-1.7e308, 1.7e308],
    ):
        points = list(itertools.product(values, repeat=2))
        report.append(Waterfall(LONG_NAME, [(LONG_NAME, value) for value in values]))
        report.append(Scatter("a", "b", points, [Gap("t", 1, a, b, 1.0) for a, b in points]))
    html = render_page(report)
    shares = [float(share) for share in re.findall(r' (?:c?[xy]|width)="([^"]*)%"', html)]
    assert shares and all(0 <= share <= 100 for share in shares)
    assert_fits_the_window(visit(html, PHONE))
