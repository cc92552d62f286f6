"""The report of `score`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from tfidf_explain.commands.score.pairs import Pair, TermGap
from tfidf_explain.commands.score.query_words import UnusedWord
from tfidf_explain.commands.score.scores import Ranking, Scores
from tfidf_explain.report import words
from tfidf_explain.report.blocks import (
    Block,
    Inline,
    Line,
    Paragraph,
    Quote,
    Span,
    Table,
    Verdict,
    listing,
)
from tfidf_explain.report.layout import common
from tfidf_explain.report.layout.common import code, faint, formula
from tfidf_explain.report.layout.score_working import working

_SIDE_BY_SIDE = 3
_ROWS_SHOWN = 50
_WORDS_SHOWN = 6


def layout(result: Scores) -> Iterator[Block]:
    """The verdict, the rankings, the causes, and then each formula's working."""
    formulas = [ranking.formula for ranking in result.rankings]
    labels = words.labels_for(formulas, 22)
    labelled = list(zip(labels, result.rankings, strict=True))
    yield _verdict(result, labels)
    yield from common.legend(formulas, labels)
    yield from common.hazards(result.hazards)
    yield from _tables(result, labels)
    yield from _unused(labelled) if result.like is None else ()
    for label, ranking in labelled[1:]:
        if len(labelled) > 2:
            yield Paragraph(
                [formula(label), " beside ", formula(labels[0]), ": ", *_comparison(ranking)]
            )
        title, start = f"doc {ranking.walk_doc}", ranking.walk_start or 0.0
        yield from common.walk(ranking.causes, [labels[0], label], title, start)
        yield from common.set_aside(ranking.set_aside if ranking.causes else ())
        title = f"The score of document {ranking.walk_doc}, from {labels[0]} to {label}"
        yield from common.waterfall(title, [labels[0], label], start, ranking.causes)
    for place, hit in enumerate(result.rankings[0].derived):
        yield Paragraph(Span(words.document(hit.doc, hit.id).capitalize(), "strong"))
        yield Quote(hit.text)
        for label, ranking in labelled:
            yield from working(
                ranking.derived[place], label, 3 if len(labels) == len(ranking.derived) == 1 else 1
            )
    for label, ranking in labelled:
        yield from _pair(ranking.pair, label) if ranking.pair else ()
    yield from common.what_was_read(result.corpus)
    yield from common.notes(result.notes)
    yield from common.verifications(result.verifications)


def _verdict(result: Scores, labels: Sequence[str]) -> Block:
    hits = [ranking.derived[0] for ranking in result.rankings]
    decimals = words.decimals_for(
        hit.score
        for hit, r in zip(hits, result.rankings, strict=True)
        if r.causes or hit is hits[0]
    )
    against: Line = (
        f"document {result.like}"
        if result.like
        else Span(f'"{words.clipped(result.query, 60)}"', "term")
    )
    line: list[Inline] = [
        "Against ",
        *listing([against]),
        f", {words.document(hits[0].doc, hits[0].id)} scores ",
    ]
    line += listing(
        [Span(words.number(hit.score, decimals), "number"), " under ", formula(label)]
        for hit, label in zip(hits, labels, strict=True)
    )
    if len(hits) == 2:
        return Verdict([*line, ". ", *_comparison(result.rankings[1])])
    if len(hits) == 1 and (pair := result.rankings[0].pair) and pair.gap and pair.terms:
        line += [
            f". Document {pair.above} is above {pair.below}, most of all for ",
            words.term(max(pair.terms, key=lambda each: each.gap * pair.gap).term),
        ]
        return Verdict([*line, "."])
    if len(hits) == 1 and hits[0].reason:
        return Verdict([*line, f", because {hits[0].reason}."])
    place = f", which ranks it {hits[0].rank:,} of {result.corpus.documents:,}" * (len(hits) == 1)
    return Verdict([*line, f"{place}."])


def _comparison(ranking: Ranking) -> list[Inline]:
    if ranking.same_scores:
        return ["The scores are the same."]
    line: list[Inline] = [
        "The scores differ because of ",
        *listing(code(c.parameter) for c in ranking.causes),
    ]
    line += [f", by a factor of {ranking.factor:.6g} throughout"] if ranking.factor else []
    if len(ranking.hits) == 1:
        return [*line, "."]
    if ranking.same_order:
        return [*line, ", but ", Span("the order is the same", "good"), "."]
    why = listing(code(cause.parameter) for cause in ranking.order_causes)
    return [
        *line,
        ". ",
        Span("The order differs", "bad"),
        " too",
        *[", because of "] * bool(why),
        *why,
        ".",
    ]


