"""Keeps other items' labels and the site's own out of the fields, where places cannot tell them apart."""

from collections import Counter

from sitecrawler.page import CELL
from sitecrawler.template.labels.delimiters import Delimiter, Role
from sitecrawler.template.view import View

_CARD_TEXTS = 6  # From an item's link to its last label.
_NAME_BYTES = 10
_TERMS = ("dt", "th", "td", "b", "strong", "label")  # A link after one is its value.


def stop_in_margins(view: View, delimiters: list[Delimiter]) -> None:
    for delimiter in delimiters:
        label, admitted = delimiter.label, delimiter.rule.marginal
        if admitted is not None and label.first in view.margins and label.name not in admitted:
            delimiter.role = Role.STOP


def stop_after_other_items(view: View, delimiters: list[Delimiter]) -> None:
    """A label that comes again and again after a linked name describes what the link leads to."""
    counts = Counter(delimiter.label.name for delimiter in delimiters)
    values = {delimiter.label.last + 1 for delimiter in delimiters if delimiter.label.end is None}
    suspects = [
        delimiter
        for delimiter in delimiters
        if counts[delimiter.label.name] > 1 and _follows_item(view, delimiter.label.first, values)
    ]
    counts = Counter(delimiter.label.name for delimiter in suspects)
    for delimiter in suspects:
        if counts[delimiter.label.name] > 1:
            delimiter.role = Role.STOP


def _follows_item(view: View, position: int, values: set[int]) -> bool:
    headline_end = view.headline.end if view.headline and view.headline.end <= position else 0
    for at in range(max(headline_end, position - _CARD_TEXTS), position):
        text = view.texts[at]
        is_name = text.link and len(text.text.encode()) >= _NAME_BYTES and not view.is_fixed(text)
        if is_name and text.gap >= CELL and (at not in values or view.texts[at - 1].box.tag not in _TERMS):
            return True
    return False
