"""The report of `score`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from tfidf_explain.commands.score.hits import Hit
from tfidf_explain.commands.score.pairs import Pair, TermGap
from tfidf_explain.commands.score.query_words import UnusedWord
from tfidf_explain.commands.score.scores import Ranking, Scores
from tfidf_explain.compare.step_sizes import largest_step_from
from tfidf_explain.report import words
from tfidf_explain.report.blocks import (
    Block,
    Heading,
    Inline,
    Line,
    Paragraph,
    Span,
    Table,
    TermTable,
    Verdict,
    listing,
)
from tfidf_explain.report.layout import causes, common
from tfidf_explain.report.layout.common import code, faint, formula
from tfidf_explain.report.layout.glossary import glossary
from tfidf_explain.report.layout.score_working import worked_score

_SIDE_BY_SIDE = 3
_ROWS_SHOWN = 50
_WORDS_SHOWN = 6
_TERM_ROWS = 2_000


def layout(result: Scores) -> Iterator[Block]:
    """The verdict, the rankings, the causes, and then each formula's working."""
    formulas = [ranking.formula for ranking in result.rankings]
    labels = words.labels_for(formulas, 22)
    labelled = list(zip(labels, result.rankings, strict=True))
    yield from common.hazards(result.hazards)
    yield Verdict(_verdict(result, labels))
    yield from common.legend(formulas, labels)
    yield from _tables(result, labels)
    yield from _unused(labelled) if result.like is None else ()
    yield from _comparisons(labelled)
    for label, ranking in labelled:
        yield from _pair(ranking.pair, label) if ranking.pair else ()
    if any(hit.tree and hit.tree.operands for each in result.rankings for hit in each.derived):
        yield from glossary(formulas)
    derived = len(result.rankings[0].derived)
    terms_worked = 3 if len(labels) == derived == 1 else 1
    for place in range(derived):
        for label, ranking in labelled:
            yield from worked_score(ranking.derived[place], label, terms_worked, label == labels[0])
    yield from (_every_term(ranking, label) for label, ranking in labelled)
    yield from common.what_was_read(result.corpus)
    yield from common.notes(result.notes)
    yield from common.verifications(result.verifications)


def _verdict(result: Scores, labels: Sequence[str]) -> list[Inline]:
    first, *others = result.rankings
    pair = first.pair if not others and first.pair and first.pair.gap and first.pair.terms else None
    hits = [ranking.derived[0] for ranking in result.rankings]
    differing = [hit for hit, each in zip(hits[1:], others, strict=True) if each.causes]
    decimals = words.decimals_for(hit.score for hit in (hits[0], *differing))
    query = words.quoted(result.query)
    line: list[Inline] = ["Against ", f"document {result.like}" if result.like else query]
    line.append(f", {words.document(hits[0].doc, hits[0].id)} scores ")
    line += listing(
        [Span(words.number(hit.score, decimals), "number"), " under ", formula(label)]
        for hit, label in zip(hits, labels, strict=True)
    )
    if others:
        return [*line, ". ", *_why_scores_differ(others[0])] if len(others) == 1 else [*line, "."]
    if pair:
        term = words.quoted(max(pair.terms, key=lambda each: each.gap * pair.gap).term)
        ranks = f". Document {pair.above} ranks above document {pair.below}, mostly because of "
        return [*line, ranks, term, "."]
    if hits[0].reason:
        return [*line, f", because {hits[0].reason}."]
    line.append(f", which ranks it {hits[0].rank:,} of {result.corpus.documents:,}.")
    if sum(bool(each.contribution) for each in hits[0].terms) > 1:
        line += [" The term that adds most is ", words.quoted(hits[0].terms[0].term), "."]
    return line


def _why_scores_differ(ranking: Ranking) -> list[Inline]:
    if ranking.same_scores:
        return ["The scores are the same."]
    largest = largest_step_from(ranking.walk_start or 0.0, ranking.causes)
    is_shown = ranking.walk_doc == ranking.derived[0].doc
    opening = "" if is_shown else f"The scores of document {ranking.walk_doc} differ. "
    return [opening, *causes.named(ranking.causes, largest)]


def _does_it_matter(ranking: Ranking) -> list[Inline]:
    if ranking.same_order:
        scale = f" Every score is multiplied by {ranking.factor:.6g}." if ranking.factor else ""
        return [Span("No.", "good"), f" For these documents the order is the same.{scale}"]
    why = listing(code(cause.parameter) for cause in ranking.order_causes)
    return [Span("Yes.", "bad"), " The order differs", *[", because of "] * bool(why), *why, "."]


