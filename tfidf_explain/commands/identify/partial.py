"""What is still true where no formula gives every number: what fits, what does not, and where."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

import numpy as np

from tfidf_explain import arrays
from tfidf_explain.analysis.analyzer import Analyzer
from tfidf_explain.commands.identify import stage_findings
from tfidf_explain.commands.identify.accounts import Account
from tfidf_explain.commands.identify.evidence import Evidence
from tfidf_explain.commands.identify.implied import implied_statistics
from tfidf_explain.commands.identify.measuring import AGREEING
from tfidf_explain.commands.identify.own_tokens import OWN_TOKENS
from tfidf_explain.commands.identify.result import CheckedValue, Stage
from tfidf_explain.commands.identify.search import Search
from tfidf_explain.commands.identify.weights import ObservedWeights, WholeMatrix
from tfidf_explain.compare.match import NONE
from tfidf_explain.formula.model import Formula
from tfidf_explain.weighting.terms import documents_showing, near_spellings, spellings_of

_VALUES_SHOWN = 12
_NAMED = 3


def checked_values(account: Account) -> tuple[CheckedValue, ...]:
    """Some of the numbers beside the account's, those that fit worst first."""
    evidence = account.counted.evidence
    predicted = evidence.predict(account.formula, account.counted)
    errors = evidence.errors(predicted)
    fits = errors <= (evidence.allowance if account.allowed is None else account.allowed)
    order = np.argsort(np.where(fits, 0, -errors), kind="stable")
    found = [
        evidence.checked(n, float(predicted[n]) + 0.0, bool(fits[n]))
        for n in order[:_VALUES_SHOWN].tolist()
    ]
    if not isinstance(evidence, WholeMatrix):
        return tuple(found)
    unit, gaps = evidence.matrix.zero_unit, account.on_whole.worst if account.on_whole else ()
    off = [CheckedValue(gap.term, gap.doc, gap.b, gap.a, False, unit) for gap in gaps]
    return tuple((off or found)[: _VALUES_SHOWN // 2])


def findings_of(
    search: Search,
    evidence: Evidence,
    best: Account | None,
    formula: Formula | None,
    stages: Mapping[str, Stage],
) -> tuple[str, ...]:
    """Sentences for the verdict none. `best` is what is near, and `formula` its spelling."""
    found: list[str] = []
    if best and formula and best.counted.by_hand is OWN_TOKENS and best.is_claimed:
        how = f": {stages['tokens'].note}" if stages["tokens"].note else ""
        tried = f"In the {len(evidence.sample.documents)} documents tried, your"
        whose = "Your" if evidence.sample.is_whole else tried
        found.append(f"{whose} weighting is that of {formula}.")
        misplaced = _misplaced_rows(search, evidence)
        found.append(misplaced or f"Only the tokens match no known tokenizer{how}.")
    elif (
        best
        and formula
        and best.fit == NONE
        and best.on_whole
        and isinstance(evidence, WholeMatrix)
    ):
        found += _damage(best, evidence, formula)
    if isinstance(evidence, WholeMatrix) and not (
        best and (best.is_claimed or best.is_only_damaged)
    ):
        found += stage_findings.sentences(dict(stages))
    if isinstance(evidence, WholeMatrix) and not (best and best.is_claimed):
        found += _odd_zeros(search, evidence)
    if isinstance(evidence, ObservedWeights) and not (best and best.counted.by_hand):
        found += (
            ()
            if isinstance(evidence, WholeMatrix)
            else implied_statistics(evidence, search.counted_first)
        )
    return tuple(found)


def _damage(account: Account, evidence: WholeMatrix, formula: Formula) -> Iterator[str]:
    tally = account.on_whole
    assert tally is not None
    docs = sorted({gap.doc for gap in tally.worst})
    sizes = np.diff(evidence.matrix.offsets)
    empty = [doc for doc in docs if not sizes[doc - 1]]
    if len(empty) == tally.documents_differing:
        rows = f"Row {empty[0]} is" if len(empty) == 1 else f"Rows {', '.join(map(str, empty))} are"
        yield f"{rows} all zeros; the others are those of {formula}."
    elif account.share_off < 0.5:
        count, worst = tally.cells_differing, tally.worst[:_NAMED]
        how_many = "one cell" if count == 1 else f"{count:,} of {tally.cells:,} cells"
        cells = ", ".join(f'"{gap.term}" in document {gap.doc}' for gap in worst)
        more = " and more" * (count > _NAMED)
        if tally.documents_differing == 1 < count:
            terms = ", ".join(f'"{gap.term}"' for gap in worst)
            cells, more = f"{terms}{more}, all in document {docs[0]}", ""
        yield f"All but {how_many} are those of {formula}: {cells}{more}."


def _misplaced_rows(search: Search, evidence: Evidence) -> str | None:
    """Says so if most rows have their document's words, and a few have mostly other words."""
    assert isinstance(evidence, WholeMatrix)
    counts, cells = evidence.cells_under(Analyzer.of(search.counted_first))
    sizes = np.bincount(evidence.rows)
    shares = np.bincount(evidence.rows, counts.counts[cells] > 0) / np.maximum(sizes, 1)
    odd = [evidence.sample.numbers[row] for row in np.flatnonzero((shares < 0.5) & (sizes > 0))]
    if not odd or np.median(shares) < AGREEING:
        return None
    rows = ", ".join(map(str, odd[:_NAMED])) + " and more" * (len(odd) > _NAMED)
    return f"These rows have words that their documents lack, as if out of order: {rows}."


def _odd_zeros(search: Search, evidence: WholeMatrix) -> Iterator[str]:
    """Terms that are listed with nothing but zeros, though others with their df have weights."""
    vocabulary = search.evaluator.vocabulary(search.counted_first)
    weighed = vocabulary.term_stats(arrays.strings(evidence.terms)).df
    dfs = vocabulary.term_stats(evidence.empty_columns).df
    for place in np.flatnonzero((dfs > 0) & np.isin(dfs, weighed))[:_NAMED].tolist():
        yield (
            f'"{evidence.empty_columns[place].as_py()}" is listed with 0, so it was not dropped, '
            "and other terms with its df have weights: it has the wrong idf."
        )


def terms_in_no_document(search: Search, evidence: ObservedWeights) -> Iterator[str]:
    """Terms seen with a value that the corpus does not have, which no formula can explain."""
    if len(search.fits) > 1:
        return
    evaluator, analyzer = search.evaluator, Analyzer.of(search.counted_first).unhashed
    statistics = evaluator.statistics(analyzer)
    terms = list(
        dict.fromkeys(
            t for t, zero in zip(evidence.terms, evidence.is_zero, strict=True) if not zero
        )
    )
    spelled = arrays.strings([forms[0] for forms in spellings_of(terms, analyzer, False)])
    for place in np.flatnonzero(statistics.find(spelled) < 0)[: 2 * _NAMED].tolist():
        if len((term := terms[place]).split()) > 1 and not evidence.are_labels:
            yield f'"{term}" is several words. For the scores of a query, give --query and --score.'
        elif not documents_showing(term, evaluator, at_most=1):
            near = " or ".join(near_spellings(term, statistics))
            yield f'"{term}" is in no document.' + f" Did you mean {near}?" * bool(near)
