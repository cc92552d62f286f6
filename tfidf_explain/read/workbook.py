"""The cells of an xlsx sheet, as text."""

from __future__ import annotations

import html
import io
import re
import zipfile
from functools import reduce
from typing import Any
from xml.etree import ElementTree

from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from tfidf_explain import limits
from tfidf_explain.errors import InputError
from tfidf_explain.read.delimited import Row
from tfidf_explain.read.source import InputFile, parsing

_PLACE = re.compile(rb"""r=["']([A-Za-z]*+)([0-9]++)[^<>]{0,200}+(?<!/)>""")
_HAS_FORMULA = re.compile(rb"f(?<=[<:]f)[\s>/]")
_FORMULA = re.compile(
    rb"""<(?:\w++:)?c\s(?=[^<>]*?r=["']([A-Z]++)([0-9]++))([^<>]*+)>\s*+"""
    rb"<(?:\w++:)?f\b[^<>]*+(?:(?<=/)>|>([^<]*+)<[^<>]*+>)\s*+(?:<(?:\w++:)?v\b[^<>/]*+>([^<]*+))?"
)


def read_sheet(source: InputFile) -> tuple[list[Row], str | None, dict[int, str]]:
    """The rows of the first visible sheet that has any, and its name if there are other sheets.

    Last comes, for each column, the first cell whose formula has no stored value.
    """
    with parsing(source.name, "xlsx"), source.archive("save it as CSV") as archive:
        book = CalamineWorkbook.from_filelike(copy := _keeping_spaces(archive))
        unpacked = zipfile.ZipFile(copy)
        names = [
            sheet.name
            for sheet in book.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
        ]
        for name in names:
            xml, is_stale = _sheet_xml(unpacked, name)
            _require_modest(xml, source.name)
            values = book.get_sheet_by_name(name, load_merged_cells=False).to_python(
                False, preserve_errors=True
            )
            rows = [[cell if type(cell) is str else _text(cell) for cell in row] for row in values]
            unstored = _mark_unstored(xml, is_stale, rows)
            rows = [cells if "".join(cells).strip() else [] for cells in rows]
            while rows and not rows[-1]:
                rows.pop()
            if rows:
                return list(enumerate(rows, 1)), name if len(names) > 1 else None, unstored
    return [], None, {}


def _keeping_spaces(archive: zipfile.ZipFile) -> io.BytesIO:
    """The workbook with all its text marked as exact, or calamine would drop a lone space."""
    with zipfile.ZipFile(copy := io.BytesIO(), "w") as unpacked:
        for member in dict.fromkeys(archive.namelist()):
            if member.endswith((".xml", ".rels")):
                xml = archive.read(member).replace(b"<t>", b'<t xml:space="preserve">')
                unpacked.writestr(member, xml)
    copy.seek(0)
    return copy


def _sheet_xml(archive: zipfile.ZipFile, name: str) -> tuple[bytes, bool]:
    """A sheet's XML, and whether its writer asks for every formula to be calculated afresh."""
    book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    sheet = next(each for each in book.iterfind(".//{*}sheet") if each.get("name") == name)
    [link] = (value for key, value in sheet.items() if key.endswith("}id"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(each.attrib["Target"] for each in links if each.get("Id") == link)
    is_stale = any(each.get("fullCalcOnLoad") in ("1", "true") for each in book)
    return archive.read(target[1:] if target[0] == "/" else f"xl/{target}"), is_stale


def _require_modest(xml: bytes, name: str) -> None:
    """calamine holds a sheet as one dense block, so its size must be known beforehand."""
    places = _PLACE.findall(xml)
    height = max((int(row) for letters, row in places if letters or len(row) > 7), default=0)
    width = max(map(_column, {letters[:8] for letters, _ in places}), default=0)
    if height > limits.SHEET_ROWS or height * width > limits.SHEET_CELLS:
        raise InputError(
            f"{name} has over {limits.SHEET_ROWS:,} rows or {limits.SHEET_CELLS:,} cells.",
            "save it as CSV",
        )


def _mark_unstored(xml: bytes, is_stale: bool, rows: list[list[str]]) -> dict[int, str]:
    """Puts in its cell each formula that was never calculated. XlsxWriter stores 0 for those."""
    unstored: dict[int, str] = {}
    formulas = _FORMULA.findall(xml) if _HAS_FORMULA.search(xml) else []
    for letters, number, attributes, formula, value in formulas:
        if (not value and b'"str"' not in attributes) or (is_stale and value in (b"", b"0")):
            row, column = int(number) - 1, _column(letters) - 1
            unstored.setdefault(column, (letters + number).decode())
            rows += ([] for _ in range(row + 1 - len(rows)))
            rows[row] += [""] * (column + 1 - len(rows[row]))
            rows[row][column] = f"={html.unescape(formula.decode())}"
    return unstored


def _column(letters: bytes) -> int:
    return reduce(lambda number, letter: number * 26 + letter - 64, letters.upper(), 0)


def _text(value: Any) -> str:
    if type(value) is CellError:
        return value.value
    if type(value) is bool:
        return str(value).upper()
    return str(value).removesuffix(".0").removesuffix(" 00:00:00")
