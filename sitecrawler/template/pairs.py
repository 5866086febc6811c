"""Applies delimiters: finds how far the value that each announces extends."""

from dataclasses import dataclass, field
from itertools import islice, pairwise, starmap

import turbohtml
from turbohtml import Element

from sitecrawler.page import BLOCK, CELL, HEADINGS, LINE, SPACE, Box, Text, join
from sitecrawler.record import Value
from sitecrawler.template.delimiters import Delimiter, Role
from sitecrawler.template.label import CELLS, Label, Shape
from sitecrawler.template.tables import Grid, has_row_to_itself, row_below, single_row, table_of
from sitecrawler.template.values import is_button, is_punctuation, value_of, without_boilerplate
from sitecrawler.template.view import View

_RUNNING_TEXT = frozenset({"p", "ul", "ol", "li", "pre", "blockquote"})
_CONTROL = "input, select, textarea, :has(input, select, textarea)"
_FEWEST_OPPOSITE = 2
_HOLDERS = frozenset({"div", "span", "section", "ul"})


@dataclass(slots=True, eq=False)
class Pair:
    delimiter: Delimiter
    name: str
    texts: list[Text] = field(default_factory=list)
    """The value; empty when it is blank, or when the label heads other pairs."""
    spans: list[range] = field(default_factory=list)
    """The positions in the page's texts that the value covers."""
    rows: list[list[Text]] = field(default_factory=list)
    """The same texts by table row, for a column's header. Empty rows keep the columns in step."""
    scope: Box | None = None
    """The smallest box that holds the label and what follows it."""
    section: str | None = None
    climb: int = 0
    inline: bool = False

    @property
    def value(self) -> Value:
        return list(map(join, self.rows)) if len(self.rows) > 1 else value_of(self.texts)


def read_pairs(view: View, delimiters: list[Delimiter]) -> list[Pair]:
    """One pair for each delimiter, in page order; a row of a matrix gives one for each column."""
    return _Reader(view, delimiters).read()


