"""Says which stage leaves a cell without a weight."""

from __future__ import annotations

import dataclasses
import unicodedata
from dataclasses import dataclass
from itertools import islice

from tfidf_explain import arrays
from tfidf_explain.analysis.analyzer import Analyzer
from tfidf_explain.analysis.transforms import fold, respell
from tfidf_explain.counting.counter import TermCounter
from tfidf_explain.formula.model import Formula
from tfidf_explain.formula.spelling import describe
from tfidf_explain.weighting.cell import Cell
from tfidf_explain.weighting.terms import holds, stretches_with, variant_of
from tfidf_explain.weighting.vocabulary import DROPPED_BY, POOL


@dataclass(frozen=True)
class Absence:
    parameter: str | None
    """None where the document simply lacks the term."""
    reason: str


def why_zero(cell: Cell, formula: Formula) -> Absence:
    weighting, index = cell.weigh(formula)
    rows = weighting.rows
    if not rows.count[index]:
        return _why_not_counted(cell, formula)
    df, n_docs = int(rows.of_terms("df")[index]), rows.vocabulary.n_docs
    if not rows.kept[index]:
        parameter = DROPPED_BY[rows.term_stats.dropped_by[rows.counts.columns[index]]]
        reason = _dropped(parameter, formula, df, n_docs, int(rows.of_terms("cf")[index]))
        return Absence(parameter, reason + f"; it is pooled in {POOL}" * (formula.unseen == "pool"))
    if weighting.idf[index] != 0:
        return Absence("tf", "its tf is 0") if not weighting.tf[index] else _NORM
    if df == 0:
        return Absence("fit", "it was unseen at fit, so its idf is 0")
    if df < formula.idf_min_df:
        return Absence(
            "idf_min_df", f"its df of {df:,} is below {formula.idf_min_df}: its idf is 0"
        )
    spread = "every document" if df == n_docs else f"{df:,} of {n_docs:,} documents"
    return Absence("idf", f"it is in {spread}, so its idf is 0")


_NORM = Absence("norm", "the norm is infinite")


def _dropped(parameter: str | None, formula: Formula, df: int, n_docs: int, cf: int) -> str:
    if parameter == "fit":
        return "it was unseen at fit, so it has no column"
    if parameter == "vocabulary":
        stored = formula.vocabulary and formula.vocabulary.stored
        return f"it is not in the {'fitted' if stored else 'fixed'} vocabulary"
    setting = f"{parameter}={describe(str(parameter), getattr(formula, str(parameter)))}"
    if parameter in ("min_df", "max_df"):
        return f"it is pruned by {setting}, being in {df:,} of {n_docs:,} documents"
    rank = f"a df of {df:,}" if formula.rank_by == "df" else f"a total count of {cf:,}"
    return f"it is pruned by {setting}, with {rank}"


def _why_not_counted(cell: Cell, formula: Formula) -> Absence:
    analyzer, column = Analyzer.of(formula).unhashed, cell.locate(formula).column
    words = len(column.split(" "))
    relaxations: list[tuple[str, dict[str, object], str]] = [
        ("stop_words", {"stop_words": None}, "it is a stop word"),
        ("min_length", {"min_length": 0}, f"it is shorter than {formula.min_length}"),
        ("max_length", {"max_length": None}, f"it is longer than {formula.max_length}"),
    ]
    if formula.analyzer == "word" and cell.document.repeats is None:
        size = f"{words} word{'s' * (words > 1)}"
        outside = f"ngram_range={formula.ngram_range} has no terms of {size}"
        relaxations.append(("ngram_range", {"ngram_range": (words, words)}, outside))
    relaxed = analyzer
    for parameter, change, reason in relaxations:
        relaxed = dataclasses.replace(relaxed, **change)  # type: ignore[arg-type]
        if holds(cell.sample.counts(relaxed).terms, column):
            if parameter == "stop_words" and words > 1:
                reason = "it holds a stop word"
            unit = f" {formula.length_unit}" * parameter.endswith("length")
            return Absence(parameter, reason + unit)
    if variant := variant_of(column, cell.sample.counts(analyzer)):
        return _other_spelling(column, variant)
    # The shortest is the nearest to the word standing alone.
    stretches = islice(stretches_with(cell.term, cell.document.text), 100)
    stretch = min(stretches, key=len, default=None)
    if stretch is None or not isinstance(cell.document.content, str):
        return Absence(None, "it is not in this document")
    return _cut_away(stretch, analyzer)


def _other_spelling(column: str, variant: str) -> Absence:
    if unicodedata.normalize("NFC", column) != unicodedata.normalize("NFC", variant):
        return Absence("lowercase", f'the document has "{variant}", which is another term to it')
    points = " ".join(f"U+{ord(character):04X}" for character in variant)
    return Absence("unicode_form", f"the document has it in another Unicode form ({points})")


def _quoted(text: str, width: int = 30) -> str:
    return f'"{text[:width]}{"…" * (len(text) > width)}"'


def _cut_away(stretch: str, analyzer: Analyzer) -> Absence:
    if analyzer.analyzer != "word":
        return Absence("analyzer", "its analyzer does not make this word a term")
    tokens = TermCounter.of_texts([stretch]).tokens(analyzer)
    made = arrays.take(tokens.terms, tokens.ids[:6]).to_pylist()
    if len(made) == 1 and fold(made[0]) == fold(stretch):
        return Absence("token_pattern", f"the token pattern keeps {_quoted(stretch)} whole")
    outcome = "into " + ", ".join(map(_quoted, made)) if made else "to nothing"
    outcome += " and more" * (len(tokens.ids) > len(made))
    reason = f"the token pattern cuts {_quoted(stretch)} {outcome}"
    marks = {c for c in respell(stretch, analyzer) if unicodedata.category(c).startswith("M")}
    if marks and marks.isdisjoint("".join(made)):
        reason += ", breaking at combining marks"
    elif not made and len(stretch.strip(".,;:!?\"'()")) == 1:
        reason += ", as it has only one character"
    return Absence("token_pattern", reason)
