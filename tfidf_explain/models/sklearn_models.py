"""A live scikit-learn model as a formula, and the running of it."""

from __future__ import annotations

import copy
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import sklearn
from scipy import sparse
from sklearn.feature_extraction.text import HashingVectorizer, TfidfVectorizer

from tfidf_explain import arrays
from tfidf_explain.counting import hashing
from tfidf_explain.errors import FormulaError
from tfidf_explain.formula.expression import Expression
from tfidf_explain.formula.model import Formula
from tfidf_explain.formula.values import Callback, Documents, StoredIdf, TermList
from tfidf_explain.models.pipelines import Cleaner, VectorizerInModel, the_vectorizer
from tfidf_explain.models.recovery import recover
from tfidf_explain.models.runner import Output, Runner, as_fitted, require_text, with_origin
from tfidf_explain.presets import find_preset
from tfidf_explain.presets.preset import Preset, not_modelled
from tfidf_explain.presets.sklearn import WEIGHTING_SWITCHES
from tfidf_explain.read.corpus.documents import contents_of
from tfidf_explain.weighting.evaluator import Evaluator
from tfidf_explain.weighting.matrix import Matrix
from tfidf_explain.weighting.sample import Sample

_SWITCHES = sorted(WEIGHTING_SWITCHES.keys() - {"binary"})
_COUNTS_ALONE = {"use_idf": False, "norm": None}
_ANALYSIS_METHODS = (
    *("build_analyzer", "build_preprocessor", "build_tokenizer", "get_stop_words", "decode"),
    *("_word_ngrams", "_char_ngrams", "_char_wb_ngrams"),
)
_FITTED_ON = 200
_LOST_IDF = (
    "its transform applies no idf, although use_idf is True. It was pickled by a scikit-learn "
    "older than 1.5, which kept the idf in _idf_diag; the installed one looks for idf_, and skips "
    "the step when that is missing. The numbers here are the ones it now gives. Fit it again, or "
    "set idf_ to the diagonal of _idf_diag"
)


@dataclass(frozen=True, eq=False)
class SklearnRunner(Runner):
    """Runs a vectorizer with the steps around it. One that is not fitted is copied and fitted."""

    found: VectorizerInModel
    is_fitted: bool
    fits_on_all: bool = False
    """Whether to fit on the whole corpus, where a sample of it would show as much of a class."""

    package = "scikit-learn"

    @classmethod
    def of_arguments(cls, arguments: Mapping[str, Any]) -> SklearnRunner:
        """The runner of a real TfidfVectorizer with these arguments."""
        dtype = np.dtype(arguments.get("dtype", "float64")).type
        vectorizer = TfidfVectorizer(**{**arguments, "dtype": dtype})
        return cls(
            VectorizerInModel(counter=vectorizer, weigher=vectorizer), False, fits_on_all=True
        )

    @property
    def library(self) -> str:
        """The installed library and its version."""
        return f"scikit-learn {sklearn.__version__}"

    def outputs(self, formula: Formula, sample: Sample) -> Iterator[Output]:
        """Its `transform`, and if it has to be fitted its `fit_transform` too."""
        evaluator, contents = sample.evaluator, _contents(sample)
        if self.is_fitted or self.fits_on_all:
            yield (
                sample,
                _by_column(sample, formula),
                self.transformer(evaluator, formula)(contents),
            )
            return
        training = Sample.spread(evaluator, _FITTED_ON, sample.numbers)
        on_sample = formula.replace(fit=(Documents(_contents(training)),))
        try:
            fitted, weights = self._fit(evaluator, _contents(training))
        except ValueError:  # its df limits may need more documents
            yield from replace(self, fits_on_all=True).outputs(formula, sample)
            return
        yield training, _by_column(training, on_sample), fitted._as_matrix(weights)
        yield (
            sample,
            _by_column(sample, on_sample),
            fitted.transformer(evaluator, formula)(contents),
        )

    def transformer(self, evaluator: Evaluator, formula: Formula) -> Callable[[list[Any]], Matrix]:
        """Its `transform`, once it is fitted on whatever the formula is fitted on."""
        if not self.is_fitted:
            batches = (batch for source in formula.fit for batch in evaluator.batches(source))
            contents = (each for batch in batches for each in contents_of(batch, list))
            return self._fit(evaluator, contents)[0].transformer(evaluator, formula)
        terms = self._terms()

        def transform(contents: list[Any]) -> Matrix:
            data = self._cleaned(contents)
            for step in self._steps():
                data = step.transform(data)
            return self._as_matrix(data, terms)

        return transform

    def _steps(self) -> list[Any]:
        counter, weigher = self.found.counter, self.found.weigher
        return [counter] if weigher is None or weigher is counter else [counter, weigher]

    def _cleaned(self, contents: Iterable[Any]) -> Any:
        cleaner = _cleaner(self.found)
        return cleaner.on_each(list(contents)) if cleaner else contents

    def _fit(self, evaluator: Evaluator, contents: Iterable[Any]) -> tuple[SklearnRunner, Any]:
        # Not a deep copy: that would copy the user's tokenizer too, with any model behind it.
        counter, *rest = steps = list(map(copy.copy, self._steps()))
        if evaluator.extent.has_tokens and not self.found.before:
            counter.preprocessor = counter.preprocessor or list
            counter.tokenizer = counter.tokenizer or list
        data = self._cleaned(contents)
        for step in steps:
            data = step.fit_transform(data)
        weigher = rest[0] if rest else self.found.weigher and counter
        return SklearnRunner(replace(self.found, counter=counter, weigher=weigher), True), data

    def _terms(self) -> arrays.Strings | None:
        columns = getattr(self.found.counter, "vocabulary_", None)
        return columns and arrays.strings(sorted(columns, key=columns.__getitem__))

    def _as_matrix(self, output: Any, terms: arrays.Strings | None = None) -> Matrix:
        result, terms = sparse.csr_array(output), terms or self._terms()
        columns: Any = result.indices
        if terms is None:  # a hashed column is called by its number
            numbers, columns = np.unique(columns, return_inverse=True)
            terms = arrays.strings(list(map(str, numbers.tolist())))
        elif result.shape[1] != len(terms):
            raise ValueError("the columns that it returns are not its vocabulary's")
        values = result.data if result.dtype.kind == "f" else result.data.astype(np.float64)
        return Matrix(terms, result.indptr, columns, values)


