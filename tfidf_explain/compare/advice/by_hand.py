"""NumPy code that weighs scikit-learn's counts in any way, where no argument can."""

from __future__ import annotations

import re

from tfidf_explain.formula import variables
from tfidf_explain.formula.expression import Expression
from tfidf_explain.formula.model import DEFAULTS, Formula
from tfidf_explain.formula.notation import NumPyCode, literal, text_of

_LIMITS = ("vocabulary", "min_df", "max_df", "max_features")
_PLAIN_NORMS = (None, "l1", "l2")

# In an order in which each needs only those above it. All have one value for each cell.
_DEFINITIONS = {
    "row": "X.tocoo().row",
    "count": "X.data",
    "N": "X.shape[0]",
    "df": "np.bincount(X.indices)[X.indices]",
    "cf": "np.bincount(X.indices, count)[X.indices]",
    "largest_df": "df.max()",
    "doc_max_df": "np.array([df[row == r].max(initial=0) for r in range(X.shape[0])])[row]",
    "length": "np.bincount(row, count)[row]",
    "distinct": "np.bincount(row)[row].astype(float)",
    "max_count": "X.max(axis=1).toarray().ravel()[row]",
    "mean_count": "np.bincount(row, count)[row] / distinct",
    "widths": "np.array([len(t) + 1 for t in vectorizer.get_feature_names_out()])[X.indices]",
    "characters": "np.bincount(row, count * widths)[row]",
    "avg_length": "count.sum() / N",
    "avg_distinct": "len(count) / N",
    "avg_distinct_unpruned": "len(count) / N",
    "avg_characters": "(count * widths).sum() / N",
}
_OF_VECTOR = {
    "l1": "np.bincount(row, np.abs({0}))[row]",
    "l2": "np.sqrt(np.bincount(row, {0} ** 2))[row]",
    "nonzero": "np.bincount(row, np.abs({0}) > 1e-12)[row]",
    "avg_l2": "np.sqrt(np.bincount(row, {0} ** 2)).sum() / X.shape[0]",
}


def from_counts(target: Formula) -> list[str] | None:
    """Lines that take a CountVectorizer called `vectorizer` to the formula's weights in `X`."""
    if target.fit != DEFAULTS["fit"] or target.stored_length == "one_byte_norm":
        return None
    is_limited = any(getattr(target, name) != DEFAULTS[name] for name in _LIMITS)
    if is_limited and (not target.count_empty_documents or target.uses("avg_distinct_unpruned")):
        return None  # these need the counts before pruning
    if target.uses("mean_idf") and (target.vocabulary or target.uses("doc_max_df")):
        return None  # not a mean over the matrix's cells
    constants = {name: literal(getattr(target, name)) for name in variables.CONSTANTS}
    code = NumPyCode(target.log_base, constants)
    tf = code.write(target.tf)
    if target.tf.names.isdisjoint(variables.OF_CELL | variables.OF_DOCUMENT):
        tf = f"np.full(len(count), {tf}, float)"
    steps = [f"tf = {tf}" if target.boost == 1 else f"tf = {literal(target.boost)} * ({tf})"]
    steps += [*_idf_steps(target, code), "X.data = tf * idf" if target.idf else "X.data = tf * 1.0"]
    norm = text_of(target.norm) if target.norm else None
    if target.norm and (target.norm_before_idf or norm not in _PLAIN_NORMS):
        vector = "tf" if target.norm_before_idf else "X.data"
        used = sorted(target.norm.names & _OF_VECTOR.keys())
        steps += [f"{name} = {_OF_VECTOR[name].format(vector)}" for name in used]
        steps += [f"norm = {code.write(target.norm)}", "X.data /= np.where(norm == 0, 1, norm)"]
    elif norm:
        steps.append(f"X = normalize(X, norm={norm!r})")
    definitions = dict(_DEFINITIONS)
    if not target.count_empty_documents:
        definitions["N"] = "np.count_nonzero(np.diff(X.indptr))"
    if target.stored_length == "one_byte":
        definitions["length"] += (
            "\nexcess = np.maximum(length - 24, 0)  # the length as stored in one byte"
            "\nlength -= excess % 2.0 ** np.maximum(np.frexp(excess)[1] - 4, 0)"
        )
    for name, definition in reversed(definitions.items()):
        if any(re.search(rf"(?<![\w.]){name}\b", step) for step in steps):
            steps.insert(0, f"{name} = {definition}")
    return ["X = vectorizer.fit_transform(documents).astype(float)", *steps]


def _idf_steps(target: Formula, code: NumPyCode) -> list[str]:
    if not isinstance(target.idf, Expression):
        return []
    offset = f" + {literal(target.idf_offset)}" if target.idf_offset else ""
    steps = [f"idf = {code.write(target.idf)}{offset}"]
    if target.uses("mean_idf"):
        steps.append("mean_idf = (idf / df).sum() / X.shape[1]  # each term once")
    if target.idf_floor:
        below = "<=" if target.floor_zero_idf else "<"
        steps.append(f"idf = np.where(idf {below} 0, {code.write(target.idf_floor)}, idf)")
    if target.idf_min_df > 1:
        steps.append(f"idf = np.where(df < {target.idf_min_df}, 0, idf)")
    return steps
