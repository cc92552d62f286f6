"""How to make one side give the other's numbers: by its own arguments, or else with code."""

from __future__ import annotations

import itertools
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from tfidf_explain.analysis.analyzer import Analyzer
from tfidf_explain.compare.proof import hybrid
from tfidf_explain.formula.model import PARAMETERS, TOKENS, WEIGHTING, Formula
from tfidf_explain.formula.spelling import spell
from tfidf_explain.formula.values import is_opaque
from tfidf_explain.presets.arguments import (
    Setting,
    build,
    copies_from,
    in_own_words,
    library_of,
    limits_from,
    spell_setting,
    with_defaults,
)
from tfidf_explain.presets.preset import Preset
from tfidf_explain.weighting.alignment import Tolerance
from tfidf_explain.weighting.evaluator import Evaluator
from tfidf_explain.weighting.sample import Sample
from tfidf_explain.weighting.stages import Weighting

FIX_DOCUMENTS = 100
"""How many documents a fix is tried on, so that it does not fit by luck."""
_COMBINATIONS_TRIED = 600
_BEYOND_PREPARING = {"n_features", "n_docs", "unseen"}  # no change to the input brings these about


@dataclass(frozen=True)
class Fix:
    """What makes `side` give the numbers of `target`. With no formula and no code, nothing does."""

    library: str
    side: Formula
    target: Formula
    formula: Formula | None = None
    """A formula that gave the target's numbers on every document tried."""
    arguments: str | None = None
    """The library's arguments that change."""
    provided: tuple[str, ...] = ()
    """Parameters that the user must also match outside the library: tokens, or what is fitted."""
    code: str | None = None
    no_switch: tuple[str, ...] = ()
    documents_tried: int = 0


def fixes(a: Formula, b: Formula, causes: Collection[str], evidence: Sample) -> tuple[Fix, ...]:
    """For each side that is a library, B first."""
    if not causes:
        return ()
    found = [_fix(side, target, causes, evidence) for side, target in ((b, a), (a, b))]
    real = [fix for fix in found if fix]
    complete = [fix for fix in real if fix.arguments and not fix.provided]
    return tuple(complete or real)


def _fix(side: Formula, target: Formula, causes: Collection[str], evidence: Sample) -> Fix | None:
    preset = library_of(side)
    if preset is None or side.origin is None:
        return None
    evaluator = evidence.evaluator
    aim = _without_idle_limit(target, side, evaluator)
    lacking = tuple(
        name for name in causes if not any(w.has_switch for w in in_own_words(side, target, name))
    )
    fix = Fix(preset.library, side, target, no_switch=lacking)
    if any(map(is_opaque, (target.idf, target.vocabulary))) or not evaluator.vocabulary(aim).size:
        return fix
    given = {name: v for name, v in side.origin.arguments.items() if name in preset.arguments}
    arguments = _matching_weighting(preset, _matching_counts(preset, given, aim), aim, evidence)
    nearest = arguments is not None and build(preset, arguments)
    provided: list[str] = []
    if nearest:
        provided = _still_needed(nearest, aim, evidence)
    is_data = evaluator.corpus.is_counts or not isinstance(evidence.documents[0].content, str)
    code = None
    can_be_coded = not is_data and evidence.matrix(aim).is_finite
    if preset.recipe and can_be_coded and (not nearest or set(provided) - {"fit"}):
        code = preset.recipe(_with_own_tokens(aim, side, evaluator))
    if code or not nearest or not _BEYOND_PREPARING.isdisjoint(provided):
        return Fix(preset.library, side, target, code=code, no_switch=lacking)
    assert arguments is not None
    now = {name: argument.default for name, argument in preset.arguments.items()} | given
    changed = {name: v for name, v in arguments.items() if spell(v) != spell(now[name])}
    formula = nearest.replace(**hybrid(nearest, aim, provided).values())
    if "fit" not in provided and (side.fit != formula.fit or side.origin.model is not None):
        provided.append("fit")
    return Fix(
        preset.library,
        side,
        target,
        formula=formula,
        arguments=spell_setting(changed) or None,
        provided=tuple(provided),
        documents_tried=len(evidence.documents),
    )


