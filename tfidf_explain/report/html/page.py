"""A report as a whole page, or as a fragment for a notebook."""

from __future__ import annotations

import base64
import hashlib
from collections.abc import Iterable

from tfidf_explain.report import blocks
from tfidf_explain.report.blocks import Block
from tfidf_explain.report.html.body import render_body
from tfidf_explain.report.html.templating import asset, render

_FEWEST_LINKS, _MOST_LINKS = 3, 30


def render_page(report: Iterable[Block]) -> str:
    """One file, whose policy allows only its own style and its own script."""
    report = list(report)
    style, script = asset("page.css") + asset("report.css"), asset("page.js")
    verdict = next((block.line for block in report if isinstance(block, blocks.Verdict)), "")
    body, links = render_body(report, is_page=True)
    page = render(
        "page",
        title=blocks.plain_text(verdict),
        style=style,
        script=script,
        hashes={"style": _hash(style), "script": _hash(script)},
        links=links if _FEWEST_LINKS <= len(links) <= _MOST_LINKS else [],
        body=body,
    )
    return str(page) + "\n"


def render_fragment(report: Iterable[Block]) -> str:
    """HTML without script for a notebook, in colours mixed from the surrounding text's."""
    kept = [block for block in report if not isinstance(block, blocks.PageOnly)]
    body, _ = render_body(kept, is_page=False)
    return str(render("fragment", style=asset("report.css"), body=body))


def _hash(text: str) -> str:
    return base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
