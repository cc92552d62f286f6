"""Finds the simplest chains that turn the documents' words into a matrix's terms."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Hashable, Iterable, Iterator
from functools import cache, cached_property
from itertools import product
from typing import Any

from tfidf_explain import arrays
from tfidf_explain.analysis.analyzer import Analyzer
from tfidf_explain.commands.identify.countings import (
    CHANGE_BITS,
    PLAIN_TOKENIZERS,
    Counting,
    deleting,
    plain_countings,
    ranked,
    stripping,
)
from tfidf_explain.commands.identify.evidence import Counted
from tfidf_explain.commands.identify.filters import (
    ENGLISH_STOP_LISTS,
    Change,
    limits_around,
    missing_from,
)
from tfidf_explain.commands.identify.search import Search
from tfidf_explain.commands.identify.weights import WholeMatrix
from tfidf_explain.counting.counts import Counts
from tfidf_explain.errors import FormulaError, MissingExtraError
from tfidf_explain.formula.values import STEMMERS, stop_list

_CHAINS_FILTERED = 4
_UNUSUAL_STOP_WORDS = 5
"""A stop list of the user's own is supposed only if no more of its words are on no known list."""
_MOST_COVERED = 0.9

Cells = frozenset[tuple[int, str]]
"""The row and the term of each cell."""


