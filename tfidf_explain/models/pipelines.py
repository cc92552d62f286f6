"""Finds the vectorizers inside a scikit-learn model, with the steps that lead to each."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from importlib import import_module
from typing import Any

from sklearn.base import clone
from sklearn.compose import ColumnTransformer
from sklearn.feature_extraction.text import (
    CountVectorizer,
    HashingVectorizer,
    TfidfTransformer,
    TfidfVectorizer,
)
from sklearn.pipeline import FeatureUnion, Pipeline

from tfidf_explain.errors import FormulaError
from tfidf_explain.phrases import counted
from tfidf_explain.presets.preset import not_modelled

# Where a search or another wrapper keeps its models: the fitted ones first, then their templates.
_INNER = (
    *("best_estimator_", "named_estimators_", "calibrated_classifiers_", "estimators_"),
    *("estimator_", "regressor_", "estimators", "estimator", "regressor"),
)
_DEEPEST = 20
_LISTED = 12


class SeveralVectorizers(FormulaError):
    """A model has several vectorizers, and none was picked. `first` is the name of one."""

    first = ""


@dataclass(frozen=True)
class VectorizerInModel:
    """A vectorizer, and its place in a model."""

    path: tuple[str, ...] = ()
    counter: Any = None
    weigher: Any = None
    """The step that weighs: the counter itself, the TfidfTransformer after it, or None."""
    before: tuple[Any, ...] = ()
    after: tuple[Any, ...] = ()
    columns: tuple[Any, ...] = ()
    """The columns of a table that it reads."""
    takes_table: bool = False
    """Whether the first of the steps before it is given a table, and not the texts."""
    notes: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        """Its path, spelled as scikit-learn spells a nested parameter."""
        return "__".join(self.path)


@dataclass(frozen=True)
class Cleaner:
    """The steps before a vectorizer, as one function from texts to what the vectorizer is given."""

    steps: tuple[Any, ...]
    column: Any = None
    """The one column of the table that the first step takes, if it takes a table."""

    def __call__(self, texts: list[Any]) -> list[Any]:
        """Steps are written for a list or for a pandas Series, and do not say which."""
        if self.column is None:
            try:
                return self._run(texts)
            except (AttributeError, TypeError) as error:
                with suppress(ImportError, AttributeError, TypeError):
                    return self._run(_series(texts))
                raise error
        return self._run(_series(texts).to_frame(self.column))

    @property
    def __name__(self) -> str:
        return ", ".join(_called(each) for each in self.steps if not isinstance(each, _Columns))

    def _run(self, data: Any) -> list[Any]:
        for step in self.steps:
            data = step.transform(data)
        return list(data)


@dataclass(frozen=True)
class _Columns:
    """The step by which a ColumnTransformer hands one of its parts a column, or a list of them."""

    key: Any

    def transform(self, table: Any) -> Any:
        return table[self.key]


def vectorizers_in(model: Any) -> list[VectorizerInModel]:
    """Every vectorizer in a model, in its own order."""
    return list(_search(model, VectorizerInModel(), _DEEPEST))


def the_vectorizer(model: Any, pick: str | None) -> VectorizerInModel:
    """The only vectorizer in a model, or the one that `pick` names by a step or by its column."""
    kind, every = type(model).__name__, vectorizers_in(model)
    if not every:
        raise FormulaError(
            f"this {kind} has no TfidfVectorizer, CountVectorizer or HashingVectorizer in it.",
            "give the model that turns the text into numbers",
        )
    chosen = every
    if pick is not None:
        chosen = [each for each in every if each.name == pick]
        chosen = chosen or [each for each in every if f"__{pick}__" in f"__{each.name}__"]
        chosen = chosen or [each for each in every if each.columns == (pick,)]
    if len(chosen) != 1:
        listed = ", ".join(map(_described, every[:_LISTED])) + ", …" * (len(every) > _LISTED)
        unknown = "" if pick is None else f" {pick!r} does not name just one."
        error = SeveralVectorizers(
            f"this {kind} has {counted(len(every), 'vectorizer')}: {listed}.{unknown}",
            f"pick one with a pair, as in (model, {every[0].name!r})",
        )
        error.first = every[0].name
        raise error
    return _finished(chosen[0])


def _search(model: Any, place: VectorizerInModel, depth: int) -> Iterator[VectorizerInModel]:
    if isinstance(model, CountVectorizer | HashingVectorizer):
        yield replace(place, counter=model)
    elif depth:
        for inner, its_place in _parts(model, place):
            yield from _search(inner, its_place, depth - 1)


def _parts(model: Any, place: VectorizerInModel) -> Iterator[tuple[Any, VectorizerInModel]]:
    def named(name: Any) -> VectorizerInModel:
        weight = (getattr(model, "transformer_weights", None) or {}).get(name, 1)
        note = f"The model goes on to multiply these weights by {weight}; that is left out."
        notes = place.notes + (note,) * (weight != 1)
        return replace(place, path=(*place.path, str(name)), notes=notes)

    if isinstance(model, Pipeline):
        for index, (name, step) in enumerate(model.steps):
            before = (*place.before, *_flat(model.steps[:index]))
            after = (*_flat(model.steps[index + 1 :]), *place.after)
            yield step, replace(named(name), before=before, after=after)
    elif isinstance(model, FeatureUnion | ColumnTransformer):
        parts = _first_of(model, ("transformer_list", "transformers_", "transformers"))
        for name, part, *key in parts:
            # A step that follows several parts works on all their columns together.
            joined = replace(named(name), after=(model,) * (len(parts) > 1) + place.after)
            yield part, _reading(joined, key[0]) if key else joined
    elif isinstance(model, Mapping):
        yield from ((part, named(name)) for name, part in model.items())
    elif isinstance(model, list | tuple):
        for index, part in enumerate(model):
            is_named = isinstance(part, tuple) and len(part) == 2 and isinstance(part[0], str)
            yield (part[1], named(part[0])) if is_named else (part, named(index))
    elif hasattr(model, "best_params_") and not hasattr(model, "best_estimator_"):
        note = "The search was not refitted, so its best settings are fitted on this corpus."
        best = clone(model.estimator).set_params(**model.best_params_)
        yield best, replace(place, notes=(*place.notes, note))
    elif (inner := _first_of(model, _INNER)) is not None:
        yield inner, place


def _first_of(model: Any, names: Sequence[str]) -> Any:
    state = getattr(model, "__dict__", {})
    return next((state[name] for name in names if state.get(name) is not None), None)


def _flat(steps: Sequence[tuple[str, Any]]) -> Iterator[Any]:
    for _, step in steps:
        if isinstance(step, Pipeline):
            yield from _flat(step.steps)
        elif step is not None and not isinstance(step, str) and not hasattr(step, "fit_resample"):
            yield step  # a resampler takes no part in transform


def _reading(place: VectorizerInModel, key: Any) -> VectorizerInModel:
    is_list = isinstance(key, list | tuple)
    takes_table = is_list or bool(place.before)
    before = (*place.before, _Columns(key)) if takes_table else ()
    columns = tuple(key) if is_list else (key,)
    return replace(place, before=before, columns=columns, takes_table=takes_table)


def _finished(found: VectorizerInModel) -> VectorizerInModel:
    """With the step that weighs, the column that a first step asks for, and what is left out."""
    weigher = found.counter if isinstance(found.counter, TfidfVectorizer) else None
    after = found.after
    if weigher is None and after and isinstance(after[0], TfidfTransformer):
        weigher, after = after[0], after[1:]
    if any(isinstance(step, TfidfTransformer) for step in after):
        why = (
            f"its input has passed through {_called(weigher or after[0])}, and is not plain counts"
        )
        raise not_modelled("this TfidfTransformer", why)
    if found.before and not found.columns and (asked := _column_asked_by(found.before[0])):
        found = replace(found, columns=(asked,), takes_table=True)
    if found.columns and not (len(found.columns) == 1 and isinstance(found.columns[0], str | int)):
        raise FormulaError(
            f"{found.name} reads several columns, and a document is one text.",
            "give that vectorizer alone, with the texts that it receives as the corpus",
        )
    later = [
        _called(step)
        for step in after
        if not hasattr(step, "predict") and not isinstance(step, FeatureUnion | ColumnTransformer)
    ]
    note = f"These are the weights of {found.name}, before {', '.join(later)}."
    return replace(found, weigher=weigher, after=after, notes=found.notes + (note,) * bool(later))


def _column_asked_by(step: Any) -> str | None:
    """For a step such as `lambda table: table["text"]`, found by handing it a stand-in."""
    asked = []

    class Table:
        def __getitem__(self, key: Any) -> Any:
            asked.append(key)
            raise KeyError(key)

    with suppress(Exception):
        step.transform(Table())
    return asked[0] if asked and isinstance(asked[0], str) else None


def _series(texts: list[Any]) -> Any:
    return import_module("pandas").Series(texts)


def _called(step: Any) -> str:
    function = getattr(step, "func", None)
    return str(getattr(function, "__name__", type(step).__name__)).strip("<>")


def _described(found: VectorizerInModel) -> str:
    column = "".join(f" of column {each!r}" for each in found.columns[:1])
    return f"{found.name} ({type(found.counter).__name__}{column})"