class _Reader:
    def __init__(self, view: View, delimiters: list[Delimiter]) -> None:
        self.view, self.page, self.texts = view, view.page, view.texts
        self.delimiters = delimiters
        self.starts: dict[int, Delimiter] = {}
        for delimiter in reversed(delimiters):
            self.starts[delimiter.label.first - (delimiter.label.shape is Shape.CAPTION)] = delimiter
        self.grids: dict[Box, Grid] = {}
        self.headers: dict[Box | None, list[Label]] = {}

    def read(self) -> list[Pair]:
        pairs: list[Pair] = []
        sections: list[Pair] = []
        opposite: dict[Label, range] = {}
        for number, delimiter in enumerate(self.delimiters):
            label, pair = delimiter.label, Pair(delimiter, delimiter.label.name)
            if label in opposite or (opposite := self._opposite(number)):
                self._take(pair, opposite[label])
            elif label.shape is Shape.CAPTION:
                self._take(pair, range(label.first - 1, label.first))
            elif label.shape is Shape.HEADER:
                self._below(pair)
            elif label.end is not None or label.is_bare or not self._beside(pair):
                self._onward(pair, self.delimiters[number + 1 : number + 2])
            while sections and _ends_section(sections[-1], label):
                sections.pop()
            pair.section = sections[-1].name if sections else None
            pairs += self._by_column(pair)
            if not pair.texts and pair.scope:
                sections.append(pair)
        return pairs

    def _opposite(self, number: int) -> dict[Label, range]:
        """When a box holds nothing but labels, the lines of the next box, if there are as many."""
        label = self.delimiters[number].label
        if label.last + 1 not in self.starts or label.end is not None or label.shape is Shape.HEADER:
            return {}
        column = label.box.around(self.texts[label.last + 1].box)
        if column.start != label.first or not column.parent or column.after >= column.parent.after:
            return {}
        labels = [each.label for each in self.delimiters[number : number + column.end - column.start]]
        values = self.page.boxes[column.after]
        if (
            sum(each.last + 1 - each.first for each in labels if each.end is None) != len(labels)
            or labels[-1].last + 1 != column.end
        ):
            return {}
        starts = [
            at for at in range(values.start, values.end) if self.texts[at].gap >= LINE or at == values.start
        ]
        if len(starts) != len(labels) or len(labels) < _FEWEST_OPPOSITE or values.start in self.starts:
            return {each: range(0) for each in labels}
        return dict(zip(labels, starmap(range, pairwise([*starts, values.end])), strict=True))

    def _take(self, pair: Pair, span: range) -> None:
        texts = [text for text in self.texts[span.start : span.stop] if not self.view.is_noise(text)]
        pair.texts += without_boilerplate(self.view, texts, pair.delimiter.rule.trailers)
        pair.spans.append(span)

    def _grid(self, table: Box) -> Grid:
        if table not in self.grids:
            self.grids[table] = Grid(self.page, table)
        return self.grids[table]

    def _below(self, pair: Pair) -> None:
        label = pair.delimiter.label
        if (table := table_of(label.box)) and label.box.parent:
            earlier = self.headers.get(table, [])
            self.headers[table] = [
                *(other for other in earlier if other.box.parent is label.box.parent),
                label,
            ]
            rows = self._grid(table).under(label.box)
            below = row_below(self.page, label.box.parent)
            if single_row(self.page, label.box.parent):
                rows = islice(rows, 1)
            elif not below or self._is_label(self.page.boxes[below.index + 1]):
                return  # The rows have headers of their own.
            for cells in rows:
                before = len(pair.texts)
                for cell in cells:
                    self._take(pair, range(cell.start, cell.end))
                pair.rows.append(pair.texts[before:])

    def _is_label(self, cell: Box) -> bool:
        delimiter = self.starts.get(cell.start)
        return bool(delimiter and delimiter.label.box is cell and delimiter.label.end is None)

    def _beside(self, pair: Pair) -> bool:
        """The cells or definitions after a label that is a cell or a term. False if it is neither."""
        cell = pair.delimiter.label.box
        row = cell.parent
        if cell.tag not in CELLS or not row:
            return False
        if cell.tag != "dt" and (table := table_of(cell)) and self._grid(table).has_row_spans:
            following = self._grid(table).beside(cell)
        else:
            following, index = [], cell.after
            while (
                index < row.after
                and self.page.boxes[index].tag != "dt"
                and not self._is_label(self.page.boxes[index])
            ):
                following.append(self.page.boxes[index])
                index = following[-1].after
        if cell.tag == "dt":
            following = [box for box in following if box.tag == "dd"]
        if not following and has_row_to_itself(cell):
            return False
        if not following:
            pair.texts = _pictured(cell)
        elif cell.tag != "dt" and cell.start == row.start and following[-1].end == row.end:
            following += self._continued(row)
        for box in following:
            if self._is_label(box):
                pair.scope = None if pair.texts else row.parent if cell.element.attr("rowspan") else None
                break
            if box.end - box.start > 3 and self._holds_table_of_pairs(box):
                pair.scope = box
                break
            if (
                box.end - box.start > 1
                or not is_punctuation(self.texts[box.start].text)
                or box is following[-1]
            ):
                self._take(pair, range(box.start, box.end))
        return True

    def _continued(self, row: Box) -> list[Box]:
        """The cells of the next rows that leave the label's column empty."""
        cells: list[Box] = []
        while row.end not in self.starts and (below := row_below(self.page, row)) and below.start == row.end:
            first = below.element.select_one("td, th")
            if (
                first is None
                or first.text.strip()
                or first.select_one("img")
                or self.view.is_fixed(self.texts[below.start])
            ):
                break
            cells += self.page.children(row := below)
        return cells

    def _holds_table_of_pairs(self, cell: Box) -> bool:
        inner = (self.starts[at] for at in range(cell.start, cell.end) if at in self.starts)
        return sum(other.label.box.tag in CELLS and other.role is Role.COLUMN for other in inner) > 1

    def _by_column(self, pair: Pair) -> list[Pair]:
        """Splits a row with a header of its own by the headers above it."""
        cell = pair.delimiter.label.box
        if not pair.texts or not self.headers or pair.delimiter.label.shape is Shape.HEADER:
            return [pair]
        table = table_of(cell)
        if not table or table not in self.headers:
            return [pair]
        grid = self._grid(table)
        headers = [header for header in self.headers[table] if grid.crossing(cell, header.box) is not cell]
        split = []
        for header in headers if len(headers) > 1 else ():
            if value := grid.crossing(cell, header.box):
                split.append(Pair(pair.delimiter, f"{pair.name} > {header.name}"))
                self._take(split[-1], range(value.start, value.end))
        return split or [pair]

    def _onward(self, pair: Pair, next_delimiter: list[Delimiter]) -> None:
        """The text after a label, up to the next delimiter or the end of the element that holds both."""
        label, rule, texts = pair.delimiter.label, pair.delimiter.rule, self.texts
        home, position = texts[label.last], label.last + 1
        value: list[Text] = []
        if label.end is not None:
            twin = next_delimiter[0].label if next_delimiter else None
            shares_text = twin is not None and twin.first == label.last
            value = _part(home, label.end, twin.start if twin and shares_text else None)
            if shares_text:
                pair.texts, pair.inline = value, True
                return
            scope, pair.inline = label.box.around(home.box), True
        else:
            while position < len(texts) and position not in self.starts and self._is_padding(position):
                position += 1
            if position == len(texts):
                return
            scope = pair.scope = label.box.around(texts[position].box)
            pair.inline = max(text.gap for text in texts[label.last + 1 : position + 1]) <= CELL
            pair.climb = sum(not box.holds(scope) for box in home.box.lineage())
            is_far = pair.climb > rule.reach or (rule.inline and not pair.inline)
            if (is_far and label.name not in rule.far) or self._is_blank(label, scope):
                return
        start = position
        position = self._end(pair, scope, start, bool(value))
        rest = texts[start:position]
        if (stop := self.starts.get(position)) and stop.label.start and position < scope.end:
            rest += _part(texts[position], 0, stop.label.start)
        pair.texts = without_boilerplate(self.view, value + rest, rule.trailers)
        pair.spans.append(range(start, position))

    def _is_padding(self, position: int) -> bool:
        text, last = self.texts[position], position + 1 == len(self.texts)
        if text.link:
            return is_button(self.view, text)
        return (
            (text.gap <= SPACE or text.text in ":：")
            and text.text in ":：-–—|="
            and not last
            and self.texts[position + 1].gap < BLOCK
        )

    def _is_blank(self, label: Label, scope: Box) -> bool:
        """Whether a label closes a block of other things, or stands beside an empty holder of text."""
        branch = _branch(label.box, scope)
        if branch and any(
            not is_punctuation(text.text) for text in self.texts[branch.start : label.first][-2:]
        ):
            return True
        place = self.view.places[scope.index]
        blank = _blank_neighbour(branch) if branch and place else None
        if blank and label.shape is not Shape.HEADING and blank.matches(_CONTROL):
            return True
        if not blank or not place or blank.tag not in _HOLDERS:
            return False
        holder = place.child_for(blank.tag, blank.attr("class") or "", blank.attr("id"))
        return bool(holder and holder.marks)

    def _end(self, pair: Pair, scope: Box, start: int, has_begun: bool) -> int:
        label, texts, places = pair.delimiter.label, self.texts, self.view.places
        opening = None if has_begun else _branch(texts[start].box, scope)
        linked = texts[label.last if has_begun else start].link
        branch_end = opening.end if opening else start
        for position in range(start, scope.end):
            text = texts[position]
            stop = self.starts.get(position)
            is_aside = stop and not pair.inline and stop.label.start  # "... [Time frame: a week]"
            if (
                stop
                and not is_aside
                and (stop.role is not Role.PROSE or pair.inline or pair.delimiter.role is Role.PROSE)
            ):
                return position
            if self.view.is_noise(text) or (pair.inline and text.gap >= LINE and text.link and not linked):
                return position
            if position < branch_end or not (branch := _branch(text.box, scope)):
                continue
            branch_end = branch.end
            if text.gap < LINE:
                continue
            if branch.tag in HEADINGS:
                if label.box.tag not in HEADINGS or branch.tag <= label.box.tag:
                    return position
                continue
            place, first = places[branch.index], places[opening.index] if opening else None
            if place is not first and place and place.once and place.marks:
                return position
            is_running = branch.tag in _RUNNING_TEXT and not branch.classes
            is_complete = pair.inline or (first and first.once and first.marks)
            if is_complete and place is not first and text.gap == BLOCK and not is_running:
                return position
        return max(start, scope.end)