def formula_of(model: Any, pick: str | None) -> Formula:
    """The formula of the vectorizer in a model, with its vocabulary and idf if it is fitted."""
    found = the_vectorizer(model, pick)
    counter, weigher = found.counter, found.weigher
    # A fixed vocabulary gives an unfitted vectorizer a vocabulary_ too, but no weigher.
    fitted: Any = weigher if weigher is not counter else getattr(counter, "_tfidf", None)
    has_weights = hasattr(fitted, "n_features_in_") or hasattr(fitted, "idf_")
    is_fitted = has_weights or (weigher is None and hasattr(counter, "vocabulary_"))
    try:
        switches = {name: getattr(weigher, name) for name in _SWITCHES} if weigher else None
        if has_weights:
            # The fitted step has its own copy of the switches, and set_params does not reach it.
            switches = {name: getattr(fitted, name) for name in _SWITCHES} | {"use_idf": True}
        is_hashing = isinstance(counter, HashingVectorizer)
        formula = (_from_hashing if is_hashing else _from_settings)(counter, switches)
        if is_fitted and not is_hashing:
            columns = counter.vocabulary_
            terms = require_text(sorted(columns, key=columns.__getitem__), counter)
            formula = formula.replace(vocabulary=TermList(terms, stored=True))
    except AttributeError as error:
        raise not_modelled("this vectorizer", f"it is incomplete ({error})") from None
    formula, runner = formula.replace(cleaner=_cleaner(found)), SklearnRunner(found, is_fitted)
    formula = with_origin(formula, column=next(iter(found.columns), None))
    assert formula.origin is not None
    if not is_fitted:
        notes = formula.origin.notes + found.notes
        return with_origin(
            formula, text=formula.text, values=formula.values(), notes=notes, runner=runner
        )
    idf = getattr(fitted, "idf_", None)
    if has_weights:
        formula = formula.replace(idf=idf if idf is None else _stored_idf(formula, counter, fitted))
    formula = as_fitted(formula, model, runner, (*found.notes, *_on_recovery(formula)))
    is_lost = has_weights and idf is None and fitted.use_idf
    name = f"<fitted {type(model).__name__}{f': {pick}' if pick else ''}>"
    return with_origin(formula, text=name, fault=_LOST_IDF if is_lost else None)


def _contents(sample: Sample) -> list[Any]:
    return [d.content if isinstance(d.content, str) else list(d.content) for d in sample.documents]


def _by_column(sample: Sample, formula: Formula) -> Matrix:
    """Our weights as scikit-learn lists them: under hashing, once for each column."""
    if formula.hashing is None:
        return sample.matrix(formula)
    weighting = sample.weigh(formula)
    counts, member = weighting.rows.counts, weighting.rows.member
    names, column = hashing.columns_of(counts.terms, formula.hashing)
    offsets = arrays.offsets_of(member)[counts.offsets]
    return Matrix(names, offsets, column[counts.columns[member]], weighting.weight[member])


