"""Blocks to text for a terminal."""

from __future__ import annotations

import io
from collections.abc import Iterable

from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table as RichTable
from rich.text import Text

from tfidf_explain.report import blocks
from tfidf_explain.report.blocks import Bar, Block, Line, Maths, Span
from tfidf_explain.report.escaping import inert_in_logs, visible

_STYLES = {
    "term": "bold",
    "formula": "cyan",
    "number": "bold",
    "code": "green",
    "strong": "bold",
    "faint": "dim",
    "good": "bold green",
    "warning": "bold yellow",
    "bad": "bold red",
    "help": "bold green",
    "note": "bold",
    "error": "bold red",
}
_BAR_WIDTH = 7
_INDENT = 2
_GLUE = "\uffff"  # a space at which rich does not wrap; `visible` keeps it out of users' text


def render(report: Iterable[Block], width: int = 80, colour: bool = False) -> str:
    output = io.StringIO()
    console = Console(
        file=output,
        width=max(width, 60),
        force_terminal=colour,
        force_jupyter=False,
        color_system="standard" if colour else None,
    )
    for block in report:
        if isinstance(block, blocks.Figure):
            continue
        is_attached = isinstance(block, blocks.Quote | blocks.Code) or (
            isinstance(block, blocks.Paragraph | blocks.Table) and block.is_attached
        )
        if output.tell() and not is_attached:
            console.line()
        # Code is never wrapped, so that it can be pasted.
        console.print(_renderable(block), soft_wrap=isinstance(block, blocks.Code))
    lines = inert_in_logs(output.getvalue().replace(_GLUE, " ")).split("\n")[:-1]
    return "".join(line.rstrip(" ") + "\n" for line in lines)


def _renderable(block: Block) -> RenderableType:
    match block:
        case blocks.Verdict(line):
            return _text(line)
        case blocks.Heading(line):
            return _text(line, "bold")
        case blocks.Quote(text):
            return Padding.indent(Text(f'"{visible(text)}"', "italic"), _INDENT)
        case blocks.Paragraph(line, ""):
            return Padding.indent(_text(line), _INDENT)
        case blocks.Paragraph(line, label):
            hanging = RichTable.grid(padding=(0, 1))
            hanging.add_column(no_wrap=True)
            hanging.add_column(overflow="fold")
            hanging.add_row(Text(f"{label}:", _STYLES[label]), _text(line))
            return hanging
        case blocks.Code(text):
            lines = visible(text, keep="\n").split("\n")
            return Text("\n".join(f"    {line}" for line in lines), _STYLES["code"])
    assert isinstance(block, blocks.Table)
    return Padding.indent(_table(block), _INDENT)


def _table(block: blocks.Table) -> RichTable:
    has_header = any(block.header)
    table = RichTable(box=None, pad_edge=False, show_header=has_header, header_style="bold")
    for place, title in enumerate(block.header):
        cells = [_text(row[place]) for row in block.rows]
        is_numeric = place in block.numeric
        is_short = max((cell.cell_len for cell in (*cells, _text(title))), default=0) <= 14
        table.add_column(
            _text(title),
            justify="right" if is_numeric else "left",
            no_wrap=is_numeric or is_short,
            overflow="fold",
        )
    for row in block.rows:
        table.add_row(*map(_text, row))
    return table


def _text(line: Line, style: str = "") -> Text:
    text = Text(style=style, overflow="fold")
    for inline in blocks.inlines(line):
        match inline:
            case Span(content, role, is_unbroken):
                shown = visible(content)
                text.append(shown.replace(" ", _GLUE) if is_unbroken else shown, _STYLES[role])
            case Maths(content):
                text.append(content.replace("= ", "=" + _GLUE))
            case Bar(share):
                text.append("█" * round(share * _BAR_WIDTH) or "▏" * (share > 0), "blue")
            case _:
                text.append(visible(inline))
    return text