def _ends_section(section: Pair, label: Label) -> bool:
    heading = section.delimiter.label
    is_peer = label.slot == heading.slot or (label.box.tag in HEADINGS and label.box.tag <= heading.box.tag)
    return is_peer or not (section.scope and section.scope.holds(label.box))


def _branch(box: Box, scope: Box) -> Box | None:
    """The child of `scope` that holds a box."""
    while box is not scope and box.parent:
        if box.parent is scope:
            return box
        box = box.parent
    return None


def _blank_neighbour(box: Box) -> Element | None:
    for node in box.element.next_siblings:
        if isinstance(node, Element):
            return None if node.text.strip() and node.tag not in ("select", "textarea") else node
        if isinstance(node, turbohtml.Text) and node.data.strip():
            return None
    return None


def _pictured(cell: Box) -> list[Text]:
    """A value that is an icon reads as the icon's description."""
    blank = _blank_neighbour(cell)
    icons = blank.select("img[alt], [title], [aria-label]") if blank else []
    names = (
        (icon.attr("alt") or icon.attr("title") or icon.attr("aria-label") or "").strip() for icon in icons
    )
    return [Text(name, name, cell, SPACE, None) for name in dict.fromkeys(names) if name]


def _part(text: Text, start: int, end: int | None) -> list[Text]:
    """What a text that holds a label has for a value."""
    raw = text.raw[start:end]
    part = " ".join(raw.split())
    if end is not None:
        part = part.rstrip("|｜,，;；、/•·(（【 ")
    return [Text(part, raw, text.box, text.gap, text.link)] if part else []
