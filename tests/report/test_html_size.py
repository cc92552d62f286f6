import random
import re

import pytest

import tfidf_explain
from tfidf_explain.report.blocks import Code, MarkedDocuments, Paragraph, Quote, Table, Verdict
from tfidf_explain.report.html import render_page

LIMIT = 2_000_000


@pytest.fixture(scope="module")
def large():
    chance = random.Random(0)
    words = [f"Word{n}" for n in range(20_000)]
    return [" ".join(chance.choices(words, k=20)) for _ in range(20_000)]


def left_out(html):
    assert len(html.encode()) < LIMIT
    note = re.search("Left out to keep this page under 2 MB: (.*)", html)
    counts = re.findall(r"([\d,]+) ([a-z]+?)s?\b", note[1]) if note else []
    return {noun: int(count.replace(",", "")) for count, noun in counts}


def test_a_large_corpus_needs_nothing_left_out(large):
    html = tfidf_explain.diff(large, "textbook", "sklearn").to_html()
    assert left_out(html) == {}
    assert 'class="scatter"' in html and "Every term (2,000 rows)" in html
    assert "terms with no larger gap are left out" in html


def test_figures_that_do_not_fit_are_counted(large):
    html = tfidf_explain.grid(large[:50], large[0].lower().split()[:12]).to_html()
    drawn = len(re.findall('class="(?:controls|heat-map|every-weight)"', html))
    assert drawn >= 3
    assert left_out(html) == {"figure": 3 * 12 - drawn}


def test_a_heat_map_with_longer_axes_still_fits():
    formula = "textbook(tf='count**2', log_base=3, idf='N/df/2', idf_offset=2, norm='l1+1')"
    html = tfidf_explain.grid(["aa bb", "aa cc"], "bb", formula=formula).to_html()
    assert left_out(html) == {}
    assert len(re.findall(r"\dh1v1h-1z", html)) == 11 * 4 * 13 * 3 * 4


def test_documents_that_do_not_fit_are_counted():
    documents = [" ".join(["<&>É" * 40] * 300) + " cat"] * 12
    html = tfidf_explain.explain(documents, "cat", range(1, 13)).to_html()
    assert left_out(html) == {"marked": 12 - html.count('class="document"')}


def test_results_that_do_not_fit_are_counted_and_the_closing_help_stays():
    results = [Verdict("a verdict"), Quote("語" * 1000)] * 3000
    html = render_page([*results, MarkedDocuments([]), Paragraph("the fix", "help")])
    assert left_out(html) == {"result": 3000 - html.count('class="verdict"')}
    assert "the fix" in html


def test_one_huge_block_cannot_fill_the_page():
    html = render_page([Table(["doc"], [["1"]] * 100_000), Code("x" * LIMIT)])
    assert left_out(html) == {"passage": 1}
    assert "and 99,800 more rows" in html
