"""A table as an XLSX workbook of text cells, so that nothing becomes a formula, a date or a rounded ISBN."""

import shutil
import tempfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, compress, islice
from pathlib import Path
from typing import IO, Any

from xlsxwriter import Workbook

from sitecrawler.extensions.terminal import width

# Excel's limits. A cell's length is in UTF-16 units.
CELL_LENGTH = 32_767
_SURE_TO_FIT = CELL_LENGTH // 2  # A character is one unit or two.
SHEET_ROWS = 1_048_576
SHEET_COLUMNS = 16_384

NARROWEST, WIDEST = 8, 60
_MEASURED_CELLS = 200
_FITTING_SHARE = 0.9  # A few long values must not widen a column of short ones.
_FILTER_BUTTON = 3

Rows = Iterable[Sequence[str]]


@dataclass
class _Column:
    name: str
    parts: int = 1
    """A value too long for one cell goes on in further columns."""
    widths: list[int] = field(default_factory=list)

    def measure(self, text: str) -> None:
        if len(text) > _SURE_TO_FIT:
            self.parts = max(self.parts, len(_pieces(text)))
        if len(self.widths) < _MEASURED_CELLS:
            self.widths.append(width(text[:WIDEST]))

    def headers(self) -> list[str]:
        return [self.name, *(f"{self.name} (part {number})" for number in range(2, self.parts + 1))]

    def width(self) -> int:
        usual = sorted(self.widths)[int(len(self.widths) * _FITTING_SHARE)] if self.widths else 0
        return min(max(usual + 1, width(self.name[:WIDEST]) + _FILTER_BUTTON, NARROWEST), WIDEST)


def write_workbook(file: IO[bytes], names: Iterable[str], rows: Callable[[], Rows]) -> None:
    """The rows are read twice: first for the columns' widths, which a sheet states before its cells."""
    columns, count = list(map(_Column, names)), 0
    for row in rows():
        count += 1
        for column, text in zip(columns, row, strict=True):
            if text:
                column.measure(text)
    if (needed := sum(column.parts for column in columns)) > SHEET_COLUMNS:
        raise ValueError(f"the table has {needed:,} columns, and a sheet holds {SHEET_COLUMNS:,}")
    with tempfile.TemporaryDirectory() as folder:  # A zip file is written out of order; a feed cannot be.
        path = Path(folder, "feed.xlsx")
        with Workbook(path, {"constant_memory": True, "tmpdir": folder, "use_zip64": True}) as book:
            left, room = iter(rows()), SHEET_ROWS - 1
            for start in range(0, max(count, 1), room):
                _write_sheet(book, columns, islice(left, room), min(count - start, room))
        with path.open("rb") as written:
            shutil.copyfileobj(written, file)


def _write_sheet(book: Any, columns: list[_Column], rows: Rows, count: int) -> None:
    sheet = book.add_worksheet()
    plain = book.add_format({"num_format": "@"})
    bold = book.add_format({"num_format": "@", "bold": True, "bottom": 1})
    headers = [(name, column.width()) for column in columns for name in column.headers()]
    for place, (name, column_width) in enumerate(headers):
        sheet.set_column(place, place, column_width, plain)
        sheet.write_string(0, place, _pieces(name)[0], bold)
    sheet.freeze_panes(1, 0)
    sheet.ignore_errors({"number_stored_as_text": f"A1:XFD{SHEET_ROWS}"})
    if headers:
        sheet.autofilter(0, 0, count, len(headers) - 1)
    starts = [0, *accumulate(column.parts for column in columns)]
    for number, row in enumerate(rows, 1):
        for start, text in compress(zip(starts, row, strict=False), row):
            for place, piece in enumerate(_pieces(text), start):
                sheet.write_string(number, place, piece, plain)


def _pieces(text: str) -> list[str]:
    text = text.encode(errors="replace").decode()  # Half a character, from a page's JSON, cannot be written.
    if len(text) <= _SURE_TO_FIT or (units := len(text.encode("utf-16-le")) // 2) <= CELL_LENGTH:
        return [text]
    size = CELL_LENGTH if units == len(text) else _SURE_TO_FIT
    return [text[start : start + size] for start in range(0, len(text), size)]
