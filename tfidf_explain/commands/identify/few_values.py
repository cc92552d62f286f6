"""The search for a few values, which cannot be factorised: from the plainest accounts outwards."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, product
from typing import Any

from tfidf_explain.commands.identify import solving
from tfidf_explain.commands.identify.countings import (
    CHANGE_BITS,
    PLAIN_TOKENIZERS,
    plain_countings,
    ranked,
)
from tfidf_explain.commands.identify.evidence import Counted, Evidence
from tfidf_explain.commands.identify.filters import ENGLISH_STOP_LISTS, limits_for
from tfidf_explain.commands.identify.implied import on_one_shard
from tfidf_explain.commands.identify.scores import ObservedScores, other_scorings
from tfidf_explain.commands.identify.screen import Screen, with_libraries
from tfidf_explain.commands.identify.search import ROUGHLY, USUAL_BITS, Search, roughly_off_by
from tfidf_explain.commands.identify.slips import miscounted
from tfidf_explain.commands.identify.stages import IDF, NORM, RARE_BITS, TF, stages
from tfidf_explain.commands.identify.weights import ObservedWeights
from tfidf_explain.formula.values import STEMMERS

_LIKELIEST = 3
"""How many ways of counting get every weighting, and every change, tried on them."""
_HASH_SIZES = (*range(2, 33), 50, 64, 100, 128, 200, 256, 500, 512, 1000, 1024)
_EPSILONS = (0.1, 0.5, 0.0, 0.2, 1.0)
_BM25_CONSTANTS = list(product((0.9, 1.0, 1.2, 1.5, 2.0), (0.0, 0.4, 0.5, 0.75, 1.0)))


def search_values(search: Search, readings: Sequence[Evidence]) -> list[Counted]:
    """Searches under each reading of the numbers. Returns the likeliest ways of counting."""
    plain = [each for each in readings if each.interpretation.is_plain]
    search.try_formula(readings[0], search.expected)
    search.evaluator.prepare([search.counted_first])
    found: list[Counted] = []
    for evidence in () if search.is_settled(0) and not search.is_small else plain:
        countings = search.fitted(
            [*search.own_countings(evidence), *plain_countings(PLAIN_TOKENIZERS[:8])]
        )
        for some in (
            [c for c in countings if not c.formula.stem],
            [c for c in countings if c.formula.stem],
        ):
            if not found or not search.is_settled(RARE_BITS):
                search.screen(
                    counted := search.count(evidence, some), in_full=_LIKELIEST * (not found) or 1
                )
                found += counted
    if plain and isinstance(plain[0], ObservedScores) and not search.is_settled(2 * RARE_BITS):
        _other_scorings(search, found, readings)
    if isinstance(readings[0], ObservedWeights):
        search.add(on_one_shard(readings[0], search.base))
    for stage, step in enumerate(
        (_change_tokens, _limit_vocabulary, solve_libraries, try_slips, solve_formulas)
    ):
        search.evaluator.workers.progress("Searching", stage / 5)
        # Zeros can come of a limit as well as of an idf, so then the plainer must be found.
        may_be_limited = stage < 2 and readings[0].is_zero.any()
        if search.is_settled(CHANGE_BITS if may_be_limited else math.inf):
            break
        step(search, found, readings)
    return found


def _other_scorings(search: Search, found: list[Counted], readings: Sequence[Evidence]) -> None:
    """Shards, a fit on the query and the like, as changes to each library's own formula."""
    evidence = readings[0]
    assert isinstance(evidence, ObservedScores)
    countings = [each for counted in found for each in counted.countings if each.library]
    # Shards move the scores too far for a search engine's stemmer to have seemed worth counting.
    own = search.own_countings(evidence)
    countings += [c for c in own if c.formula.stem and c.formula.stored_length != "exact"]
    bases = [
        (0.0, search.expected),
        *((each.bits, each.formula) for each in countings if search.is_small),
    ]
    for bits, base in bases:
        for more, formula in [(0.0, base), *other_scorings(base, evidence)]:
            is_chosen = bool(more) and formula.match == base.match  # the zeros show that one
            search.try_formula(evidence, formula, bits + more, bool(bits) + is_chosen)


def _change_tokens(search: Search, found: list[Counted], readings: Sequence[Evidence]) -> None:
    for evidence in (each for each in readings if each.interpretation.is_plain):
        countings = search.own_countings(evidence)
        bases = search.fitted([countings[0], *islice(plain_countings(), 0, 4 * search.is_small, 2)])
        changed = [
            base.changed(bits, **change) for base in bases for bits, change in _changes(evidence)
        ]
        hashed = next(each for each in countings if each.formula.n_features)
        # Under hashing, any word has a column.
        has_idf = isinstance(evidence, ObservedWeights) and evidence.is_idf.any()
        sizes = ranked("n_features", _HASH_SIZES) if search.is_small and not has_idf else ()
        changed += [hashed.changed(bits, **change) for bits, change in sizes]
        search.screen(counted := search.count(evidence, changed))
        found += [each for each in counted if not each.countings[0].formula.n_features][:2]


def _changes(evidence: Evidence) -> Iterator[tuple[float, dict[str, Any]]]:
    stop_lists = list(ranked("stop_words", ENGLISH_STOP_LISTS))
    others = [*ranked("ngram_range", [(1, 2), (1, 3), (2, 2), (2, 3)]), *ranked("stem", STEMMERS)]
    yield from (*stop_lists, *others)
    yield from ((a + b, x | y) for a, x in stop_lists[:2] for b, y in others)
    for bits, change in ranked(
        "stem", STEMMERS, stop_words="english", order=["stem", "stop_words"]
    ):
        yield bits + RARE_BITS, change
    terms = evidence.terms if isinstance(evidence, ObservedWeights) else []
    low, high = min(map(len, terms), default=0), max(map(len, terms), default=0)
    for analyzer in ("char", "char_wb") if 0 < low <= high <= 5 else ():
        sizes = [(low, high), (low, high + 1), (max(low - 1, 1), high), (1, high)]
        yield from ranked("ngram_range", sizes, analyzer=analyzer)


