"""Ways of counting a corpus: each library's own, plain code's, and changes to them."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

from tfidf_explain.commands.identify.stages import RARE_BITS, Option, stages
from tfidf_explain.formula.model import TOKENS, VOCABULARY, WEIGHTING, Formula, read_parameters
from tfidf_explain.formula.values import Cut
from tfidf_explain.presets import all_presets, find_preset
from tfidf_explain.presets.arguments import Setting, build
from tfidf_explain.presets.preset import Preset, Switch

SMALL_BYTES = 1 << 20
"""Up to this size a pass over the corpus costs next to nothing, and everything is tried."""
CHANGE_BITS = 3.0
"""The cost of changing one setting, before the choice of its new value."""

_LETTER = r"[^\W\d_]"
_PUNCTUATION = r"!-/:-@\[-`{-~"  # string.punctuation


def stripping(marks: str) -> dict[str, str]:
    """`word.strip(marks)` after a split at white space. `marks` goes inside a character class."""
    return {"token_pattern": rf"[^\s{marks}](?:\S*[^\s{marks}])?"}


def deleting(pattern: str) -> dict[str, str]:
    """A split at white space, after deleting whatever the pattern matches."""
    return {"delete_pattern": pattern, "token_pattern": r"\S+"}


def _matching(*patterns: str | Cut) -> list[dict[str, Any]]:
    return [{"token_pattern": pattern} for pattern in patterns]


PLAIN_TOKENIZERS: list[dict[str, Any]] = [
    *_matching(r"\S+", r"\w+", "[a-z]+"),
    deleting(f"[{_PUNCTUATION}]"),
    stripping(_PUNCTUATION),
    deleting(r"[^\w\s]"),
    *_matching("[a-z0-9]+", rf"(?<!\S){_LETTER}+(?!\S)", "[a-z']+", r"[\w']+", f"{_LETTER}+"),
    *_matching(r"\w+|[^\w\s]", r"(?a)\w+", r"\b[a-z]+\b", r"[^\W_]+", rf"\b{_LETTER}+\b"),
    *map(deleting, [r"[^a-z\s]", r"[^a-z0-9\s]", rf"[\d{_PUNCTUATION}]", r"\d", r"[^\w\s]|_"]),
    *_matching(rf"[^\s{_PUNCTUATION}]+", r"(?<!\S)[^\W_]+(?!\S)", "[a-z0-9']+", r"[\w-]+"),
    *_matching(r"\w+(?:'\w+)?", "[a-z]+(?:'[a-z]+)?", r"\w+(?:-\w+)*", r"\w+(?:[-']\w+)*"),
    *_matching(r"[\w'-]+", r"[^\W\d]+", r"(?a)\b\w\w+\b", r"[a-z]\w*", Cut.WORDS, "[^ ]+"),
    *_matching(rf"(?<!\S)[{_PUNCTUATION}]*({_LETTER}+)[{_PUNCTUATION}]*(?!\S)"),
]
"""How people cut text for themselves, the commonest first, for lower-cased text."""


@dataclass(frozen=True, eq=False)
class Variant:
    """One of a library's usual weightings."""

    arguments: Setting
    formula: Formula
    bits: float

    @cached_property
    def options(self) -> tuple[Option, Option, Option]:
        """Its tf, idf and norm."""
        return stages().of(self.formula)


@dataclass(frozen=True, eq=False)
class Counting:
    """The tokens and vocabulary of a formula, with the library whose own they are, if any."""

    base: Formula
    bits: float
    library: Preset | None = None
    setting: Setting = field(default_factory=dict)
    """The library's arguments that choose them."""
    changes: Mapping[str, Any] = field(default_factory=dict)
    choices: int = 0
    """How many settings had to be chosen to fit."""

    @cached_property
    def formula(self) -> Formula:
        """A formula that counts this way."""
        return self.base.replace(**self.changes) if self.changes else self.base

    def changed(self, bits: float, **written: Any) -> Counting:
        """With some parameters set, as formula text writes them."""
        changes = {**self.changes, **read_parameters(written)}
        choices = self.choices + bool(bits)
        return Counting(self.base, self.bits + bits, self.library, self.setting, changes, choices)


def ranked(
    name: str, values: Iterable[Any], **details: Any
) -> Iterator[tuple[float, dict[str, Any]]]:
    """Changes of one parameter to each of these values, with their costs."""
    for place, value in enumerate(dict.fromkeys(values), 1):
        yield CHANGE_BITS + math.log2(place), {name: value, **details}


