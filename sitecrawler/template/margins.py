"""Finds a page's margins: the blocks around its subject that hold menus, forms and the site's own figures.

Layouts made of bare tables give a side column the same places as the content, so this goes page by page.
"""

import re
from bisect import bisect_left
from enum import Enum, auto
from itertools import accumulate
from typing import TYPE_CHECKING

from sitecrawler.page import Box, Text

if TYPE_CHECKING:
    from sitecrawler.template.view import View


class Margin(Enum):
    RIM = auto()
    """Before the subject, or the page's foot. Little there is about the subject."""
    SIDE = auto()
    """After the subject, among links. A price or a seller may stand here."""


_SUBJECT_SHARE = 0.5  # Of the page's own text, the block around the headline holds this much.
_CONTENT_SHARE = 0.2
_HEADLESS_SHARE = 0.8  # With no headline to start from, the block must be surer.
_LONG_TEXT = 80  # One text weighs no more.
_LINKS = 0.2  # Of a margin's texts.
_SLIGHT = 160  # A first or last block with less text of its own is a status line.
_ROWS = ("thead", "tr", "th", "td", "dt", "dd", "li")  # Short too, but one pair of many.
_LINE = 3  # Texts.
_COPYRIGHT = re.compile(r"©|copyright|版[权權]所有|ICP[备证]", re.IGNORECASE)


def find_margins(view: "View") -> dict[int, Margin]:
    """By position in the page's texts."""
    texts, places = view.texts, view.places
    weights, foreign = [0] * len(texts), [1] * len(texts)
    for at in view.shown:
        if not (text := texts[at]).link:
            foreign[at] = 0
            if not ((place := places[text.box.index]) and text.text in place.fixed):
                weights[at] = min(len(text.text), _LONG_TEXT)
    if view.headline:
        weights[view.headline.start : view.headline.end] = [0] * (view.headline.end - view.headline.start)
    own, links = [0, *accumulate(weights)], [0, *accumulate(foreign)]
    margins: dict[int, Margin] = {}
    if not own[-1]:
        return margins
    heart = view.headline or texts[bisect_left(own, own[-1] / 2) - 1].box
    share = _SUBJECT_SHARE if view.headline else _HEADLESS_SHARE
    for inner in heart.lineage():
        if not inner.parent or own[inner.end] - own[inner.start] < share * own[-1]:
            continue
        for start, end, block in _beside(view, inner):
            if own[end] - own[start] >= _CONTENT_SHARE * own[-1] and _has_paragraph(texts[start:end]):
                continue  # Some shops set the description in a column before the name.
            is_slight = own[end] - own[start] < _SLIGHT
            is_menu = links[end] - links[start] >= max(_LINKS * (end - start), 1 if end <= inner.start else 2)
            is_line = is_slight and end - start <= _LINE and not (block and block.tag in _ROWS)
            if end <= inner.start:
                margin = Margin.RIM if is_menu or is_line or (block and block.has_controls()) else None
            elif ((is_line or (is_slight and is_menu)) and end == len(texts)) or (
                is_slight and _has_copyright(texts[start:end])
            ):
                margin = Margin.RIM
            else:
                margin = Margin.SIDE if is_menu else None
            if margin:
                margins |= dict.fromkeys(range(start, end), margin)
    return margins


def _has_paragraph(texts: list[Text]) -> bool:
    return any(len(text.text.encode()) > 2 * _LONG_TEXT and not text.link for text in texts)


def _has_copyright(texts: list[Text]) -> bool:
    return any(_COPYRIGHT.search(text.text) for text in texts)


def _beside(view: "View", inner: Box) -> list[tuple[int, int, Box | None]]:
    """A box's siblings, and the runs of bare text between them."""
    assert inner.parent
    spans: list[tuple[int, int, Box | None]] = []
    position = inner.parent.start
    for child in view.page.children(inner.parent):
        spans += [(position, child.start, None)] * (position < child.start)
        spans += [(child.start, child.end, child)] * (child is not inner)
        position = child.end
    return spans + [(position, inner.parent.end, None)] * (position < inner.parent.end)
