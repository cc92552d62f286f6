import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tfidf_explain
from tests.report.reading import GITHUB_EXTRAS, parse_markdown
from tests.support import VIETNAMESE
from tfidf_explain.report import blocks
from tfidf_explain.report.blocks import Bar, Code, Maths, Paragraph, Quote, Span, Table
from tfidf_explain.report.escaping import visible
from tfidf_explain.report.markdown import render

MARKUP = [
    *("<script>alert(1)</script>", "<!-- x -->", "[/b]", "[x](y)", "![x](y)", "[x]: y", "[^1]"),
    *("$x$", "$$", r"\(x\)", "a|b", r"a\|b", "|", "`", "``a`", "```", "~~~", "~~a~~", "\\"),
    *("*a*", "**", "_a_", "__init__", "___", "# a", "#12", "@user", "a@b.co", ":smile:", ":+1:"),
    *("https://example.com", "www.example.com", "&amp;", "&#60;", "::error::x", "=1+2"),
    *("- a", "+ a", "-", "---", "1. a", "2)", "> a", ">1", "    a", "a  ", '"a"', "{{ a }}"),
    *("\x1b[31ma", "a\n\n# b", "a\r\n```", "\u202ea"),
]


def assert_stays_text(line, text):
    def squeezed(words):
        return "".join(words.split())

    for block, structure in [
        (Paragraph(line), ["p"]),
        (Quote(text), ["blockquote", "p"]),
        (
            Table(["", "x"], [[line, "y"]]),
            ["table", "thead", "tr", "th", "th", "tbody", "tr", "td", "td"],
        ),
    ]:
        source = render([block])
        parsed = parse_markdown(source)
        before, after = ("x", "y") if isinstance(block, Table) else ("", "")
        assert [tag for tag in parsed.tags if tag not in ("code", "strong")] == structure, source
        assert squeezed(parsed.text) == before + squeezed(visible(text)) + after, source
        assert not GITHUB_EXTRAS.search(parsed.outside_code), source
        assert not source.startswith("::")


@pytest.mark.parametrize("text", MARKUP)
def test_markup_stays_text_in_every_role(text):
    for line in (text, Span(text, "term"), Span(text, "formula"), Span(text, "faint")):
        assert_stays_text(line, text)


@settings(max_examples=150, deadline=None)
@given(st.lists(st.sampled_from([*MARKUP, *" a1.:_<&;!(-"]), min_size=1, max_size=4))
def test_markup_cannot_be_assembled_from_pieces(pieces):
    text = "".join(pieces) + " z"
    assert_stays_text([*pieces, " z"], text)
    assert_stays_text([Span(text, "term")], text)


def test_ordinary_text_is_left_readable():
    line = ["log_base is -0.5 (not 1.5), in <1% of documents: ", Span("Việt", "term"), "."]
    expected = "log_base is -0.5 (not 1.5), in <1% of documents: **Việt**.\n"
    assert render([Paragraph(line)]) == expected


def test_a_ci_runner_finds_no_command():
    source = render([Paragraph("a ##[error]b"), Code("a\n::error::b")])
    assert "##[" not in source and "\n::" not in source


def test_code_cannot_close_its_fence():
    code = "a\n```\n# b"
    parsed = parse_markdown(render([Code(code)]))
    assert (parsed.tags, parsed.text.strip()) == (["pre", "code"], code)


def test_bars_and_figures_are_left_out():
    table = Table(["step", "weight", ""], [["tf", "0.5", Bar(1)]], numeric=[1])
    assert render([table, blocks.Waterfall("title", [("a", 1.0)])]).splitlines() == [
        "| step | weight |",
        "| ---- | -----: |",
        "| tf   |    0.5 |",
    ]


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        ("1e-06", r"1 \times 10^{-6}"),
        ("2.50e+20^2", r"\left(2.50 \times 10^{20}\right)^2"),
        ("-inf = nan", r"-\infty = \mathrm{NaN}"),
        (r"\left\lfloor 2\right\rfloor ", r"\left\lfloor 2\right\rfloor"),
    ],
)
def test_numbers_are_typeset(latex, expected):
    assert render([Paragraph(Maths("", latex))]) == f"${expected}$\n"


def test_a_derivation_reaches_the_maths_renderer_unchanged():
    report = tfidf_explain.explain(VIETNAMESE, "không", 5).to_markdown()
    idf = r"$\log_{10}\left(\frac{N}{\mathrm{df}}\right) = \log_{10}\left(\frac{5}{2}\right) = "
    assert idf + "0.397940$" in parse_markdown(report).outside_code
