"""The slips that people make: each a name, a sentence of advice, and a way to try it."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from tfidf_explain import arrays
from tfidf_explain.analysis.analyzer import Analyzer
from tfidf_explain.arrays import Mask
from tfidf_explain.commands.identify.catalog import IDF, NORM, TF, Option, Options, catalog
from tfidf_explain.commands.identify.evidence import Evidence, Reading
from tfidf_explain.formula.expression import Expression
from tfidf_explain.formula.model import Formula, read_parameters
from tfidf_explain.formula.notation import text_of
from tfidf_explain.weighting.evaluator import Evaluator
from tfidf_explain.weighting.terms import spellings_of

ADVICE = {
    "df-as-total-count": "df was taken as the term's total count. Count each document once, as in "
    "(X > 0).sum(axis=0).",
    "substring-matching": "Terms were looked for in raw strings, so they also match inside other "
    "words. Split each document into tokens first.",
    "length-in-characters": "A document's length was taken as len(text), which counts characters. "
    "Count its tokens.",
    "integer-division": "The division inside the idf dropped its remainder. Divide as floats.",
    "missing-brackets": "The idf was typed without its brackets, so the division came before the "
    "additions.",
    "row-offset": "The documents are numbered one off. Here they count from 1; the rows of a "
    "matrix count from 0.",
    "column-labels": "The numbers are right but their labels are not: vocabulary_ lists terms as "
    "first seen, and the columns are sorted. Use get_feature_names_out().",
    "extra-documents": "N is not the number of documents here: blank lines or a header were "
    "counted on one side only. --keep-blank counts blank lines.",
    "no-idf": "No idf was applied. Check use_idf, that the counts were weighted at all, and "
    "whether the model was pickled by an older version.",
    "rounding": "Values were rounded along the way. Keep every digit until the end.",
    "float32": "The arithmetic was in float32, which keeps about seven digits. Compare with a "
    "relative tolerance of 1e-6.",
}
SLIP_BITS = 7.0

_MISTYPED = {
    "log(N/df)": {"integer-division": ["log(N//df)"], "missing-brackets": ["log(N)/df"]},
    "log((N+1)/(df+1))": {
        "integer-division": ["log((N+1)//(df+1))"],
        "missing-brackets": [
            "log(N+1/df+1)",
            "log((N+1)/df+1)",
            "log(N+1/(df+1))",
            "log(N+1)/(df+1)",
            "log(1+N/1+df)",
            "log((1+N)/1+df)",
        ],
    },
    "log(N/(df+1))": {
        "integer-division": ["log(N//(df+1))"],
        "missing-brackets": ["log(N/1+df)", "log(N)/(df+1)"],
    },
    "log(1+N/df)": {"integer-division": ["log(1+N//df)"]},
    "log((N+1)/df)": {"integer-division": ["log((N+1)//df)"], "missing-brackets": ["log(N+1/df)"]},
}


def slipped_idfs(evaluator: Evaluator, evidence: Evidence) -> Options:
    common, extent = catalog().common, evaluator.extent
    sizes = {extent.documents + extra for extra in (extent.skipped, extent.skipped + 1, 1, 2, -1)}
    sizes = {evidence.reading.n_docs} if evidence.reading.n_docs else sizes - {0, extent.documents}
    idfs: list[Option] = []
    for option in common[IDF]:
        idf = option.formula.idf
        if not isinstance(idf, Expression):
            continue
        idfs += [option.changed(SLIP_BITS + 1, "extra-documents", n_docs=n) for n in sorted(sizes)]
        if not evidence.reading.n_docs:
            idfs.append(option.changed(SLIP_BITS, "df-as-total-count", idf=idf.renamed("df", "cf")))
            for slip, texts in _MISTYPED.get(text_of(idf), {}).items():
                typed = (read_parameters({"idf": text}) for text in texts)
                idfs += [option.changed(SLIP_BITS + 1, slip, **values) for values in typed]
    return common[TF], idfs, common[NORM][:3]


def renumbered(evaluator: Evaluator, evidence: Evidence, weights: Mask) -> Iterator[Evidence]:
    """The same numbers, if their documents were counted from 0, or with a header or blank lines.

    `weights` marks the cells that are not idfs, which a document 0 cannot do.
    """
    total = evaluator.extent.documents
    if not weights.any():
        return
    for shift, how in ((1, "after"), (-1, "before")):
        docs = evidence.docs + shift * weights
        if ((docs[weights] >= 1) & (docs[weights] <= total)).all():
            said = f"Each value was taken as from the document {how} the one named."
            yield evidence.read_as(Reading(SLIP_BITS - 3, ("row-offset",), (said,)), docs=docs)
    if evaluator.extent.skipped and evaluator.corpus.line_word == "line":
        lines = evaluator.lines()
        places = np.minimum(np.searchsorted(lines, evidence.docs), total - 1)
        if (lines[places] == evidence.docs)[weights].all():
            said = "Documents were taken as numbered by their line, blank lines included."
            n_docs = total + evaluator.extent.skipped
            yield evidence.read_as(
                Reading(0, (), (said,), n_docs=n_docs), docs=(places + 1) * weights
            )


def relabelled(evaluator: Evaluator, evidence: Evidence, formula: Formula) -> Iterator[Evidence]:
    """The same numbers, if sorted columns were labelled in order of first appearance."""
    vocabulary = evaluator.vocabulary(formula)
    as_seen = arrays.take(vocabulary.statistics.terms, np.flatnonzero(vocabulary.kept))
    typed = [spellings_of([term], Analyzer.of(formula), False)[0][0] for term in evidence.terms]
    places = arrays.find(arrays.strings(typed), as_seen)
    if len(places) and (places >= 0).all():
        terms = tuple(arrays.take(vocabulary.terms(), places).to_pylist())
        reading = Reading(SLIP_BITS, ("column-labels",), counting=formula)
        yield evidence.read_as(reading, terms=terms, is_spelled_exactly=True, matrix=None)