def _cleaner(found: VectorizerInModel) -> Callback | None:
    cleaner = Cleaner(found.before, found.columns[0] if found.takes_table else None)
    return Callback(cleaner, takes_list=True) if found.before else None


def _stored_idf(formula: Formula, counter: Any, fitted: Any) -> StoredIdf:
    idf, least_df = np.asarray(fitted.idf_), None
    if formula.hashing:
        least_df = 0 if np.mean(idf == idf.max()) > 0.5 else None  # most columns were never used
    elif isinstance(counter.min_df, int) and counter.max_features is counter.vocabulary is None:
        least_df = counter.min_df
    n_docs, df = recover(idf, fitted.smooth_idf, least_df) or (None, None)
    terms = formula.hashing or formula.vocabulary
    assert isinstance(formula.idf, Expression) and terms is not None
    return StoredIdf(terms, idf - 1, formula.idf, n_docs, df)


def _on_recovery(formula: Formula) -> Iterator[str]:
    if isinstance(formula.idf, StoredIdf) and formula.idf.n_docs:
        yield (
            f"A fitted model stores only its idf. N = {formula.idf.n_docs:,} is the smallest "
            "number of training documents that makes every df a whole number."
        )


def _from_settings(counter: Any, switches: Mapping[str, Any] | None) -> Formula:
    """The formula of a counter and, unless `switches` is None, of the step that weighs."""
    preset = find_preset("sklearn")
    given = _arguments(preset, counter, skipping=_SWITCHES) | dict(switches or _COUNTS_ALONE)
    dtype = np.dtype(counter.dtype)
    given["binary"] = given["binary"] or dtype.kind == "b"
    if dtype.kind != "f":
        # Integer counts are weighed in float64. Only the order of a tie at max_features shows them.
        is_ranked_as_integers = given["max_features"] and not isinstance(counter, TfidfVectorizer)
        dtype = np.dtype("int64" if is_ranked_as_integers else "float64")
    return preset.formula(_changed(preset, given | {"dtype": dtype.name}))


def _from_hashing(hasher: Any, switches: Mapping[str, Any] | None) -> Formula:
    """The same for a HashingVectorizer, whose own norm comes before the step that weighs."""
    preset, dtype = find_preset("sklearn_hashing"), np.dtype(hasher.dtype)
    given = _arguments(preset, hasher) | {"dtype": dtype.name if dtype.kind == "f" else "float64"}
    formula = preset.formula(
        _changed(preset, given | {"binary": hasher.binary or dtype.kind == "b"})
    )
    if switches is None:
        return formula
    if switches["sublinear_tf"] and (formula.norm or formula.hash_sign == "alternate"):
        raise FormulaError(
            "sublinear_tf is not modelled after this HashingVectorizer: it takes the logarithm of "
            "values that are already normalised or negative, and not of counts.",
            "give the HashingVectorizer norm=None and alternate_sign=False",
        )
    second = find_preset("sklearn").formula({**switches, "binary": not formula.uses("count")})
    formula = formula.replace(tf=second.tf, idf=second.idf, idf_offset=second.idf_offset)
    # A second norm undoes the first.
    return (
        formula.replace(norm=second.norm) if second.norm else formula.replace(norm_before_idf=True)
    )


def _arguments(preset: Preset, counter: Any, skipping: Collection[str] = ()) -> dict[str, Any]:
    given = {name: getattr(counter, name) for name in preset.arguments if name not in skipping}
    if _overrides(counter, _ANALYSIS_METHODS):
        given["analyzer"] = counter.build_analyzer()
    return given


def _changed(preset: Preset, given: Mapping[str, Any]) -> dict[str, Any]:
    """Those arguments that differ from the defaults."""
    literal = {name: v if callable(v) else _as_literal(v) for name, v in given.items()}
    return {
        name: value
        for name, value in literal.items()
        if type(value) is not type(default := preset.arguments[name].default) or value != default
    }


def _overrides(step: Any, methods: tuple[str, ...]) -> bool:
    """Whether the object, or a class of the user's, replaces one of scikit-learn's methods."""
    own = (each for each in type(step).__mro__ if not each.__module__.startswith("sklearn."))
    return any(name in getattr(owner, "__dict__", ()) for owner in (step, *own) for name in methods)


def _as_literal(value: Any) -> Any:
    """NumPy's values and other collections as plain Python, which formula text can say."""
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, Mapping):
        return {_as_literal(key): _as_literal(item) for key, item in value.items()}
    if isinstance(value, set | frozenset):
        return sorted(map(_as_literal, value), key=str)
    if isinstance(value, Collection) and not isinstance(value, str):
        return (tuple if isinstance(value, tuple) else list)(map(_as_literal, value))
    return value
