"""The slips that people make, with advice, and the counts that some of them lead to."""

from __future__ import annotations

import dataclasses
import itertools
from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np

from tfidf_explain.commands.identify.evidence import Counted, Interpretation
from tfidf_explain.commands.identify.stages import RARE_BITS
from tfidf_explain.counting.statistics import Statistics
from tfidf_explain.formula.model import Formula
from tfidf_explain.read.corpus.documents import contents_of
from tfidf_explain.weighting.rows import CountedRows
from tfidf_explain.weighting.vocabulary import Vocabulary

ADVICE = {
    "df-as-total-count": "df was taken as the term's total count. Count each document once, as in "
    "(X > 0).sum(axis=0).",
    "df-not-counted": "Every term has the same idf, the one for a df of 0 with 1 added. Count the "
    "documents that hold each term.",
    "substring-matching": "Terms were looked for in raw strings, so they also match inside other "
    "words. Split each document into tokens first.",
    "case-in-counts-only": "A word was counted in any letter case, but its documents in one case "
    "only. Lower-case the tokens once, before both.",
    "length-in-characters": "A document's length was taken as len(text), which counts characters. "
    "Count its tokens.",
    "length-before-filtering": "A document's length counts words that were then dropped. Take it "
    "after filtering, if that is what you meant.",
    "integer-division": "The division inside the idf dropped its remainder. Divide as floats.",
    "missing-brackets": "The idf is what a usual one becomes without its brackets, when the "
    "division comes before the additions.",
    "row-offset": "The documents are numbered one off. Here they count from 1; the rows of a "
    "matrix count from 0.",
    "column-labels": "The numbers are right but their labels are not: vocabulary_ lists terms as "
    "first seen, and the columns are sorted. Use get_feature_names_out().",
    "extra-documents": "N is not the number of documents here. See whether a header, a blank line "
    "or a document without an id was counted on one side only.",
    "no-idf": "No idf was applied: a rare term weighs as much as a common one.",
    "rounding": "Values were rounded along the way. Keep every digit until the end.",
    "float32": "The arithmetic was in float32, which keeps about seven digits. Compare with a "
    "relative tolerance of 1e-6.",
    "unweighted-query": "The query went in as plain counts, without the idf that the documents "
    "have. Pass it through the same model.",
    "distance-not-similarity": "These are distances, 1 - cosine, so 0 means alike. Subtract them "
    "from 1.",
    "unaligned-vectors": "Each document's weights were a list of its own terms, and the lists were "
    "multiplied by position. Line them up by term.",
    "per-shard-statistics": "Each shard has its own N and df. Search with "
    "search_type=dfs_query_then_fetch, or use one shard.",
}
_CHARACTERS_SEARCHED = 200_000_000


def miscounted(counted: Counted) -> Iterator[Counted]:
    """The same cells with count, df or length taken in a way that no formula can say."""
    evidence, rows, formula = counted.evidence, counted.rows, counted.countings[0].formula
    counts, evaluator = rows.counts, evidence.evaluator
    if (
        evaluator.extent.has_tokens
        or evaluator.extent.size * len(counts.terms) > _CHARACTERS_SEARCHED
    ):
        return
    raw = [text for batch in evaluator.batches() for text in contents_of(batch, list)]
    texts = [text.lower() for text in raw] if formula.lowercase else raw
    own = [texts[number - 1] for number in evidence.sample.numbers]
    terms = counts.terms.to_pylist()
    cells = list(
        zip(counts.rows.tolist(), map(terms.__getitem__, counts.columns.tolist()), strict=True)
    )
    in_any_case = Counter[tuple[int, str]]()
    for (row, term), count in zip(cells, counts.counts.tolist(), strict=True):
        in_any_case[row, term.lower()] += count
    inside = "substring-matching"
    # Each way is its slip, what the report calls it, and its values.
    count_ways = [
        ("", "", counts.counts),
        (inside, "counts by substring", [own[row].count(term) for row, term in cells]),
        ("case-in-counts-only", "", [in_any_case[row, term.lower()] for row, term in cells]),
    ]
    df_ways = [
        ("", "", rows.term_stats.df),
        (inside, "df by substring", [sum(term in text for text in texts) for term in terms]),
        (
            inside,
            "df by substring, in the text's own letter case",
            [max(sum(term in text for text in raw), 1) for term in terms],
        ),
    ]
    length_ways = [
        ("", "", rows.of_rows("length")),
        (
            "length-before-filtering",
            "length as len(text.split())",
            [len(text.split()) for text in own],
        ),
        ("length-in-characters", "length in characters", list(map(len, own))),
    ]
    for ways in itertools.product(*map(_different, (count_ways, df_ways, length_ways))):
        slips, said = (tuple(dict.fromkeys(way[n] for way in ways if way[n])) for n in (0, 1))
        count, df, length = (np.asarray(way[2]) for way in ways)
        statistics = Statistics(
            counts.terms, df * rows.term_stats.kept, df, rows.vocabulary.n_docs, 0
        )
        made = CountedRows(
            dataclasses.replace(counts, counts=count), Vocabulary(Formula(), statistics), "drop"
        )
        made.take_lengths(length.astype(float))
        note = (f"The numbers have {' and '.join(said)}.",) * bool(said)
        taken = Interpretation(RARE_BITS + len(said), (inside,) if inside in slips else slips, note)
        if slips:
            yield Counted(evidence, made, counted.cells, counted.countings[:1], taken)


def _different(ways: list[tuple[str, str, Any]]) -> list[tuple[str, str, Any]]:
    return list({tuple(way[2]): way for way in reversed(ways)}.values())[::-1]
