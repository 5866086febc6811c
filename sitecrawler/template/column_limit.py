"""Refuses a page with more labels than a table can have columns, before it is read or learned from."""

from sitecrawler.denoise.pattern_tree import Place
from sitecrawler.page import Page, PageRefused
from sitecrawler.template.labels.candidates import find_candidates
from sitecrawler.template.labels.colons import COLONS
from sitecrawler.template.labels.label import Label, Shape
from sitecrawler.template.view import View

MOST_COLUMNS = 2000  # The fullest data sheets have a few hundred. One such page would widen every row.
_PLAIN = (Shape.COLON, Shape.SPLIT, Shape.INNER, Shape.TERM)


def check_columns(page: Page, *, cards: bool = False) -> None:
    """Raises PageRefused. With `cards`, a long table is many rows, and only its header counts."""
    words = "".join([text.text for text in page.texts])
    if len(page.texts) / 2 + sum(map(words.count, COLONS)) <= MOST_COLUMNS:  # A label needs a value too.
        return
    labels = find_candidates(View(page, Place("body")))
    names = {
        label.name
        for label in labels
        if label.shape is Shape.HEADER or (not cards and _is_field(page, label))
    }
    if len(names) > MOST_COLUMNS:
        raise PageRefused(f"more than {MOST_COLUMNS:,} columns")


def _is_field(page: Page, label: Label) -> bool:
    """A plain cell is a label in a row of two. In a longer row it is data."""
    if label.shape is Shape.CELL and (row := label.box.parent):
        return label.box.after < row.after == page.boxes[label.box.after].after
    return label.shape in _PLAIN