def counting_of(formula: Formula, bits: float) -> Counting:
    """Any formula's tokens and vocabulary, as a change to its own preset's."""
    preset = find_preset(formula.origin.preset if formula.origin else "sklearn")
    values, usual = formula.values(TOKENS, VOCABULARY), preset.default.values()
    changes = {name: value for name, value in values.items() if value != usual[name]}
    return Counting(preset.default, bits, preset, {}, changes)


def plain_countings(tokenizers: Iterable[dict[str, Any]] = PLAIN_TOKENIZERS) -> Iterator[Counting]:
    """Each tokenizer on lower-cased text and, at one bit more, with the case kept."""
    for place, written in enumerate(tokenizers, 1):
        plain = Counting(Formula(), math.log2(place), choices=place > 2)
        yield plain.changed(0, **written)
        cased = {
            n: v.replace("a-z", "A-Za-z") if isinstance(v, str) else v for n, v in written.items()
        }
        yield plain.changed(1, lowercase=False, **cased)


def library_countings(favoured: Iterable[str]) -> Iterator[Counting]:
    """Each preset's own tokens, and its usual switches for them.

    scikit-learn, the books and the `favoured` presets are likely. Any other library costs more than
    a plain formula, so it is the answer only where its quirks are in the numbers.
    """
    books = [name for name, preset in all_presets().items() if preset.is_book]
    costs = {name: RARE_BITS + math.log2(place) / 2 for place, name in enumerate(all_presets(), 1)}
    costs |= {name: 1 + math.log2(place) for place, name in enumerate(books, 1)}
    costs |= dict.fromkeys(["sklearn", *favoured], 0.5)
    for name, bits in costs.items():
        yield from (
            Counting(formula, bits + more, find_preset(name), setting, choices=bool(more))
            for more, setting, formula in _token_settings(name)
        )


@cache
def _token_settings(name: str) -> list[tuple[float, Setting, Formula]]:
    preset = find_preset(name)
    switches = list(map(_settings_of, _switches(name, False)))
    settings = [(0.0, {}), *(each for switch in switches for each in switch[1:])]
    if len(switches) == 2:  # few enough to try together
        settings += [(a + b, {**x, **y}) for a, x in switches[0][1:] for b, y in switches[1][1:]]
    if preset.default.values(TOKENS) == Formula(lowercase=False).values(TOKENS):
        settings.append((1.0, {"lowercase": True}))  # for a library that is given tokens
    built = ((bits, setting, build(preset, setting)) for bits, setting in settings)
    return [(bits, setting, formula) for bits, setting, formula in built if formula]


def variants_under(counting: Counting) -> list[Variant]:
    """The weightings that go with a way of counting, if it is a library's."""
    if counting.library is None:
        return []
    if counting.base.values(WEIGHTING) != counting.library.default.values(WEIGHTING):
        return _only(counting.base)  # an old version has its own tokens and weights
    return _variants(counting.library.name)


@cache
def _only(formula: Formula) -> list[Variant]:
    return [Variant({}, formula, 0)]


@cache
def _variants(name: str) -> list[Variant]:
    preset, choices = find_preset(name), list(map(_settings_of, _switches(name, True)))
    for argument, definition in preset.arguments.items():
        if definition.copies == "pivot":  # any value will do, since it is solved for
            choices.append([(0.0, {}), (RARE_BITS, {argument: 1.0})])
    variants = []
    for combination in itertools.product(*choices):
        arguments = {key: value for _, setting in combination for key, value in setting.items()}
        if formula := build(preset, arguments):
            variants.append(Variant(arguments, formula, sum(bits for bits, _ in combination)))
    return sorted(variants, key=lambda variant: variant.bits)


def rebuilt(counting: Counting, variant: Variant) -> Formula | None:
    """A library's formula with both sets of arguments. None if it refuses them together."""
    assert counting.library is not None
    return build(counting.library, {**variant.arguments, **counting.setting})


def _settings_of(switch: Switch) -> list[tuple[float, Setting]]:
    """The default, and each setting at one cost, with ties going to the one listed first."""
    bits = CHANGE_BITS + math.log2(len(switch))
    return [(0.0, {}), *((bits + place / 100, setting) for place, setting in enumerate(switch))]


@cache
def _switches(name: str, of_weighting: bool) -> list[Switch]:
    preset = find_preset(name)

    def weighs(switch: Switch) -> bool:
        formulas = (build(preset, setting) for setting in switch)
        usual = preset.default.values(WEIGHTING), preset.default.values(TOKENS)
        return any(
            not f or (f.values(WEIGHTING) != usual[0] and f.values(TOKENS) == usual[1])
            for f in formulas
        )

    return [switch for switch in preset.switches if weighs(switch) == of_weighting]
