"""A report as a whole page, or as a fragment for a notebook."""

from __future__ import annotations

import base64
import hashlib
from collections.abc import Iterable

from tfidf_explain.report import blocks
from tfidf_explain.report.blocks import Block
from tfidf_explain.report.html.body import render_body
from tfidf_explain.report.html.templating import render, stylesheet


def render_page(report: Iterable[Block]) -> str:
    report = list(report)
    style = stylesheet("page") + stylesheet("report")
    digest = base64.b64encode(hashlib.sha256(style.encode()).digest()).decode()
    body = render_body(report)
    return str(render("page", title=_title(report), style=style, digest=digest, body=body)) + "\n"


def render_fragment(report: Iterable[Block]) -> str:
    """Its colours are mixed from the surrounding text's, so it suits any notebook theme."""
    return str(render("fragment", style=stylesheet("report"), body=render_body(list(report))))


def _title(report: Iterable[Block]) -> str:
    verdict = next((block.line for block in report if isinstance(block, blocks.Verdict)), "")
    parts = (each for each in blocks.inlines(verdict) if not isinstance(each, blocks.Bar))
    return "".join(part if isinstance(part, str) else part.text for part in parts)
