"""Tells the places that repeat one small template from those that hold a page's own pairs and sections."""

import re
from collections import Counter
from itertools import groupby, islice

from sitecrawler.denoise.pattern_tree import Place, words_of
from sitecrawler.denoise.sample import Sample
from sitecrawler.page import CELL, HEADINGS, Box, leads_away

_REPEATED = 1.5  # Elements under a mean parent.
SOMETIMES_REPEATED = 1.1  # Enough for what opens with a link or is named as other items are.
_OFTEN = 0.25  # Of the pages.
MOST = 0.6
_SECTION_BYTES = 700  # A card or a review is shorter as a rule.
EXAMINED = 60  # Elements that are looked at to tell what a place repeats.
TABLE_PARTS = frozenset({"tr", "thead", "tbody", "td", "th", "dt", "dd"})
LABEL_TAGS = HEADINGS | {"th", "dt", "b", "strong", "label"}
_PROSE_TAGS = frozenset({"p", "pre", "blockquote", "span", "font", "em", "i", "b", "strong", "a", "code"})
_PANEL = re.compile(r"tab-?(content|pane)|accordion")


def is_cards(sample: Sample, place: Place) -> bool:
    """Whether a place repeats one small template: other items, reviews, the rows of a list."""
    if place.tag in _PROSE_TAGS - {"a"} or not place.children or not place.parent:
        return False
    if _PANEL.search(words_of(place)):
        return False
    boxes = [entry for twin in _twins(place) for entry in sample[twin].boxes]
    per_parent = len(boxes) / len({box.parent for _, box in boxes})
    boxes = sorted(boxes, key=lambda entry: entry[0])[:EXAMINED]
    opens_with_link = all(sample.pages[number].texts[box.start].link for number, box in boxes)
    if per_parent < (SOMETIMES_REPEATED if opens_with_link else _REPEATED) or _are_sections(sample, boxes):
        return False
    parts: Counter[object] = Counter()
    lines = 0
    for number, box in boxes:
        texts = sample.pages[number].texts[box.start : box.end]
        # A row's cells are one place, so they are told apart by their order.
        cells = range(sum(text.gap == CELL for text in texts[:4]))
        parts.update({*((text.box.tag, text.box.classes, text.box is box) for text in texts), *cells})
        parts["thumbnail"] += (has_picture := box.element.select_one("a img") is not None)
        lines += has_picture or any(text.gap >= CELL for text in texts[1:])
    steady = [count for count in parts.values() if count >= MOST * len(boxes)]
    are_alike = len(steady) >= 2 and sum(steady) >= MOST * parts.total()  # Tabs and sections are not.
    return are_alike and lines >= MOST * len(boxes) and not _opens_with_labels(sample, boxes)


def _are_sections(sample: Sample, boxes: list[tuple[int, Box]]) -> bool:
    """Long texts under headings that lead nowhere are the page's own, however many links they hold."""
    runs = [sample.pages[number].texts[box.start : box.end] for number, box in boxes]
    firsts = (run[0] for run in runs if not leads_away(run[0]))
    headed = sum(any(box.tag in HEADINGS for box in islice(text.box.lineage(), 3)) for text in firsts)
    if headed < MOST * len(runs):
        return False
    return sum(len(text.text.encode()) for run in runs for text in run) > _SECTION_BYTES * len(runs)


def _twins(place: Place) -> list[Place]:
    """The siblings that hold the same parts, such as a last card with a class of its own."""
    parts = {child.step for child in place.children}
    if not place.parent or len(parts) < 2 or not any(child.marks for child in place.children):
        return [place]
    siblings = (other for other in place.parent.children if other.tag == place.tag)
    return [
        other for other in siblings if len(parts ^ {child.step for child in other.children}) < len(parts) / 2
    ]


def _opens_with_labels(sample: Sample, boxes: list[tuple[int, Box]]) -> bool:
    """Whether siblings each open with a text of their own that other pages repeat: rows of pairs."""
    labelled = 0
    for number, siblings in groupby(boxes, key=lambda entry: entry[0]):
        firsts = [(sample.pages[number].texts[box.start], box) for _, box in siblings]
        repeats = Counter(text.text for text, _ in firsts)
        for text, box in firsts:
            place = sample.places[number][text.box.index]
            if repeats[text.text] > max(1, len(firsts) / 2) or not any(map(str.isalpha, text.text)):
                continue
            if text.link:
                labelled += bool(place and text.text in place.fixed and box.tag in TABLE_PARTS | {"dl"})
            elif sample.comparable:
                # An item may be listed on a few pages too, but its card is more than a pair.
                often = 2 if box.end - box.start == 2 else max(2, _OFTEN * len(sample))
                labelled += bool(place and sample[place].texts[text.text] >= often) or _has_colon(text.text)
            else:
                labelled += text.box.tag in LABEL_TAGS or box.end - box.start == 2 or _has_colon(text.text)
    return labelled >= 0.5 * len(boxes)


def _has_colon(text: str) -> bool:
    return ": " in text[:30] or "：" in text[:15] or text.endswith(":")


def repeats(sample: Sample, place: Place, times: float = _REPEATED) -> bool:
    boxes = sample[place].boxes
    return place.parent is not None and len(boxes) >= times * len({box.parent for _, box in boxes})
