"""The values of labels that are table cells or the terms of a definition list."""

from itertools import islice

from sitecrawler.page import SPACE, Box, Text
from sitecrawler.template.labels.delimiters import Role
from sitecrawler.template.labels.label import CELLS, Label, Shape
from sitecrawler.template.tables import Grid, has_row_to_itself, row_below, single_row, table_of
from sitecrawler.template.values.extents import blank_neighbour
from sitecrawler.template.values.pair import Pair, Starts
from sitecrawler.template.values.wording import is_punctuation
from sitecrawler.template.view import View


class Cells:
    def __init__(self, view: View, starts: Starts) -> None:
        self._view, self._page, self._starts = view, view.page, starts
        self._grids: dict[Box, Grid] = {}
        self._headers: dict[Box | None, list[Label]] = {}
        """Each table's latest header row."""

    def read_below(self, pair: Pair) -> None:
        """The cells under a column's header."""
        cell = pair.label.box
        if not (table := table_of(cell)) or not (row := cell.parent):
            return
        same_row = (other for other in self._headers.get(table, ()) if other.box.parent is row)
        self._headers[table] = [*same_row, pair.label]
        rows = self._grid(table).under(cell)
        if single_row(self._page, row):
            rows = islice(rows, 1)
        elif not (below := row_below(self._page, row)) or self._is_label(self._page.boxes[below.index + 1]):
            return  # The rows have headers of their own.
        for cells in rows:
            before = len(pair.texts)
            for box in cells:
                pair.take(self._view, box.start, box.end)
            pair.rows.append(pair.texts[before:])

    def read_beside(self, pair: Pair) -> bool:
        """The cells or definitions after a label. False if the label is not the kind to have them."""
        cell, row = pair.label.box, pair.label.box.parent
        if cell.tag not in CELLS or not row or pair.label.end is not None or pair.label.is_bare:
            return False
        if not (following := self._following(cell, row)):
            pair.texts = _pictured(self._view, cell)
            return not has_row_to_itself(cell)
        if cell.tag != "dt" and cell.start == row.start and following[-1].end == row.end:
            following += self._continued(row)
        for box in following:
            if self._is_label(box):  # A cell that spans rows heads the pairs in them.
                pair.scope = row.parent if not pair.texts and cell.element.attr("rowspan") else None
                break
            if self._holds_pairs(box):
                pair.scope = box
                break
            is_colon = box.end == box.start + 1 and is_punctuation(self._view.texts[box.start].text)
            if not is_colon or box is following[-1]:
                pair.take(self._view, box.start, box.end)
        return True

    def by_column(self, pair: Pair) -> list[Pair]:
        """Splits a row that has a header of its own by the headers above it."""
        cell = pair.label.box
        if not self._headers or not pair.texts or pair.label.shape is Shape.HEADER:
            return [pair]
        if not (table := table_of(cell)) or table not in self._headers:
            return [pair]
        crossings = [
            (header, self._grid(table).crossing(cell, header.box)) for header in self._headers[table]
        ]
        crossings = [(header, value) for header, value in crossings if value is not cell]
        split = []
        for header, value in crossings:
            if value and len(crossings) > 1:
                split.append(Pair(pair.delimiter, f"{pair.name} > {header.name}"))
                split[-1].take(self._view, value.start, value.end)
        return split or [pair]

    def _grid(self, table: Box) -> Grid:
        if table not in self._grids:
            self._grids[table] = Grid(self._page, table)
        return self._grids[table]

    def _is_label(self, cell: Box) -> bool:
        delimiter = self._starts.get(cell.start)
        return bool(delimiter and delimiter.label.box is cell and delimiter.label.end is None)

    def _following(self, cell: Box, row: Box) -> list[Box]:
        if cell.tag != "dt" and (table := table_of(cell)) and self._grid(table).has_row_spans:
            return self._grid(table).beside(cell)
        found, index = [], cell.after
        while index < row.after and (box := self._page.boxes[index]).tag != "dt" and not self._is_label(box):
            if cell.tag != "dt" or box.tag == "dd":
                found.append(box)
            index = box.after
        return found

    def _continued(self, row: Box) -> list[Box]:
        """The cells of the next rows that leave the label's column empty."""
        cells: list[Box] = []
        while row.end not in self._starts and (below := row_below(self._page, row)):
            first = below.element.select_one("td, th")
            is_blank = first is not None and not first.text.strip() and not first.select_one("img")
            if not is_blank or self._view.is_fixed(self._view.texts[below.start]):
                break
            cells += self._page.children(row := below)
        return cells

    def _holds_pairs(self, cell: Box) -> bool:
        """Whether a cell has a table of pairs in it, which its label then heads."""
        if cell.end - cell.start < 4:
            return False
        inner = (self._starts[at] for at in range(cell.start, cell.end) if at in self._starts)
        return sum(other.label.box.tag in CELLS and other.role is Role.COLUMN for other in inner) > 1


def _pictured(view: View, cell: Box) -> list[Text]:
    """A value that is an icon reads as the icon's description."""
    blank = blank_neighbour(view, cell)
    icons = blank.select("img[alt], [title], [aria-label]") if blank else []
    names = (icon.attr("alt") or icon.attr("title") or icon.attr("aria-label") or "" for icon in icons)
    return [Text(name, name, cell, SPACE, None) for name in dict.fromkeys(map(str.strip, names)) if name]
