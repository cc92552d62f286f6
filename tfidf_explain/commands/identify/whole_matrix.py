"""Identifies a whole matrix: its tokens first, then each stage of its weighting."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice

import numpy as np

from tfidf_explain.analysis.analyzer import Analyzer
from tfidf_explain.commands.identify.evidence import Counted, Evidence
from tfidf_explain.commands.identify.few_values import solve_formulas, solve_libraries, try_slips
from tfidf_explain.commands.identify.measuring import Measurement
from tfidf_explain.commands.identify.own_tokens import own_counts
from tfidf_explain.commands.identify.screen import with_libraries
from tfidf_explain.commands.identify.search import USUAL_BITS, Search
from tfidf_explain.commands.identify.slips import miscounted
from tfidf_explain.commands.identify.stages import IDF, NORM, TF, stages
from tfidf_explain.commands.identify.tokens import TokenSearch
from tfidf_explain.commands.identify.weights import WholeMatrix
from tfidf_explain.compare.match import NONE

_CHAINS_COUNTED = {True: 12, False: 2}
"""How many different tokenizations are counted, in a small corpus and in a large one."""
_IN_FULL = 4
_FEW_WRONG = 0.02
"""Where a formula misses no more than this share of cells, they are damage and not a clue."""


def search_matrix(search: Search, readings: Sequence[WholeMatrix]) -> Measurement | None:
    """Searches under each reading. Returns what could be measured under the likeliest tokens."""
    plain = [each for each in readings if each.interpretation.is_plain]
    found: list[Counted] = []
    for evidence in plain:
        search.try_formula(evidence, search.expected)
        if not search.is_small and _has_stray_values(search):
            return None
        found += [] if search.is_settled() and found else _on_tokens(search, evidence)
    is_explained = search.is_settled() or _has_stray_values(search)
    if not is_explained and (worst := _missed_documents(search)):
        wider = WholeMatrix(search.evaluator, plain[0].matrix, plain[0].interpretation, worst)
        found = _on_tokens(search, wider) or found
    for step in (_name_curves, solve_libraries, try_slips, solve_formulas):
        if search.is_settled() or (
            _is_surely_only_damaged(search) and not (step is try_slips and search.is_small)
        ):
            continue
        step(search, found[:_IN_FULL], readings)
    _try_miscounts_on_every_row(search)
    measured = Measurement(found[0]) if found else None
    has_all_terms = (
        bool(found)
        and not found[0].evidence.unobserved(search.counted_first.replace(idf=None), found[0])
        and found[0].rows.count[found[0].cells].all()
    )
    is_tokenized = has_all_terms and measured and not measured.idf_follows_df
    if plain and not (search.is_settled() or _is_surely_only_damaged(search) or is_tokenized):
        return _on_own_tokens(search, plain[0], measured)
    return measured


def _on_tokens(search: Search, evidence: WholeMatrix) -> list[Counted]:
    tokens = TokenSearch(search, evidence)
    countings, different = tokens.countings(), dict[object, Analyzer]()
    for each in countings:
        different.setdefault(tokens.kind_of(each), Analyzer.of(each.formula))
    worth = list(different)[: _CHAINS_COUNTED[search.is_small]]
    chosen = [each for each in countings if tokens.kind_of(each) in worth]
    if not search.is_small:  # ways that the sample cannot tell apart would each take a pass
        chosen = [each for each in chosen if Analyzer.of(each.formula) in map(different.get, worth)]
    found = search.count(evidence, search.fitted(chosen), insist=True)
    found.sort(key=lambda counted: worth.index(tokens.kind_of(counted.countings[0])))
    search.screen(found, in_full=_IN_FULL)
    if search.is_settled():
        return found
    bases = [each for counted in found[:_IN_FULL] for each in counted.base_countings]
    limited = search.count(
        evidence, [new for base in bases for new in tokens.limited(base)], insist=True
    )
    limited = [each for each in limited if tokens.is_like_the_matrix(each)]
    search.screen(limited, in_full=_IN_FULL)
    return sorted([*found, *limited], key=lambda each: Measurement(each).odd_cells)


def _try_miscounts_on_every_row(search: Search) -> None:
    """The evaluator cannot miscount, so such an account is checked by sampling all the rows."""
    best = search.best()
    if not (best and best.counted.by_hand) or (sampled := best.counted.evidence).sample.is_whole:
        return
    assert isinstance(sampled, WholeMatrix)
    search.forget_miscounts()
    rows = range(1, sampled.matrix.n_rows + 1)
    whole = WholeMatrix(search.evaluator, sampled.matrix, sampled.interpretation, rows)
    for counted in search.count(whole, best.counted.countings, insist=True):
        search.screen(list(miscounted(counted)), stages().up_to(USUAL_BITS))


def _missed_documents(search: Search) -> list[int]:
    """Those outside the sample that a formula which fitted it gets wrong."""
    best = search.best()
    if best is None or best.fit != NONE or best.on_whole is None:
        return []
    worst = {gap.doc for gap in best.on_whole.worst}
    return [] if worst <= set(best.counted.evidence.sample.numbers) else sorted(worst)


def _is_surely_only_damaged(search: Search) -> bool:
    """Whether the best account is so plain, and misses so little, that the search can stop."""
    best = search.best()
    if not (best and best.on_whole and best.is_only_damaged):
        return False
    is_slight = best.share_off <= _FEW_WRONG or best.on_whole.documents_differing == 1
    return is_slight and best.choices <= 2


def _has_stray_values(search: Search) -> bool:
    """Whether a formula misses only a handful of values or one empty row, as no tokenizer would."""
    best = search.best()
    tally = best and best.on_whole
    if not (best and tally and tally.worst and _is_surely_only_damaged(search)):
        return False
    if tally.documents_differing == 1 and not any(gap.b for gap in tally.worst):
        evidence = best.counted.evidence
        assert isinstance(evidence, WholeMatrix)
        return not evidence.matrix.pick(np.array([tally.worst[0].doc - 1])).values.any()
    return tally.cells_differing == len(tally.worst) and all(gap.a and gap.b for gap in tally.worst)


def _name_curves(search: Search, found: list[Counted], _: Sequence[Evidence] = ()) -> None:
    """Where no listed option gives a measured curve, or its scale, tries small expressions."""
    for counted in found[:2]:
        measured = Measurement(counted)
        listed = with_libraries(stages().listed, counted, search.base, 0)
        if not measured.idf_follows_df:
            continue
        tfs, idfs = (measured.agreeing(stage, listed[stage]) for stage in (TF, IDF))
        for options in islice(measured.enumerated(TF), 0 if tfs else 3):
            tfs += options
        if tfs and idfs:
            search.screen([counted], (tfs, idfs, listed[NORM]))
        for options in measured.enumerated(IDF) if tfs and not search.is_settled() else ():
            search.screen([counted], (tfs, options, listed[NORM]), more_bits=1)
            if search.is_settled():
                return


def _on_own_tokens(
    search: Search, evidence: WholeMatrix, measured: Measurement | None
) -> Measurement | None:
    """Tokens that no chain makes still leave the weighting to be found."""
    tables = list(own_counts(evidence))
    search.screen(tables, in_full=len(tables))
    regular = sorted(
        map(Measurement, tables),
        key=lambda each: (-each.regularity, each.counted.countings[0].bits),
    )
    if regular[0].regularity == 1:
        for step in (_name_curves, solve_formulas):
            if not search.is_settled():
                step(search, [each.counted for each in regular if each.regularity == 1], [])
    best = search.best()
    if best and best.is_claimed and best.counted.by_hand:
        return Measurement(best.counted)
    # Words are counted rightly even where other words are missing; runs of characters are not.
    has_counts = measured and measured.counted.countings[0].formula.analyzer == "word"
    return measured if measured and (has_counts or measured.has_the_tokens) else regular[0]
