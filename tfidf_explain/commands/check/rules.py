"""Every name that a finding can have, and the choice among the hazards."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from tfidf_explain.errors import InputError, suggest
from tfidf_explain.hazards.rule import ERROR, Rule
from tfidf_explain.hazards.scan import HAZARDS

PARITY = Rule(
    "parity",
    ERROR,
    "Two sides that should agree do not.",
    "--same A B and --matrix FILE compare every cell. The default tolerance lets float32 rounding "
    "through and little else. With --queries FILE, --same compares only the order of each "
    "query's best documents. A failure names the parameters that cause it.",
    "Run the diff command that the finding prints: it shows how to make one side match the other.",
)
DRIFT = Rule(
    "drift",
    ERROR,
    "The weights are not those of the baseline.",
    "--baseline FILE compares the weights with a record that --update wrote. A failure says "
    "whether the corpus, the formula or the library moved. If one of them moved and the weights "
    "did not, that is a note.",
    "If the change is meant, record it with --update and commit the baseline.",
)
MODEL_FAULT = Rule(
    "model-fault",
    ERROR,
    "A live or saved model does not follow its own settings.",
    "The model is asked for its own numbers on a sample of the corpus. A pickle from an "
    "older scikit-learn, for one, can lose its idf without a word.",
    "Fit the model again with the installed scikit-learn.",
)
NOTHING_COMPARED = Rule(
    "nothing-compared",
    ERROR,
    "A check had nothing to compare.",
    "With only zeros on both sides, or no query that matches, a check could "
    "never fail, so it does not pass.",
    "Make sure that this is the right corpus and column, and that the formula keeps some terms.",
)
_BY_NAME = {each.name: each for each in (*HAZARDS, PARITY, DRIFT, MODEL_FAULT, NOTHING_COMPARED)}
_ALL = "all"


@dataclass(frozen=True)
class Rules:
    """The rules to list, or one to explain."""

    rules: tuple[Rule, ...]
    in_detail: bool = False


def rules(name: str | None) -> Rules:
    """Every rule, or the named one in detail."""
    return Rules(tuple(_BY_NAME.values())) if name is None else Rules((_named(name),), True)


def chosen(select: Sequence[str] | None, ignore: Sequence[str]) -> tuple[Rule, ...]:
    """The hazard rules that are selected and not ignored."""
    wanted = set(HAZARDS if select is None else _hazards(select)) - _hazards(ignore)
    if not wanted:
        raise InputError(
            "no rule is left to check, and a check of nothing does not pass.",
            "tfidf-explain rules lists them",
        )
    return tuple(each for each in HAZARDS if each in wanted)


def _hazards(lists: Sequence[str]) -> set[Rule]:
    names = [name for each in lists for name in each.replace(",", " ").split()]
    found = [_named(name) for name in names if name != _ALL]
    for each in found:
        if each not in HAZARDS:
            raise InputError(
                f"{each.name} is not a hazard, so it cannot be selected or ignored.",
                f"tfidf-explain rules {each.name} says when it applies",
            )
    return set(HAZARDS if _ALL in names else found)


def _named(name: str) -> Rule:
    if name not in _BY_NAME:
        raise InputError(f"there is no rule called {name}.", suggest(name, _BY_NAME))
    return _BY_NAME[name]
