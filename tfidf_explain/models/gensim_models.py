"""A live gensim TfidfModel, with its dictionary, as a formula."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from gensim import matutils, utils  # type: ignore[import-untyped]
from gensim.models.tfidfmodel import TfidfModel, df2idf  # type: ignore[import-untyped]

from tfidf_explain.errors import FormulaError
from tfidf_explain.formula.expression import Expression
from tfidf_explain.formula.model import Formula
from tfidf_explain.formula.values import StoredCounts, StoredIdf, TermList
from tfidf_explain.models.live import gensim_pair
from tfidf_explain.models.runner import (
    Output,
    Runner,
    as_fitted,
    counted,
    matrix_from_rows,
    require_text,
)
from tfidf_explain.presets import find_preset
from tfidf_explain.presets.preset import not_modelled
from tfidf_explain.weighting.sample import Sample

_TFS: dict[str, Callable[[Any], Any]] = {
    "count": lambda count: count,
    "1": np.sign,
    "sqrt(count)": np.sqrt,
    "1 + ln(count)": lambda count: 1 + np.log(count),
    "1 + log2(count)": lambda count: 1 + np.log2(count),
    "1 + log10(count)": lambda count: 1 + np.log10(count),
    "ln(1 + count)": np.log1p,
    "log2(1 + count)": lambda count: np.log2(1 + count),
    "count / length": lambda count: count / count.sum(),
    "count / max_count": lambda count: count / count.max(),
}
_TOKENS = (
    "gensim takes tokens, so any text is split at white space with its case kept. Give lists of "
    "tokens, or custom(model, lowercase=True) and the like, for another way."
)


@dataclass(frozen=True, eq=False)
class GensimRunner(Runner):
    """Runs a TfidfModel on bags of words."""

    model: Any
    ids: Mapping[str, int]

    package = "gensim"
    takes_tokens = True

    def outputs(self, formula: Formula, sample: Sample) -> Iterator[Output]:
        """`model[bow]` for each document."""
        rows = []
        for counts in counted(formula, sample):
            terms = {self.ids[term]: term for term in counts if term in self.ids}
            bag = sorted((number, counts[term]) for number, term in terms.items())
            rows.append(
                {terms[number]: weight for number, weight in self.model[bag]} if bag else {}
            )
        yield sample, sample.matrix(formula), matrix_from_rows(rows)


def formula_of(given: Any) -> Formula:
    """The formula of a model and its dictionary, or of a model that has its own `id2word`."""
    model, words = gensim_pair(given) or (given, getattr(given, "id2word", None))
    if not isinstance(model, TfidfModel):
        raise FormulaError(
            f"of gensim's objects, a formula is a TfidfModel, not {type(model).__name__}.",
            "give (model, dictionary), or formula text such as gensim_bm25",
        )
    if model.idfs is None:
        raise FormulaError(
            "this TfidfModel was built on no documents, so it has no idf.",
            "to fit it on the corpus, write it as text, as in \"gensim(smartirs='ltc')\"",
        )
    if words is None:
        raise FormulaError(
            "this TfidfModel knows its terms only by number.",
            "give it with its Dictionary, as the pair (model, dictionary)",
        )
    ids = dict(zip(require_text(words.values(), model), words.keys(), strict=True))
    terms = tuple(term for term, number in ids.items() if model.dfs.get(number))
    df = np.array([model.dfs[ids[term]] for term in terms], np.int64)
    formula = _from_settings(model).replace(fit=(StoredCounts.of(model.num_docs, terms, df),))
    if not model.smartirs and model.wglobal is not df2idf:
        assert isinstance(formula.idf, Expression)
        values = np.array([model.idfs[ids[term]] for term in terms], np.float64)
        formula = formula.replace(idf=StoredIdf(TermList(terms, stored=True), values, formula.idf))
    notes = [_TOKENS]
    if getattr(words, "num_docs", None) == model.num_docs and words.dfs != model.dfs:
        notes.append(
            "The dictionary's df are not the model's. If it was filtered after the model was "
            "built, its terms were renumbered, and now get other terms' idf."
        )
    return as_fitted(formula, model, GensimRunner(model, ids), notes)


def _from_settings(model: Any) -> Formula:
    arguments = {} if model.pivot is None else {"pivot": model.pivot, "slope": model.slope}
    if model.smartirs:
        return find_preset("gensim").formula({"smartirs": "".join(model.smartirs), **arguments})
    if model.normalize in (False, utils.identity):  # a first use turns the switch into a function
        arguments["normalize"] = False
    elif model.normalize not in (True, matutils.unitvec):
        raise not_modelled("this TfidfModel's normalize", "it is a function of your own")
    return find_preset("gensim").formula(arguments).custom(tf=_tf_of(model.wlocal))


def _tf_of(wlocal: Callable[[Any], Any]) -> str:
    counts = np.array([1, 2, 3, 7, 50])
    try:
        theirs = wlocal(counts.copy())
        return next(text for text, tf in _TFS.items() if np.allclose(theirs, tf(counts), 1e-12, 0))
    except Exception:
        why = f"on an array of counts it gives none of {', '.join(_TFS)}"
        raise not_modelled("this TfidfModel's wlocal", why) from None
