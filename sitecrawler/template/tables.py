"""Reads a table as the grid that a browser draws, with its empty and spanning cells."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from turbohtml import Element

from sitecrawler.page import Box, Page

_WIDEST = 200  # Columns; a span beyond them is a typing error.


class Grid:
    def __init__(self, page: Page, table: Box) -> None:
        self._page, self._table = page, table
        self.has_row_spans = table.element.select_one(":scope > * > tr > [rowspan]") is not None

    def under(self, header: Box) -> Iterator[list[Box]]:
        """The cells below a header, row by row; an empty one gives none."""
        rows, columns = self._extents[header]
        below = (row for row in range(rows.stop, len(self._rows)) if any(self._rows[row]))
        return (self._cells(range(row, row + 1), columns) for row in below)

    def beside(self, cell: Box) -> list[Box]:
        """The cells to the right of one, in every row that it spans."""
        rows, columns = self._extents[cell]
        return self._cells(rows, range(columns.stop, _WIDEST))

    def crossing(self, row_header: Box, column_header: Box) -> Box | None:
        cells = self._cells(self._extents[row_header][0], self._extents[column_header][1])
        return cells[0] if cells else None

    def _cells(self, rows: range, columns: range) -> list[Box]:
        lines = self._rows[rows.start : rows.stop]
        return list(
            dict.fromkeys(cell for line in lines for cell in line[columns.start : columns.stop] if cell)
        )

    @cached_property
    def _extents(self) -> dict[Box, tuple[range, range]]:
        corners: dict[Box, list[tuple[int, int]]] = defaultdict(list)
        for row, line in enumerate(self._rows):
            for column, cell in enumerate(line):
                if cell:
                    corners[cell].append((row, column))
        extents = {
            cell: (range(at[0][0], at[-1][0] + 1), range(at[0][1], at[-1][1] + 1))
            for cell, at in corners.items()
        }
        return defaultdict(lambda: (range(len(self._rows), len(self._rows)), range(0)), extents)

    @cached_property
    def _rows(self) -> list[list[Box | None]]:
        """The cell at each row and column: the same box wherever it spans, and None where it is empty."""
        parts = self._page.children(self._table)
        rows = (row for part in parts for row in self._page.children(part))
        cells = {cell.element: cell for row in rows for cell in self._page.children(row)}
        lines: list[list[Box | None]] = []
        hanging: dict[int, tuple[Box | None, int]] = {}
        for row in self._table.element.select(":scope > * > tr"):
            line = {column: box for column, (box, _) in hanging.items()}
            hanging = {column: (box, left - 1) for column, (box, left) in hanging.items() if left > 1}
            column = 0
            for cell in row.select(":scope > td, :scope > th"):
                while column in line:
                    column += 1
                for spanned in range(column, min(column + _span(cell, "colspan"), _WIDEST)):
                    line[spanned] = cells.get(cell)
                    if (height := _span(cell, "rowspan")) > 1:
                        hanging[spanned] = (cells.get(cell), height - 1)
            lines.append([line.get(column) for column in range(max(line, default=-1) + 1)])
        return lines


def row_below(page: Page, row: Box) -> Box | None:
    """The next row with any text, in the same table."""
    table = table_of(row)
    following = page.boxes[row.after : min(row.after + 2, table.after)] if table else []
    return next((box for box in following if box.tag == "tr"), None)


def single_row(page: Page, header: Box) -> Box | None:
    """The row of values under a header row, when there is just one. More rows are other items."""
    values = row_below(page, header)
    if not values or page.boxes[values.index + 1].tag == "th":
        return None
    further = row_below(page, values)
    is_header = (
        further and further.end - further.start > 1 and all(c.tag == "th" for c in page.children(further))
    )
    return values if not further or is_header else None


def has_row_to_itself(cell: Box) -> bool:
    """Whether no cell follows, not even an empty one. Such a cell heads the rows below."""
    row = cell.parent
    if not row or (row.start, row.end) != (cell.start, cell.end):
        return False
    return not any(
        isinstance(node, Element) and node.tag in ("td", "th", "dd") for node in cell.element.next_siblings
    )


def table_of(cell: Box) -> Box | None:
    box: Box | None = cell
    while box and box.tag != "table":
        box = box.parent
    return box


def _span(cell: Element, name: str) -> int:
    value = (cell.attr(name) or "").strip()
    return max(1, int(value)) if value.isdecimal() and len(value) < 5 else 1
