"""Says which term each column of an observed matrix is."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from tfidf_explain import arrays
from tfidf_explain.analysis.analyzer import Analyzer
from tfidf_explain.arrays import Ints, Strings
from tfidf_explain.commands.identify.countings import SMALL_BYTES, library_countings
from tfidf_explain.commands.identify.evidence import Interpretation
from tfidf_explain.commands.identify.footprints import terms_by_footprint
from tfidf_explain.commands.identify.rows import Placed, is_numbered
from tfidf_explain.commands.identify.stages import RARE_BITS
from tfidf_explain.counting import hashing
from tfidf_explain.counting.counts import Counts
from tfidf_explain.errors import FormulaError, InputError, MissingExtraError
from tfidf_explain.formula.model import DEFAULTS, TOKENS, VOCABULARY, Formula, read_parameters
from tfidf_explain.formula.values import FitSource
from tfidf_explain.presets.arguments import respelled
from tfidf_explain.read.matrix.model import Axis, ObservedMatrix
from tfidf_explain.weighting.evaluator import Evaluator
from tfidf_explain.weighting.pooling import POOL
from tfidf_explain.weighting.sample import Sample

_TAKEN_AS = "Its columns have no names. They were taken as "
_ROWS_TESTED = 30
_MOST_LABELLINGS = 3


def labellings(
    evaluator: Evaluator,
    placed: Placed,
    vocabulary: Sequence[str] | None,
    expected: Formula,
    fits: Sequence[tuple[FitSource, ...]],
) -> list[Placed]:
    """The matrix with a term for each column, in each way that could be right."""
    matrix, axis = placed.matrix, placed.matrix.column_axis
    labels: Sequence[str] | None = (
        None if axis.labels is None or is_numbered(axis.labels) else axis.labels
    )
    if labels is None and vocabulary is not None:
        labels = _from_vocabulary(matrix, vocabulary)
    elif labels and vocabulary is not None and (strays := set(labels) - {POOL, *vocabulary}):
        raise InputError(
            f"{matrix.name} names its own columns, and the vocabulary lacks {min(strays)!r}.",
            "leave --vocabulary out",
        )
    if labels is None:
        return _guessed(evaluator, placed, expected, fits)
    found = [_labelled(placed, labels, Interpretation())]
    if list(labels) != sorted(labels) and axis.size and matrix.complete:
        found.append(
            _labelled(placed, sorted(labels), Interpretation(RARE_BITS, ("column-labels",)))
        )
    return found


def _labelled(placed: Placed, labels: Sequence[str], interpretation: Interpretation) -> Placed:
    matrix = placed.matrix
    axis = Axis(matrix.column_axis.size, tuple(labels))
    columns = matrix.columns if matrix.complete else matrix.columns % max(len(labels), 1)
    moved = replace(matrix, column_axis=axis, columns=columns)
    return Placed(moved, placed.interpretation.then(interpretation))


def _from_vocabulary(matrix: ObservedMatrix, vocabulary: Sequence[str]) -> Sequence[str]:
    size = matrix.column_axis.size
    if size == len(vocabulary) + 1 and not (matrix.columns == 0).any():
        return (POOL, *vocabulary)  # Keras keeps its first column for no term
    if size == len(vocabulary) or (size is None and _width(matrix) <= len(vocabulary)):
        return vocabulary
    raise InputError(
        f"{matrix.name} has {size or _width(matrix):,} columns, but the vocabulary has "
        f"{len(vocabulary):,} terms.",
        "both must come from the same fit; check too for a header line in the vocabulary",
    )


def _width(matrix: ObservedMatrix) -> int:
    return int(np.abs(matrix.columns).max(initial=0)) + 1


def _guessed(
    evaluator: Evaluator, placed: Placed, expected: Formula, fits: Sequence[tuple[FitSource, ...]]
) -> list[Placed]:
    matrix = placed.matrix
    is_weight = np.nan_to_num(matrix.values) != 0
    rows = np.unique(matrix.rows[is_weight])
    rows = rows[:: len(rows) // _ROWS_TESTED + 1]
    sample = Sample.of_numbers(evaluator, (rows + 1).tolist() or [1])
    tested = np.isin(matrix.rows, rows) & is_weight
    cells = np.searchsorted(rows, matrix.rows[tested]), matrix.columns[tested]
    size, found, sizes = matrix.column_axis.size, list[Placed](), dict[str, int]()
    plausible: list[Formula] = []
    for formula in _countings(evaluator, expected, fits, size):
        try:
            counts = sample.counts(Analyzer.of(formula))
            if (np.bincount(cells[0], minlength=counts.n_rows) > np.diff(counts.offsets) + 1).any():
                continue
            if formula.n_features:
                found += _hashed(evaluator, placed, formula, counts, cells) if not found else []
                continue
            n_terms = sizes[formula.text] = evaluator.vocabulary(formula).size
        except (FormulaError, MissingExtraError):
            continue
        plausible += [formula] * (formula.fit == DEFAULTS["fit"])
        for order, presets, terms in (
            _orders(evaluator, formula) if size in (None, n_terms, n_terms + 1) else ()
        ):
            fits_size = len(terms) == size or (size is None and _width(matrix) <= len(terms))
            if fits_size and _holds(counts, cells[0], arrays.take(terms, cells[1] % len(terms))):
                labels = tuple(terms.to_pylist())
                if all(labels != each.matrix.column_axis.labels for each in found):
                    said = _TAKEN_AS + f"the terms of {formula}, {order}."
                    found.append(
                        _labelled(
                            placed,
                            labels,
                            Interpretation(
                                len(found),
                                assumptions=(said,),
                                counting=formula,
                                column_order=None if presets is None else (order, presets),
                            ),
                        )
                    )
        if len(found) >= (_MOST_LABELLINGS if evaluator.corpus.size <= SMALL_BYTES else 1):
            break
    if found:
        return found
    doubt = _unknown_columns(matrix, sizes)
    for guess in _by_footprint(evaluator, placed, plausible):
        return [Placed(guess.matrix, guess.interpretation.then(Interpretation(doubt=doubt)))]
    raise doubt


def _by_footprint(
    evaluator: Evaluator, placed: Placed, formulas: Sequence[Formula]
) -> Iterator[Placed]:
    """For columns that were pruned, or whose ties fell in no order that we know."""
    matrix = placed.matrix
    by_analyzer = {Analyzer.of(each): each for each in reversed(formulas)}
    unpruned = sorted(by_analyzer.values(), key=formulas.index) if matrix.complete else []
    # A stop list first, as a word that it drops may share its documents with one that it keeps.
    unpruned.sort(key=lambda each: each.stop_words is None or each.stop_words.name != "english")
    is_small = evaluator.corpus.size <= SMALL_BYTES
    for formula in unpruned[: None if is_small else 4]:
        if named := terms_by_footprint(evaluator, matrix, formula):
            columns = np.array(sorted(named))
            moved = replace(
                matrix,
                column_axis=Axis(None, tuple(named[column] for column in columns.tolist())),
                columns=np.searchsorted(columns, matrix.columns),
            )
            said = _TAKEN_AS + f"terms of {formula}, each known by the documents that have it."
            cf = (
                evaluator.vocabulary(formula)
                .term_stats(arrays.strings(moved.column_axis.labels or ()))
                .cf
            )
            order = (
                None
                if [named[c] for c in columns.tolist()] == sorted(named.values())
                else ("in no usual order", ("spark",) * bool((np.diff(cf) <= 0).all()))
            )
            yield Placed(
                moved,
                placed.interpretation.then(
                    Interpretation(assumptions=(said,), counting=formula, column_order=order)
                ),
            )


def _unknown_columns(matrix: ObservedMatrix, sizes: dict[str, int]) -> InputError:
    size = matrix.column_axis.size
    if size in sizes.values() or size is None:
        how = "and in none of the usual orders do its weights fall on each document's own terms"
    else:
        known = " and ".join(f"{name} has {n:,} terms" for name, n in list(sizes.items())[:2])
        how = f"but no usual vocabulary of this corpus has as many ({known or 'all are smaller'})"
    return InputError(
        f"{matrix.name} has {size or _width(matrix):,} columns without names, {how}.",
        "name them with --vocabulary FILE; a stop list, df limits or fitting on other documents "
        "(--fit) would explain another size",
    )


def _countings(
    evaluator: Evaluator, expected: Formula, fits: Sequence[tuple[FitSource, ...]], size: int | None
) -> Iterator[Formula]:
    seen = set()
    for formula in chain([expected], _usual_countings(evaluator, size)):
        sized = respelled(formula, {"n_features": size}) if formula.n_features and size else formula
        for fitted in (sized, *(respelled(sized, {"fit": fit}) for fit in fits)):
            key = tuple(fitted.values(TOKENS, VOCABULARY).values())
            if key not in seen:
                seen.add(key)
                yield fitted


def _usual_countings(evaluator: Evaluator, size: int | None) -> Iterator[Formula]:
    families = sorted(library_countings([]), key=lambda each: (bool(each.formula.stem), each.bits))
    sklearn = families[0].formula
    if evaluator.corpus.size > SMALL_BYTES:
        families = [f for f in families if not f.setting or f.library is families[0].library]
    plain: list[dict[str, object]] = [{}, {"stop_words": "english"}, {"ngram_range": (1, 2)}]
    plain += [{"stop_words": "english", "ngram_range": (1, 2)}]
    limits: list[dict[str, object]] = [{"min_df": n} for n in (2, 3, 5)]
    limits += [{"max_df": share} for share in (0.5, 0.8, 0.9, 0.95)]
    limits += [{"max_features": size}] * bool(size)
    changed = [*plain, *({**some, **limit} for some in plain for limit in limits)]
    changed += [
        {"analyzer": a, "ngram_range": r}
        for a in ("char", "char_wb")
        for r in ((1, 1), (2, 2), (3, 3), (2, 3))
    ]
    yield from (family.formula for family in families)
    yield from (respelled(sklearn, read_parameters(each)) for each in changed)


def _orders(
    evaluator: Evaluator, formula: Formula
) -> Iterator[tuple[str, tuple[str, ...] | None, Strings]]:
    """Each usual order of columns, with the presets that have it; None for a formula's own."""
    vocabulary = evaluator.vocabulary(formula)
    yield "in its own order" if formula.vocabulary else "sorted", None, vocabulary.terms()
    kept = np.flatnonzero(vocabulary.kept)
    terms, cf = arrays.take(vocabulary.statistics.terms, kept), vocabulary.statistics.cf[kept]
    yield "in order of first appearance", (), terms
    alphabetical = arrays.sort_order(terms)

    def by(key: Ints, order: Ints) -> Strings:
        return arrays.take(terms, order[np.argsort(key[order], kind="stable")])

    yield (
        "sorted within the document that first has them, as gensim does",
        ("gensim", "gensim_bm25"),
        by(evaluator.first_documents(formula, terms), alphabetical),
    )
    yield "commonest first, as Spark does", ("spark",), by(-cf, alphabetical)
    for order in (alphabetical[::-1], np.arange(len(terms))):
        after_spare = arrays.concat([arrays.strings([POOL]), by(-cf, order)])
        yield (
            "commonest first after one spare column, as Keras does",
            ("keras", "keras_legacy"),
            after_spare,
        )


