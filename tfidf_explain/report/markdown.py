"""Blocks to GitHub-flavoured Markdown, with the derivations as LaTeX."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from rich.cells import cell_len

from tfidf_explain.report import blocks
from tfidf_explain.report.blocks import Bar, Block, Line, Maths, Span
from tfidf_explain.report.escaping import inert_in_logs, visible

# A word with any of these goes in a code span. A backslash would not do: GitHub looks for
# mentions, emoji and maths after it has removed the escapes.
_MARKUP = re.compile(
    r"""
      [\\`*\[\]|~$@\#{}]
    | <(?!\d) | ^>(?!\d) | &\w
    | (?<![^\W_])_ | _(?![^\W_])    # an underscore inside a word is harmless
    | :[\w+-]+: | :: | //           # emoji, workflow commands, addresses
    | \w\.[^\W\d]{2} | www\. | GH-\d
    | --                            # blogs would turn a flag's hyphens into a dash
    """,
    re.VERBOSE | re.IGNORECASE,
)
_OPENS_A_BLOCK = re.compile(r"^(?:\d+(?=[.)](?: |$))|(?=[>:]|[-+](?: |$)))")
_BOLD_ROLES = ("term", "number", "strong", "good", "warning", "bad")
_WIDEST_PADDING = 40

_Piece = tuple[str, str]
"""A style (plain, bold, code or maths) and its text."""


def render(report: Iterable[Block]) -> str:
    """The report without its figures, and with a rule between its results."""
    parts: list[str] = []
    has_verdict = False
    for block in report:
        if isinstance(block, blocks.Verdict):
            parts += ["---"] * has_verdict
            has_verdict = True
        if not isinstance(block, blocks.Figure):
            parts.append(_block(block))
    return inert_in_logs("\n\n".join(filter(None, parts))) + "\n"


def _block(block: Block) -> str:
    match block:
        case blocks.Verdict(line) | blocks.Paragraph(line, ""):
            return _paragraph(line)
        case blocks.Paragraph(line, label):
            return f"**{label.capitalize()}:** {_line(line)}"
        case blocks.Heading(line):
            return f"### {_line(line)}"
        case blocks.Quote(text):
            return f"> {_paragraph(text)}" if text.strip() else ""
        case blocks.Code(text, language):
            fence = _fence(text, shortest=3)
            return "\n".join([fence + language, visible(text, keep="\n"), fence])
    assert isinstance(block, blocks.Table)
    return _table(block)


def _paragraph(line: Line) -> str:
    return _OPENS_A_BLOCK.sub(r"\g<0>\\", _line(line))


def _table(table: blocks.Table) -> str:
    columns = []
    for place, lines in enumerate(zip(table.header, *table.rows, strict=True)):
        cells = [_line(line, in_table=True) for line in lines]
        if any(cells):  # a column of bars is empty here
            columns.append(_column(cells, is_numeric=place in table.numeric))
    return "\n".join(f"| {' | '.join(row)} |" for row in zip(*columns, strict=True))


def _column(cells: Sequence[str], is_numeric: bool) -> list[str]:
    """The title, the rule under it and the cells, padded so that the source lines up."""
    width = max(3, min(max(map(cell_len, cells)), _WIDEST_PADDING))
    padded = []
    for cell in cells:
        padding = " " * (width - cell_len(cell))
        padded.append(padding + cell if is_numeric else cell + padding)
    return [padded[0], "-" * (width - 1) + (":" if is_numeric else "-"), *padded[1:]]


def _line(line: Line, in_table: bool = False) -> str:
    # Joined before they are searched, since markup could straddle two pieces.
    pieces = (safe for piece in _joined(_pieces(line)) for safe in _defused(*piece))
    return "".join(_written(style, text, in_table) for style, text in _joined(pieces)).strip()


def _pieces(line: Line) -> Iterator[_Piece]:
    for inline in blocks.inlines(line):
        match inline:
            case Span(text, "formula" | "code"):
                yield "code", visible(text)
            case Span(text, role):
                yield "bold" if role in _BOLD_ROLES else "plain", visible(text)
            case Maths(_, latex):
                yield "maths", latex
            case Bar():
                pass
            case _:
                yield "plain", visible(inline)


def _joined(pieces: Iterable[_Piece]) -> Iterator[_Piece]:
    for style, run in groupby((piece for piece in pieces if piece[1]), key=lambda piece: piece[0]):
        yield style, "".join(text for _, text in run)


def _defused(style: str, text: str) -> Iterator[_Piece]:
    if style in ("code", "maths"):
        yield style, text
        return
    for word in re.split(r"(\s+)", text):
        bare = word if word.endswith("::") else word.rstrip(".,;")
        if _MARKUP.search(word):
            yield from (("code", bare), (style, word[len(bare) :]))
        else:
            yield style, word


def _written(style: str, text: str, in_table: bool) -> str:
    if style == "maths":
        return f"${_typeset_numbers(text).strip()}$"
    if style == "code" and in_table:
        # Parsers disagree on whether a pipe after two backslashes ends the cell, so part them.
        return r"\|".join(_code(part.replace("|", r"\|")) for part in re.split(r"(?<=\\)\|", text))
    if style == "code":
        return _code(text)
    if style == "bold" and any(character.isalnum() for character in text):
        return text.replace(text.strip(), f"**{text.strip()}**", 1)
    return text


def _code(text: str) -> str:
    is_padded = text.strip(" ") and (text[0] in "` " or text[-1] in "` ")
    fence = _fence(text, shortest=1)
    return text and f"{fence}{f' {text} ' if is_padded else text}{fence}"


def _fence(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])


def _typeset_numbers(latex: str) -> str:
    """Python's 1e-06, inf and nan would be set as products of letters."""

    def scientific(found: re.Match[str]) -> str:
        digits, exponent, power = found.groups()
        product = rf"{digits} \times 10^{{{int(exponent)}}}"
        return rf"\left({product}\right)^" if power else product

    latex = re.sub(r"(\d+(?:\.\d+)?)e([-+]?\d+)(\^?)", scientific, latex)
    return re.sub(r"\bnan\b", r"\\mathrm{NaN}", re.sub(r"\binf\b", r"\\infty", latex))
