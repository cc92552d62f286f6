"""Counts as code does that looks for terms in raw strings: `doc.count(term)`, `term in doc`."""

from __future__ import annotations

import dataclasses
import itertools
from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow.compute as pc

from tfidf_explain import arrays
from tfidf_explain.analysis.analyzer import Analyzer
from tfidf_explain.analysis.pieces import SplitBatch, change_lines
from tfidf_explain.arrays import Ints
from tfidf_explain.commands.identify.evidence import Evidence, Reading
from tfidf_explain.commands.identify.grounds import Counting, Ground
from tfidf_explain.commands.identify.probe import Probe
from tfidf_explain.commands.identify.slips import SLIP_BITS
from tfidf_explain.counting.statistics import Statistics
from tfidf_explain.formula.model import Formula
from tfidf_explain.weighting.evaluator import Evaluator
from tfidf_explain.weighting.rows import CountedRows
from tfidf_explain.weighting.stages import Weighting
from tfidf_explain.weighting.vocabulary import Vocabulary

_BYTES_SEARCHED = 400_000_000


class _FixedRows(Probe):
    """No formula can say this way of counting, so the rows are made here and every formula is
    weighed on them."""

    def __init__(self, probe: Probe, evidence: Evidence, rows: CountedRows, cells: Ints) -> None:
        self.__dict__.update(vars(probe), evidence=evidence)
        self._rows, self._cells = rows, cells

    def weigh(self, formula: Formula) -> tuple[Weighting, Ints]:
        return Weighting(formula, self._rows), self._cells


def substring_grounds(probe: Probe, countings: Sequence[Counting]) -> Iterator[Ground]:
    """For the first of these ways of cutting words, with count, df or both found as substrings."""
    contents = [document.content for document in probe.sample.documents]
    texts = [content for content in contents if isinstance(content, str)]
    if len(texts) < len(contents):
        return
    formula, evaluator = countings[0].formula, probe.evaluator
    counts, cells = probe.locate(Analyzer.of(formula))
    texts = [text.lower() for text in texts] if formula.lowercase else texts
    terms = counts.terms.to_pylist()
    # In a large corpus only the observed terms are looked for, which serves formulas with no norm.
    affordable = max(_BYTES_SEARCHED // max(evaluator.corpus.size, 1), 1)
    sought = list(dict.fromkeys([*counts.columns[cells].tolist(), *range(len(terms))]))[
        : min(affordable, 2000)
    ]
    fitted = evaluator.vocabulary(formula)
    token_df = fitted.term_stats(counts.terms).df
    substring_df = token_df.copy()
    substring_df[sought] = _df(
        evaluator, [terms[column] for column in sought], bool(formula.lowercase)
    )
    found = counts.counts.copy()
    for cell in np.flatnonzero(np.isin(counts.columns, sought)).tolist():
        found[cell] = texts[counts.rows[cell]].count(terms[counts.columns[cell]])
    words = arrays.reduce_runs(np.add, counts.counts, counts.offsets)
    for (what, count, df), (unit, lengths) in itertools.product(
        (
            ("df", counts.counts, substring_df),
            ("count and df", found, substring_df),
            ("count", found, token_df),
            ("", counts.counts, token_df),
        ),
        (("words", words), ("characters", np.array(list(map(len, texts)), float))),
    ):
        statistics = Statistics(counts.terms, df, df, fitted.n_docs, 0)
        rows = CountedRows(
            dataclasses.replace(counts, counts=count), Vocabulary(Formula(), statistics), "drop"
        )
        rows.take_lengths(lengths)
        said = f"The {what} came from matching substrings, with a document's length in {unit}."
        reading = Reading(SLIP_BITS + (unit == "characters") / 2, ("substring-matching",), (said,))
        if not what:
            if unit == "words":
                continue
            reading = Reading(SLIP_BITS + 1, ("length-in-characters",))
        evidence = probe.evidence.read_as(reading, matrix=None, columns=None)
        yield Ground(_FixedRows(probe, evidence, rows, cells), rows, cells, list(countings))


def _df(evaluator: Evaluator, terms: Sequence[str], lowercase: bool) -> Ints:
    def search(_: int, text: SplitBatch) -> list[int]:
        """In the distinct pieces, which hold every match of a term without white space."""
        pieces, found = text.pieces, []
        words = change_lines(pieces.terms, str.lower) if lowercase else pieces.terms
        for term in terms:
            is_inside = arrays.to_numpy(pc.match_substring(words, term))[pieces.ids]
            found.append(len(arrays.rows_with(is_inside, pieces.offsets)))
        return found

    total: Ints = np.sum(list(evaluator.over_texts(search, "Searching")), axis=0, dtype=np.int64)
    return total