def _tables(result: Scores, labels: Sequence[str]) -> Iterator[Block]:
    for start in range(0, len(labels), _SIDE_BY_SIDE):
        some = slice(start, start + _SIDE_BY_SIDE)
        columns = [ranking.hits for ranking in result.rankings[some]]
        if not result.documents_were_asked:
            columns = [tuple(hit for hit in hits if hit.score != 0) for hits in columns]
        rows: list[list[Line]] = []
        for place, hits in enumerate(list(zip_longest(*columns))[:_ROWS_SHOWN], 1):
            row: list[Line] = [
                words.document(hits[0].doc, hits[0].id)
                if result.documents_were_asked
                else str(place)
            ]
            for hit in hits:
                if hit is None:
                    row += ["", ""]
                elif result.documents_were_asked:
                    row += [words.number(hit.score), f"{hit.rank:,}"]
                else:
                    name = words.clipped(hit.id or str(hit.doc), 14) + " (itself)" * (
                        hit.doc == result.like
                    )
                    row += [words.number(hit.score), name]
            rows.append(row)
        beside = "rank" if result.documents_were_asked else "doc"
        header = [
            "" if result.documents_were_asked else "rank",
            *(x for label in labels[some] for x in (formula(label), beside)),
        ]
        if rows:
            yield Table(header, rows, numeric=range(int(result.documents_were_asked), len(header)))
        if rest := max(map(len, columns)) - len(rows):
            yield Paragraph(faint(f"and {rest:,} more, which the JSON has"), is_attached=True)
        elif not result.documents_were_asked and len(result.rankings[0].hits) > len(rows):
            line = (
                "No other document does better than 0."
                if rows
                else "No document does better than 0."
            )
            is_below = any(
                hit.score < 0 and r.formula.boost > 0 for r in result.rankings for hit in r.hits
            )
            yield Paragraph(
                faint("Scores of 0 are left out." if is_below else line), is_attached=bool(rows)
            )


def _unused(labelled: Sequence[tuple[str, Ranking]]) -> Iterator[Block]:
    """A row for each word and reason, with the formulas that it holds for."""
    under: dict[UnusedWord, list[str]] = {}
    for label, ranking in labelled:
        for each in ranking.unused_words:
            under.setdefault(each, []).append(label)
    rows: list[list[Line]] = []
    for each, labels in list(under.items())[:_WORDS_SHOWN]:
        why: list[Inline] = [each.outcome]
        why += [" by ", code(each.parameter)] if each.parameter else []
        why += [" under ", *listing(map(formula, labels))] if len(labels) < len(labelled) else []
        why.append(f": {each.reason}")
        if each.suggestions:
            why += ["; did you mean ", *listing(map(words.term, each.suggestions), " or "), "?"]
        rows.append([words.term(each.word), why])
    if rows:
        more: list[Line] = [faint(f"{len(under) - len(rows):,} more"), ""]
        yield Table(["not scored", ""], rows + [more] * (len(under) > len(rows)))


def _pair(pair: Pair, label: str) -> Iterator[Block]:
    how = (
        f"is above document {pair.below} by {words.number(abs(pair.gap))}"
        if pair.gap
        else f"ties with document {pair.below}"
    )
    yield Paragraph(
        [Span("Under ", "strong"), formula(label), Span(f", document {pair.above} {how}", "strong")]
    )
    rows: list[list[Line]] = [
        [
            words.term(each.term),
            *map(words.number, (each.above, each.below, each.gap)),
            _why(each, pair),
        ]
        for each in pair.terms
    ]
    rows += [
        [faint(f"{pair.other_terms:,} more"), "", "", words.number(pair.other_gap), ""]
    ] * bool(pair.other_terms)
    if rows:
        header = ["term", f"doc {pair.above}", f"doc {pair.below}", "gap", "why"]
        yield Table(header, rows, numeric=[1, 2, 3], is_attached=True)


def _why(gap: TermGap, pair: Pair) -> str:
    if not all(gap.counts) and any(gap.counts):
        rarity = f"; its rarity (idf) is {words.rough(gap.idf)}" if gap.idf is not None else ""
        return f"only {pair.above if gap.counts[0] else pair.below} has it{rarity}"
    names = {"count": f"count ({gap.counts[0]} against {gap.counts[1]})"}
    factors = (f"{names.get(name, name)} ×{value:.4g}" for name, value in gap.factors.items())
    return ", ".join(factors) or ("the same" if gap.above == gap.below else "")
