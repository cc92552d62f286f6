"""Blocks to text for a terminal."""

from __future__ import annotations

import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from rich.text import Text

from tfidf_explain.report import blocks
from tfidf_explain.report.blocks import Block, Line, Span
from tfidf_explain.report.escaping import inert_in_logs, visible
from tfidf_explain.report.wrapping import STYLES, Wrappable

_INDENT = 2
_GUTTER = 2
_SHORT_COLUMN = 14


def render(report: Iterable[Block], width: int = 80, colour: bool = False) -> str:
    """The report in this many columns. Only code, which is never broken, can be wider."""
    lines: list[Text] = []
    for block in report:
        if isinstance(block, blocks.Figure):
            continue
        is_attached = isinstance(block, blocks.Quote | blocks.Code) or (
            isinstance(block, blocks.Paragraph | blocks.Table) and block.is_attached
        )
        lines += [Text()] * bool(lines and not is_attached)
        lines += _lines(block, max(width, 60))
    for line in lines:
        line.rstrip()
    written = _coloured(lines) if colour else "".join(f"{line.plain}\n" for line in lines)
    return inert_in_logs(written)


def _coloured(lines: Sequence[Text]) -> str:
    from rich.console import Console

    output = io.StringIO()
    console = Console(
        file=output, force_terminal=True, force_jupyter=False, color_system="standard"
    )
    for line in lines:
        console.print(line, soft_wrap=True)
    return output.getvalue()


def _lines(block: Block, width: int) -> Iterable[Text]:
    match block:
        case blocks.Verdict(line):
            return Wrappable(line).lines(width)
        case blocks.Heading(line):
            return Wrappable(line, "bold").lines(width)
        case blocks.Quote(text):
            return _indented(f'"{text}"', width, _INDENT, "italic")
        case blocks.Paragraph(line, ""):
            return _indented(line, width, _INDENT)
        case blocks.Paragraph(line, label):
            first, *rest = _indented(line, width, len(label) + 2)
            return [Text.assemble((f"{label}:", STYLES[label]), first[len(label) + 1 :]), *rest]
        case blocks.Code(text):
            source = visible(text, keep="\n").split("\n")
            return [Text(f"    {line}", STYLES["code"]) for line in source]
    assert isinstance(block, blocks.Table)
    return (Text(" " * _INDENT) + line for line in _table(block, width - _INDENT))


def _indented(line: Line, width: int, indent: int, style: str = "") -> list[Text]:
    return [Text(" " * indent) + each for each in Wrappable(line, style).lines(width - indent)]


def _table(table: blocks.Table, width: int) -> Iterator[Text]:
    rows = [[Wrappable(title, "bold") for title in table.header]] * any(table.header)
    rows += [list(map(Wrappable, row)) for row in table.rows]
    widths = _widths(list(zip(*rows, strict=True)), table.numeric, width)
    if widths is None:
        yield from _stacked(table, width)
        return
    for row in rows:
        cells = (cell.lines(room) for cell, room in zip(row, widths, strict=True))
        for parts in zip_longest(*cells, fillvalue=Text()):
            line = Text()
            for place, (part, room) in enumerate(zip(parts, widths, strict=True)):
                padding = " " * (room - part.cell_len)
                before, after = (padding, "") if place in table.numeric else ("", padding)
                line.append(before).append(part).append(after + " " * _GUTTER)
            yield line


def _widths(
    columns: Sequence[Sequence[Wrappable]], numeric: Sequence[int], room: int
) -> list[int] | None:
    """Narrows the widest column of text until the table fits. None if it cannot."""
    room -= _GUTTER * (len(columns) - 1)
    widths = [min(max(cell.width for cell in column), room + 1) for column in columns]
    if sum(widths) <= room:
        return widths
    least = [
        width
        if place in numeric
        else min(width, max(_SHORT_COLUMN, *(cell.least_width for cell in column)))
        for place, (column, width) in enumerate(zip(columns, widths, strict=True))
    ]
    if sum(least) > room:
        return None
    while sum(widths) > room:
        spare = (place for place in range(len(widths)) if widths[place] > least[place])
        widths[max(spare, key=widths.__getitem__)] -= 1
    return widths


def _stacked(table: blocks.Table, width: int) -> Iterator[Text]:
    """A table that is too wide, with each cell on a line of its own under the row's first."""
    for row in table.rows:
        for place, (title, cell) in enumerate(zip(table.header, row, strict=True)):
            if cell and not isinstance(cell, blocks.Bar):
                label = [*blocks.inlines(title), Span(": ", "faint")] if title else []
                yield from _indented([*label, *blocks.inlines(cell)], width, _INDENT * bool(place))
