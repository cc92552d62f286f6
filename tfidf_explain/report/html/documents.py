"""Documents with their words marked as kept, changed or dropped under each formula."""

from __future__ import annotations

from itertools import groupby

from markupsafe import Markup

from tfidf_explain.report import words
from tfidf_explain.report.blocks import MarkedDocuments
from tfidf_explain.report.html.templating import render


def draw_each(figure: MarkedDocuments) -> list[Markup]:
    by_document = groupby(figure.documents, key=lambda each: words.document(each.doc, each.id))
    return [render("document", name=name, readings=list(each)) for name, each in by_document]
