"""Says which stage leaves a cell without a weight."""

from __future__ import annotations

import unicodedata
from dataclasses import dataclass

from tfidf_explain.analysis.analyzer import Analyzer
from tfidf_explain.analysis.steps import Step
from tfidf_explain.analysis.trace import trace
from tfidf_explain.analysis.transforms import fold
from tfidf_explain.errors import FormulaError
from tfidf_explain.formula.model import Formula
from tfidf_explain.formula.spelling import describe
from tfidf_explain.phrases import counted, shortened
from tfidf_explain.weighting.cell import Cell
from tfidf_explain.weighting.pooling import POOL
from tfidf_explain.weighting.stages import Weighting
from tfidf_explain.weighting.terms import variant_of
from tfidf_explain.weighting.vocabulary import DROPPED_BY
from tfidf_explain.weighting.words import Words


@dataclass(frozen=True)
class Absence:
    """Why a weight is 0, in words that follow "because"."""

    parameter: str | None
    """None where the document simply lacks the term."""
    reason: str


def why_zero(cell: Cell, formula: Formula, words: Words) -> Absence:
    """The first stage that leaves the cell without a weight."""
    weighting, index = cell.weigh(formula)
    if not weighting.rows.count[index] and weighting.rows.counts.counts[index]:
        return Absence("hash_sign", "a term of the other sign in its hashed column cancels it")
    if not weighting.rows.count[index]:
        return why_not_counted(cell, formula, words)
    return why_unweighted(weighting, index)


def why_unweighted(weighting: Weighting, index: int) -> Absence:
    """Why a term that is counted in a document has no weight there."""
    rows, formula = weighting.rows, weighting.formula
    column = rows.counts.terms[int(rows.counts.columns[index])].as_py()
    df, n_docs = int(rows.of_terms("df")[index]), rows.vocabulary.n_docs
    if not rows.kept[index]:
        parameter = DROPPED_BY[rows.term_stats.dropped_by[rows.counts.columns[index]]]
        listed = parameter == "vocabulary" and _as_listed(column, formula)
        reason = listed or _dropped(parameter, formula, df, n_docs, int(rows.of_terms("cf")[index]))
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


def _as_listed(column: str, formula: Formula) -> str | None:
    """For a term that a vocabulary has only in another letter case."""
    terms = formula.vocabulary.terms if formula.vocabulary and formula.lowercase else ()
    listed = next((term for term in terms if term.lower() == column), None)
    return listed and f'the text is lower-cased to "{column}", and the vocabulary has "{listed}"'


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


def why_not_counted(cell: Cell, formula: Formula, words: Words) -> Absence:
    """The step that keeps a term out of a document's counts, found by tracing the word."""
    analyzer, column = Analyzer.of(formula).unhashed, cell.locate(formula).column
    size, relaxed, found = len(cell.term.split()), analyzer, list[tuple[Step, str]]()
    while lost := _first_loss(cell, relaxed):
        found.append(lost)
        relaxed = relaxed.without(lost[0].parameter)
    low, high = formula.ngram_range
    if formula.analyzer == "word" and cell.document.repeats is None and not low <= size <= high:
        wider = Analyzer.of(formula.replace(ngram_range=(1, max(size, 1)))).unhashed
        relaxed = wider.without(*(step.parameter for step, _ in found))
        reason = f"ngram_range={formula.ngram_range} has no terms of {counted(size, 'word')}"
        found.append((Step("ngram_range", formula.ngram_range), reason))
    if not found or cell.in_document(relaxed) is None:
        if variant := variant_of(column, cell.sample.counts(analyzer)):
            return _other_spelling(column, variant)
        stretches = words.showing(cell.term) if isinstance(cell.document.content, str) else []
        if not stretches:
            return Absence(None, "it is not in this document")
        is_early = [
            step in analyzer.steps[: analyzer.steps.index(analyzer.cut)] for step, _ in found
        ]
        found.insert(sum(is_early), (analyzer.cut, _how_cut(stretches[0], relaxed)))
    return Absence(found[0][0].parameter, ", and ".join(reason for _, reason in found))


def _first_loss(cell: Cell, analyzer: Analyzer) -> tuple[Step, str] | None:
    """The first step, other than the cut, that leaves fewer words than it got, and its reason."""
    try:
        [word] = trace(analyzer, cell.sample.as_contents([cell.term]))
    except FormulaError:
        return None
    before: tuple[str, ...] = (word.word,)
    for output in word.outputs:
        step, after = output.step, output.tokens
        if len(after) < len(before) and not step.cuts and step.parameter != "ngram_range":
            if len(before) > len(cell.term.split()):
                break  # only a fragment is lost here: the word was cut apart before
            gone = next(token for token in before if token not in after)
            return step, loss_reason(step, "it" if fold(gone) == fold(cell.term) else _quoted(gone))
        before = after
    return None


def loss_reason(step: Step, subject: str) -> str:
    """Why a step drops a word, which `subject` names."""
    if step.cuts or step.is_callback:
        name = "its own function" if step.is_callback else "the token pattern"
        return f"{name} makes no token of {subject}"
    if step.parameter == "stop_words":
        return f"{subject} is a stop word"
    if step.parameter.endswith("length"):
        how = "shorter" if step.parameter == "min_length" else "longer"
        return f"{subject} is {how} than {step.value} {step.detail}"
    return f"{step.parameter}={describe(step.parameter, step.value)} deletes {subject}"


def _other_spelling(column: str, variant: str) -> Absence:
    if unicodedata.normalize("NFC", column) != unicodedata.normalize("NFC", variant):
        return Absence("lowercase", f'the document has "{variant}", which is another term to it')
    points = " ".join(f"U+{ord(character):04X}" for character in variant)
    return Absence("unicode_form", f"the document has it in another Unicode form ({points})")


def _quoted(text: str, width: int = 30) -> str:
    return f'"{shortened(text, width)}"'


def _how_cut(stretch: str, analyzer: Analyzer) -> str:
    if analyzer.cut.parameter == "analyzer":
        return "its analyzer does not make this word a term"
    [word] = trace(analyzer, [stretch])
    place = analyzer.steps.index(analyzer.cut)
    made = word.outputs[place].tokens
    text = "".join(word.outputs[place - 1].tokens) if place else stretch
    name = "its own tokenizer" if analyzer.cut.is_callback else "the token pattern"
    if made == (text,):
        return f"{name} keeps {_quoted(stretch)} whole"
    outcome = "into " + ", ".join(map(_quoted, made[:6])) if made else "to nothing"
    reason = f"{name} cuts {_quoted(stretch)} {outcome}" + " and more" * (len(made) > 6)
    marks = {c for c in text if unicodedata.category(c).startswith("M")}
    if marks and marks.isdisjoint("".join(made)):
        return f"{reason}, breaking at combining marks"
    is_one_character = not made and len(stretch.strip(".,;:!?\"'()")) == 1
    return reason + ", as it has only one character" * is_one_character
