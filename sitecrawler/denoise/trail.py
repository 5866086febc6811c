"""Tells the breadcrumb trail, which is navigation but says where the subject belongs."""

import re

from sitecrawler.denoise.pattern_tree import Place, words_of
from sitecrawler.denoise.sample import Sample
from sitecrawler.page import LINE

_NAMED = re.compile(r"crumb|(?<![a-z])(bread|pathway|mianbao\w*)(?![a-z])")
_ARROWS = frozenset({">", ">>", "›", "»", "→", "->"})
_MOST_TEXTS = 20


def is_breadcrumb(sample: Sample, place: Place) -> bool:
    tally = sample[place]
    number, box = tally.boxes[0]
    declared = f"{box.element.attr('aria-label')} {box.element.attr('itemtype')}".lower()
    if _NAMED.search(f"{words_of(place)} {declared}"):
        return True
    if len(tally.boxes) > tally.pages or box.end - box.start > _MOST_TEXTS:
        return False
    texts = sample.pages[number].texts[box.start : box.end]
    arrows = [at for at, text in enumerate(texts) if text.text in _ARROWS and at and texts[at - 1].link]
    if len(arrows) < 2 or any(text.gap >= LINE for text in texts[1:]):
        return False
    return texts[arrows[0] - 1].box.around(texts[arrows[-1]].box) is box


def is_in_breadcrumb(sample: Sample, place: Place) -> bool:
    return any(is_breadcrumb(sample, outer) for outer in place.lineage())


def find_trail(sample: Sample, places: list[Place]) -> Place | None:
    """The first of these that is a trail, without the wrappers that add a "Back" link or tools to it."""
    if not (trail := next((place for place in places if is_breadcrumb(sample, place)), None)):
        return None
    lone = (place for place in trail.walk() if len(sample[place].boxes) == sample[place].pages)
    inner = (place for place in lone if place.tag in ("ol", "ul") or is_breadcrumb(sample, place))
    half = sample[trail].size / 2
    return [trail, *(place for place in inner if sample[place].size > half)][-1]