def _comparisons(labelled: Sequence[tuple[str, Ranking]]) -> Iterator[Block]:
    (first, _), *others = labelled
    told: set[str] = set()
    for label, ranking in others:
        if len(others) > 1:
            yield Heading([formula(label), " beside ", formula(first)])
            yield Paragraph(_why_scores_differ(ranking), is_attached=True)
        if ranking.causes and len(ranking.hits) > 1:
            yield Heading("Does it matter?")
            yield Paragraph(_does_it_matter(ranking), is_attached=True)
        title, start = f"score of doc {ranking.walk_doc}", ranking.walk_start or 0.0
        yield from common.walk(ranking.causes, [first, label], title, start, told)
        told.update(cause.parameter for cause in ranking.causes)
        yield from common.set_aside(ranking.set_aside if ranking.causes else ())
        title = f"The score of document {ranking.walk_doc}, from {first} to {label}"
        yield from common.waterfall(title, [first, label], start, ranking.causes)


def _tables(result: Scores, labels: Sequence[str]) -> Iterator[Block]:
    for start in range(0, len(labels), _SIDE_BY_SIDE):
        some = slice(start, start + _SIDE_BY_SIDE)
        table = _asked if result.documents_were_asked else _best
        yield from table(result, result.rankings[some], labels[some])


def _asked(_: Scores, rankings: Sequence[Ranking], labels: Sequence[str]) -> Iterator[Block]:
    rows: list[list[Line]] = [
        [
            words.document(hits[0].doc, hits[0].id),
            *(cell for hit in hits for cell in (words.number(hit.score), f"{hit.rank:,}")),
        ]
        for hits in zip(*(ranking.hits for ranking in rankings), strict=True)
    ]
    header = ["", *(title for label in labels for title in (formula(label), "rank"))]
    yield from _cut_table(header, rows, range(1, len(header)))


def _best(result: Scores, rankings: Sequence[Ranking], labels: Sequence[str]) -> Iterator[Block]:
    def cells(hit: Hit | None) -> tuple[str, str]:
        if hit is None:
            return "", ""
        name = words.clipped(hit.id, 14) if hit.id else f"doc {hit.doc}"
        return name + " (itself)" * (hit.doc == result.like), words.number(hit.score)

    columns = [[hit for hit in ranking.hits if hit.score != 0] for ranking in rankings]
    rows: list[list[Line]] = [
        [str(rank), *(cell for hit in hits for cell in cells(hit))]
        for rank, hits in enumerate(zip_longest(*columns), 1)
    ]
    header = ["rank", *(title for label in labels for title in (formula(label), "score"))]
    yield from _cut_table(header, rows, range(0, len(header), 2))
    if any(len(hits) < len(each.hits) for hits, each in zip(columns, rankings, strict=True)):
        line = "Documents that score 0 are left out." if rows else "No document does better than 0."
        yield Paragraph(faint(line), is_attached=bool(rows))


def _cut_table(header: Sequence[Line], rows: list[list[Line]], numeric: range) -> Iterator[Block]:
    if rows:
        yield Table(header, rows[:_ROWS_SHOWN], numeric)
    if rest := len(rows[_ROWS_SHOWN:]):
        yield Paragraph(faint(f"and {rest:,} more, which the JSON has"), is_attached=True)


def _every_term(ranking: Ranking, label: str) -> Block:
    pairs = [(hit, each) for hit in ranking.hits for each in hit.terms if each.count]
    rows = [
        [
            words.clipped(each.term, 60),
            str(hit.doc),
            str(each.count),
            *map(words.number, (each.query_weight, each.document_weight, each.contribution)),
        ]
        for hit, each in pairs[:_TERM_ROWS]
    ]
    note = "What each term of the query adds to the score of each document listed."
    note += f" The JSON has {len(pairs) - len(rows):,} more." * (len(pairs) > len(rows))
    header = ["term", "doc", "count", "query weight", "document weight", "adds"]
    return TermTable(f"Every term under {label}", note, header, rows)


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
        yield Table(["not scored", "why"], rows + [more] * (len(under) > len(rows)))


def _pair(pair: Pair, label: str) -> Iterator[Block]:
    how = (
        f"is above document {pair.below} by {words.number(abs(pair.gap))}"
        if pair.gap
        else f"ties with document {pair.below}"
    )
    yield Heading(["Under ", formula(label), f", document {pair.above} {how}"], "Why this order")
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
        header = [
            "term",
            f"doc {pair.above}",
            f"doc {pair.below}",
            "gap",
            f"why, for doc {pair.above}",
        ]
        yield Table(header, rows, numeric=[1, 2, 3], is_attached=True)
    elif not pair.gap:
        yield Paragraph("No term of the query adds anything to either.", is_attached=True)


def _why(gap: TermGap, pair: Pair) -> str:
    if not all(gap.counts) and any(gap.counts):
        rarity = f"; its rarity (idf) is {words.rough(gap.idf)}" if gap.idf is not None else ""
        return f"only doc {pair.above if gap.counts[0] else pair.below} has it{rarity}"
    names = {
        "count": f"its count ({gap.counts[0]} against {gap.counts[1]})",
        "rarity": "its rarity (idf)",
        "length": "its length",
        "coord": "the share of query words found",
    }
    factors = (f"{names[name]} gives × {words.factor(x)}" for name, x in gap.factors.items())
    return "; ".join(factors) or ("the same" if gap.above == gap.below else "")
