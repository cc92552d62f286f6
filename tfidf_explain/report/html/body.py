"""As many of a report's blocks as fit in 2 MB, and a count of the rest."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from markupsafe import Markup

from tfidf_explain.report import blocks, words
from tfidf_explain.report.blocks import Block
from tfidf_explain.report.html import documents, heat_map, scatter, waterfall
from tfidf_explain.report.html.templating import render

# In bytes. Each kind has its own share, so that none can crowd out another.
_FINDINGS, _FIGURES, _DOCUMENTS, _CLOSING = 450_000, 1_100_000, 250_000, 150_000
_ROOM_FOR_A_RESULT = 50_000
_ROWS_SHOWN = 200


@dataclass
class _Allowance:
    bytes_left: int

    def spend(self, html: Markup) -> bool:
        size = len(html.encode()) + 1
        fits = size <= self.bytes_left
        self.bytes_left -= size * fits
        return fits


def render_body(report: Sequence[Block]) -> Markup:
    # What follows the marked documents is about the whole report: warnings, and the fix.
    is_marked = [isinstance(block, blocks.MarkedDocuments) for block in report]
    end = is_marked.index(True) if any(is_marked) else len(report)
    left_out = Counter[str]()
    parts = [*_fitting(report[:end], _FINDINGS, left_out)]
    parts += _fitting(report[end:], _CLOSING, left_out)
    if left_out:
        counts = blocks.listing(words.counted(n, noun) for noun, n in left_out.items())
        line = ["Left out to keep this page under 2 MB: ", *counts, ". The JSON has every result."]
        parts.append(_draw(blocks.Paragraph(line, "note")))
    return Markup("\n").join(parts)


def _fitting(report: Sequence[Block], text_bytes: int, left_out: Counter[str]) -> Iterator[Markup]:
    text, figures, marked = map(_Allowance, (text_bytes, _FIGURES, _DOCUMENTS))
    for place, block in enumerate(report):
        if isinstance(block, blocks.Verdict) and text.bytes_left < _ROOM_FOR_A_RESULT:
            left_out["result"] += sum(isinstance(each, blocks.Verdict) for each in report[place:])
            return
        if isinstance(block, blocks.MarkedDocuments):
            drawn = documents.draw_each(block)
            kept = [html for html in drawn if marked.spend(html)]
            left_out += Counter({"marked document": len(drawn) - len(kept)})
            yield render("documents", documents=kept)
        elif isinstance(block, blocks.Figure):
            # Once one has not fitted, the rest are not worth drawing.
            if not left_out["figure"] and figures.spend(html := _draw(block)):
                yield html
            else:
                left_out["figure"] += 1
        elif text.spend(html := _draw(block)):
            yield html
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
    return render("block", block=block, rows_shown=_ROWS_SHOWN)
