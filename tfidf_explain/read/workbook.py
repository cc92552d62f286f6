"""The cells of an xlsx sheet, as text."""

from __future__ import annotations

import re
import warnings
import zipfile
from typing import Any

from tfidf_explain import limits
from tfidf_explain.errors import InputError
from tfidf_explain.read.source import InputFile, parsing

_ESCAPED_CONTROL = re.compile(r"_x(00[01][0-9A-Fa-f])_")


def require_modest_archive(source: InputFile) -> None:
    """zipfile never unpacks more than a member's stated size, so the stated sizes are enough."""
    with source.open() as file, zipfile.ZipFile(file) as archive:
        source.require_expansion(sum(member.file_size for member in archive.infolist()))


def read_sheet(source: InputFile) -> tuple[list[tuple[int, list[str]]], str | None]:
    """The numbered rows of the first visible sheet that has any, and its name if it has rivals."""
    import openpyxl

    with parsing(source.name, "xlsx"), source.open() as file, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about styles and extensions, which hold no text
        require_modest_archive(source)
        book = openpyxl.load_workbook(file, read_only=True, data_only=True)
        sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        for sheet in sheets:
            if rows := _rows(sheet, source.name):
                return rows, sheet.title if len(sheets) > 1 else None
    return [], None


def _rows(sheet: Any, name: str) -> list[tuple[int, list[str]]]:
    sheet.reset_dimensions()  # some writers state too few rows
    rows, cells_seen, last_filled = [], 0, 0
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        cells_seen += len(values)
        if number > limits.SHEET_ROWS or cells_seen > limits.SHEET_CELLS:
            raise InputError(
                f"{name} has over {limits.SHEET_ROWS:,} rows or {limits.SHEET_CELLS:,} cells.",
                "save it as CSV",
            )
        cells = ["" if value is None else _text(value) for value in values]
        if "".join(cells).strip():
            last_filled = number
        rows.append((number, cells if last_filled == number else []))
    return rows[:last_filled]


def _text(value: object) -> str:
    if isinstance(value, str):
        return _ESCAPED_CONTROL.sub(lambda found: chr(int(found[1], 16)), value)
    if isinstance(value, bool):
        return str(value).upper()
    return str(value).removesuffix(".0").removesuffix(" 00:00:00")
