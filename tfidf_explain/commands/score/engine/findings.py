"""What tends to surprise in an explanation, said once for all the hits."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from tfidf_explain.commands.score.engine import rules
from tfidf_explain.commands.score.engine.clauses import ScoredHit
from tfidf_explain.commands.score.engine.result import EngineExplanation, EngineFinding
from tfidf_explain.commands.score.engine.statistics import statistics_findings
from tfidf_explain.commands.score.engine.terms import Term, true_lengths
from tfidf_explain.commands.score.engine.tree import TOLERANCE
from tfidf_explain.commands.score.engine.wording import brief, number, some
from tfidf_explain.presets import bm25

_Hits = Sequence[ScoredHit]
_Findings = Iterator[EngineFinding]


def findings(hits: _Hits, explanations: Sequence[EngineExplanation]) -> _Findings:
    """The findings, with those that put the numbers in doubt first."""
    terms = [term for hit in hits for term in hit.terms.values()]
    yield from _mismatches(explanations)
    yield from _unexplained_scores(hits)
    yield from _no_match(hits)
    yield from statistics_findings(hits)
    yield from _trusted(explanations)
    yield from _formulas(terms)
    yield from _scaled_boost(terms)
    yield from _repeated_words(hits)
    yield from _rounded_lengths(terms)
    yield from _coord(hits)
    yield from _query_norm(hits)


def _finding(name: str, template: str, items: Sequence[str]) -> _Findings:
    if items:
        yield EngineFinding(name, template.format(some(items)))


def _in(hit: ScoredHit | EngineExplanation, all_hits: Sequence[object]) -> str:
    return f" in {hit.label}" * (len(all_hits) > 1)


def _mismatches(explanations: Sequence[EngineExplanation]) -> _Findings:
    items = [
        f'"{brief(m.description, 40)}"{f" of {brief(m.term)}" if m.term else ""}'
        f"{_in(each, explanations)} is stated as {number(m.stated)}, but what is below it gives "
        f"{number(m.recomputed)}"
        for each in explanations
        for m in each.mismatches
    ]
    template = "{}. The output was edited or cut short, or the engine has a similarity of its own."
    return _finding("does-not-add-up", template, items)


def _unexplained_scores(hits: _Hits) -> _Findings:
    items = [
        f"{each.label} has the _score {number(score)}, but its explanation is of {number(stated)}"
        for each in hits
        if (score := each.hit.score) is not None
        and not math.isclose(score, stated := each.hit.root.value, rel_tol=each.root.tolerance)
    ]
    return _finding("score-not-explained", "The search ranked by another number: {}.", items)


def _no_match(hits: _Hits) -> _Findings:
    for hit in hits:
        if not hit.is_match:
            failed = (c.node.stated.description for c in hit.clauses if c.kind == rules.NO_MATCH)
            why = some(brief(text, 100) for text in failed) or brief(hit.hit.root.description)
            unused = " The terms that it does have count for nothing." * bool(hit.terms)
            yield EngineFinding(
                "no-match",
                f"The query does not match {hit.label}. The engine's reason: {why}.{unused}",
                "Compare the query's tokens with the field's: _analyze shows both.",
            )


def _trusted(explanations: Sequence[EngineExplanation]) -> _Findings:
    items = [f'"{brief(text)}"' for each in explanations for text in each.trusted]
    return _finding("taken-on-trust", "Not recomputed, but taken on trust: {}.", items)


def _formulas(terms: Sequence[Term]) -> _Findings:
    fields = defaultdict[str, list[str]](list)
    for term in terms:
        if term.formula:
            fields[term.formula].append(brief(term.field))
    items = [f"{formula} for {some(names, ', ')}" for formula, names in fields.items()]
    return _finding("several-formulas", "The formulas differ: {}.", items if items[1:] else [])


def _scaled_boost(terms: Sequence[Term]) -> _Findings:
    scaled = [term for term in terms if term.boost_scale != 1]
    if not scaled:
        return
    scale = f"{scaled[0].boost_scale:g}"
    sums = (f"{t.boost:g} = {t.query_boost:g} × {t.boost_scale:g}" for t in scaled)
    if all(term.query_boost == 1 for term in scaled):
        message = f"The boost of {scale} equals k1 + 1."
    else:
        message = f"Each boost reads as the query's own times k1 + 1: {some(sums)}."
    message += (
        " Elasticsearch 7 and later, and OpenSearch before 3, put that factor into every boost"
        " unasked. It scales every term alike."
    )
    if any(term.operation("tf") == bm25.SCALED_SATURATION for term in terms):
        message += (
            f" The explanation with tfNorm has the same {scale} inside its tf, so the larger "
            "boost does not make a larger score."
        )
    elif not any(term.query_boost == 1 for term in scaled):
        message += " If your query itself asks for the boost shown, the formula is lucene_bm25."
    yield EngineFinding("boost-includes-k1", message)


def _repeated_words(hits: _Hits) -> _Findings:
    twice, boosted = [], []
    for hit in hits:
        for node in hit.root.nodes():
            if node.rule.operation != "sum":
                continue
            terms = [hit.terms[child] for child in node.children if child in hit.terms]
            for (label, _), times in Counter((t.label, t.boost) for t in terms).items():
                twice += [f"{brief(label)} is added {times} times"] * (times > 1)
            least = {t.field: t.query_boost for t in sorted(terms, key=lambda t: -t.query_boost)}
            for term in terms:
                ratio = round(term.query_boost / (least[term.field] or math.inf), 4)
                # Up to Lucene 6, a repeated word was not merged into one clause.
                if ratio >= 2 and ratio % 1 == 0 and "one_byte" in term.storage:
                    boosted.append(f"{brief(term.label)} has {ratio:g} times the boost")
    yield from _finding("repeated-word", "{}, once for each time that the query has it.", twice)
    yield from _finding(
        "repeated-word",
        "{} of another word in its field. A word that the query repeats looks like this, and so "
        "does one that it boosts; the output does not say which.",
        boosted,
    )


def _rounded_lengths(terms: Sequence[Term]) -> _Findings:
    items = []
    for term in terms:
        fits = [r for way in term.storage if term.length and (r := true_lengths(term.length, way))]
        if not fits:
            continue
        low, high = min(each[0] for each in fits), max(each[-1] for each in fits)
        if low == high and math.isclose(low, term.length or 0, rel_tol=TOLERANCE):
            continue
        tokens = f"{low} tokens" if low == high else f"{low} to {high} tokens"
        stands = f"{'stands' if len(fits) == 1 else 'may stand'} for {tokens}"
        if norms := term.values("fieldNorm"):
            exact = f"1/√{low} is {number(low**-0.5)}"
            items.append(
                f"the fieldNorm {number(norms[0])} of {brief(term.field)} {stands} ({exact})"
            )
        else:
            items.append(f"the length {number(term.length or 0)} of {brief(term.field)} {stands}")
    template = "A field's length is stored in one byte, and so is rounded: {}."
    if any("one_byte" not in term.storage for term in terms):
        template += " A boost given at index time would be in that byte too."
    return _finding("rounded-length", template, items)


def _coord(hits: _Hits) -> _Findings:
    items = [
        f"{number(node.children[0].value)} of {number(node.children[1].value)}{_in(hit, hits)}"
        for hit in hits
        for node in hit.named("coord")
    ]
    template = (
        "A sum is multiplied by the share of its clauses that match: {}. "
        "A query word that no document has lowers it too."
    )
    return _finding("coord", template, items)


def query_norm_follows(hit: ScoredHit) -> bool:
    """Whether queryNorm is what the clauses shown give. Those that do not match are not shown."""
    weights = [
        term.boost * next((f.value for f in term.factors if f.rule.name == "idf"), 0)
        for term in hit.terms.values()
    ]
    length = math.hypot(*weights)
    return all(math.isclose(n.value * length, 1, rel_tol=TOLERANCE) for n in hit.named("queryNorm"))


def _query_norm(hits: _Hits) -> _Findings:
    items = [
        f"{number(nodes[0].value)}{_in(hit, hits)} "
        + ("follows from the terms shown" if query_norm_follows(hit) else "is taken on trust")
        for hit in hits
        if (nodes := hit.named("queryNorm"))
    ]
    template = (
        "queryNorm is 1/√(the sum of (boost × idf)²) over all the query's clauses, even those "
        "that do not match and so are not shown. Here {}. It is the same for all of a shard."
    )
    return _finding("query-norm", template, items)