class TokenSearch:
    """Sets a matrix's terms beside the words of its documents, under each chain in turn."""

    def __init__(self, search: Search, evidence: WholeMatrix) -> None:
        self._search, self._evidence = search, evidence
        self._labels = evidence.matrix.terms
        self._seen = set(zip(evidence.rows.tolist(), evidence.terms, strict=True))
        self._text = " ".join(document.text for document in evidence.sample.documents)
        self._made = cache(self._make)
        self._cells_in = cache(_cells_in)
        self._share_in = cache(lambda made: len(self._seen & made) / max(len(self._seen), 1))

    def countings(self) -> list[Counting]:
        """Those that make the terms which were seen and the fewest others, the plainest first.

        A stray cell is let pass, so that it cannot hide a chain which makes all the rest.
        """
        bases = self._bases()
        if self._best_coverage(bases) < 1:
            bases += self._variations(bases)
        best = self._best_coverage(bases)
        if best < _MOST_COVERED:
            return []
        covering = sorted((each for each in bases if self._coverage(each) == best), key=self._cost)
        by_kind: dict[Hashable, list[Counting]] = {}
        for each in covering:
            by_kind.setdefault(self.kind_of(each), []).append(each)
        likely = [
            *list(by_kind.values())[:_CHAINS_FILTERED],
            *sorted(by_kind.values(), key=lambda kind: kind[0].bits)[:3],
        ]
        worth = {each: None for kind in likely for each in kind[:2] if not each.setting}
        found = [*covering, *(each for base in worth for each in self._filtered(base, best))]
        return sorted(list(filter(self._keeps_empty_columns, found)) or found, key=self._cost)

    def limited(self, counting: Counting) -> Iterator[Counting]:
        """With limits, or a short stop list, for the terms that the matrix lacks."""
        vocabulary = self._search.evaluator.vocabulary(counting.formula)
        missing = missing_from(vocabulary, self._labels)
        if not len(missing):
            return
        for bits, change in limits_around(vocabulary, self._labels):
            yield counting.changed(bits, **change)
        formula = counting.formula
        if formula.stop_words or len(missing) > len(self._known_stop_words):
            return
        terms, df = missing.to_pylist(), vocabulary.term_stats(missing).df
        everywhere = {term for term, n in zip(terms, df, strict=True) if n >= vocabulary.n_docs - 1}
        words = {term for term in terms if " " not in term}
        for listed in (words, words - everywhere):  # the commonest may only weigh 0
            unusual = {word for word in listed if word.lower() not in self._known_stop_words}
            if (
                listed
                and len(unusual) <= _UNUSUAL_STOP_WORDS
                and not self._empties_a_row(unusual, counting)
            ):
                after = {"order": ["stem", "stop_words"]} if formula.stem else {}
                bits = 2 * CHANGE_BITS + len(listed) + CHANGE_BITS * len(unusual)
                yield counting.changed(bits, stop_words=sorted(listed), **after)

    def kind_of(self, counting: Counting) -> Hashable:
        """Equal for ways of counting that give the sampled documents the same counts."""
        counts = self._evidence.sample.counts(Analyzer.of(counting.formula))
        lengths = arrays.count_runs(counts.counts, counts.offsets).tobytes()
        return self._made(counting), lengths, counting.formula.n_features

    def is_like_the_matrix(self, counted: Counted) -> bool:
        """Whether it keeps the terms that were seen, and only such others as could weigh 0."""
        rows = counted.rows
        others = rows.listed & (2 * rows.of_terms("df") < rows.vocabulary.n_docs)
        others[counted.cells] = False
        empty = arrays.find(rows.counts.terms, self._evidence.empty_columns) >= 0
        kept = (
            rows.kept[counted.cells].mean() >= _MOST_COVERED and rows.term_stats.kept[empty].all()
        )
        return bool(kept and others.sum() <= (1 - _MOST_COVERED) * len(counted.cells))

    def _bases(self) -> list[Counting]:
        own = self._search.own_countings(self._evidence)
        return [
            *(each for each in own if not each.formula.stem or each is own[0]),
            *plain_countings([*PLAIN_TOKENIZERS, *self._from_labels()]),
        ]

    def _from_labels(self) -> Iterator[dict[str, Any]]:
        """Tokenizers whose punctuation is read off the terms: what they lack, or never end in."""
        labels = self._labels[:100_000].to_pylist()
        marks = {c for c in set(self._text) if unicodedata.category(c)[0] in "PS"}
        inside = marks & set("".join(labels))
        at_ends = marks & {end for label in labels for end in (label[:1], label[-1:])}
        if never := _in_class(marks - inside):
            yield from (deleting(f"[{never}]"), {"token_pattern": rf"[^\s{never}]+"})
        around_words = {end for word in self._text.split() for end in (word[0], word[-1])}
        if stripped := _in_class(marks & around_words - at_ends):
            yield stripping(stripped)
        for letters in (r"\w", "a-z0-9", "a-z") if inside else ():
            yield {"token_pattern": f"[{letters}{_in_class(inside)}]+"}

    def _variations(self, bases: list[Counting]) -> list[Counting]:
        """Accents, n-grams and stems, as far as the terms that no base makes point to them."""
        likely = [each for each in bases if each.bits <= CHANGE_BITS and not each.setting]
        likely += sorted(bases, key=lambda each: (-self._coverage(each), each.bits))[
            :_CHAINS_FILTERED
        ]
        sizes = [term.count(" ") + 1 for _, term in self._seen]
        lengths = [len(term) for _, term in self._seen]
        ways: list[list[Change]] = [[(0, {})], [(0, {})]]
        if not self._text.isascii():
            ways[0] += [
                *ranked("strip_accents", ["unicode", "ascii"]),
                *ranked("unicode_form", ["NFC", "NFKC"]),
            ]
        if max(sizes) > 1:
            span = {"ngram_range": (min(sizes), max(sizes))}
            stopped = ranked("stop_words", ENGLISH_STOP_LISTS[:2], **span)
            ways[1] = [(CHANGE_BITS, span), *((CHANGE_BITS + bits, x) for bits, x in stopped)]

        def vary(stems: Iterable[Change]) -> list[Counting]:
            changes = list(product(*ways, stems))
            return [
                base.changed(a + b + c, **x, **y, **z)
                for base in likely
                for (a, x), (b, y), (c, z) in changes
            ]

        varied = vary([(0, {})])
        unstemmed = self._best_coverage([*bases, *varied])
        # The quick stemmer shows whether the slow ones are worth loading.
        if (
            unstemmed < 1
            and self._best_coverage(vary(ranked("stem", ["snowball"]))) > (1 + 2 * unstemmed) / 3
        ):
            varied += vary(ranked("stem", STEMMERS))
            varied += [
                each for each in self._search.own_countings(self._evidence) if each.formula.stem
            ]
        if max(lengths) <= 8:
            span = {"ngram_range": (max(min(lengths), 1), max(*lengths, 1))}
            varied += [
                likely[0].changed(a, **x)
                for a, x in ranked("analyzer", ["char", "char_wb"], **span)
            ]
        return varied

    def _filtered(self, base: Counting, coverage: float) -> Iterator[Counting]:
        """With each length limit and stop list that drops only terms which were not seen."""
        lengths = [len(term) for term in self._labels[:100_000].to_pylist() if " " not in term] or [
            0
        ]
        stop_lists = list(ranked("stop_words", ENGLISH_STOP_LISTS))
        stop_lists += [
            (a + 1, x | {"order": ["stem", "stop_words"]})
            for a, x in stop_lists[:2]
            if base.formula.stem
        ]
        found = [base]
        for changes in (
            stop_lists * (not base.formula.stop_words),
            list(ranked("min_length", [n for n in (2, 3, 4, 5) if n <= min(lengths)][-1:])),
            list(ranked("max_length", [max(lengths)] * (max(lengths) > 3))),
        ):
            found += [
                new
                for old in found
                for bits, change in changes
                if self._made(new := old.changed(bits, **change)) < self._made(old)
                and self._coverage(new) == coverage
            ]
        yield from found[1:]

    def _make(self, counting: Counting) -> Cells:
        """The sampled documents' terms. There are none if the chain cannot run on them."""
        try:
            return self._cells_in(self._evidence.sample.counts(Analyzer.of(counting.formula)))
        except (FormulaError, MissingExtraError):
            return frozenset()

    def _coverage(self, counting: Counting) -> float:
        return float(self._share_in(self._made(counting)))

    def _best_coverage(self, countings: list[Counting]) -> float:
        return max(map(self._coverage, countings))

    def _cost(self, counting: Counting) -> float:
        surplus = {term for _, term in self._made(counting) - self._seen}
        return counting.bits + CHANGE_BITS * len(surplus)

    def _keeps_empty_columns(self, counting: Counting) -> bool:
        """A term that is listed with zeros was kept, so no step may be blamed for dropping it."""
        return self._empty_columns <= {term for _, term in self._made(counting)}

    def _empties_a_row(self, words: set[str], counting: Counting) -> bool:
        filled = {row for row, _ in self._seen}
        return any(term in words and row not in filled for row, term in self._made(counting))

    @cached_property
    def _empty_columns(self) -> set[str]:
        return set(self._evidence.empty_columns.to_pylist()) & set(self._text.lower().split())

    @cached_property
    def _known_stop_words(self) -> set[str]:
        return {word for name in ENGLISH_STOP_LISTS for word in stop_list(name).terms}


