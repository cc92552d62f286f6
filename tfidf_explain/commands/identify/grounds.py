"""The ways of counting that the search tries: tokenizers, stop lists, n-grams, limits, hashing."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from tfidf_explain import arrays
from tfidf_explain.analysis.analyzer import Analyzer
from tfidf_explain.arrays import Ints
from tfidf_explain.commands.identify.catalog import TF, Family, Option, catalog
from tfidf_explain.commands.identify.probe import Probe
from tfidf_explain.errors import FormulaError, MissingExtraError
from tfidf_explain.formula.model import PARAMETERS, TOKENS, VOCABULARY, Formula, read_parameters
from tfidf_explain.formula.values import stop_list_names
from tfidf_explain.weighting.rows import CountedRows
from tfidf_explain.weighting.stages import Weighting

SMALL_BYTES = 1 << 20
"""Up to this size a pass over the corpus costs next to nothing, and everything is tried."""

NO_ARGUMENT_BITS = 6.0
_CHANGE_BITS = 4.0
_ROUND_SIZES = (
    5,
    10,
    20,
    50,
    100,
    200,
    300,
    500,
    1000,
    1500,
    2000,
    3000,
    5000,
    10000,
    20000,
    50000,
)
_SHARES = (0.5, 0.95, 0.9, 0.8, 0.7, 0.85, 0.75, 0.6, 0.99, 0.4, 0.3, 0.25, 0.2, 0.1)
_HASH_SIZES = (*range(2, 33), 50, 64, 100, 128, 200, 256, 500, 512, 1000, 1024)
_WORD_NGRAMS = ((1, 2), (1, 3), (2, 2), (2, 3), (3, 3))
_TIES = ("numpy", "ascending", "descending", "first_seen")

Change = tuple[float, Mapping[str, Any]]
"""Bits, and parameters as they are written."""


@dataclass(frozen=True, eq=False)
class Counting:
    """A family, perhaps with changes to how it counts."""

    family: Family
    changes: Mapping[str, Any] = field(default_factory=dict)
    extra_bits: float = 0.0

    @property
    def bits(self) -> float:
        return self.family.bits + self.extra_bits

    @cached_property
    def formula(self) -> Formula:
        return self.family.formula.replace(**self.changes) if self.changes else self.family.formula

    def changed(self, bits: float, values: Mapping[str, Any]) -> Counting:
        own = {"fit", *(argument.copies for argument in self.family.preset.arguments.values())}
        lacking = [name for name in values if name not in own and not PARAMETERS[name].matters_if]
        bits += NO_ARGUMENT_BITS * bool(lacking)
        return Counting(self.family, {**self.changes, **values}, self.extra_bits + bits)


@dataclass(frozen=True, eq=False)
class Ground:
    """Ways of counting that cannot be told apart in the observed documents."""

    probe: Probe
    rows: CountedRows
    cells: Ints
    countings: list[Counting]
    vocabulary_gap: float = 0.0
    _weighed: dict[Option, Weighting] = field(default_factory=dict)

    def weigh(self, option: Option) -> Weighting:
        if option not in self._weighed:
            self._weighed[option] = Weighting(option.formula, self.rows)
        return self._weighed[option]


def as_counting(formula: Formula, bits: float) -> Counting:
    """Any formula's tokens and vocabulary, under its own preset's weightings."""
    assert formula.origin is not None
    family = next(each for each in catalog().families if each.preset.name == formula.origin.preset)
    base = family.formula.values()
    changes = {n: v for n, v in formula.values(TOKENS, VOCABULARY).items() if v != base[n]}
    return Counting(family, changes, bits)


def grounds_of(
    probe: Probe, groups: Iterable[Sequence[Counting]], insist: bool = False
) -> list[Ground]:
    """Counts the corpus, in one pass, for the first of each group, if it could fit at all."""
    possible = [group for group in groups if _is_possible(probe, group[0], insist)]
    try:
        probe.evaluator.prepare([group[0].formula for group in possible])
    except MissingExtraError:
        possible = [group for group in possible if _can_count(probe, group[0].formula)]
    found: dict[Hashable, Ground] = {}
    for group in possible:
        formula = group[0].formula
        counts, cells = probe.locate(Analyzer.of(formula))
        rows = probe.evaluator.rows(formula, counts)
        if insist or rows.kept[cells[~probe.evidence.is_zero]].all():
            gap = probe.vocabulary_gap(formula)
            ground = found.setdefault(
                (gap, *_signature(rows, cells)), Ground(probe, rows, cells, [], gap)
            )
            ground.countings.extend(group)
    for ground in found.values():
        ground.countings.sort(key=lambda counting: counting.bits)
    return sorted(found.values(), key=lambda ground: ground.countings[0].bits)


def _is_possible(probe: Probe, counting: Counting, insist: bool) -> bool:
    formula, tfs = counting.formula, catalog().options[TF]
    if (formula.n_features or formula.stem) and probe.evaluator.corpus.given_df:
        return False  # a table gives the df of terms, not of hashed columns
    try:
        if probe.has_tokens_for(Analyzer.of(formula)) or insist:
            return True
    except (FormulaError, MissingExtraError):  # such as n-grams of a table of counts
        return False
    scores_absent = any(
        tfs[i].formula.absent_terms == "scored" for i in counting.family.stages[:, TF]
    )
    return bool(scores_absent or formula.unseen == "pool")


def _can_count(probe: Probe, formula: Formula) -> bool:
    try:
        probe.evaluator.prepare([formula])
    except MissingExtraError:
        return False
    return True


def _signature(rows: CountedRows, cells: Ints) -> Iterator[Hashable]:
    """All that any weighting of these rows can depend on."""
    table = np.stack(
        [rows.counts.rows, rows.count, rows.of_terms("df"), rows.of_terms("cf"), rows.kept]
    )
    members = table[:, rows.member]
    yield members[:, np.lexsort(members)].tobytes()
    yield (table[:, cells] * rows.kept[cells]).tobytes()
    yield rows.unseen if rows.unseen == "zero" and not table[2].all() else None
    yield rows.vocabulary.size
    yield from map(rows.vocabulary.variable, ("N", "avg_length", "avg_distinct"))


def modified(ground: Ground, changes: Iterable[Change]) -> Iterator[list[Counting]]:
    simplest = ground.countings[0].bits
    plain = [counting for counting in ground.countings if not counting.family.is_switched]
    countings = ground.countings[:1] + [c for c in plain if c.bits > simplest]
    for bits, written in changes:
        values = read_parameters(written)
        yield [counting.changed(bits, values) for counting in countings]


def _ranked(name: str, values: Iterable[Any], **details: Any) -> Iterator[Change]:
    for rank, value in enumerate(dict.fromkeys(values)):
        yield _CHANGE_BITS + math.log2(1 + rank), {name: value, **details}


def stop_lists(probe: Probe) -> Iterator[Change]:
    names = stop_list_names() if probe.evaluator.corpus.size <= SMALL_BYTES else []
    english = [name for name in names if name in ("lucene", "natural", "tm")]
    return _ranked("stop_words", ["english", *english])


def word_ngrams(probe: Probe) -> Iterator[Change]:
    is_small = probe.evaluator.corpus.size <= SMALL_BYTES
    has_ngram = any(" " in term for term in probe.evidence.terms)
    return _ranked("ngram_range", _WORD_NGRAMS[: None if is_small or has_ngram else 1])


def character_ngrams(probe: Probe) -> Iterator[Change]:
    """Only the lengths that the observed terms allow."""
    evidence = probe.evidence
    terms = [term for term, zero in zip(evidence.terms, evidence.is_zero, strict=True) if not zero]
    terms += [] if evidence.columns is None else evidence.columns[:1000].to_pylist()
    lengths = set(map(len, terms))
    if not lengths or min(lengths) < 1 or max(lengths) > 6:
        return
    if (
        probe.evaluator.corpus.size > SMALL_BYTES
        and all(map(str.isalnum, terms))
        and len(lengths) > 2
    ):
        return
    low, high = min(lengths), max(lengths)
    ranges = [(low, high), (low, high + 1), (max(low - 1, 1), high), (1, high)]
    for analyzer in ("char", "char_wb"):
        yield from _ranked("ngram_range", ranges, analyzer=analyzer)


def hash_sizes(probe: Probe) -> Iterator[Change]:
    """Not for an idf, since any word at all falls in some column, a mistyped one too."""
    is_small = probe.evaluator.corpus.size <= SMALL_BYTES // 8
    return _ranked(
        "n_features", _HASH_SIZES if is_small and not probe.evidence.is_idf.any() else ()
    )


def limits(ground: Ground) -> Iterator[Change]:
    """Limits on df and on the vocabulary's size that would leave every observed term in."""
    rows, evidence = ground.rows, ground.probe.evidence
    vocabulary = rows.vocabulary
    df, cf = (rows.of_terms(name)[ground.cells[~evidence.is_zero]] for name in ("df", "cf"))
    sizes = list(_ROUND_SIZES)
    if evidence.columns is not None:
        term_stats = vocabulary.term_stats(evidence.columns)
        df, cf = np.append(df, term_stats.df), np.append(cf, term_stats.cf)
        sizes.insert(0, len(evidence.columns))
    df, cf = df[df > 0], cf[cf > 0]
    if not len(df):
        return
    low, high, n_docs = int(df.min()), int(df.max()), vocabulary.n_docs
    every_df = vocabulary.statistics.df
    lows = list(_ranked("min_df", [n for n in (2, 3, 5, 10, 4, 20, low) if 1 < n <= low]))
    shares = [share for share in _SHARES if high <= share * n_docs < every_df.max()]
    counts = [n for n in (high, high + 1, high + 2) if n < every_df.max()]
    ranked = [1] * (high == 1) + shares + counts
    by_effect = {int(x * n_docs if isinstance(x, float) else x): x for x in reversed(ranked)}
    highs = list(_ranked("max_df", sorted(by_effect.values(), key=ranked.index)))
    yield from (*lows, *highs)
    if evidence.columns is not None and lows and highs:  # then the tightest pair is the true one
        room = every_df[every_df > high].min()
        tight = next((share for share in _SHARES if high <= share * n_docs < room), high)
        yield 2.5 * _CHANGE_BITS, {"min_df": low, "max_df": tight}
    yield from ((a + b, {**x, **y}) for a, x in lows[:3] for b, y in highs[:3])
    needed = int(np.count_nonzero(vocabulary.statistics.cf > cf.min()))
    sizes += range(needed + 1, vocabulary.size) if vocabulary.size <= 24 else []
    sizes = [size for size in sizes if needed < size < vocabulary.size]
    for rank, ties in enumerate(_TIES[: None if vocabulary.size <= 1000 else 2]):
        for bits, change in _ranked("max_features", sizes, ties=ties):
            yield bits + rank / 2, change


def leftovers(ground: Ground) -> Iterator[Change]:
    """The last resort for terms that are missing by no rule: to name them."""
    rows, evidence = ground.rows, ground.probe.evidence
    cells = ground.cells[evidence.is_zero & ~evidence.is_idf]
    missing = arrays.take(rows.counts.terms, rows.counts.columns[cells[rows.member[cells]]])
    if evidence.columns is not None:
        present = rows.vocabulary.terms()
        missing = arrays.take(present, np.flatnonzero(arrays.find(present, evidence.columns) < 0))
    if 0 < len(missing) <= 30:
        yield 3 * _CHANGE_BITS, {"stop_words": missing.to_pylist()}
    elif len(missing) and evidence.columns is not None and len(evidence.columns) <= 20_000:
        yield 4 * _CHANGE_BITS, {"vocabulary": evidence.columns.to_pylist()}