def _holds(counts: Counts, rows: Ints, terms: Strings) -> bool:
    columns = arrays.find(terms, counts.terms)
    real = arrays.find(terms, arrays.strings([POOL])) < 0
    return bool(np.isin(arrays.cell_keys(rows, columns)[real], counts.keys()).all())


def _hash_columns(counts: Counts, formula: Formula) -> Ints:
    assert formula.hashing is not None
    return hashing.column_numbers(counts.terms, formula.hashing)[counts.columns]


def _hashed(
    evaluator: Evaluator, placed: Placed, formula: Formula, counts: Counts, cells: tuple[Ints, Ints]
) -> Iterator[Placed]:
    """Each token of a document gets its column's weight."""
    matrix = placed.matrix
    occupied = arrays.cell_keys(counts.rows, _hash_columns(counts, formula))
    if not matrix.complete or not np.isin(arrays.cell_keys(*cells), occupied).all():
        return
    terms = evaluator.listed_terms(formula)
    keys = arrays.cell_keys(matrix.rows, matrix.columns)
    order = np.argsort(keys)

    def listed(first_row: int, block: Counts) -> Ints:
        wanted = arrays.cell_keys(block.rows + first_row, _hash_columns(block, formula))
        source = order[np.minimum(np.searchsorted(keys, wanted, sorter=order), len(keys) - 1)]
        columns = arrays.find(block.terms, terms)[block.columns]
        return np.stack([source, columns])[:, keys[source] == wanted]

    source, columns = np.hstack(list(evaluator.over_counts([Analyzer.of(formula)], listed)))
    by_token = replace(
        matrix,
        column_axis=Axis(None, tuple(terms.to_pylist())),
        rows=matrix.rows[source],
        columns=columns,
        values=matrix.values[source],
        units=matrix.units[source],
    )
    said = _TAKEN_AS + f"the hashed columns of {formula}."
    yield Placed(
        by_token,
        placed.interpretation.then(
            Interpretation(
                0,
                (),
                (said,),
                formula,
                ("as hashes", (formula.origin.preset,) if formula.origin else ()),
            )
        ),
    )