def _cells_in(counts: Counts) -> Cells:
    terms = arrays.take(counts.terms, counts.columns).to_pylist()
    return frozenset(zip(counts.rows.tolist(), terms, strict=True))


def _in_class(characters: set[str]) -> str:
    return re.sub(r"([-\\\[\]^])", r"\\\1", "".join(sorted(characters)))


def what_happened(words: list[str], terms: list[str]) -> tuple[str, ...]:
    """What plainly became of the words, from the characters that the terms have and lack."""
    before, after = "".join(words), "".join(terms)
    kinds = {
        "letter case is folded": str.isupper,
        "digits are dropped": str.isdigit,
        "punctuation is dropped": lambda c: unicodedata.category(c)[0] == "P" and c != "_",
        "letters outside ASCII are lost": lambda c: c.isalpha() and not c.isascii(),
    }
    facts = [
        fact
        for fact, test in kinds.items()
        if any(map(test, set(before))) and not any(map(test, set(after)))
    ]
    facts += ["letter case is kept"] * any(map(str.isupper, set(after)))
    facts += ["punctuation is kept"] * any(map(kinds["punctuation is dropped"], set(after)))
    shortest = min(map(len, terms), default=0)
    if any(word.isalpha() and len(word) < shortest for word in words):
        facts.append(f"no term is shorter than {shortest} characters")
    return tuple(facts)
