"""Finds the texts of a page that are printed as a label would be. Which are labels is learned."""

import re
from itertools import islice

from sitecrawler.page import CELL, Box, leads_away
from sitecrawler.template.labels.colons import COLONS, with_colon
from sitecrawler.template.labels.columns import label_column
from sitecrawler.template.labels.label import CELLS, Label, Shape, make_label
from sitecrawler.template.labels.names import LONGEST
from sitecrawler.template.labels.positions import header_row, without_colon
from sitecrawler.template.tables import single_row, table_of
from sitecrawler.template.view import View

_UNSURE = (Shape.LEAD, Shape.TURN, Shape.HEADING)
_HINT = re.compile(r"\W*[?？iⓘ]\W*")


def find_candidates(view: View) -> list[Label]:
    """In page order, and never overlapping."""
    texts, found = view.texts, list[Label]()
    headed: Box | None = None  # The last table with a header row.
    done, longest = -1, LONGEST + len(view.title)
    headline = range(view.headline.start, view.headline.end) if view.headline else ()
    for position in view.shown:
        if position in headline and found and found[-1].last == position - 1 and found[-1].shape in _UNSURE:
            found.pop()  # A badge or a category above the name.
        if position <= done or position in headline:
            continue
        text = texts[position].text
        if texts[position].gap > CELL and (row := header_row(view, position)):
            found += filter(None, (_header(view, cell) for cell in view.page.children(row)))
            done = (single_row(view.page, row) or row).end - 1
            headed = table_of(row) or row
            continue
        if texts[position].gap >= CELL and (column := label_column(view, position)):
            terms = (
                make_label(view, texts[at].text, Shape.TERM, at, at) for at in range(position, column.end)
            )
            found += filter(None, terms)
            done = column.end - 1
            continue
        if (":" in text or "：" in text or "︰" in text or "】" in text or "# " in text) and (
            text[-1] in COLONS or not leads_away(texts[position])
        ):
            labels = list(with_colon(view, position))
            if labels:
                while found and found[-1].last >= labels[0].first and found[-1].end is None:
                    found.pop()
                found += labels
                done = _skip_hint(view, labels[-1])
                continue
        if len(text) <= longest and (label := without_colon(view, position)):
            is_data = label.shape is Shape.TURN and headed is not None and position < headed.end
            is_value = label.shape is Shape.CAPTION and _awaits_value(found, position - 1)
            if label.shape is Shape.CAPTION and not is_value and found and found[-1].first == position - 1:
                found.pop()  # Its value, set as a heading.
            found += [] if is_data or is_value else [label]
            done = _skip_hint(view, label)
    return found


def _skip_hint(view: View, label: Label) -> int:
    """Stretches a label over the tooltip that shares its cell. Returns the position of its last text."""
    following = view.texts[label.last + 1 : label.last + 2]
    if label.end is None and following and following[0].gap < CELL and _HINT.fullmatch(following[0].text):
        cell = next((box for box in islice(label.box.lineage(), 4) if box.tag in CELLS), None)
        if cell and cell.start == label.first and cell.parent and label.last + 1 < cell.end < cell.parent.end:
            label.box, label.last = cell, cell.end - 1
    return label.last


def _awaits_value(found: list[Label], position: int) -> bool:
    before = next((label for label in reversed(found[-2:]) if label.last < position), None)
    if not before or before.last != position - 1 or before.end is not None:
        return False
    return before.shape in (Shape.COLON, Shape.TERM, Shape.CELL) or (
        "label" in before.box.classes.lower() and before.shape is Shape.LEAD
    )


def _header(view: View, cell: Box) -> Label | None:
    return make_label(view, view.page.text_of(cell), Shape.HEADER, cell.start, cell.end - 1)
