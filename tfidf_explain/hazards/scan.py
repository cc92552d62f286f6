"""Runs hazard rules over documents, and measures what each one touches."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tfidf_explain.hazards import dropped, fitting, rows
from tfidf_explain.hazards.cut_words import cut_words
from tfidf_explain.hazards.mismatch import vocabulary_mismatch
from tfidf_explain.hazards.rule import ERROR, NOTE, Claim, Hazard, Rule
from tfidf_explain.hazards.subject import DocumentBatch, Hits, Subject
from tfidf_explain.hazards.two_forms import two_forms
from tfidf_explain.hazards.unsegmented import unsegmented
from tfidf_explain.read.corpus.documents import Document

HAZARDS = (
    cut_words,
    two_forms,
    unsegmented,
    fitting.max_df_one,
    fitting.max_features_tie,
    vocabulary_mismatch,
    rows.nan_weights,
    rows.empty_documents,
    dropped.one_letter_words,
    fitting.nonpositive_idf,
    dropped.content_stop_words,
    fitting.hash_collisions,
    fitting.unseen_terms,
)

_FIRST_FEW = 5


@dataclass(frozen=True)
class Reach:
    """The documents and the amount of text that a hazard affects. Those of batches add up."""

    documents: int = 0
    size: int = 0
    first: tuple[int, ...] = ()
    """The numbers of the first few."""
    clues: frozenset[str] = frozenset()

    @classmethod
    def of(cls, hits: Hits, first_row: int) -> Reach:
        """The documents and text that one batch's hits affect."""
        numbers = (hits.rows[:_FIRST_FEW] + first_row + 1).tolist()
        return cls(len(hits.rows), hits.size, tuple(numbers), hits.clues)

    def __add__(self, later: Reach) -> Reach:
        first, clues = (self.first + later.first)[:_FIRST_FEW], self.clues | later.clues
        return Reach(self.documents + later.documents, self.size + later.size, first, clues)

    def is_real_share(self, n_documents: int, size: int) -> bool:
        """Whether it affects more than a stray line, or a stray word in some long documents."""
        of_documents, of_text = self.documents / n_documents, self.size / max(size, 1)
        is_many = of_documents > 0.1 or (of_documents > 0.02 and self.documents >= 5)
        return of_text > 0.5 or (is_many and of_text > 0.005)


@dataclass(frozen=True)
class Detection:
    """A hazard that was found in a corpus."""

    rule: Rule
    severity: str
    claim: Claim
    documents: int
    example: Document | None
    """A document that holds the claim's first example."""


def prepared(subject: Subject, rules: Sequence[Rule]) -> list[tuple[Rule, Hazard]]:
    """Each rule that can apply to the subject, with its hazard."""
    hazards = ((rule, rule.inspect and rule.inspect(subject)) for rule in rules)
    return [(rule, hazard) for rule, hazard in hazards if hazard]


def scan(subject: Subject, rules: Sequence[Rule]) -> Iterator[Detection]:
    """Looks for all the rules' hazards in one pass over the corpus."""
    subject.evaluator.prepare([subject.formula], all_rows=True)
    subject.evaluator.fit(subject.formula)  # once, before the threads start
    evaluator, hazards = subject.evaluator, prepared(subject, rules)

    def reaches(batch: DocumentBatch) -> list[Reach]:
        return [Reach.of(hazard.spot(batch), batch.first_row) for _, hazard in hazards]

    totals = [sum(parts, Reach()) for parts in zip(*subject.over_batches(reaches), strict=True)]
    numbers = sorted({number for reach in totals for number in reach.first})
    by_number = dict(zip(numbers, evaluator.documents(numbers), strict=True))
    for (rule, hazard), reach in zip(hazards, totals, strict=True):
        if not reach.documents and not hazard.is_in_settings:
            continue
        first_holding: dict[str, Document] = {}
        first = [by_number[number] for number in reach.first]
        for document in first:
            for word in hazard.spot(DocumentBatch.of([document])).words.to_pylist():
                first_holding.setdefault(word, document)
        claim = hazard.claim(list(first_holding), reach.clues)
        example = first_holding.get(next(iter(claim.examples), ""), first[0]) if first else None
        extent = evaluator.extent
        if hazard.fails_above is None:
            is_serious = hazard.is_in_settings or reach.is_real_share(extent.documents, extent.size)
        else:
            is_serious = reach.documents > hazard.fails_above * extent.documents
        severity = ERROR if rule.severity == ERROR and is_serious else NOTE
        yield Detection(rule, severity, claim, reach.documents, example)
