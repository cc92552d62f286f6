"""Says of the tokens, the tf, the idf and the norm, each by itself, what is established."""

from __future__ import annotations

from collections.abc import Collection, Iterator

import numpy as np

from tfidf_explain.arrays import Floats
from tfidf_explain.commands.identify.accounts import Account
from tfidf_explain.commands.identify.measuring import AGREEING, Measurement
from tfidf_explain.commands.identify.own_tokens import OWN_TOKENS
from tfidf_explain.commands.identify.result import ESTABLISHED, UNKNOWN, Point, Stage
from tfidf_explain.commands.identify.stages import IDF, PARAMETERS_OF, TF, stages
from tfidf_explain.commands.identify.tokens import what_happened
from tfidf_explain.commands.identify.weights import ObservedWeights, WholeMatrix
from tfidf_explain.formula.expression import Expression
from tfidf_explain.formula.model import DEFAULTS, TOKENS, VOCABULARY, Formula
from tfidf_explain.formula.notation import Notation, literal
from tfidf_explain.formula.spelling import describe

NAMES = ("tokens", "tf", "idf", "norm")
_POINTS = 12
_LEAST_RATIOS = 2
"""A stage that was chosen from a list is established by more ratios than that one choice."""


def name_of(formula: Formula, stage: str) -> str:
    """One stage of a formula in few characters, with the base of its logarithm."""
    if stage == "tokens":
        values = formula.values(TOKENS, VOCABULARY)
        named = [
            n for n, v in values.items() if n in ("lowercase", "token_pattern") or v != DEFAULTS[n]
        ]
        return ", ".join(
            f"{name}={describe(name, values[name])}"
            for name in named
            if not name.endswith(("given_tokens", "unseen"))
        )
    expression = getattr(formula, stage)
    if not isinstance(expression, Expression):
        return describe(stage, expression)
    constants = {
        name: literal(getattr(formula, name)) for name in ("k1", "b", "delta", "pivot", "slope")
    }
    text = Notation(formula.log_base, constants).write(expression)
    if stage == "tf" and formula.boost != 1:
        return f"{literal(formula.boost)} × ({text})"
    return text + f" + {literal(formula.idf_offset)}" * (stage == "idf" and formula.idf_offset != 0)


def stage_of(parameter: str) -> str:
    """The stage that a parameter belongs to. The log base is counted with the idf."""
    named = (name for name, own in zip(NAMES[1:], PARAMETERS_OF, strict=True) if parameter in own)
    return next(named, "idf" if parameter in ("log_base", "n_docs", "fit") else "tokens")


def of_account(
    account: Account, formula: Formula, measured: Measurement | None, open_stages: Collection[str]
) -> dict[str, Stage]:
    """The stages of an account that fits. Those in which a rival fits as well are `open_stages`."""
    evidence, found = account.counted.evidence, {}
    unknown = set(NAMES if account.is_thin and account.fit != "none" else open_stages)
    if isinstance(evidence, ObservedWeights) and evidence.is_idf.all():
        unknown |= {"tf", "norm", *([] if len(evidence.values) else ["idf"])}
    notes = dict.fromkeys(NAMES, "")
    if measured:
        for name, values, why in (
            ("tf", measured.count, "no term is repeated in a document"),
            ("idf", measured.df, "every term has the same df"),
        ):
            if len(np.unique(values[measured.cells])) < 2:
                unknown.add(name)
                notes[name] = why
    for name in NAMES:
        points = _points(measured, name, formula) if measured else ()
        found[name] = Stage(
            UNKNOWN if name in unknown else ESTABLISHED, name_of(formula, name), points, notes[name]
        )
    if isinstance(evidence, WholeMatrix):
        is_own = account.counted.by_hand is OWN_TOKENS
        found["tokens"] = _tokens(evidence, None if is_own else formula)
    return found


def of_measurement(evidence: WholeMatrix, measured: Measurement | None) -> dict[str, Stage]:
    """What can be said of each stage of a matrix that no formula gives as a whole."""
    chain = measured.counted.countings[0].formula if measured and measured.has_the_tokens else None
    found = {"tokens": _tokens(evidence, chain), **dict.fromkeys(NAMES[1:], Stage(UNKNOWN))}
    if measured is None or not len(measured.cells):
        return found
    if measured.idf_follows_df:
        for stage, name in ((TF, "tf"), (IDF, "idf")):
            found[name] = _curve(measured, stage, name)
    else:
        note = "terms with the same df have different idfs, so it is no function of df here"
        found |= {"tf": _tf_beside_any_idf(measured), "idf": Stage(UNKNOWN, note=note)}
    return found | {"norm": _norm(evidence, found["tf"])}


