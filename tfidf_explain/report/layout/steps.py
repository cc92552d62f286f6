"""The worked tables of `weights --steps`."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from tfidf_explain.commands.explain.steps import Example, Steps, StepTerm
from tfidf_explain.commands.explain.weights import Weights
from tfidf_explain.phrases import counted
from tfidf_explain.report import words
from tfidf_explain.report.blocks import (
    Block,
    Heading,
    Inline,
    Line,
    Paragraph,
    Table,
    Verdict,
    inlines,
    listing,
)
from tfidf_explain.report.layout import working
from tfidf_explain.report.layout.common import code, faint, formula
from tfidf_explain.report.layout.equations import equation, expression
from tfidf_explain.report.layout.glossary import glossary
from tfidf_explain.weighting.derivation import Derivation

_DOCUMENTS_ACROSS = 5


def layout(result: Weights, steps: Steps) -> Iterator[Block]:
    """The verdict, what is left out, and a numbered section for each stage."""
    terms = counted(len(steps.terms), "term")
    documents = counted(len(steps.documents), "document")
    yield Verdict([formula(result.formula), f", step by step, for {terms} in {documents}."])
    yield from _cut(result, steps)
    texts: list[list[Line]] = [
        [words.document(each.doc, each.id), faint(f'"{each.text}"')] for each in steps.documents
    ]
    yield Table(["", ""], texts)
    if steps.example is None:
        return
    yield from glossary([result.formula])
    sections = [
        ("Counts", _counts(steps)),
        ("tf", _tf(steps, steps.example)),
        ("df and idf", _idf(steps, steps.example)),
    ]
    if result.formula.norm is None:
        sections.append(("Weights", _raw(steps, steps.example)))
    else:
        sections.append(("Raw weights", _raw(steps, steps.example)))
        sections.append(("Norms", _norms(steps, result.formula.norm_before_idf)))
        sections.append(("Weights", _weights(steps, steps.example)))
    for number, (title, section) in enumerate(sections, 1):
        yield Heading(f"{number}. {title}")
        yield from section


def _cut(result: Weights, steps: Steps) -> Iterator[Block]:
    parts: list[Line] = []
    if len(steps.documents) < result.corpus.documents and not result.docs:
        first = f"the first {len(steps.documents)} of {result.corpus.documents:,} documents ("
        parts.append([first, code("--doc"), " chooses others)"])
    if steps.other_terms:
        total = len(steps.terms) + steps.other_terms
        heaviest = f"the {len(steps.terms)} heaviest of the {total:,} terms there ("
        parts.append([heaviest, code("--top"), " sets how many for each document)"])
    if parts or len(steps.documents) < result.corpus.documents:
        shown: list[Inline] = ["This shows ", *listing(parts), ". "] if parts else []
        whole = "N and df still count every document, and a norm every term."
        yield Paragraph([*shown, whole], is_attached=True)


def _matrix(steps: Steps, of: Callable[[StepTerm], Sequence[float]]) -> Iterator[Block]:
    """Terms down and documents across, in as many tables as keep each one narrow."""
    for start in range(0, len(steps.documents), _DOCUMENTS_ACROSS):
        some = slice(start, start + _DOCUMENTS_ACROSS)
        header = ["term", *(f"doc {each.doc}" for each in steps.documents[some])]
        rows: list[list[Line]] = [
            [words.term(row.term), *(words.number(v) if v else faint("0") for v in of(row)[some])]
            for row in steps.terms
        ]
        yield Table(header, rows, numeric=range(1, len(header)))


def _rule(rule: Line, example: Example, node: Derivation) -> Block:
    where: list[Inline] = [
        ". For ",
        words.quoted(example.term),
        f" in document {example.doc}, that is ",
    ]
    line = [*inlines(rule), *where, *working.stage(node, symbols=False), "."]
    return Paragraph(line, is_attached=True)


def _counts(steps: Steps) -> Iterator[Block]:
    yield Paragraph("How often each term is in each document.", is_attached=True)
    yield from _matrix(steps, lambda row: row.counts)


def _tf(steps: Steps, example: Example) -> Iterator[Block]:
    rule = expression(example.tf)
    if rule.text == "count":
        yield Paragraph("Here tf is the count itself.", is_attached=True)
        return
    is_zero = not any(
        tf for row in steps.terms for n, tf in zip(row.counts, row.tf, strict=True) if not n
    )
    yield _rule(["tf is ", rule, ", or 0 for a count of 0" * is_zero], example, example.tf)
    yield from _measures(steps)
    yield from _matrix(steps, lambda row: row.tf)


def _measures(steps: Steps) -> Iterator[Block]:
    measured = [each for each in steps.documents if each.measures]
    if measured:
        names = [measure.name for measure in measured[0].measures]
        rows = [[f"doc {d.doc}", *(words.number(m.value) for m in d.measures)] for d in measured]
        yield Table(["", *names], rows, numeric=range(1, len(names) + 1))


def _idf(steps: Steps, example: Example) -> Iterator[Block]:
    worked = example.idf.replaces or example.idf
    if worked.operation:
        n_docs = f", with N = {steps.n_docs:,}" if steps.n_docs and worked.operand("N") else ""
        rule: Line = ["idf is ", expression(worked), f"{n_docs}."]
    elif worked.meaning == "none":
        rule = "This formula has no idf, so every term's is 1."
    else:
        rule = "The idf is the one that the fitted model stores."
    yield Paragraph(rule, is_attached=True)
    rows: list[list[Line]] = [
        [
            words.term(row.term),
            faint("not stored") if row.df is None else f"{row.df:,}",
            working.stage(row.idf, symbols=False) if row.idf else faint("by document, below"),
        ]
        for row in steps.terms
    ]
    yield Table(["term", "df", "idf"], rows, numeric=[1])
    if steps.terms[0].idf is None:
        yield from _measures(steps)
        yield from _matrix(steps, lambda row: row.idfs)


def _raw(steps: Steps, example: Example) -> Iterator[Block]:
    yield _rule("Multiply tf by idf", example, example.raw)
    yield from _matrix(steps, lambda row: row.raw)


def _norms(steps: Steps, is_of_tf: bool) -> Iterator[Block]:
    rows: list[list[Line]] = []
    for each in steps.documents:
        vector = each.norm and working.vector_in(each.norm)
        line: Line = working.stage(each.norm) if each.norm else faint("no terms")
        if each.norm and vector and not working.is_bare(each.norm, vector):
            line = [*inlines(line), f", where {vector.name} is ", equation(vector)]
        if vector and (rest := vector.operands[-1].stands_for):
            line = [*inlines(line), faint(f" (the last part stands for {rest:,} smaller terms)")]
        rows.append([f"doc {each.doc}", line])
    source = ", measured on its tf alone" if is_of_tf else ""
    yield Paragraph(f"One number for each document{source}.", is_attached=True)
    yield Table(["", ""], rows)


def _weights(steps: Steps, example: Example) -> Iterator[Block]:
    yield _rule("Divide each raw weight by its document's norm", example, example.weight)
    yield from _matrix(steps, lambda row: row.weights)
