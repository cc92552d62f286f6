"""Documents with their words marked as kept, changed or dropped under each formula."""

from __future__ import annotations

from itertools import groupby

from markupsafe import Markup

from tfidf_explain.report import words
from tfidf_explain.report.blocks import MarkedDocuments
from tfidf_explain.report.html.templating import render

_WORDS_UNFOLDED = 300  # about a screenful; later documents open on a click


def draw_each(figure: MarkedDocuments) -> list[Markup]:
    """A fold for each document, with its words under each formula."""
    by_document = groupby(figure.documents, key=lambda each: words.document(each.doc, each.id))
    drawn: list[Markup] = []
    words_so_far = 0
    for name, group in by_document:
        readings = list(group)
        words_so_far += sum(len(reading.marks) for reading in readings)
        is_open = not drawn or words_so_far <= _WORDS_UNFOLDED
        drawn.append(render("document", name=name, readings=readings, is_open=is_open))
    return drawn
