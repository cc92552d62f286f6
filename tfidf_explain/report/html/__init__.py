"""Blocks to HTML that fetches nothing, and is complete without its one script."""

from tfidf_explain.report.html.page import render_fragment, render_page

__all__ = ["render_fragment", "render_page"]
