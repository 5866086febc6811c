"""Refuses a page with more labels than a table can have columns, before it is read or learned from."""

from sitecrawler.denoise.pattern_tree import Place
from sitecrawler.page import Box, Page, PageRefused
from sitecrawler.template.labels.candidates import find_candidates
from sitecrawler.template.labels.colons import LABEL_ENDS
from sitecrawler.template.labels.label import Label, Shape
from sitecrawler.template.labels.positions import TERM_TAGS
from sitecrawler.template.view import View

MOST_COLUMNS = 2000  # The fullest data sheets have a few hundred. One such page would widen every row.
_PLAIN = (Shape.COLON, Shape.SPLIT, Shape.INNER, Shape.TERM)


def check_columns(page: Page, *, cards: bool = False) -> None:
    """Raises PageRefused. With `cards`, a long table is many rows, and only its header counts."""
    words = "".join([text.text for text in page.texts])
    room = MOST_COLUMNS - sum(map(words.count, LABEL_ENDS))
    if len(page.texts) / 2 <= room or sum(_may_be_label(page, box) for box in page.boxes) <= room:
        return  # A label needs a value too, and a colon or a cell.
    labels = find_candidates(View(page, Place("body")))
    names = {
        label.name
        for label in labels
        if label.shape is Shape.HEADER or (not cards and _is_field(page, label))
    }
    if len(names) > MOST_COLUMNS:
        raise PageRefused(f"more than {MOST_COLUMNS:,} columns")


def _may_be_label(page: Page, box: Box) -> bool:
    if box.tag == "td" and (row := box.parent):
        return _opens_pair(page, box) or bool(row.parent and row.parent.tag == "thead")
    return box.tag in TERM_TAGS


def _is_field(page: Page, label: Label) -> bool:
    return _opens_pair(page, label.box) if label.shape is Shape.CELL else label.shape in _PLAIN


def _opens_pair(page: Page, cell: Box) -> bool:
    """A plain cell is a label in a row of two. In a longer row it is data."""
    row = cell.parent or cell
    return cell.start == row.start and cell.after < row.after == page.boxes[cell.after].after