def _without_idle_limit(target: Formula, side: Formula, evaluator: Evaluator) -> Formula:
    """A cap on the vocabulary that neither side reaches is not worth anyone's typing."""
    sizes = [
        (f.max_features, len(evaluator.vocabulary(f).statistics.terms)) for f in (target, side)
    ]
    if all(cap is None or cap >= max(size for _, size in sizes) for cap, _ in sizes):
        return target.replace(max_features=side.max_features, rank_by=side.rank_by, ties=side.ties)
    return target


def _counting_differences(formula: Formula, target: Formula) -> list[str]:
    return [name for name in formula.differences(target) if PARAMETERS[name].stage != WEIGHTING]


def _matching_counts(preset: Preset, given: Setting, target: Formula) -> Setting:
    """Takes each setting that brings the tokens and the vocabulary nearer to the target's."""
    settings = [each for switch in preset.switches for each in with_defaults(preset, switch)]
    start = build(preset, given) or preset.default
    distance = len(_counting_differences(start, target))
    for setting in (*copies_from(preset, target), *limits_from(preset, target), *settings):
        tried = distance and build(preset, {**given, **setting})
        if tried and len(_counting_differences(tried, target)) < distance:
            given, distance = {**given, **setting}, len(_counting_differences(tried, target))
    return given


def _matching_weighting(
    preset: Preset, given: Setting, target: Formula, evidence: Sample
) -> Setting | None:
    """The settings most like the target that give its numbers on its own counts. They need not be
    the same on paper: a log base, or a document's length, cancels in a norm."""
    start = build(preset, given) or preset.default
    groups = [
        settings
        for settings in (with_defaults(preset, switch) for switch in preset.switches)
        if any(
            (tried := build(preset, setting)) and _weighs_otherwise(tried, preset.default)
            for setting in settings[1:4]
        )
    ]
    constants = {
        name: value
        for setting in copies_from(preset, target)
        for name, value in setting.items()
        if PARAMETERS[str(preset.arguments[name].copies)].stage == WEIGHTING
        and build(preset, setting)
    }
    candidates = []
    for combination in itertools.islice(itertools.product(*groups), _COMBINATIONS_TRIED):
        switched = {**given, **{name: v for setting in combination for name, v in setting.items()}}
        for arguments in ({**switched, **constants}, switched):
            if formula := build(preset, arguments):
                rank = (len(formula.differences(target)), len(formula.differences(start)))
                candidates.append((rank, arguments, formula))
                break
    wanted = evidence.weigh(target)
    for _, arguments, formula in sorted(candidates, key=lambda candidate: candidate[0]):
        tried = target.replace(**formula.values(WEIGHTING))
        if tried.uses("avg_l2"):
            weights = evidence.weigh(tried).weight
        else:
            weights = Weighting(tried, wanted.rows).weight
        tolerance = _tolerance(tried, target)
        if not tolerance.differ(weights, wanted.weight)[wanted.rows.listed].any():
            return arguments
    return None


def _weighs_otherwise(formula: Formula, other: Formula) -> bool:
    return formula.values(WEIGHTING) != other.values(WEIGHTING)


def _tolerance(formula: Formula, target: Formula) -> Tolerance:
    """No argument turns a library's float32 into float64, so that much may remain."""
    return Tolerance().for_float32("float32" in (formula.dtype, target.dtype))


def _still_needed(nearest: Formula, target: Formula, evidence: Sample) -> list[str]:
    """The differences in tokens and vocabulary that no argument removed, if they matter here."""
    remaining = _counting_differences(nearest, target)
    wanted, tolerance = evidence.matrix(target), _tolerance(nearest, target)
    for name in reversed(remaining):
        rest = [other for other in remaining if other != name]
        if tolerance.same_matrix(evidence.matrix(hybrid(nearest, target, rest)), wanted):
            remaining = rest
    return remaining


def _with_own_tokens(target: Formula, side: Formula, evaluator: Evaluator) -> Formula:
    """The library's own tokenizer makes for shorter code, where it counts this corpus alike."""
    if any(map(is_opaque, side.values(TOKENS).values())):
        return target
    ours, theirs = (evaluator.statistics(Analyzer.of(f).unhashed) for f in (side, target))
    alike = ours.terms.equals(theirs.terms) and np.array_equal(
        [ours.df, ours.cf], [theirs.df, theirs.cf]
    )
    return target.replace(**side.values(TOKENS)) if alike else target
