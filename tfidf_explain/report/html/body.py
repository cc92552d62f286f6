"""As many of a report's blocks as fit in 2 MB, with links to its sections."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from markupsafe import Markup
from rich.cells import cell_len

from tfidf_explain.phrases import counted
from tfidf_explain.report import blocks
from tfidf_explain.report.blocks import Block
from tfidf_explain.report.html import combinations, documents, heat_map, scatter, waterfall
from tfidf_explain.report.html.templating import render

# In bytes. Each kind has its own share, so that none can crowd out another.
_FINDINGS, _FIGURES, _DOCUMENTS, _CLOSING = 450_000, 1_100_000, 250_000, 150_000
_ROOM_FOR_A_RESULT = 50_000
_ROWS_SHOWN = 200
# In characters, the widest tables that fit a phone and a sheet of paper.
_PHONE, _PAPER = 54, 96


@dataclass
class _Allowance:
    bytes_left: int

    def spend(self, html: Markup) -> bool:
        """Takes the room for some HTML, if there is enough."""
        size = len(html.encode()) + 1
        fits = size <= self.bytes_left
        self.bytes_left -= size * fits
        return fits


def render_body(report: Sequence[Block], is_page: bool) -> tuple[Markup, list[str]]:
    """The blocks, and on a page the titles of the sections whose ids are s1, s2 and so on."""
    # What follows the marked documents is about the whole report: warnings, and the fix.
    is_marked = [isinstance(block, blocks.MarkedDocuments) for block in report]
    end = is_marked.index(True) if any(is_marked) else len(report)
    left_out = Counter[str]()
    drawn = [*_fitting(report[:end], _FINDINGS, left_out)]
    drawn += _fitting(report[end:], _CLOSING, left_out)
    has_several = sum(isinstance(block, blocks.Verdict) for block, _ in drawn) > 1
    parts, links = [], list[str]()
    for block, html in drawn:
        title = _title(block, has_several) if is_page and html.strip() else ""
        if title and title not in links:
            links.append(title)
            html = _with_attribute(html, f'id="s{len(links)}"')
        if isinstance(block, blocks.Figure) and not is_page:
            # Only the style sheet shows it, since an untrusted notebook would keep just its labels.
            html = _with_attribute(html, "hidden")
        parts.append(html)
    if left_out:
        counts = blocks.listing(counted(n, noun) for noun, n in left_out.items())
        line = ["Left out to keep this page under 2 MB: ", *counts, ". The JSON has every result."]
        parts.append(_draw(blocks.Paragraph(line, "note")))
    return Markup("\n").join(parts), links


def _with_attribute(html: Markup, attribute: str) -> Markup:
    return Markup(re.sub(r"<\w+", rf"\g<0> {attribute}", str(html), count=1))


def _title(block: Block, has_several_results: bool) -> str:
    """What a link to the block says. With several results, only those get links."""
    match block:
        case blocks.Verdict(_, title):
            return title * has_several_results
        case blocks.MarkedDocuments():
            return "The words"
        case blocks.Paragraph(_, "help"):
            return "Help"
        case _ if has_several_results:
            return ""
        case blocks.Heading(line, title):
            return title or blocks.plain_text(line)
    names = {
        blocks.Controls: "Try others",
        blocks.HeatMap: "Map",
        blocks.TermTable: "Every term",
        blocks.EveryWeight: "Every weight",
    }
    return names.get(type(block), "")


def _fitting(
    report: Sequence[Block], text_bytes: int, left_out: Counter[str]
) -> Iterator[tuple[Block, Markup]]:
    text, figures, marked = map(_Allowance, (text_bytes, _FIGURES, _DOCUMENTS))
    for place, block in enumerate(report):
        if isinstance(block, blocks.Verdict) and text.bytes_left < _ROOM_FOR_A_RESULT:
            left_out["result"] += sum(isinstance(each, blocks.Verdict) for each in report[place:])
            return
        if isinstance(block, blocks.MarkedDocuments):
            drawn = documents.draw_each(block)
            kept = [html for html in drawn if marked.spend(html)]
            left_out += Counter({"marked document": len(drawn) - len(kept)})
            yield block, render("documents", documents=kept)
        elif isinstance(block, blocks.Figure):
            # Once one has not fitted, the rest are not worth drawing.
            if not left_out["figure"] and figures.spend(html := _draw(block)):
                yield block, html
            else:
                left_out["figure"] += 1
        elif text.spend(html := _draw(block)):
            yield block, html
        else:
            left_out["table" if isinstance(block, blocks.Table) else "passage"] += 1


def _draw(block: Block) -> Markup:
    match block:
        case blocks.Waterfall():
            return waterfall.draw(block)
        case blocks.HeatMap():
            return heat_map.draw(block)
        case blocks.Scatter():
            return scatter.draw(block)
        case blocks.Controls():
            return combinations.draw_controls(block)
        case blocks.EveryWeight():
            return combinations.draw_list(block)
        case blocks.TermTable():
            return render("term_table", table=block) if block.rows else Markup()
        case blocks.Table():
            return render("block", block=block, rows_shown=_ROWS_SHOWN, fitted=_fitted(block))
    return render("block", block=block)


def _fitted(table: blocks.Table) -> str:
    """The class by which a wide table fits: its one column of text folds, or its cells stack."""
    least = []
    columns = zip(table.header, *table.rows[:_ROWS_SHOWN], strict=True)
    for place, (title, *cells) in enumerate(columns):
        texts = list(map(blocks.plain_text, cells))
        is_whole = place in table.numeric
        pieces = [w for t in texts for w in ([t] if is_whole or len(t) <= 12 else t.split())]
        longest = max(map(cell_len, [*pieces, *blocks.plain_text(title).split()]), default=0)
        is_prose = any(len(text) > 24 for text in texts)
        least.append(max(longest, 20 * is_prose) + bool(longest))
    if sum(least) <= _PHONE:
        return ""
    of_text = [width for place, width in enumerate(least) if width and place not in table.numeric]
    if len(of_text) == 1 and sum(least) - of_text[0] + 8 <= _PHONE:
        return "folds"
    return "stacks" if sum(least) > _PAPER else "stacks-if-narrow"
