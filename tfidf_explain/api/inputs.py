"""Turns what a caller passes into a corpus, an evaluator, formulas and matrices."""

from __future__ import annotations

import dataclasses
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, TypedDict

import numpy as np

from tfidf_explain.counting.loaded import LoadedCorpus
from tfidf_explain.counting.stored import StoredCorpus
from tfidf_explain.counting.workers import Progress, Workers
from tfidf_explain.errors import FormulaError, InputError
from tfidf_explain.formula.model import Formula
from tfidf_explain.formula.values import Documents, FitSource, StoredCounts, fit_path
from tfidf_explain.models.live import formula_of, is_model
from tfidf_explain.models.saved import is_saved_model, load_formula
from tfidf_explain.presets.parsing import parse_formula
from tfidf_explain.read.corpus.model import Corpus
from tfidf_explain.read.corpus.opening import open_corpus
from tfidf_explain.read.options import ReadOptions
from tfidf_explain.weighting.evaluator import Evaluator

if TYPE_CHECKING:
    from tfidf_explain.read.matrix import ObservedMatrix
    from tfidf_explain.read.matrix.functions import MatrixFunction


CorpusLike: TypeAlias = str | os.PathLike[str] | Corpus | Iterable[str] | Iterable[Iterable[str]]
Terms: TypeAlias = str | Iterable[str] | None
Docs: TypeAlias = int | str | Iterable[int | str] | None
FormulaLike: TypeAlias = Any
"""Formula text, a Formula, a live model, or the path of a saved one."""


class Options(TypedDict, total=False):
    """Keywords that every function takes. Each is the flag of the same name."""

    text: str | Iterable[str] | None
    """The documents themselves, where the corpus is None."""
    input_format: str | None
    column: str | int | Sequence[str | int] | None
    id_column: str | int | None
    no_header: bool
    quotes: str | None
    split: str | None
    encoding: str | None
    keep_blank: bool
    trust_pickle: bool
    jobs: int | None
    scheduler: Any
    """A Dask client or cluster, or the address of a scheduler."""
    block_size: int | None
    progress: Progress


@contextmanager
def evaluating(
    corpus: CorpusLike | None, options: Options, formulas: Iterable[object] = ()
) -> Iterator[Evaluator]:
    """An evaluator of the corpus, read and counted as the options say. Of a table, it takes the
    column that a model among the `formulas` reads, unless the options name one."""
    given: dict[str, Any] = dict(options)
    if unknown := given.keys() - Options.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")

    def of(kind: Any) -> dict[str, Any]:
        return {
            each.name: given[each.name] for each in dataclasses.fields(kind) if each.name in given
        }

    with ExitStack() as stack:
        stack.enter_context(np.errstate(all="ignore"))  # inf and NaN are results like any other
        client = None
        if given.get("scheduler") is not None:
            from tfidf_explain.counting.cluster import connected

            client = stack.enter_context(connected(given["scheduler"]))
        workers = Workers(**of(Workers), client=client)
        reading = ReadOptions(**of(ReadOptions))
        texts = several(given.get("text"))
        if isinstance(corpus, LoadedCorpus):
            corpus.require_as_loaded(reading)
        if corpus is not None and not texts and not reading.column:
            corpus = _with_models_column(corpus, reading, formulas)
        yield evaluator_of(_open(corpus, texts, reading), workers)


def _with_models_column(
    corpus: CorpusLike, options: ReadOptions, formulas: Iterable[object]
) -> CorpusLike:
    origins = (each.origin for each in formulas if isinstance(each, Formula) and each.origin)
    columns = [*dict.fromkeys(each.column for each in origins if each.column is not None)]
    is_read_once = isinstance(corpus, str | os.PathLike) and not os.path.isfile(corpus)  # noqa: PTH113
    if not columns or (is_read_once and not options.input_format):
        return corpus
    corpus = list(corpus) if isinstance(corpus, Iterator) else corpus
    wanted = columns[0] if isinstance(columns[0], str) else columns[0] + 1
    if isinstance(corpus, LoadedCorpus):
        if not corpus.options.column and corpus.column not in ((), (str(wanted),)):
            raise InputError(
                f"the model reads the column {wanted!r}, and {corpus.name} was loaded without one.",
                "give load() the column to read",
            )
        if corpus.options.column or not corpus.column:
            return corpus
    try:
        table = open_corpus(corpus, dataclasses.replace(options, column=(str(wanted),)))
    except InputError:
        texts = open_corpus(corpus, options)
        if texts.column:  # a table, but without that column
            raise
        return texts
    if len(columns) > 1:
        raise InputError(
            f"one model reads the column {columns[0]!r}, and another {columns[1]!r}.",
            "give --column the one to compare them on",
        )
    return table


