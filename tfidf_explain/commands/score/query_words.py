"""The words of a query that take no part in its scores, and the step that is responsible."""

from __future__ import annotations

from dataclasses import dataclass

from tfidf_explain.analysis.trace import trace
from tfidf_explain.errors import FormulaError
from tfidf_explain.scoring.query import QueryVector
from tfidf_explain.scoring.scorer import Scorer
from tfidf_explain.weighting.absence import loss_reason, why_unweighted
from tfidf_explain.weighting.evaluator import Evaluator
from tfidf_explain.weighting.terms import near_spellings, variant_of

_WORDS_TRACED = 200
_MOST_SUGGESTED = 3


@dataclass(frozen=True)
class UnusedWord:
    """A word of the query that is dropped, or a term of it that is unknown."""

    word: str
    outcome: str
    """dropped or unknown."""
    parameter: str | None
    """The step or limit responsible. None for a term that is simply in no document."""
    reason: str
    suggestions: tuple[str, ...] = ()


def unused_words(evaluator: Evaluator, scorer: Scorer) -> tuple[UnusedWord, ...]:
    """Those that analysis drops, and then the terms that the vocabulary lacks."""
    return (*_dropped(scorer), *_unknown(evaluator, scorer))


def _dropped(scorer: Scorer) -> list[UnusedWord]:
    content = scorer.queries[0].document.content
    words = list(dict.fromkeys(content.split() if isinstance(content, str) else content))
    alone = [word if isinstance(content, str) else (word,) for word in words[:_WORDS_TRACED]]
    try:
        traces = trace(scorer.analyzer.without("ngram_range"), alone) if alone else []
    except FormulaError:  # the user's own function takes only whole documents
        return []
    return [
        UnusedWord(each.word, "dropped", step.parameter, loss_reason(step, "it"))
        for each in traces
        if (step := each.dropped_by)
    ]


def _unknown(evaluator: Evaluator, scorer: Scorer) -> list[UnusedWord]:
    formula, found = scorer.fits.plain, list[UnusedWord]()
    query = QueryVector(scorer.queries[0], formula, evaluator.weigh)
    rows, statistics = query.as_document.rows, evaluator.statistics(scorer.analyzer.unhashed)
    df = rows.of_terms("df")
    for place, term in enumerate(query.terms[:_WORDS_TRACED]):
        is_new = not df[place] and not formula.vocabulary
        if is_new and " " not in term:
            variant = variant_of(term, statistics) if len(found) < _MOST_SUGGESTED else None
            near = (
                () if variant or len(found) >= _MOST_SUGGESTED else near_spellings(term, statistics)
            )
            reason = "no fitted document has it" + f', though some have "{variant}"' * bool(variant)
            found.append(UnusedWord(term, "unknown", None, reason, near))
        elif not rows.kept[place] and not is_new:
            why = why_unweighted(query.as_document, place)
            found.append(UnusedWord(term, "unknown", why.parameter, why.reason))
    return found
