"""The rule for text that was not prepared in the way that a vocabulary's terms were."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from tfidf_explain import arrays
from tfidf_explain.analysis.stemmers import stems_of
from tfidf_explain.analysis.transforms import without_accents
from tfidf_explain.formula.values import STEMMERS, Source
from tfidf_explain.hazards.rule import ERROR, Claim, Hazard, quoted, rule
from tfidf_explain.hazards.subject import DocumentBatch, Hits, Subject, kept

_SAME_STEPS = "Give these texts and the vocabulary the same steps, in the same order."
_TERMS_TRIED = 2_000
_LEAST_TERMS = 3
_LEAST_SHARE = 0.2  # of the unseen terms; the rest may simply be new
_LEFTOVERS = 0.1  # a stemmer changes a few of its own stems again
_NEARLY_STEMS = 0.25  # stemmers of one language agree on most words


@dataclass(frozen=True)
class _Preparation:
    """A step that one side may have had and the other not."""

    done: str
    parameter: str
    value: Any
    apply: Callable[[Sequence[str]], list[str]]

    def changes(self, words: Sequence[str]) -> dict[str, str]:
        return {old: new for old, new in zip(words, self.apply(words), strict=True) if old != new}

    def share_changed(self, words: Sequence[str]) -> float:
        some = words[:: len(words) // _TERMS_TRIED + 1]
        return len(self.changes(some)) / max(len(some), 1)


@rule(
    "vocabulary-mismatch",
    ERROR,
    "The text was not prepared as the vocabulary was.",
    "A model that was fitted on stemmed, lower-cased or unaccented text does not know the same "
    "words in their plain form, and drops them without a word. Nor can lower-cased text ever "
    "match a vocabulary in capitals.",
    _SAME_STEPS,
)
def vocabulary_mismatch(subject: Subject) -> Hazard | None:
    """Finds a step that would bring the corpus's unseen terms into a vocabulary made elsewhere."""
    formula = subject.formula
    is_made_here = Source.CORPUS in formula.fit and not formula.vocabulary
    if is_made_here or formula.n_features or subject.counts_characters:
        return None
    commonest = np.argsort(-subject.statistics.df, kind="stable")
    served = _words(arrays.take(subject.statistics.terms, commonest))
    known = _words(kept(subject.vocabulary.statistics.terms, subject.vocabulary.kept))
    unseen = set(served).difference(known)
    best, most = None, 0
    for step, is_reversed in _candidates(served, known) if unseen else ():
        raw, prepared = (known, served) if is_reversed else (served[:_TERMS_TRIED], known)
        changes, targets = step.changes(raw), set(prepared)
        pairs = {
            old: new
            for old, new in changes.items()
            if new in targets and (new if is_reversed else old) in unseen
        }
        # Where the formula takes the step itself, no text could ever match these terms.
        is_certain = is_reversed and bool(subject.analyzer.value(step.parameter))
        is_shown = len(pairs) >= max(
            _LEAST_TERMS,
            _LEAST_SHARE * len(set(raw[:_TERMS_TRIED]) - targets),
            len(targets.intersection(changes)) / _LEFTOVERS,
        )
        if len(pairs) > most and (is_certain or is_shown):
            best, most = (step, pairs, is_reversed, is_certain), len(pairs)
    return _hazard(subject, served, unseen, *best) if best else None


def _words(terms: arrays.Strings) -> list[str]:
    return [term for term in terms.to_pylist() if " " not in term]


def _candidates(served: list[str], known: list[str]) -> Iterator[tuple[_Preparation, bool]]:
    """Each step that leaves one side nearly as it is, and whether that side is the corpus."""
    import Stemmer

    steps = [
        _Preparation("lower-cased", "lowercase", True, lambda words: [w.lower() for w in words]),
        _Preparation(
            "stripped of accents", "strip_accents", "unicode", lambda w: [*map(without_accents, w)]
        ),
    ]
    languages = [f"snowball:{x}" for x in Stemmer.algorithms() if x not in ("english", "porter")]
    for prepared, is_reversed in ((known, False), (served, True)):
        # Most English stemmers are slow to import, so a quick one says whether to try them.
        is_like_stems = _stemming("snowball").share_changed(prepared) <= _NEARLY_STEMS
        for step in (*steps, *map(_stemming, [*[*STEMMERS] * is_like_stems, *languages])):
            if step.share_changed(prepared) <= _LEFTOVERS:
                yield step, is_reversed


def _stemming(name: str) -> _Preparation:
    return _Preparation(
        "stemmed", "stem", name, lambda words: stems_of(arrays.strings(words), name).to_pylist()
    )


def _hazard(
    subject: Subject,
    served: list[str],
    unseen: set[str],
    step: _Preparation,
    pairs: dict[str, str],
    is_reversed: bool,
    is_certain: bool,
) -> Hazard:
    setting, [(old, new), *_] = f"{step.parameter}={step.value!r}", pairs.items()
    source = "the vocabulary was" if subject.has_given_vocabulary else "the training texts were"
    parameters: dict[str, Any] = {}
    if is_reversed:
        lost = list(dict.fromkeys(pairs.values()))
        message = (
            f"these texts are {step.done} and {source} not: they have {quoted([new])} "
            f"where the vocabulary has {quoted([old])}."
        )
        fix = f"Leave that step out, or make the vocabulary from text that is {step.done} too."
        if is_certain:
            parameters[step.parameter] = False if step.parameter == "lowercase" else None
    else:
        known = set(_words(subject.vocabulary.terms()))
        lost = [word for word, to in step.changes(served).items() if word in unseen and to in known]
        message = (
            f"these texts were not {step.done} as {source}: {setting} brings {len(lost):,} of "
            f"their {len(unseen):,} unseen words into the vocabulary, {quoted([old])} as "
            f"{quoted([new])} for one."
        )
        fix = f"Have them {step.done} in the same way before the model sees them."
        parameters[step.parameter] = step.value
    claim = Claim(message, lost, fix, parameters)
    return Hazard(partial(_spot, subject, arrays.strings(lost)), lambda *_: claim, is_certain)


def _spot(subject: Subject, lost: arrays.Strings, batch: DocumentBatch) -> Hits:
    counts = batch.counts(subject.analyzer)
    sizes = arrays.byte_lengths(counts.terms) * (arrays.find(counts.terms, lost) >= 0)
    size = int((sizes[counts.columns] * counts.counts).sum())
    return replace(batch.in_terms(subject.analyzer, lost), size=size)