def _open(corpus: CorpusLike | None, texts: list[str], options: ReadOptions) -> Corpus:
    if (corpus is None) == (not texts):
        raise InputError("give either a corpus or --text TEXT.")
    if corpus is not None:
        return open_corpus(corpus, options)
    return dataclasses.replace(
        open_corpus(texts, options), name="the texts given", texts=tuple(texts)
    )


def evaluator_of(corpus: Corpus, workers: Workers | None = None) -> Evaluator:
    """An evaluator that can open the documents which a formula's `fit` names."""
    return Evaluator(corpus, workers or Workers(), partial(_open_fit, corpus))


def _open_fit(corpus: Corpus, source: FitSource) -> Corpus:
    """A file is read with the corpus's own options, if it is of the same kind."""
    if isinstance(source, StoredCounts):
        return StoredCorpus.of(source)
    if isinstance(source, Documents):
        return open_corpus(source.items)
    assert isinstance(source, str)
    if source == "-":
        raise InputError("fit cannot read standard input.", "give it a file")
    options = dataclasses.replace(corpus.options, id_column=None)
    is_alike = Path(source).suffixes[-1:] == Path(corpus.path or source).suffixes[-1:]
    if not is_alike:
        options = ReadOptions(encoding=options.encoding, keep_blank=options.keep_blank)
    try:
        return open_corpus(fit_path(source), options)
    except InputError as error:
        hint = error.hint
        if not is_alike and "--" in hint and "--encoding" not in hint:
            hint = "save it in the corpus's format, as the flags for reading describe the corpus"
        raise InputError(f"fit: {error.message}", hint) from None


def several(value: Any) -> list[Any]:
    """One item, or any number of them, as a list."""
    if value is None:
        return []
    is_one = isinstance(value, str | os.PathLike) or is_model(value)
    return list(value) if isinstance(value, Iterable) and not is_one else [value]


def as_formula(formula: FormulaLike, options: Options) -> Formula:
    """The formula that a text, a saved model or a live model stands for."""
    if isinstance(formula, Formula):
        return formula
    if isinstance(formula, str | os.PathLike):
        text = os.fspath(formula)
        if is_saved_model(text):
            return load_formula(text, options.get("trust_pickle", False))
        return parse_formula(text)
    if not is_model(formula):
        raise FormulaError(
            "a formula is text or a model of scikit-learn, gensim, rank_bm25 or bm25s, "
            f"not {type(formula).__name__}."
        )
    return formula_of(formula)


def as_matrix(matrix: Any, options: Options) -> ObservedMatrix | MatrixFunction:
    """The matrix in a file or in memory, or the function that returns one."""
    from tfidf_explain.read import matrix as observed
    from tfidf_explain.read.matrix.functions import MatrixFunction

    if isinstance(matrix, str | os.PathLike):
        return observed.read_matrix(matrix, options.get("encoding"))
    return MatrixFunction(matrix) if callable(matrix) else observed.matrix_from(matrix)


def as_side(side: Any, options: Options) -> Formula | ObservedMatrix | MatrixFunction:
    """A side of a comparison: a formula or a matrix."""
    return as_formula(side, options) if is_formula(side) else as_matrix(side, options)


def is_formula(side: Any) -> bool:
    """Whether a side of a comparison is a formula. Text that looks like a path is a matrix."""
    if isinstance(side, str | os.PathLike):
        text = os.fspath(side)
        is_path = isinstance(side, os.PathLike) or re.search(r"[./\\]|^-$", text)
        is_call = "(" in text and not os.path.exists(text)  # noqa: PTH110 - this never raises
        return is_saved_model(text) or is_call or not is_path
    return isinstance(side, Formula) or is_model(side)


def as_vocabulary(vocabulary: Any, options: Options) -> tuple[str, ...] | None:
    """A matrix's terms in column order, from a file, a list or a mapping to columns."""
    if vocabulary is None:
        return None
    if isinstance(vocabulary, str | os.PathLike):
        from tfidf_explain.read.matrix import read_vocabulary

        return read_vocabulary(vocabulary, options.get("encoding"))
    terms = list(vocabulary)
    if isinstance(vocabulary, Mapping):
        terms.sort(key=vocabulary.__getitem__)
    if not terms or not all(isinstance(term, str) for term in terms):
        raise InputError("a vocabulary is a file, a list of terms or a dict of term to column.")
    return tuple(map(str, terms))
