"""Derivations side by side, with the numbers substituted."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from tfidf_explain.commands.explain.derivation import Derivation, Working
from tfidf_explain.formula.notation import Arithmetic, Latex, text_of
from tfidf_explain.formula.variables import CONSTANTS
from tfidf_explain.report import words
from tfidf_explain.report.blocks import Block, Inline, Line, Maths, Span, Table, listing
from tfidf_explain.report.layout.common import faint, formula, weighted

_ENTRIES_SHOWN = 3
_SIDE_BY_SIDE = 2

Show = Callable[[float], str]


def tables(
    derivations: Sequence[Derivation], labels: Sequence[str], term: str, decimals: int
) -> Iterator[Block]:
    def show(value: float) -> str:
        return words.number(value, decimals)

    for start in range(0, len(derivations), _SIDE_BY_SIDE):
        some = slice(start, start + _SIDE_BY_SIDE)
        columns = [_column(derivation, term, show) for derivation in derivations[some]]
        rows = [
            [name, *(column[name] for column in columns)]
            for name in columns[0]
            if any(column[name] for column in columns)
        ]
        yield Table(["", *map(formula, labels[some])], rows)


def _column(d: Derivation, term: str, show: Show) -> dict[str, Line]:
    has_weight = d.tf_working is not None
    return {
        "count": _count(d, term),
        "df": _df(d),
        "tf": _worked(d.tf_working, show) if d.tf_working else "0",
        "idf": _idf(d, show),
        "raw weight": _equation([show(d.tf), show(d.idf)], "×", show(d.raw)) if has_weight else "0",
        "norm": _norm(d, show),
        "in the norm": _entries(d),
        "weight": (
            _equation([show(d.raw), show(d.norm)], "/", show(d.weight))
            if d.norm_working and has_weight
            else show(d.weight)
        ),
    }


def _count(d: Derivation, term: str) -> Line:
    line: list[Inline] = [f"{d.count:,}"]
    if d.column != term and d.count:
        line += [", as ", words.term(d.column)]
    if d.collides_with:
        line += [" in its column, shared with ", *listing(map(words.term, d.collides_with))]
    return line


def _df(d: Derivation) -> Line:
    if d.df is None:
        return faint("not stored")
    where = f" (document{'s' * (d.df > 1)} {', '.join(map(str, d.holders))})" if d.holders else ""
    return [f"{d.df:,} of {d.n_docs:,}", faint(where * (d.df != d.n_docs))]


def _idf(d: Derivation, show: Show) -> Line:
    if d.idf_working:
        worked = _worked(d.idf_working, show)
        return [worked, f"; {d.idf_replaced}, so {show(d.idf)}"] if d.idf_replaced else worked
    if d.idf_replaced:
        return f"{show(d.idf)}, {d.idf_replaced}"
    return "none (1)" if d.formula.idf is None and d.idf else faint("no column")


def _worked(working: Working, show: Show) -> Maths:
    values = {name: words.number(value) for name, value in working.values.items()}
    for name in working.values.keys() & CONSTANTS.keys():
        values[name] = f"{working.values[name]:g}"
    result = show(working.result)
    text = Arithmetic(working.log_base, values).write(working.expression)
    symbols = Latex(working.log_base).write(working.expression)
    numbers = Latex(working.log_base, values).write(working.expression)
    return Maths(
        " = ".join(dict.fromkeys([text, result])),
        " = ".join(dict.fromkeys([symbols, numbers, result])),
    )


def _equation(operands: Sequence[str], sign: str, result: str) -> Maths:
    a, b = operands
    latex = rf"{a} \times {b}" if sign == "×" else rf"\frac{{{a}}}{{{b}}}"
    return Maths(f"{a} {sign} {b} = {result}", f"{latex} = {result}")


def _norm(d: Derivation, show: Show) -> Line:
    working = d.norm_working
    if working is None:
        return "none"
    kind = text_of(working.expression)
    if kind not in ("l1", "l2"):
        return [_worked(working, show), ", so 1" * (working.result == 0)]
    if not d.norm_entries:
        return "1, as every weight is 0"
    parts = [words.number(abs(entry.value), 3) for entry in d.norm_entries[:_ENTRIES_SHOWN]]
    has_more = d.norm_size > len(parts)
    text = " + ".join([part + "²" * (kind == "l2") for part in parts] + ["…"] * has_more)
    latex = " + ".join([part + "^2" * (kind == "l2") for part in parts] + [r"\cdots"] * has_more)
    if kind == "l2":
        text, latex = f"√({text})", rf"\sqrt{{{latex}}}"
    return Maths(f"{text} = {show(d.norm)}", f"{latex} = {show(d.norm)}")


def _entries(d: Derivation, most: int = 7) -> Line:
    if not d.norm_entries:
        return ""
    shown = d.norm_entries[:most]
    pairs = [weighted(entry.term, words.number(entry.value, 3), "faint") for entry in shown]
    if rest := d.norm_size - len(shown):
        pairs.append(Span(f"{rest:,} more", "faint", is_unbroken=True))
    return [faint("tf alone: " * d.formula.norm_before_idf), *listing(pairs, ", ")]
