"""Runs the search that suits what the user has, and gathers what it found."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

from tfidf_explain.commands.identify import stage_findings
from tfidf_explain.commands.identify.accounts import Account
from tfidf_explain.commands.identify.evidence import Evidence, Interpretation
from tfidf_explain.commands.identify.few_values import search_values
from tfidf_explain.commands.identify.given import MOST_VALUES, cells_of
from tfidf_explain.commands.identify.measuring import Measurement
from tfidf_explain.commands.identify.own_tokens import OWN_TOKENS
from tfidf_explain.commands.identify.partial import findings_of
from tfidf_explain.commands.identify.result import (
    ESTABLISHED,
    UNKNOWN,
    Stage,
)
from tfidf_explain.commands.identify.search import Search
from tfidf_explain.commands.identify.spelling import Speller
from tfidf_explain.commands.identify.stages import RARE_BITS
from tfidf_explain.commands.identify.weights import ObservedWeights, WholeMatrix
from tfidf_explain.commands.identify.whole_matrix import search_matrix
from tfidf_explain.compare.match import NONE, Match
from tfidf_explain.formula import variables
from tfidf_explain.formula.model import Formula

_MATCHES, _COMPARED = 4, 40
_RIVAL_BITS = 2 * RARE_BITS


@dataclass(frozen=True)
class SearchResult:
    """The outcome of a search, before any walk to the expected formula."""

    evidence: Evidence
    best: Account | None
    """The answer or, failing that, what is near."""
    matches: tuple[Match, ...]
    stages: dict[str, Stage]
    weighting: Formula | None
    findings: tuple[str, ...]
    speller: Speller | None

    @property
    def match(self) -> Match | None:
        """The formula that gives all the numbers, if one is claimed."""
        return self.matches[0] if self.matches and self.best and self.best.is_claimed else None


def find(
    search: Search, readings: Sequence[Evidence], probed: SearchResult | None = None
) -> SearchResult:
    """`probed` is what the user's function showed on the probe corpus, which tells more apart."""
    first, measured = readings[0], None
    if probed and probed.match and not probed.match.slips:
        search.try_formula(first, probed.match.formula, -RARE_BITS)
    if isinstance(first, WholeMatrix):
        measured = search_matrix(
            search, [each for each in readings if isinstance(each, WholeMatrix)]
        )
        _try_as_some_columns(search, first)
    else:
        search_values(search, readings)
    ranked = search.ranked()
    best = next((each for each in ranked[:1] if each.is_near), None)
    if first.interpretation.doubt and not (
        best and best.is_claimed and best.counted.by_hand is not OWN_TOKENS
    ):
        raise first.interpretation.doubt
    found = _put_together(search, first, best, ranked, measured)
    return _with_probe(found, probed) if probed else found


def _try_as_some_columns(search: Search, evidence: WholeMatrix) -> None:
    """A few columns cut from a matrix show by their norm that the other terms were there."""
    matrix = evidence.matrix
    if (
        search.is_settled()
        or len(matrix.values) > MOST_VALUES
        or not search.is_small
        or not evidence.interpretation.is_plain
    ):
        return
    if 2 * len(matrix.terms) > search.evaluator.vocabulary(search.counted_first).size:
        return
    cells = {cell[:2]: cell for cell in cells_of(matrix)}
    for term, doc in product(matrix.terms.to_pylist(), evidence.sample.numbers):
        cells.setdefault((term, doc), (term, doc, 0.0, matrix.zero_unit))
    said = "It was taken as only some of the columns: the norm shows that there were others."
    taken = evidence.interpretation.then(Interpretation(RARE_BITS, assumptions=(said,)))
    part = Search(search.evaluator, search.expected, search.fits)
    search_values(
        part, [ObservedWeights(search.evaluator, list(cells.values()), taken, are_labels=True)]
    )
    search.add(
        each
        for each in part.ranked()[:_COMPARED]
        if each.is_claimed and any(map(each.formula.uses, variables.OF_VECTOR))
    )


def _put_together(
    search: Search,
    first: Evidence,
    best: Account | None,
    ranked: Sequence[Account],
    measured: Measurement | None,
) -> SearchResult:
    if best is None:
        stages = dict.fromkeys(stage_findings.NAMES, Stage(UNKNOWN))
        if isinstance(first, WholeMatrix):
            stages = stage_findings.of_measurement(first, measured)
        return SearchResult(
            first, None, (), stages, None, findings_of(search, first, None, None, stages), None
        )
    speller, evidence = Speller(search, best), best.counted.evidence
    groups = _rivals(speller, ranked) if best.fit != NONE else [[best]]
    matches = tuple(speller.match(group[0], group) for group in groups)
    formula = matches[0].formula
    open_stages = {
        stage_findings.stage_of(name)
        for other in matches[1:]
        for name in formula.differences(other.formula)
    }
    if best.fit != NONE or best.is_only_damaged:
        measured = Measurement(best.counted) if isinstance(evidence, WholeMatrix) else None
        stages = stage_findings.of_account(best, formula, measured, open_stages)
    elif isinstance(first, WholeMatrix):
        stages = stage_findings.of_measurement(first, measured)
    else:
        stages = dict.fromkeys(stage_findings.NAMES, Stage(UNKNOWN))
    is_own = best.counted.by_hand is OWN_TOKENS
    is_sayable = (
        best.is_claimed and (is_own or not best.counted.by_hand) and len(evidence.values) > 0
    )
    weighting = speller.weighting_of(formula) if is_sayable else None
    findings = (
        ()
        if best.is_claimed and not is_own
        else findings_of(search, evidence, best, weighting or formula, stages)
    )
    return SearchResult(
        evidence, best, () if is_own else matches, stages, weighting, findings, speller
    )


def _with_probe(found: SearchResult, probed: SearchResult) -> SearchResult:
    """A stage that the corpus leaves open is the probe's, if the two do not disagree."""
    if found.match and not (probed.match and found.match.formula == probed.match.formula):
        return found
    if not found.match and (probed.match or not probed.weighting):
        return found
    stages = {
        name: own
        if own.status == ESTABLISHED
        else replace(probed.stages[name], note="from the probe corpus")
        if probed.stages[name].status == ESTABLISHED
        else own
        for name, own in found.stages.items()
    }
    if found.match:
        return replace(found, stages=stages, matches=found.matches[:1])
    return replace(
        found,
        stages=stages,
        weighting=probed.weighting,
        findings=found.findings if found.weighting else probed.findings,
    )


def _rivals(speller: Speller, ranked: Sequence[Account]) -> list[list[Account]]:
    """The accounts that fit as the best does, grouped by the weights that they give elsewhere."""
    best, groups = ranked[0], [[ranked[0]]]
    # A whole matrix leaves no cell to look up: a rival that differs from it is wrong.
    most = 1 if isinstance(speller.evidence, WholeMatrix) or best.counted.by_hand else _MATCHES
    alike = [
        each
        for each in ranked[1:]
        if each.fit == best.fit
        and each.counted.evidence is speller.evidence
        and each.counted.by_hand is best.counted.by_hand
        # Hashing without a collision fits whatever its terms do, which makes it no rival.
        and (best.formula.n_features or not each.formula.n_features)
    ]
    for rival in alike[: _COMPARED * (not best.counted.by_hand)]:
        same = next(
            (each for each in groups if speller.are_alike(each[0].formula, rival.formula)), None
        )
        if same:
            same.append(rival)
        elif len(groups) < most and rival.bits <= best.bits + _RIVAL_BITS and not rival.slips:
            groups.append([rival])
    return groups