def _tokens(evidence: WholeMatrix, chain: Formula | None) -> Stage:
    words = [
        word for document in evidence.sample.documents for word in document.text.split()[:1000]
    ]
    note = ", ".join(what_happened(words, evidence.matrix.terms[:100_000].to_pylist()))
    return (
        Stage(ESTABLISHED, name_of(chain, "tokens"), (), note)
        if chain
        else Stage(UNKNOWN, note=note)
    )


def _points(measured: Measurement, name: str, formula: Formula | None = None) -> tuple[Point, ...]:
    if name == "idf":
        return tuple(Point(df, value) for df, (value, _) in measured.idf_curve.items())[:_POINTS]
    if name == "tf":
        steps, curve = measured.tf_steps, {1: 1.0}
        for cell in np.argsort(measured.count[steps.left], kind="stable").tolist():
            low = int(measured.count[steps.right[cell]])
            high = int(measured.count[steps.left[cell]])
            if low in curve:
                curve.setdefault(high, curve[low] * float(steps.ratio[cell]))
        return tuple(map(Point, curve, curve.values()))[:_POINTS]
    if name != "norm" or formula is None:
        return ()
    evidence = measured.counted.evidence
    assert isinstance(evidence, ObservedWeights)
    raw = evidence.weigh(formula, measured.counted)[0].raw
    rows, first = np.unique(measured.row[measured.cells], return_index=True)
    factors = (raw / measured.value)[measured.cells[first]].tolist()
    return tuple(map(Point, (evidence.sample.numbers[row] for row in rows.tolist()), factors))[
        :_POINTS
    ]


def _curve(measured: Measurement, stage: int, name: str) -> Stage:
    steps, points = measured.steps(stage), _points(measured, name)
    options = measured.agreeing(stage, stages().listed[stage]) if len(steps) else []
    if not options:
        return Stage(UNKNOWN, None, points, "no short expression fits" * bool(len(steps)))
    is_sure = len(np.unique(steps.ratio.round(6))) >= _LEAST_RATIOS or (
        len(steps) > 1 and not options[0].bits
    )
    note = f"up to a factor{' for each document' * (stage == TF)}"
    return Stage(
        ESTABLISHED if is_sure else UNKNOWN, name_of(options[0].formula, name), points, note
    )


def _tf_beside_any_idf(measured: Measurement) -> Stage:
    """With tf divided out, a term is left the same in every row; or, under a norm, two terms are
    left in the same ratio."""
    column = measured.counted.rows.counts.columns
    options = sorted(stages().listed[TF], key=lambda option: option.bits)
    tfs = [each.tf for each in measured.counted.weigh((options,))[0]]
    alone = measured.neighbours([column], measured.row, measured.value, measured.error)

    def under_norm(tf: Floats) -> float:
        pairs = measured.neighbours(
            [measured.row], measured.df * len(column) + column, measured.value / tf, measured.error
        )
        _, votes, share = pairs.by_vote([column])
        return share if (votes - 1).sum() >= _LEAST_RATIOS else 0

    for share_of, note in (
        (alone.share_agreeing, ""),
        (under_norm, "up to a factor for each document"),
    ):
        shares = [share_of(tf) for tf in tfs] if len(alone) else [0]
        best = [
            option
            for option, share in zip(options, shares, strict=False)
            if share == max(shares) >= AGREEING
        ]
        if best:
            repeats = (measured.count[alone.left] != measured.count[alone.right]).sum()
            is_sure = len(alone) >= _LEAST_RATIOS and repeats > 0
            return Stage(
                ESTABLISHED if is_sure else UNKNOWN, name_of(best[0].formula, "tf"), (), note
            )
    return Stage(UNKNOWN)


def _norm(evidence: WholeMatrix, tf: Stage) -> Stage:
    """A row's length needs no other stage to be known."""
    for name, power in (("l2", 2), ("l1", 1)):
        sizes, slack = (
            np.bincount(evidence.rows, x)
            for x in (evidence.sizes**power, 2 * evidence.single_allowance)
        )
        if (
            np.count_nonzero(sizes) >= _LEAST_RATIOS
            and (np.abs(sizes - 1) <= slack)[sizes > 0].mean() >= AGREEING
        ):
            return Stage(ESTABLISHED, name)
    return Stage(tf.status, "none") if tf.name and not tf.note else Stage(UNKNOWN)


def sentences(found: dict[str, Stage]) -> Iterator[str]:
    """What is known of the weighting, for a matrix that no formula gives as a whole."""
    known = [
        f"{name} is {stage.name}"
        if stage.status == ESTABLISHED
        else f"{name} is consistent with {stage.name}"
        for name, stage in found.items()
        if stage.name and name != "tokens"
    ]
    if known:
        yield f"The {'; the '.join(known)}."
    if "no function" in found["idf"].note:
        comes = "comes" if found["tf"].status == ESTABLISHED else "may come"
        yield f"The idf is no function of df. It {comes} from other documents or other terms."