def _limit_vocabulary(search: Search, found: list[Counted], _: Sequence[Evidence]) -> None:
    bases = [*found[:_LIKELIEST], *found[_LIKELIEST:][-2:]] if search.is_small else found[:1]
    for counted in bases:
        own = counted.base_countings
        changes = list(limits_for(counted))[: None if search.is_small else 4 * _LIKELIEST]
        limited = [each.changed(bits, **change) for bits, change in changes for each in own]
        search.screen(search.count(counted.evidence, limited))


def solve_libraries(search: Search, found: list[Counted], _: Sequence[Evidence] = ()) -> None:
    """Solves for the constants that libraries have, under those libraries' own tokens."""
    plain = stages().up_to(0)[NORM]
    for counted in found:
        tfs, idfs, norms = with_libraries(([], [], []), counted, search.base, math.inf)
        saturating = [each for each in tfs if each.formula.uses("k1")]
        for unknown in solving.OF_LIBRARIES:
            options = (tfs, idfs, plain if unknown.stage == TF else norms)
            search.add(solving.solve(counted, unknown, options, search.base))
        floored = [each for each in idfs if each.formula.uses("epsilon")]
        for epsilon in _EPSILONS if floored and saturating else ():
            options = (saturating, [each.changed(epsilon=epsilon) for each in floored], plain)
            if not search.is_settled() and roughly_off_by(counted, options) <= ROUGHLY:
                search.screen([counted], options, more_bits=RARE_BITS)
                search.add(solving.solve(counted, solving.BM25, options, search.base))
        if solving.can_solve(counted, 2) or not saturating:
            continue
        is_near = roughly_off_by(counted, (saturating, idfs, plain)) <= ROUGHLY
        for k1, b in _BM25_CONSTANTS if is_near else ():
            changed = [each.changed(k1=k1, b=b) for each in saturating if each.formula.b == 0.75]
            search.screen([counted], (changed, idfs, plain), more_bits=RARE_BITS)


def try_slips(search: Search, found: list[Counted], readings: Sequence[Evidence]) -> None:
    """Misread rows and labels, an N that is a little off, and miscounting."""
    likeliest = found[:_LIKELIEST]
    for evidence in (each for each in readings if not each.interpretation.is_plain):
        usual = [c for c in search.own_countings(evidence) if c.bits <= CHANGE_BITS]
        search.try_formula(evidence, search.expected)
        counted = search.count(evidence, [*usual, next(plain_countings())])
        is_screened = (
            not evidence.interpretation.n_docs
            and "unaligned-vectors" not in evidence.interpretation.slips
        )
        search.screen(counted * is_screened)
        likeliest += counted * bool(evidence.interpretation.n_docs)
    for each in likeliest:
        _try_other_n(search, each)
    if found and isinstance(found[0].evidence, ObservedWeights) and search.is_small:
        split = search.count(found[0].evidence, plain_countings(PLAIN_TOKENIZERS[:2]))
        bases = {each.signature: each for each in (*found[:1], *split)}.values()
        search.screen(
            [each for base in bases for each in miscounted(base)], stages().up_to(USUAL_BITS)
        )


def _try_other_n(search: Search, counted: Counted) -> None:
    """Any usual idf with the N that blank lines or a spare row show; else only the expected one."""
    extent, implied = search.evaluator.extent, counted.interpretation.n_docs
    total = counted.rows.vocabulary.n_docs
    shown = {implied} if implied else {total + extent.skipped} - {total}
    tfs, idfs, norms = with_libraries(stages().up_to(USUAL_BITS), counted, search.base, 0)
    expected = stages().of(search.base)
    candidates = Screen(counted, (tfs, idfs, norms), search.base).candidates() if implied else []
    if any(each.variant and each.bits < RARE_BITS and not each.misfit for each in candidates):
        return  # a spare row beside a matrix that is right as it stands is no slip in N
    for n_docs in sorted(
        shown | ({total - 1, total + 1, total + 2} - {0} if not implied else set())
    ):
        tried = (
            (tfs, idfs, norms)
            if n_docs in shown
            else ([expected[TF]], [expected[IDF]], [expected[NORM]])
        )
        slipped = [
            replace(each.changed(n_docs=n_docs), slip="extra-documents")
            for each in tried[IDF]
            if each.formula.uses("N")
        ]
        if slipped:
            search.screen([counted], (tried[TF], slipped, tried[NORM]), more_bits=RARE_BITS)


def solve_formulas(search: Search, found: list[Counted], _: Sequence[Evidence] = ()) -> None:
    """Solves for a constant factor, an idf offset or N."""
    for counted in found[:2]:
        usual = with_libraries(stages().up_to(USUAL_BITS), counted, search.base, CHANGE_BITS)
        if not (isinstance(counted.evidence, ObservedWeights) and counted.evidence.is_idf.any()):
            search.add(
                solving.solve_factor(
                    counted,
                    with_libraries(
                        stages().up_to(RARE_BITS - 1), counted, search.base, CHANGE_BITS
                    ),
                    search.base,
                )
            )
        for unknown in solving.OF_FORMULAS:
            search.add(solving.solve(counted, unknown, usual, search.base))
